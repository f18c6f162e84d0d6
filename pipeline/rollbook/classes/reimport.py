"""How the sessions in a file stand to those already stored for the same student."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rollbook.classes.counting import saved_files
from rollbook.classes.counting.comparing import Comparer
from rollbook.rolls import Rolls, RollSession
from rollbook.store.sessions import StoredSession

MOST_RECENT = 8  # of a student's other sessions are searched for an overlap, so that a large import stays quick
_MENDED = 0.8  # of the longer one's rolls are in both


@dataclass(frozen=True)
class Step:
    """What to do with one session of the file, and the stored sessions that it concerns.

    keep: it is the stored one. ignore: it is an earlier state of that. extend: it goes on from roll `start`.
    """

    action: Literal["add", "keep", "ignore", "extend", "replace", "conflict"]
    stored: tuple[StoredSession, ...] = ()
    start: int = 0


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
    comparer: Comparer,
    namesakes: Sequence[StoredSession] = (),
) -> list[Step]:
    """A step for each incoming session. No stored session is matched twice.

    `namesakes` are the sessions that an export may have been made from. They are known by their rolls, however few.
    """
    trusted = [*reversed(same_source), *namesakes]
    free = [*trusted, *(old for old in other_sources if old not in namesakes)]
    steps: dict[int, Step] = {}
    for same_part in (True, False):  # a renamed sheet or column is still known by its rolls
        for index, session in enumerate(incoming):
            candidates = (old for old in free if (old.part == session.part) == same_part)
            recognised = (_recognise(session, old, old in trusted, comparer) for old in candidates)
            if index not in steps and (step := next(filter(None, recognised), None)):
                steps[index] = step
                free.remove(step.stored[0])
    parts = {session.part for session in incoming}
    unmatched = [old for old in free if old in same_source]
    vanished = tuple(old for old in unmatched if old.part not in parts)
    # An overlap that is not looked for here is still found when the class is counted.
    others = free[-MOST_RECENT:]
    for index, session in enumerate(incoming):
        if index not in steps:
            changed = tuple(old for old in unmatched if old.part == session.part)[:1] or vanished
            overlapping = filter(None, (_overlapping(session.rolls, old, comparer) for old in others))
            steps[index] = Step("conflict", changed) if changed else next(overlapping, Step("add"))
    return [steps[index] for index in range(len(incoming))]


def _recognise(session: RollSession, stored: StoredSession, trusted: bool, comparer: Comparer) -> Step | None:
    if str(session.dice) != stored.dice:
        return None
    same_log = saved_files.same_log(session.identity, stored.identity)
    newer = saved_files.changes(session.identity) - saved_files.changes(stored.identity) if same_log else 0
    if newer < 0:
        return Step("ignore", (stored,))
    start = _stored_already(session.rolls, stored, comparer)
    if start and (trusted or same_log or ((found := comparer.incoming(session.rolls, stored)) and found.sure)):
        return Step("keep" if start == session.n else "extend", (stored,), start)
    if same_log:
        return Step("replace" if newer and not stored.corrections else "conflict", (stored,))
    return None


def _stored_already(rolls: Rolls, stored: StoredSession, comparer: Comparer) -> int:
    """How many of the file's first rolls are the whole session: as it was imported, or as it stands corrected."""
    known = [stored.imported_rolls if digest(rolls, stored.imported_rolls) == stored.imported_digest else 0]
    # Only a file's session grows by a file. A phone may yet send what its recording lacks.
    may_match = rolls.n == stored.n or (stored.imported_rolls and rolls.n > stored.n)
    if (stored.corrections or not stored.imported_rolls) and may_match:
        known.append(stored.n if digest(rolls, stored.n) == digest(comparer.current(stored)) else 0)
    return max(each or 0 for each in known)


def _overlapping(rolls: Rolls, stored: StoredSession, comparer: Comparer) -> Step | None:
    """A file under a new name may be an earlier save of a session, or a mended one, as `rolls fixed.xlsx` is."""
    found = comparer.incoming(rolls, stored)
    if not found:
        return None
    if found.kind in ("whole", "counts"):
        adds_nothing = rolls.n <= stored.n and (stored.ordered or not rolls.ordered)
        if adds_nothing or stored.origin == "spreadsheet" or not found.sure:
            return Step("ignore", (stored,)) if found.sure and adds_nothing else None
        return Step("conflict", (stored,))
    return Step("conflict", (stored,)) if found.shared >= _MENDED * max(rolls.n, stored.n) else None
