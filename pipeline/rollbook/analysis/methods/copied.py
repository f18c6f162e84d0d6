"""Signs that rolls were copied, from another session or within one."""

from bisect import bisect_left
from functools import lru_cache
from math import log

import numpy as np
from numpy.typing import NDArray

from rollbook.analysis.methods.binomial import SMALLEST_P
from rollbook.analysis.methods.chance import chances_of
from rollbook.analysis.methods.exact import poisson
from rollbook.distribution import Distribution

LONGEST_TALLY = 5_000  # rolls; longer tallies match even more rarely, so this one's chance bounds theirs
_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse modulo 2⁶⁴

Fingerprints = NDArray[np.uint64]


class Runs:
    """The runs of consecutive rolls in one session, as fingerprints that are quick to compare."""

    def __init__(self, totals: NDArray[np.int32]) -> None:
        self.totals = totals
        self._kept: dict[tuple[int, bool], Fingerprints] = {}

    def shares(self, other: "Runs", length: int) -> bool:
        """Whether a run this long is in both, forwards or backwards."""
        mine, theirs = self._fingerprints(length, both_ways=False), other._fingerprints(length, both_ways=True)
        return bool((theirs.take(theirs.searchsorted(mine), mode="clip") == mine).any())

    def longest_shared(self, other: "Runs") -> int:
        lengths = range(1, min(len(self.totals), len(other.totals)) + 1)
        return bisect_left(lengths, True, key=lambda length: not self.shares(other, length))

    def recurs(self, length: int) -> bool:
        """Whether a run this long comes twice, without overlapping itself."""
        hashes = _hashes(self.totals, length)
        first, from_end = (np.unique(way, return_index=True)[1] for way in (hashes, hashes[::-1]))
        return bool((len(hashes) - 1 - from_end - first >= length).any())

    def longest_recurring(self) -> int:
        return bisect_left(range(1, len(self.totals) // 2 + 1), True, key=lambda length: not self.recurs(length))

    def _fingerprints(self, length: int, *, both_ways: bool) -> Fingerprints:
        if (length, both_ways) not in self._kept:
            if len(self._kept) > 3:  # a class mostly needs one length, and a long session's are large
                self._kept.clear()
            ways = [self.totals, self.totals[::-1]] if both_ways else [self.totals]
            self._kept[length, both_ways] = np.sort(np.concatenate([_hashes(totals, length) for totals in ways]))
        return self._kept[length, both_ways]


def _hashes(totals: NDArray[np.int32], length: int) -> Fingerprints:
    """Each run read as the digits of a number in base `_BASE`, modulo 2⁶⁴."""
    powers = np.full(len(totals), _BASE, dtype=np.uint64).cumprod()
    inverses = np.full(len(totals) - length + 1, pow(_BASE, -1, 2**64), dtype=np.uint64).cumprod()
    so_far = np.concatenate([np.zeros(1, dtype=np.uint64), (totals.astype(np.uint64) * powers).cumsum()])
    return np.asarray((so_far[length:] - so_far[:-length]) * inverses)


def shared_run_bound(first: int, second: int, length: int, repeat_chance: float) -> float:
    """At most this often, honest sessions of these sizes share a run this long."""
    places = 2 * (first - length + 1) * (second - length + 1)
    return float(np.clip(np.exp(log(places) + length * log(repeat_chance)), SMALLEST_P, 1))


@lru_cache(maxsize=4096)
def telling_run(first: int, second: int, repeat_chance: float, level: float) -> int | None:
    """The shortest shared run whose bound reaches `level`, if the sessions are long enough to hold one."""
    lengths = range(1, min(first, second) + 1)
    short = bisect_left(
        lengths, True, key=lambda length: shared_run_bound(first, second, length, repeat_chance) <= level
    )
    return lengths[short] if short < len(lengths) else None


@lru_cache(maxsize=256)
def same_tally_chance(distribution: Distribution, n: int) -> float:
    """The sum of the squared chances of all tallies, from the convolution of squared Poisson chances."""
    n = min(n, LONGEST_TALLY)
    by_rolls_used = np.ones(1)
    for chance in chances_of(distribution.weights):
        squares = np.trim_zeros(poisson(np.arange(n + 1), n * chance) ** 2, "b")
        by_rolls_used = np.convolve(by_rolls_used, squares)[: n + 1]
    return max(float(by_rolls_used[n:].sum() / poisson(n, n) ** 2), SMALLEST_P)
