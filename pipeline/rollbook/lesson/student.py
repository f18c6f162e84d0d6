"""What a student's token can see and change, apart from adding rolls."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache

from sqlalchemy import Connection

from rollbook.classes.counting import saved_files
from rollbook.classes.counting.comparing import Memo
from rollbook.classes.counting.count import Count, team_of, with_teams
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.labs.hypotheses import parse_claim
from rollbook.lesson import access, seating
from rollbook.lesson.dice_spec import Spec, lab_spec
from rollbook.lesson.plan import plan_of
from rollbook.lesson.recording import USUAL_ROLLS
from rollbook.lesson.refusals import NotFoundError, NotNowError
from rollbook.lesson.seating import Desk
from rollbook.report.terms import claim_sentence
from rollbook.store import classrooms, sessions
from rollbook.store.live import keyed_rolls, lessons, seats
from rollbook.store.sessions import StoredSession


@dataclass(frozen=True)
class OwnWork:
    student_id: int | None
    classroom: str | None
    recording_open: bool
    sessions: tuple[int, ...]  # those that count
    ever_stored: int  # uploaded sessions, with those since replaced or removed


class _Standing:
    """A device's recordings, beside all else that its student has."""

    def __init__(self, connection: Connection, desk: Desk, memo: Memo | None = None) -> None:
        self.connection, self.desk = connection, desk
        ids = {seat.session_id for seat in desk.seats.values()}
        # With no student to find them by, the other parts are fetched one by one.
        alone = [] if desk.seat.student_id else [sessions.get(connection, each) for each in ids - {desk.stored.id}]
        self.count = Count(connection, with_teams(connection, [desk.stored, *filter(None, alone)]), memo)
        self.recordings = [stored for stored in self.count.sessions if stored.id in ids]
        self.runs = self.count.of_team(team_of(desk.stored))
        self.others = [stored for stored in self.count.sessions if stored.n and stored.id not in ids]

    def elsewhere(self, part: str) -> list[StoredSession]:
        return [each for each in self.others if each.dice in self.desk.plan.recorded[part] and each in self.runs]

    def prediction(self, part: str) -> str | None:
        return next((claim for dice, claim in self._predictions if dice in self.desk.plan.recorded[part]), None)

    def has_started(self, part: str) -> bool:
        """A roll that was undone, or an upload that was withdrawn, has still been seen."""
        held_as = self.desk.plan.recorded[part]
        rolled = any(seat.last_position for dice, seat in self.desk.seats.items() if dice in held_as)
        return rolled or bool(self.elsewhere(part)) or not self._set_aside.isdisjoint(held_as)

    @cached_property
    def sees_theory(self) -> bool:
        name = self.desk.stored.classroom
        classroom = classrooms.named(self.connection, name) if name else None
        return bool(classroom and classroom.theory_revealed)

    @cached_property
    def _predictions(self) -> list[tuple[str, str]]:
        own = self.count.handed_in_by(self.desk.seat.student_id)
        claims = seats.first_claims(self.connection, [stored.id for stored in own])
        return [(stored.dice, claims[stored.id]) for stored in own if stored.id in claims]

    @cached_property
    def _set_aside(self) -> set[str]:
        return seats.dice_set_aside(self.connection, self.desk.seat.student_id)


def status(context: Context, token: str, known_lab: str | None = None) -> dict[str, object]:
    """Small enough for every phone to ask for it every few seconds. The lab comes too if `known_lab` is out of date."""
    with context.database.reading() as connection:
        desk = seating.find_desk(connection, access.digest(token))
        if desk.is_laid:
            return _status(_Standing(connection, desk, context.memo), known_lab)
    with context.database.writing() as connection:
        return _status(_Standing(connection, seating.lay_desk(connection, access.digest(token))), known_lab)


def _status(own: _Standing, known_lab: str | None = None) -> dict[str, object]:
    desk, stored = own.desk, own.desk.stored
    lab_key, lab = _lab(stored.dice, stored.game)
    corrected = [each.id for each in own.recordings if each.corrections]
    return {
        "seat": saved_files.seat_name(stored),  # names the device's queue
        "student": stored.student,
        "name": stored.name,
        "class": stored.classroom,
        "lab_key": lab_key,
        **({} if known_lab in (None, lab_key) else {"lab": lab}),
        "planned": stored.planned_rolls or (desk.plan.lab.trials if desk.plan.lab else USUAL_ROLLS),
        "parts": {part: _part(own, part) for part in desk.plan.recorded},
        "recordings": {
            each.dice: {
                "seat": saved_files.seat_name(each),
                "n": each.n,
                "virtual": each.origin == "virtual",
                "is_repeat": each.id in own.count.repeats,
            }
            for each in own.recordings
        },
        "counted": sum(each.n for each in own.runs if each.dice in desk.plan.part_of),
        "corrections": sum(seats.count_corrections(own.connection, each, "roll") for each in corrected),
        "open": desk.seat.recording_open,
        "allows_virtual": desk.seat.allows_virtual,
        "other_sessions": [_describe(other, own) for other in own.others],
    }


