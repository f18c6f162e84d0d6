"""What a class's count cannot settle alone, and the teacher's ways to settle it."""

from collections.abc import Iterator

import numpy as np

from rollbook.classes import lookup
from rollbook.classes.counting import changes, overlap, replacing
from rollbook.classes.counting.count import ClassCount, Likeness, team_of
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.results import Attention
from rollbook.store import corrections, rolls, separate_runs, sessions
from rollbook.store.sessions import StoredSession

MOST_TRIMMED = 10_000  # each is a correction of its own


def needed(count: ClassCount) -> Iterator[Attention]:
    yield from (about(each) for each in sorted(count.likenesses, key=lambda each: each.other.id) if each.needs_choice)
    if count.students and (nobodys := tuple(stored.id for stored in count.of_team(None))):
        which = f"Session {nobodys[0]} has" if len(nobodys) == 1 else f"{len(nobodys):,} sessions have"
        in_pool = [count.part_of(stored) in count.parts for stored in count.of_team(None)]
        so = "those rolls count only for the class" if any(in_pool) else "those rolls, of other dice, count for nobody"
        but = " Those of other dice count for nobody." if any(in_pool) and not all(in_pool) else ""
        yield Attention("no student", nobodys, f"{which} no student, so {so}.{but}")


def about(likeness: Likeness) -> Attention:
    kept, other, found = likeness.kept, likeness.other, likeness.overlap
    dice = Dice.parse(kept.dice)
    trials = dice.trials if dice.step or kept.dice == other.dice else Dice.parse(other.dice).trials
    how = {
        "whole": f"have the same {trials}" if kept.n == other.n else f"have {found.shared:,} {trials} in common",
        "stretch": f"have {found.shared:,} {trials} in common",
        "edited": f"have nearly the same {trials}",
        "counts": "have the same tally" if kept.n == other.n else f"have the same tally for {found.shared:,} {trials}",
        "near counts": "have nearly the same tally",
    }[found.kind]
    who = " and ".join(dict.fromkeys(filter(None, [kept.student, other.student])))
    both = f"{who}{': s' if who else 'S'}essions {_label(kept)} and {_label(other)} {how}."
    if not likeness.is_repeat:
        return Attention("alike", (kept.id, other.id), f"{both} That may be chance, so both count for now.")
    own = (
        other.n - found.shared
        if found.kind == "stretch" and kept.dice == other.dice and found.shared <= MOST_TRIMMED
        else 0
    )
    return Attention("overlap", (kept.id, other.id), f"{both} Only session {kept.id} counts for now.", max(own, 0))


def _label(stored: StoredSession) -> str:
    dice = Dice.parse(stored.dice)
    return f"{stored.id} ({stored.source or stored.name}, {stored.n:,} {dice.trial if stored.n == 1 else dice.trials})"


def choose(context: Context, kept_id: int, other_id: int, *, both: bool, rest: bool) -> None:
    if kept_id == other_id or (both and rest):
        raise UsageError("Name two different sessions, with --both, --rest or neither.")

    def work(change: changes.Change) -> None:
        connection = change.connection
        kept, other = (lookup.find_session(connection, each) for each in (kept_id, other_id))
        teams = {team_of(kept), team_of(other)} - {None}
        if kept.classroom_id != other.classroom_id or len(teams) > 1:
            raise RollbookError(
                f"Sessions {kept.id} and {other.id} are different students', so both count. "
                "If the students worked together, make them partners."
            )
        if rest:
            change.notes.append(f"Took the {_trim(change, other, kept):,} repeated rolls out of session {other.id}.")
        if both or rest:
            separate_runs.declare(connection, kept.id, other.id)
            change.notes.append(f"Sessions {kept.id} and {other.id} both count.")
            return
        if other.student_id and not kept.student_id:
            sessions.change(connection, kept.id, student_id=other.student_id)
        replacing.supersede(connection, other, kept.id)
        change.notes.append(f"Session {kept.id} counts. Session {other.id} is set aside, and can be restored.")

    changes.make(context, work)


def _trim(change: changes.Change, stored: StoredSession, kept: StoredSession) -> int:
    connection = change.connection
    mine, theirs = (sessions.load_rolls(connection, each) for each in (stored, kept))
    repeated = overlap.repeated(mine, theirs) if stored.dice == kept.dice and mine.n and theirs.n else np.zeros(0, bool)
    if not 0 < repeated.sum() <= MOST_TRIMMED:
        raise RollbookError(
            f"Session {stored.id} has no stretch of up to {MOST_TRIMMED:,} rolls that session {kept.id} has too. "
            "Keep one of them, or both."
        )
    rolls.unpack(connection, stored.id)
    for position in np.array(rolls.standing_positions(connection, stored.id))[repeated].tolist():
        corrections.undo_roll(connection, stored.id, position)
    return int(repeated.sum())
