"""One line of cells beside a tally's outcomes."""

import re
from dataclasses import dataclass

import numpy as np

from rollbook.ingest.spreadsheet.cells.grid import Floats, span
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.series import Series, is_whole, share


@dataclass(frozen=True, eq=False)
class Counts:
    """A line of cells that may be counts."""

    series: Series
    heading: str
    position: int
    of_student: bool = False
    letter: str = ""  # in place of a heading, where the lines are called A, B, C

    @property
    def place(self) -> str:
        return span([self.series.cells])

    @property
    def values(self) -> Floats:
        return np.where(np.isfinite(self.series.values), self.series.values, 0)

    @property
    def looks_like_counts(self) -> bool:
        filled = self.series.values[~np.isnan(self.series.values)]
        return share(is_whole(filled) & (filled >= 0)) >= 0.65

    @property
    def looks_like_words(self) -> bool:
        return share(self.series.cells.is_word) > 0.5 and not self.is_fractions

    @property
    def is_marks(self) -> bool:
        return bool(self.series.cells.is_a(Kind.MARKS).any())

    @property
    def is_throws(self) -> bool:
        """Whether each cell is a pair of faces, as beside the rounds of Chicago."""
        return all(re.fullmatch(r"\(?[1-6] ?[-,+& ] ?[1-6]\)?", text) for text in self.series.cells.texts())

    @property
    def is_fractions(self) -> bool:
        """Whether it is written as 8/100, with the numerators adding up to about the denominator."""
        written = np.flatnonzero(np.isfinite(self.series.values) & np.isnan(self.series.cells.numbers))
        found = re.search(r"(?:/|of) ?([0-9]+)$", self.series.cells[written[0]].text) if len(written) > 1 else None
        return found is not None and abs(self.values.sum() - int(found[1])) <= 0.2 * int(found[1])

    def __str__(self) -> str:
        return f'{self.place} ("{self.heading[:40]}")' if self.heading else self.place
