"""Copies of the data that leave the database: exports and backups."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from rollbook.context import Context
from rollbook.errors import RollbookError, StorageError
from rollbook.rolls import RollSession


def export(sessions: Sequence[RollSession], path: Path, *, overwrite: bool) -> None:
    from rollbook.ingest.own_files.export import write_export

    if not any(session.n for session in sessions):
        raise RollbookError("There are no rolls to export yet.")
    with _whole_or_absent(path) as draft:
        write_export(sessions, draft)
        # It could be the user's only log, so only an identical export is passed over in silence.
        if path.exists() and not overwrite and path.read_bytes() != draft.read_bytes():
            raise RollbookError(f"{path} exists already. Choose another name, or pass --overwrite.")


def backup(context: Context, to: str | Path) -> str:
    """Returns where the copy is."""
    from rollbook.store.backup import copy
    from rollbook.store.database import Database

    target = Database(to)
    if target.path is None:
        with closing(target):
            copy(context.database, target)
    elif target.path.exists():
        raise RollbookError(f"{target} exists already, so it was left untouched. Choose a new name.")
    else:
        with _whole_or_absent(target.path) as draft, closing(Database(draft)) as copied:
            copy(context.database, copied)
    return str(target)


@contextmanager
def _whole_or_absent(path: Path) -> Iterator[Path]:
    """A place to write, which becomes `path` only once it is complete."""
    # Not tempfile's folder: on Windows, a file made there stays private to its owner after it is moved out.
    folder = path.parent / f".rollbook-{secrets.token_hex(4)}"
    try:
        folder.mkdir(parents=True)
        yield folder / path.name
        (folder / path.name).replace(path)
    except OSError as error:
        advice = "Close it if it is open, or choose" if isinstance(error, PermissionError) else "Choose"
        raise StorageError(f"{path} cannot be written: {error.strerror}. {advice} another place.") from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)
