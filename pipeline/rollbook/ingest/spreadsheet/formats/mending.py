"""Read some cells as the user says, so that a slip can be put right without editing the file."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rollbook.ingest.spreadsheet.cells import Grid, Kind
from rollbook.ingest.spreadsheet.cells.grid import Mended
from rollbook.ingest.spreadsheet.cells.text import classify
from rollbook.ingest.spreadsheet.limits import UnreadableError
from rollbook.ingest.spreadsheet.options import Mend

_BLANKS = {"kinds": Kind.EMPTY, "numbers": np.nan, "text_ids": 0, "formulas": False, "struck": False}


def with_mends(grids: list[Grid], typed: Sequence[str], sheets: list[str]) -> list[Grid]:
    """`sheets` names all of the file's, read or not. Of two mends to one cell, the later counts."""
    mends = {(_sheet_of(mend, grids, sheets), mend.address): mend for mend in map(Mend.parse, typed)}
    return [_mended(grid, [mend for (sheet, _), mend in mends.items() if sheet == grid.sheet]) for grid in grids]


def _sheet_of(mend: Mend, grids: list[Grid], sheets: list[str]) -> str | None:
    if len(grids) == 1 and grids[0].sheet is None:
        return None
    if mend.sheet is None:
        found = [str(grid.sheet) for grid in grids if len(grids) == 1 or (grid.kinds.size and not grid.hidden)]
    else:
        spellings = {mend.sheet.strip().casefold(), mend.sheet.strip("'").replace("''", "'").strip().casefold()}
        found = [name for name in sheets if name == mend.sheet]
        found = found or [name for name in sheets if name.strip().casefold() in spellings]
    if len(found) != 1:
        what = f'There is no sheet "{mend.sheet}".' if mend.sheet else f"Each sheet has a cell {mend.address}."
        example = f'--mend "{(found or sheets)[0]}!{mend.address}={mend.text}"'
        raise UnreadableError(what, f"Name the sheet to mend, as in {example}.")
    return found[0]


def _mended(grid: Grid, mends: list[Mend]) -> Grid:
    if not mends:
        return grid
    rows = np.union1d(grid.rows, [mend.row for mend in mends]).astype(np.int32)
    columns = np.union1d(grid.columns, [mend.column for mend in mends]).astype(np.int32)
    old_places = np.ix_(np.searchsorted(rows, grid.rows), np.searchsorted(columns, grid.columns))
    arrays = {}
    for name, blank in _BLANKS.items():
        arrays[name] = np.full((len(rows), len(columns)), blank, getattr(grid, name).dtype)
        arrays[name][old_places] = getattr(grid, name)
    grid = replace(grid, rows=rows, columns=columns, texts=list(grid.texts), **arrays)  # type: ignore[arg-type]
    cells, done = grid.cells(), []
    for mend in mends:
        at = np.searchsorted(rows, mend.row), np.searchsorted(columns, mend.column)
        done.append(Mended(mend.address, cells[at].text, mend.text))
        grid.kinds[at], grid.numbers[at] = classify(mend.text)
        if mend.text not in grid.texts:
            grid.texts.append(mend.text)
        grid.text_ids[at] = 0 if f"{grid.numbers[at]:.0f}" == mend.text else grid.texts.index(mend.text)
        grid.formulas[at] = grid.struck[at] = False
    filled = (grid.kinds > 0) | (grid.text_ids > 0)
    kept_rows, kept_columns = filled.any(axis=1), filled.any(axis=0)
    arrays = {name: array[np.ix_(kept_rows, kept_columns)] for name, array in arrays.items()}
    return replace(grid, rows=rows[kept_rows], columns=columns[kept_columns], mended=tuple(done), **arrays)  # type: ignore[arg-type]
