"""What a report says, before it has a format. All text is plain text: nothing in it is read as markup.

A formula is written as in Excel, without the `=`, and refers to cells by name in braces:

    {count}             this row's cell in the column `count`; failing that, the cell named `count`
    {tally.count}       that column of the table `tally`, down to its last ordinary row
    {tally.count@7}     its cell in the row whose key is `7`; within `tally`, `{count@7}` will do
    {tally.count@4:10}  its cells from one row to another
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Numbers = Sequence[float] | NDArray[np.number]


@dataclass(frozen=True, slots=True)
class Ratio:
    """A fraction that stays unreduced, such as 6/36. A `Fraction` is shown in lowest terms."""

    numerator: int
    denominator: int


@dataclass(frozen=True, slots=True)
class Number:
    """A number shown to `digits` decimal places. `unit` goes before it, as in −$2.09."""

    value: float | Fraction
    digits: int = 1
    signed: bool = False
    unit: str = ""


@dataclass(frozen=True, slots=True)
class Percent:
    """A share of 1, shown as a percentage."""

    value: float | Fraction
    digits: int = 1
    signed: bool = False


@dataclass(frozen=True, slots=True)
class Blank:
    """An empty cell for the reader to fill in. With `choices`, Excel offers a list and the page shows them."""

    name: str
    choices: tuple[str, ...] = ()
    wide: bool = False  # room for a line of writing, not just a number


Value = str | int | Fraction | Ratio | Number | Percent | Blank | None


@dataclass(frozen=True, slots=True)
class Cell:
    """A value with a formula that gives it in a spreadsheet, or a name that formulas can use, or both."""

    value: Value
    formula: str | None = None
    name: str | None = None  # letters, digits and underscores
    shade: Literal[0, 1, 2] = 0  # picks the cell out: 1 is blue and bold, 2 is orange and italic


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    key: str | None = None
    formula: str | None = None  # for each ordinary row whose cell has none of its own
    editable: bool = False  # holds data that the reader may change, such as a tally's counts


@dataclass(frozen=True, slots=True)
class Link:
    """A cell that leads, on a web page, to another file. Its path is relative, with forward slashes."""

    text: str
    path: str


@dataclass(frozen=True, slots=True)
class Row:
    cells: Sequence[Value | Cell | Link]  # one for each column
    key: str | None = None
    kind: Literal["ordinary", "subtotal", "total"] = "ordinary"


@dataclass(frozen=True, slots=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Row]
    caption: str = ""
    label: str = ""  # "Figure 1"
    key: str | None = None
    note: str = ""
    follows_data: bool = False  # its numbers come from the data, so Excel says which of them cannot update
    spreadsheet_only: bool = False  # workings that feed formulas or charts
    beside: bool = False  # stands to the left of the next table or chart, where there is room
    grid: bool = False  # square cells, with the first column as headings of the rows


@dataclass(frozen=True, slots=True, eq=False)
class DataColumn:
    heading: str
    key: str
    values: NDArray[np.integer]
    formula: str | None = None  # over this row's other columns; left out of rows where one of those is missing
    missing: int | None = None  # a value that stands for an empty cell
    limits: tuple[int, int] | None = None  # Excel refuses a typed value outside these
    names: Mapping[int, str] | None = None  # what is shown for each value, and all that Excel lets you type
    divisor: int = 1  # each value, and each limit, is shown divided by this


@dataclass(frozen=True, slots=True)
class DataTable:
    """Raw data: a sheet of its own in Excel, and packed side by side on a page."""

    columns: Sequence[DataColumn]
    key: str
    caption: str = ""
    label: str = ""
    sheet: str = "Data"
    spreadsheet_only: bool = False


# A series has one value for each of its chart's `x`, and NaN for a gap. Its `column` ("tally.count") makes
# Excel's chart follow that column, which must have no subtotal between its rows.


@dataclass(frozen=True, slots=True, eq=False)
class Bars:
    label: str
    values: Numbers
    column: str | None = None
    stacked: bool = False  # on top of the bars before it, not beside them


@dataclass(frozen=True, slots=True, eq=False)
class Markers:
    """A point at each x. In a chart with bars, a level line across each bar's place: what the bar is set against."""

    label: str
    values: Numbers
    column: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    label: str
    values: Numbers
    column: str | None = None
    dashed: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Band:
    """From `low` to `high`: a shaded area. In a chart with bars, a shaded box behind each bar."""

    label: str
    low: Numbers
    high: Numbers
    low_column: str | None = None
    high_column: str | None = None


@dataclass(frozen=True, slots=True)
class Mark:
    """An upright line at one position on a numeric x axis."""

    label: str
    x: float


Series = Bars | Markers | Line | Band | Mark


@dataclass(frozen=True, slots=True, eq=False)
class Chart:
    """Charts that agree in their labels, legend and ranges share one drawing of their axes.

    So keep names and results out of the labels; they belong in the caption and in `alt`, the text alternative.
    """

    x: Numbers | Sequence[str]  # rising numbers, or the names of categories
    series: Sequence[Series]
    x_label: str
    y_label: str
    alt: str
    caption: str = ""
    label: str = ""
    x_column: str | None = None
    y_range: tuple[float, float] | None = None  # the axis covers at least this
    y_percent: bool = False
    x_log: bool = False
    x_range: tuple[float, float] | None = None  # the ends of a numeric axis that several charts share
    low: bool = False  # half as tall, to stand in a column of charts
    follows_data: bool = True
    beside: bool = False  # stands to the left of the next table or chart, where there is room


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: Literal[1, 2] = 1
    new_page: bool = False


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    lead: str = ""  # opening words in bold, such as "Theory:"
    style: Literal["body", "key", "note"] = "body"  # a key result stands out; a note is small


@dataclass(frozen=True, slots=True)
class Items:
    items: Sequence[str]
    numbered: bool = False


@dataclass(frozen=True, slots=True)
class Working:
    """The steps of a calculation, one to a line."""

    lines: Sequence[str]


@dataclass(frozen=True, slots=True)
class Prompt:
    """A question, and space to write the answer."""

    text: str
    lines: int = 4
    name: str | None = None


Block = Heading | Paragraph | Items | Working | Prompt | Table | DataTable | Chart


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    blocks: Sequence[Block]
    byline: Sequence[str] = ()  # who, which class, when
    author: str = ""
    sheet: str = "Report"  # the name of its first sheet in Excel


def defined_name(name: str) -> str:
    """What a workbook calls the cell of a named `Cell`, `Blank` or `Prompt`, wherever the reader moves it."""
    return f"rb_{name}"
