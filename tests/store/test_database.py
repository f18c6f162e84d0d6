import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event

from rollbook import Rollbook, StorageError, UsageError
from rollbook.store import engines
from rollbook.store.database import Database
from rollbook.store.schema import REVISION, VERSION_TABLE, metadata


def run_sql(location, statement):
    with closing(Database(location)) as database, database.writing() as connection:
        connection.exec_driver_sql(statement)


def test_the_migration_builds_the_declared_schema(db):
    with closing(Database(db)) as database, database.writing() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, metadata) == []


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO rolls (session_id, position, total) VALUES (99, 1, 7)",
        "INSERT INTO rolls (session_id, position, total) VALUES (1, 1, 7)",
        "INSERT INTO rolls (session_id, position, total) VALUES (1, 0, 7)",
        "INSERT INTO tallies VALUES (1, 7, -1)",
        "UPDATE sessions SET seed = NULL",
        "UPDATE sessions SET origin = 'dreamt'",
        "UPDATE sessions SET is_tally = true",
    ],
)
def test_the_schema_refuses_nonsense(db, book, statement):
    book.roll(n=3)
    with pytest.raises(StorageError, match="constraint"):
        run_sql(db, statement)


def test_a_newer_database_is_refused(db, book):
    book.roll(n=3)
    run_sql(db, f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    book.close()
    before = None if "://" in db else Path(db).read_bytes()
    with Rollbook(db) as later, pytest.raises(StorageError, match="newer Rollbook"):
        later.roll()
    assert before is None or Path(db).read_bytes() == before


@pytest.mark.parametrize("content", [b"x", b"Sum,Count\n7,9\n", b"Sum,Count\n" * 500, "another database"])
def test_a_foreign_file_is_left_untouched(content):
    path = Path("theirs.db")
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("CREATE TABLE sessions (id)")
    before = path.read_bytes()
    with Rollbook(path) as book, pytest.raises(StorageError, match="not a Rollbook database"):
        book.roll()
    assert (path.read_bytes(), list(Path().iterdir())) == (before, [path])


def test_reading_creates_nothing_and_says_where_it_looked():
    with Rollbook() as book:
        assert book.list_sessions() == []
        for attempt in (book.show, book.delete, book.analyze):
            with pytest.raises(StorageError, match=r"no database at .*data.rollbook\.db"):
                attempt(1)
    assert list(Path().iterdir()) == []


def test_a_locked_database_gives_a_clear_message(db, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_WAIT_SECONDS", 0.1)
    with closing(Database(db)) as other, other.writing(), Rollbook(db) as book:
        with pytest.raises(StorageError, match="locked by another program"):
            book.roll()
        assert book.list_sessions() == []


def test_a_full_disk_stores_nothing(sqlite_db):
    with Rollbook(sqlite_db) as book:
        book.roll(n=5)
        engine = book._context.database._engine
        event.listen(engine, "checkout", lambda connection, *_: connection.execute("PRAGMA max_page_count = 60"))
        with pytest.raises(StorageError, match="disk is full"):
            book.roll(n=100_000)
        assert [info.n for info in book.list_sessions()] == [5]


def test_several_first_uses_at_once_all_succeed(db):
    def first_use(seed):
        with Rollbook(db) as book:
            return book.roll(n=5, seed=seed, classroom="7B").id

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(first_use, range(4))) == [1, 2, 3, 4]


@pytest.mark.parametrize("name", ["a b/what?.db", "100%#.db", "./:memory:"])
def test_a_path_is_only_a_path(name):
    with Rollbook(name) as book:
        book.roll(n=1)
    assert Path(name).stat().st_size


def test_a_file_that_an_earlier_release_called_memory_still_opens():
    with Rollbook("./:memory:") as book:
        book.roll(n=3)
    assert Rollbook(":memory:").show(1).info.n == 3


def test_a_password_is_never_shown():
    assert "hunter" not in Rollbook("postgresql://ann:hunter2@127.0.0.1/school?password=hunter3").location


def test_other_databases_are_refused():
    with pytest.raises(UsageError, match="postgresql://"):
        Rollbook("mysql://127.0.0.1/school").list_sessions()
