"""What a student's token can see and change, apart from adding rolls."""

from dataclasses import dataclass

from sqlalchemy import Connection

from rollbook.analysis.hypotheses import parse_claim
from rollbook.classes import lookup
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.games.catalog import game_from_stored
from rollbook.games.game import Game
from rollbook.lesson import access
from rollbook.lesson.dice_spec import dice_spec
from rollbook.lesson.recording import USUAL_ROLLS
from rollbook.lesson.refusals import NotNowError
from rollbook.store import sessions
from rollbook.store.live import keyed_rolls, seats
from rollbook.store.live.seats import Seat
from rollbook.store.sessions import StoredSession


@dataclass(frozen=True)
class OwnWork:
    student_id: int | None
    classroom: str | None
    recording_open: bool
    sessions: tuple[int, ...]  # those that have rolls
    ever_stored: int  # uploaded sessions, with those since replaced or removed


def status(context: Context, token: str) -> dict[str, object]:
    """Small enough for every phone to ask for it every few seconds."""
    with context.database.reading() as connection:
        seat = access.find_seat(connection, token)
        if not access.has_old_dice(seat):
            return _status(connection, seat)
    with context.database.writing() as connection:
        seat = access.find_seat(connection, token)
        access.follow_class_dice(connection, seat)
        return _status(connection, seat)


def _status(connection: Connection, seat: Seat) -> dict[str, object]:
    stored, others = _own_sessions(connection, seat)
    game = _game(stored)
    return {
        # Names the device's queue. An id alone could come again in another database at the same address.
        "seat": f"{stored.id}-{stored.recorded_at:%Y%m%d%H%M%S}",
        "student": stored.student,
        "name": stored.name,
        "class": stored.classroom,
        "dice": dice_spec(Dice.parse(stored.dice)),
        "groups": [{"name": group.name, "label": group.label, "totals": group.totals} for group in game.groups]
        if game
        else [],
        "planned": stored.planned_rolls or USUAL_ROLLS,
        "n": stored.n,
        "corrections": seats.count_corrections(connection, stored.id, "roll"),
        "prediction": seats.prediction(connection, stored.id),
        "started": _has_started(seat, others),
        "open": seat.recording_open,
        "allows_virtual": seat.allows_virtual,
        "virtual": seat.origin == "virtual",
        "other_sessions": [{"name": other.source or other.name, "n": other.n} for other in others],
    }


def own_rolls(context: Context, token: str) -> list[dict[str, object]]:
    with context.database.reading() as connection:
        listed = keyed_rolls.listed(connection, access.find_seat(connection, token).session_id)
    return [{"key": key, "total": roll.total, "faces": roll.faces} for key, roll in listed]


def own_work(context: Context, token: str) -> OwnWork:
    with context.database.reading() as connection:
        seat = access.find_seat(connection, token)
        stored, others = _own_sessions(connection, seat)
        uploads = seats.count_uploads(connection, seat.student_id) if seat.student_id else 0
    with_rolls = tuple(session.id for session in [stored, *others] if session.n)
    return OwnWork(seat.student_id, stored.classroom, seat.recording_open, with_rolls, uploads)


def predict(context: Context, token: str, claim: str) -> None:
    """Store a prediction, or with "" withdraw it."""
    with context.database.writing() as connection:
        seat = access.find_seat(connection, token)
        access.check_open(seat.recording_open)
        access.follow_class_dice(connection, seat)
        stored, others = _own_sessions(connection, seat)
        if _has_started(seat, others):
            raise NotNowError("A prediction is locked at the first roll.")
        claims = [str(parse_claim(claim, Dice.parse(stored.dice), _game(stored)))] if claim.strip() else []
        sessions.set_predictions(connection, seat.session_id, claims)


def _has_started(seat: Seat, others: list[StoredSession]) -> bool:
    """A roll that was undone has still been seen. A student who uploads has rolled already."""
    return bool(seat.last_position or others)


def _own_sessions(connection: Connection, seat: Seat) -> tuple[StoredSession, list[StoredSession]]:
    """The seat's session, and the student's others that have rolls."""
    if seat.student_id is None:
        return lookup.find_session(connection, seat.session_id), []
    own = {stored.id: stored for stored in sessions.of_student(connection, seat.student_id)}
    return own.pop(seat.session_id), [stored for stored in own.values() if stored.n]


def _game(stored: StoredSession) -> Game | None:
    game = game_from_stored(stored.game) if stored.game else None
    return game if game and str(game.dice) == stored.dice else None
