"""A sheet that has been listed but not yet read."""

from collections.abc import Callable
from typing import NamedTuple

from rollbook.ingest.spreadsheet.cells.grid import Grid


class Sheet(NamedTuple):
    name: str
    read: Callable[[Callable[[int], None]], Grid]  # takes a function that is told the rows read so far
