"""What a layout finds in a block of cells, before the dice are known and the cells are checked."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rollbook.dice import Dice
from rollbook.errors import ChoiceNeededError
from rollbook.ingest.spreadsheet.cells.grid import Cells, Grid, span
from rollbook.ingest.spreadsheet.series import Series


@dataclass(frozen=True)
class Hints:
    """What is known before a block is read. `dice` comes from the flag, or else from a label on the sheet."""

    dice: Dice | None = None
    dice_from_flag: bool = False
    usual_dice: Dice | None = None
    layout: str | None = None
    order: str | None = None
    insist: bool = False  # take `layout` even against strong evidence
    stated_rolls: int | None = None


@dataclass(frozen=True, eq=False)
class Draft:
    """One session's cells. Entry i of every series belongs to one roll or, if there are `counts`, to one outcome."""

    layout: str
    totals: Series | None = None
    faces: tuple[Series, ...] = ()
    counts: Series | None = None
    rule: str = ""  # how the faces make the total, if not by adding: "kh3" or "+1"
    ordered: bool = True
    label: str = ""  # tells it from the other sessions of its block
    student: str | None = None
    rolled_with: str | None = None
    headings: tuple[str, ...] = ()  # of the faces, or else of the totals
    titles: tuple[str, ...] = ()  # other words around it, nearest first, which may name the dice
    stated_dice: Dice | None = None
    numbered: tuple[int, int] | None = None  # its first and last roll number
    slight: bool = False  # so small that it may be a note beside the real rolls
    doubt: ChoiceNeededError | None = None  # raised unless something else on the sheet settles it
    left_out: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def series(self) -> list[Series]:
        return [series for series in (self.totals, *self.faces, self.counts) if series is not None]

    @property
    def cells(self) -> list[Cells]:
        return [series.cells for series in self.series]

    @property
    def grid(self) -> Grid:
        return self.series[0].cells.grid

    @property
    def range(self) -> str:
        return span(self.cells)

    @property
    def size(self) -> int:
        """How many entries hold anything."""
        return int(np.any([~np.isnan(series.values) for series in self.series], axis=0).sum())

    def place_of(self, cells: list[Cells]) -> str:
        """The range of other cells, with their sheet if it is not this draft's."""
        return span(cells) + ("" if cells[0].grid is self.grid else f' of sheet "{cells[0].grid.sheet}"')

    def take(self, entries: Any) -> "Draft":
        return replace(
            self,
            totals=None if self.totals is None else self.totals[entries],
            faces=tuple(face[entries] for face in self.faces),
            counts=None if self.counts is None else self.counts[entries],
        )

    def noting(self, *, left_out: tuple[str, ...] = (), warnings: tuple[str, ...] = ()) -> "Draft":
        return replace(self, left_out=self.left_out + left_out, warnings=self.warnings + warnings)
