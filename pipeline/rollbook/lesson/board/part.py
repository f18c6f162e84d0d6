"""One part of a class's lab, with the runs that count for it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from rollbook.classes.counting.count import team_of
from rollbook.dice import Dice
from rollbook.labs.lab import Lab
from rollbook.lesson.board.runs import NO_TOTALS, Run

Shown = dict[str, Any]


@dataclass(frozen=True)
class Part:
    lab: Lab
    recorded: Sequence[Run]
    planned: int

    @property
    def dice(self) -> Dice:
        return self.lab.dice

    @cached_property
    def runs(self) -> list[Run]:
        notation = str(self.dice)
        runs = [run.as_trials(self.dice, notation) for run in self.recorded]
        return [run for run in runs if run.n and not (run.tally and self.dice.shape == "decay")]

    @cached_property
    def counts(self) -> Counter[int]:
        return counts_of(self.runs)

    @cached_property
    def one_student(self) -> list[Run]:
        """The runs of someone who has got furthest. What they rolled plays no part in the choice."""
        furthest = max(self.progress, key=self.progress.__getitem__, default=None)
        return [run for run in self.runs if _whose(run) == furthest]

    @cached_property
    def made(self) -> dict[object, int]:
        """Each team's number of trials."""
        made: dict[object, int] = defaultdict(int)
        for run in self.runs:
            made[_whose(run)] += run.n
        return dict(made)

    @cached_property
    def progress(self) -> dict[object, int]:
        """Each team's trials, up to those planned. A run that can go no further has made them all."""
        ends_with = self.dice.ends_with
        ended = {_whose(run) for run in self.runs if len(run.totals) and ends_with(run.totals[-1])}
        return {team: self.planned if team in ended else min(n, self.planned) for team, n in self.made.items()}


def _whose(run: Run) -> object:
    return team_of(run.stored) or run.stored.id


def counts_of(runs: Sequence[Run]) -> Counter[int]:
    totals, times = np.unique(np.concatenate([NO_TOTALS, *(run.totals for run in runs)]), return_counts=True)
    counts = Counter(dict(zip(totals.tolist(), times.tolist(), strict=True)))
    for run in runs:
        if run.tally:
            counts.update(run.tally)
    return counts


def figure(label: str, ours: float | None, theory: Fraction | float | None, places: int = 2) -> Shown:
    """A number that the class has found, beside theory's."""

    def shown(number: Fraction | float | None) -> str | None:
        return None if number is None else f"{round(float(number), places) + 0.0:,.{places}f}".replace("-", "−")

    return {"label": label, "ours": shown(ours), "theory": shown(theory)}
