"""A session's rolls: written and read in bulk, or one at a time."""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Row, Select, bindparam, func, insert, select, text, update

from rollbook.dice import Dice
from rollbook.rolls import NO_FACE, Roll, Rolls
from rollbook.store import packed
from rollbook.store.schema import corrections, roll_keys, rolls, tallies

_CHUNK = 50_000

# One statement for many rolls is several times faster than one each. They are sent as [[total, faces], ...].
_INSERT_MANY = {
    "sqlite": text("""
        INSERT INTO rolls (session_id, position, total, faces)
        SELECT :session_id, :last + key + 1, json_extract(value, '$[0]'), json_extract(value, '$[1]')
        FROM json_each(:rolls)"""),
    "postgresql": text("""
        INSERT INTO rolls (session_id, position, total, faces)
        SELECT :session_id, :last + number, CAST(roll ->> 0 AS int), roll ->> 1
        FROM jsonb_array_elements(CAST(:rolls AS jsonb)) WITH ORDINALITY AS listed (roll, number)"""),
}
_OF_SESSION = rolls.c.session_id == bindparam("session_id")
_LAST_POSITION = select(func.coalesce(func.max(rolls.c.position), 0)).where(_OF_SESSION)
_COUNT = select(func.count()).where(_OF_SESSION, ~rolls.c.removed)
_LISTED = select(rolls.c.total, rolls.c.faces).where(_OF_SESSION, ~rolls.c.removed).order_by(rolls.c.position)


def write(connection: Connection, session_id: int, new: Rolls) -> None:
    """Store the rolls of a new session."""
    if new.totals is not None and new.n < packed.FEWEST_ROLLS:
        _write_rows(connection, session_id, new.totals, new.faces, last=0)
    elif new.counts:
        rows = [{"session_id": session_id, "total": total, "times": times} for total, times in new.counts.items()]
        connection.execute(insert(tallies), rows)
        if new.totals is not None:
            packed.write(connection, session_id, new)


def extend(connection: Connection, session_id: int, longer: Rolls, start: int) -> None:
    """Add the listed rolls from `start` on to the end of the session."""
    assert longer.totals is not None
    unpack(connection, session_id)
    faces = None if longer.faces is None else longer.faces[start:]
    _write_rows(connection, session_id, longer.totals[start:], faces, last_position(connection, session_id))


def unpack(connection: Connection, session_id: int) -> None:
    """Make sure that the session has a row for each roll, as all that goes by position needs."""
    if arrays := packed.read(connection, session_id):
        packed.remove(connection, session_id)
        _write_rows(connection, session_id, *arrays, last=0)


def _write_rows(
    connection: Connection, session_id: int, totals: NDArray[np.integer], faces: NDArray[np.integer] | None, last: int
) -> None:
    for first in range(0, len(totals), _CHUNK):
        chunk = slice(first, first + _CHUNK)
        texts = [] if faces is None else list(map(_as_text, map(tuple, faces[chunk].tolist())))
        listed = json.dumps(list(zip_longest(totals[chunk].tolist(), texts)))
        values = {"session_id": session_id, "last": last + first, "rolls": listed}
        connection.execute(_INSERT_MANY[connection.dialect.name], values)


@lru_cache(maxsize=4096)
def _as_text(faces: tuple[int, ...]) -> str | None:
    return None if faces[0] == NO_FACE else " ".join(map(str, faces))


def read_tally(connection: Connection, session_id: int, dice: Dice) -> Rolls:
    found = connection.execute(select(tallies.c.total, tallies.c.times).where(tallies.c.session_id == session_id))
    return Rolls.from_tally(dice, {row.total: row.times for row in found})


