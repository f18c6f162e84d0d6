"""A file's sheets with each cell's role, so that a user can see how it was read."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rollbook.ingest.own_files.read_export import is_export
from rollbook.ingest.spreadsheet.account import account_for
from rollbook.ingest.spreadsheet.audit import Role
from rollbook.ingest.spreadsheet.cells import Grid
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.workbooks.faults import UnreadableError

__all__ = ["MarkedSheet", "Role", "marked_sheets"]


@dataclass(frozen=True)
class MarkedSheet:
    grid: Grid
    roles: NDArray[np.uint8]  # a Role for each cell of the grid


def marked_sheets(path: Path, options: ReadOptions) -> list[MarkedSheet]:
    """The likeliest reading, even with bad cells or a question open. Raises only if the file cannot be opened."""
    grids = [grid for grid in read_grids(path, options) if grid.kinds.size]
    if all(map(is_export, grids)):
        return [_as_export(grid) for grid in grids]
    try:
        account = account_for(grids, options)
    except UnreadableError:
        return [MarkedSheet(grid, np.zeros(grid.kinds.shape, np.uint8)) for grid in grids]
    roles = {grid: account.ledger.roles[seen] for grid, seen in zip(grids, account.grids, strict=True)}
    for cells in account.faults.cells:  # a missing face is an empty cell
        account.ledger.roles[cells.grid].ravel()[cells.at[~cells.is_filled]] = Role.BAD
    for claim in account.set_aside:
        roles[claim.cells.grid].ravel()[claim.cells.at] = claim.role
    return [MarkedSheet(grid, own) for grid, own in roles.items()]


def _as_export(grid: Grid) -> MarkedSheet:
    cells = grid.cells()
    by_heading = {"Count": Role.COUNT, "Total": Role.ROLL, "Die": Role.ROLL}
    columns = np.array([by_heading.get(heading.partition(" ")[0], Role.TEXT) for heading in cells[0].texts()])
    return MarkedSheet(
        grid,
        np.where(cells.is_filled & (np.arange(len(cells)) > 0)[:, None], columns, cells.is_filled * Role.TEXT).astype(
            np.uint8
        ),
    )
