"""Exact binomial tails, intervals and ranges, and Holm's adjustment. Each works on whole arrays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc, betaincc, betaincinv, gammaln, ndtri, softmax

ALPHA = 0.05
SMALLEST_P = 1e-300  # stands for any p-value too small for a float, so that none is 0

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]


def at_least(count: ArrayLike, n: ArrayLike, chance: ArrayLike) -> Floats:
    """P(Binomial(n, chance) ≥ count), for a count of at most n."""
    count = np.asarray(count)
    return np.where(count <= 0, 1.0, betainc(np.maximum(count, 1), n - count + 1, chance))


def at_most(count: ArrayLike, n: ArrayLike, chance: ArrayLike) -> Floats:
    """P(Binomial(n, chance) ≤ count), for a count of at least 0."""
    count = np.asarray(count)
    return np.where(count >= np.asarray(n), 1.0, betaincc(count + 1, np.maximum(n - count, 1), chance))


def two_sided(count: ArrayLike, n: ArrayLike, chance: ArrayLike) -> Floats:
    """Twice the smaller tail, which always agrees with the Clopper–Pearson interval."""
    smaller: Floats = np.minimum(at_least(count, n, chance), at_most(count, n, chance))
    return (2 * smaller).clip(SMALLEST_P, 1)


def fisher(count: int, n: int, other_count: int, other_n: int) -> float:
    """Twice the smaller tail of one count, given the sum of both, if two chances are equal."""
    both = count + other_count
    centre, reach = both * n // (n + other_n), int(20 * both**0.5) + 20  # no float holds a chance further out
    own = np.arange(max(0, both - other_n, centre - reach), min(n, both, centre + reach) + 1)
    chances = softmax(-sum(gammaln(cell + 1) for cell in (own, n - own, both - own, other_n - both + own)))
    return float(np.clip(2 * min(chances[own <= count].sum(), chances[own >= count].sum()), SMALLEST_P, 1))


def clopper_pearson(counts: Counts, n: int, alpha: float = ALPHA) -> tuple[Floats, Floats]:
    def lower(seen: Counts) -> Floats:
        return np.where(seen == 0, 0.0, betaincinv(np.maximum(seen, 1), n - seen + 1, alpha / 2))

    return lower(counts), 1 - lower(n - counts)


def wilson(counts: Counts, n: int) -> tuple[Floats, Floats]:
    z = ndtri(1 - ALPHA / 2)
    centre = (counts + z**2 / 2) / (n + z**2)
    reach = z * np.sqrt(counts * (1 - counts / n) + z**2 / 4) / (n + z**2)
    return np.where(counts == 0, 0.0, centre - reach), np.where(counts == n, 1.0, centre + reach)


def usual_range(n: ArrayLike, chance: ArrayLike) -> tuple[Counts, Counts]:
    """The counts that leave at most 2.5% on each side."""
    return _quantile(ALPHA / 2, n, chance), _quantile(1 - ALPHA / 2, n, chance)


def holm(p_values: ArrayLike) -> Floats:
    raw = np.asarray(p_values, dtype=float)
    order = np.argsort(raw)
    adjusted = np.empty_like(raw)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return adjusted.clip(max=1)


def _quantile(level: float, n: ArrayLike, chance: ArrayLike) -> Counts:
    """The smallest count with at least this much at or below it, by bisection."""
    n, chance = np.broadcast_arrays(n, chance)
    # The normal curve's answer is off by less than 2 at these levels, however skewed the binomial.
    guess = np.rint(n * chance + ndtri(level) * np.sqrt(n * chance * (1 - chance))).astype(np.int64)
    low, high = np.clip(guess - 4, 0, n), np.clip(guess + 4, 0, n)
    while (low < high).any():
        middle = (low + high) // 2
        enough = at_most(middle, n, chance) >= level
        low, high = np.where(enough, low, middle + 1), np.where(enough, middle, high)
    return np.asarray(low)
