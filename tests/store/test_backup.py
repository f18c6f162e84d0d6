import os
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from rollbook import Rollbook, RollbookError, StorageError
from rollbook.store import drafts
from tests.book.files import write_totals


def names_in(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def everything(book):
    sessions = [*book.list_sessions(), *book.list_sessions(deleted=True)]
    return [book.show(info.id).to_dict() for info in sessions], book.list_classes()


def fill(book):
    book.import_files(write_totals("log.csv", [7, 3, 12, 5]), classroom="7B", student="Student A")
    book.import_files(write_totals("log.csv", [8, 3, 12, 5]), classroom="7B", student="Student A", replace=True)
    book.edit(book.roll(n=5, hypotheses=["fair"]).id, roll=2, remove=True)


def test_a_backup_holds_everything(book):
    fill(book)
    book.backup("copies/monday.db")
    assert [path.name for path in Path("copies").iterdir()] == ["monday.db"]
    with Rollbook("copies/monday.db") as copy:
        assert everything(copy) == everything(book)
    with pytest.raises(RollbookError, match="exists already"):
        book.backup("copies/monday.db")


def test_moving_to_postgresql(sqlite_db, postgresql_db):
    with Rollbook(sqlite_db) as old, Rollbook(postgresql_db) as new:
        fill(old)
        old.backup(postgresql_db)
        assert everything(new) == everything(old)
        assert new.roll(classroom="8C", student="Student B").id == 4
        new.restore(1)
        assert [info.id for info in new.list_sessions(deleted=True)] == [2]
        with pytest.raises(RollbookError, match="already holds data"):
            old.backup(postgresql_db)


KILLED = """
import os, sys
from rollbook import Rollbook
from rollbook.store import backup

backup._copy_table = lambda *_: os._exit(9)
Rollbook(sys.argv[1]).backup("monday.db")
"""


@pytest.mark.parametrize("next_step", [lambda book: book.backup("tuesday.db"), lambda book: book.erase(classroom="7B")])
def test_what_a_killed_backup_leaves_is_in_sight_and_is_cleared(sqlite_db, next_step):
    with Rollbook(sqlite_db) as book:
        book.roll(n=5, classroom="7B")
        assert subprocess.run([sys.executable, "-c", KILLED, sqlite_db], check=False).returncode == 9
        (left,) = Path().glob("**/monday.db")
        assert left.parent.name.startswith("rollbook-unfinished")
        next_step(book)
    assert set(names_in()) <= {"rollbook.db", "tuesday.db"}


def test_only_abandoned_drafts_are_cleared():
    for name in (".rollbook-0123abcd", "rollbook-reports"):
        Path(name).mkdir()
        os.utime(name, (0, 0))
    with drafts.whole_or_absent(Path("slow.csv")) as slow:
        slow.write_text("7")
        with drafts.whole_or_absent(Path("quick.csv")) as quick:
            quick.write_text("8")
    assert names_in() == ["quick.csv", "rollbook-reports", "slow.csv"]


@pytest.mark.parametrize("failing", ["INSERT INTO rolls", "PRAGMA wal_checkpoint"])
def test_a_full_disk_leaves_no_backup_and_is_reported_by_the_name_given(sqlite_db, failing):
    def overfill(_connection, cursor, statement, *_):
        if statement.startswith(failing):
            cursor.execute("PRAGMA max_page_count = 1")
            cursor.execute("CREATE TABLE filler AS SELECT zeroblob(1000000)")

    with Rollbook(sqlite_db) as book:
        book.roll(n=5)
        event.listen(Engine, "after_cursor_execute", overfill)
        try:
            with pytest.raises(StorageError) as refusal:
                book.backup("copies/monday.db")
        finally:
            event.remove(Engine, "after_cursor_execute", overfill)
    assert str(refusal.value).startswith(f"{Path('copies/monday.db').absolute()} could not be written because the disk")
    assert names_in("copies") == []
