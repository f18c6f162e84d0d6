"""Put one session in another's place, without losing a prediction or locking out a phone."""

from sqlalchemy import Connection

from rollbook.classes import names
from rollbook.dice import Dice
from rollbook.rolls import Rolls, RollSession
from rollbook.store import sessions
from rollbook.store.live import keyed_rolls, tokens
from rollbook.store.sessions import StoredSession


def empty_recording(notation: str, name: str = "", planned: int | None = None) -> RollSession:
    dice = Dice.parse(notation)
    name = name or f"recorded {dice}"[: names.LONGEST_NAME]
    return RollSession(name, Rolls.from_list(dice, []), "browser", planned_rolls=planned)


def supersede(connection: Connection, old: StoredSession, successor_id: int) -> None:
    """Set `old` aside. A phone that was adding to it goes on in a new recording."""
    sessions.set_aside(connection, old.id, replaced_by=successor_id)
    successor, claims = sessions.get(connection, successor_id), sessions.claims(connection, old.id)
    is_heir = successor and (successor.student_id, successor.dice) == (old.student_id, old.dice)
    if claims and is_heir and not sessions.claims(connection, successor_id):
        sessions.set_predictions(connection, successor_id, claims)
    free_devices(connection, old)


def free_devices(connection: Connection, old: StoredSession) -> bool:
    """Give any device that was adding to `old` a new recording, for the student who had it. Whether there was one."""
    if not tokens.is_in_use(connection, old.id):
        return False
    recording = empty_recording(old.dice, old.name if old.origin == "browser" else "", old.planned_rolls)
    fresh = sessions.add(connection, recording, old.classroom_id, old.student_id)
    keyed_rolls.copy_keys(connection, old.id, fresh)
    tokens.move(connection, old.id, fresh)
    return True
