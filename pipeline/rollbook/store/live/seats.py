"""A seat is what a student's token reaches: one session, under its class's rules."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, false, func, select, true

from rollbook.rolls import Origin
from rollbook.store.schema import classrooms, corrections, predictions, rolls, sessions, tokens
from rollbook.store.sessions import STANDING, STANDING_ROWS


@dataclass
class Seat:
    session_id: int
    student_id: int | None
    dice: str
    class_dice: str | None
    origin: Origin
    seed: int | None
    removed: bool
    recording_open: bool
    allows_virtual: bool
    last_position: int
    n: int  # rolls that stand


_LAST_POSITION = select(func.coalesce(func.max(rolls.c.position), 0)).where(rolls.c.session_id == sessions.c.id)
_SEATS = (
    select(
        tokens.c.digest,
        sessions.c.id,
        sessions.c.student_id,
        sessions.c.dice,
        classrooms.c.dice,
        sessions.c.origin,
        sessions.c.seed,
        sessions.c.deleted_at.is_not(None),
        func.coalesce(classrooms.c.recording_open, true()),
        func.coalesce(classrooms.c.allows_virtual, false()),
        _LAST_POSITION.scalar_subquery(),
        STANDING_ROWS.scalar_subquery(),
    )
    .join_from(tokens, sessions, sessions.c.id == tokens.c.session_id)
    .outerjoin(classrooms, classrooms.c.id == sessions.c.classroom_id)
    .where(tokens.c.role == "student", tokens.c.digest.in_(bindparam("digests", expanding=True)))
)
_SET_ASIDE = select(sessions.c.dice).where(sessions.c.student_id == bindparam("id"), sessions.c.by_student, ~STANDING)
_FIRST_CLAIMS = select(predictions.c.session_id, predictions.c.claim).where(
    predictions.c.session_id.in_(bindparam("ids", expanding=True)), predictions.c.position == 1
)


def of_tokens(connection: Connection, digests: Collection[str]) -> dict[str, Seat]:
    """Tokens of the same session share one Seat."""
    by_session: dict[int, Seat] = {}
    found: Sequence[Sequence[Any]] = connection.execute(_SEATS, {"digests": list(digests)}).all()
    return {row[0]: by_session.setdefault(row[1], Seat(*row[1:])) for row in found}


def dice_set_aside(connection: Connection, student_id: int | None) -> set[str]:
    """The dice of the student's uploads that were withdrawn, replaced or removed."""
    return set(connection.scalars(_SET_ASIDE, {"id": student_id}))


def first_claims(connection: Connection, session_ids: Sequence[int]) -> dict[int, str]:
    return {row.session_id: row.claim for row in connection.execute(_FIRST_CLAIMS, {"ids": session_ids})}


def count_corrections(connection: Connection, session_id: int, field: str) -> int:
    made = select(func.count()).where(corrections.c.session_id == session_id, corrections.c.field == field)
    return connection.execute(made).scalar_one()


def count_uploads(connection: Connection, student_id: int) -> int:
    made = select(func.count()).where(sessions.c.student_id == student_id, sessions.c.origin == "spreadsheet")
    return connection.execute(made).scalar_one()
