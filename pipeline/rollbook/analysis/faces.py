"""What the faces show, where they were recorded."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rollbook.analysis.fit import Fit, fit_of
from rollbook.analysis.methods.binomial import Counts
from rollbook.analysis.methods.chance import chances_of
from rollbook.analysis.outcomes import OutcomeRow, value_rows
from rollbook.dice import Dice
from rollbook.dice.die import Die
from rollbook.distribution import Distribution
from rollbook.words import capital

MOST_PAIRED_SIDES = 20
CONVINCING_RUN = 12  # unequal pairs, all one way round: fair dice do that once in 2,000 times

Faces = NDArray[np.int16]


@dataclass(frozen=True)
class FaceTable:
    """The faces of every die of one kind, counted together."""

    die: str  # "d6"
    dice_count: int
    rows: tuple[OutcomeRow, ...]
    fit: Fit


@dataclass(frozen=True)
class PairTable:
    """For two dice, how often each face written first came with each face written second."""

    first_faces: tuple[int, ...]
    second_faces: tuple[int, ...]
    counts: tuple[tuple[int, ...], ...]  # counts[first][second], by position in the two lists
    expected: tuple[tuple[float, ...], ...]
    looks_sorted: bool  # the smaller (or larger) face was always written first, so half the table is empty


def die_distribution(sides: Sequence[int]) -> Distribution:
    return Distribution.of(Counter(sides))


def face_table(die: Die, faces: Faces) -> FaceTable:
    """`faces` has a column for each die of this kind."""
    values, times = np.unique(faces, return_counts=True)
    counts, distribution = dict(zip(values.tolist(), times.tolist(), strict=True)), die_distribution(die.faces)
    rows = value_rows(distribution, counts, die.name, lambda face: capital(die.name(face)))
    return FaceTable(str(die), faces.shape[1], rows, fit_of(distribution, counts))


def face_tables(dice: Dice, faces: Faces) -> tuple[FaceTable, ...]:
    return tuple(
        face_table(kind, faces[:, [die == kind for die in dice.thrown]]) for kind in dict.fromkeys(dice.thrown)
    )


def pair_table(dice: Dice, faces: Faces) -> PairTable | None:
    if dice.count != 2 or max(len(set(sides)) for sides in dice.faces) > MOST_PAIRED_SIDES:
        return None
    first, second = map(die_distribution, dice.faces)
    counts = cross_count(
        np.searchsorted(first.totals, faces[:, 0]),
        np.searchsorted(second.totals, faces[:, 1]),
        (len(first.totals), len(second.totals)),
    )
    expected = len(faces) * np.outer(chances_of(first.weights), chances_of(second.weights))
    return PairTable(
        first.totals,
        second.totals,
        tuple(map(tuple, counts.tolist())),
        tuple(map(tuple, expected.tolist())),
        first == second and looks_sorted(faces),
    )


def cross_count(rows: Counts, columns: Counts, shape: tuple[int, int]) -> Counts:
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)


def looks_sorted(faces: Faces) -> bool:
    steps = np.diff(faces, axis=1)
    rises, falls = int((steps > 0).sum()), int((steps < 0).sum())
    return min(rises, falls) == 0 and max(rises, falls) >= CONVINCING_RUN
