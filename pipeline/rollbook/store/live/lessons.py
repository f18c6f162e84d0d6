"""A class as its board sees it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import BindParameter, Connection, bindparam, func, select

from rollbook.store import classrooms as classroom_store
from rollbook.store.classrooms import Classroom
from rollbook.store.schema import classrooms, now, rolls
from rollbook.store.schema import tallies as tallied

_CHUNK = 5000
_IDS: BindParameter[int] = bindparam("ids", expanding=True)
_COUNTS = (
    select(rolls.c.session_id, rolls.c.total, func.count())
    .where(rolls.c.session_id.in_(_IDS), ~rolls.c.removed)
    .group_by(rolls.c.session_id, rolls.c.total)
    .union_all(select(tallied).where(tallied.c.session_id.in_(_IDS), tallied.c.times > 0))
)


def with_code(connection: Connection, code: str, shown_within: timedelta | None = None) -> Classroom | None:
    recent = [classrooms.c.shown_at > now() - shown_within] if shown_within else []
    return next(iter(classroom_store.where(connection, classrooms.c.code == code, *recent)), None)


def mark_shown(connection: Connection, classroom_id: int) -> None:
    classroom_store.change(connection, classroom_id, shown_at=now())


def tallies(connection: Connection, session_ids: Sequence[int]) -> dict[int, dict[int, int]]:
    """Each session's counts. The database does the counting, so no roll is loaded."""
    counts: dict[int, dict[int, int]] = defaultdict(dict)
    for start in range(0, len(session_ids), _CHUNK):
        for session_id, total, times in connection.execute(_COUNTS, {"ids": session_ids[start : start + _CHUNK]}):
            counts[session_id][total] = times
    return counts
