"""The copy that SQLite keeps of a database before it is migrated, which the older Rollbook can still open."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from rollbook.errors import StorageError
from rollbook.store.drafts import clear_abandoned, whole_or_absent
from rollbook.store.schema import REVISION


def keep(path: Path) -> None:
    """The caller holds the write lock, and has changed nothing yet."""
    path = path.resolve()
    copy = _copy_of(path, REVISION)
    try:
        with (
            whole_or_absent(copy) as draft,
            closing(sqlite3.connect(path)) as source,
            closing(sqlite3.connect(draft)) as target,
        ):
            shutil.copymode(path, draft)
            source.backup(target)
    except (sqlite3.Error, StorageError) as error:
        reason = getattr(error.__cause__, "strerror", error)
        raise StorageError(
            f"{path} needs upgrading, and Rollbook could not first copy it to {copy.name}: {reason}. "
            "Make room for the copy, then try again. Nothing was changed."
        ) from error


def remove(path: Path) -> None:
    path = path.resolve()
    clear_abandoned(path.parent)
    for number in range(int(REVISION) + 1):
        for log in ("-wal", "-shm", "-journal", ""):
            Path(f"{_copy_of(path, f'{number:04}')}{log}").unlink(missing_ok=True)


def _copy_of(path: Path, revision: str) -> Path:
    return path.with_name(f"{path.stem}.before-{revision}{path.suffix}")
