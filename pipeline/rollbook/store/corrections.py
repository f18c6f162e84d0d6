"""What was changed in a session, and what stood there before."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import Connection, insert, select

from rollbook.dice import Dice
from rollbook.rolls import Roll, Rolls
from rollbook.store import rolls
from rollbook.store.schema import corrections

Field = Literal["roll", "undo", "count", "name", "student", "class", "rolled_with"]


@dataclass(frozen=True)
class Correction:
    id: int
    field: Field
    place: int | None  # a roll's position, or a tally's total
    old: str | None
    new: str | None
    made_at: datetime


def note(
    connection: Connection, session_id: int, field: Field, old: object, new: object, place: int | None = None
) -> None:
    before, after = (None if value is None else str(value) for value in (old, new))
    if before != after:
        row = {"session_id": session_id, "field": field, "place": place, "old": before, "new": after}
        connection.execute(insert(corrections), row)


def change_roll(connection: Connection, session_id: int, position: int, roll: Roll | None) -> None:
    """Correct a roll, put it back, or with None remove it."""
    old = rolls.get(connection, session_id, position)
    note(connection, session_id, "roll", old and old.typed, roll and roll.typed, position)
    rolls.put(connection, session_id, position, roll)


def undo_roll(connection: Connection, session_id: int, position: int) -> Roll | None:
    """Take back a slip made while recording, and return what it was."""
    old = rolls.get(connection, session_id, position)
    note(connection, session_id, "undo", old and old.typed, None, position)
    rolls.put(connection, session_id, position, None)
    return old


def uncorrected(connection: Connection, session_id: int, now: Rolls) -> Rolls:
    """The totals as they came in. An undo is part of recording, and no correction."""
    made = [each for each in of_session(connection, session_id) if each.field in ("roll", "count")]
    first = {each.place or 0: each.old for each in reversed(made)}
    if now.totals is None:
        return Rolls.from_tally(now.dice, {**now.counts, **{total: int(old or 0) for total, old in first.items()}})
    totals = dict(zip(rolls.standing_positions(connection, session_id), now.totals.tolist(), strict=True))
    totals |= {position: roll_noted(old, now.dice).total if old else None for position, old in first.items()}
    kept = [total for _, total in sorted(totals.items()) if total is not None]
    return Rolls.from_totals(now.dice, kept, ordered=now.ordered)


def roll_noted(typed: str, dice: Dice) -> Roll:
    """Reads `Roll.typed`, which holds an outcome as it is stored and not as it is shown."""
    numbers = [int(number) for number in typed.partition("=")[0].split()]
    return Roll.of_faces(dice, numbers) if "=" in typed or len(numbers) > 1 else Roll.of_total(dice, numbers[0])


def of_session(connection: Connection, session_id: int) -> list[Correction]:
    found = connection.execute(
        select(corrections).where(corrections.c.session_id == session_id).order_by(corrections.c.id)
    )
    return [
        Correction(row.id, row.field, row.place, row.old, row.new, row.made_at.replace(tzinfo=UTC)) for row in found
    ]
