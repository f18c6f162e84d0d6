"""Pseudonyms, and erasing a student or a class for good."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from rollbook.classes import lookup, names
from rollbook.classes.counting.count import ClassCount
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.errors import StorageError, UsageError
from rollbook.rolls import RollSession
from rollbook.store import dated_copies, students
from rollbook.store import erase as eraser
from rollbook.store import sessions as session_store
from rollbook.store.live import tokens
from rollbook.store.students import Student

ERASED = "(erased)"


def pseudonym(code: str) -> str:
    return f"Student {code}"


def with_pseudonyms(context: Context, sessions: Sequence[RollSession]) -> list[RollSession]:
    """The same rolls without any text that a person typed, since any of it may hold a name."""
    codes: dict[int | str, str] = {}
    if stored := {session.student_id for session in sessions if session.student_id}:
        with context.database.reading() as connection:
            codes = {student_id: students.get(connection, student_id).pseudonym for student_id in stored}
    hidden = []
    for number, session in enumerate(sessions, 1):
        who = session.student_id or session.student
        hidden.append(
            replace(
                session,
                name=f"session {session.id or number}",
                student=pseudonym(codes.setdefault(who, str(len(codes) + 1))) if who else None,
                source=None,
                part="",
                rolled_with=None,
                runs=tuple(RollSession("run", run.rolls, run.origin, seed=run.seed) for run in session.runs),
                warnings=("The file was read with warnings, left out here to hide names.",) if session.warnings else (),
            )
        )
    return hidden


def erase(context: Context, classroom: str | None, student: str | None, *, finish: bool = False) -> None:
    if classroom is None and student is None:
        if not finish:
            raise UsageError("Say whom to erase, with --class, --student or both.")
        eraser.rewrite_files(context.database)
        _remove_backups(context)
        return
    notes: list[str] = []
    with eraser.erasing(context.database) as connection:
        found = None if classroom is None else lookup.find_classroom(connection, classroom)
        roster = Roster(connection, found)
        going = roster.students if student is None else [roster.find(student)]
        spellings = {name for one in going for name in [one.name, *eraser.spellings(connection, one.id)]}
        if student is not None and found:
            notes = _leave_log_to_partners(connection, ClassCount(connection, found), going[0])
        for one in going:
            eraser.delete_student(connection, one.id)
        if student is None and found:
            eraser.delete_classroom(connection, found.id)
            spellings.add(found.name)
        pattern = _any_spelling(spellings)
        # Another student's own name stays, even if it is the same or contains it.
        eraser.blot_out(
            connection, lambda text, owner: text if owner and pattern.search(owner) else pattern.sub(ERASED, text)
        )
    _remove_backups(context)
    for note in notes:
        context.notify(note)


def _remove_backups(context: Context) -> None:
    """Those that the app keeps. It then makes a new one."""
    try:
        if context.database.path:
            dated_copies.remove(context.database.path)
    except OSError as error:
        raise StorageError(
            f"The rows are erased, but the name is still in a backup that cannot be deleted ({error.strerror}). "
            f"Delete {error.filename} yourself."
        ) from error


def _leave_log_to_partners(connection: Connection, count: ClassCount, going: Student) -> list[str]:
    """The rolls that partners share are theirs too, so those stay, with nothing of the erased student's on them."""
    partners = count.partners(going)
    copied = {each.kept.id for each in count.likenesses if not each.needs_choice and each.other.n == each.kept.n}
    shared = [
        stored
        for stored in count.runs(going)
        if partners and stored.student_id == going.id and (stored.corrections or stored.id not in copied)
    ]
    for stored in shared:
        tokens.revoke_devices(connection, stored.id)
    for stored in shared:
        labels = dict.fromkeys(["source", "source_key", "handed_in_as"]) | {"part": "", "warnings": []}
        session_store.change(connection, stored.id, student_id=partners[0].id, name="shared log", **labels)
        session_store.set_predictions(connection, stored.id, [])
    return [f"The rolls shared with {partners[0].name} stay, in that student's name."] if shared else []


def _any_spelling(spellings: Iterable[str]) -> re.Pattern[str]:
    """Matches each name with or without its accents, either way round, and with any separators."""
    forms = set()
    for name in spellings:
        for words in (re.split(r"[\s,_]+", name), list(names.words(name))):
            forms |= {r"[\W_]*".join(map(re.escape, order)) for order in (words, words[::-1], words[-1:] + words[:-1])}
    longest_first = "|".join(sorted(forms, key=len, reverse=True))
    return re.compile(rf"(?<![^\W_])(?:{longest_first})(?![^\W_])", re.IGNORECASE)
