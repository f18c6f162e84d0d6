"""The user's own data folder, and the lock that lets one app at a time use it."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import platformdirs

from rollbook.errors import StorageError

FOLDER_VARIABLE = "ROLLBOOK_DATA"
LONGEST_LOG = 1_000_000  # bytes


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @classmethod
    def of_user(cls) -> "DataFolder":
        chosen = os.environ.get(FOLDER_VARIABLE)
        path = Path(chosen).absolute() if chosen else platformdirs.user_data_path("Rollbook", appauthor=False)
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"Rollbook keeps its data in {path}, and cannot make it: {error.strerror}.") from error
        return cls(path)

    @property
    def database(self) -> Path:
        return self.path / "rollbook.db"

    @property
    def link(self) -> Path:
        """Holds the teacher's link while the app runs."""
        return self.path / "link.txt"

    def open_log(self) -> TextIO:
        log = self.path / "log.txt"
        is_long = log.exists() and log.stat().st_size > LONGEST_LOG
        return log.open("w" if is_long else "a", buffering=1, encoding="utf-8", errors="replace")

    @contextlib.contextmanager
    def lock(self) -> Iterator[bool]:
        """Whether this process got it. SQLite's lock is the system's own everywhere, so it dies with the process."""
        with contextlib.ExitStack() as held:
            try:
                lock = held.enter_context(contextlib.closing(sqlite3.connect(self.path / "app.lock", timeout=0)))
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
                is_ours = True
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise StorageError(f"Rollbook cannot write in its data folder, {self.path}: {error}.") from error
                held.close()
                is_ours = False
            yield is_ours

    def noted(self) -> dict[str, int]:
        """The running app's process, and the ports last used."""
        try:
            return {name: int(value) for name, value in json.loads((self.path / "app.json").read_bytes()).items()}
        except (OSError, ValueError, TypeError, AttributeError):  # not there yet, or half written
            return {}

    def note(self, **values: int) -> None:
        (self.path / "app.json").write_text(json.dumps(self.noted() | values), encoding="utf-8")
