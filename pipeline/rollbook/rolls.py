"""Rolls, and the session that says whose they are and where they came from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import accumulate
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError

MOST_ROLLS = 2_000_000  # listed one by one, in one session
MOST_FACES = 20_000_000  # rolls times dice
MOST_TALLIED = 1_000_000_000
NO_FACE = np.iinfo(np.int16).min  # fills the row of a roll that was given as a total alone

Origin = Literal["spreadsheet", "manual", "virtual", "browser"]


@dataclass(frozen=True)
class Roll:
    """One roll. `faces` is None when only the total was given."""

    total: int
    faces: tuple[int, ...] | None = None

    @classmethod
    def of_faces(cls, dice: Dice, faces: Sequence[int]) -> "Roll":
        if not dice.count:
            raise RollbookError(f"{dice} is recorded by its {dice.word} alone, with no faces.")
        if len(faces) != dice.count:
            raise RollbookError(f"A roll of {dice} has {dice.count} {'face' if dice.count == 1 else 'faces'}.")
        for face, die in zip(faces, dice.thrown, strict=True):
            if face not in die.faces:
                raise RollbookError(f"{face} is not on this {die.kind}, which shows {die.possible}.")
        return cls(dice.total_of(faces), tuple(faces))

    @classmethod
    def of_total(cls, dice: Dice, total: int) -> "Roll":
        if not dice.gives(total):
            raise RollbookError(dice.why_impossible(total))
        return cls(total, (total,) if dice.total_is_face else None)

    def __str__(self) -> str:
        return " ".join(map(str, self.faces)) if self.faces else str(self.total)

    @property
    def typed(self) -> str:
        """Text that reads back as this roll. The lone face of `d20+5` would pass for a total."""
        is_doubtful = self.faces and len(self.faces) == 1 and self.faces[0] != self.total
        return f"{self} = {self.total}" if is_doubtful else str(self)


@dataclass(frozen=True, eq=False)
class Rolls:
    """Rolls of one set of dice. They may know their faces, their order, both or neither.

    `counts` maps each total that came up to how often. A tally has nothing more.
    `totals` and `faces` list the rolls as recorded, which is the order rolled only if `ordered`.
    `starts` says where each run after the first begins, if several were joined.
    """

    dice: Dice
    counts: Mapping[int, int]
    totals: NDArray[np.int32] | None = None
    faces: NDArray[np.int16] | None = None
    ordered: bool = False
    starts: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        # Readers name the bad cell first; this is the last guard before a wrong number.
        for total, count in self.counts.items():
            Roll.of_total(self.dice, total)
            if count < 0:
                raise RollbookError(f"The total {total} cannot have come up {count} times.")

    @classmethod
    def from_tally(cls, dice: Dice, counts: Mapping[int, int]) -> "Rolls":
        return cls(dice, {int(total): int(count) for total, count in sorted(counts.items()) if count})

    @classmethod
    def from_totals(
        cls, dice: Dice, totals: ArrayLike, *, ordered: bool = True, faces: ArrayLike | None = None
    ) -> "Rolls":
        """Listed totals, with the faces of those rolls that have them (`NO_FACE` for the rest)."""
        listed = np.asarray(totals, dtype=np.int32)
        if dice.total_is_face:
            faces = listed
        rows = None if faces is None or not dice.count else np.asarray(faces, dtype=np.int16).reshape(-1, dice.count)
        if rows is not None and (rows[:, 0] == NO_FACE).all():
            rows = None
        values, counts = np.unique(listed, return_counts=True)
        return cls(dice, dict(zip(values.tolist(), counts.tolist(), strict=True)), listed, rows, ordered)

    @classmethod
    def from_faces(cls, dice: Dice, faces: ArrayLike, *, ordered: bool = True) -> "Rolls":
        return cls.from_totals(dice, dice.totals_of(np.asarray(faces, dtype=np.int16)), ordered=ordered, faces=faces)

    @classmethod
    def from_list(cls, dice: Dice, rolls: Sequence[Roll], *, ordered: bool = True) -> "Rolls":
        faces = [roll.faces or (NO_FACE,) * dice.count for roll in rolls]
        return cls.from_totals(dice, [roll.total for roll in rolls], ordered=ordered, faces=faces)

    @classmethod
    def pooled(cls, parts: Sequence["Rolls"]) -> "Rolls":
        """Several sessions' rolls as one. The pool has no order, and has faces only if every part does."""
        dice = parts[0].dice
        if any(part.dice != dice for part in parts):
            raise RollbookError("Sessions with different dice cannot be pooled.")
        if dice.shape == "decay":  # the dice left mean nothing out of their order
            return cls.joined(parts)
        faces = [part.all_faces for part in parts if part.all_faces is not None]
        if len(faces) == len(parts):
            return cls.from_faces(dice, np.concatenate(faces), ordered=False)
        return cls.from_tally(dice, sum((Counter(part.counts) for part in parts), Counter()))

    @classmethod
    def joined(cls, parts: Sequence["Rolls"]) -> "Rolls":
        """Runs of the same dice, one after the other. If any is a tally, so is the whole."""
        dice, totals = parts[0].dice, [part.totals for part in parts if part.totals is not None]
        if len(totals) < len(parts):
            return cls.from_tally(dice, sum((Counter(part.counts) for part in parts), Counter()))
        faces = [np.full((part.n, dice.count), NO_FACE) if part.faces is None else part.faces for part in parts]
        ordered = all(part.ordered for part in parts)
        whole = cls.from_totals(dice, np.concatenate(totals), ordered=ordered, faces=np.concatenate(faces))
        return replace(whole, starts=tuple(accumulate(len(run) for part in parts for run in part.runs))[:-1])

    @property
    def runs(self) -> list[NDArray[np.int32]]:
        """The listed totals of each run that was joined. None, for a tally."""
        return [] if self.totals is None else np.split(self.totals, self.starts)

    def as_trials(self, dice: Dice) -> tuple["Rolls", int]:
        """Rolls of the throw that `dice` repeats, as its outcomes. Also the rolls left in unfinished trials."""
        if self.dice == dice:
            return self, 0
        if not self.ordered:
            raise RollbookError(f"Rolls of {self.dice} give {dice.trials} only if their order is known.")
        played = [dice.outcomes_in(run) for run in self.runs]
        return Rolls.from_totals(dice, np.concatenate([run for run, _ in played])), sum(left for _, left in played)

    def binned(self, n: int | None = None) -> "Rolls":
        """As they are tested and charted: long waits go in an open last bin, chosen for `n` trials or for these."""
        dice = self.dice.tested_at(self.n if n is None else n)
        if (last := dice.open_total) is None:
            return self
        if self.totals is not None:
            return Rolls.from_totals(dice, np.minimum(self.totals, last), ordered=self.ordered)
        counts = {total: count for total, count in self.counts.items() if total < last}
        return Rolls.from_tally(dice, counts | {last: self.n - sum(counts.values())})

    @property
    def n(self) -> int:
        return sum(self.counts.values())

    @property
    def all_faces(self) -> NDArray[np.int16] | None:
        """A row of faces for each roll, or None unless every roll has them."""
        return None if self.faces is None or (self.faces[:, 0] == NO_FACE).any() else self.faces

    @property
    def in_order(self) -> NDArray[np.int32] | None:
        """The totals in the order rolled, or None if that is unknown."""
        return self.totals if self.ordered else None


