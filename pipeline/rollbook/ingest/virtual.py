"""Virtual dice.

The same seed must give the same rolls in every release. So the rolls come from SHAKE-256,
which a standard fixes, and not from a library's generator, which may change.
"""

import hashlib
import secrets
from collections.abc import Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray

from rollbook.dice import Dice
from rollbook.dice.decay import MOST_THROWS, Decay
from rollbook.dice.repeats import Race, Until
from rollbook.errors import UsageError
from rollbook.rolls import MOST_FACES, MOST_ROLLS, Rolls

LARGEST_SEED = 2**63 - 1


def new_seed() -> int:
    """Short enough to copy from a report by hand."""
    return secrets.randbelow(10**9)


def roll_virtual(dice: Dice, n: int, seed: int) -> Rolls:
    """Make `n` trials, or at most `n` throws of a decay. A longer run with the same seed begins in the same way."""
    most = _most_trials(dice)
    if not 1 <= n <= most:
        raise UsageError(f"The number of {dice.trials} of {dice} must be from 1 to {most:,}.")
    if not 0 <= seed <= LARGEST_SEED:
        raise UsageError(f"A seed must be a whole number from 0 to {LARGEST_SEED}.")
    if isinstance(dice, Decay):
        return Rolls.from_totals(dice, _dice_left(dice, n, seed))
    if dice.step is None:
        return Rolls.from_faces(dice, _faces(dice.faces, n, seed))
    throws = n
    while len(outcomes := dice.outcomes_in(dice.step.totals_of(_faces(dice.step.faces, throws, seed)))[0]) < n:
        throws = min(8 * throws, max(2 * throws, throws * n // (len(outcomes) + 1)))
    return Rolls.from_totals(dice, outcomes[:n])


def _most_trials(dice: Dice) -> int:
    if isinstance(dice, Decay):
        return MOST_THROWS
    if isinstance(dice, Until | Race):
        throws = dice.length * len(dice.distribution.totals) if isinstance(dice, Race) else ceil(1 / dice.chance)
        return MOST_FACES // (2 * throws * dice.throw.count)
    return min(MOST_ROLLS, MOST_FACES // dice.count)


def _dice_left(dice: Decay, throws: int, seed: int) -> list[int]:
    removed = _faces([dice.die.faces], throws * dice.start, seed).reshape(throws, -1) == dice.removed_face
    left = (~np.logical_or.accumulate(removed)).sum(axis=1)
    return list(left[: np.count_nonzero(left) + 1])


def _faces(dice: Sequence[Sequence[int]], n: int, seed: int) -> NDArray[np.int16]:
    stream = hashlib.shake_256(f"rollbook:{seed}".encode()).digest(8 * n * len(dice))
    words = np.frombuffer(stream, dtype="<u8").reshape(n, len(dice))
    faces = np.empty((n, len(dice)), np.int16)
    for die, sides in enumerate(dice):
        # The remainder of a 64-bit word favours no side by as much as 1 part in 10^16.
        faces[:, die] = np.array(sides)[words[:, die] % len(sides)]
    return faces
