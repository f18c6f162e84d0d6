"""What a layout proposes for a block of cells, before the dice are known and the cells are checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit.ledger import Claim, Role
from rollbook.ingest.spreadsheet.cells import Cells, Floats, Grid, Mask, Series, span
from rollbook.ingest.spreadsheet.cells.labels import Label
from rollbook.ingest.spreadsheet.cells.series import DISAGREES
from rollbook.labs.lab import Lab
from rollbook.notices import Notice


@dataclass(frozen=True)
class Hints:
    """What is known before a block is read. `dice` comes from the flag, or else from a label on the sheet."""

    dice: Dice | None = None
    dice_from_flag: bool = False
    usual_dice: Dice | None = None
    layout: str | None = None
    order: str | None = None
    insist: bool = False  # propose `layout` even against strong evidence
    stated_rolls: int | None = None
    kept: Mapping[Grid, Mask] = field(default_factory=dict)  # the cells that the user says are rolls
    trials: tuple[Dice, ...] = ()  # a lab's, where common use could not tell them: each list holds one of these
    lab: Lab | None = None

    @property
    def in_whole_numbers(self) -> bool:
        return all(dice.is_whole for dice in self.trials)

    def keeps(self, cells: Cells) -> bool:
        return cells.grid in self.kept and bool(self.kept[cells.grid].ravel()[cells.at[cells.is_value]].any())


class Way(NamedTuple):
    """One thing that a lab's list may hold, with its cells as totals of `dice`. `--read-as` takes the `answer`."""

    answer: str
    name: str
    dice: Dice
    totals: Series | None
    faces: tuple[Series, ...] = ()
    counts: Series | None = None  # in place of the draft's


@dataclass(frozen=True, eq=False)
class Draft:
    """One session's cells. Entry i of every series belongs to one roll or, if there are `counts`, to one outcome."""

    layout: str
    totals: Series | None = None
    faces: tuple[Series, ...] = ()
    counts: Series | None = None
    also: tuple[Cells, ...] = ()  # further cells that the totals were read from
    rule: str = ""  # how the faces make the total, if not by adding: "kh3" or "+1"
    ordered: bool = True
    label: str = ""  # tells it from the other sessions of its block
    student: str | None = None
    rolled_with: str | None = None
    headings: tuple[str, ...] = ()  # of the faces, or else of the totals and any counts
    titles: tuple[str, ...] = ()  # other words around it, nearest first, which may name the dice
    stated_dice: Dice | None = None
    stated_rolls: Label | None = None
    numbered: tuple[int, int] | None = None  # its first and last roll number
    block: int = 0  # the same for the drafts of one table
    slight: bool = False  # so few, or so unlike rolls, that it counts only if there is nothing else
    doubt: str = ""  # why these may not be rolls, which brings a question
    experiment: str = ""  # what its headings say was counted, if that is not sums
    notices: tuple[Notice, ...] = ()
    ways: tuple[Way, ...] = ()  # to choose from
    numbered_as: str = ""  # the heading of its numbering
    is_own_log: bool = False  # one of Rollbook's blank logs

    @property
    def series(self) -> list[Series]:
        return [series for series in (self.totals, *self.faces, self.counts) if series is not None]

    @property
    def cells(self) -> list[Cells]:
        return [*self.also, *(series.cells for series in self.series)]

    @property
    def own_cells(self) -> list[Cells]:
        """Without the outcomes, which the tallies of one table share."""
        return self.cells if self.counts is None else [self.counts.cells]

    @property
    def grid(self) -> Grid:
        return self.series[0].cells.grid

    @property
    def range(self) -> str:
        return span(self.cells)

    @property
    def heading(self) -> str:
        return self.label or (self.headings[-1] if self.headings and len(self.faces) < 2 else "")

    @cached_property
    def size(self) -> int:
        """How many entries hold anything."""
        return int(np.any([~np.isnan(series.values) for series in self.series], axis=0).sum())

    @cached_property
    def results(self) -> Floats:
        """Each entry's total as written, or else its faces added up."""
        if not self.faces:
            return self.series[0].values
        added: Floats = reduce(np.add, (face.values for face in self.faces))
        if self.totals is None:
            return added
        written = self.totals.values
        return np.where(np.isnan(written) | ((written == 0) & self.totals.cells.is_formula), added, written)

    def claims(self) -> list[Claim]:
        if self.counts is None:
            return [Claim(Role.ROLL, cells) for cells in self.cells]
        return [Claim(Role.COUNT, self.counts.cells), *(Claim(Role.OUTCOME, cells) for cells in self.cells[:-1])]

    def claimed_as(self, role: Role, reason: str) -> Claim:
        """Its cells, when they are not read."""
        return Claim(role, self.grid.cells_at(np.concatenate([cells.at for cells in self.cells])), reason)

    def as_doubted(self) -> Claim:
        cells = self.grid.cells_at(np.concatenate([cells.at for cells in self.own_cells]))
        return Claim(Role.UNEXPLAINED, cells, self.doubt, self.heading)

    def take(self, entries: Any) -> "Draft":
        return replace(
            self,
            totals=None if self.totals is None else self.totals[entries],
            faces=tuple(face[entries] for face in self.faces),
            counts=None if self.counts is None else self.counts[entries],
            also=tuple(cells[entries] for cells in self.also),
        )

    def disputing(self, places: list[int]) -> "Draft":
        """With the totals in these cells marked as contradicted by their neighbours."""
        if not (places and self.totals):
            return self
        cells = self.totals.cells
        return replace(self, totals=Series(cells, np.where(np.isin(cells.at, places), DISAGREES, self.totals.values)))

    def noting(self, *notices: Notice) -> "Draft":
        return replace(self, notices=self.notices + notices) if notices else self


class Support(IntEnum):
    """How far headings and arithmetic speak for a proposal. Small signs add up."""

    RULED_OUT = -2
    UNLIKELY = -1
    LIKELY = 1
    HEADED = 2
    PROVED = 3  # by arithmetic, or by a plain word such as "Frequency"
    EXACT = 5  # the whole block has a shape that nothing else has
    THEORY = 6


@dataclass(frozen=True, eq=False)
class Proposal:
    """One way to read a block. With no drafts, it says that the block holds no rolls.

    `name` and `options` are the answer that picks it.
    """

    name: str
    options: Mapping[str, str]
    drafts: list[Draft]
    claims: list[Claim] = field(default_factory=list)
    support: int = 0
    without: Cells | None = None  # cells to leave out, where the layout alone does not pick it
