"""How SQLite and PostgreSQL are each opened and locked."""

import os
import secrets
import sqlite3
import sys
import time
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import URL, Connection, Engine, NullPool, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, OperationalError

from rollbook.errors import StorageError, UsageError

LOCK_WAIT_SECONDS = 15
OLDEST_SQLITE = (3, 35)  # for RETURNING
_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_WRITER_LOCK = int.from_bytes(b"rollbook")


def parse_location(location: str | Path) -> URL:
    text = str(location)
    if "://" not in text:
        path = Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (pathlib's raises for an unknown ~name)
        if path.suffix.lower() in _SPREADSHEETS and not path.exists():
            raise UsageError(
                f"A database is not a spreadsheet, so it cannot be called {path.name}. Give a name that ends in .db. "
                "`rollbook export` writes spreadsheets."
            )
        return URL.create("sqlite", database=str(path))
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return parse_location(url.database)
    raise UsageError("--db takes a file's path, or an address such as postgresql://user@host/database.")


def open_engine(url: URL) -> Engine:
    if url.get_backend_name() == "sqlite":
        return _open_sqlite(url)
    settings = {"connect_timeout": LOCK_WAIT_SECONDS, "client_encoding": "utf8"}  # whatever the server's default
    try:
        return create_engine(url, pool_pre_ping=True, connect_args=settings)
    except ImportError:
        raise StorageError(
            'PostgreSQL needs an optional extra. In Rollbook\'s folder, run: pip install ".[postgresql]"'
        ) from None


def _open_sqlite(url: URL) -> Engine:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StorageError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Rollbook needs {'.'.join(map(str, OLDEST_SQLITE))} "
            "or later. Use a newer Python, or PostgreSQL."
        )
    path = Path(str(url.database))
    if is_read_only(path):
        engine = create_engine(url, creator=lambda: _connect(path), poolclass=NullPool)  # look afresh each time
    else:
        engine = create_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS}, max_overflow=-1)
    event.listen(engine, "connect", _set_up_sqlite)
    return engine


def open_in_memory(original: sqlite3.Connection) -> Engine:
    """Each connection reads its own copy of `original`, and none can write."""

    def connect() -> sqlite3.Connection:
        own = sqlite3.connect(":memory:", check_same_thread=False)
        original.backup(own)
        own.execute("PRAGMA query_only = ON")
        return own

    engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)
    event.listen(engine, "connect", _set_up_sqlite)
    return engine


def is_read_only(path: Path) -> bool:
    return os.access(path, os.F_OK) and not (_may_write(path) and _may_write(path.resolve().parent))


def _may_write(path: Path) -> bool:
    if sys.platform != "win32":
        return os.access(path, os.W_OK)  # opening and closing the file would drop SQLite's locks on it
    # Windows keeps permissions in lists that `os.access` does not read, so try.
    try:
        if path.is_dir():
            os.close(os.open(path / f"rollbook-{secrets.token_hex(8)}.tmp", os.O_CREAT | os.O_WRONLY | os.O_TEMPORARY))
        else:
            os.close(os.open(path, os.O_WRONLY))
    except OSError:
        return False
    return True


def _connect(path: Path) -> sqlite3.Connection:
    """Open a read-only database without making a log beside it.

    In a read-only folder SQLite cannot make one, and refuses to read. Elsewhere it leaves a read-only log behind, which
    bars writing even once the database is writable again. With no log there, no program has the database open.
    """
    is_at_rest = not any(Path(f"{path.resolve()}-{log}").exists() for log in ("wal", "journal"))
    address = "file:///" + quote(os.fsencode(path.as_posix().removeprefix("/")), safe="/:")
    query = "?mode=ro&immutable=1" if is_at_rest and is_read_only(path) else "?mode=rw"
    return sqlite3.connect(address + query, uri=True, timeout=LOCK_WAIT_SECONDS, check_same_thread=False)


def begin(connection: Connection, *, writing: bool) -> None:
    """Readers see one snapshot. Writers go one at a time, so what one has read holds until it commits."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
    elif writing:
        # At a stricter level the snapshot is taken before the wait for the lock, and misses the last writer's rows.
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})")
    else:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")


def use_write_ahead_log(connection: Connection) -> None:
    """Lets readers and a writer work at once. The setting is kept in the file."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except OperationalError:
            # This one statement does not wait for a lock, so two first uses at once can collide.
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def _set_up_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # None of this writes to the file, which may yet turn out not to be Rollbook's.
    connection.isolation_level = None  # `begin` starts transactions, not the driver
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")  # a commit survives a power cut
    connection.execute("PRAGMA fullfsync = ON")  # on macOS too
