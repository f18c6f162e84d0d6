"""Goodness of fit: how far a whole table strays from theory, and how often fair dice stray as far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise
from math import sqrt
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, gammaln, xlog1py, xlogy

from rollbook.analysis.methods.binomial import ALPHA, SMALLEST_P, Floats
from rollbook.analysis.methods.chance import (
    NullDistribution,
    Simulation,
    chances_of,
    chi_square,
    chi_square_null,
    lowest_terms,
    simulated_chi_square,
)
from rollbook.analysis.outcomes import OutcomeRow, span
from rollbook.dice import Dice
from rollbook.distribution import Distribution
from rollbook.labs.lab import Group
from rollbook.words import joined

MOST_UNPOOLED = 20  # outcomes
LEAST_IN_TAIL = 5  # expected rolls
OUTSIDERS_SHARE = 20  # with few races, the pooled horses need win only one in so many
LOOSEST_BOUND = 1e-4
LUCK_BARS = 30

Method = Literal["exact", "monte-carlo", "bound"]


@dataclass(frozen=True)
class Fit:
    """Pearson's test of one table. No p-value is ever 0."""

    chi_square: float
    df: int
    p_value: float
    p_is_bound: bool  # the true p is at most p_value: write "p < ..."
    p_as_close: float  # the lower tail: how often fair dice come at least this close
    p_textbook: float  # from the χ² curve, for comparison only
    method: Method
    simulation: Simulation | None
    tails: tuple[int, int] | None  # totals up to the first, and from the second, were each counted as one
    w: float  # Cohen's effect size
    w_fair: float  # what fair dice give on average (root mean square)
    total_variation: float  # the share of rolls that would have to move to match theory
    total_variation_fair: float
    outsiders: tuple[int, ...] = ()  # horses that share a cell: one below the favourite, and one above

    @property
    def unusual(self) -> bool:
        return self.p_value <= ALPHA


@dataclass(frozen=True)
class Luck:
    """A histogram of χ² over fair experiments of this size. This experiment may lie past the last edge."""

    edges: tuple[float, ...]
    shares: tuple[float, ...]  # of fair experiments, between each edge and the next
    beyond: float  # the share past the last edge


def fit_of(distribution: Distribution, counts: Mapping[int, int]) -> Fit:
    """The fit of totals or faces, with thin tails pooled where there are many."""
    cuts = cell_cuts(distribution, sum(counts.values()))
    seen = [counts.get(total, 0) for total in distribution.totals]
    fit = fit_cells(in_cells(distribution.weights, cuts), in_cells(seen, cuts))
    if len(cuts) - 1 == len(seen):
        return fit
    return replace(fit, tails=(distribution.totals[cuts[1] - 1], distribution.totals[cuts[-2]]))


def fit_trials(dice: Dice, counts: Mapping[int, int]) -> Fit:
    n = sum(counts.values())
    if dice.shape != "race":
        return fit_of(dice.distribution, counts)
    cells = cells_of(dice, n)
    seen = [sum(counts.get(total, 0) for total in cell.totals) for cell in cells]
    return replace(
        fit_cells(cell_weights(dice, n), seen),
        outsiders=tuple(total for cell in cells if len(cell.totals) > 1 for total in cell.totals),
    )


@lru_cache(maxsize=256)
def cells_of(dice: Dice, n: int) -> tuple[Group, ...]:
    """The cells in which `n` trials are tested. They depend on `n` and theory alone."""
    totals = dice.distribution.totals
    if dice.shape != "race":
        return tuple(span(totals[start:stop], dice) for start, stop in pairwise(cell_cuts(dice.distribution, n)))
    favourite = dice.distribution.weights.index(max(dice.distribution.weights))
    shared = [_outsiders(dice.distribution, side, n) for side in (totals[:favourite], totals[favourite + 1 :])]
    cells = {next((cell for cell in shared if total in cell), (total,)) for total in totals}
    return tuple(_horses(dice, cell) for cell in sorted(cells))


def cell_weights(subject: Dice | Distribution, n: int) -> list[int]:
    if isinstance(subject, Distribution):
        return in_cells(subject.weights, cell_cuts(subject, n))
    if subject.shape != "race":
        return cell_weights(subject.distribution, n)
    return [sum(subject.distribution.ways[total] for total in cell.totals) for cell in cells_of(subject, n)]


def _outsiders(distribution: Distribution, horses: Sequence[int], n: int) -> tuple[int, ...]:
    """The least likely of these, until together they expect enough wins. Horses with equal chances stay together."""
    pooled: tuple[int, ...] = ()
    for level in sorted({distribution.ways[horse] for horse in horses} - {max(distribution.weights)}):
        pooled = tuple(horse for horse in horses if distribution.ways[horse] <= level)
        if max(n / LEAST_IN_TAIL, OUTSIDERS_SHARE) * distribution.probability(*pooled) >= 1:
            break
    return pooled


