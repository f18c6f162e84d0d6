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
from rollbook.lesson import access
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


@lru_cache(maxsize=4096)  # a class sends the same few rolls all lesson
def _real_roll(notation: str, faces: tuple[int, ...] | None, total: int | None) -> Roll:
    dice = Dice.parse(notation)
    return Roll.of_faces(dice, faces or ()) if total is None else Roll.of_total(dice, total)


class _Group:
    """The batches of one transaction. It takes the same few queries however many there are."""

    def __init__(self, connection: Connection, batches: Sequence[Batch]) -> None:
        self.connection = connection
        self.batches = batches
        self.seats = seats.of_tokens(connection, {batch.digest for batch in batches})
        mentioned = [
            (self.seats[batch.digest].session_id, key)
            for batch in batches
            if batch.digest in self.seats
            for entry in batch.entries
            for key in (entry.key, entry.undo)
            if key
        ]
        self.positions = keyed_rolls.known(connection, mentioned)
        self.new_rolls: dict[Key, tuple[int, Roll]] = {}
        self.undos: dict[Key, tuple[Seat, int]] = {}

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
        try:
            seat = access.standing(self.seats.get(batch.digest))
            if all(entry.dice != seat.dice for entry in batch.entries):  # or else they were rolled before the change
                access.follow_class_dice(self.connection, seat)
            fresh = self._unseen(seat, batch.entries)
            if fresh:  # what is stored already is acknowledged even after recording closes
                access.check_open(seat.recording_open)
            draft = replace(seat)
            checked = [(entry, self._check(draft, entry)) for entry in fresh]
        except RollbookError as refusal:
            return refusal
        if draft.origin != seat.origin:
            seat.origin, seat.seed = draft.origin, draft.seed
            name = f"virtual {seat.dice}"[: names.LONGEST_NAME]
            sessions.change(self.connection, seat.session_id, origin=seat.origin, seed=seat.seed, name=name)
        for entry, roll in checked:
            self._accept(seat, entry, roll)
        return seat

    def _unseen(self, seat: Seat, entries: Sequence[Entry]) -> list[Entry]:
        unseen: dict[str, Entry] = {}
        for entry in entries:
            if (seat.session_id, entry.key) not in self.positions:
                unseen.setdefault(entry.key, entry)
        return list(unseen.values())

    def _check(self, draft: Seat, entry: Entry) -> Roll | None:
        """The entry's roll, or None for an undo. Moves `draft` on as if it were stored."""
        try:
            if draft.origin == "virtual" and not entry.virtual:
                raise RollbookError("A virtual roll cannot be undone." if entry.undo else _ONE_KIND)
            if entry.undo:
                return None
            if entry.dice not in (None, draft.dice):
                raise RollbookError(f"It was made before your class changed to {draft.dice}.")
            if draft.last_position >= MOST_RECORDED:
                raise RollbookError(f"A session recorded here can hold at most {MOST_RECORDED:,} rolls.")
            roll = self._throw(draft) if entry.virtual else _real_roll(draft.dice, entry.faces, entry.total)
        except RollbookError as error:
            raise BadEntryError(str(error), entry.key) from None
        draft.last_position += 1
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
        dice = Dice.parse(draft.dice)
        faces = roll_virtual(dice, thrown + 1, draft.seed).faces
        assert faces is not None
        return Roll.of_faces(dice, faces[-1].tolist())

    def _accept(self, seat: Seat, entry: Entry, roll: Roll | None) -> None:
        key = (seat.session_id, entry.key)
        if roll:
            seat.last_position += 1
            seat.n += 1
            self.new_rolls[key] = (seat.last_position, roll)
            self.positions[key] = seat.last_position
        elif position := self.positions.get((seat.session_id, str(entry.undo))):
            self.undos[key] = (seat, position)
            self.positions[key] = None
