"""Read the answers out of a filled worksheet. Each is found by its cell's name, wherever the cell has moved."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time, timedelta
from fractions import Fraction
from pathlib import Path

from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.datetime import to_excel

from rollbook.document import defined_name
from rollbook.errors import DataError, Problem
from rollbook.marking.answers import numbers
from rollbook.marking.answers.formula import LONGEST_FORMULA, Cells, UnreadableError, evaluate
from rollbook.marking.answers.numbers import Reading
from rollbook.marking.answers.saved import LAST_COLUMN, LAST_ROW, Cell, Place, Saved, read_saved

LARGEST_RANGE = 500  # cells
MOST_NAMES = 1000
BUDGET = 25_000  # for a workbook's uncalculated formulas: a step for each letter, and each cell that they look at
LONGEST_SHOWN = 32_767  # all that a cell holds in Excel


@dataclass(frozen=True)
class Entry:
    """What stands in an answer's cell. `text` is empty for a blank, and `readings` if it is no number."""

    text: str = ""
    readings: tuple[Reading, ...] = ()
    formula: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.formula})" if self.formula not in ("", self.text) else self.text


def read_entries(path: Path) -> dict[str, Entry]:
    saved = read_saved(path)
    if len(saved.names) > MOST_NAMES:
        what = f"This workbook has over {MOST_NAMES:,} named cells, far more than a worksheet does."
        raise DataError([Problem(what, "Copy the answers into a fresh copy of the worksheet.", str(path))])
    return entries_of(saved)


def entries_of(saved: Saved) -> dict[str, Entry]:
    """Each of Rollbook's named cells, but for any that was deleted."""
    book = _Book(saved)
    prefix = defined_name("")
    places = {name.removeprefix(prefix): book.place_of(name) for name in book.names if name.startswith(prefix)}
    return {name: book.entry(place) for name, place in places.items() if place}


class _Book:
    def __init__(self, saved: Saved) -> None:
        self._cells, self._cached, self.names, self._epoch = saved.cells, saved.results, saved.names, saved.epoch
        self._entries: dict[Place, Entry] = {}
        self._steps_left = BUDGET

    def place_of(self, name: str) -> Place | None:
        with suppress(UnreadableError):
            return next(self._places(name, ""), None)
        return None

    def entry(self, place: Place) -> Entry:
        cell = self._cells.get(place)
        if cell is None:
            return Entry()
        if place not in self._entries and not cell.is_formula:
            self._entries[place] = self._constant(cell)
        elif place not in self._entries:
            formula = str(cell.value)[:LONGEST_SHOWN]
            self._entries[place] = Entry(formula, (), formula)  # what a circular reference will find
            self._entries[place] = self._result(place, formula)
        return self._entries[place]

    def _result(self, place: Place, formula: str) -> Entry:
        if formula.upper() in ("=TRUE()", "=FALSE()"):  # how LibreOffice saves those words
            return Entry(formula[1:-2].lower())
        if ratio := numbers.plain_ratio(formula[1:]):
            return Entry(formula, ratio, formula)
        # Programs that do not calculate save nothing as the result, or 0.
        cached = self._cached.get(place)
        if cached and (cached.value or cached.value is False):
            saved = self._constant(cached, was_typed=False)
            return Entry(saved.text, saved.readings, formula)
        with suppress(UnreadableError, OverflowError):
            self._spend(min(len(formula), LONGEST_FORMULA))
            value = float(evaluate(formula[1:], lambda reference: self._values(reference, place.sheet)))
            return Entry(f"{value:.10g}", numbers.from_float(value), formula)
        return Entry(formula, (), formula)

    def _constant(self, cell: Cell, *, was_typed: bool = True) -> Entry:
        value = cell.value
        if isinstance(value, date) and value.year > 1905 and was_typed:
            readings = numbers.from_date(value, cell.number_format)
            return Entry("/".join(map(str, readings[0].ratio or ())), readings)
        if isinstance(value, date | time | timedelta):
            if "d" not in cell.number_format.lower() and "y" not in cell.number_format.lower():
                return Entry(str(value))  # odds such as 1:5, taken for a time of day
            # A cell that once held a date shows any later number as one. Dates are kept to the millisecond.
            value = round(to_excel(value, self._epoch), 7)  # type: ignore[no-untyped-call]
        if isinstance(value, bool):
            return Entry(str(value).lower())
        if isinstance(value, int | float):
            readings = numbers.from_float(value)
            if not readings or abs(value) > 1e300:
                return Entry(str(value)[:LONGEST_SHOWN])
            return Entry(f"{value * 100:.10g}%" if "%" in cell.number_format else f"{value:.12g}", readings)
        text = str(value).strip()[:LONGEST_SHOWN]
        return Entry(text, numbers.from_text(text))

    def _values(self, reference: str, sheet: str) -> Cells:
        values: list[Fraction | None] = []
        for place in self._places(reference, sheet):
            is_new = place not in self._entries
            entry = self.entry(place)
            self._spend(1 + is_new * len(entry.text))
            if entry.text and not entry.readings:
                raise UnreadableError
            values.append(entry.readings[0].value if entry.readings else None)
        return values

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise UnreadableError

    def _places(self, reference: str, sheet: str) -> Iterator[Place]:
        title, _, cells = self.names.get(reference.casefold(), reference).rpartition("!")
        if title.startswith("'"):
            title = title[1:-1].replace("''", "'")
        try:
            left, top, right, bottom = range_boundaries(cells)
        except ValueError:
            raise UnreadableError from None
        if "#REF" in title or not (left and top and right and bottom) or bottom > LAST_ROW or right > LAST_COLUMN:
            raise UnreadableError
        if (bottom - top + 1) * (right - left + 1) > LARGEST_RANGE:
            raise UnreadableError
        for row in range(top, bottom + 1):
            yield from (Place(title.casefold() or sheet, row, column) for column in range(left, right + 1))