def _horses(dice: Dice, horses: tuple[int, ...]) -> Group:
    between = [total for total in dice.distribution.totals if horses[0] <= total <= horses[-1]]
    if len(horses) == 1 or (len(between) == len(horses) and not dice.names):
        return span(horses, dice)
    return Group(joined(map(dice.key, horses), "or"), joined(map(dice.label, horses), "or"), horses)


def fit_rows(rows: Sequence[OutcomeRow]) -> Fit:
    return fit_cells([row.ways for row in rows], [row.count for row in rows])


def fit_cells(weights: Sequence[int], counts: Sequence[int]) -> Fit:
    n, chances, df = sum(counts), chances_of(weights), len(weights) - 1
    statistic = float(chi_square(np.array(counts), n * chances))
    null = chi_square_null(lowest_terms(weights), n)
    if null.is_past(statistic) and null.beyond > LOOSEST_BOUND:
        # With few rolls, fair dice often pass the cut-off, and a bound would say too little.
        null = simulated_chi_square(lowest_terms(weights), n)
    past = null.is_past(statistic)
    return Fit(
        chi_square=statistic,
        df=df,
        p_value=null.at_least(statistic),
        p_is_bound=past,
        p_as_close=max(null.at_most(statistic), SMALLEST_P),
        p_textbook=max(float(chdtrc(df, statistic)), SMALLEST_P),
        method="monte-carlo" if null.simulation else "bound" if past else "exact",
        simulation=null.simulation,
        tails=None,
        w=sqrt(statistic / n),
        w_fair=sqrt(df / n),
        total_variation=total_variation(counts, chances),
        total_variation_fair=fair_total_variation(n, chances),
    )


@lru_cache(maxsize=256)
def cell_cuts(distribution: Distribution, n: int) -> tuple[int, ...]:
    """Where each tested cell starts among the totals, and where the last one stops. The rolls play no part."""
    weights, size = distribution.weights, len(distribution.weights)
    if size <= MOST_UNPOOLED or distribution.is_uniform:
        return tuple(range(size + 1))

    def tail(inwards: Sequence[int]) -> int:
        return sum(n * ways < LEAST_IN_TAIL * distribution.denominator for ways in accumulate(inwards)) + 1

    low, high = tail(weights), size - tail(weights[::-1])
    if low > high:  # too few rolls for two such tails, so split as evenly as can be
        so_far = list(accumulate(weights))
        low = high = min(range(1, size), key=lambda cut: abs(2 * so_far[cut - 1] - distribution.denominator))
    return (0, *range(low, high + 1), size)


def in_cells(numbers: Sequence[int], cuts: Sequence[int]) -> list[int]:
    return [sum(numbers[start:stop]) for start, stop in pairwise(cuts)]


def total_variation(counts: ArrayLike, chances: Floats) -> float:
    seen = np.asarray(counts)
    return float(np.abs(seen / seen.sum() - chances).sum() / 2)


def fair_total_variation(n: int, chances: Floats) -> float:
    """The exact average, from de Moivre's formula for a binomial's mean absolute deviation."""
    above = np.minimum(np.floor(n * chances) + 1, n)
    log_ways = gammaln(n + 1) - gammaln(above + 1) - gammaln(n - above + 1)
    return float((above * np.exp(log_ways + xlogy(above, chances) + xlog1py(n - above + 1, -chances))).sum() / n)


@lru_cache(maxsize=256)
def luck_of(subject: Dice | Distribution, n: int) -> Luck:
    null = chi_square_null(lowest_terms(cell_weights(subject, n)), n)
    edges = _bar_edges(null)
    shares, _ = np.histogram(null.values + 1e-7, edges, weights=null.chances)  # nudged off the edges
    return Luck(tuple(edges.tolist()), tuple(shares.tolist()), max(0.0, 1 - float(shares.sum())))


def _bar_edges(null: NullDistribution) -> Floats:
    """Equal bars that cover all but the furthest half per cent."""
    shown = null.values[: np.searchsorted(np.cumsum(null.chances), 0.995) + 1]
    top = max(float(shown.max(initial=0)), 1)
    gaps = np.diff(shown)
    step = float(gaps[gaps > 1e-6].min(initial=top))
    # χ² moves in steps. Bars that held two steps and three by turns would look like a comb.
    width = step * np.ceil(top / LUCK_BARS / step) if step < top / 10 else top / LUCK_BARS
    return np.asarray(np.arange(int(top / width + 1e-3) + 2) * width)
