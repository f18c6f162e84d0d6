from collections import Counter
from io import BytesIO
from pathlib import Path
from random import Random

import pytest
from openpyxl import load_workbook

from rollbook import Rollbook
from rollbook.dice import Dice
from rollbook.document import Blank, Table
from rollbook.errors import UsageError
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.reader import read_log
from rollbook.labs.catalog import builtin_labs
from rollbook.marking.logs.excel_log import excel_log
from rollbook.marking.logs.tally_sheet import tally_sheet
from tests.programs import convert_with_libreoffice

SIX, FATE = range(1, 7), range(-1, 2)
# Each die's faces, and the total worked out independently.
DICE = {
    "2d6": ([SIX] * 2, sum),
    "1d6": ([SIX], sum),
    "1d20": ([range(1, 21)], sum),
    "1d6+2": ([SIX], lambda faces: faces[0] + 2),
    "3d6": ([SIX] * 3, sum),
    "1d6+1d8-1": ([SIX, range(1, 9)], lambda faces: sum(faces) - 1),
    "4d6kh3": ([SIX] * 4, lambda faces: sum(faces) - min(faces)),
    "2d20kl1": ([range(1, 21)] * 2, min),
    "4dF": ([FATE] * 4, sum),
    "12d6ge5": ([SIX] * 12, lambda faces: faces.count(5) + faces.count(6)),
    "20d6": ([SIX] * 20, sum),
    "2d:1,2,2,5": ([[1, 2, 2, 5]] * 2, sum),
}
FILLINGS = [("faces", 40), ("totals", 40), ("mixed", 25), ("faces", 1), ("totals", 3)]
HEADINGS_ROW = 8


def filled(dice, how, n):
    """The path of a filled log, and the totals in it."""
    sides, total_of = DICE[dice]
    workbook, chance = load_workbook(BytesIO(excel_log(Dice.parse(dice), 40, "Year 7, set 2"))), Random(n)
    sheet, totals = workbook.active, []
    sheet["B3"], sheet["B5"] = "Ann Lee", "real dice"
    headings = [cell.value for cell in sheet[HEADINGS_ROW]]
    total_column = headings.index(None)
    for row in range(HEADINGS_ROW + 1, HEADINGS_ROW + 1 + n):
        faces = [chance.choice(die) for die in sides]
        totals.append(total_of(faces))
        if "Die 1" in headings and (how == "faces" or (how == "mixed" and row % 3)):
            for column, face in enumerate(faces, 2):
                sheet.cell(row, column, face)
        else:
            sheet.cell(row, total_column, totals[-1])
    path = Path(f"{list(DICE).index(dice)}-{how}-{n}.xlsx")
    workbook.save(path)
    return path, totals


def assert_imports(path, dice, totals):
    reading = read_log(path, ReadOptions())
    [session] = reading.sessions
    assert (str(session.dice), session.student, session.rolled_with) == (dice, "Ann Lee", "real dice")
    assert session.rolls.in_order.tolist() == totals
    assert not reading.warnings


@pytest.mark.parametrize("dice", DICE)
@pytest.mark.parametrize(("how", "n"), FILLINGS)
def test_a_log_saved_with_no_formula_values_imports_with_no_flags(dice, how, n):
    path, totals = filled(dice, how, n)
    assert_imports(path, dice, totals)


@pytest.mark.slow
def test_a_spreadsheet_fills_the_tally_and_the_log_still_imports(tmp_path):
    cases = [(dice, *filled(dice, "mixed", 25)) for dice in DICE] + [
        ("2d6", *filled("2d6", *how)) for how in FILLINGS[::3]
    ]
    saved = convert_with_libreoffice([path for _, path, _ in cases], "xlsx", tmp_path / "saved")
    for (dice, _, totals), path in zip(cases, saved, strict=True):
        rows = list(load_workbook(path, data_only=True).active.iter_rows(min_row=HEADINGS_ROW, values_only=True))
        at = rows[0].index("Count")
        assert {row[at - 1]: row[at] for row in rows[1:] if row[at]} == Counter(totals)
        assert_imports(path, dice, totals)


def test_cells_refuse_what_the_dice_cannot_show():
    def rules(dice):
        sheet = load_workbook(BytesIO(excel_log(Dice.parse(dice), 10, None))).active
        return {
            str(rule.sqref): (rule.formula1, rule.formula2)
            for rule in sheet.data_validations.dataValidation
            if rule.type
        }

    assert rules("d6+d8") == {"B9:B18": ("1", "6"), "C9:C18": ("1", "8"), "D9:D18": ("2", "14")}
    assert rules("d:1,2,5") == {"B9:B18": ('"1,2,5"', None)}


def test_a_class_gets_logs_for_its_own_experiment():
    with Rollbook("class.db") as book:
        book.create_class("=7B", dice="d20", n=35)
        log, sheet, recorder = book.template(classroom="=7b").paths
        with pytest.raises(UsageError, match="from 1 to 10,000"):
            book.template(n=0)
    cells = load_workbook(log).active
    assert (cells["B4"].value, cells.cell(HEADINGS_ROW + 35, 1).value, len(cells._charts)) == ("1d20", 35, 1)
    assert "Roll one 20-sided die 35 times" in sheet.read_text(encoding="utf-8")
    tables = [block for block in tally_sheet(Dice.parse("d20"), 35, None).blocks if isinstance(block, Table)]
    assert sum(isinstance(cell, Blank) for table in tables for row in table.rows for cell in row.cells) == 35 + 2 * 20
    assert "1d20" in recorder.read_text(encoding="utf-8")


def test_blank_logs_need_no_database():
    with Rollbook("class.db") as book:
        assert [path.name for path in book.template("d1000", 500).paths] == [
            "1d1000 roll log.xlsx",
            "1d1000 tally sheet.html",
            "1d1000 recorder.html",
        ]
    assert not Path("class.db").exists()


def test_a_race_gets_a_track_and_means_get_no_tally():
    def shapes(name):
        lab = builtin_labs()[name]
        tables = [block for block in tally_sheet(lab.dice, 20, None, lab).blocks if isinstance(block, Table)]
        return [(len(table.rows), len(table.columns) - 1) for table in tables]

    assert shapes("horse-race") == [(2, 10), (11, 10)]
    assert shapes("sample-means") == [(2, 10)] * 4


def test_the_excel_log_takes_the_paper_that_was_asked_for():
    with Rollbook("class.db") as book:
        log = book.template("2d6", 10, paper="letter").paths[0]
    assert load_workbook(log).active.page_setup.paperSize == 1
