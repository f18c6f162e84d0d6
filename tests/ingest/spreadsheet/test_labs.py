"""Each lab's trials from a student's own log, from a blank log, and through an export."""

from io import BytesIO
from pathlib import Path
from random import Random

import pytest
from openpyxl import load_workbook

from rollbook.errors import DataError
from rollbook.ingest.own_files.export import write_export
from rollbook.labs.catalog import builtin_labs
from rollbook.marking.logs.excel_log import excel_log
from tests.ingest.spreadsheet import lab_logs
from tests.ingest.spreadsheet.lab_logs import LOGS, numbered, shown
from tests.ingest.spreadsheet.sheets import asked, listed, read


@pytest.mark.parametrize("lab", LOGS)
def test_a_log_is_read_with_its_lab_and_survives_an_export(lab):
    for seed, log in enumerate(LOGS[lab]):
        cells, expected = log(Random(seed % 3))
        told = {"read_as": "outcomes"} if lab == "horse-race" else {}
        reading = read(cells, "log.xlsx" if isinstance(cells, dict) else "log.csv", lab=lab, **told)
        assert shown(reading, expected) == expected, log.__name__
        assert {session.game for session in reading.sessions} == {lab}
        write_export(reading.sessions, path := Path("export.csv"))
        assert shown(read(path), expected) == expected, log.__name__


@pytest.mark.parametrize("name", LOGS)
def test_a_blank_log_reads_back_with_no_flag(name):
    lab, expected = builtin_labs()[name], []
    book = load_workbook(BytesIO(excel_log(lab.dice, 12, None, lab)))
    book.worksheets[0]["B3"] = "Ann Lee"
    for sheet, dice in zip(book.worksheets, lab.all_dice, strict=True):
        column = [*(cell.value for cell in sheet[8]), None].index(None)
        totals = [80, 71, 71, 50] if name == "decay" else Random(1).choices(dice.distribution.totals, k=7)
        for row, total in enumerate(totals, 9):
            sheet.cell(row, column, dice.value(total))
        expected.append((dice, "Ann Lee", totals))
    book.save("log.xlsx")
    sessions = read(Path("log.xlsx")).sessions
    assert [(own.dice, own.student, own.rolls.totals.tolist()) for own in sessions] == expected


@pytest.mark.parametrize("lab", LOGS)
def test_a_log_with_no_lab_is_offered_its_own(lab):
    cells, expected = LOGS[lab][0](Random(0))
    question, answers = asked(cells)
    assert question.choices[0].options == {"lab": lab}
    assert shown(answers[0], expected) == expected


def test_a_blank_decay_log_may_start_with_all_the_dice_or_hold_those_removed():
    def log(*numbers):
        return [["Dice:", "decay:100d6"], [], *numbered("Throw", ["Number of dice left", *numbers])]

    assert listed(read(log(100, 84, 70, 59))) == [[84, 70, 59]]
    assert listed(asked(log(16, 14, 11, 10))[1][0]) == [[84, 70, 59, 49]]


def test_which_bet_is_which_is_asked():
    cells = numbered("Game", ["Bet 1", "W", "L", "L", "W"], ["Bet 2", "L", "L", "W", "L"])
    assert [choice.flags for choice in asked(cells, lab="de-mere")[0].choices] == ["--read-as 1", "--read-as 2"]
    sessions = read(cells, lab="de-mere", read_as="2,1").sessions
    assert [str(own.dice) for own in sessions] == [lab_logs.DOUBLE_SIX, lab_logs.ONE_SIX]


def test_dice_left_or_removed_is_asked_when_both_fit():
    _, answers = asked(numbered("Throw", ["Dice", 17, 14, 11, 9]), lab="decay")
    assert [[83, 69, 58, 49]] in map(listed, answers)


FAULTS = {
    "keeps every wait": ("until-six", [["Wait", "Frequency"], [1, 6], [2, 4], [3, 5], [4, 2], [5, 3], ["6+", 9]]),
    "A throw is missing": (
        "decay",
        [["Throw", "Left"], *zip(range(0, 16, 2), [100, 72, 54, 34, 19, 12, 7, 5], strict=True)],
    ),
    "Only 70 were left": ("decay", numbered("Throw", ["Left", 84, 70, 75, 48, 40])),
    "disagree": ("decay", numbered("Throw", ["Removed", 16, 14, 10, 9, 8, 7], ["Left", 84, 70, 60, 51, 43, 35])),
    "faces make 2": ("difference", [["Die 1", "Die 2", "Difference"], [1, 4, 3], [6, 1, 5], [2, 2, 0], [5, 3, 1]]),
    "Yellow": ("spinner", numbered("Spin", ["Colour", "red", "blue", "red", "Yellow", "green", "red"])),
}


@pytest.mark.parametrize("said", FAULTS)
def test_a_fault_is_named(said):
    lab, cells = FAULTS[said]
    with pytest.raises(DataError, match=said):
        read(cells, lab=lab)
