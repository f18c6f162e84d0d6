"""Compare stored sessions, loading as few rolls as will do."""

from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import Connection

from rollbook.classes.counting import overlap, saved_files
from rollbook.classes.counting.overlap import Overlap
from rollbook.dice import Dice
from rollbook.rolls import Rolls
from rollbook.store import corrections, sessions
from rollbook.store.sessions import StoredSession

# What earlier comparisons found, for pages that ask again every second. Only a transaction that reads may be given
# one, since the ids in a transaction that is rolled back come again.
Memo = dict[object, Any]
Value = TypeVar("Value")

_MOST_REMEMBERED = 100_000
_MARK_LENGTH = 12


class Comparer:
    """A session is judged both as it stands and as it came in, so that no correction can hide an overlap."""

    def __init__(self, connection: Connection, memo: Memo | None = None) -> None:
        self._connection = connection
        self._memo = {} if memo is None else memo
        self._loaded: dict[int, list[Rolls]] = {}

    def current(self, stored: StoredSession) -> Rolls:
        return self._versions(stored)[0]

    def trials(self, stored: StoredSession, dice: Dice) -> tuple[int, bool]:
        """How many trials of `dice` the session finishes, and whether nothing can follow them."""

        def work_out() -> tuple[int, bool]:
            rolls, _ = self.current(stored).as_trials(dice)
            return rolls.n, any(map(dice.ends_with, rolls.counts))

        return self._remembered((_state(stored), str(dice)), work_out)

    def stored(self, first: StoredSession, second: StoredSession) -> Overlap | None:
        def judge() -> Overlap | None:
            if first.dice != second.dice:  # one lists the single rolls, and the other what they gave
                both = self.current(first), self.current(second)
                trial = next(rolls.dice for rolls in both if rolls.dice.step)
                return overlap.between(*(rolls.as_trials(trial)[0] for rolls in both))
            return _strongest([self.incoming(rolls, first) for rolls in self._versions(second)])

        found = self._remembered((_state(first), _state(second)), judge)
        if not (found and found.sure) and _have_one_origin(first, second):
            return Overlap(found.kind if found else "edited", min(first.n, second.n))
        return found

    def incoming(self, rolls: Rolls, stored: StoredSession) -> Overlap | None:
        if str(rolls.dice) != stored.dice:
            return None
        return _strongest([overlap.between(rolls, version) for version in self._versions(stored)])

    def marks(self, stored: StoredSession) -> set[int]:
        """Sessions that are the same, or begin the same, have a mark in common."""

        def work_out() -> set[int]:
            versions = self._versions(stored)
            starts = (rolls.totals[:_MARK_LENGTH].tobytes() for rolls in versions if rolls.totals is not None)
            return {*map(hash, starts), *(hash(frozenset(rolls.counts.items())) for rolls in versions)}

        return self._remembered(_state(stored), work_out)

    def _versions(self, stored: StoredSession) -> list[Rolls]:
        if stored.id not in self._loaded:
            now = sessions.load_rolls(self._connection, stored)
            before = [corrections.uncorrected(self._connection, stored.id, now)] if stored.corrections else []
            self._loaded[stored.id] = [now, *before]
        return self._loaded[stored.id]

    def _remembered(self, key: object, work_out: Callable[[], Value]) -> Value:
        try:
            value: Value = self._memo[key]
        except KeyError:
            if len(self._memo) > _MOST_REMEMBERED:
                self._memo.clear()
            value = self._memo[key] = work_out()
        return value


def _state(stored: StoredSession) -> tuple[object, ...]:
    """Rolls change only by being added or by a correction."""
    return stored.id, stored.recorded_at, stored.dice, stored.n, stored.last_correction


def _strongest(found: list[Overlap | None]) -> Overlap | None:
    return max(
        filter(None, found), key=lambda each: (each.sure, each.kind in ("whole", "counts"), each.shared), default=None
    )


def _have_one_origin(first: StoredSession, second: StoredSession) -> bool:
    """One file imported twice, or two files saved from one recording, however few their rolls."""
    file, other = ((each.source_key, each.part, each.imported_digest) for each in (first, second))
    return (bool(first.imported_digest) and file == other) or saved_files.same_log(first.identity, second.identity)
