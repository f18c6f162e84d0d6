"""A sheet's cells as arrays, whatever the file's format, with their addresses kept."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollbook.errors import Problem
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.options import column_letters

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]


class Mended(NamedTuple):
    """A cell that was read as the user said, and not as the file has it. An empty text is an empty cell."""

    address: str
    old: str
    new: str


@dataclass(frozen=True, eq=False)
class Grid:
    """Only rows and columns that hold something are kept, so a stray far cell costs one row and one column.

    `rows` and `columns` give their numbers on the sheet, from 1. `text_ids` index `texts`, whose first entry is "".
    """

    file: str
    sheet: str | None  # None for a text file
    rows: Ints
    columns: Ints
    kinds: NDArray[np.uint8]
    numbers: Floats
    text_ids: Ints
    texts: list[str]
    formulas: Mask
    struck: Mask  # the whole cell is struck through
    hidden_rows: list[int] = field(default_factory=list)
    hidden: bool = False
    random: bool = False  # it has formulas that roll again at each edit
    assumed_western: bool = False  # text that is not Unicode, and was taken for Windows-1252
    mended: tuple[Mended, ...] = ()

    def cells(self) -> "Cells":
        return Cells(self, np.arange(self.kinds.size, dtype=np.int32).reshape(self.kinds.shape), self.kinds)

    def cells_at(self, at: Ints) -> "Cells":
        return Cells(self, at, self.kinds.ravel()[at])

    def problem(self, what: str, mend: str) -> Problem:
        return Problem(what, mend, self.file, self.sheet)

    def doubts_about(self, names: Iterable[str | None]) -> list[str]:
        """Another code page leaves numbers as they are, so only names can be wrong."""
        doubtful = [name for name in names if self.assumed_western and name and not name.isascii()]
        what = "This file does not say its encoding, so it was read as Windows-1252."
        mend = 'If "{}" is spelled wrongly, save it as CSV UTF-8, or pass its encoding, as in --encoding cp1251.'
        return [str(self.problem(what, mend.format(name))) for name in doubtful[:1]]


@dataclass(frozen=True, eq=False)
class Cells:
    """Some of a grid's cells: one, a line or a rectangle. It is indexed and transposed as an array is."""

    grid: Grid
    at: Ints  # positions in the flattened grid
    kinds: NDArray[np.uint8]

    def __getitem__(self, index: Any) -> "Cells":
        return Cells(self.grid, np.asarray(self.at[index]), np.asarray(self.kinds[index]))

    def __len__(self) -> int:
        return len(self.at)

    @property
    def width(self) -> int:
        return int(self.at.shape[1])

    @property
    def transposed(self) -> "Cells":
        return Cells(self.grid, self.at.T, self.kinds.T)

    @property
    def numbers(self) -> Floats:
        """NaN where a cell is not a number."""
        return self.grid.numbers.ravel()[self.at]

    @property
    def text_ids(self) -> Ints:
        return self.grid.text_ids.ravel()[self.at]

    @property
    def is_formula(self) -> Mask:
        return self.grid.formulas.ravel()[self.at]

    @property
    def is_struck(self) -> Mask:
        return self.grid.struck.ravel()[self.at]

    @property
    def is_value(self) -> Mask:
        return self.kinds >= Kind.NUMBER.value

    @property
    def is_filled(self) -> Mask:
        return self.kinds >= Kind.WORD.value

    @property
    def is_word(self) -> Mask:
        return self.is_filled & ~self.is_value

    @property
    def first_row_of_values(self) -> int:
        """Where a rectangle's titles and headings end; 0 if it holds no value."""
        return int(self.is_value.argmax()) // self.width

    def is_a(self, kind: Kind) -> Mask:
        return np.equal(self.kinds, kind.value)

    @property
    def rows(self) -> Ints:
        return self.grid.rows[self.at // len(self.grid.columns)]

    @property
    def columns(self) -> Ints:
        return self.grid.columns[self.at % len(self.grid.columns)]

    @property
    def raw_text(self) -> str:
        """One cell's text exactly as stored."""
        number = float(self.numbers)
        return self.grid.texts[int(self.text_ids)] or ("" if np.isnan(number) else f"{number:.15g}")

    @property
    def text(self) -> str:
        """One cell as the user sees it, with its spaces tidied."""
        return " ".join(self.raw_text.split())

    def texts(self) -> list[str]:
        return [self[position].text for position in range(len(self))]

    def distinct(self) -> tuple["Cells", Ints]:
        """One cell for each different content in a line, and which of them each cell is like."""
        ids = self.text_ids
        content = np.where(ids > 0, ids * -1e16, np.nan_to_num(self.numbers, nan=-0.5e16))
        _, first, which = np.unique(content, return_index=True, return_inverse=True)
        return self[first], which

    @property
    def address(self) -> str:
        return f"{column_letters(int(self.columns))}{int(self.rows)}"

    def problem(self, what: str, mend: str) -> Problem:
        line = "" if self.grid.sheet else f" (line {int(self.rows)})"
        return replace(self.grid.problem(what, mend), place=f"cell {self.address}{line}")


def span(parts: Iterable[Cells]) -> str:
    """The smallest range that holds all these cells."""
    rows, columns = [], []
    for part in parts:
        width = len(part.grid.columns)
        places = part.at - part.at // width * width  # much faster than %
        rows += [int(part.grid.rows[at // width]) for at in (part.at.min(), part.at.max())]
        columns += [int(part.grid.columns[place]) for place in (places.min(), places.max())]
    return f"{column_letters(min(columns))}{min(rows)}:{column_letters(max(columns))}{max(rows)}"


def headed_lines(block: Cells, wanted: Mask) -> Iterator[tuple[int, Cells, str]]:
    """The wanted cells by column, or by row if that makes fewer lines: each with its place, and any word before it."""
    down = np.count_nonzero(any_in_row(wanted)) >= np.count_nonzero(per_column(wanted))
    cells, wanted = (block, wanted) if down else (block.transposed, wanted.T)
    for at in np.flatnonzero(per_column(wanted)).tolist():
        above = cells[: wanted[:, at].argmax(), at][-1:]
        yield at, cells[wanted[:, at], at], "".join(above[above.is_word].texts())


def per_column(mask: Mask) -> Ints:
    """How many cells of each column are set. numpy's own sum is slow down a narrow array."""
    return np.array([np.count_nonzero(column) for column in mask.T]) if mask.shape[1] < 20 else mask.sum(axis=0)


def any_in_row(mask: Mask) -> Mask:
    """Which rows have a cell set. numpy's own `any` is slow along short rows."""
    if not 0 < mask.shape[1] < 20:
        return np.asarray(mask.any(axis=1))
    return np.asarray(reduce(operator.or_, mask.T))
