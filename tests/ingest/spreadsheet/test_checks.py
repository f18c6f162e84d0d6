"""Bad cells, warnings, and the account of how a file was read."""

import openpyxl
import pytest

from rollbook.errors import DataError, UsageError
from rollbook.ingest.spreadsheet.options import ReadOptions
from tests.ingest.spreadsheet.sheets import listed, only, read, throws, totals, turned, write

FACES = throws(40)
TOTALS = [a + b for a, b in FACES]


def log(**changes):
    rows = [["Roll", "Die 1", "Die 2", "Total"], *([i, a, b, a + b] for i, (a, b) in enumerate(FACES, 1))]
    for address, value in changes.items():
        rows[int(address[1:]) - 1][ord(address[0]) - ord("A")] = value
    return rows


def test_every_bad_cell_is_listed_and_can_be_skipped():
    rows = log(B2="x", B5=9, D9=1, C12=None, C20=2.5, B41="six")
    with pytest.raises(DataError) as raised:
        read(rows, "lab.xlsx")
    assert [problem.place for problem in raised.value.problems] == [
        f"cell {at}" for at in ["B2", "B5", "D9", "C12", "C20", "B41"]
    ]
    assert f'lab.xlsx, sheet "Sheet1", cell D9: The total is 1, but the faces make {TOTALS[7]}.' in str(raised.value)
    session = only(read(rows, skip_bad=True))
    assert session.skipped == 6
    assert session.rolls.totals.tolist() == [
        total for i, total in enumerate(TOTALS, 2) if i not in (2, 5, 9, 12, 20, 41)
    ]


@pytest.mark.parametrize("place", [0, 15, 39])
@pytest.mark.parametrize("slip", ["seven", "?", 7.5, "#REF!", "7 8"])
def test_a_slip_in_a_lone_column_is_never_passed_over(place, slip):
    with pytest.raises(DataError, match=f"cell A{place + 2} "):
        read(turned([["Total", *TOTALS[:place], slip, *TOTALS[place + 1 :]]]))


def test_totals_that_are_mostly_wrong_are_still_checked():
    with pytest.raises(DataError) as raised:
        read(log(**{f"D{row}": TOTALS[row - 2] % 11 + 2 for row in range(2, 32)}))
    assert len(raised.value.problems) == 30


def test_very_many_bad_cells_are_counted():
    with pytest.raises(DataError) as raised:
        read(turned([totals(3000, 1, 20)]), dice="d10")
    assert len(raised.value.problems) + raised.value.unlisted == sum(value > 10 for value in totals(3000, 1, 20))


def test_the_description_says_how_it_was_read():
    rows = [[*row, note] for row, note in zip(log(B5=9), ["Notes", "oops", *[None] * 39], strict=True)]
    assert str(
        read(
            [*rows, ["Sum", *(sum(row[at] for row in rows[1:]) for at in (1, 2, 3))]], "lab.xlsx", skip_bad=True
        ).descriptions[0]
    ) == (
        'Read 39 rolls of 2d6 from sheet "Sheet1", cells B2:D41, as a list of rolls. '
        'Left out: 1 bad roll (row 5); A42:D42 ("Sum", totals or averages).'
    )


def by_openpyxl(rows, hide=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for row in hide:
        book.active.row_dimensions[row].hidden = True
    book.save(path := write("", "log.xlsx"))
    return path


def test_formulas_with_no_saved_result():
    formulas = {f"D{row}": f"=B{row}+C{row}" for row in range(2, 42)}
    assert listed(read(by_openpyxl(log(**formulas)))) == [TOTALS]
    assert listed(read(log(**formulas), "zeros.xlsx")) == [TOTALS]
    for path in (
        by_openpyxl([["Total"]] + [["=RANDBETWEEN(1,6)"]] * 20),
        write([["=RANDBETWEEN(1,6)"]] * 20, "zeros.xlsx"),
    ):
        with pytest.raises(DataError, match="save it again"):
            read(path)
    with pytest.raises(DataError, match=r"cell A3: This formula has no saved result"):
        read(by_openpyxl(turned([["Total", 7, "=3+4", *TOTALS]])))


def test_hidden_rows_are_read_with_a_warning():
    reading = read(by_openpyxl(log(), hide=[7, 8]))
    assert listed(reading) == [TOTALS]
    assert "Hidden rows were read too: 7, 8." in reading.warnings[0]


def test_random_formulas_are_warned_of():
    reading = read([[("=RANDBETWEEN(1,6)+RANDBETWEEN(1,6)", total)] for total in TOTALS], "log.xlsx")
    assert listed(reading) == [TOTALS]
    assert "change at each edit" in reading.warnings[0]


def test_sorted_rolls_have_no_order():
    for rows in (turned([sorted(TOTALS)]), [["Die 1", "Die 2"], *sorted(FACES)]):
        reading = read(rows)
        assert (only(reading).n, only(reading).rolls.ordered) == (40, False)
        assert "sorted" in reading.warnings[0]


def test_a_pasted_block_is_warned_of_and_honest_rolls_are_not():
    assert "The 20 rolls from A11 appear again from A41" in read(turned([TOTALS + TOTALS[10:30]])).warnings[0]
    assert read(turned([totals(20_000, 1)])).warnings == ()


@pytest.mark.parametrize(
    "options",
    [{"layout": "list"}, {"order": "up"}, {"range": "A1"}, {"range": ":"}, {"dice": "2x6"}, {"encoding": "hex"}],
)
def test_bad_flags_are_usage_errors(options):
    with pytest.raises(UsageError):
        ReadOptions(**options)
