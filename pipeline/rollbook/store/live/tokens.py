"""Secrets, of which only a digest is kept."""

from datetime import timedelta
from typing import Literal

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from rollbook.store.schema import now, sessions, tokens

# A pass is the personal code that lets one student in, once.
Role = Literal["teacher", "student", "pass"]


def add(
    connection: Connection, digest: str, role: Role, session_id: int | None = None, lasts: timedelta | None = None
) -> None:
    connection.execute(delete(tokens).where(tokens.c.expires_at <= now()))
    values = {"digest": digest, "role": role, "session_id": session_id, "expires_at": now() + lasts if lasts else None}
    connection.execute(insert(tokens), values)


def is_valid(connection: Connection, digest: str, role: Role) -> bool:
    return connection.scalar(select(tokens.c.digest).where(*_valid(digest, role))) is not None


def session_of_pass(connection: Connection, digest: str) -> int | None:
    session_id: int | None = connection.scalar(select(tokens.c.session_id).where(*_valid(digest, "pass")))
    return session_id


def is_in_use(connection: Connection, session_id: int) -> bool:
    return connection.scalar(select(tokens.c.digest).where(tokens.c.session_id == session_id).limit(1)) is not None


def move(connection: Connection, session_id: int, to: int) -> None:
    connection.execute(update(tokens).where(tokens.c.session_id == session_id), {"session_id": to})


def point(connection: Connection, digest: str, session_id: int) -> None:
    """Make this student's token reach that session, whether or not it reached one before."""
    connection.execute(delete(tokens).where(tokens.c.digest == digest))
    connection.execute(insert(tokens), {"digest": digest, "role": "student", "session_id": session_id})


def revoke_teachers(connection: Connection) -> None:
    connection.execute(delete(tokens).where(tokens.c.role == "teacher"))


def revoke_devices(connection: Connection, session_id: int) -> None:
    """Cancel every token and pass for this session, and for the other sessions of its student."""
    student = select(sessions.c.student_id).where(sessions.c.id == session_id).scalar_subquery()
    theirs = select(sessions.c.id).where(sessions.c.student_id == student)
    connection.execute(delete(tokens).where((tokens.c.session_id == session_id) | tokens.c.session_id.in_(theirs)))


def _valid(digest: str, role: Role) -> list[ColumnElement[bool]]:
    in_date = tokens.c.expires_at.is_(None) | (tokens.c.expires_at > now())
    return [tokens.c.digest == digest, tokens.c.role == role, in_date]
