"""One outcome at a time: its count beside its chance."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from rollbook.analysis.methods import binomial
from rollbook.dice import Dice
from rollbook.distribution import Distribution
from rollbook.labs.lab import Group

MOST_BINS = 25


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class OutcomeRow:
    """A total, a group of totals or a face, seen `count` times in `n`. Intervals are 95% and unadjusted."""

    name: str  # the key: "7", "3.4", "red" or "lose"
    label: str  # "7", "3.4", "Red" or "Craps"
    values: tuple[int, ...]  # the totals or faces that it covers
    ways: int
    denominator: int  # ways / denominator is the chance, unreduced
    count: int
    n: int
    interval: Interval  # Clopper–Pearson, for the true chance
    wilson: Interval
    p_value: float  # exact binomial: twice the smaller tail
    p_holm: float  # adjusted across this row's table
    usual: tuple[int, int]  # fair dice give a count in this range at least 95% of the time

    @property
    def probability(self) -> Fraction:
        return Fraction(self.ways, self.denominator)

    @property
    def proportion(self) -> float:
        return self.count / self.n

    @property
    def expected(self) -> float:
        return self.n * self.ways / self.denominator

    @property
    def difference(self) -> float:
        return self.count - self.expected

    @property
    def residual(self) -> float:
        """Pearson's residual. The squares of a table's residuals add up to χ²."""
        return self.difference / sqrt(self.expected)

    @property
    def within_usual(self) -> bool:
        return self.usual[0] <= self.count <= self.usual[1]


@dataclass(frozen=True)
class Outcome:
    name: str
    label: str
    values: tuple[int, ...]
    ways: int
    count: int


def outcome_rows(outcomes: Sequence[Outcome], denominator: int, n: int) -> tuple[OutcomeRow, ...]:
    """One table, with Holm's adjustment across it."""
    counts = np.array([outcome.count for outcome in outcomes], dtype=np.int64)
    chances = tuple(outcome.ways / denominator for outcome in outcomes)
    p_values = binomial.two_sided(counts, n, chances)
    columns = (*binomial.clopper_pearson(counts, n), *binomial.wilson(counts, n), p_values, binomial.holm(p_values))
    return tuple(
        OutcomeRow(
            outcome.name,
            outcome.label,
            outcome.values,
            outcome.ways,
            denominator,
            outcome.count,
            n,
            Interval(low, high),
            Interval(wilson_low, wilson_high),
            p_value,
            p_holm,
            usual,
        )
        for outcome, (low, high, wilson_low, wilson_high, p_value, p_holm), usual in zip(
            outcomes, np.column_stack(columns).tolist(), _usual_ranges(n, chances), strict=True
        )
    )


def value_rows(
    distribution: Distribution,
    counts: Mapping[int, int],
    key: Callable[[int], str] = str,
    label: Callable[[int], str] = str,
) -> tuple[OutcomeRow, ...]:
    """A row for each possible total or face."""
    return group_rows(distribution, counts, [Group(key(each), label(each), (each,)) for each in distribution.totals])


def group_rows(
    distribution: Distribution, counts: Mapping[int, int], groups: Sequence[Group]
) -> tuple[OutcomeRow, ...]:
    outcomes = [
        Outcome(
            group.name,
            group.label,
            group.totals,
            sum(distribution.ways[total] for total in group.totals),
            sum(counts.get(total, 0) for total in group.totals),
        )
        for group in groups
    ]
    return outcome_rows(outcomes, distribution.denominator, sum(counts.values()))


def span(values: Sequence[int], dice: Dice | None = None) -> Group:
    """Neighbouring values as one group: `3 to 8`. With `dice`, they are shown as its outcomes."""
    shown = dice.label if dice else str
    if len(values) == 1:
        return Group(dice.key(values[0]) if dice else shown(values[0]), shown(values[0]), tuple(values))
    end = "or more" if dice and values[-1] == dice.open_total else f"to {shown(values[-1])}"
    label = f"{shown(values[0])} {end}"
    return Group(label, label, tuple(values))


@lru_cache(maxsize=32)
def bins_of(subject: Dice | Distribution) -> tuple[Group, ...]:
    """At most `MOST_BINS` runs of totals, for a chart. Tails too thin to see join the end runs."""
    dice, distribution = (subject, subject.distribution) if isinstance(subject, Dice) else (None, subject)
    totals = distribution.totals
    first, last = 0, len(totals)
    if len(totals) > MOST_BINS and not distribution.is_uniform:
        so_far = np.cumsum([weight / distribution.denominator for weight in distribution.weights])
        first, last = np.searchsorted(so_far, [0.0005, 0.9995]).tolist()
        last += 1
    width = ceil((last - first) / MOST_BINS)
    cuts = [0, *range(first + width, last, width), len(totals)]
    return tuple(span(totals[start:stop], dice) for start, stop in pairwise(cuts))


@lru_cache(maxsize=256)
def _usual_ranges(n: int, chances: tuple[float, ...]) -> list[tuple[int, int]]:
    low, high = binomial.usual_range(n, chances)
    return list(zip(low.tolist(), high.tolist(), strict=True))
