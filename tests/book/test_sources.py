from pathlib import Path

from rollbook import Rollbook
from rollbook.classes import sources
from rollbook.classes.importing import ImportOptions
from rollbook.ingest.spreadsheet.options import ReadOptions
from tests.book.files import some_totals, write_totals


def test_late_hand_ins_are_reported_with_the_rest_of_their_class(sqlite_db):
    for folder, name in [("early", "Ann"), ("early", "Bob"), ("late", "Cyrus")]:
        write_totals(f"{folder}/{name}.csv", some_totals(name))
    with Rollbook(sqlite_db) as book:
        book.import_files("early", classroom="7B")
        found = sources.gather_importing(book._context, [Path("late")], ReadOptions(), ImportOptions("7B"), None)
    assert ([session.student for session in found.sessions], found.classroom) == (["Ann", "Bob", "Cyrus"], "7B")


def test_other_dice_do_not_take_the_classs_game(book):
    book.create_class("7B", game="craps")
    stored = [book.roll(dice, 20, classroom="7B").id for dice in ("2d6", "d20")]
    log = write_totals("log.csv", [20, 3, 17, 1, 9, 14, 3, 12])
    assert [bool(each["game"]) for each in book.analyze(*stored).to_dict()["sessions"]] == [True, False]
    assert book.analyze(log, classroom="7B", dice="d20").to_dict()["sessions"][0]["game"] is None
