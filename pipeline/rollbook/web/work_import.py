"""Import one uploaded file, and say what was read from it, or what has to be settled first."""

import base64
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rollbook.book.rollbook import Rollbook
from rollbook.classes import lookup
from rollbook.classes.hand_ins import HandIn, hand_ins, in_folder
from rollbook.classes.reading import options_for
from rollbook.errors import ChoiceNeededError, DataError, RollbookError, StorageError
from rollbook.ingest.folder import Entry, alone, is_folder, is_hidden, name_within
from rollbook.ingest.spreadsheet.preview import LEGEND, Extent, preview
from rollbook.labs.catalog import builtin_labs
from rollbook.results import ImportedSession
from rollbook.web.wording import NO_STORAGE, dice_in_words, without_place
from rollbook.web.work import Outcome, plainly

MOST_STUDENT_SESSIONS = 20
MOST_STUDENT_ROLLS = 100_000  # in one file
MOST_PILE_BYTES = 100_000_000  # of a zip's spreadsheets, which all go back to the browser
_ROWS = Extent(whole=130, start=20, end=10, places=60)
_COLUMNS = Extent(whole=40, start=12, end=4, places=12)
_FEW_SLIPS = 3
_SKIP_BAD = {"label": "Leave out bad rows", "options": {"skip_bad": True}}
_OUTCOMES = {
    "added": "Stored",
    "unchanged": "Already stored",
    "extended": "New rolls added",
    "replaced": "Stored in place of the earlier version",
}


def unpack(_book: Rollbook, folder: Path, *, path: Path) -> Outcome:
    """A zip's hand-ins. The browser keeps them, and sends each as it does a dropped file."""
    notes: list[str] = []
    files, size = [], 0
    for hand_in in hand_ins([path], notify=notes.append):
        file = {"source": hand_in.source, "author": hand_in.author or ""}
        try:
            with hand_in.opened() as opened:
                if (size := size + opened.stat().st_size) > MOST_PILE_BYTES:
                    limit = f"{MOST_PILE_BYTES / 1e6:g} MB"
                    raise RollbookError(f"Its spreadsheets come to more than {limit}. Unzip it, and drop the folder.")
                files.append(file | {"base64": base64.b64encode(opened.read_bytes()).decode()})
        except DataError as error:
            notes.append(plainly(error, folder))
    return {"files": files, "notes": notes} if files else {"error": "\n".join(notes)}


def choose_in_folder(_book: Rollbook, _folder: Path, *, title: str, paths: Sequence[str]) -> Outcome:
    """Which of a dropped folder's files to send, each by its place in `paths`."""
    notes: list[str] = []
    places = {name: at for at, name in enumerate(map(name_within, paths)) if name.parts and not is_hidden(name)}
    chosen = in_folder(title, [Entry(Path(name), name) for name in sorted(places)], notes.append)
    files = [{"source": each.source, "author": each.author, "at": places[each.entry.name]} for each in chosen]
    return {"files": files, "notes": notes}


def import_upload(
    book: Rollbook,
    folder: Path,
    *,
    path: Path,
    options: dict[str, Any],
    source: str | None = None,
    author: str | None = None,
    room: int | None = None,
) -> Outcome:
    """A file from a pile has a `source` there, and an `author`. `room` is how many sessions a student may add."""
    if is_folder(path):
        return {"problem": f"{path.name}: This is a zip. Unzip it, and upload the spreadsheet that is inside."}
    given: Any = HandIn(alone(path), source or path.name, author) if author else path
    try:
        if room is not None:
            _check_size(book, path, options, room)
        (file,) = book.import_files(given, **options).files
        outcome: Outcome = {
            "sessions": [_describe(session, folder) for session in file.sessions],
            "notes": [plainly(warning, folder) for warning in file.warnings],
        }
    except ChoiceNeededError as doubt:
        choices = [{"label": dice_in_words(choice.label), "options": dict(choice.options)} for choice in doubt.choices]
        outcome = {"question": plainly(doubt.question, folder), "choices": choices}
    except StorageError as error:
        problem = plainly(without_place(error, book.location), folder) if room is None else NO_STORAGE
        return {"problem": problem, "may_pass": True}
    except RollbookError as error:
        skippable = isinstance(error, DataError) and error.skippable
        is_misfit = isinstance(error, DataError) and (not skippable or len(error.problems) > _FEW_SLIPS)
        problem = plainly(error, folder) + (_lab_in_doubt(options) if is_misfit else "")
        outcome = {"problem": problem, "choices": [_SKIP_BAD] if skippable else []}
    return outcome | _marked(book, path, options)


def _lab_in_doubt(options: dict[str, Any]) -> str:
    """A good file looks bad when it is read for another lab."""
    if options.get("classroom") or not (lab := builtin_labs().get(options.get("lab", ""))):
        return ""
    return f"\nIt was read for the lab “{lab.title}”. If it is another lab's, choose that under “The lab”."


def _check_size(book: Rollbook, path: Path, options: dict[str, Any], room: int) -> None:
    sessions = book.import_files(path, dry_run=True, **options).sessions
    if len(sessions) > room or sum(session.n for session in sessions) > MOST_STUDENT_ROLLS:
        raise RollbookError(
            f"You can upload {MOST_STUDENT_SESSIONS} sessions in all, and {MOST_STUDENT_ROLLS:,} rolls in one file. "
            "Give this file to your teacher instead."
        )


def _describe(session: ImportedSession, folder: Path) -> dict[str, object]:
    info = session.info
    whose = f" for {info.student}" if info.student else ""
    outcome = f"{_OUTCOMES[session.status]}{whose}."
    return {"id": info.id, "outcome": outcome, "reading": plainly(session.reading, folder)}


def _marked(book: Rollbook, path: Path, options: dict[str, Any]) -> Outcome:
    try:
        found = lookup.peek_classroom(book._context.database, options.get("classroom"))
        reading = options_for(options, found.dice, found.game) if found else options_for(options, None)
        sheets = preview(path, reading, _ROWS, _COLUMNS)
    except RollbookError:  # the import has said why already
        return {"sheets": []}
    legend = [
        {"role": role.value, "name": role.name.lower(), "mark": mark, "meaning": meaning}
        for role, (mark, meaning) in LEGEND.items()
    ]
    return {"sheets": list(map(asdict, sheets)), "legend": legend}
