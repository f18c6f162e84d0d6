"""The teacher's key and students' tokens. Both live in the database, so any server process accepts them."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import Connection

from rollbook.context import Context
from rollbook.lesson.refusals import ClosedError, NotNowError, NotSignedInError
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


def seat_of(connection: Connection, token_digest: str) -> Seat:
    return standing(seats.of_tokens(connection, [token_digest]).get(token_digest))


def standing(seat: Seat | None) -> Seat:
    if not seat:
        raise NotSignedInError("This device is not signed in. Ask your teacher to let you back in.")
    if seat.removed:
        raise NotNowError("Your teacher has removed this session. Ask them to restore it, or join again.")
    return seat


def check_open(recording_open: bool) -> None:
    if not recording_open:
        raise ClosedError("Recording is closed. Ask your teacher to open it.")


def is_recording(connection: Connection, stored: StoredSession) -> bool:
    return stored.origin == "browser" or keyed_rolls.has_keys(connection, stored.id)
