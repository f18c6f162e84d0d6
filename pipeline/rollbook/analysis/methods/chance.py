"""What fair dice give: the distribution of χ², exact where that is affordable and simulated elsewhere."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, gcd, sqrt

import numpy as np
from scipy.special import chdtri

from rollbook.analysis.methods import exact
from rollbook.analysis.methods.binomial import Counts, Floats, at_most

SAMPLES = 99_999
WIDE_SAMPLES = 9_999  # each sample draws a count for every outcome, so the full number would take many seconds
MOST_NARROW = 200  # outcomes
CUTOFF = 70  # the largest χ² worked out exactly, for up to 20 outcomes
TIE = 1e-9
ROUNDING = 1e-12  # an exact tail is found by subtraction, so it cannot be told from 0 below this
COUNTS_AT_ONCE = 1_000_000
MOST_BITS = 14_000  # Python neither writes nor reads a whole number of more than 4,300 digits


@dataclass(frozen=True)
class Simulation:
    samples: int
    seed: int
    numpy_version: str


@dataclass(frozen=True, eq=False)
class NullDistribution:
    """A statistic over fair experiments. `beyond` is the chance left over past the last value."""

    values: Floats
    chances: Floats
    beyond: float
    simulation: Simulation | None = None

    @classmethod
    def of_samples(cls, samples: Floats, seed: int) -> "NullDistribution":
        """The observed experiment counts as one more sample, which keeps a simulated p-value valid."""
        values, times = np.unique(samples, return_counts=True)
        share = 1 / (len(samples) + 1)
        return cls(values, times.astype(float) * share, share, Simulation(len(samples), seed, np.__version__))

    def is_past(self, observed: float) -> bool:
        return self._below(observed) == len(self.values)

    def at_least(self, observed: float) -> float:
        return min(1.0, float(self.chances[self._below(observed) :].sum()) + self.beyond)

    def each_at_least(self, samples: Floats) -> Floats:
        tails = np.append(self.chances[::-1].cumsum()[::-1], 0) + self.beyond
        return np.asarray(tails[np.searchsorted(self.values, samples - TIE * np.maximum(1, np.abs(samples)))])

    def at_most(self, observed: float) -> float:
        reached = np.searchsorted(self.values, observed + _tolerance(observed), side="right")
        rest = self.beyond if self.simulation or self.is_past(observed) else 0
        return min(1.0, float(self.chances[:reached].sum()) + rest)

    def _below(self, observed: float) -> int:
        return int(np.searchsorted(self.values, observed - _tolerance(observed)))


def lowest_terms(weights: Iterable[int]) -> tuple[int, ...]:
    """Weights in one order and scale, so that equal distributions share a cache entry and a seed."""
    rising = sorted(weights)
    divisor = gcd(*rising)
    return tuple(weight // divisor for weight in rising)


def chances_of(weights: Iterable[int]) -> Floats:
    # Dividing Python's own integers cannot overflow, however large the weights.
    listed = list(weights)
    whole = sum(listed)
    return np.array([weight / whole for weight in listed])


def chi_square(counts: Counts, expected: Floats) -> Floats:
    """Pearson's statistic for each row of counts."""
    with np.errstate(over="ignore"):
        return np.asarray(np.minimum(((counts - expected) ** 2 / expected).sum(axis=-1), 1e300))


@lru_cache(maxsize=256)
def chi_square_null(weights: tuple[int, ...], n: int) -> NullDistribution:
    """`weights` are in `lowest_terms`."""
    cutoff = CUTOFF if len(weights) <= 20 else ceil(chdtri(len(weights) - 1, 1e-9))
    if exact.is_affordable(weights, n, cutoff):
        values, chances = exact.chi_square_chances(weights, n, cutoff)
    elif len(weights) == 2:
        values, chances = _two_cells(weights, n, cutoff)
    else:
        return simulated_chi_square(weights, n)
    return NullDistribution(values, chances, max(1 - float(chances.sum()), ROUNDING))


def _two_cells(weights: tuple[int, ...], n: int, cutoff: int) -> tuple[Floats, Floats]:
    """One binomial count settles χ², however awkward the weights."""
    expected = n * chances_of(weights)
    reach = sqrt(cutoff * expected.prod() / n)
    counts = np.arange(max(0, ceil(expected[0] - reach)), min(n, int(expected[0] + reach)) + 1)
    below = at_most(counts[0] - 1, n, expected[0] / n) if counts[0] else 0
    chances = np.diff(at_most(counts, n, expected[0] / n), prepend=below)
    values = chi_square(np.column_stack([counts, n - counts]), expected)
    return np.sort(values), chances[np.argsort(values)]


@lru_cache(maxsize=32)
def simulated_chi_square(weights: tuple[int, ...], n: int) -> NullDistribution:
    expected = n * chances_of(weights)
    return simulate(weights, n, lambda counts: chi_square(counts, expected), samples_for(weights))


def samples_for(weights: tuple[int, ...]) -> int:
    return SAMPLES if len(weights) <= MOST_NARROW else WIDE_SAMPLES


def simulate(weights: tuple[int, ...], n: int, statistic: Callable[[Counts], Floats], samples: int) -> NullDistribution:
    return NullDistribution.of_samples(simulated(weights, n, statistic, samples), seed_from(weights, n))


def simulated(weights: tuple[int, ...], n: int, statistic: Callable[[Counts], Floats], samples: int) -> Floats:
    """A statistic of simulated tallies. The seed depends on nothing but the distribution and n."""
    generator, batch = np.random.default_rng(seed_from(weights, n)), COUNTS_AT_ONCE // len(weights)
    return np.concatenate(
        [statistic(_tallies(generator, weights, n, min(batch, samples - done))) for done in range(0, samples, batch)]
    )


def _tallies(generator: np.random.Generator, weights: tuple[int, ...], n: int, samples: int) -> Counts:
    size = len(weights)
    if set(weights) != {1} or n > 4 * size:
        return generator.multinomial(n, chances_of(weights), size=samples)
    # With few rolls of a die with many sides, rolling it is quicker than drawing each side's count.
    cells = generator.integers(size, size=(samples, n)) + size * np.arange(samples)[:, None]
    return np.bincount(cells.ravel(), minlength=samples * size).reshape(samples, size)


def seed_from(*facts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(_shortened(facts)).encode()).digest()[:4])


def _shortened(fact: object) -> object:
    if isinstance(fact, tuple):
        return tuple(map(_shortened, fact))
    return hex(fact) if isinstance(fact, int) and fact.bit_length() > MOST_BITS else fact


def _tolerance(observed: float) -> float:
    return TIE * max(1, abs(observed))
