"""A pool that shrinks: the mean number left after each throw, and the half-life."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from rollbook.analysis.decay import half_life_at
from rollbook.analysis.methods.binomial import usual_range
from rollbook.dice.decay import Decay
from rollbook.lesson.board import closing
from rollbook.lesson.board.colours import PLAIN
from rollbook.lesson.board.part import Part, Shown, figure
from rollbook.lesson.board.runs import Run, Totals
from rollbook.words import capital

MOST_THROWS_SHOWN = 100
MOST_RUNS_SHOWN = 40


def view(part: Part, revealed: bool) -> Shown:
    dice, runs = cast(Decay, part.dice), _listed(part.runs)
    throws = min(max([part.planned, *map(len, runs)]), MOST_THROWS_SHOWN)
    removed, thrown = _removed_and_thrown(dice, runs)
    share = removed.sum() / thrown.sum() if runs else 0
    half_life = half_life_at(share) if share else None
    shown = {
        "chart": "curve",
        "axis": f"Mean {dice.word}, after each throw",
        "labels": list(map(str, range(throws + 1))),
        "colours": [PLAIN] * (throws + 1),
        "start": dice.start,
        "ours": _series(dice, runs, throws, revealed)
        | {"runs": [run[:throws].tolist() for run in runs[:MOST_RUNS_SHOWN]]},
        "figures": [figure("Half-life, in throws", half_life, dice.half_life if revealed else None)],
    }
    if revealed:
        one, chance = _listed(part.one_student)[:1], float(dice.chance)
        shown["one"] = _series(dice, one, throws, True)
        shown["closing"] = {
            "label": f"{capital(dice.die.noun(2))} removed",
            "unit": f"{dice.die.noun(2)} thrown",
            "chance": chance,
            "band": closing.band(chance),
            "ours": closing.path(removed, thrown),
            "one": closing.path(*_removed_and_thrown(dice, one)),
        }
    return shown


def _listed(runs: Sequence[Run]) -> list[Totals]:
    return [run.totals for run in runs]


def _removed_and_thrown(dice: Decay, runs: Sequence[Totals]) -> tuple[Totals, Totals]:
    thrown = closing.turn_about([np.append(dice.start, run[:-1]) for run in runs])
    return thrown - closing.turn_about(runs), thrown


def _series(dice: Decay, runs: Sequence[Totals], throws: int, revealed: bool) -> Shown:
    """Each mean is of the runs that have got so far. A run with none left has none at every later throw."""
    left, reached = np.zeros(throws + 1), np.zeros(throws + 1, np.int64)
    furthest = max(map(len, runs), default=0)
    for run in runs:
        left[: len(run) + 1] += np.append(dice.start, run[:throws])
        reached[: (len(run) if run[-1] else furthest) + 1] += 1
    shown: Shown = {"n": sum(map(len, runs)), "values": (left[reached > 0] / reached[reached > 0]).tolist()}
    if revealed:
        chances, among = float(1 - dice.chance) ** np.arange(throws + 1), np.maximum(reached, 1)
        low, high = usual_range(dice.start * among, chances)
        shown["theory"] = {
            "expected": (dice.start * chances).tolist(),
            "low": (low / among).tolist(),
            "high": (high / among).tolist(),
        }
    return shown
