"""A share closing in on its chance, at points that are evenly spaced on a logarithmic axis."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rollbook.analysis.methods.binomial import usual_range
from rollbook.lesson.board.runs import NO_TOTALS, Totals
from rollbook.rolls import MOST_TALLIED

MOST_POINTS = 120


def turn_about(runs: Sequence[Totals]) -> Totals:
    """Everyone's first, then everyone's second, and so on. No time is stored with a roll."""
    lengths = np.array([len(run) for run in runs], np.int64)
    places = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return np.concatenate([NO_TOTALS, *runs])[np.argsort(places, kind="stable")]


def path(found: NDArray[np.integer], tried: NDArray[np.integer]) -> list[list[float]]:
    """The number tried so far and the share found, after some of these steps and always the last."""
    if not len(tried):
        return []
    steps = _spaced(len(tried), MOST_POINTS) - 1
    so_far = np.cumsum(tried)[steps]
    points: list[list[float]] = np.column_stack([so_far, np.cumsum(found)[steps] / so_far]).round(5).tolist()
    return points


@lru_cache(maxsize=64)
def band(chance: float) -> list[list[float]]:
    """At each number of trials, the shares between which fair dice fall at least 19 times in 20."""
    sizes = _spaced(MOST_TALLIED, MOST_POINTS)
    low, high = usual_range(sizes, chance)
    points: list[list[float]] = np.column_stack([sizes, low / sizes, high / sizes]).round(5).tolist()
    return points


def _spaced(last: int, points: int) -> NDArray[np.int64]:
    return np.unique(np.rint(np.geomspace(1, last, points)).astype(np.int64))
