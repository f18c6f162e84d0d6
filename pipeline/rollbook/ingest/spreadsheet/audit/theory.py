"""Proofs that numbers are theory, and were never rolled."""

import math
from collections.abc import Sequence

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.cells import Floats, share
from rollbook.ingest.spreadsheet.cells.text import numbers_in

THEORY = "theory"
_SUMS = [(count, sides) for sides in (6, 4, 8, 10, 12, 20) for count in range(2, 11 if sides == 6 else 4)]


def chances_for(outcomes: Floats, known: Sequence[Dice]) -> list[Floats]:
    """Each outcome's chance, under each set of dice that these could be the totals of."""
    ends = (outcomes.min(), outcomes.max())
    likely = [f"{count}d{sides}" for count, sides in _SUMS if abs(ends[0] - count) + abs(ends[1] - count * sides) <= 2]
    likely += {(3, 18): ["4d6kh3"], (1, 6): ["2d6kh1", "2d6kl1"], (-4, 4): ["4dF"]}.get(ends, [])
    if ends[0] == 0 and 1 < ends[1] <= 30:
        likely += [f"{ends[1]:.0f}d6ge{least}" for least in (4, 5, 6)]
    found = []
    for dice in dict.fromkeys([*known, *map(Dice.parse, likely)]):
        ways = dice.distribution.ways
        whole = sum(ways.values())
        found.append(np.array([ways.get(int(outcome), 0) / whole for outcome in outcomes]))
    return [chances for chances in found if chances.any()]


def is_theory(line: Floats, outcomes: Floats, chances: Sequence[Floats]) -> bool:
    """Whether the line is level, or is these chances as rounded, or depends on them alone as a payout does."""
    if np.ptp(line) == 0:
        return bool(line[0] > 0)
    if (whole := bool((line == np.round(line)).all())) and line.sum() < 2 * len(line):
        return False
    slack = 0.75 + line.sum() / 20_000 if whole else max(0.03 * line.max(), 0.51 * (line.sum() > 20))
    for own in [*chances, *_fitted(line, outcomes)]:
        scales = [line.sum() / own.sum(), *(round(line.sum(), places) for places in (-1, -2))]
        if np.ptp(own) > 0 and any((abs(line - own * scale) <= slack).all() for scale in scales):
            return True
        order = np.argsort(own)
        twins = np.diff(own[order]) == 0
        rising = np.diff(line[order])[~twins]
        if twins.sum() >= 5 and not np.diff(line[order])[twins].any() and len(rising) and (rising < 0).all():
            return True
    return False


def _fitted(line: Floats, outcomes: Floats) -> list[Floats]:
    """For a count of successes, the binomial chances with the line's own mean."""
    n = int(outcomes.max())
    if outcomes.min() != 0 or not 5 <= n <= 100 or line.min() < 0 or line.sum() < 1000:
        return []
    p = float(line @ outcomes / line.sum()) / n
    return [np.array([math.comb(n, int(k)) * p**k * (1 - p) ** (n - k) for k in outcomes])]


def lists_the_ways(texts: Sequence[str], totals: Floats) -> bool:
    """Whether each text has pairs of faces that make its total, as `(1,3) (2,2) (3,1)`."""
    pairs = [[a + b for a, b in zip(own[::2], own[1::2], strict=False)] for own in map(numbers_in, texts)]
    right = [set(own) == {total} for own, total in zip(pairs, totals, strict=True)]
    return max(map(len, pairs)) > 1 and share(np.array(right)) > 0.8


def is_table_of_throws(values: Floats) -> bool:
    """Whether each cell is worked out from its row and column, as in the six by six table of sums."""
    first, second = np.indices(values.shape) + 1
    tables = [first + second, first * second, abs(first - second), first - second, second - first, first * 10 + second]
    tables += [np.maximum(first, second), np.minimum(first, second)]
    return min(values.shape) >= 4 and any(share(values == table) > 0.9 for table in tables)


def lists_every_throw(faces: Sequence[Floats]) -> bool:
    """The sample space written out: each throw once."""
    if len(faces) < 2 or not 16 <= len(faces[0]) <= 1296:
        return False
    throws = np.stack(faces, axis=1)
    if not np.isfinite(throws).all() or len(np.unique(throws, axis=0)) != len(throws):
        return False
    return bool(np.prod([len(np.unique(face)) for face in throws.T]) == len(throws))
