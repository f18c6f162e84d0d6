"""Each filled cell's one role in a reading."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from rollbook.ingest.spreadsheet.cells import Cells, Grid, Mask, span


class Role(IntEnum):
    NONE = 0  # an empty cell, or one outside the chosen range
    ROLL = 1  # a face or a total
    OUTCOME = 2
    COUNT = 3
    INDEX = 4
    DERIVED = 5
    SUMMARY = 6
    THEORY = 7
    TEXT = 8  # a heading, label or note
    OTHER = 9  # numbers that cannot be rolls of these dice, or that the user left out
    BAD = 10
    UNEXPLAINED = 11  # numbers that could be rolls, and were not read


@dataclass(frozen=True, eq=False)
class Claim:
    """These cells have this role, for this reason."""

    role: Role
    cells: Cells
    reason: str = ""
    heading: str = ""

    @property
    def place(self) -> str:
        first, last = span([self.cells[self.cells.is_filled] if self.cells.is_filled.any() else self.cells]).split(":")
        return first if first == last else f"{first}:{last}"

    @property
    def title(self) -> str:
        return f'"{self.heading[:40]}"' if self.heading else ""


class Ledger:
    """A cell goes to the first claim on it, and `claims` keeps only the cells that each one got."""

    def __init__(self, grids: list[Grid]) -> None:
        self.roles: dict[Grid, NDArray[np.uint8]] = {grid: np.zeros(grid.kinds.shape, np.uint8) for grid in grids}
        self.claims: list[Claim] = []

    def is_open(self, cells: Cells) -> Mask:
        """Which of these cells are filled, and have no role yet."""
        return np.asarray(cells.is_filled & (self.roles[cells.grid].take(cells.at) == Role.NONE.value))

    def enter(self, claim: Claim) -> None:
        if (free := self.is_open(claim.cells)).any():
            cells = claim.cells if free.all() else claim.cells[free]
            self.roles[cells.grid].ravel()[cells.at] = claim.role.value
            self.claims.append(Claim(claim.role, cells, claim.reason, claim.heading))
