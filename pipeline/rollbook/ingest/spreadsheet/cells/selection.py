"""Cells that the user has pointed to, as in `D2:D61,Sheet 2/A:A`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from rollbook.errors import UsageError
from rollbook.ingest.spreadsheet.cells.grid import Cells, Grid, Mask, span
from rollbook.ingest.spreadsheet.options import parse_range

# A shell takes "!" for its own, so "/" is written. No sheet's name can hold one.
_AREA = re.compile(r" *(?:([^/!]+)[/!])?? *([$A-Za-z0-9]{1,16})(?::([$A-Za-z0-9]{1,16}))? *(?:,|$)")


class Area(NamedTuple):
    sheet: str | None  # None for every sheet
    top: int
    left: int
    bottom: int
    right: int


def parse_selection(text: str | None) -> list[Area]:
    areas, start = [], 0
    while text and start < len(text):
        if not (found := _AREA.match(text, start)):
            raise UsageError(f'Cannot use the cells "{text[:60]}". Give them as D2:D61, or as D2:D61,F:F.')
        areas.append(Area(found[1] and found[1].strip("' "), *parse_range(f"{found[2]}:{found[3] or found[2]}")))
        start = found.end()
    return areas


def selected(grid: Grid, areas: Iterable[Area]) -> Mask:
    mask = np.zeros(grid.kinds.shape, bool)
    for sheet, top, left, bottom, right in areas:
        if sheet is None or sheet.casefold() == (grid.sheet or "").strip("' ").casefold():
            rows = slice(*np.searchsorted(grid.rows, [top, bottom + 1]))
            mask[rows, slice(*np.searchsorted(grid.columns, [left, right + 1]))] = True
    return mask


def as_selection(parts: list[Cells], *, with_sheet: bool) -> str:
    """Text that selects these cells of one sheet, and no other value."""
    grid = parts[0].grid
    cells = grid.cells_at(np.unique(np.concatenate([part.at[part.is_filled] for part in parts])))
    rows, columns = np.divmod(cells.at, len(grid.columns))
    box = grid.cells()[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    if np.count_nonzero(box.is_value) == np.count_nonzero(cells.is_value):
        ranges = [span([cells])]
    else:
        order = np.lexsort((rows, columns))
        breaks = np.flatnonzero((np.diff(columns[order]) != 0) | (np.diff(rows[order]) != 1)) + 1
        ranges = [span([cells[run]]) for run in np.split(order, breaks)]
    ranges = [":".join(dict.fromkeys(cell_range.split(":"))) for cell_range in ranges]
    sheet = f"'{grid.sheet}'" if "," in (grid.sheet or "") else grid.sheet
    return ",".join(f"{sheet}/{cell_range}" if with_sheet else cell_range for cell_range in ranges)
