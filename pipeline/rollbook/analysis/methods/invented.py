"""Signs that rolls were made up: people spread totals too evenly or keep to a few, and shy from repeats."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from math import comb, exp, log, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, ndtr

from rollbook.analysis.methods.binomial import SMALLEST_P, Floats
from rollbook.analysis.methods.chance import NullDistribution, chances_of, simulate
from rollbook.distribution import Distribution

FLAT_SAMPLES = 999_999
MOST_FLAT_DRAWS = 20_000_000  # samples × outcomes, so that very wide dice get fewer samples
HOPELESS = 20  # times the level; a normal approximation this far off is not worth a simulation
MOST_REPEAT_WORK = 5 * 10**7  # rolls × outcomes × repeats


def repeat_chance(distribution: Distribution) -> float:
    """That two rolls give the same total."""
    return sum(weight * weight for weight in distribution.weights) / int(distribution.denominator**2)


def too_flat(distribution: Distribution, counts: Mapping[int, int], level: float) -> float:
    """The upper tail of −Σ count·ln(k·p), which rare totals raise. Only rough when it is far above `level`."""
    if distribution.is_uniform:
        return 1
    chances, n = chances_of(distribution.weights), sum(counts.values())
    rarity = -np.log(len(chances) * chances)
    observed = float(rarity @ [counts.get(total, 0) for total in distribution.totals])
    mean = chances @ rarity
    rough = float(ndtr((n * mean - observed) / sqrt(n * chances @ (rarity - mean) ** 2)))
    if rough > HOPELESS * level:
        return rough
    # Chernoff's bound holds for any tilt, and settles a blatant case without simulating.
    tilts = np.geomspace(1e-5, 30, 80)
    log_bound = float((n * logsumexp(np.outer(tilts, rarity) + np.log(chances), axis=1) - tilts * observed).min())
    if log_bound <= log(level):
        return max(float(np.exp(log_bound)), SMALLEST_P)
    return _flatness(distribution, n).at_least(observed)


@lru_cache(maxsize=16)
def _flatness(distribution: Distribution, n: int) -> NullDistribution:
    # Totals with the same chance add the same to the statistic, so they are drawn as one.
    alike = sorted(Counter(distribution.weights).items())
    rarity = -np.log([len(distribution.weights) * weight / distribution.denominator for weight, _ in alike])
    weights, samples = (
        tuple(weight * times for weight, times in alike),
        min(FLAT_SAMPLES, MOST_FLAT_DRAWS // len(alike)),
    )
    return simulate(weights, n, lambda counts: counts.astype(float) @ rarity, samples)


def too_few_totals(distribution: Distribution, n: int, different: int) -> float:
    """At most this often do n rolls show so few different totals: every such set, at the likeliest set's chance."""
    likeliest = sum(sorted(distribution.weights)[-different:])
    log_bound = log(comb(len(distribution.weights), different)) + n * (log(likeliest) - log(distribution.denominator))
    return max(exp(min(log_bound, 0)), SMALLEST_P)


def count_repeats(totals: NDArray[np.int32]) -> int:
    return int((totals[1:] == totals[:-1]).sum())


def too_few_repeats(distribution: Distribution, n: int, repeats: int) -> float:
    """The chance of this many rolls or fewer matching the one before. Given as 1 from the average up."""
    chance = repeat_chance(distribution)
    mean = (n - 1) * chance
    if repeats >= mean:
        return 1
    if n * len(distribution.totals) * mean <= MOST_REPEAT_WORK:
        return max(float(_at_most_repeats(distribution, n)[repeats]), SMALLEST_P)
    three_alike = float((chances_of(distribution.weights) ** 3).sum())
    variance = mean * (1 - chance) + 2 * (n - 2) * (three_alike - chance**2)
    return max(float(ndtr((repeats + 0.5 - mean) / sqrt(variance))), SMALLEST_P)


@lru_cache(maxsize=256)
def _at_most_repeats(distribution: Distribution, n: int) -> Floats:
    chances = chances_of(distribution.weights)[:, None]
    table = np.zeros((len(chances), int((n - 1) * repeat_chance(distribution)) + 1))  # by last total, then repeats
    table[:, :1] = chances
    for _ in range(n - 1):
        following = table.sum(axis=0) - table
        following[:, 1:] += table[:, :-1]
        table = following * chances
    return np.asarray(table.sum(axis=0).cumsum())
