"""One database: made on first write, checked before first use, and entered only in transactions."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, ProgrammingError

from rollbook.errors import StorageError
from rollbook.store import engines
from rollbook.store.schema import REVISION, VERSION_TABLE, create_tables

_SMALLEST_SQLITE_FILE = 512
_NOT_OURS = "is not a Rollbook database, so it was left untouched. Choose another with --db."
_LOCKED = "is locked by another program. Close that program or let it finish, then try again. Nothing was changed."
_FULL = "could not be written because the disk is full. Free some space, then try again. Nothing was changed."
_FAILURES = {
    "SQLITE_NOTADB": _NOT_OURS,
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_LOCKED": _LOCKED,
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": "could not be read or written. Check that its disk is connected and not full, then try again.",
    "SQLITE_CORRUPT": "is damaged. Go back to a backup, or choose another database with --db.",
    "SQLITE_READONLY": "is read-only. Copy it to a folder that you can write to, and name the copy with --db.",
    "SQLITE_CANTOPEN": "cannot be opened. Check that it is a file, in a folder that you can write to.",
    "55P03": _LOCKED,
    "53100": _FULL,
    "25006": "is read-only. Name a database that can be written with --db. Nothing was changed.",
    "42501": "does not allow this user to do that. Ask its owner for permission. Nothing was changed.",
    "22P05": "has an encoding that lacks some of these letters. Use `rollbook backup` to move to a UTF8 database.",
}


class Database:
    """Safe to share between threads."""

    def __init__(self, location: str | Path) -> None:
        url = engines.parse_location(location)
        self.path = Path(str(url.database)) if url.get_backend_name() == "sqlite" else None
        # The query may hold a password too.
        self._shown = self.path or url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
        self._engine = engines.open_engine(url)
        self._ready = False
        self._preparing = threading.Lock()

    def __str__(self) -> str:
        return str(self._shown)

    def close(self) -> None:
        self._engine.dispose()

    def exists(self) -> bool:
        """Whether anything was ever stored here. Creates nothing."""
        return self._prepare(create=False)

    def reading(self) -> AbstractContextManager[Connection]:
        self._require()
        return self._transaction(writing=False)

    def changing(self) -> AbstractContextManager[Connection]:
        """Like `writing`, for work that makes no sense on a new database."""
        self._require()
        return self._transaction(writing=True)

    def writing(self) -> AbstractContextManager[Connection]:
        """All that is done inside is stored, durably, or none of it is."""
        self._prepare(create=True)
        return self._transaction(writing=True)

    @contextmanager
    def outside_transaction(self) -> Iterator[Connection]:
        """For VACUUM and the like."""
        with self._plain_errors(), self._engine.connect() as connection:
            yield connection if self.path else connection.execution_options(isolation_level="AUTOCOMMIT")

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[Connection]:
        with self._plain_errors(), self._engine.begin() as connection:
            engines.begin(connection, writing=writing)
            yield connection

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            sqlite_code = "_".join(getattr(error.orig, "sqlite_errorname", "").split("_")[:2])
            reason = _FAILURES.get(sqlite_code or getattr(error.orig, "sqlstate", ""))
            if not reason:
                said = str(error.orig).strip().partition("\n")[0]
                refused = isinstance(error, DataError | IntegrityError | ProgrammingError)
                advice = "Nothing was changed." if refused else "Check the --db setting, and that the database is up."
                reason = f"could not be used: {said}. {advice}"
            raise StorageError(f"{self} {reason}") from error

    def _require(self) -> None:
        if not self.exists():
            raise StorageError(f"There is no database at {self}. Store some rolls first, or name another with --db.")

    def _prepare(self, *, create: bool) -> bool:
        with self._preparing:
            if not self._ready:
                revision = self._stored_revision()
                if revision is None and not create:
                    return False
                if revision is None:
                    self._create()
                elif revision != REVISION:
                    self._migrate(revision)
                self._ready = True
            return True

    def _stored_revision(self) -> str | None:
        if self.path and not self._has_file(self.path):
            return None
        with self._transaction(writing=False) as connection:
            tables = inspect(connection).get_table_names()
            if not tables:
                return None
            if VERSION_TABLE not in tables:
                raise StorageError(f"{self} {_NOT_OURS}")
            return str(connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar())

    def _has_file(self, path: Path) -> bool:
        try:
            size = path.stat().st_size
        except FileNotFoundError:
            return False
        except OSError as error:
            raise StorageError(f"{self} cannot be opened: {error.strerror}. Choose another with --db.") from error
        if 0 < size < _SMALLEST_SQLITE_FILE:  # SQLite would take a one-byte file for an empty database
            raise StorageError(f"{self} {_NOT_OURS}")
        return True

    def _migrate(self, revision: str) -> None:
        from rollbook.store import upgrade  # Alembic is slow to import, and seldom needed

        if not upgrade.is_known(revision):
            raise StorageError(f"{self} was made by a newer Rollbook, so it was left untouched. Upgrade Rollbook.")
        if self.path and engines.is_read_only(self.path):
            self._engine = upgrade.latest_in_memory(self._engine)
            return
        with self._transaction(writing=True) as connection:
            upgrade.to_latest(connection)

    def _create(self) -> None:
        if self.path:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise StorageError(f"{self} cannot be made: {error.strerror}. Choose another with --db.") from error
        with self._transaction(writing=True) as connection:
            if not inspect(connection).has_table(VERSION_TABLE):  # another process may have got there first
                create_tables(connection)
        if self.path:
            with self.outside_transaction() as connection:
                engines.use_write_ahead_log(connection)
