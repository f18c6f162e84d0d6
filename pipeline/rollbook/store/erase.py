"""Remove a student or a class for good."""

import math
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Text, delete, select, text, update

from rollbook.errors import StorageError
from rollbook.store import engines, marks, old_copies
from rollbook.store.database import Database
from rollbook.store.schema import classrooms, corrections, metadata, sessions, students

_FREE_TEXT = {
    sessions: ["name", "source", "source_key", "part", "handed_in_as", "rolled_with", "warnings"],
    corrections: ["old", "new"],
}
_ANOTHER_OWNER = text(
    "SELECT pg_get_userbyid(relowner) FROM pg_class "
    "WHERE relname = ANY(:tables) AND pg_table_is_visible(oid) AND NOT pg_has_role(relowner, 'USAGE')"
)
_OLDER_TRANSACTIONS = text(
    "SELECT count(*) FROM pg_stat_activity WHERE usesysid IS NOT NULL AND pid <> pg_backend_pid() "
    "AND age(CAST(:now AS xid)) <= greatest(age(backend_xid), CASE datname WHEN current_database() "
    "THEN age(backend_xmin) END)"
)


def delete_student(connection: Connection, student_id: int) -> None:
    connection.execute(delete(students).where(students.c.id == student_id))


def delete_classroom(connection: Connection, classroom_id: int) -> None:
    connection.execute(delete(classrooms).where(classrooms.c.id == classroom_id))


def spellings(connection: Connection, student_id: int) -> set[str]:
    """The names under which a student's files came in."""
    found = connection.scalars(select(sessions.c.handed_in_as).where(sessions.c.student_id == student_id))
    return set(filter(None, found))


def blot_out(connection: Connection, blot: Callable[[str, str | None], str]) -> None:
    """Pass the free text of every session through `blot`, with the name of the session's own student.

    A name can outlive its owner's rows: in a shared file's name, a warning, or a corrected label.
    """
    owners = {row[0]: row[1] for row in connection.execute(select(sessions.c.id, students.c.name).join(students))}
    for table, names in _FREE_TEXT.items():
        for row in connection.execute(select(table)).mappings().all():
            owner = owners.get(row.get("session_id", row["id"]))
            old = {name: row[name] for name in names if row[name]}
            new = _blotted(old, blot, owner)
            if new != old:
                connection.execute(update(table).where(table.c.id == row["id"]), new)
    marks.blot_out(connection, blot)


def _blotted(value: Any, blot: Callable[[str, str | None], str], owner: str | None) -> Any:
    """A warning is a table of values, whose code and cells are not names even if they look like one."""
    if isinstance(value, dict):
        return {key: each if key in ("code", "cells") else _blotted(each, blot, owner) for key, each in value.items()}
    if isinstance(value, list):
        return [_blotted(each, blot, owner) for each in value]
    return blot(value, owner) if isinstance(value, str) else value


@contextmanager
def erasing(database: Database) -> Iterator[Connection]:
    """A transaction whose deleted rows are then wiped from the disk. It does not start if that is sure to fail."""
    with database.changing() as connection:
        _check_can_rewrite(database, connection)
        yield connection
    _wipe(database)


def rewrite_files(database: Database) -> None:
    """Finish an erasure whose wiping was cut short."""
    with erasing(database):
        pass


def _check_can_rewrite(database: Database, connection: Connection) -> None:
    if database.path:
        needed = 2 * database.path.stat().st_size  # for a temporary copy, and the log
        if (lacking := needed - shutil.disk_usage(database.path).free) > 0:
            raise StorageError(
                f"Erasing writes {database} afresh, and its disk is too full for that. "
                f"Free {math.ceil(lacking / 1e6):,} MB, then try again. Nothing was changed."
            )
    elif owner := connection.scalar(_ANOTHER_OWNER, {"tables": list(metadata.tables)}):
        raise StorageError(  # VACUUM would pass over those tables with only a warning
            f'Only the owner of the tables in {database} can wipe a name from its disk. Connect as "{owner}", '
            "then erase again. Nothing was changed."
        )


def _wipe(database: Database) -> None:
    """Deleted rows linger in free pages, the log and old copies until the files are written afresh."""
    try:
        with database.outside_transaction() as connection:
            if _wipe_sqlite(connection, database.path) if database.path else _wipe_postgresql(connection):
                return
        reason = "another program is reading it"
    except StorageError as error:
        reason = str(getattr(error.__cause__, "orig", error)).partition("\n")[0]
    except OSError as error:
        reason = f"its old copy {error.filename} cannot be deleted: {error.strerror}"
    raise StorageError(
        f"The rows are erased, but the name may linger in the files of {database} ({reason}). "
        "When that is put right, run: rollbook erase --finish"
    )


def _wipe_sqlite(connection: Connection, path: Path) -> bool:
    old_copies.remove(path)
    connection.exec_driver_sql("VACUUM")
    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()


def _wipe_postgresql(connection: Connection) -> bool:
    if not _outwait_readers(connection):
        return False
    # The planner's statistics hold samples of names, and ANALYZE keeps the old ones for a table that is now empty.
    for table in metadata.sorted_tables:
        texts = [f'ALTER "{column.name}" TYPE text' for column in table.c if isinstance(column.type, Text)]
        if texts and not connection.execute(select(table).limit(1)).first():
            connection.exec_driver_sql(f"ALTER TABLE {table.name} {', '.join(texts)}")  # drops them, and no more
    connection.exec_driver_sql("VACUUM FULL ANALYZE " + ", ".join(metadata.tables))
    if not _outwait_readers(connection):
        return False
    connection.exec_driver_sql("VACUUM FULL pg_statistic")
    return True


def _outwait_readers(connection: Connection) -> bool:
    """VACUUM keeps every row that a transaction begun before now might still see."""
    now = connection.exec_driver_sql("SELECT txid_current() %% 4294967296").scalar()
    deadline = time.monotonic() + engines.LOCK_WAIT_SECONDS
    while connection.scalar(_OLDER_TRANSACTIONS, {"now": str(now)}):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
