"""The files in release_1/ were written by release 1, from simulated rolls."""

from pathlib import Path

import openpyxl
import pytest

from rollbook import Rollbook
from rollbook.errors import DataError
from rollbook.ingest.own_files.recognise import read_own
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.options import ReadOptions
from tests.book.files import write

RELEASE_1 = Path(__file__).parent / "release_1"
HEAD = "Session,Session name,Student,Dice,Rolled with,Order,Count,Total,Die 1,Die 2"


def own(path, **flags):
    options = ReadOptions(**flags)
    return read_own(read_grids(Path(path), options), options)


def saved(*rows, head=HEAD, session="1"):
    return write(
        "saved.csv", "\n".join([head, *(f"{session},recorded 2d6,Ann,2d6,,as rolled,1,{row}" for row in rows)])
    )


@pytest.mark.parametrize("path", sorted(RELEASE_1.iterdir()), ids=lambda path: path.stem)
def test_what_release_1_wrote_is_not_taken_for_a_log(path):
    kind = path.stem if path.stem in ("worksheet", "gradebook") else "report"
    with pytest.raises(DataError, match=f"This is a {kind} that Rollbook wrote"):
        own(path, skip_bad=True)


def test_every_workbook_written_today_is_known_but_the_blank_log(sqlite_db):
    with Rollbook(sqlite_db) as book:
        book.create_class("7B", game="craps", n=30)
        for seed in (1, 2):
            book.roll(seed=seed, student=f"Student {seed}", classroom="7B")
        dice = [book.roll("d6", 30, seed=seed).id for seed in (1, 2)]
        book.report(classroom="7B", formats=["xlsx"], level="basic")
        book.report(*dice, formats=["xlsx"])
        for subject in ("craps", "d6"):
            book.write_theory(book.theory(subject), formats=["xlsx"])
        book.worksheet("7B")
        book.check("reports/worksheets")
        book.template(out="logs")
    written = [*Path("reports").rglob("*.xlsx"), *Path("reports").rglob("*.csv")]
    assert len(written) >= 12
    for path in written:
        with pytest.raises(DataError, match="that Rollbook wrote"):
            assert own(path), path
    assert own(next(Path("logs").glob("*.xlsx"))) is None


def test_a_students_own_write_up_and_a_reports_data_sheet_are_left_to_the_reader():
    workbook = openpyxl.Workbook()
    workbook.active.title = "Report"
    workbook.active.append(["Street craps: a probability lab report"])
    for name in ("Workings", "Theory"):
        workbook.create_sheet(name).append(["Sum", 7])
    workbook.save("mine.xlsx")
    assert own("mine.xlsx") is None
    assert own(RELEASE_1 / "report.xlsx", sheet="Data") is None


def test_a_saved_recording_keeps_its_identity_and_keys():
    (plain,) = own(saved("7,3,4", "9,,")).sessions
    assert (plain.rolls.totals.tolist(), plain.identity, plain.keys) == ([7, 9], None, ())
    (offline,) = own(saved("7,3,4", session="log-0a1b2c3d4e-12")).sessions
    assert offline.identity == "log-0a1b2c3d4e-12"
    (live,) = own(saved("7,3,4,key-1e5", "9,,,key-b", head=f"{HEAD},Roll key")).sessions
    assert (live.rolls.totals.tolist(), live.keys) == ([7, 9], ("1e5", "b"))
    (copied_down,) = own(saved("7,3,4,key-a", "9,,,key-a", head=f"{HEAD},Roll key")).sessions
    assert copied_down.keys == ()


def test_bad_cells_in_an_export_are_named_or_skipped():
    path = saved("7,3,4", "8,3,4", "13,,", "9,2,7", "5,,4", ",1,1")
    with pytest.raises(DataError) as refusal:
        own(path)
    assert sorted(problem.place.split()[1] for problem in refusal.value.problems) == ["H3", "H4", "I6", "J5"]
    assert refusal.value.skippable
    (session,) = own(path, skip_bad=True).sessions
    assert (session.rolls.totals.tolist(), session.skipped) == ([7, 2], 4)
