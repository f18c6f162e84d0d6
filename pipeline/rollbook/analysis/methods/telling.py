"""How many trials it takes to tell two chances apart, four times in five, by the normal curve."""

from fractions import Fraction
from math import ceil, sqrt

from scipy.special import ndtri

from rollbook.analysis.methods.binomial import ALPHA

WANTED_POWER = 0.8


def trials_from_even(ahead: Fraction, behind: Fraction) -> int | None:
    """To show that two sides' chances differ. Any other outcome is a tie, which says nothing. None if they do not."""
    decided = ahead + behind
    share = ahead / decided
    return _trials((share - Fraction(1, 2)) ** 2 * decided, Fraction(1, 4), share * (1 - share))


def trials_apart(first: Fraction, second: Fraction) -> int | None:
    """Of each. None if the chances are equal."""
    both = (first + second) / 2
    return _trials((first - second) ** 2, 2 * both * (1 - both), first * (1 - first) + second * (1 - second))


def _trials(squared_gap: Fraction, variance_if_alike: Fraction, variance: Fraction) -> int | None:
    if not squared_gap:
        return None
    reach = ndtri(1 - ALPHA / 2) * sqrt(variance_if_alike) + ndtri(WANTED_POWER) * sqrt(variance)
    return ceil(Fraction(reach**2) / squared_gap)
