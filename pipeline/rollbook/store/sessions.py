"""Sessions: storing one, finding them, and loading them with their rolls."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, bindparam, func, insert, select, update

from rollbook.dice import Dice
from rollbook.notices import from_stored, to_stored
from rollbook.rolls import Origin, Rolls, RollSession
from rollbook.store import rolls as roll_store
from rollbook.store.class_labs import part_for
from rollbook.store.schema import (
    LARGEST_ID,
    classrooms,
    corrections,
    now,
    predictions,
    rolls,
    sessions,
    students,
    tallies,
)

STANDING = sessions.c.deleted_at.is_(None)


@dataclass(frozen=True)
class StoredSession:
    """Everything about a session but its rolls."""

    id: int
    name: str
    dice: str
    n: int
    origin: Origin
    student: str | None
    student_id: int | None
    partner_group: int | None
    classroom: str | None
    classroom_id: int | None
    is_tally: bool
    ordered: bool
    rolled_with: str | None
    seed: int | None
    planned_rolls: int | None
    game: str | None
    source: str | None
    source_key: str | None
    part: str
    handed_in_as: str | None
    imported_rolls: int | None
    imported_digest: str | None
    skipped: int
    corrections: int
    warnings: list[Any]  # as `notices.to_stored` gives them
    recorded_at: datetime
    deleted_at: datetime | None
    replaced_by: int | None
    identity: str | None
    by_student: bool
    removals: int  # rolls that a correction took out
    last_correction: int  # the id of the latest change to its rolls, or 0
    trial: str  # what it counts as: the race, for a race's single rolls, and otherwise `dice`


STANDING_ROWS = select(func.count()).where(rolls.c.session_id == sessions.c.id, ~rolls.c.removed)
_TALLIED = select(func.coalesce(func.sum(tallies.c.times), 0)).where(tallies.c.session_id == sessions.c.id)
_CORRECTED = select(func.count(corrections.c.place.distinct())).where(
    corrections.c.session_id == sessions.c.id, corrections.c.field.in_(["roll", "count"])
)
_LAST_CORRECTION = select(func.coalesce(func.max(corrections.c.id), 0)).where(
    corrections.c.session_id == sessions.c.id, corrections.c.place.is_not(None)
)
_REMOVALS = select(func.count(corrections.c.place.distinct())).where(
    corrections.c.session_id == sessions.c.id, corrections.c.field == "roll", corrections.c.new.is_(None)
)
_DERIVED = {
    "trial": sessions.c.dice.label("trial"),
    "removals": _REMOVALS.scalar_subquery(),
    "last_correction": _LAST_CORRECTION.scalar_subquery(),
    "n": STANDING_ROWS.scalar_subquery() + _TALLIED.scalar_subquery(),
    "corrections": _CORRECTED.scalar_subquery(),
    "student": students.c.name,
    "partner_group": students.c.partner_group,
    "classroom": classrooms.c.name,
    "planned_rolls": func.coalesce(sessions.c.planned_rolls, classrooms.c.planned_rolls),
}
_FIELDS = [each.name for each in fields(StoredSession)]
_SELECT = (
    select(*(_DERIVED[name] if name in _DERIVED else sessions.c[name] for name in _FIELDS))
    .add_columns(classrooms.c.game, classrooms.c.dice)
    .select_from(sessions)
    .outerjoin(students, students.c.id == sessions.c.student_id)
    .outerjoin(classrooms, classrooms.c.id == sessions.c.classroom_id)
    .order_by(sessions.c.id)
)
# Built once: a class runs these for each student, and building one takes longer than running it.
_BY_ID = _SELECT.where(sessions.c.id == bindparam("id"))
_BY_STUDENT = _SELECT.where(STANDING, sessions.c.student_id == bindparam("id"))
_BY_PARTNERS = _SELECT.where(STANDING, students.c.partner_group == bindparam("id"))
_BY_CLASS = _SELECT.where(STANDING, sessions.c.classroom_id == bindparam("id"))
_CLAIMS = (
    select(predictions.c.claim).where(predictions.c.session_id == bindparam("id")).order_by(predictions.c.position)
)
_INSERT = insert(sessions).returning(sessions.c.id)


def add(
    connection: Connection, session: RollSession, classroom_id: int | None, student_id: int | None, **columns: object
) -> int:
    """Store a session with its rolls and predictions, and return its id."""
    values = {
        "classroom_id": classroom_id,
        "student_id": student_id,
        "name": session.name,
        "dice": str(session.dice),
        "origin": session.origin,
        "is_tally": session.rolls.totals is None,
        "ordered": session.rolls.ordered,
        "rolled_with": session.rolled_with,
        "seed": session.seed,
        "planned_rolls": session.planned_rolls,
        "game": session.game,
        "source": session.source,
        "part": session.part,
        "identity": session.identity,
        "skipped": session.skipped,
        "warnings": list(map(to_stored, session.warnings)),
    }
    session_id: int = connection.execute(_INSERT, values | columns).scalar_one()
    if session.predictions:
        set_predictions(connection, session_id, session.predictions)
    roll_store.write(connection, session_id, session.rolls)
    return session_id


def claims(connection: Connection, session_id: int) -> tuple[str, ...]:
    return tuple(connection.scalars(_CLAIMS, {"id": session_id}))


def set_predictions(connection: Connection, session_id: int, claims: Sequence[str]) -> None:
    connection.execute(predictions.delete().where(predictions.c.session_id == session_id))
    for position, claim in enumerate(claims, 1):
        connection.execute(insert(predictions), {"session_id": session_id, "position": position, "claim": claim})


def change(connection: Connection, session_id: int, **columns: object) -> None:
    connection.execute(update(sessions).where(sessions.c.id == session_id), columns)


def set_aside(connection: Connection, session_id: int, replaced_by: int | None = None) -> None:
    """Delete a session in the way that can be undone."""
    change(connection, session_id, deleted_at=now(), replaced_by=replaced_by)


def where(connection: Connection, *conditions: ColumnElement[bool]) -> list[StoredSession]:
    return _found(connection, _SELECT.where(*conditions))


def _found(connection: Connection, query: Executable, **values: int) -> list[StoredSession]:
    return [_in_class(row, game, dice) for *row, game, dice in connection.execute(query, values)]


def _in_class(row: Sequence[Any], game: str | None, dice: str | None) -> StoredSession:
    """A session with no lab of its own has its class's, if it belongs to it. The class may have changed the track."""
    own = dict(zip(_FIELDS, row, strict=True))
    if own["game"] in (None, game) and (part := part_for(game, dice, own["dice"], own["ordered"])):
        own.update(game=game, trial=part)
    else:
        own["trial"] = part_for(own["game"], None, own["dice"], own["ordered"]) or own["dice"]
    return StoredSession(**own)


