"""How the sessions in a file stand to those already stored for the same student."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rollbook.rolls import Rolls, RollSession
from rollbook.store.sessions import StoredSession

# Under another file name, rolls are taken for the same ones only if chance could hardly repeat them.
_FEWEST_TO_RECOGNISE = 20
_FEWEST_TALLIED_TOTALS = 6


@dataclass(frozen=True)
class Step:
    """What to do with one session of the file, and the stored sessions that it concerns."""

    action: Literal["add", "keep", "extend", "conflict"]
    stored: tuple[StoredSession, ...] = ()


def digest(rolls: Rolls, first: int | None = None) -> str:
    """A fingerprint of the rolls, or of the first few. It is stored, so its recipe must not change."""
    fingerprint = hashlib.sha256(f"{rolls.dice} {rolls.ordered}".encode())
    if rolls.totals is None:
        fingerprint.update(np.array(sorted(rolls.counts.items()), "<i8").tobytes())
    else:
        fingerprint.update(rolls.totals[:first].astype("<i4").tobytes())
        if rolls.faces is not None:
            fingerprint.update(rolls.faces[:first].astype("<i2").tobytes())
    return fingerprint.hexdigest()


def plan(
    incoming: Sequence[RollSession],
    same_source: Sequence[StoredSession],
    other_sources: Sequence[StoredSession],
    current_rolls: Callable[[StoredSession], Rolls],
    namesakes: Sequence[StoredSession] = (),
) -> list[Step]:
    """A step for each incoming session. No stored session is matched twice.

    `namesakes` are the sessions that an export may have been made from. They are known by their rolls, however few.
    """
    trusted = [*reversed(same_source), *namesakes]
    free = [*trusted, *(old for old in other_sources if _is_distinctive(old) and old not in namesakes)]
    steps: dict[int, Step] = {}
    for same_part in (True, False):  # a renamed sheet or column is still known by its rolls
        for index, session in enumerate(incoming):
            candidates = (old for old in free if (old.part == session.part) == same_part)
            recognised = (_recognise(session.rolls, old, old in trusted, current_rolls) for old in candidates)
            if index not in steps and (step := next(filter(None, recognised), None)):
                steps[index] = step
                free.remove(step.stored[0])
    parts = {session.part for session in incoming}
    unmatched = [old for old in free if old in same_source]
    vanished = tuple(old for old in unmatched if old.part not in parts)
    for index, session in enumerate(incoming):
        if index not in steps:
            changed = tuple(old for old in unmatched if old.part == session.part)[:1] or vanished
            changed = changed or tuple(old for old in free if _is_mended(session.rolls, old, current_rolls))[:1]
            steps[index] = Step("conflict", changed) if changed else Step("add")
    return [steps[index] for index in range(len(incoming))]


def _is_distinctive(stored: StoredSession) -> bool:
    return stored.n >= _FEWEST_TO_RECOGNISE


def _is_mended(rolls: Rolls, stored: StoredSession, current_rolls: Callable[[StoredSession], Rolls]) -> bool:
    """Whether these are the stored rolls with a few corrected, added or removed, as in `rolls fixed.xlsx`."""
    shorter = min(rolls.n, stored.n)
    if str(rolls.dice) != stored.dice or shorter < max(_FEWEST_TO_RECOGNISE, 0.8 * max(rolls.n, stored.n)):
        return False
    old = current_rolls(stored)
    if rolls.totals is None or old.totals is None:
        apart = sum(
            abs(rolls.counts.get(total, 0) - old.counts.get(total, 0)) for total in {*rolls.counts, *old.counts}
        )
        return len(rolls.counts) >= _FEWEST_TALLIED_TOTALS and apart <= min(4, shorter // 25)
    # After a row that was put in or taken out, the two line up from the end.
    agree = (rolls.totals[:shorter] == old.totals[:shorter]) | (rolls.totals[-shorter:] == old.totals[-shorter:])
    by_luck = 2 * sum((count / rolls.n) ** 2 for count in rolls.counts.values())
    return bool(agree.mean() >= max(0.85, by_luck + 0.3))


def _recognise(
    rolls: Rolls, stored: StoredSession, trusted: bool, current_rolls: Callable[[StoredSession], Rolls]
) -> Step | None:
    if str(rolls.dice) != stored.dice:
        return None
    if not trusted and rolls.totals is None and len(rolls.counts) < _FEWEST_TALLIED_TOTALS:
        return None
    # The file may match what was first imported, or what stands here after corrections.
    if stored.imported_rolls and digest(rolls, stored.imported_rolls) == stored.imported_digest:
        return Step("keep" if rolls.n == stored.imported_rolls else "extend", (stored,))
    if (stored.corrections or not stored.imported_rolls) and rolls.n == stored.n:
        return Step("keep", (stored,)) if digest(rolls) == digest(current_rolls(stored)) else None
    return None
