"""A class as its board sees it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from sqlalchemy import BindParameter, Connection, bindparam, func, select, update

from rollbook.store import classrooms as classroom_store
from rollbook.store.classrooms import Classroom
from rollbook.store.schema import classrooms, now, predictions, rolls, sessions
from rollbook.store.schema import tallies as tallied

_CHUNK = 5000
_IDS: BindParameter[int] = bindparam("ids", expanding=True)
_COUNTS = (
    select(rolls.c.session_id, rolls.c.total, func.count())
    .where(rolls.c.session_id.in_(_IDS), ~rolls.c.removed)
    .group_by(rolls.c.session_id, rolls.c.total)
    .union_all(select(tallied).where(tallied.c.session_id.in_(_IDS), tallied.c.times > 0))
)
_AFTER = (
    select(rolls.c.session_id, rolls.c.position, rolls.c.total)
    .where(rolls.c.session_id.in_(_IDS), rolls.c.position > bindparam("after"), ~rolls.c.removed)
    .order_by(rolls.c.session_id, rolls.c.position)
)
_IN_CLASS = sessions.c.classroom_id == bindparam("classroom")
_CLAIMS = select(predictions.c.session_id, predictions.c.claim).join(sessions).where(_IN_CLASS)
_AT_SIGNAL = select(sessions.c.id, sessions.c.rolls_at_signal).where(_IN_CLASS, sessions.c.rolls_at_signal > 0)
_MARK_SIGNAL = update(sessions).where(sessions.c.id == bindparam("session")).values(rolls_at_signal=bindparam("n"))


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


def rolls_after(connection: Connection, positions: Mapping[int, int]) -> Iterator[tuple[int, int, int]]:
    """The session, position and total of each roll that stands after its session's given position, in order."""
    alike = defaultdict(list)
    for session_id, position in positions.items():
        alike[position].append(session_id)
    for position, ids in alike.items():
        for start in range(0, len(ids), _CHUNK):
            yield from connection.execute(_AFTER, {"ids": ids[start : start + _CHUNK], "after": position}).all()


def claims(connection: Connection, classroom_id: int) -> dict[int, list[str]]:
    """Each session's predictions."""
    found = defaultdict(list)
    for session_id, claim in connection.execute(_CLAIMS, {"classroom": classroom_id}).all():
        found[session_id].append(claim)
    return dict(found)


def rolls_at_signal(connection: Connection, classroom_id: int) -> dict[int, int]:
    return {row[0]: row[1] for row in connection.execute(_AT_SIGNAL, {"classroom": classroom_id}).all()}


def mark_signal(connection: Connection, lengths: Mapping[int, int]) -> None:
    connection.execute(_MARK_SIGNAL, [{"session": session_id, "n": n} for session_id, n in lengths.items()])
