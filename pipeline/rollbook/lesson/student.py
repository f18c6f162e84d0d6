"""What a student's token can see and change, apart from adding rolls."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import Connection

from rollbook.classes import lookup
from rollbook.classes.counting import saved_files
from rollbook.classes.counting.comparing import Memo
from rollbook.classes.counting.count import Count, team_of, with_teams
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.labs.catalog import lab_from_stored
from rollbook.labs.games.game import Game
from rollbook.labs.hypotheses import parse_claim
from rollbook.lesson import access
from rollbook.lesson.dice_spec import dice_spec
from rollbook.lesson.recording import USUAL_ROLLS
from rollbook.lesson.refusals import NotFoundError, NotNowError
from rollbook.report.terms import claim_sentence, hypothesis_choices
from rollbook.store import sessions
from rollbook.store.live import keyed_rolls, lessons, seats
from rollbook.store.live.seats import Seat
from rollbook.store.sessions import StoredSession


@dataclass(frozen=True)
class OwnWork:
    student_id: int | None
    classroom: str | None
    recording_open: bool
    sessions: tuple[int, ...]  # those that count
    ever_stored: int  # uploaded sessions, with those since replaced or removed


class _Standing:
    """A seat's recording, beside all else that its student has."""

    def __init__(self, connection: Connection, seat: Seat, memo: Memo | None = None) -> None:
        self.recording = recording = lookup.find_session(connection, seat.session_id)
        count = Count(connection, with_teams(connection, [recording]), memo)
        self.runs = count.of_team(team_of(recording))
        self.others = [stored for stored in count.sessions if stored.n and stored.id != recording.id]
        self.elsewhere = [stored for stored in self.runs if stored.dice == seat.dice and stored.id != recording.id]
        self.is_repeat = recording.id in count.repeats
        own = [stored for stored in count.handed_in_by(seat.student_id) if stored.dice == seat.dice]
        self.prediction = next((claim for each in own for claim in sessions.claims(connection, each.id)), None)
        # A roll that was undone, or an upload that was withdrawn, has still been seen.
        self.started = bool(seat.last_position or self.elsewhere or seats.has_set_aside(connection, seat))


def status(context: Context, token: str) -> dict[str, object]:
    """Small enough for every phone to ask for it every few seconds."""
    with context.database.reading() as connection:
        seat = access.find_seat(connection, token)
        if not access.has_old_dice(seat):
            return _status(connection, seat, context.memo)
    with context.database.writing() as connection:
        return _status(connection, access.seat_with_class_dice(connection, token))


def _status(connection: Connection, seat: Seat, memo: Memo | None = None) -> dict[str, object]:
    own = _Standing(connection, seat, memo)
    stored, game = own.recording, _game(own.recording.dice, own.recording.game)
    elsewhere: Counter[int] = Counter()
    for counts in lessons.tallies(connection, [each.id for each in own.elsewhere]).values():
        elsewhere.update(counts)
    return {
        "seat": saved_files.seat_name(stored),  # names the device's queue
        "student": stored.student,
        "name": stored.name,
        "class": stored.classroom,
        "dice": dice_spec(Dice.parse(stored.dice)),
        "groups": [{"name": group.name, "label": group.label, "totals": group.totals} for group in game.groups]
        if game
        else [],
        "planned": stored.planned_rolls or USUAL_ROLLS,
        "n": stored.n,
        "counted": elsewhere.total() + (0 if own.is_repeat else stored.n),
        "is_repeat": own.is_repeat,
        "elsewhere": sorted(elsewhere.items()),
        "corrections": seats.count_corrections(connection, stored.id, "roll"),
        "prediction": own.prediction,
        "claims": _claims(stored.dice, stored.game, own.prediction, own.started),
        "started": own.started,
        "open": seat.recording_open,
        "allows_virtual": seat.allows_virtual,
        "virtual": seat.origin == "virtual",
        "other_sessions": [_describe(other, own) for other in own.others],
    }


def _describe(other: StoredSession, own: _Standing) -> dict[str, object]:
    is_theirs = other.student_id == own.recording.student_id
    return {
        "id": other.id,
        "name": (other.source or other.name) if is_theirs else f"With {other.student}",
        "n": other.n,
        "left_out": "other dice" if other.dice != own.recording.dice else None if other in own.runs else "repeat",
        "can_withdraw": is_theirs and other.by_student,
    }


@lru_cache(maxsize=256)
def _claims(notation: str, stored_game: str | None, made: str | None, locked: bool) -> list[tuple[str, str]]:
    """The predictions on offer and the one made, each with its sentence."""
    dice, game = Dice.parse(notation), _game(notation, stored_game)
    claims = {} if locked else dict(hypothesis_choices(dice, game))
    if made:
        with suppress(UsageError):  # the class's game has changed
            claims[made] = claim_sentence(made, dice, game)
    return list(claims.items())


def own_rolls(context: Context, token: str) -> list[dict[str, object]]:
    with context.database.reading() as connection:
        listed = keyed_rolls.listed(connection, access.find_seat(connection, token).session_id)
    return [{"key": key, "total": roll.total, "faces": roll.faces} for key, roll in listed]


def own_work(context: Context, token: str) -> OwnWork:
    with context.database.reading() as connection:
        seat = access.find_seat(connection, token)
        own = _Standing(connection, seat, context.memo)
        uploads = seats.count_uploads(connection, seat.student_id) if seat.student_id else 0
    counted = tuple(stored.id for stored in own.runs)
    return OwnWork(seat.student_id, own.recording.classroom, seat.recording_open, counted, uploads)


def predict(context: Context, token: str, claim: str, dice: str = "") -> dict[str, object]:
    """Store a prediction about the `dice` that the device showed, or with "" withdraw it. Gives the new status."""
    with context.database.writing() as connection:
        seat = access.find_seat(connection, token)
        access.check_open(seat.recording_open)
        if dice != seat.dice:  # or else rolls of those dice may be waiting behind it
            access.follow_class_dice(connection, seat)
        own = _Standing(connection, seat)
        if own.started:
            raise NotNowError("A prediction is locked at the first roll.")
        game = _game(seat.dice, own.recording.game)
        claims = [str(parse_claim(claim, Dice.parse(seat.dice), game))] if claim.strip() else []
        sessions.set_predictions(connection, seat.session_id, claims)
        return _status(connection, seat)


def withdraw(context: Context, token: str, session_id: int) -> None:
    """Set aside a file that the student uploaded. Whatever it replaced counts again, and the teacher can restore it."""
    with context.database.writing() as connection:
        seat = access.find_seat(connection, token)
        access.check_open(seat.recording_open)
        stored = sessions.get(connection, session_id)
        if not (stored and stored.by_student and seat.student_id and stored.student_id == seat.student_id):
            raise NotFoundError("You can withdraw only a file that you uploaded yourself.")
        if not stored.deleted_at:
            sessions.set_aside(connection, stored.id)
            for earlier in sessions.replaced_by(connection, stored.id):
                sessions.change(connection, earlier.id, deleted_at=None, replaced_by=None)


def _game(dice: str, stored: str | None) -> Game | None:
    game = lab_from_stored(stored) if stored else None
    return game if game and str(game.dice) == dice else None
