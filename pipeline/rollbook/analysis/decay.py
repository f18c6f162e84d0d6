"""A shrinking pool against theory. The numbers left depend on each other, so the test is of the dice removed."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import inf, isfinite, log, log1p
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from rollbook.analysis import records
from rollbook.analysis.base import BaseAnalysis
from rollbook.analysis.frames import frame
from rollbook.analysis.methods.binomial import SMALLEST_P, usual_range
from rollbook.analysis.outcomes import Interval, Outcome, OutcomeRow, outcome_rows
from rollbook.analysis.verdicts import Status, Verdict, judge_chance, judge_fairness
from rollbook.dice.decay import Decay
from rollbook.labs.events import HALF_LIFE, REMOVED
from rollbook.labs.hypotheses import Claim
from rollbook.rolls import Rolls

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_PLACES = 9
RARE_START = 0.01


@dataclass(frozen=True)
class ThrowRow:
    """One throw, added up over the runs that reached it or had no dice left by then."""

    throw: int  # from 1
    runs: int
    start: int  # the dice with which those runs began
    thrown: int
    removed: int
    left: int
    expected: float  # left, of `start`
    usual: tuple[int, int]  # fair dice leave a number in this range at least 95% of the time, at any one throw

    @property
    def within_usual(self) -> bool:
        return self.usual[0] <= self.left <= self.usual[1]


@dataclass(frozen=True, eq=False, repr=False)
class DecayAnalysis(BaseAnalysis):
    """One run, or several pooled. `n` is the number of throws in all."""

    @property
    def dice(self) -> Decay:
        return cast(Decay, self.session.dice)

    @property
    def runs(self) -> int:
        return len(self.rolls.runs)

    @cached_property
    def throws(self) -> tuple[ThrowRow, ...]:
        dice, runs = self.dice, self.rolls.runs
        known, thrown, left = np.zeros((3, max(map(len, runs))), np.int64)
        for run in runs:
            known[: len(run) if run[-1] else None] += 1
            thrown[: len(run)] += [dice.start, *run[:-1]]
            left[: len(run)] += run
        numbers, start = np.arange(1, len(known) + 1), known * dice.start
        stays = float(1 - dice.chance) ** numbers
        counts = np.column_stack([numbers, known, start, thrown, thrown - left, left]).tolist()
        usual = np.column_stack(usual_range(start, stays)).tolist()
        return tuple(
            ThrowRow(*row, expected=expected, usual=(low, high))  # type: ignore[misc]
            for row, expected, (low, high) in zip(counts, (start * stays).tolist(), usual, strict=True)
        )

    @cached_property
    def removed(self) -> OutcomeRow:
        """The dice removed, out of the dice thrown in all: its `proportion` estimates the chance."""
        chance, (removed, thrown) = self.dice.chance, removed_and_thrown(self.rolls)
        return outcome_rows([Outcome(REMOVED, "Removed", (), chance.numerator, removed)], chance.denominator, thrown)[0]

    @property
    def half_life(self) -> float | None:
        """Estimated, in throws. None if no die was removed."""
        return half_life_at(self.removed.proportion) if self.removed.count else None

    @property
    def half_life_interval(self) -> Interval:
        """95%. It ends at infinity if no die was removed."""
        return Interval(half_life_at(self.removed.interval.high), half_life_at(self.removed.interval.low))

    @property
    def halved_at(self) -> int | None:
        """The first throw after which at most half were left."""
        return next((row.throw for row in self.throws if 2 * row.left <= row.start), None)

    @property
    def p_value(self) -> float:
        return self.removed.p_value

    @property
    def p_is_bound(self) -> bool:
        return self.p_value <= SMALLEST_P

    @cached_property
    def hypotheses(self) -> tuple[Verdict, ...]:
        return tuple(self._judge(claim, status) for claim, status in self.claims)

    def _judge(self, claim: Claim, status: Status) -> Verdict:
        if claim.value is None:
            return judge_fairness(claim, status, self.p_value, self.p_is_bound)
        chance = claim.value
        if claim.outcome == HALF_LIFE:
            # A half-life is seldom a fraction, so one that is rightly rounded is theory's own.
            rounded = (round(Fraction(self.dice.half_life), places) for places in range(MOST_PLACES + 1))
            chance = self.dice.chance if claim.value in rounded else Fraction(1 - 0.5 ** float(1 / claim.value))
        return judge_chance(claim, status, self.removed, chance)

    @property
    def table(self) -> "DataFrame":
        return frame(self._rows, list(self._rows[0]))

    @cached_property
    def _rows(self) -> list[records.Record]:
        columns = ("throw", "runs", "start", "thrown", "removed", "left", "expected")
        return [records.pick(row, *columns) | {"low": row.usual[0], "high": row.usual[1]} for row in self.throws]

    def to_dict(self) -> dict[str, Any]:
        removed = self.removed
        return super().to_dict() | {
            "totals": {},
            "fit": None,
            "fairness": {"verdict": "unusual" if self.unusual else "consistent", "p_value": self.p_value},
            "game": None,
            "decay": {
                "runs": self.runs,
                "thrown": removed.n,
                "removed": removed.count,
                "chance": removed.proportion,
                "chance_interval": list(removed.interval),
                "half_life": self.half_life,
                "half_life_interval": [end if isfinite(end) else None for end in self.half_life_interval],
                "half_life_theory": self.dice.half_life,
                "throws": self._rows,
            },
        }


def half_life_at(chance: float) -> float:
    return inf if chance <= 0 else 0.0 if chance >= 1 else log(2) / -log1p(-chance)


def removed_and_thrown(rolls: Rolls) -> tuple[int, int]:
    start = cast(Decay, rolls.dice).start
    removed = sum(start - int(run[-1]) for run in rolls.runs)
    return removed, removed + sum(int(run.sum()) for run in rolls.runs)


def starts_at_throw_0(rolls: Rolls) -> bool:
    """Whether a run begins with all its dice, which a real first throw would hardly ever leave."""
    dice = cast(Decay, rolls.dice)
    return float(1 - dice.chance) ** dice.start < RARE_START and any(run[0] == dice.start for run in rolls.runs)


def why_no_run(rolls: Rolls) -> str | None:
    """What keeps these numbers from being the dice left after each throw."""
    if rolls.totals is None:
        return f"A tally does not show the order. List the {rolls.dice.word} after each throw."
    for run in rolls.runs:
        for throw, (before, after) in enumerate(pairwise(run.tolist()), 2):
            if why := rolls.dice.why_not_after(before, after):
                return f"Throw {throw} is impossible. {why} List the {rolls.dice.word} after each throw, in order."
    return None
