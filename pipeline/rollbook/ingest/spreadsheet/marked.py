"""A file's sheets with each cell's role, so that a user can see how it was read."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rollbook.ingest.spreadsheet.cells.grid import Grid
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.options import ReadOptions


class Role(IntEnum):
    NONE = 0  # an empty cell, or a sheet with no reading
    ROLL = 1  # a face or a total
    OUTCOME = 2
    COUNT = 3
    INDEX = 4
    DERIVED = 5
    SUMMARY = 6
    THEORY = 7
    TEXT = 8  # a heading, label or note
    OTHER = 9  # numbers that cannot be rolls of these dice
    BAD = 10
    UNEXPLAINED = 11  # numbers that could be rolls, and were not read


@dataclass(frozen=True)
class MarkedSheet:
    grid: Grid
    roles: NDArray[np.uint8]  # a Role for each cell of the grid


def marked_sheets(path: Path, options: ReadOptions) -> list[MarkedSheet]:
    """The likeliest reading, even with bad cells or a question open. Raises only if the file cannot be opened."""
    grids = read_grids(path, options.sheet, options.encoding)
    return [
        MarkedSheet(
            grid, np.where(grid.cells().is_value, Role.ROLL, grid.cells().is_filled * Role.TEXT).astype(np.uint8)
        )
        for grid in grids
    ]
