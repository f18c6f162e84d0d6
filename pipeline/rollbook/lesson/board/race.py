"""Races won by each horse, and one race as it is run."""

from collections import Counter
from typing import cast

from rollbook.dice.repeats import Race
from rollbook.lesson.board import bars
from rollbook.lesson.board.part import Part, Shown

MOST_LANES = 20


def view(part: Part, revealed: bool) -> Shown:
    shown = bars.view(part, revealed)
    if len(shown["labels"]) > MOST_LANES:
        return shown
    return shown | {"chart": "lanes", "axis": "Races won by each horse", "track": _track(part)}


def _track(part: Part) -> Shown | None:
    """The latest race of the first student who records each roll and has races still to run, or else of the last."""
    dice = cast(Race, part.dice)
    step = str(dice.step)
    logs = [run for run in part.recorded if run.stored.dice == step]
    if not logs:
        return None
    races = {run.stored.id: run.n for run in part.runs}
    rolled = next((run for run in logs if races.get(run.stored.id, 0) < part.planned), logs[-1]).totals
    running = dice.outcomes_in(rolled[:-1])[1] + 1  # the last roll is in the race shown, even if it won it
    moves = Counter(rolled[-running:].tolist())
    return {"length": dice.length, "values": [moves[horse] for horse in dice.distribution.totals]}
