"""Pseudonyms, and erasing a student or a class for good."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rollbook.classes import lookup, names
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.errors import UsageError
from rollbook.rolls import RollSession
from rollbook.store import erase as eraser
from rollbook.store import students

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
                warnings=("The file was read with warnings, left out here to hide names.",) if session.warnings else (),
            )
        )
    return hidden


def erase(context: Context, classroom: str | None, student: str | None) -> None:
    if classroom is None and student is None:
        raise UsageError("Say whom to erase, with --class, --student or both.")
    with context.database.changing() as connection:
        found = None if classroom is None else lookup.find_classroom(connection, classroom)
        roster = Roster(connection, found)
        going = roster.students if student is None else [roster.find(student)]
        spellings = {name for one in going for name in [one.name, *eraser.spellings(connection, one.id)]}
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
    eraser.rewrite_files(context.database)


def _any_spelling(spellings: Iterable[str]) -> re.Pattern[str]:
    """Matches each name with or without its accents, either way round, and with any separators."""
    forms = set()
    for name in spellings:
        for words in (re.split(r"[\s,_]+", name), list(names.words(name))):
            forms |= {r"[\W_]*".join(map(re.escape, order)) for order in (words, words[::-1], words[-1:] + words[:-1])}
    longest_first = "|".join(sorted(forms, key=len, reverse=True))
    return re.compile(rf"(?<![^\W_])(?:{longest_first})(?![^\W_])", re.IGNORECASE)
