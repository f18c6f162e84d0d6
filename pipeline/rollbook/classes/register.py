"""Set the sessions to be reported beside the class's register: who is missing, and who shares a partner's rolls."""

from collections.abc import Sequence
from dataclasses import replace

from rollbook.classes import lookup, names, privacy
from rollbook.classes import setup as classes
from rollbook.classes.roster import Roster
from rollbook.classes.sources import Gathered
from rollbook.context import Context
from rollbook.report.classroom.hand_ins import HandIns
from rollbook.results import StudentInfo
from rollbook.rolls import RollSession


def hand_ins(context: Context, found: Gathered, *, pseudonyms: bool) -> HandIns:
    failures = tuple("A file could not be read." if pseudonyms else str(file.error) for file in found.failed)
    if not found.classroom:
        return HandIns(failures=failures)
    with context.database.reading() as connection:
        classroom = lookup.find_classroom(connection, found.classroom)
        info, roster = classes.describe(connection, classroom), Roster(connection, classroom)
    senders = (roster.named_in(file.path.as_posix()) for file in found.failed)
    tried = {students[0].id for students in senders if len(students) == 1}

    def name(student: StudentInfo) -> str:
        return privacy.pseudonym(student.pseudonym) if pseudonyms else names.told_apart(student, info.students)

    without_rolls = [each for each in info.students if each.status == "nothing"]
    return HandIns(
        missing=tuple(name(each) for each in without_rolls if each.id not in tried),
        unread=tuple(name(each) for each in without_rolls if each.id in tried),
        too_few=tuple((name(each), each.n) for each in info.students if each.status == "too few"),
        planned_rolls=info.n,
        failures=failures,
    )


def with_partners(context: Context, found: Gathered) -> Sequence[RollSession]:
    """The sessions, and a copy in the name of each declared partner who handed in nothing of their own."""
    shared = {session.id: session for session in found.sessions if session.partner_group is not None}
    if not (found.classroom and shared):
        return found.sessions
    copies = [
        # The file's name, its headings and the warnings about it may hold the other partner's name.
        replace(session, student=each.name, student_id=each.id, name=each.name, source=None, part="", warnings=())
        for each in classes.show(context, found.classroom).students
        for session in map(shared.get, each.sessions)
        if session and session.student_id != each.id
    ]
    return [*found.sessions, *copies]
