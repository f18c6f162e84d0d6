"""Simulated sessions of any lab, with fair dice or loaded ones."""

from bisect import bisect_left

import numpy as np

from rollbook.rolls import Rolls, RollSession

STUDENTS = 30


def throw(generator, dice, n, load):
    """Every die's highest face has `load` times its fair chance."""
    columns = []
    for sides in map(np.array, dice.faces):
        is_top = sides == sides.max()
        weights = np.where(is_top, load, (1 - load * is_top.mean()) / (1 - is_top.mean()))
        columns.append(generator.choice(sides, n, p=weights / len(sides)))
    return Rolls.from_faces(dice, np.column_stack(columns))


def steps(generator, dice, n, load):
    """The single rolls that finish just `n` waits, bets or races."""
    rolled = throw(generator, dice.step, 8 * n, load).totals
    while len(dice.outcomes_in(rolled)[0]) < n:
        rolled = np.concatenate([rolled, throw(generator, dice.step, len(rolled), load).totals])
    return rolled[: bisect_left(range(len(rolled)), n, key=lambda stop: len(dice.outcomes_in(rolled[:stop])[0]))]


def trials(generator, dice, n, load=1):
    if dice.shape == "decay":
        left = [dice.start]
        while len(left) <= n and left[-1]:
            left.append(generator.binomial(left[-1], 1 - load * float(dice.chance)))
        return Rolls.from_totals(dice, left[1:])
    if dice.step is None:
        return throw(generator, dice, n, load)
    return Rolls.from_totals(dice, dice.outcomes_in(steps(generator, dice, n, load))[0])


def class_of(generator, lab, as_rolls=False):
    """Each student does each part. `as_rolls`: they record the single rolls, and not what those gave."""

    def rolls(dice):
        if as_rolls:
            return Rolls.from_totals(dice.step, steps(generator, dice, lab.trials, 1))
        return trials(generator, dice, lab.trials)

    sessions = (
        RollSession("simulated", rolls(dice), "virtual", student_id=student + 1)
        for student in range(STUDENTS)
        for dice in lab.all_dice
    )
    return [lab.trials_of(session) for session in sessions]