def read_listed(connection: Connection, session_id: int, dice: Dice, *, ordered: bool) -> Rolls:
    if arrays := packed.read(connection, session_id):
        return Rolls.from_totals(dice, arrays[0], faces=arrays[1], ordered=ordered)
    no_faces = " ".join([str(NO_FACE)] * dice.count)
    totals, faces = [np.empty(0, np.int32)], [np.empty(0, np.int16)]
    for rows in connection.execute(_LISTED, {"session_id": session_id}).partitions(_CHUNK):
        totals.append(np.array([row[0] for row in rows], np.int32))
        if dice.count:
            faces.append(np.fromstring(" ".join([row[1] or no_faces for row in rows]), np.int16, sep=" "))
    return Rolls.from_totals(dice, np.concatenate(totals), faces=np.concatenate(faces), ordered=ordered)


def append(connection: Connection, session_id: int, new: Sequence[Roll]) -> list[int]:
    """Add a few rolls, and return their positions."""
    first = last_position(connection, session_id) + 1
    positions = list(range(first, first + len(new)))
    rows = [{"session_id": session_id, "position": first + index, **_columns(roll)} for index, roll in enumerate(new)]
    if rows:
        connection.execute(insert(rolls), rows)
    return positions


def count(connection: Connection, session_id: int) -> int:
    return connection.execute(_COUNT, {"session_id": session_id}).scalar_one()


def last_position(connection: Connection, session_id: int) -> int:
    return int(connection.execute(_LAST_POSITION, {"session_id": session_id}).scalar_one())


def position_of(connection: Connection, session_id: int, number: int) -> int | None:
    """Where the `number`th roll that still stands is stored. Users count rolls, not positions."""
    return connection.scalar(_standing(session_id).order_by(rolls.c.position).offset(number - 1).limit(1))


def standing_positions(connection: Connection, session_id: int) -> list[int]:
    return list(connection.scalars(_standing(session_id).order_by(rolls.c.position)))


def make_room(connection: Connection, session_id: int, position: int) -> None:
    """Leave a removed roll at this position. Later ones move up, with their keys and corrections."""
    far = last_position(connection, session_id) + 1  # in two steps, since no two rolls may share a position
    for table, column in [(rolls, "position"), (roll_keys, "position"), (corrections, "place")]:
        own, place = update(table).where(table.c.session_id == session_id), table.c[column]
        connection.execute(own.where(place >= position).values({column: place + far}))
        connection.execute(own.where(place > far).values({column: place - far + 1}))
    connection.execute(insert(rolls), {"session_id": session_id, "position": position, "total": 0, "removed": True})


def last_standing(connection: Connection, session_id: int) -> int | None:
    return connection.scalar(_standing(session_id).order_by(rolls.c.position.desc()).limit(1))


def number_of(connection: Connection, session_id: int, position: int) -> int:
    """The number that the roll at this position has, or would have if it were put back."""
    return connection.execute(_COUNT.where(rolls.c.position < position), {"session_id": session_id}).scalar_one() + 1


def get(connection: Connection, session_id: int, position: int) -> Roll | None:
    """The roll at this position, or None if it was removed."""
    row = connection.execute(_LISTED.where(rolls.c.position == position), {"session_id": session_id}).first()
    return _roll(row) if row else None


def put(connection: Connection, session_id: int, position: int, roll: Roll | None) -> None:
    """Change the roll at this position, or with None mark it removed."""
    values = {"removed": False, **_columns(roll)} if roll else {"removed": True}
    connection.execute(update(rolls).where(rolls.c.session_id == session_id, rolls.c.position == position), values)


def put_count(connection: Connection, session_id: int, total: int, times: int) -> None:
    connection.execute(tallies.delete().where(tallies.c.session_id == session_id, tallies.c.total == total))
    connection.execute(insert(tallies), {"session_id": session_id, "total": total, "times": times})


def _standing(session_id: int) -> "Select[int]":
    return select(rolls.c.position).where(rolls.c.session_id == session_id, ~rolls.c.removed)


def _columns(roll: Roll) -> dict[str, object]:
    return {"total": roll.total, "faces": str(roll) if roll.faces else None}


def _roll(row: "Row[int, str]") -> Roll:
    return Roll(row.total, tuple(map(int, row.faces.split())) if row.faces else None)
