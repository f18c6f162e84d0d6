"""A grid of totals, such as 10 by 10, or one long line."""

import numpy as np

from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.draft import Draft
from rollbook.ingest.spreadsheet.series import as_faces, as_numbers, share
from rollbook.ingest.spreadsheet.table import Column


def read_grid(columns: list[Column], order: str | None) -> list[Draft]:
    """A grid has no order unless `order` gives one."""
    grid = columns[0].cells.grid
    cells = grid.cells_at(np.sort(np.concatenate([column.cells.at for column in columns])))
    cells = cells[cells.kinds != Kind.EMPTY.value]
    rows, places = cells.rows, cells.columns
    if order == "down":
        cells = cells[np.argsort(places, kind="stable")]
    ordered = order is not None or bool(np.ptp(rows) == 0 or np.ptp(places) == 0)
    if share(cells.is_a(Kind.SEVERAL) | cells.is_a(Kind.DATED_PAIR)) > 0.7:
        return [Draft("grid", faces=as_faces(cells), ordered=ordered)]
    return [Draft("grid", as_numbers(cells), ordered=ordered)]


def is_theory(columns: list[Column]) -> bool:
    """A table of every pair or every sum, in which each step along or down adds the same."""
    if not 4 <= len(columns) <= 20 or not 4 <= len(columns[0].cells) <= 20:
        return False
    values = np.stack([column.series.values for column in columns])
    if np.isfinite(values).all():
        return bool((np.diff(values, axis=0) == 1).all() and (np.diff(values, axis=1) == 1).all())
    first = [as_faces(column.cells)[0].values for column in columns if column.cells.is_a(Kind.SEVERAL).all()]
    return len(first) == len(columns) and any((np.diff(first, axis=axis) == 1).all() for axis in (0, 1))
