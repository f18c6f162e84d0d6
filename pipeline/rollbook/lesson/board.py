"""What the projector shows. It never holds a p-value, which would mislead those who watch it change."""

import threading
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

from rollbook.analysis.evidence import evidence
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.lesson import switches as lesson
from rollbook.lesson.recording import USUAL_DICE, USUAL_ROLLS
from rollbook.rolls import Rolls
from rollbook.store import students
from rollbook.store.live import lessons
from rollbook.store.live.lessons import SessionTally
from rollbook.store.students import Student

FRESH_SECONDS = 0.5
Summary = dict[str, Any]


class Boards:
    """Each class's summary, worked out at most twice a second however many screens ask."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._kept: dict[tuple[str, bool], tuple[float, Summary]] = {}
        self._lock = threading.Lock()

    def summary(self, code: str, *, with_names: bool = False) -> Summary:
        with self._lock:
            self._kept = {key: kept for key, kept in self._kept.items() if kept[0] > time.monotonic()}
            if (code, with_names) not in self._kept:
                summary = summarise(self._context, code, with_names=with_names)
                self._kept[code, with_names] = (time.monotonic() + FRESH_SECONDS, summary)
            return self._kept[code, with_names][1]

    def forget(self) -> None:
        """So that the teacher sees a switch work at once."""
        with self._lock:
            self._kept = {}


def summarise(context: Context, code: str, *, with_names: bool = False) -> Summary:
    with context.database.reading() as connection:
        classroom = lesson.find(connection, code)
        members = students.of_class(connection, classroom.id)
        tallies = lessons.tallies_of(connection, classroom.id)
    usual = Counter(tally.dice for tally in tallies if tally.counts).most_common(1)
    dice = Dice.parse(classroom.dice or (usual[0][0] if usual else USUAL_DICE))
    notation = str(dice)
    alike = [tally for tally in tallies if tally.dice == notation]
    pooled = _without_partners_copies(alike, members)
    counts: Counter[int] = Counter()
    for tally in pooled:
        counts.update(tally.counts)
    planned, rolled = classroom.planned_rolls or USUAL_ROLLS, _rolls_by_student(alike, members)
    return {
        "dice": notation,
        "open": classroom.recording_open,
        "totals": dice.distribution.totals,
        "counts": [counts[total] for total in dice.distribution.totals],
        "n": counts.total(),
        "virtual": sum(sum(tally.counts.values()) for tally in pooled if tally.is_virtual),
        "planned": planned,
        "students": len(members),
        "joined": len(rolled),
        "finished": sum(n >= planned for n in rolled.values()),
        "progress": sum(min(n, planned) for n in rolled.values()) / (planned * max(len(rolled), 1)),
        "theory": _theory(Rolls.from_tally(dice, counts)) if classroom.theory_revealed else None,
        "names": [{"name": student.name, "n": n} for student, n in rolled.items()] if with_names else None,
    }


def _without_partners_copies(tallies: Sequence[SessionTally], members: Sequence[Student]) -> list[SessionTally]:
    """Partners who each hand in the same rolls count once, as they do in the class's report."""
    groups: dict[int | None, int] = {student.id: student.partner_group for student in members if student.partner_group}
    distinct: dict[object, SessionTally] = {}
    for tally in tallies:
        group = groups.get(tally.student_id)
        distinct.setdefault((group, frozenset(tally.counts.items())) if group else tally.session_id, tally)
    return list(distinct.values())


def _rolls_by_student(tallies: Sequence[SessionTally], members: Sequence[Student]) -> dict[Student, int]:
    rolled: Counter[int | None] = Counter()
    for tally in tallies:
        rolled[tally.student_id] += sum(tally.counts.values())
    return {student: rolled[student.id] for student in members if student.id in rolled}


def _theory(rolls: Rolls) -> Summary:
    distribution, n = rolls.dice.distribution, rolls.n
    return {
        "expected": [n * weight / distribution.denominator for weight in distribution.weights],
        "sentence": evidence(rolls).sentence if n else "",
    }
