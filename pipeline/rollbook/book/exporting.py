"""Copies of the data that leave the database: exports and backups."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from rollbook.context import Context
from rollbook.errors import RollbookError
from rollbook.rolls import RollSession


def export(sessions: Sequence[RollSession], path: Path, *, overwrite: bool) -> None:
    from rollbook.ingest.own_files.export import write_export
    from rollbook.store.drafts import whole_or_absent

    if not any(session.n for session in sessions):
        raise RollbookError("There are no rolls to export yet.")
    with whole_or_absent(path) as draft:
        write_export(sessions, draft)
        # It could be the user's only log, so only an identical export is passed over in silence.
        if path.exists() and not overwrite and path.read_bytes() != draft.read_bytes():
            raise RollbookError(f"{path} exists already. Choose another name, or pass --overwrite.")


def backup(context: Context, to: str | Path) -> str:
    """Returns where the copy is."""
    from rollbook.store.backup import copy
    from rollbook.store.database import Database
    from rollbook.store.drafts import whole_or_absent

    target = Database(to)
    if target.path is None:
        with closing(target):
            copy(context.database, target)
    elif target.path.exists():
        raise RollbookError(f"{target} exists already, so it was left untouched. Choose a new name.")
    else:
        with whole_or_absent(target.path) as draft, closing(Database(draft)) as copied:
            copy(context.database, copied)
    return str(target)
