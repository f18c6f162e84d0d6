"""The totals of a class's sessions, kept from one summary to the next so that only new rolls are read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from rollbook.dice import Dice
from rollbook.store import packed, sessions
from rollbook.store.live import lessons
from rollbook.store.sessions import StoredSession

Totals = NDArray[np.int32]
NO_TOTALS: Totals = np.empty(0, np.int32)


@dataclass(eq=False, slots=True)  # not frozen, which is slow to make: each summary makes thousands
class Run:
    """One session's rolls, with no faces: `totals` if they are listed, and `tally` if they are not."""

    stored: StoredSession
    totals: Totals = field(default_factory=lambda: NO_TOTALS)
    tally: dict[int, int] = field(default_factory=dict)
    position: int = 0  # of the last roll that was read

    @property
    def n(self) -> int:
        return len(self.totals) or sum(self.tally.values())

    def first(self, rolls: int) -> "Run":
        return replace(self, totals=self.totals[:rolls])

    def as_trials(self, dice: Dice, notation: str) -> "Run":
        """Rolls of the throw that a trial repeats give its outcomes."""
        if self.stored.dice == notation:
            return self
        return Run(self.stored, dice.outcomes_in(self.totals)[0])


def state_of(stored: StoredSession) -> tuple[object, ...]:
    """While this stays the same, rolls can only have been added."""
    return stored.id, stored.recorded_at, stored.dice, stored.last_correction


class Runs:
    def __init__(self) -> None:
        self._known: dict[int, Run] = {}
        self.verdicts: dict[Dice, tuple[object, Any]] = {}  # of each part, with the state that they were made from

    def read(self, connection: Connection, pool: Sequence[StoredSession]) -> dict[int, Run]:
        runs = {stored.id: self._start_of(stored) for stored in pool}
        behind = {key: run.position for key, run in runs.items() if 0 < run.stored.n - run.n < packed.FEWEST_ROLLS}
        new, last = defaultdict(list), {}
        for session_id, position, total in lessons.rolls_after(connection, behind):
            new[session_id].append(total)
            last[session_id] = position
        for key, totals in new.items():
            run = runs[key]
            runs[key] = Run(run.stored, np.concatenate([run.totals, np.array(totals, np.int32)]), position=last[key])
        self._known = {
            key: run if run.n == run.stored.n else _whole(connection, run.stored) for key, run in runs.items()
        }
        return self._known

    def _start_of(self, stored: StoredSession) -> Run:
        known = self._known.get(stored.id)
        if known and state_of(known.stored) == state_of(stored):
            return Run(stored, known.totals, known.tally, known.position)
        return Run(stored)


def _whole(connection: Connection, stored: StoredSession) -> Run:
    rolls = sessions.load_rolls(connection, stored)
    return Run(stored, tally=dict(rolls.counts)) if rolls.totals is None else Run(stored, rolls.totals)
