"""Sessions that came in with no class, on their way into one."""

from contextlib import suppress
from pathlib import PurePosixPath

from rollbook.classes import lookup
from rollbook.classes.hand_ins import name_from_file
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.errors import ChoiceNeededError
from rollbook.results import SessionInfo
from rollbook.store import students


def student_for(context: Context, session: SessionInfo, classroom: str) -> str:
    """Whose it is in that class, matched as a hand-in would be. "" if that is in doubt, for the teacher to say."""
    with context.database.reading() as connection:
        roster = Roster(connection, lookup.find_classroom(connection, classroom))
        if not roster.has_roster:
            return session.student if session.student and len(roster.called(session.student)) < 2 else ""
        path = session.source or ""
        if written := session.student or (path and name_from_file(PurePosixPath(path).stem)):
            with suppress(ChoiceNeededError):
                return f"id:{roster.match(written, from_file_name=not session.student, path=path).id}"
    return ""


def forget_those_moved(context: Context) -> None:
    """Else the name would outlive an erasure of the class."""
    with context.database.writing() as connection:
        students.drop_classless_without_sessions(connection)
