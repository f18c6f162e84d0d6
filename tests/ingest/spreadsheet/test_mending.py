"""A mended cell gives the grid that editing the file would."""

import random

import pytest

from rollbook.errors import DataError, UsageError
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.options import ReadOptions
from tests.ingest.spreadsheet.sheets import write


def contents(grid):
    cells = grid.cells()
    texts = [cells[row].texts() for row in range(len(cells))]
    return grid.rows.tolist(), grid.columns.tolist(), grid.kinds.tolist(), texts


@pytest.mark.parametrize("seed", range(30))
def test_mending_is_like_editing(seed):
    pick = random.Random(seed)
    values = ["", "", "", "7", "12", "07", "2.5", "Ann", "3 4"]
    before = [[pick.choice(values) for _ in range(4)] + ["", ""] for _ in range(4)] + [[""] * 6, [""] * 6]
    before[0][:2] = "Total", "Notes"
    after, mends = [list(row) for row in before], []
    for _ in range(pick.randint(1, 5)):
        row, column, text = pick.randrange(1, 6), pick.randrange(6), pick.choice(values)
        after[row][column] = text
        mends.append(f"{'ABCDEF'[column]}{row + 1}={text}")
    (mended,) = read_grids(write(before, "before.tsv", "\t"), ReadOptions(mend=mends))
    (edited,) = read_grids(write(after, "after.tsv", "\t"), ReadOptions())
    assert contents(mended) == contents(edited)


def test_what_was_mended_is_kept():
    path = write([["Total"], [77], ["x"]], "log.xlsx")
    (grid,) = read_grids(path, ReadOptions(mend=["a2=1", "$A$2 = 7", "A3=", "A9=4"]))
    assert grid.mended == (("A2", "77", "7"), ("A3", "x", ""), ("A9", "", "4"))


@pytest.mark.parametrize("sheet", ["Bo's = 2!", "'Bo''s = 2!'", "BO'S = 2!"])
def test_a_mend_names_its_sheet(sheet):
    path = write({"Ann": [[1]], "Bo's = 2!": [[2]]}, "log.xlsx")
    options = {"mend": [f"{sheet}!A1=5"]}
    assert [grid.numbers.item() for grid in read_grids(path, ReadOptions(**options))] == [1, 5]
    assert [grid.numbers.item() for grid in read_grids(path, ReadOptions(sheet="Ann", **options))] == [1]


def test_a_mend_that_is_unclear_is_refused():
    path = write({"Ann": [[1]], "Bob": [[2]]}, "log.xlsx")
    with pytest.raises(DataError, match='as in --mend "Ann!A1=5"'):
        read_grids(path, ReadOptions(mend="A1=5"))
    with pytest.raises(DataError, match='no sheet "Cy"'):
        read_grids(path, ReadOptions(mend="Cy!A1=5"))
    with pytest.raises(UsageError, match="as in --mend C14=7"):
        ReadOptions(mend=["A1"])
