"""Proofs that a line of numbers counts, or keeps still, as rolls do not."""

import math
from collections import Counter

import numpy as np

from rollbook.ingest.spreadsheet.cells import Floats, Mask, share

_LUCK = 1e-3  # a pattern proves nothing if shuffled values show it more often than this
_SHORTEST_LISTING = 11


def counts_up(values: Floats) -> bool:
    """Whether whole numbers go up or down in even steps, perhaps starting again for each group."""
    if len(values) < 3:
        return False
    steps = np.diff(values)
    if len(values) < 8:
        skips_one = len(values) >= 5 and (steps > 0).all() and steps.sum() <= len(values)
        return bool(skips_one or ((steps == 1).all() and values[0] in (0, 1))) or _from_one(values[::-1])
    usual = np.median(steps[:999])
    if usual != 0 and share(steps == usual) >= 0.8:
        return True
    start = values.min()
    if start > 2:
        return False
    again = (steps == 1) | (values[1:] == start)
    return share(steps == 1) >= 0.25 and _beyond_luck(again, _chance_of_step(values, 1) + share(values == start))


def counts_again(values: Floats) -> bool:
    """Whether each value is 1, or one more than the last. In a short line that may be luck."""
    return len(values) > 0 and values[0] == 1 and bool(((np.diff(values) == 1) | (values[1:] == 1)).all())


def lists_each_once(values: Floats) -> bool:
    """As the outcomes of a tally do, in any order."""
    return _SHORTEST_LISTING <= len(values) == np.ptp(values) + 1 and len(np.unique(values)) == len(values)


def keeps_still(values: Floats) -> bool:
    """Whether the values hardly change, or only creep up, as a stake, a score or a game's number does."""
    if len(values) < 3 or np.ptp(values) == 0:
        return len(values) >= 3
    steps = np.diff(values)
    same = _chance_of_step(values, 0)
    rising = _beyond_luck(steps >= 0, (1 + same) / 2) or _beyond_luck(steps <= 0, (1 + same) / 2)
    creeping = _beyond_luck((steps == 0) | (steps == 1), same + _chance_of_step(values, 1))
    return rising or creeping or (len(values) >= 15 and (share(steps == 0) > same + 0.35 or same > 0.8))


def _from_one(values: Floats) -> bool:
    return len(values) >= 5 and values[0] == 1 and bool((np.diff(values) == 1).all())


def _chance_of_step(values: Floats, step: int) -> float:
    times = Counter(values[:5000].tolist())
    return sum(own * times.get(value + step, 0) for value, own in times.items()) / times.total() ** 2


def _beyond_luck(hits: Mask, chance: float) -> bool:
    """Whether nearly every step is a hit, though each has only this chance."""
    n, misses = len(hits), int(np.count_nonzero(~hits))
    if misses > 0.08 * n or chance >= 1:
        return False
    orders = math.lgamma(n + 1) - math.lgamma(misses + 1) - math.lgamma(n - misses + 1)
    return orders + (n - misses) * math.log(max(chance, 1e-9)) < math.log(_LUCK)
