"""The dated backups that the app keeps in a folder beside an SQLite database."""

import contextlib
import shutil
import sqlite3
from datetime import datetime
from pathlib import Path

from rollbook.errors import StorageError
from rollbook.store.drafts import whole_or_absent

NEWEST_KEPT = 3
DAYS_KEPT = 5  # of the days that have a copy, so a holiday loses none
_TIME = "%Y-%m-%d at %H.%M.%S.%f"
_BEFORE_RESTORE = " before a restore"


def folder_of(database: Path) -> Path:
    path = database.resolve()
    return path.with_name(f"{path.stem}.backups")


def listed(database: Path) -> dict[datetime, Path]:
    """Newest first."""
    found = {}
    for path in sorted(folder_of(database).glob("*.db"), reverse=True):
        with contextlib.suppress(ValueError):
            found[datetime.strptime(path.stem.removesuffix(_BEFORE_RESTORE), _TIME)] = path
    return found


def is_before_restore(copy: Path) -> bool:
    return copy.stem.endswith(_BEFORE_RESTORE)


def keep(database: Path, now: datetime, *, before_restore: bool = False) -> None:
    name = f"{now.strftime(_TIME)}{_BEFORE_RESTORE if before_restore else ''}.db"
    with whole_or_absent(folder_of(database) / name) as draft:
        _copy(database, draft, "Rollbook could not make a backup")


def thin_out(database: Path) -> None:
    """Keep the newest few, and of each recent day the last, and any whose rolls a restore took out of the database."""
    copies = listed(database)
    last_of_day = {made.date(): made for made in reversed(copies)}
    days = sorted(last_of_day)[-DAYS_KEPT:]
    undoing = {made for made, copy in copies.items() if made.date() in days and is_before_restore(copy)}
    kept = {*[made for made in copies if made not in undoing][:NEWEST_KEPT], *map(last_of_day.get, days), *undoing}
    for made in copies.keys() - kept:
        with contextlib.suppress(OSError):  # Windows will not delete one that is open; it goes next time
            copies[made].unlink()


def put_back(copy: Path, database: Path) -> None:
    """In one transaction, so the database is wholly the old one or wholly the new."""
    _copy(copy, database, "That backup could not be restored, so nothing was changed")


def remove(database: Path) -> None:
    if (folder := folder_of(database)).exists():
        shutil.rmtree(folder)


def _copy(source: Path, target: Path, failure: str) -> None:
    try:
        with (
            contextlib.closing(sqlite3.connect(source)) as reading,
            contextlib.closing(sqlite3.connect(target)) as writing,
        ):
            if reading.execute("PRAGMA quick_check").fetchone() != ("ok",) or not source.stat().st_size:
                raise sqlite3.DatabaseError("the file is damaged")
            reading.backup(writing)
    except sqlite3.Error as error:
        raise StorageError(f"{failure}: {error}.") from error
