"""Import one uploaded file, and say what was read from it, or what has to be settled first."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rollbook.book.rollbook import Rollbook
from rollbook.errors import ChoiceNeededError, RollbookError, StorageError
from rollbook.ingest.folder import find_logs
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.results import ImportedSession
from rollbook.web.wording import NO_STORAGE
from rollbook.web.work import Outcome, plainly

MOST_STUDENT_SESSIONS = 20
MOST_STUDENT_ROLLS = 100_000  # in one file
_SKIP_BAD = {"label": "Leave out bad rows", "options": {"skip_bad": True}}
_OUTCOMES = {
    "added": "Stored",
    "unchanged": "Already stored",
    "extended": "New rolls added",
    "replaced": "Stored in place of the earlier version",
}


def import_upload(
    book: Rollbook,
    folder: Path,
    *,
    path: Path,
    options: dict[str, Any],
    in_a_pile: bool = False,
    room: int | None = None,
) -> Outcome:
    """In a pile of hand-ins, a file's name can name its student. `room` is how many sessions a student may add."""
    stored: Sequence[ImportedSession] = ()
    try:
        if room is not None:
            _check_size(book, path, options, room)
        (file,) = book.import_files(path.parent if in_a_pile and find_logs(path.parent) else path, **options).files
        stored = file.sessions
        outcome: Outcome = {
            "sessions": [_describe(session) for session in stored],
            "notes": [plainly(warning, folder) for warning in file.warnings],
        }
    except ChoiceNeededError as doubt:
        choices = [{"label": choice.label, "options": dict(choice.options)} for choice in doubt.choices]
        outcome = {"question": plainly(doubt.question, folder), "choices": choices}
    except StorageError as error:
        return {"problem": plainly(error, folder) if room is None else NO_STORAGE}
    except RollbookError as error:
        outcome = {"problem": plainly(error, folder), "choices": [_SKIP_BAD] if "--skip-bad" in str(error) else []}
    return outcome | {"sheets": _cells(path, options, stored)}


def _check_size(book: Rollbook, path: Path, options: dict[str, Any], room: int) -> None:
    sessions = book.import_files(path, dry_run=True, **options).sessions
    if len(sessions) > room or sum(session.n for session in sessions) > MOST_STUDENT_ROLLS:
        raise RollbookError(
            f"You can upload {MOST_STUDENT_SESSIONS} sessions in all, and {MOST_STUDENT_ROLLS:,} rolls in one file. "
            "Give this file to your teacher instead."
        )


def _describe(session: ImportedSession) -> dict[str, object]:
    info = session.info
    whose = f" for {info.student}" if info.student else ""
    return {"id": info.id, "outcome": f"{_OUTCOMES[session.status]}{whose}.", "reading": session.reading}


def _cells(path: Path, options: dict[str, Any], stored: Sequence[ImportedSession]) -> list[dict[str, Any]]:
    """The corner of each sheet, with the cells that were read marked."""
    from rollbook.ingest.spreadsheet.preview import covers, preview

    try:
        sheets = preview(path, ReadOptions(sheet=options.get("sheet"), encoding=options.get("encoding")))
    except RollbookError:  # the import has said why already
        return []
    marked = []
    for sheet in sheets:
        ranges = [session.range for session in stored if session.range and session.sheet in (None, sheet.name)]
        read = [[any(covers(cells, row, letter) for cells in ranges) for letter in sheet.columns] for row in sheet.rows]
        marked.append(asdict(sheet) | {"read": read})
    return marked
