"""What a workbook holds, whichever program saved it. Formulas and number formats are as Excel writes them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

DAY_ZERO = datetime(1899, 12, 30)
_FIRST_REAL_DAY, _LAST_DAY = 2200, 2_957_000  # in 1906 and 9995
_LITERAL = re.compile(r'"[^"]*"|\[(?![hms]+\])[^\]]*\]|[\\_*].')


class Style(NamedTuple):
    number_format: str = ""
    struck: bool = False


class Cell(NamedTuple):
    """Rows and columns count from 1. An error is its text, and a formula with no saved result has the value None."""

    row: int
    column: int
    value: object
    formula: str = ""
    style: Style = Style()


@dataclass(frozen=True)
class Sheet:
    """`cells(last_row, last_column)` gives those that hold something. `hidden_rows` is known once they are read."""

    name: str
    hidden: bool
    cells: Callable[[int, int], Iterator[Cell]]
    hidden_rows: list[int] = field(default_factory=list)


@dataclass
class Workbook:
    """Read a sheet's cells before going on to the next sheet, and call `names` last: an ods file is read only once."""

    sheets: Iterable[Sheet]
    names: Callable[[], dict[str, str]]  # each with what it refers to
    epoch: datetime = DAY_ZERO
    random: bool = False  # it rolls again at each edit, though its formulas are not given


def reference(sheet: str, cells: str) -> str:
    return "'" + sheet.replace("'", "''") + "'!" + cells


@lru_cache(1000)
def date_parts(number_format: str) -> frozenset[str]:
    """The letters for the parts of a date or a time that a format shows."""
    return frozenset("dmyhs").intersection(_LITERAL.sub("", number_format.lower()))


def as_shown(number: float, number_format: str, epoch: datetime) -> object:
    """The date or the time that a number stands for in its format, or else the number."""
    parts = date_parts(number_format)
    if not parts or not 0 <= number < _LAST_DAY:
        return number
    length = timedelta(seconds=round(number * 86_400))
    if number >= _FIRST_REAL_DAY:
        return epoch + length
    if parts.isdisjoint("hs"):
        return number  # typed into a cell that once held a date
    return length if length.days else (epoch + length).time()
