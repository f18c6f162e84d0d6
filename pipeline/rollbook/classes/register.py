"""Set the sessions to be reported beside the class's register: who is missing, and who shares a partner's rolls."""

from collections.abc import Sequence

from rollbook.classes import lookup, names, overview, privacy
from rollbook.classes.counting import runs
from rollbook.classes.counting.count import ClassCount
from rollbook.classes.roster import Roster
from rollbook.classes.sources import Gathered
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.report.classroom.hand_ins import HandIns
from rollbook.results import StudentInfo
from rollbook.rolls import RollSession
from rollbook.words import joined


def hand_ins(context: Context, found: Gathered, *, pseudonyms: bool) -> HandIns:
    failures = tuple("A file could not be read." if pseudonyms else str(file.error) for file in found.failed)
    if not found.classroom:
        return HandIns(failures=failures)
    with context.database.reading() as connection:
        classroom = lookup.find_classroom(connection, found.classroom)
        info, roster = overview.describe(connection, classroom, context.memo), Roster(connection, classroom)
    senders = (roster.named_in(file.path.as_posix()) for file in found.failed)
    tried = {students[0].id for students in senders if len(students) == 1}

    def name(student: StudentInfo) -> str:
        return privacy.pseudonym(student.pseudonym) if pseudonyms else names.told_apart(student, info.students)

    def shortfall(student: StudentInfo) -> tuple[str, int]:
        """The plan is for each part, so every part that is behind is named. The number is of the furthest behind."""
        if len(student.parts) < 2:
            return name(student), student.n
        fewest = min(student.parts.values())
        short = {Dice.parse(part).title: n for part, n in student.parts.items() if n == fewest or n < (info.n or 0)}
        others = [f"{n:,} for {title}; " for title, n in short.items() if n > fewest]
        furthest = joined(title for title, n in short.items() if n == fewest)
        return f"{name(student)} ({''.join(others)}{'fewest for ' if others else ''}{furthest})", fewest

    without_rolls = [each for each in info.students if each.status == "nothing"]
    return HandIns(
        missing=tuple(name(each) for each in without_rolls if each.id not in tried),
        unread=tuple(name(each) for each in without_rolls if each.id in tried),
        too_few=tuple(shortfall(each) for each in info.students if each.status == "too few"),
        planned_rolls=info.n,
        failures=failures,
        overlaps=tuple(
            "Sessions {} and {} look alike.".format(*each.sessions) if pseudonyms else each.text
            for each in info.attention
            if each.kind != "no student"
        ),
    )


def with_partners(context: Context, found: Gathered) -> Sequence[RollSession]:
    """For a whole class, one session for each student: all the runs that count for them, a partner's included."""
    if not found.classroom:
        return found.sessions
    with context.database.reading() as connection:
        count = ClassCount(connection, lookup.find_classroom(connection, found.classroom), context.memo)
        in_class = {stored.id for stored in count.sessions}
        each = runs.by_student(connection, count, found.sessions)
        return [*each, *(session for session in found.sessions if session.id not in in_class)]
