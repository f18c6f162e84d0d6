"""How many rolls it takes to catch a biased outcome."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np
from scipy.special import chdtrc, chdtri

from rollbook.analysis.fit import cell_weights
from rollbook.analysis.methods.binomial import ALPHA, at_most
from rollbook.analysis.methods.telling import WANTED_POWER
from rollbook.dice import Dice
from rollbook.distribution import Distribution

FACTORS = (Fraction(6, 5), Fraction(3, 2), Fraction(2))  # the biases quoted, as multiples of the fair chance
MOST_STEPS = 300  # in the sum over the biased outcome's count


@dataclass(frozen=True)
class Detection:
    """About `rolls` rolls catch, four times in five, an outcome whose chance is `biased_chance`."""

    outcome: int  # a face or a total: see Fairness.basis
    fair_chance: Fraction
    biased_chance: Fraction
    rolls: int
    more_rolls: int  # beyond those already made; 0 if there are enough
    power: float  # the chance that the rolls already made would have caught it


def detections(subject: Dice | Distribution, n: int, per_roll: int, tests: int) -> tuple[Detection, ...]:
    """For the likeliest outcome (the highest, in a tie), when each roll shows `per_roll` of them.

    The fit is held to its share of the error rate among `tests` tests, and the others' help is not counted.
    """
    distribution, open_total = (
        (subject.distribution, subject.open_total) if isinstance(subject, Dice) else (subject, None)
    )
    outcome = max(set(distribution.totals) - {open_total}, key=lambda total: (distribution.ways[total], total))
    fair, alpha = distribution.probability(outcome), ALPHA / tests
    found = []
    for biased in dict.fromkeys(min(fair * factor, (1 + fair) / 2) for factor in FACTORS):
        rolls = -(-rolls_needed(subject, fair, biased, alpha) // per_roll)
        caught = power(subject, fair, biased, n * per_roll, alpha)
        found.append(Detection(outcome, fair, biased, rolls, max(0, rolls - n), caught))
    return tuple(found)


@lru_cache(maxsize=256)
def rolls_needed(subject: Dice | Distribution, fair: Fraction, biased: Fraction, alpha: float = ALPHA) -> int:
    return _smallest(lambda n: power(subject, fair, biased, n, alpha) >= WANTED_POWER)


@lru_cache(maxsize=1024)
def power(subject: Dice | Distribution, fair: Fraction, biased: Fraction, n: int, alpha: float = ALPHA) -> float:
    """The chance that the fit catches one outcome's bias, when the others keep their proportions.

    The noncentral χ² formula is 4 to 8% short on rolls, as it ignores how the bias widens that outcome's count.
    So sum over that count. Given it, χ² is the outcome's own part plus a fair χ² of the other rolls.
    """
    # A wait's bins are counted without working out their chances, which can be very long fractions.
    open_total = subject.tested_at(n).open_total if isinstance(subject, Dice) else None
    cells = open_total or len(cell_weights(subject, n))
    chance, critical = float(biased), chdtri(cells - 1, alpha)
    expected, expected_others = float(n * fair), float(n * (1 - fair))
    reach = 7 * np.sqrt(n * chance * (1 - chance)) + 7
    tops = np.unique(np.clip(np.linspace(n * chance - reach, n * chance + reach, MOST_STEPS), 0, n).astype(np.int64))
    shares = np.diff(at_most(tops, n, chance), prepend=0)
    counts = tops - (np.diff(tops, prepend=tops[0] - 1) - 1) / 2
    with np.errstate(over="ignore"):
        short = critical - (counts - expected) ** 2 * (1 / expected + 1 / expected_others)
    rest = np.maximum(short, 0) * expected_others / np.maximum(n - counts, 1e-9)
    caught = chdtrc(cells - 2, rest) if cells > 2 else short <= 0
    return float((shares * caught).sum())


def _smallest(is_enough: Callable[[int], bool]) -> int:
    """To within a part in a thousand."""
    low, high = 0, 16
    while not is_enough(high):
        low, high = high, high * 4
    while high - low > max(1, high // 1000):
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high
