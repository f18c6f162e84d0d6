"""The part of each sheet that shows how it was read: its start, its end, and whatever needs a look."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollbook.ingest.spreadsheet.cells import Ints
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.marked import MarkedSheet, Role, marked_sheets
from rollbook.ingest.spreadsheet.options import ReadOptions, column_letters, parse_range

_MOST_SHEETS = 12
_LONGEST_TEXT = 60

# Each role's mark and meaning, in the legend's order.
LEGEND = {
    Role.BAD: ("!", "bad cell"),
    Role.UNEXPLAINED: ("?", "could be a roll, but not read"),
    Role.ROLL: ("R", "roll"),
    Role.OUTCOME: ("O", "outcome in a tally"),
    Role.COUNT: ("C", "how often it came up"),
    Role.INDEX: ("N", "numbering"),
    Role.DERIVED: ("W", "worked out from the rolls"),
    Role.SUMMARY: ("S", "summary of the rolls"),
    Role.THEORY: ("T", "theory"),
    Role.TEXT: ("H", "heading or note"),
    Role.OTHER: ("X", "not a roll"),
}


class Extent(NamedTuple):
    """How many rows or columns to show: all, up to `whole`; or else both ends, and `places` between them."""

    whole: int
    start: int
    end: int
    places: int


@dataclass(frozen=True)
class SheetPreview:
    """`rows` and `columns` number what is shown. Their `gaps` count the filled ones passed over before each."""

    name: str | None  # None for a text file
    rows: list[int]
    columns: list[str]
    row_gaps: list[int]
    column_gaps: list[int]
    cells: list[list[str]]
    roles: list[list[int]]
    bad_not_shown: int

    @property
    def roles_shown(self) -> set[int]:
        return {role for row in self.roles for role in row} - {Role.NONE}


def preview(path: Path, options: ReadOptions, rows: Extent, columns: Extent) -> list[SheetPreview]:
    """Sheets with a bad cell come first, then those with an unexplained one, then those that were read."""
    sheets = [sheet for sheet in _whole_sheets(path, options) if sheet.grid.kinds.size]
    sheets.sort(key=_urgency)
    return [_preview(sheet, rows, columns) for sheet in sheets[:_MOST_SHEETS]]


def _urgency(sheet: MarkedSheet) -> list[bool]:
    return [not (sheet.roles == role.value).any() for role in (Role.BAD, Role.UNEXPLAINED, Role.ROLL, Role.COUNT)]


def _whole_sheets(path: Path, options: ReadOptions) -> list[MarkedSheet]:
    """With the cells outside the range too, so that the user can select other ones."""
    marked = marked_sheets(path, options)
    if not options.range:
        return marked
    parts = {part.grid.sheet: part for part in marked}
    sheets = []
    for grid in read_grids(path, replace(options, range=None)):
        roles = np.zeros(grid.kinds.shape, np.uint8)
        if part := parts.get(grid.sheet):
            roles[np.ix_(np.isin(grid.rows, part.grid.rows), np.isin(grid.columns, part.grid.columns))] = part.roles
        sheets.append(MarkedSheet(grid, roles))
    return sheets


def _preview(sheet: MarkedSheet, row_extent: Extent, column_extent: Extent) -> SheetPreview:
    grid = sheet.grid
    mended = np.array([parse_range(f"{each.address}:{each.address}")[:2] for each in grid.mended]).reshape(-1, 2)
    rows = _lines_to_show(sheet.roles, np.isin(grid.rows, mended[:, 0]), row_extent)
    columns = _lines_to_show(sheet.roles[rows].T, np.isin(grid.columns, mended[:, 1]), column_extent)
    cells, roles = grid.cells_at(rows[:, None] * len(grid.columns) + columns), sheet.roles[np.ix_(rows, columns)]
    return SheetPreview(
        grid.sheet,
        grid.rows[rows].tolist(),
        list(map(column_letters, grid.columns[columns].tolist())),
        (np.diff(rows, prepend=-1) - 1).tolist(),
        (np.diff(columns, prepend=-1) - 1).tolist(),
        [[text[:_LONGEST_TEXT] for text in cells[row].texts()] for row in range(len(rows))],
        roles.tolist(),
        int(np.count_nonzero(sheet.roles == Role.BAD.value) - np.count_nonzero(roles == Role.BAD.value)),
    )


def _lines_to_show(roles: NDArray[np.uint8], mended: NDArray[np.bool_], extent: Extent) -> Ints:
    """Positions along the first axis. A long run of like lines shows only where it starts and ends."""
    count = len(roles)
    if count <= extent.whole:
        return np.arange(count)
    bad, unexplained = ((roles == role.value).any(axis=1) for role in (Role.BAD, Role.UNEXPLAINED))
    changed = np.concatenate([[False], (roles[1:] != roles[:-1]).any(axis=1)])
    after_unexplained = np.concatenate([[False], unexplained[:-1]])
    wanted = [mended | bad, changed & unexplained, changed & after_unexplained, changed]
    by_need = np.concatenate([np.flatnonzero(lines)[: extent.places] for lines in wanted])
    places = np.array(list(dict.fromkeys(by_need.tolist()))[: extent.places], int)
    shown = np.zeros(count, bool)
    shown[: extent.start] = shown[-extent.end :] = True
    shown[np.clip(places[:, None] + [-1, 0, 1], 0, count - 1)] = True
    shown[1:-1] |= shown[:-2] & shown[2:]  # saying that one line is passed over would take a line
    return np.flatnonzero(shown)
