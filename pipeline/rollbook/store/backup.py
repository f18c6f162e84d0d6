"""Copy a whole database, as of one moment, to a new file or an empty PostgreSQL database."""

from sqlalchemy import Connection, Table, func, insert, select, update

from rollbook.errors import StorageError
from rollbook.store.database import Database
from rollbook.store.schema import metadata, sessions

_CHUNK = 10_000


def copy(source: Database, target: Database) -> None:
    """One transaction on each side, so the copy is consistent, and whole or empty."""
    with source.reading() as reading, target.writing() as writing:
        if any(writing.execute(select(table).limit(1)).first() for table in metadata.sorted_tables):
            raise StorageError(f"{target} already holds data, so it was left untouched. Choose a new name.")
        for table in metadata.sorted_tables:
            _copy_table(reading, writing, table)
        for session_id, replacement in reading.execute(
            select(sessions.c.id, sessions.c.replaced_by).where(sessions.c.replaced_by.is_not(None))
        ):
            writing.execute(update(sessions).where(sessions.c.id == session_id), {"replaced_by": replacement})
    if target.path:
        # Closing would do this too, but on a full disk it fails in silence, and leaves the rows in the log.
        with target.outside_transaction() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _copy_table(reading: Connection, writing: Connection, table: Table) -> None:
    # A session may point to a later one, so those links are set once all are in.
    columns = [column for column in table.c if column is not sessions.c.replaced_by]
    for rows in reading.execute(select(*columns).execution_options(yield_per=_CHUNK)).mappings().partitions():
        writing.execute(insert(table), [dict(row) for row in rows])
    if writing.dialect.name == "postgresql" and "id" in table.c:
        writing.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), func.max(table.c.id))))
