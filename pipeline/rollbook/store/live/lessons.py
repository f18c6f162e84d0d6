"""A class as its board sees it."""

from collections import defaultdict
from datetime import timedelta

from sqlalchemy import Connection, func, select

from rollbook.store import classrooms as classroom_store
from rollbook.store.classrooms import Classroom
from rollbook.store.schema import classrooms, now, rolls, sessions, tallies
from rollbook.store.sessions import STANDING


def with_code(connection: Connection, code: str, shown_within: timedelta | None = None) -> Classroom | None:
    recent = [classrooms.c.shown_at > now() - shown_within] if shown_within else []
    return next(iter(classroom_store.where(connection, classrooms.c.code == code, *recent)), None)


def mark_shown(connection: Connection, classroom_id: int) -> None:
    classroom_store.change(connection, classroom_id, shown_at=now())


def tallies_of(connection: Connection, classroom_id: int) -> dict[int, dict[int, int]]:
    """Every standing session's counts. The database does the counting, so no roll is loaded."""
    ids = select(sessions.c.id).where(sessions.c.classroom_id == classroom_id, STANDING)
    counted = (
        select(rolls.c.session_id, rolls.c.total, func.count())
        .where(rolls.c.session_id.in_(ids), ~rolls.c.removed)
        .group_by(rolls.c.session_id, rolls.c.total)
    )
    tallied = select(tallies).where(tallies.c.session_id.in_(ids), tallies.c.times > 0)
    counts: dict[int, dict[int, int]] = defaultdict(dict)
    for session_id, total, times in connection.execute(counted.union_all(tallied)).all():
        counts[session_id][total] = times
    return counts
