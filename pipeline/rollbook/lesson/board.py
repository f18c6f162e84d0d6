"""What the projector shows. It never holds a p-value, which would mislead those who watch it change."""

import threading
import time
from collections import Counter
from typing import Any

from rollbook.analysis.evidence import evidence
from rollbook.classes.counting.count import ClassCount
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.lesson import switches as lesson
from rollbook.lesson.recording import USUAL_DICE, USUAL_ROLLS
from rollbook.rolls import Rolls
from rollbook.store.live import lessons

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
        count = ClassCount(connection, classroom, context.memo)
        tallies = lessons.tallies(connection, [stored.id for stored in count.pool])
    dice = Dice.parse(count.dice or USUAL_DICE)
    counts: Counter[int] = Counter()
    for stored in count.pool:
        counts.update(tallies[stored.id])
    planned = classroom.planned_rolls or USUAL_ROLLS
    rolled = {
        student: count.n(student)
        for student in count.students
        if any(stored.dice == str(dice) for stored in [*count.runs(student), *count.handed_in_by(student.id)])
    }
    return {
        "dice": str(dice),
        "open": classroom.recording_open,
        "totals": dice.distribution.totals,
        "counts": [counts[total] for total in dice.distribution.totals],
        "n": counts.total(),
        "virtual": sum(stored.n for stored in count.pool if stored.origin == "virtual"),
        "planned": planned,
        "students": len(count.students),
        "joined": len(rolled),
        "finished": sum(n >= planned for n in rolled.values()),
        "progress": sum(min(n, planned) for n in rolled.values()) / (planned * max(len(rolled), 1)),
        "theory": _theory(Rolls.from_tally(dice, counts)) if classroom.theory_revealed else None,
        "names": [{"name": student.name, "n": n} for student, n in rolled.items()] if with_names else None,
    }


def _theory(rolls: Rolls) -> Summary:
    distribution, n = rolls.dice.distribution, rolls.n
    return {
        "expected": [n * weight / distribution.denominator for weight in distribution.weights],
        "sentence": evidence(rolls).sentence if n else "",
    }
