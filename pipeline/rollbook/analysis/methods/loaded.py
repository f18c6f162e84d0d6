"""One loaded face, which χ² can miss because it spreads its attention over all the faces."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from rollbook.analysis.methods.binomial import SMALLEST_P, Counts, Floats, at_least
from rollbook.analysis.methods.chance import (
    NullDistribution,
    chances_of,
    chi_square,
    lowest_terms,
    samples_for,
    seed_from,
    simulated,
)

FEWEST_FACES = 7  # a d6 gains nothing


def fit_or_face_p_value(weights: Sequence[int], counts: Sequence[int]) -> tuple[float, bool]:
    """The smaller of χ²'s p and the most excessive face's, calibrated on fair tallies; and whether it is a bound."""
    rising, n = lowest_terms(weights), sum(counts)
    ((fit, face),) = _statistics(np.array([counts])[:, np.argsort(weights)], rising, n)
    fit_null, face_null, null = _nulls(rising, n)
    observed = -min(fit_null.at_least(fit), face_null.at_least(face))
    p_value = null.at_least(observed)
    # Past the reach of the simulation, Bonferroni's bound over both tests and all the faces says more.
    bound = 2 * len(weights) * float(np.exp(-face))
    return (bound, True) if null.is_past(observed) and bound < p_value else (p_value, null.is_past(observed))


def _statistics(tallies: Counts, weights: tuple[int, ...], n: int) -> Floats:
    """For each tally, its χ² and −ln of its smallest binomial upper tail."""
    chances, smallest = chances_of(weights), np.ones(len(tallies))
    for chance in np.unique(chances):
        highest, which = np.unique(tallies[:, chances == chance].max(axis=1), return_inverse=True)
        smallest = np.minimum(smallest, at_least(highest, n, chance)[which])
    return np.column_stack([chi_square(tallies, n * chances), -np.log(smallest.clip(SMALLEST_P))])


@lru_cache(maxsize=64)
def _nulls(weights: tuple[int, ...], n: int) -> tuple[NullDistribution, NullDistribution, NullDistribution]:
    """Of each statistic, and of the smaller of their p-values, negated so that larger is more extreme."""
    samples = simulated(weights, n, lambda tallies: _statistics(tallies, weights, n), samples_for(weights))
    fit, face = (NullDistribution.of_samples(column, seed_from(weights, n)) for column in samples.T)
    smaller = np.minimum(fit.each_at_least(samples[:, 0]), face.each_at_least(samples[:, 1]))
    return fit, face, NullDistribution.of_samples(-smaller, seed_from(weights, n))
