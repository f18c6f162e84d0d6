import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from rollbook import Rollbook, StorageError
from tests.book.files import write_totals


def forbid_writing(monkeypatch):
    """Permissions would not stop root, who may be running the tests."""
    monkeypatch.setattr("rollbook.store.engines._may_write", lambda path: False)


def test_a_read_only_database_is_read_and_copied_with_no_log_beside_it(monkeypatch):
    path = Path("shelf", "100% #1.db")
    with Rollbook(path) as book:
        book.roll(n=5)
    forbid_writing(monkeypatch)
    with Rollbook(path) as book:
        with book._context.database.reading() as connection:
            assert connection.exec_driver_sql("SELECT count(*) FROM rolls").scalar() == 5
            assert list(path.parent.iterdir()) == [path]
        with pytest.raises(StorageError, match="is read-only"):
            book.roll()
        book.backup("copy.db")
    assert Rollbook("copy.db").show(1).info.n == 5


def test_a_read_only_reader_sees_what_a_writer_has_just_stored(sqlite_db, monkeypatch):
    with Rollbook(sqlite_db) as writer:
        writer.roll(n=5)
        forbid_writing(monkeypatch)
        with Rollbook(sqlite_db) as reader:
            assert len(reader.list_sessions()) == 1
            writer.roll(n=5)
            assert len(reader.list_sessions()) == 2


def test_an_old_sqlite_is_named(sqlite_db, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(StorageError, match=r"needs 3\.35"):
        Rollbook(sqlite_db).roll()


def test_a_tilde_that_names_nobody_is_part_of_the_path():
    assert Rollbook("~no such user/x.db").location.endswith("x.db")


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_postgresql_in_another_encoding(postgres_server, encoding):
    with closing(psycopg.connect(postgres_server, autocommit=True)) as connection:
        connection.execute(f"CREATE DATABASE in_{encoding} ENCODING '{encoding}' TEMPLATE template0")
    with Rollbook(f"{postgres_server.rpartition('/')[0]}/in_{encoding.lower()}") as book:
        assert book.roll(n=1, student="Zoë").student == "Zoë"
        if encoding == "LATIN1":
            with pytest.raises(StorageError, match="UTF8 database"):
                book.roll(n=1, student="李明")


def test_a_read_only_postgresql_is_read_and_not_written(postgresql_db):
    with Rollbook(postgresql_db) as book:
        book.roll(n=5)
    with Rollbook(f"{postgresql_db}?options=-cdefault_transaction_read_only%3Don") as book:
        with pytest.raises(StorageError, match="is read-only"):
            book.roll()
        assert book.show(1).info.n == 5


@pytest.mark.parametrize("level", ["repeatable%5C%20read", "serializable"])
def test_a_writer_that_waited_sees_the_one_before_it_whatever_the_default_isolation(postgresql_db, level):
    log = write_totals("log.csv", [7, 3, 12, 5])
    waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    with Rollbook(f"{postgresql_db}?options=-cdefault_transaction_isolation%3D{level}") as book:
        with ThreadPoolExecutor(2) as pool, book._context.database.writing() as holder:
            imports = [pool.submit(book.import_files, log) for _ in range(2)]
            while holder.exec_driver_sql(waiting).scalar() < 2 and not any(each.done() for each in imports):
                time.sleep(0.01)
        assert sorted(each.result().to_dict()["sessions"][0]["status"] for each in imports) == ["added", "unchanged"]
        assert len(book.list_sessions()) == 1
