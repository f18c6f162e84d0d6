"""The cells and names of a filled worksheet, whichever program saved it."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from rollbook.errors import DataError, Problem
from rollbook.workbooks.faults import UnreadableError
from rollbook.workbooks.model import DAY_ZERO, Workbook
from rollbook.workbooks.opening import open_workbook, unpacked_sizes

LARGEST_FILE = 50_000_000  # bytes, with any pictures
LARGEST_UNPACKED = 10_000_000  # bytes, without them
MOST_SHEETS, MOST_CELLS = 20, 300_000
LAST_ROW, LAST_COLUMN = 2000, 100  # nothing further out is read
_TOO_MUCH = ("This workbook holds far more than a worksheet does.", "Delete any sheets that were added.")


class Place(NamedTuple):
    sheet: str  # in small letters
    row: int
    column: int


class Cell(NamedTuple):
    value: Any
    number_format: str = ""
    is_formula: bool = False


@dataclass(frozen=True)
class Saved:
    """Formulas, references and number formats are as Excel writes them."""

    cells: dict[Place, Cell]  # those that hold something
    results: dict[Place, Cell]  # what was saved as each formula's value
    names: dict[str, str]  # in small letters, each with what it refers to
    epoch: datetime = DAY_ZERO


def read_saved(path: Path) -> Saved:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise _refusal(path, f"A worksheet can be at most {LARGEST_FILE // 10**6} MB.", "Take out its pictures.")
        content = path.read_bytes()
    except OSError as error:
        raise _refusal(path, f"This file cannot be opened ({error.strerror}).", "Check its name.") from None
    try:
        sizes = [size for part, size in unpacked_sizes(content).items() if not re.match("xl/media/|Pictures/", part)]
        if sum(sizes) > LARGEST_UNPACKED:
            raise _refusal(path, *_TOO_MUCH)
        return _saved(path, open_workbook(content))
    except UnreadableError as error:
        mend = 'Open it, and save it as "Excel Workbook (.xlsx)" with no password.'
        raise _refusal(path, "This is not an xlsx, ods or xls workbook, or it is damaged.", mend) from error


def _saved(path: Path, book: Workbook) -> Saved:
    cells, results = {}, {}
    for number, sheet in enumerate(book.sheets):
        for row, column, value, formula, style in sheet.cells(LAST_ROW, LAST_COLUMN) if number < MOST_SHEETS else ():
            place, cell = Place(sheet.name.casefold(), row, column), Cell(value, style.number_format)
            if formula:
                cells[place], results[place] = Cell(formula, is_formula=True), cell
            elif value != "":
                cells[place] = cell
            if len(cells) > MOST_CELLS:  # a few bytes of an ods file can repeat a cell over a whole sheet
                raise _refusal(path, *_TOO_MUCH)
    return Saved(cells, results, {name.casefold(): cells for name, cells in book.names().items()}, book.epoch)


def _refusal(path: Path, what: str, mend: str) -> DataError:
    return DataError([Problem(what, mend, str(path))])
