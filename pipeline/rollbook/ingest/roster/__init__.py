"""Read a class list: as a school system exports it, or as a teacher types or pastes it."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rollbook.errors import DataError, Problem
from rollbook.ingest.roster.class_list import MOST_ROWS, ClassList, RosterEntry, Rows, from_rows, too_many
from rollbook.ingest.roster.headings import plan_from_headings
from rollbook.ingest.roster.typed import read_typed
from rollbook.ingest.spreadsheet.cells.grid import Grid
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.options import ReadOptions

__all__ = ["ClassList", "RosterEntry", "read_class_list", "read_roster", "read_typed"]

_MOST_COLUMNS = 100
_WHOLE = re.compile(r"^([0-9]+)\.0$")  # an id that some program took for a number


def read_roster(
    path: Path, encoding: str | None = None, warn: Callable[[str], None] | None = None
) -> list[RosterEntry]:
    """The students on the first sheet that lists any. Two with the same name are both kept."""
    found = read_class_list(path, encoding)
    if warn:
        for warning in found.warnings():
            warn(f"Warning: {warning}")
    return found.students


def read_class_list(
    path: Path, encoding: str | None = None, *, commas_separate: bool | None = None, surname_first: bool = False
) -> ClassList:
    grids = [grid for grid in read_grids(path, ReadOptions(encoding=encoding)) if not grid.hidden and grid.kinds.size]
    sheets = [(grid, _rows(grid)) for grid in grids]
    for grid, rows in sorted(sheets, key=lambda sheet: plan_from_headings(sheet[1]) is None):

        def fault(row: int, column: int, what: str, mend: str, grid: Grid = grid) -> Problem:
            return grid.cells()[row, column].problem(what, mend)

        if _was_typed(grid, rows):
            text = "\n".join(", ".join(row).rstrip(", ") for row in rows)
            found = read_typed(text, commas_separate=commas_separate, surname_first=surname_first, file=path.name)
        else:
            found = from_rows(rows, fault, surname_first=surname_first)
        if found.students:
            return replace(found, encoding_doubts=tuple(grid.doubts_about(each.name for each in found.students)))
    mend = 'Put a name on each row, under a heading such as "Name", or "First name" and "Last name".'
    raise DataError([Problem("There are no students' names in this file.", mend, path.name)])


def _rows(grid: Grid) -> Rows:
    if len(grid.rows) > MOST_ROWS:
        raise too_many(grid.file)
    cells = grid.cells()[:, : MOST_ROWS if len(grid.rows) == 1 else _MOST_COLUMNS]
    return [[_WHOLE.sub(r"\1", text) for text in cells[row].texts()] for row in range(len(cells))]


def _was_typed(grid: Grid, rows: Rows) -> bool:
    """Whether a text file's commas are punctuation, as in `Lee, Ann`, and make no columns."""
    if grid.sheet is not None or len(grid.columns) < 2:
        return False
    if (plan := plan_from_headings(rows)) and plan.certain:
        return sum(map(bool, rows[plan.start - 1])) == 1 and plan.name == [0]
    second = [grid.texts[text] for text in grid.text_ids[:, 1] if text]
    return sum(text.startswith(" ") for text in second) * 2 > len(second)