def _part(own: _Standing, part: str) -> dict[str, object]:
    runs, prediction, started = own.elsewhere(part), own.prediction(part), own.has_started(part)
    elsewhere: Counter[int] = Counter()
    for counts in lessons.tallies(own.connection, [each.id for each in runs if each.dice == part]).values():
        elsewhere.update(counts)
    for steps in (each for each in runs if each.dice != part and each.ordered):
        elsewhere.update(sessions.load_rolls(own.connection, steps).as_trials(Dice.parse(part))[0].counts)
    return {
        "elsewhere": sorted(elsewhere.items()),
        "prediction": prediction,
        "predicted": prediction and _sentence(prediction, part, own.desk.stored.game),
        "started": started,
        "can_predict": not started and not own.sees_theory,
    }


def _describe(other: StoredSession, own: _Standing) -> dict[str, object]:
    is_theirs = other.student_id == own.desk.seat.student_id
    return {
        "id": other.id,
        "name": (other.source or other.name) if is_theirs else f"With {other.student}",
        "n": other.n,
        "left_out": "other dice"
        if other.dice not in own.desk.plan.part_of
        else None
        if other in own.runs
        else "repeat",
        "can_withdraw": is_theirs and other.by_student,
    }


@lru_cache(maxsize=256)
def _lab(dice: str, stored_lab: str | None) -> tuple[str, Spec]:
    spec = lab_spec(plan_of(dice, stored_lab))
    return access.digest(json.dumps(spec))[:12], spec


@lru_cache(maxsize=1024)
def _sentence(claim: str, part: str, stored_lab: str | None) -> str:
    return claim_sentence(claim, Dice.parse(part), plan_of(part, stored_lab).lab)


def own_rolls(context: Context, token: str) -> list[dict[str, object]]:
    with context.database.reading() as connection:
        return [
            {"key": key, "total": roll.total, "faces": roll.faces, "dice": dice}
            for dice, seat in seating.find_desk(connection, access.digest(token)).seats.items()
            for key, roll in keyed_rolls.listed(connection, seat.session_id)
        ]


def own_work(context: Context, token: str) -> OwnWork:
    with context.database.reading() as connection:
        desk = seating.find_desk(connection, access.digest(token))
        seat, runs = desk.seat, _Standing(connection, desk, context.memo).runs
        uploads = seats.count_uploads(connection, seat.student_id) if seat.student_id else 0
    counted = tuple(stored.id for stored in runs)
    return OwnWork(seat.student_id, desk.stored.classroom, seat.recording_open, counted, uploads)


def predict(context: Context, token: str, claim: str, dice: str = "") -> dict[str, object]:
    """Store a prediction about the part with these `dice`, or with "" withdraw it. Gives the new status."""
    with context.database.writing() as connection:
        desk = seating.find_desk(connection, access.digest(token))
        access.check_open(desk.seat.recording_open)
        # Rolls of dice that the class has left may be waiting behind it, so the device must not move yet.
        if not (seating.has_old_dice(desk.seat) and dice in desk.seats):
            desk = seating.lay_desk(connection, access.digest(token))
        if not (part := desk.plan.part_of.get(dice or desk.seat.dice)):
            raise NotNowError("Your class has changed its lab.")
        if (own := _Standing(connection, desk)).has_started(part):
            raise NotNowError("A prediction is locked at the first roll.")
        lab = plan_of(part, desk.stored.game).lab
        claims = [str(parse_claim(claim, Dice.parse(part), lab))] if claim.strip() else []
        # A phone stops asking once it sees theory, so a first prediction that comes now has waited on the phone.
        if (made := own.prediction(part)) and [made] != claims and own.sees_theory:
            raise NotNowError("Theory is on the board, so your first one stands.")
        for held_as in desk.seats.keys() & desk.plan.recorded[part]:
            sessions.set_predictions(connection, desk.seats[held_as].session_id, claims)
        return _status(_Standing(connection, desk))


def withdraw(context: Context, token: str, session_id: int) -> None:
    """Set aside a file that the student uploaded. Whatever it replaced counts again, and the teacher can restore it."""
    with context.database.writing() as connection:
        seat = access.seat_of(connection, access.digest(token))
        access.check_open(seat.recording_open)
        stored = sessions.get(connection, session_id)
        if not (stored and stored.by_student and seat.student_id and stored.student_id == seat.student_id):
            raise NotFoundError("You can withdraw only a file that you uploaded yourself.")
        if not stored.deleted_at:
            sessions.set_aside(connection, stored.id)
            for earlier in sessions.replaced_by(connection, stored.id):
                sessions.change(connection, earlier.id, deleted_at=None, replaced_by=None)
