"""Whether two sets of rolls are the same run, judged from the rolls alone. docs/teachers.md states the rule."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, comb, exp, factorial, lgamma, log, prod
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rollbook.dice import Dice
from rollbook.dice.decay import Decay
from rollbook.rolls import Rolls

# The most often that two real runs may be so alike by chance, for each conclusion.
SURE = 1e-4
SURE_OF_A_PART = 1e-6  # for part of a list
WORTH_SHOWING = 1e-2

_FEWEST_TO_SHOW_BIAS = 30
_FEWEST_TO_LOOK_SORTED = 8
_FEWEST_IN_NEAR_TALLY = 20
_MOST_APART = 4  # two rolls moved to other totals
_LONGEST_WINDOW = 200
_BASE = np.uint64(0x9E3779B97F4A7C15)

Totals = NDArray[np.int32]
Kind = Literal["whole", "edited", "stretch", "counts", "near counts"]


@dataclass(frozen=True)
class Overlap:
    """`shared` rolls are in both. If not `sure`, chance could have done it.

    whole: all of the shorter is in the longer. edited: it is, but for scattered rolls. stretch: one unbroken part is.
    counts and near counts: the tallies agree, and the order is unknown or differs.
    """

    kind: Kind
    shared: int
    sure: bool = True


def between(first: Rolls, second: Rolls) -> Overlap | None:
    short, long = sorted([first, second], key=lambda rolls: rolls.n)
    if short.dice != long.dice or not short.n:
        return None
    if isinstance(short.dice, Decay):
        return _by_dice_left(short.dice, short, long)
    few, many = _sequence(short), _sequence(long)
    is_telling = short.n >= _FEWEST_TO_SHOW_BIAS and _fair_match_chance(short.dice) ** short.n <= SURE
    if short.n == long.n and is_telling and not _is_sorted(short) and _starts(short, long):
        return Overlap("whole", short.n)  # however loaded the dice look
    if few is None or many is None:
        return _by_counts(short, long.counts if many is None else Counter(many[: short.n].tolist()))
    if found := _by_order(short, long, few, many):
        return found
    if short.counts == long.counts and _tally_chance(short.counts) <= SURE:
        return Overlap("counts", short.n, sure=False)  # perhaps a grid, read across and then down
    return None


def repeated(rolls: Rolls, other: Rolls) -> NDArray[np.bool_]:
    """Which of the rolls lie in a stretch that the other has too, and that is too long for chance."""
    mine, theirs = _sequence(rolls), _sequence(other)
    covered, chance = np.zeros(rolls.n, bool), _match_chance(rolls, other)
    if mine is None or theirs is None or chance >= 1 or rolls.dice.shape == "decay":
        return covered
    length = ceil(log(SURE_OF_A_PART / (rolls.n * other.n)) / log(chance))
    if length <= min(rolls.n, other.n, _LONGEST_WINDOW):
        starts = np.isin(_windows(mine, length), _windows(theirs, length))
        for offset in range(length):
            covered[offset : offset + len(starts)] |= starts
    return covered


def _by_order(short: Rolls, long: Rolls, few: Totals, many: Totals) -> Overlap | None:
    n, chance = short.n, _match_chance(short, long)
    if _starts(short, long):
        luck = (chance * _faces_factor(short, long)) ** n
        return Overlap("whole", n, luck <= SURE) if luck <= WORTH_SHOWING or n == long.n else None
    from_start, from_end = few == many[:n], (few == many[-n:])[::-1]
    # After a roll that was put in or left out, the two line up from the end.
    at_ends = min(n, _leading(from_start) + _leading(from_end))
    agree = int(max(from_start.sum(), from_end.sum()))
    lined_up = max(
        agree if agree > n * (1 + chance) / 2 and 2 * _tail(agree, n, chance) <= SURE_OF_A_PART else 0,
        at_ends if (at_ends + 1) * chance**at_ends <= SURE_OF_A_PART else 0,
    )
    covered = repeated(short, long)
    shared, unbroken = int(covered.sum()), np.count_nonzero(np.diff(covered, prepend=False, append=False)) == 2
    if shared == n and not from_start.all() and few.tobytes() in many.tobytes():
        return Overlap("whole", n)
    if unbroken and shared < n and lined_up - shared < (n - shared) / 2:
        return Overlap("stretch", shared)
    return Overlap("edited", max(shared, lined_up)) if shared or lined_up else None


def _by_dice_left(dice: Decay, short: Rolls, long: Rolls) -> Overlap | None:
    """Honest runs fall alike, and match often once few dice are left. So each throw weighs what its dice allow."""
    if short.totals is None or long.totals is None:
        return None
    n, theirs = short.n, long.totals[: short.n]
    agree, before = short.totals == theirs, np.append(dice.start, theirs[:-1])
    shared, luck = int(agree.sum()), prod(_likeliest_throw(dice, left) for left in before[agree].tolist())
    if shared == n:
        return Overlap("whole", n, luck <= SURE) if luck <= WORTH_SHOWING or n == long.n else None
    is_edited = n - shared <= min(n / 4, _MOST_APART) and comb(n, shared) * luck <= SURE_OF_A_PART
    return Overlap("edited", shared) if is_edited else None


def _likeliest_throw(dice: Decay, left: int) -> float:
    """The chance of the likeliest number removed from this many dice."""
    removed, chance = int((left + 1) * dice.chance), float(dice.chance)
    ways = lgamma(left + 1) - lgamma(removed + 1) - lgamma(left - removed + 1)
    return exp(ways + removed * log(chance) + (left - removed) * log(1 - chance))


def _by_counts(short: Rolls, counts: Mapping[int, int]) -> Overlap | None:
    totals = {*short.counts, *counts}
    differences = [short.counts.get(total, 0) - counts.get(total, 0) for total in totals]
    apart, luck = sum(map(abs, differences)), _tally_chance(short.counts)
    if not apart:
        return Overlap("counts", short.n, luck <= SURE)
    if apart > _MOST_APART or short.n < _FEWEST_IN_NEAR_TALLY:
        return None
    luck *= (2 * len(totals)) ** apart / factorial(apart)  # about as many tallies are this near
    shared = short.n - sum(each for each in differences if each > 0)
    return Overlap("near counts", shared, luck <= SURE) if luck <= WORTH_SHOWING else None


def _sequence(rolls: Rolls) -> Totals | None:
    """The totals in the order rolled. Sorted rolls have lost it, whatever their file seemed to say."""
    return None if _is_sorted(rolls) else rolls.in_order


def _is_sorted(rolls: Rolls) -> bool:
    if rolls.totals is None or rolls.n < _FEWEST_TO_LOOK_SORTED or len(rolls.counts) == 1:
        return False
    steps = np.diff(rolls.totals)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _starts(short: Rolls, long: Rolls) -> bool:
    """Whether the longer begins with the shorter. Two dice may be written down either way round."""
    if short.totals is None or long.totals is None or not np.array_equal(short.totals, long.totals[: short.n]):
        return False
    few, many = short.all_faces, long.all_faces
    return few is None or many is None or np.array_equal(np.sort(few), np.sort(many[: short.n]))


def _match_chance(first: Rolls, second: Rolls) -> float:
    """How often two real rolls give the same total. Dice that look loaded do so more often than fair ones."""
    seen = (
        sum(count * (count - 1) for count in rolls.counts.values()) / (n * (n - 1))
        for rolls in (first, second)
        if (n := rolls.n) >= _FEWEST_TO_SHOW_BIAS
    )
    return max([_fair_match_chance(first.dice), *seen])


def _fair_match_chance(dice: Dice) -> float:
    """Waits in the open last bin count as matching, which errs on the safe side."""
    return sum(weight * weight for weight in dice.distribution.weights) / dice.distribution.denominator**2


def _faces_factor(short: Rolls, long: Rolls) -> float:
    """How much rarer it is for every die to match than for the total to, if they all do."""
    few, many, dice = short.all_faces, long.all_faces, short.dice
    if few is None or many is None or not np.array_equal(few, many[: short.n]):
        return 1
    # Many people write the smaller face first, so order is no evidence.
    each_die = prod(sum(count**2 for count in Counter(sides).values()) / len(sides) ** 2 for sides in dice.faces)
    return min(1, each_die * factorial(min(dice.count, 20)) / _fair_match_chance(dice))


def _tally_chance(counts: Mapping[int, int]) -> float:
    """The chance of just this tally, for the dice most likely to give it, fair or not."""
    n = sum(counts.values())
    return exp(lgamma(n + 1) + sum(count * log(count / n) - lgamma(count + 1) for count in counts.values()))


def _tail(agree: int, n: int, chance: float) -> float:
    """Chernoff's bound on this many of `n` rolls agreeing."""
    rest = (n - agree) * log((1 - chance) * n / (n - agree)) if agree < n else 0
    return exp(agree * log(chance * n / agree) + rest)


def _leading(agree: NDArray[np.bool_]) -> int:
    return len(agree) if agree.all() else int(agree.argmin())


def _windows(totals: Totals, length: int) -> NDArray[np.uint64]:
    """A fingerprint of each stretch of this length."""
    values, prints = totals.astype(np.uint64), np.zeros(len(totals) - length + 1, np.uint64)
    for offset in range(length):
        prints = prints * _BASE + values[offset : offset + len(prints)]
    return prints
