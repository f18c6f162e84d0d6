"""Lines of cells read as totals, counts or faces."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rollbook.ingest.spreadsheet.cells.grid import Cells, Floats, Ints, Mask
from rollbook.ingest.spreadsheet.cells.text import Kind, count_marks, faces_in, pair_in_date

UNREADABLE = np.inf
DISAGREES = -np.inf  # a number that the cells beside it contradict
_LARGEST = 1e12
_FRACTION = re.compile(r"(?:[0-9.,]+ ?% ?\()?([0-9]{1,9}) ?(?:/|out of|of) ?([0-9]{1,9})\)?")
_MARKS_LIKE_A_NUMBER = re.compile("1+")
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+")
_RUN_TOGETHER = re.compile(r"[1-6]{2,5}|[1-6]\.[1-6]")
_PIPS = {ord("⚀") + face: f" {face + 1} " for face in range(6)}
_PIECE = re.compile(r"[0-9]\w*(?:\.[0-9]+)?|\w+[0-9]\w*")


@dataclass(frozen=True, eq=False)
class Series:
    """A value for each cell: NaN where it is empty, and `UNREADABLE` where it holds something else."""

    cells: Cells
    values: Floats

    def __getitem__(self, index: Any) -> "Series":
        return Series(self.cells[index], self.values[index])

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def whole(self) -> Floats:
        """The values that are whole numbers."""
        wanted = is_whole(self.values)
        return self.values if wanted.all() else self.values[wanted]

    @staticmethod
    def joined(parts: Sequence["Series"]) -> "Series":
        cells = parts[0].cells.grid.cells_at(np.concatenate([part.cells.at for part in parts]))
        return Series(cells, np.concatenate([part.values for part in parts]))


def is_whole(values: Floats) -> Mask:
    whole: Mask = np.floor(values) == values
    return whole & (values < _LARGEST) & (values > -_LARGEST)


def share(mask: Mask) -> float:
    return np.count_nonzero(mask) / mask.size if mask.size else 0.0


def starts_run(values: Floats, length: int) -> bool:
    """Whether the values begin by counting up in ones."""
    return len(values) >= length and bool((np.diff(values[:length]) == 1).all())


def as_numbers(cells: Cells) -> Series:
    values = cells.numbers
    values[cells.is_filled & ~cells.is_a(Kind.NUMBER)] = UNREADABLE
    return Series(cells, values)


def as_counts(cells: Cells) -> Series:
    """Numbers, tally marks, or fractions such as 8/100 that share a denominator."""
    series = as_numbers(cells)
    written = {int(at): cells[at].text for at in np.flatnonzero(series.values == UNREADABLE)}
    fractions = {at: found for at, text in written.items() if (found := _FRACTION.fullmatch(text))}
    if len({found[2] for found in fractions.values()}) == 1:
        for at, found in fractions.items():
            series.values[at] = int(found[1])
    marked = np.flatnonzero(cells.is_a(Kind.MARKS)).tolist()
    for at in marked:
        series.values[at] = count_marks(written[at])
    numbers = series.values[cells.is_a(Kind.NUMBER) & (series.values != 0)]
    only_ones = len(numbers) > 3 and numbers.max() >= 111 and all(set(f"{number:.0f}") == {"1"} for number in numbers)
    if (only_ones and np.ptp(numbers) > 0) or any(
        "1" in written[at] for at in marked
    ):  # marks typed as ones, so 111 is three
        for at in np.flatnonzero(cells.is_a(Kind.NUMBER)).tolist():
            if _MARKS_LIKE_A_NUMBER.fullmatch(cells[at].text):
                series.values[at] = len(cells[at].text)
    return series


def as_thousands(series: Series) -> Series:
    """The same counts, with `1.012` read as a thousand and twelve."""
    values = series.values.copy()
    for at in np.flatnonzero(series.cells.text_ids > 0).tolist():
        if _DOTTED_THOUSANDS.fullmatch(text := series.cells[at].text):
            values[at] = int(text.replace(".", ""))
    return Series(series.cells, values)


def as_faces(cells: Cells) -> tuple[Series, ...]:
    """Cells that each hold a whole roll: `3, 4`, the same typed as `3.4` or `34`, or the date that `3-4` became."""
    samples, which = cells.distinct()
    parsed = [_faces_in(samples[position]) for position in range(len(samples))]
    sizes = np.array([len(faces) for faces in parsed])
    count = int(np.bincount(sizes, weights=np.bincount(which) * (sizes > 1), minlength=3)[2:].argmax()) + 2
    table = np.array([faces if len(faces) == count else [UNREADABLE] * count for faces in parsed], dtype=np.float64)
    table[~samples.is_filled] = np.nan
    return tuple(Series(cells, table[which, die]) for die in range(count))


def as_lists(cells: Cells) -> Series:
    """Cells that each hold many rolls, as `7, 9, 6`. A cell appears once for each of its rolls."""
    lists = [[_number(piece) for piece in _PIECE.findall(text.translate(_PIPS))] for text in cells.texts()]
    at = np.repeat(cells.at, [len(own) for own in lists])
    return Series(cells.grid.cells_at(at), np.array([value for own in lists for value in own], dtype=np.float64))


def faces_per_cell(cells: Cells) -> Ints:
    return np.array([len(_faces_in(cells[position])) for position in range(len(cells))], dtype=np.int64)


def _number(piece: str) -> float:
    return int(piece) if piece.isdecimal() and len(piece) < 10 else UNREADABLE


def _faces_in(cell: Cells) -> Sequence[int]:
    if cell.is_a(Kind.DATED_PAIR):
        return pair_in_date(cell.text) or ()
    if cell.is_a(Kind.NUMBER):
        typed = f"{float(cell.numbers):g}"
        return [int(digit) for digit in typed if digit != "."] if _RUN_TOGETHER.fullmatch(typed) else ()
    return faces_in(cell.text) if cell.is_value else ()
