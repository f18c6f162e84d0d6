"""Ways in: a class's code with a name, or a personal code from the teacher."""

import re
import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection

from rollbook.classes import names
from rollbook.classes.counting.replacing import empty_recording
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.errors import RollbookError, UsageError
from rollbook.lesson import access
from rollbook.lesson.recording import USUAL_DICE
from rollbook.lesson.refusals import NotFoundError, NotNowError
from rollbook.rolls import check_planned
from rollbook.store import sessions
from rollbook.store.classrooms import CODE_LETTERS, Classroom
from rollbook.store.live import lessons, seats, tokens
from rollbook.store.live.seats import Seat
from rollbook.store.students import Student

MOST_STUDENTS = 1000
PASS_LENGTH = 10
PASS_LASTS = timedelta(minutes=30)
LESSON_LASTS = timedelta(hours=3)
SHORTEST_ATTEMPT = 32


def join(
    context: Context, code: str, name: str, *, attempt: str = "", held: Sequence[str] = (), lessons_only: bool = False
) -> str:
    """Return a token: a new one, unless the device has `held` this student's before.

    `attempt` is a device's own secret. If the answer is lost, the same attempt gets the same token, where it
    would otherwise find its name taken. With `lessons_only`, a class's code works only if lately shown.
    """
    code = _plain(code)
    repeatable = len(attempt) >= SHORTEST_ATTEMPT
    token = access.digest(f"{attempt} {code} {name}") if repeatable else access.new_secret()
    shown_within = LESSON_LASTS if lessons_only else None
    with context.database.reading() as connection:  # so that wrong codes never hold up rolls
        if tokens.is_valid(connection, access.digest(token), "student"):
            return token
        found = _look_up(connection, code, shown_within)
        own = _held_by_name(connection, found, name, held) if held and isinstance(found, Classroom) else None
        if own and not own[1].removed:
            return own[0]
    with context.database.writing() as connection:
        found = _look_up(connection, code, shown_within)
        if isinstance(found, Classroom):
            access.check_open(found.recording_open)
            # Someone whose session was removed may start again, though their other parts still stand.
            student_id = own[1].student_id if own else _claim_name(connection, found, name).id
            session_id = _start(connection, found, student_id)
        else:
            session_id = found
            tokens.revoke_devices(connection, session_id)
        tokens.add(connection, access.digest(token), "student", session_id)
    return token


def _look_up(connection: Connection, code: str, shown_within: timedelta | None) -> Classroom | int:
    """The class with this code, or the session that this pass opens."""
    found = lessons.with_code(connection, code, shown_within) or tokens.session_of_pass(connection, access.digest(code))
    if not found:
        raise NotFoundError("That code does not work. Check it against your teacher's screen.")
    return found


def _held_by_name(
    connection: Connection, classroom: Classroom, typed: str, held: Sequence[str]
) -> tuple[str, Seat] | None:
    """The first of these tokens that belongs to a student of that name, and its seat."""
    called = {student.id for student in Roster(connection, classroom).called(names.tidy(typed, "Your name"))}
    found = seats.of_tokens(connection, [access.digest(token) for token in held])
    theirs = [
        (token, seat) for token in held if (seat := found.get(access.digest(token))) and seat.student_id in called
    ]
    return theirs[0] if theirs and len(called) == 1 else None


def is_seat_in(context: Context, token: str, code: str) -> bool:
    """Whether this token's session is in the class with that code."""
    with context.database.reading() as connection:
        stored = sessions.get(connection, access.seat_of(connection, access.digest(token)).session_id)
        classroom = lessons.with_code(connection, _plain(code))
    return bool(stored and classroom and stored.classroom_id == classroom.id)


def _plain(code: str) -> str:
    return re.sub("[^A-Z0-9]", "", code.upper())


def _claim_name(connection: Connection, classroom: Classroom, typed: str) -> Student:
    """No message here tells a stranger any name on the roster."""
    name, roster = names.tidy(typed, "Your name"), Roster(connection, classroom)
    called = roster.called(name)
    if any(name in (f"id:{student.id}", student.school_id) and name != student.name for student in called):
        raise UsageError("Type your name, not a number.")
    if len(called) > 1:
        raise NotNowError("Two students in this class have that name. Ask your teacher for a personal code.")
    if called and sessions.of_student(connection, called[0].id):
        other = "" if classroom.has_roster else " If it is someone else, add your last name."
        raise NotNowError(f"That name is in use already. If it is you, ask your teacher to let you back in.{other}")
    if called:
        return called[0]
    if classroom.has_roster:
        raise RollbookError("That name is not on the class list. Type your first and last name, or ask your teacher.")
    if len(roster.students) >= MOST_STUDENTS:
        raise NotNowError(f"This class is full: it has {MOST_STUDENTS:,} students. Tell your teacher.")
    return roster.add(name)


def _start(connection: Connection, classroom: Classroom, student_id: int | None) -> int:
    return sessions.add(connection, empty_recording(classroom.dice or USUAL_DICE), classroom.id, student_id)


def start_alone(context: Context, dice: str, n: int, name: str) -> int:
    """A session with no class, for someone who doubts a die. Returns its id."""
    session = empty_recording(dice, name.strip() and names.tidy(name), check_planned(n))
    with context.database.writing() as connection:
        return sessions.add(connection, session, None, None)


def pass_for_student(context: Context, classroom: Classroom, student_id: int) -> str:
    """A personal code for the student's latest recording, or for a new one."""
    with context.database.writing() as connection:
        student = Roster(connection, classroom).find(f"id:{student_id}")
        own = sessions.of_student(connection, student.id)
        recorded = [
            each.id for each in own if classroom.dice in (None, each.dice) and access.is_recording(connection, each)
        ]
        return _new_pass(connection, recorded[-1] if recorded else _start(connection, classroom, student.id))


def pass_for_session(context: Context, session_id: int) -> str:
    with context.database.writing() as connection:
        stored = sessions.get(connection, session_id)
        if not stored or stored.deleted_at or stored.origin not in ("browser", "manual"):
            raise RollbookError("Only a session that was recorded by hand, and is not removed, can go on.")
        return _new_pass(connection, session_id)


def _new_pass(connection: Connection, session_id: int) -> str:
    code = "".join(secrets.choice(CODE_LETTERS) for _ in range(PASS_LENGTH))
    tokens.add(connection, access.digest(code), "pass", session_id, PASS_LASTS)
    return code
