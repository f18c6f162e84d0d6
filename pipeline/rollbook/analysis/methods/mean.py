"""The test of the mean total, which catches with many dice what the fit of thinly spread totals misses."""

from collections.abc import Mapping
from functools import lru_cache
from math import sqrt

import numpy as np
from scipy.special import ndtr

from rollbook.analysis.methods.binomial import SMALLEST_P, Floats, at_least, at_most
from rollbook.analysis.methods.chance import ROUNDING, chances_of
from rollbook.distribution import Distribution

MOST_SUMS = 2**19  # possible sums of all the rolls; past this there are rolls enough for the normal curve
SMALLEST_EXACT_P = 1000 * ROUNDING  # the Fourier transform leaves a little noise on every sum


def mean_p_value(distribution: Distribution, counts: Mapping[int, int]) -> tuple[float, bool]:
    """Twice the smaller tail of the sum of all the rolls, and whether that is only a bound."""
    n, lowest = sum(counts.values()), distribution.totals[0]
    seen = sum(total * count for total, count in counts.items())
    if n * (distribution.totals[-1] - lowest) < MOST_SUMS:
        chances, position, smallest = _sum_chances(distribution, n), seen - n * lowest, SMALLEST_EXACT_P
        tail = min(chances[: position + 1].sum(), chances[position:].sum())
    else:
        distance = abs(seen - n * distribution.mean) - 0.5
        tail, smallest = ndtr(-distance / sqrt(n * distribution.variance)), SMALLEST_P
    return float(np.clip(2 * tail, smallest, 1)), bool(2 * tail <= smallest)


def mean_wait_p_value(waits: int, rolls: int, unfinished: int, chance: float) -> tuple[float, bool]:
    """Twice the smaller tail of the rolls that these waits took, which are negative binomial.

    Leaving out the rolls of an unfinished wait would favour short ones. With any, the successes are binomial.
    """
    rolls += unfinished
    slow = at_most(waits, rolls, chance) if unfinished else at_most(waits - 1, rolls - 1, chance)
    tail = min(float(at_least(waits, rolls, chance)), float(slow))
    return float(np.clip(2 * tail, SMALLEST_P, 1)), 2 * tail <= SMALLEST_P


@lru_cache(maxsize=16)
def _sum_chances(distribution: Distribution, n: int) -> Floats:
    """The chance of each sum of n rolls, from the lowest up."""
    above_lowest = np.array(distribution.totals) - distribution.totals[0]
    one = np.bincount(above_lowest, weights=chances_of(distribution.weights))
    size = 1 << (n * int(above_lowest[-1])).bit_length()
    return np.fft.irfft(np.fft.rfft(one, size) ** n, size)
