"""The rolls of one trial, written out along its row."""

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.cells import Cells
from rollbook.ingest.spreadsheet.cells.text import numbers_in
from rollbook.ingest.spreadsheet.layouts.table import Column


def side_by_side(columns: list[Column]) -> Cells:
    return columns[0].cells.grid.cells_at(np.stack([column.cells.at for column in columns], axis=1))


def rolls_in(row: Cells, throw: Dice) -> list[int]:
    """Rolls that are all one digit may be run together, as `3146`."""
    text = " ".join(row.texts()).strip()
    return [*map(int, text)] if text.isdecimal() and throw.limits[1] < 10 else numbers_in(text)
