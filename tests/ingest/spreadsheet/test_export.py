"""An export imports back the same."""

from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from rollbook.dice import Dice
from rollbook.errors import DataError, StorageError, UsageError
from rollbook.ingest.own_files import export
from rollbook.ingest.own_files.export import write_export
from rollbook.rolls import Roll, Rolls, RollSession
from tests.ingest.spreadsheet.sheets import only, read, throws, totals

TWO = Dice.parse("2d6")
SESSIONS = [
    RollSession("=1+1", Rolls.from_faces(TWO, throws(20)), "manual", student="007", rolled_with='my "own", dice'),
    RollSession("Tally", Rolls.from_tally(TWO, {2: 1, 7: 40}), "spreadsheet", student="'t Hooft"),
    RollSession("Grid", Rolls.from_totals(Dice.parse("d20"), totals(9, 1, 20), ordered=False), "virtual", student="NA"),
    RollSession("1e3", Rolls.from_list(TWO, [Roll(7), Roll(5, (1, 4)), Roll(12)]), "manual", student="Zoë  Ng"),
    RollSession("3-4", Rolls.from_faces(Dice.parse("4dF"), [[0, 0, 0, 0], [-1, 1, 0, -1]]), "manual"),
    RollSession("3-4", Rolls.from_totals(Dice.parse("d:0,0,5+d6-1"), [0, 5]), "manual"),
    RollSession("3-4", Rolls.from_list(Dice.parse("4dF"), [Roll(0), Roll(1, (1, 0, 0, 0))]), "manual"),
]


def facts(session):
    rolls = session.rolls
    arrays = [None if array is None else array.tolist() for array in (rolls.totals, rolls.faces)]
    return session.name, session.student, session.rolled_with, rolls.dice, rolls.counts, rolls.ordered, arrays


def round_trip(sessions, name):
    write_export(sessions, Path(name))
    return read(Path(name)).sessions


@pytest.mark.parametrize("name", ["out.csv", "out.XLSX"])
def test_every_kind_of_session_comes_back(name):
    back = round_trip(SESSIONS, name)
    assert list(map(facts, back)) == list(map(facts, SESSIONS))
    assert len({session.part for session in back}) == len(back)
    for session in SESSIONS:
        assert list(map(facts, round_trip([session], name))) == [facts(session)]


def test_sessions_go_on_from_sheet_to_sheet(monkeypatch):
    monkeypatch.setattr(export, "ROWS_PER_SHEET", 7)
    assert list(map(facts, round_trip(SESSIONS, "out.xlsx"))) == list(map(facts, SESSIONS))
    assert len(openpyxl.load_workbook("out.xlsx").sheetnames) == 6


def test_names_stay_text():
    round_trip(SESSIONS, "out.xlsx"), round_trip(SESSIONS, "out.csv")
    row = openpyxl.load_workbook("out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in row[1:3]] == [("=1+1", "s"), ("007", "s")]
    assert Path("out.csv").read_text(encoding="utf-8-sig").splitlines()[1].startswith("1,'=1+1,'007,2d6,")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]) | st.sampled_from("\n\t\"',;_x0"), min_size=1),
    st.sampled_from(["csv", "xlsx"]),
)
@example("\t", "csv")
@example("red | blue", "csv")
def test_any_name_comes_back(name, suffix):
    session = RollSession(name, SESSIONS[3].rolls, "manual", student=name, rolled_with=name)
    assert list(map(facts, round_trip([session], f"out.{suffix}"))) == [facts(session)]


def test_an_edited_export_is_checked():
    heading = "Session,Session name,Student,Dice,Rolled with,Order,Count,Total,Die 1,Die 2\n"
    rows = heading + "1,A,,2d6,,as rolled,1,7,3,4\n1,A,,2d6,,as rolled,1,8,3,4\n"
    with pytest.raises(DataError, match="cell H3"):
        read(rows)
    assert only(read(rows, skip_bad=True)).skipped == 1
    with pytest.raises(DataError, match="cell D2"):
        read(heading + "1,A,,two,,as rolled,1,7,3,4\n")


def test_a_bad_destination():
    with pytest.raises(UsageError):
        write_export(SESSIONS, Path("out.pdf"))
    with pytest.raises(StorageError):
        write_export(SESSIONS, Path("nowhere/out.xlsx"))
