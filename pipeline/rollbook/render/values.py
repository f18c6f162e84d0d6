"""How a cell's value reads on a page, and what number it stands for."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from rollbook.document import (
    Blank,
    Block,
    Cell,
    Chart,
    DataColumn,
    DataTable,
    Document,
    Heading,
    Items,
    Link,
    Number,
    Paragraph,
    Percent,
    Ratio,
    Table,
    Value,
    Working,
)

MINUS = "−"
MOST_DATA_COLUMNS = 8
MOST_ROWS_ON_ONE_PAGE = 34  # a longer table may be split
LONGEST_INTRODUCTION = 400  # letters
NUMBER_AS_TEXT = re.compile(
    r"((about|over|under|at most|\w+ than) |[<>≤≥] ?)?[+−]?[\d,./]+%?( \([\d.]+\)| (to|in|or|×) \S+( \w+)?)?"
)
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def value_of(cell: Value | Cell | Link) -> Value:
    if isinstance(cell, Cell):
        return cell.value
    return cell.text if isinstance(cell, Link) else cell


def shade_of(cell: Value | Cell | Link) -> int:
    return cell.shade if isinstance(cell, Cell) else 0


def shown(cell: Value | Cell | Link) -> str:
    match value := value_of(cell):
        case str():
            return value
        case None:
            return ""
        case Number():
            return _rounded(value.value, value.digits, value.signed, value.unit)
        case Ratio():
            return f"{value.numerator}/{value.denominator}".replace("-", MINUS)
        case Percent():
            return _rounded(value.value * 100, value.digits, value.signed) + "%"
        case Blank():
            return "  ".join(f"☐ {choice}".replace(" ", "\N{NO-BREAK SPACE}") for choice in value.choices)
        case Fraction() if value.denominator != 1:
            return str(value).replace("-", MINUS)
        case _:
            return f"{int(value):,}".replace("-", MINUS)


def _rounded(value: float | Fraction, digits: int, signed: bool, unit: str = "") -> str:
    """Halves round away from zero, as at school and in Excel; Python's own formatting rounds them to even."""
    scale = 10**digits
    # The nudge carries a half that a float holds as 0.4999999999999999.
    steps = int(abs(value) * scale + (Fraction(1, 2) if isinstance(value, Fraction) else 0.5 + 1e-9))
    whole, part = divmod(steps, scale)
    sign = "" if not steps else MINUS if value < 0 else "+" if signed else ""
    return f"{sign}{unit}{whole:,}.{part:0{digits}}" if digits else f"{sign}{unit}{whole:,}"


def text_columns(table: Table) -> list[bool]:
    """Which columns hold words, and so line up on the left. The rest hold numbers, even if as text."""
    ordinary = [row for row in table.rows if row.kind == "ordinary"] or table.rows
    columns = zip(*(row.cells for row in ordinary), strict=True)
    return [_holds_words(list(map(value_of, cells))) for cells in columns] or [True] * len(table.columns)


def _holds_words(values: list[Value]) -> bool:
    texts = [value for value in values if isinstance(value, str)]
    if len(texts) + values.count(None) < len(values):
        return False
    return not texts or not all(NUMBER_AS_TEXT.fullmatch(text) for text in texts if text)


def printable(text: str) -> str:
    """Without the control characters that XML cannot hold, and that a terminal would obey."""
    return text if text.isprintable() else UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def title_of(figure: Table | DataTable | Chart) -> str:
    return ". ".join(filter(None, [figure.label, figure.caption]))


def data_rows(data: DataTable) -> tuple[list[str], list[tuple[str, ...]]]:
    """Headings and rows as text. Where there are too many columns for a page, the inner ones become one."""
    headings = [column.heading for column in data.columns]
    columns = list(map(_data_texts, data.columns))
    if len(columns) > MOST_DATA_COLUMNS:
        headings[1:-1] = [f"{headings[1]} to {headings[-2]}"]
        columns[1:-1] = [[" ".join(cells) for cells in zip(*columns[1:-1], strict=True)]]
    return headings, list(zip(*columns, strict=True))


def _data_texts(column: DataColumn) -> list[str]:
    values = column.values.tolist()
    if column.names:
        return [column.names[value] for value in values]
    if column.divisor > 1:
        return [f"{round(value / column.divisor, 2):g}".replace("-", MINUS) for value in values]
    return ["" if value == column.missing else str(value).replace("-", MINUS) for value in values]


def on_page(document: Document) -> list[Block]:
    return [block for block in document.blocks if not (isinstance(block, Table | DataTable) and block.spreadsheet_only)]


def pair_starts(blocks: Sequence[Block]) -> set[int]:
    """Where a figure stands beside the next block, which is a figure too. None is in two pairs."""
    starts: set[int] = set()
    for at, (left, right) in enumerate(pairwise(blocks)):
        if (
            isinstance(left, Table | Chart)
            and left.beside
            and isinstance(right, Table | Chart)
            and at - 1 not in starts
        ):
            starts.add(at)
    return starts


def introductions(blocks: Sequence[Block]) -> set[int]:
    """Where a paragraph belongs on the same page as the next block: a question, a lead-in or a section's opening."""
    found = set()
    for at, (block, following) in enumerate(pairwise(blocks)):
        if isinstance(block, Paragraph) and len(block.text) <= LONGEST_INTRODUCTION:
            opens = bool(block.lead) or isinstance(blocks[at - 1], Heading)
            if isinstance(following, Working | Items) or (opens and isinstance(following, Table | DataTable | Chart)):
                found.add(at)
    return found
