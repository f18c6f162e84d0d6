"""What each cell is, whatever the layout."""

from rollbook.ingest.spreadsheet.cells.grid import Cells, Floats, Grid, Ints, Mask, any_in_row, per_column, span
from rollbook.ingest.spreadsheet.cells.series import Series, is_whole, share
from rollbook.ingest.spreadsheet.cells.text import Kind

__all__ = [
    "Cells", "Floats", "Grid", "Ints", "Kind", "Mask", "Series", "any_in_row", "is_whole", "per_column", "share",
    "span",
]  # fmt: skip
