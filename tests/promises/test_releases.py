"""What users stored with a release opens, whole, in every later one. `make_release` shows what each one holds."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rollbook import Rollbook
from rollbook.store.schema import metadata
from rollbook.web.addresses import Addresses
from rollbook.web.app import create_app
from rollbook.web.services import Services
from tests.promises.make_release import RELEASES

GRID = [7, 9, 6, 7, 4, 8, 4, 11, 8, 5, 7, 7, 2, 6, 10, 8, 9, 3, 5, 7, 12, 6, 8, 7]
LISTED = {"student": "Ada Simulated", "rolled_with": "red dice", "faces": [[3, 4], [5, 6], [1, 4], [5, 3], [1, 2]]}
TALLY = {"name": "Blue die", "dice": "1d6", "counts": {"1": 9, "2": 14, "3": 6, "4": 11, "5": 8, "6": 12}}
TYPED = {"student": "=1+1", "totals": [7, 12, 9], "faces": [[3, 4], [6, 6], None]}
SESSIONS = {
    1: LISTED | {"class": "7B", "origin": "spreadsheet", "source": "listed.csv", "ordered": True},
    2: TALLY | {"totals": None, "ordered": False},
    3: {"seed": 7, "predictions": ["win=2/9", "fair"], "totals": [8, 5, 5, 9, 7, 6], "student": "Zoë Simulated"},
    4: TYPED | {"class": "Club", "origin": "manual"},
    5: {"deleted": True, "ordered": False, "n": 24},
    6: {"deleted": False, "ordered": True, "totals": GRID},
    7: {"deleted": True, "dice": "4dF", "n": 3},
    8: {"origin": "browser", "student": "李 Simulated", "faces": [[2, 5]]},
    9: {"n": 10_002, "totals": [3, 10, 8] * 3334, "faces": [[1, 2], [6, 4], [3, 5]] * 3334},
}
LAB_TRIALS = [
    *([5, 0, 3], [12, 36], [4, 10], ["green", "red", "blue", "red"], [1, 40, 4], [3.5, 1], [3.4], [84, 70, 57]),
    *(["win", "lose"], [7, 12], ["a", "b"], [2, 0], [8, 4]),
]


@pytest.fixture(params=sorted(path.name for path in RELEASES.iterdir()))
def released(request):
    shutil.copytree(RELEASES / request.param, ".", dirs_exist_ok=True)
    with Rollbook("stored.db") as book:
        yield book


def holds(book, session, expected):
    return expected.items() <= book.show(session).to_dict().items()


def test_the_latest_release_has_a_row_in_every_table():
    latest = max(RELEASES.iterdir(), key=lambda path: [int(part) for part in path.name.split(".")])
    with closing(sqlite3.connect(shutil.copy(latest / "stored.db", "."))) as connection:
        assert [name for name in metadata.tables if not connection.execute(f"SELECT 1 FROM {name}").fetchone()] == []


def test_every_session_is_whole_and_moves_to_another_database(released, db):
    released.backup(db)
    with Rollbook(db) as moved:
        for book in (released, moved):
            assert [session for session, expected in SESSIONS.items() if not holds(book, session, expected)] == []
        assert moved.roll().id == 10


def test_classes_keep_their_students_and_games(released):
    info = released.show_class("7b")
    assert (info.code, info.n, info.game) == (json.loads(Path("lesson.json").read_bytes())["code"], 6, "craps")
    assert {each.school_id: (each.name, each.partners) for each in info.students} == {
        "101": ("Ada Simulated", ("Ben Simulated",)),
        "102": ("Zoë Simulated", ()),
        "103": ("李 Simulated", ()),
        "104": ("Ben Simulated", ("Ada Simulated",)),
    }
    assert released.analyze(4).sessions[0].group_table["count"].to_dict() == {"double": 1, "win": 1, "lose": 1}
    assert [each["status"] for each in released.analyze(3).to_dict()["sessions"][0]["hypotheses"]] == ["predicted"] * 2


def test_corrections_and_replacements_can_still_be_undone(released):
    assert [(each.old, each.new) for each in released.show(2).corrections] == [("0", "6"), ("tally", "Blue die")]
    released.edit(1, revert=released.show(1).corrections[0].id)
    assert released.show(1).to_dict()["faces"][1] == [6, 6]
    released.restore(5)
    assert released.show(6).deleted


def test_a_hand_in_is_still_recognised(released):
    again = released.import_files("listed.csv", classroom="7B", skip_bad=True).to_dict()["sessions"]
    assert [(each["id"], each["status"]) for each in again] == [(1, "unchanged")]


def test_an_export_still_imports(released):
    with Rollbook("new.db") as book:
        book.import_files("export.csv")
        assert [holds(book, at, expected) for at, expected in enumerate([LISTED, TALLY, TYPED], 1)] == [True] * 3


def test_a_worksheet_is_still_marked(released, request):
    from_the_teacher = 0 if request.node.callspec.id == "1.0" else 3  # the first release stored no marks
    marks = released.check("worksheet.xlsx").table.set_index("student").loc["Ada Simulated", "marks"]
    assert marks == 2 + from_the_teacher


def test_a_phone_goes_on_and_its_keys_are_remembered(released):
    headers = {"Authorization": f"Bearer {json.loads(Path('lesson.json').read_bytes())['token']}"}
    rolls = [{"key": "a", "faces": [2, 5]}, {"key": "b", "total": 4}, {"key": "new", "total": 6}]
    with closing(Services("stored.db", Addresses())) as shared:
        create_app(shared).test_client().post("/api/rolls", json={"rolls": rolls}, headers=headers)
    assert released.show(8).to_dict()["totals"] == [7, 6]


@pytest.mark.parametrize("release", sorted(path.parent.name for path in RELEASES.glob("*/labs.db")))
def test_every_shape_of_trial_is_whole_and_its_worksheet_is_marked(release):
    shutil.copytree(RELEASES / release, ".", dirs_exist_ok=True)
    with Rollbook("labs.db") as stored, Rollbook("new.db") as imported:
        imported.import_files("labs-export.csv")
        for book in (stored, imported):
            assert [book.show(each.id).to_dict()["totals"] for each in book.list_sessions()] == LAB_TRIALS
        assert stored.analyze(classroom="larger-die").sessions[0].group_table["count"].tolist() == [1, 1]
        assert stored.check("labs-worksheet.xlsx").table["marks"].tolist() == [3]  # 6 is not the likeliest wait
