"""Release 1's database migrates whole or not at all, and SQLite keeps a copy of it first."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import MetaData, create_engine, insert, select

from rollbook import Rollbook, StorageError
from rollbook.store import engines, upgrade
from rollbook.store.schema import REVISION, VERSION_TABLE
from tests.promises.make_release import RELEASES
from tests.promises.test_releases import SESSIONS, holds
from tests.store.test_backup import names_in
from tests.store.test_engines import forbid_writing

COPY = Path(f"rollbook.before-{REVISION}.db")
DIE_AT = """
import os, sys
from sqlalchemy import Engine, event
from rollbook import Rollbook

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if sys.argv[2] in statement:
        os._exit(9)

Rollbook(sys.argv[1]).list_sessions()
"""


@contextmanager
def tables_of(location):
    """Reaches a database without migrating it."""
    engine = create_engine(engines.parse_location(location))
    with engine.begin() as connection:
        found = MetaData()
        found.reflect(connection)
        yield connection, found.sorted_tables
    engine.dispose()


def dump(location):
    with tables_of(location) as (connection, tables):
        ordered = {table.name: select(table).order_by(*table.primary_key) for table in tables}
        return {name: [dict(row) for row in connection.execute(query).mappings()] for name, query in ordered.items()}


@pytest.fixture
def old_sqlite(sqlite_db):
    return str(shutil.copyfile(RELEASES / "1.0" / "stored.db", sqlite_db))


@pytest.fixture
def old(db, old_sqlite):
    if "://" in db:
        rows, config = dump(old_sqlite), upgrade._config()
        with tables_of(db) as (config.attributes["connection"], _):
            command.upgrade(config, "0001")
        with tables_of(db) as (connection, tables):
            for table in (table for table in tables if table.name != VERSION_TABLE):
                connection.execute(insert(table).values(rows[table.name]))
    return db


@pytest.mark.parametrize("statement", ["CREATE TABLE separate_runs", f"UPDATE {VERSION_TABLE}"])
def test_a_kill_in_mid_migration_loses_nothing(old, statement):
    before = dump(old)
    assert subprocess.run([sys.executable, "-c", DIE_AT, old, statement], check=False).returncode == 9
    assert dump(old) == before
    with Rollbook(old) as book:
        assert [session for session, expected in SESSIONS.items() if not holds(book, session, expected)] == []
    after = dump(old)
    assert after.pop(VERSION_TABLE) == [{"version_num": REVISION}]
    for table in before.keys() - {VERSION_TABLE}:
        assert [{column: row[column] for column in before[table][0]} for row in after[table]] == before[table]


def test_the_copy_has_what_was_still_in_the_log_and_is_as_private(old_sqlite):
    Path(old_sqlite).chmod(0o600)
    with closing(sqlite3.connect(old_sqlite)) as still_open, Rollbook(old_sqlite) as book:
        with still_open:
            still_open.execute("UPDATE sessions SET name = 'just now' WHERE id = 1")
        before = dump(old_sqlite)
        book.roll()
    assert dump(COPY) == before
    assert COPY.stat().st_mode == Path(old_sqlite).stat().st_mode


def test_a_program_that_waited_for_the_migration_leaves_the_copy_alone(old_sqlite):
    before = dump(old_sqlite)
    with Rollbook(old_sqlite) as book, book._context.database.writing() as connection:
        upgrade.to_latest(connection)
    assert dump(COPY) == before


def test_nothing_is_migrated_without_a_copy(old_sqlite):
    before = dump(old_sqlite)
    COPY.mkdir()
    with Rollbook(old_sqlite) as book, pytest.raises(StorageError, match=f"{COPY.name}.*Nothing was changed"):
        book.list_sessions()
    assert dump(old_sqlite) == before
    assert names_in() == [COPY.name, "rollbook.db"]


def test_erase_removes_the_copy(old_sqlite):
    Path("rollbook.before-0915.db").touch()
    with Rollbook(old_sqlite) as book:
        book.list_sessions()
        assert b"Ben Simulated" in COPY.read_bytes()
        book.erase(classroom="7B", student="Ben Simulated")
    assert names_in() == ["rollbook.before-0915.db", "rollbook.db"]
    assert b"Ben Simulated" not in Path(old_sqlite).read_bytes()


def test_a_read_only_database_is_read_as_it_is(old_sqlite, monkeypatch):
    before = Path(old_sqlite).read_bytes()
    forbid_writing(monkeypatch)
    with Rollbook(old_sqlite) as book:
        assert [session for session, expected in SESSIONS.items() if not holds(book, session, expected)] == []
        with pytest.raises(StorageError, match="is read-only"):
            book.roll()
    assert (names_in(), Path(old_sqlite).read_bytes()) == (["rollbook.db"], before)
