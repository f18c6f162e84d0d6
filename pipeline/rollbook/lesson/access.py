"""The teacher's key and students' tokens. Both live in the database, so any server process accepts them."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import Connection

from rollbook.classes import lookup
from rollbook.classes.counting import replacing
from rollbook.context import Context
from rollbook.lesson.refusals import ClosedError, NotNowError, NotSignedInError
from rollbook.store import sessions
from rollbook.store.live import keyed_rolls, seats, tokens
from rollbook.store.live.seats import Seat
from rollbook.store.sessions import StoredSession

TEACHER_KEY_LASTS = timedelta(days=90)


def new_secret() -> str:
    return secrets.token_hex(20)


def digest(secret: str) -> str:
    """Secrets are random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_teacher_key(context: Context, *, cancel_others: bool = False) -> str:
    key = new_secret()
    with context.database.writing() as connection:
        if cancel_others:
            tokens.revoke_teachers(connection)
        tokens.add(connection, digest(key), "teacher", lasts=TEACHER_KEY_LASTS)
    return key


def is_teacher(context: Context, key: str) -> bool:
    with context.database.reading() as connection:
        return tokens.is_valid(connection, digest(key), "teacher")


def find_seat(connection: Connection, token: str) -> Seat:
    return standing(seats.of_tokens(connection, [digest(token)]).get(digest(token)))


def standing(seat: Seat | None) -> Seat:
    if not seat:
        raise NotSignedInError("This device is not signed in. Ask your teacher to let you back in.")
    if seat.removed:
        raise NotNowError("Your teacher has removed this session. Ask them to restore it, or join again.")
    return seat


def check_open(recording_open: bool) -> None:
    if not recording_open:
        raise ClosedError("Recording is closed. Ask your teacher to open it.")


def has_old_dice(seat: Seat) -> bool:
    """Whether the teacher has changed the class's dice since this recording began."""
    return seat.class_dice not in (None, seat.dice)


def follow_class_dice(connection: Connection, seat: Seat) -> None:
    """A recording with no roll yet takes the class's new dice."""
    if seat.class_dice and has_old_dice(seat) and not seat.last_position:
        seat.dice = seat.class_dice
        sessions.change(connection, seat.session_id, dice=seat.dice, name=f"recorded {seat.dice}")
        sessions.set_predictions(connection, seat.session_id, [])


def seat_with_class_dice(connection: Connection, token: str) -> Seat:
    """Rolls of the old dice stay as they are, and the device moves to a recording with the class's."""
    seat = find_seat(connection, token)
    follow_class_dice(connection, seat)
    if not (seat.class_dice and has_old_dice(seat)):
        return seat
    old = lookup.find_session(connection, seat.session_id)
    own = sessions.of_student(connection, seat.student_id) if seat.student_id else []
    # The teacher may have changed the dice back.
    earlier = [each.id for each in own if each.dice == seat.class_dice and is_recording(connection, each)]
    fresh = replacing.empty_recording(seat.class_dice)
    going_on = earlier[-1] if earlier else sessions.add(connection, fresh, old.classroom_id, old.student_id)
    tokens.move(connection, old.id, going_on)
    return find_seat(connection, token)


def is_recording(connection: Connection, stored: StoredSession) -> bool:
    return stored.origin == "browser" or keyed_rolls.has_keys(connection, stored.id)
