"""Sessions that came in with no class, on their way into one."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from rollbook.classes import downloads, lookup
from rollbook.classes.counting.changes import listed
from rollbook.classes.hand_ins import name_from_file
from rollbook.classes.owners import person_in
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.errors import ChoiceNeededError
from rollbook.store import students
from rollbook.store.class_labs import part_for
from rollbook.store.sessions import StoredSession


def still_classless(context: Context, ids: Sequence[int]) -> list[StoredSession]:
    """Another tab may have given some already."""
    with context.database.reading() as connection:
        found = [lookup.find_session(connection, each) for each in dict.fromkeys(ids)]
    return [session for session in found if not session.classroom]


def warning_about(context: Context, given: Sequence[StoredSession], classroom: str) -> str:
    """Names those that are not of the class's lab. "" if all are."""
    with context.database.reading() as connection:
        found = lookup.find_classroom(connection, classroom)
    other = [
        f"“{each.name}” ({each.dice})"
        for each in given
        if found.dice and not part_for(found.game, found.dice, each.dice, each.ordered)
    ]
    return f"{classroom} uses other dice, so {listed(other)} will not count there." if other else ""


def student_for(context: Context, session: StoredSession, classroom: str) -> str:
    """Whose it is in that class, matched as a hand-in would be. "" if that is in doubt, for the teacher to say."""
    with context.database.writing() as connection:
        roster = Roster(connection, lookup.find_classroom(connection, classroom))
        path, by_file = session.source or "", name_from_file(PurePosixPath(session.source or "").stem)
        sender = downloads.sender(session.handed_in_as or "")
        if sender and sender.may_be(session.student or ""):
            written, from_file_name = session.handed_in_as, True  # its number tells namesakes apart
        elif session.student or not path:
            written, from_file_name = session.student, False
        else:
            written, from_file_name = by_file if roster.has_roster else person_in(by_file), True
        try:
            return f"id:{roster.match(written, from_file_name=from_file_name, path=path).id}" if written else ""
        except ChoiceNeededError:
            return ""


def forget_those_moved(context: Context) -> None:
    """Else the name would outlive an erasure of the class."""
    with context.database.writing() as connection:
        students.drop_classless_without_sessions(connection)