@dataclass(frozen=True, eq=False)
class RollSession:
    """One run of an experiment: its rolls, who made them, and how."""

    name: str
    rolls: Rolls
    origin: Origin
    id: int | None = None  # None until stored
    student: str | None = None
    student_id: int | None = None  # tells apart two students who share a name
    partner_group: int | None = None  # the same for declared partners
    classroom: str | None = None
    source: str | None = None  # the file's name, with no folder
    part: str = ""  # tells apart the sessions of one file: a sheet's name, a column's heading
    rolled_with: str | None = None
    seed: int | None = None
    planned_rolls: int | None = None
    recorded_at: datetime | None = None  # when it was stored, in UTC; not when a spreadsheet's dice were rolled
    predictions: tuple[str, ...] = ()  # hypotheses stored before the first roll
    game: str | None = None  # a built-in lab's name, or a lab file's text
    skipped: int = 0  # bad rows left out
    corrections: int = 0  # rolls changed or removed after recording
    warnings: tuple[str, ...] = ()
    identity: str | None = None  # in a file that a recorder saved: which recording it is
    keys: tuple[str, ...] = ()  # in a file from a phone: the key under which each roll is sent
    runs: tuple["RollSession", ...] = ()  # if this joins several real runs of one student, each of them
    recorded: Rolls | None = None  # if `rolls` are races, waits or bets worked out from single rolls, those
    unfinished: int = 0  # of those, the rolls of a last trial that did not end
    not_pooled: Literal["repeat", "other dice"] | None = None  # why the class's pool leaves it out

    @property
    def dice(self) -> Dice:
        return self.rolls.dice

    @property
    def n(self) -> int:
        return self.rolls.n


def check_planned(n: int) -> int:
    if not 1 <= n <= MOST_ROLLS:
        raise UsageError(f"The number of rolls must be from 1 to {MOST_ROLLS:,}.")
    return n
