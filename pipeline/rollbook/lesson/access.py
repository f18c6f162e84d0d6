"""The teacher's key and students' tokens. Both live in the database, so any server process accepts them."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import Connection

from rollbook.context import Context
from rollbook.lesson.refusals import NotNowError, NotSignedInError
from rollbook.store import sessions
from rollbook.store.live import seats, tokens
from rollbook.store.live.seats import Seat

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
        raise NotNowError("Recording is closed. Ask your teacher to open it.")


def has_old_dice(seat: Seat) -> bool:
    """Whether the teacher changed the class's dice between this student's joining and their first roll."""
    return not seat.last_position and seat.class_dice not in (None, seat.dice)


def follow_class_dice(connection: Connection, seat: Seat) -> None:
    if seat.class_dice and has_old_dice(seat):
        seat.dice = seat.class_dice
        sessions.change(connection, seat.session_id, dice=seat.dice, name=f"recorded {seat.dice}")
        sessions.set_predictions(connection, seat.session_id, [])
