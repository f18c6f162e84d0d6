"""Give a device a recording for each part of its class's lab, and move it when the lab changes.

A token reaches the recording of the class's own dice. Each other recording has a row of its own among the tokens,
so whatever replaces a session or signs a student out treats them all alike.
"""

from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import Connection

from rollbook.classes import lookup
from rollbook.classes.counting.replacing import empty_recording
from rollbook.lesson import access
from rollbook.lesson.plan import Plan, plan_of
from rollbook.store import sessions
from rollbook.store.live import keyed_rolls, seats, tokens
from rollbook.store.live.seats import Seat
from rollbook.store.sessions import StoredSession

_dice_digest = lru_cache(maxsize=1024)(access.digest)


@dataclass(frozen=True)
class Desk:
    """All that one device records. `seat` and `stored` are those of its token."""

    seat: Seat
    stored: StoredSession
    plan: Plan
    seats: dict[str, Seat]  # by their dice

    @property
    def is_laid(self) -> bool:
        return not has_old_dice(self.seat) and self.seats.keys() >= self.plan.part_of.keys()


def part_digest(digest: str, dice: str) -> str:
    """No secret has this digest, so it is reached only through the device's token."""
    return f"{digest}:{_dice_digest(dice)[:16]}"


def holds(seat: Seat | None, dice: str) -> bool:
    return seat is not None and seat.dice == dice and not seat.removed


def has_old_dice(seat: Seat) -> bool:
    """Whether the teacher has changed the class's dice since this recording began."""
    return seat.class_dice not in (None, seat.dice)


def find_desk(connection: Connection, digest: str) -> Desk:
    """As it stands, perhaps with recordings still to make."""
    seat = access.seat_of(connection, digest)
    stored = lookup.find_session(connection, seat.session_id)
    plan = plan_of(stored.dice, stored.game)
    wanted = {part_digest(digest, dice): dice for dice in plan.part_of if dice != seat.dice}
    found = seats.of_tokens(connection, wanted) if wanted else {}
    others = {each.dice: each for key, each in found.items() if holds(each, wanted[key])}
    return Desk(seat, stored, plan, {seat.dice: seat} | others)


def lay_desk(connection: Connection, digest: str) -> Desk:
    """Follow the class's lab, and make any recording that is missing. Rolls of other dice stay as they are."""
    desk = find_desk(connection, digest)
    if desk.seat.class_dice and has_old_dice(desk.seat):
        _move(connection, digest, desk, desk.seat.class_dice)
        desk = find_desk(connection, digest)
    if desk.is_laid:
        return desk
    for dice in desk.plan.part_of:
        if dice not in desk.seats:
            going_on = _earlier(connection, digest, desk, dice) or _fresh(connection, digest, desk, dice)
            tokens.point(connection, part_digest(digest, dice), going_on)
    return find_desk(connection, digest)


def _move(connection: Connection, digest: str, desk: Desk, dice: str) -> None:
    old, going_on = desk.seat, _earlier(connection, digest, desk, dice)  # the teacher may have changed the dice back
    if not going_on and not old.last_position:
        sessions.change(connection, old.session_id, dice=dice, name=empty_recording(dice).name)
        sessions.set_predictions(connection, old.session_id, [])
        return
    # So that a roll which was on its way is still stored, once, with those of its own dice.
    tokens.point(connection, part_digest(digest, old.dice), old.session_id)
    tokens.point(connection, digest, going_on or _fresh(connection, digest, desk, dice))


def _part(connection: Connection, digest: str, dice: str) -> Seat | None:
    return seats.of_tokens(connection, [part_digest(digest, dice)]).get(part_digest(digest, dice))


def _earlier(connection: Connection, digest: str, desk: Desk, dice: str) -> int | None:
    if (own := _part(connection, digest, dice)) and holds(own, dice):
        return own.session_id
    theirs = sessions.of_student(connection, desk.seat.student_id) if desk.seat.student_id else []
    return next((each.id for each in theirs[::-1] if each.dice == dice and access.is_recording(connection, each)), None)


def _fresh(connection: Connection, digest: str, desk: Desk, dice: str) -> int:
    stored = desk.stored
    # With no class to say so, the session must name its lab itself.
    own_lab = {} if stored.classroom_id else {"game": stored.game, "planned_rolls": stored.planned_rolls}
    fresh = sessions.add(connection, empty_recording(dice), stored.classroom_id, stored.student_id, **own_lab)
    if removed := _part(connection, digest, dice):
        keyed_rolls.copy_keys(connection, removed.session_id, fresh)
    return fresh
