"""Signs that a decay was made up or copied. Given the dice thrown, those removed are binomial, whatever came before."""

from functools import lru_cache
from math import log

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from rollbook.analysis.methods.binomial import SMALLEST_P, Counts, Floats
from rollbook.analysis.methods.chance import SAMPLES, TIE, seed_from
from rollbook.dice.decay import Decay

MOST_CHECKED = 30  # throws


def too_smooth(dice: Decay, left: NDArray[np.int32]) -> float:
    """How often an honest run keeps this close to the expected number removed, over the throws that expect any."""
    throws = min(len(left), _telling_throws(dice))
    (observed,) = _strays(dice, np.array([[dice.start, *left[:throws]]]))[:, -1]
    honest = _honest_strays(dice)[throws - 1]
    return (1 + int(honest.searchsorted(observed + TIE, "right"))) / (1 + len(honest))


def _telling_throws(dice: Decay) -> int:
    return int(np.clip(log(dice.start * dice.chance) / -log(1 - dice.chance) + 1, 1, MOST_CHECKED))


def _strays(dice: Decay, left: Counts) -> Floats:
    """For each run from throw 0, χ² of the dice removed up to each throw."""
    thrown, chance = left[:, :-1], float(dice.chance)
    squares = (thrown * (1 - chance) - left[:, 1:]) ** 2 / (np.maximum(thrown, 1) * chance * (1 - chance))
    return np.asarray(squares.cumsum(axis=1))


@lru_cache(maxsize=2)
def _honest_strays(dice: Decay) -> Floats:
    """A rising row for each number of throws."""
    generator, left = np.random.default_rng(seed_from(str(dice))), [np.full(SAMPLES, dice.start)]
    for _ in range(_telling_throws(dice)):
        left.append(generator.binomial(left[-1], float(1 - dice.chance)))
    return np.sort(_strays(dice, np.column_stack(left)).T.copy())


def same_start_chance(dice: Decay, throws: int) -> float:
    """At most this often do two honest runs leave the same numbers after each of their first throws."""
    return _same_start_chances(dice)[min(throws, MOST_CHECKED)]


@lru_cache(maxsize=8)
def _same_start_chances(dice: Decay) -> list[float]:
    before, after = np.tril_indices(dice.start + 1)
    ways = gammaln(before + 1) - gammaln(after + 1) - gammaln(before - after + 1)
    both_step = np.zeros((dice.start + 1, dice.start + 1))
    both_step[before, after] = np.exp(2 * (ways + after * log(1 - dice.chance) + (before - after) * log(dice.chance)))
    together, chances = both_step[dice.start], [1.0]
    for _ in range(MOST_CHECKED):
        chances.append(max(float(together.sum()), SMALLEST_P))
        together = together @ both_step
    return chances
