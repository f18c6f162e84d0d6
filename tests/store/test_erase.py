"""`erase` leaves no name on disk, or says just what is left and how to finish."""

import shutil
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest
from sqlalchemy import event

from rollbook import Rollbook, StorageError
from rollbook.store import engines
from rollbook.store.database import Database

NAME = "Quillon Simulated"


def enrol(book):
    for student in (NAME, "Other Simulated"):
        book.roll(n=5, classroom="7B", student=student)


def names(book):
    return sorted(student.name for student in book.show_class("7B").students)


def files_with_the_name(location):
    if "://" not in location:
        files = Path(location).parent.rglob("*")
    else:
        with psycopg.connect(location, autocommit=True) as connection:
            connection.execute("CHECKPOINT")
            where = "SELECT current_setting('data_directory'), 'base', oid::text FROM pg_database WHERE datname = %s"
            files = Path(*connection.execute(where, ["postgres"]).fetchone()).iterdir()
    return [file.name for file in files if file.is_file() and NAME.encode() in file.read_bytes()]


@pytest.mark.parametrize("whom", [{"student": NAME}, {}], ids=["student", "class"])
def test_postgresql_keeps_the_name_in_no_table_nor_its_statistics(postgresql_db, whom):
    with Rollbook(postgresql_db) as book:
        enrol(book)
        with psycopg.connect(postgresql_db, autocommit=True) as connection:
            connection.execute("ANALYZE students")
        assert len(files_with_the_name(postgresql_db)) > 1
        book.erase(classroom="7B", **whom)
    assert files_with_the_name(postgresql_db) == []


def test_a_role_that_cannot_rewrite_the_tables_erases_nothing(postgresql_db):
    with Rollbook(postgresql_db) as owner:
        enrol(owner)
        with psycopg.connect(postgresql_db, autocommit=True) as connection:
            connection.execute("CREATE ROLE clerk LOGIN; GRANT USAGE ON SCHEMA public TO clerk")
            connection.execute("GRANT ALL ON ALL TABLES IN SCHEMA public TO clerk")
        with Rollbook(postgresql_db.replace("rollbook@", "clerk@")) as clerk:
            with pytest.raises(StorageError, match=r'as "rollbook".*Nothing was changed'):
                clerk.erase(classroom="7B", student=NAME)
            assert NAME in names(clerk)
        owner.erase(classroom="7B", student=NAME)
    assert files_with_the_name(postgresql_db) == []


def test_a_reader_that_still_sees_the_name_is_reported(db, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_WAIT_SECONDS", 0.2)
    with Rollbook(db) as book, closing(Database(db)) as other:
        enrol(book)
        with other.reading() as connection:
            connection.exec_driver_sql("SELECT * FROM rollbook_version").all()
            with pytest.raises(StorageError, match=r"^The rows are erased.*erase --finish"):
                book.erase(classroom="7B", student=NAME)
        assert names(book) == ["Other Simulated"]
        book.erase(finish=True)
    assert files_with_the_name(db) == []


def test_a_disk_with_no_room_for_the_rewrite_erases_nothing(sqlite_db, monkeypatch):
    with Rollbook(sqlite_db) as book:
        enrol(book)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100_000))
        with pytest.raises(StorageError, match=r"Free 1 MB.*Nothing was changed"):
            book.erase(classroom="7B", student=NAME)
        assert NAME in names(book)


def test_a_disk_that_fills_during_the_rewrite_is_not_said_to_have_changed_nothing(sqlite_db):
    def overfill(_connection, cursor, statement, parameters, *_):
        full = "CREATE TABLE filler AS SELECT zeroblob(1000000)"
        if statement == "VACUUM":
            cursor.execute("PRAGMA max_page_count = 1")
        return full if statement == "VACUUM" else statement, parameters

    with Rollbook(sqlite_db) as book:
        enrol(book)
        event.listen(book._context.database._engine, "before_cursor_execute", overfill, retval=True)
        with pytest.raises(StorageError, match=r"^The rows are erased.*full.*erase --finish") as refusal:
            book.erase(classroom="7B", student=NAME)
        assert "Nothing was changed" not in str(refusal.value)
        assert names(book) == ["Other Simulated"]
    with Rollbook(sqlite_db) as book:
        book.erase(finish=True)
    assert files_with_the_name(sqlite_db) == []
