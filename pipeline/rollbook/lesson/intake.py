"""Store what devices send: each entry once, in order, and each batch whole or not at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from sqlalchemy import Connection

from rollbook.classes import names
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import RollbookError
from rollbook.ingest.virtual import new_seed, roll_virtual
from rollbook.lesson import access, seating
from rollbook.lesson.entries import Entry, parse_entries
from rollbook.lesson.group_commit import GroupCommit
from rollbook.lesson.refusals import BadEntryError
from rollbook.rolls import Roll
from rollbook.store import corrections, rolls, sessions
from rollbook.store.live import keyed_rolls, seats
from rollbook.store.live.keyed_rolls import Key
from rollbook.store.live.seats import Seat

MOST_RECORDED = 100_000
MOST_VIRTUAL = 2000  # each throw works out the seed's rolls from the first
_ONE_KIND = "A session has either real or virtual dice, not both."


@dataclass(frozen=True)
class Batch:
    digest: str
    entries: list[Entry]


class Intake:
    def __init__(self, context: Context) -> None:
        self._database = context.database
        self._commits: GroupCommit[Batch, int] = GroupCommit(self._commit)

    def record(self, token: str, sent: object) -> int:
        """Store a batch durably, and return how many rolls its session now has."""
        return self._commits.submit(Batch(access.digest(token), parse_entries(sent)))

    def close(self) -> None:
        self._commits.close()

    def _commit(self, batches: Sequence[Batch]) -> list[int | RollbookError]:
        with self._database.writing() as connection:
            return _Group(connection, batches).store()


_dice = lru_cache(maxsize=256)(Dice.parse)


@lru_cache(maxsize=4096)  # a class sends the same few rolls all lesson
def _real_roll(notation: str, faces: tuple[int, ...] | None, total: int | None, outcome: str | None) -> Roll:
    dice = _dice(notation)
    if outcome is not None and (total := dice.total_named(outcome)) is None:
        raise RollbookError(f"That is not an outcome of {dice}, which gives {dice.possible}.")
    return Roll.of_faces(dice, faces or ()) if total is None else Roll.of_total(dice, total)


def _with_parts_named(batch: Batch, seat: Seat | None) -> Batch:
    """In a race, faces can only be a roll of its throw, and an undo may be of either kind of entry."""
    if not seat or _dice(seat.dice).shape != "race":
        return batch
    entries, step = [], str(_dice(seat.dice).step)
    for entry in batch.entries:
        if entry.dice or not entry.faces:
            entries.append(entry)
        if not entry.dice and (entry.faces or entry.undo):
            entries.append(replace(entry, dice=step))
    return Batch(batch.digest, entries)


@dataclass
class _Draft:
    """A seat as it would be with the entries checked so far."""

    seat: Seat
    run: dict[str | int, int] | None  # where a total limits the next: those that stand, by key


class _Group:
    """The batches of one transaction. It takes the same few queries however many there are."""

    def __init__(self, connection: Connection, batches: Sequence[Batch]) -> None:
        self.connection = connection
        self.batches = batches
        self.seats = self._find_seats()
        self.batches = [_with_parts_named(batch, self.seats.get(batch.digest)) for batch in batches]
        if unseated := {batch.digest for batch in self.batches if self._needs_seating(batch)}:
            for digest in unseated:
                seating.lay_desk(connection, digest)
            self.seats = self._find_seats()
        mentioned = [
            (seat.session_id, key)
            for batch in self.batches
            for entry in batch.entries
            if (seat := self._seat_for(batch, entry))
            for key in (entry.key, entry.undo)
            if key
        ]
        self.positions = keyed_rolls.known(connection, mentioned)
        self.new_rolls: dict[Key, tuple[int, Roll]] = {}
        self.undos: dict[Key, tuple[Seat, int]] = {}
        self.runs: dict[int, dict[str | int, int]] = {}

    def _find_seats(self) -> dict[str, Seat]:
        parts = {(batch.digest, entry.dice) for batch in self.batches for entry in batch.entries if entry.dice}
        digests = {batch.digest for batch in self.batches} | {seating.part_digest(*part) for part in parts}
        return seats.of_tokens(self.connection, digests)

    def _seat_for(self, batch: Batch, entry: Entry) -> Seat | None:
        own = self.seats.get(batch.digest)
        if not own or entry.dice is None or entry.dice == own.dice:
            return own
        part = self.seats.get(seating.part_digest(batch.digest, entry.dice))
        return part if seating.holds(part, entry.dice) else None

    def _needs_seating(self, batch: Batch) -> bool:
        own = self.seats.get(batch.digest)
        if not own or own.removed:
            return False
        if seating.has_old_dice(own) and any(entry.dice == own.dice for entry in batch.entries):
            return False  # they were rolled before the change
        follows = seating.has_old_dice(own) and not own.last_position
        return any(not self._seat_for(batch, entry) if entry.dice else follows for entry in batch.entries)

    def store(self) -> list[int | RollbookError]:
        outcomes = [self._take(batch) for batch in self.batches]
        keyed_rolls.add_rolls(self.connection, self.new_rolls)
        for key, (seat, position) in self.undos.items():
            if rolls.get(self.connection, seat.session_id, position):
                corrections.undo_roll(self.connection, seat.session_id, position)
                seat.n -= 1
                keyed_rolls.add_keys(self.connection, {key: None})
        return [outcome.n if isinstance(outcome, Seat) else outcome for outcome in outcomes]

    def _take(self, batch: Batch) -> Seat | RollbookError:
        """The seat of the batch's last entry."""
        drafts: dict[int, _Draft] = {}
        checked: dict[Key, tuple[Seat, Entry, Roll | None]] = {}
        try:
            last = own = access.standing(self.seats.get(batch.digest))
            for entry in batch.entries:
                if not (seat := self._seat_for(batch, entry)):
                    if entry.undo:
                        continue  # nothing was stored that it could take back
                    raise BadEntryError(f"Your class is not recording {entry.dice} now.", entry.key)
                last, key = seat, (seat.session_id, entry.key)
                if key not in self.positions and key not in checked:
                    access.check_open(own.recording_open)  # what is stored already is still acknowledged
                    if seat.session_id not in drafts:
                        drafts[seat.session_id] = _Draft(replace(seat), self._run_of(seat))
                    checked[key] = (seat, entry, self._check(drafts[seat.session_id], entry))
        except RollbookError as refusal:
            return refusal
        for seat, entry, roll in checked.values():
            self._accept(seat, drafts[seat.session_id], entry, roll)
        return last

    def _run_of(self, seat: Seat) -> dict[str | int, int] | None:
        if _dice(seat.dice).shape != "decay":
            return None
        if seat.session_id not in self.runs:
            listed = enumerate(keyed_rolls.listed(self.connection, seat.session_id))
            self.runs[seat.session_id] = {key or place: roll.total for place, (key, roll) in listed}
        return dict(self.runs[seat.session_id])

    def _check(self, draft: _Draft, entry: Entry) -> Roll | None:
        """The entry's roll, or None for an undo. Moves `draft` on as if it were stored."""
        seat, run = draft.seat, draft.run
        try:
            if seat.origin == "virtual" and not entry.virtual:
                raise RollbookError("A virtual roll cannot be undone." if entry.undo else _ONE_KIND)
            if entry.undo:
                if run:
                    run.pop(entry.undo, None)
                return None
            if seat.last_position >= MOST_RECORDED:
                raise RollbookError(f"A session recorded here can hold at most {MOST_RECORDED:,} rolls.")
            roll = (
                self._throw(seat) if entry.virtual else _real_roll(seat.dice, entry.faces, entry.total, entry.outcome)
            )
            if run is not None:
                if fault := _dice(seat.dice).why_not_after(next(reversed(run.values()), None), roll.total):
                    raise RollbookError(fault)
                run[entry.key] = roll.total
        except RollbookError as error:
            raise BadEntryError(str(error), entry.key) from None
        seat.last_position += 1
        return roll

    def _throw(self, draft: Seat) -> Roll:
        """The seed's next roll, so that `rollbook roll --seed` gives the same session."""
        if not draft.allows_virtual:
            raise RollbookError("Your teacher has not allowed virtual dice.")
        # Real rolls that were all taken back leave the student free to change to virtual dice.
        thrown = draft.last_position - seats.count_corrections(self.connection, draft.session_id, "undo")
        if draft.seed is None:
            if thrown > 0:
                raise RollbookError(_ONE_KIND)
            draft.origin, draft.seed = "virtual", new_seed()
        if thrown >= MOST_VIRTUAL:
            raise RollbookError(f"A session can have at most {MOST_VIRTUAL:,} virtual rolls here.")
        rolled = roll_virtual(_dice(draft.dice), thrown + 1, draft.seed)
        assert rolled.totals is not None
        return Roll(int(rolled.totals[-1]), None if rolled.faces is None else tuple(rolled.faces[-1].tolist()))

    def _accept(self, seat: Seat, draft: _Draft, entry: Entry, roll: Roll | None) -> None:
        if draft.seat.origin != seat.origin:
            seat.origin, seat.seed = draft.seat.origin, draft.seat.seed
            name = f"virtual {seat.dice}"[: names.LONGEST_NAME]
            sessions.change(self.connection, seat.session_id, origin=seat.origin, seed=seat.seed, name=name)
        if draft.run is not None:
            self.runs[seat.session_id] = draft.run
        key = (seat.session_id, entry.key)
        if roll:
            seat.last_position += 1
            seat.n += 1
            self.new_rolls[key] = (seat.last_position, roll)
            self.positions[key] = seat.last_position
        elif position := self.positions.get((seat.session_id, str(entry.undo))):
            self.undos[key] = (seat, position)
            self.positions[key] = None
