"""Which of a sheet's cells are shown. Roles are set here, so that these tests do not rest on any layout."""

import random

import numpy as np
import pytest

from rollbook.ingest.spreadsheet import preview as module
from rollbook.ingest.spreadsheet.cells.selection import parse_selection, selected
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.marked import MarkedSheet, Role
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.preview import LEGEND, Extent, preview
from tests.ingest.spreadsheet.sheets import write

FEW = Extent(whole=8, start=2, end=1, places=4)


@pytest.fixture(autouse=True)
def roles_by_number(monkeypatch):
    """99 is a bad cell, 8 is unexplained, and any other number is a roll."""

    def marked(path, options):
        grids = read_grids(path, options)
        rules = [Role.BAD, Role.UNEXPLAINED, Role.ROLL]
        inside = [selected(grid, parse_selection(options.range or "A:ZZZ")) for grid in grids]
        return [
            MarkedSheet(grid, np.select([grid.numbers == 99, grid.numbers == 8, grid.numbers > 0], rules) * mask)
            for grid, mask in zip(grids, inside, strict=True)
        ]

    monkeypatch.setattr(module, "marked_sheets", marked)


def shown(rows, **options):
    (sheet,) = preview(write(rows, "log.xlsx"), ReadOptions(**options), FEW, FEW)
    return sheet


def column(length, **values):
    return [[values.get(f"at{row}", 7)] for row in range(1, length + 1)]


def test_every_role_has_a_mark_of_its_own():
    assert set(LEGEND) == set(Role) - {Role.NONE}
    assert len({mark for mark, _ in LEGEND.values()}) == len(LEGEND)


def test_cells_keep_their_addresses():
    sheet = shown([[None, 3, None, 4], [], [None, 5, None, 6]])
    assert (sheet.rows, sheet.columns, sheet.cells) == ([1, 3], ["B", "D"], [["3", "4"], ["5", "6"]])


def test_a_long_sheet_shows_its_ends_and_each_bad_cell_with_its_neighbours():
    sheet = shown(column(500, at250=99))
    assert sheet.rows == [1, 2, 249, 250, 251, 252, 500]
    assert sheet.row_gaps == [0, 0, 246, 0, 0, 0, 247]
    assert sheet.roles[3] == [Role.BAD]


def test_a_wide_sheet_does_too():
    assert {"Y", "Z", "AA", "CV"} < set(shown([[7] * 25 + [99] + [7] * 74]).columns)


def test_a_long_unexplained_stretch_shows_where_it_starts_and_ends():
    rows = shown([[7]] * 100 + [[8]] * 100 + [[7]] * 100).rows
    assert {100, 101, 200, 201} < set(rows) and len(rows) < 12


@pytest.mark.parametrize("seed", range(10))
def test_each_bad_cell_is_shown_or_counted_and_the_first_is_shown(seed):
    chance = random.Random(seed)
    rows = [chance.choices([7, 8, 99], [200, 3, seed + 1], k=12) for _ in range(40)]
    bad = [number for number, row in enumerate(rows, 1) for value in row if value == 99]
    sheet = shown(rows)
    assert sum(row.count("99") for row in sheet.cells) + sheet.bad_not_shown == len(bad)
    assert set(bad[:1]) <= set(sheet.rows)
    assert len(sheet.rows) + sum(sheet.row_gaps) == len(rows)


def test_a_mended_cell_stays_in_sight():
    sheet = shown(column(500, at250=99), mend=["A250=6"])
    assert sheet.cells[sheet.rows.index(250)] == ["6"]


def test_cells_outside_the_range_are_shown_with_no_role():
    assert shown([[3, 4], [5, 6], [1, 2]], range="B2:B3").roles == [[0, 0], [0, Role.ROLL], [0, Role.ROLL]]