def get(connection: Connection, session_id: int) -> StoredSession | None:
    found = _found(connection, _BY_ID, id=session_id) if 0 < session_id <= LARGEST_ID else []
    return found[0] if found else None


def listed(connection: Connection, classroom_id: int | None = None, *, deleted: bool = False) -> list[StoredSession]:
    """One class's sessions, or everyone's."""
    if classroom_id and not deleted:
        return _found(connection, _BY_CLASS, id=classroom_id)
    in_class = [] if classroom_id is None else [sessions.c.classroom_id == classroom_id]
    return where(connection, ~STANDING if deleted else STANDING, *in_class)


def from_source_or_equal(
    connection: Connection, classroom_id: int | None, source_key: str, digests: Sequence[str]
) -> list[StoredSession]:
    """The class's sessions that came from this file, or from one with the same rolls."""
    either = (sessions.c.source_key == source_key) | sessions.c.imported_digest.in_(digests)
    return where(connection, STANDING, sessions.c.classroom_id == classroom_id, either)


def of_student(connection: Connection, student_id: int) -> list[StoredSession]:
    return _found(connection, _BY_STUDENT, id=student_id)


def of_partners(connection: Connection, partner_group: int) -> list[StoredSession]:
    return _found(connection, _BY_PARTNERS, id=partner_group)


def replaced_by(connection: Connection, session_id: int) -> list[StoredSession]:
    return where(connection, sessions.c.replaced_by == session_id)


def load_rolls(connection: Connection, stored: StoredSession) -> Rolls:
    dice = Dice.parse(stored.dice)
    if stored.is_tally:
        return roll_store.read_tally(connection, stored.id, dice)
    return roll_store.read_listed(connection, stored.id, dice, ordered=stored.ordered)


def load(connection: Connection, stored: StoredSession) -> RollSession:
    return RollSession(
        name=stored.name,
        rolls=load_rolls(connection, stored),
        origin=stored.origin,
        id=stored.id,
        student=stored.student,
        student_id=stored.student_id,
        partner_group=stored.partner_group,
        classroom=stored.classroom,
        source=stored.source,
        part=stored.part,
        rolled_with=stored.rolled_with,
        seed=stored.seed,
        planned_rolls=stored.planned_rolls,
        recorded_at=stored.recorded_at.replace(tzinfo=UTC),
        predictions=claims(connection, stored.id),
        game=stored.game,
        skipped=stored.skipped,
        corrections=stored.corrections,
        warnings=tuple(map(from_stored, stored.warnings)),
    )


def is_standing(connection: Connection, session_id: int) -> bool:
    """Whether the session is there and not deleted, without counting its rolls."""
    return connection.scalar(select(sessions.c.id).where(sessions.c.id == session_id, STANDING)) is not None
