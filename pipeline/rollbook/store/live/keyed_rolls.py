"""Rolls with the keys that their devices gave them. Each query serves many sessions at once."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, bindparam, insert, select

from rollbook.rolls import Roll
from rollbook.store.schema import roll_keys, rolls

Key = tuple[int, str]  # a session's id, and the device's key
_CHUNK = 200

_KNOWN = select(roll_keys).where(
    roll_keys.c.session_id.in_(bindparam("ids", expanding=True)), roll_keys.c.key.in_(bindparam("keys", expanding=True))
)
_ADD_ROLLS = insert(rolls)
_ADD_KEYS = insert(roll_keys)


def known(connection: Connection, keys: Sequence[Key]) -> dict[Key, int | None]:
    """The position of each key that has been seen. An undo's key has none."""
    found = {}
    for start in range(0, len(keys), _CHUNK):
        ids, names = zip(*keys[start : start + _CHUNK], strict=True)
        for session_id, key, position in connection.execute(_KNOWN, {"ids": list(set(ids)), "keys": names}):
            found[session_id, key] = position
    return found


def add_rolls(connection: Connection, new: Mapping[Key, tuple[int, Roll]]) -> None:
    """Store each roll at its position."""
    rows = [
        {"session_id": session_id, "position": position, "total": roll.total, "faces": roll.faces and str(roll)}
        for (session_id, _), (position, roll) in new.items()
    ]
    if rows:
        connection.execute(_ADD_ROLLS, rows)
        add_keys(connection, {key: position for key, (position, _) in new.items()})


def add_keys(connection: Connection, positions: Mapping[Key, int | None]) -> None:
    rows = [{"session_id": id_, "key": key, "position": position} for (id_, key), position in positions.items()]
    connection.execute(_ADD_KEYS, rows)


def copy_keys(connection: Connection, session_id: int, to: int) -> None:
    """So that a roll which was stored in the one, and is sent again, is not added to the other."""
    if sent := connection.scalars(select(roll_keys.c.key).where(roll_keys.c.session_id == session_id)).all():
        add_keys(connection, {(to, key): None for key in sent})


def has_keys(connection: Connection, session_id: int) -> bool:
    return (
        connection.execute(select(roll_keys).where(roll_keys.c.session_id == session_id).limit(1)).first() is not None
    )


def listed(connection: Connection, session_id: int) -> list[tuple[str | None, Roll]]:
    """The rolls that stand, in order. One typed at a terminal has no key."""
    keyed = connection.execute(select(roll_keys).where(roll_keys.c.session_id == session_id))
    keys = {row.position: row.key for row in keyed}
    standing = select(rolls).where(rolls.c.session_id == session_id, ~rolls.c.removed).order_by(rolls.c.position)
    return [
        (keys.get(row.position), Roll(row.total, tuple(map(int, row.faces.split())) if row.faces else None))
        for row in connection.execute(standing)
    ]
