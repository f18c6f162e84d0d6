"""Small classes whose numbers can be checked by hand."""

import numpy as np

from rollbook.analysis.study import analyze_sessions
from rollbook.dice import Dice
from rollbook.labs.catalog import load_lab
from rollbook.rolls import Rolls, RollSession

TWO_DICE = Dice.parse("2d6")


def student(name, rolls, number=None, **labels):
    """`rolls` is a tally, or how many rolls to simulate."""
    if isinstance(rolls, dict):
        made = Rolls.from_tally(TWO_DICE, rolls)
    else:
        made = Rolls.from_faces(TWO_DICE, np.random.default_rng(list(name.encode())).integers(1, 7, (rolls, 2)))
    labels = {"classroom": "8B", "source": f"{name}.csv", "student_id": number} | labels
    return RollSession(name, made, "spreadsheet", id=number, student=name, **labels)


def study(*sessions, game=None):
    return analyze_sessions(sessions, game and load_lab(game))
