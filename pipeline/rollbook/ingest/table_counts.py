"""Counts in a program's table, whose index shows what a CSV would hide: which numbers are labels."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import pandas as pd

from rollbook.dice import Dice
from rollbook.errors import Choice, ChoiceNeededError, DataError, Problem, UsageError
from rollbook.ingest.spreadsheet.cells import words
from rollbook.rolls import MOST_TALLIED, Rolls, RollSession

COUNT = "count"  # as value_counts() names its result
SIZES = (None, 0, "n", "size")  # as the result of size() is usually named
NUMBERING = words.Words("trial trials attempt try turn round index row obs observation step")
_ANY_DIE = "d100"
_HIGHEST_START = 3  # a tally of unknown dice starts low, as one of 3d6 does


@dataclass(frozen=True)
class Counting:
    """`trials` are what the table may be rolls of, as far as that is known."""

    name: str
    trials: Sequence[Dice]
    layout: str | None
    choose: Callable[[ChoiceNeededError], Choice]

    def is_counts(self, values: "pd.Series[Any]") -> bool:
        """Whether these are counts of their labels, and not rolls. Where both fit, it asks."""
        if self.layout in ("tally", "rolls"):
            return self.layout == "tally" and not _is_unlabelled(values.index, self.trials)
        if values.name == COUNT and values.index.is_unique and not _is_unlabelled(values.index, self.trials):
            return True
        if not self.could_be_counts(values):
            return False
        impossible = sum(not self._are_outcomes([value]) for value in values)
        is_named_so = values.name in SIZES or words.COUNT(str(values.name))
        is_grouped = is_named_so and values.index.names[-1] is not None
        if impossible > (0 if is_grouped else len(values) / 2):  # a few are slips among rolls
            return True
        tally = Choice(f"A tally: {int(values.sum()):,} rolls", {"layout": "tally"})
        rolls = Choice(f"A list of rolls: {len(values):,} rolls", {"layout": "rolls"})
        question = f"{self.name}: Its values could be rolls, or counts of the outcomes that label them. Which is it?"
        return self.choose(ChoiceNeededError(question, [tally, rolls])) == tally

    def is_by_faces(self, index: pd.Index) -> bool:
        """Whether the labels are the faces of each die."""
        return any(
            1 < dice.count <= index.nlevels
            and all(
                not words.STUDENT(str(index.names[level])) and index.get_level_values(level).isin(faces).all()
                for level, faces in enumerate(dice.faces, index.nlevels - dice.count)
            )
            for dice in self.trials
        )

    def sessions(self, counts: "pd.Series[Any]") -> list[RollSession]:
        """One for each group, such as a student."""
        dice, index = self.dice(), counts.index
        level = self._outcome_level(index)
        level = index.nlevels - 1 if level is None else level
        others = [at for at in range(index.nlevels) if at != level]
        tallies: dict[tuple[Any, ...], Counter[int]] = defaultdict(Counter)
        for key, count in zip(index, counts, strict=True):
            labels = key if index.nlevels > 1 else (key,)
            if pd.isna(labels[level]) is not True:  # as a blank cell is no roll
                total = self._total(dice, labels[level])
                tallies[tuple(labels[at] for at in others)][total] += self._whole(labels[level], count)
        if not any(tally.total() for tally in tallies.values()):
            raise self._fault("These counts hold no rolls.", "Give each outcome with how often it came up.")
        headings = [str(index.names[at] or "") for at in others]
        return [
            self._session(group, headings, Rolls.from_tally(dice, tally))
            for group, tally in tallies.items()
            if tally.total()
        ]

    def _session(self, group: tuple[Any, ...], headings: list[str], rolls: Rolls) -> RollSession:
        labels = {at: str(label) for at, label in enumerate(group) if pd.notna(label)}
        student = " ".join(label for at, label in labels.items() if words.STUDENT(headings[at]))
        return RollSession(" ".join(labels.values()) or self.name, rolls, "spreadsheet", student=student or None)

    def could_be_counts(self, values: "pd.Series[Any]") -> bool:
        index = values.index
        return (
            not any(dice.shape == "decay" for dice in self.trials)
            and not _is_unlabelled(index, self.trials)
            and index.is_unique
            and (self._outcome_level(index) is not None or self.is_by_faces(index))
            and all(map(_is_count, values))
        )

    def _outcome_level(self, index: pd.Index) -> int | None:
        for level in reversed(range(index.nlevels)):
            heading, labels = str(index.names[level] or ""), index.unique(level).dropna()
            if words.STUDENT(heading) or NUMBERING(heading) or not self._are_outcomes(labels):
                continue
            if len(labels) < min(2, index.nlevels):  # a label that all rows share
                continue
            if self.trials or heading or min(float(label) for label in labels) <= _HIGHEST_START:
                return level
        return None

    def _are_outcomes(self, labels: Any) -> bool:
        return any(
            all(dice.total_named(str(label)) is not None for label in labels)
            for dice in self.trials or [Dice.parse(_ANY_DIE)]
        )

    def dice(self) -> Dice:
        if len(self.trials) != 1:
            example = self.trials[0] if self.trials else "d6"
            raise UsageError(f'Counts do not say what was rolled. Name the dice, as in dice="{example}".')
        if self.trials[0].shape == "decay":
            raise UsageError("A decay cannot be given as counts. Give a Series of the dice left after each throw.")
        return self.trials[0]

    def _total(self, dice: Dice, outcome: object) -> int:
        if (total := dice.total_named(str(outcome))) is None:
            what = f"{outcome!s:.40} is not a possible {dice.word} of {dice}, which gives {dice.possible}."
            raise self._fault(what, "Correct it, or name other dice.")
        return total

    def _whole(self, outcome: object, count: Any) -> int:
        if not _is_count(count):
            what = f"The count of {outcome} is {count!s:.40}, and not a whole number from 0 to {MOST_TALLIED:,}."
            raise self._fault(what, "For lists of rolls, give a DataFrame or a Series.")
        return int(count)

    def _fault(self, what: str, mend: str) -> DataError:
        return DataError([Problem(what, mend, self.name)])


def _is_count(value: object) -> bool:
    return isinstance(value, Real) and 0 <= float(value) <= MOST_TALLIED and float(value).is_integer()


def _is_unlabelled(index: pd.Index, trials: Sequence[Dice]) -> bool:
    """Whether it is the 0, 1, 2 that pandas gives by itself, unless those are just the outcomes."""
    is_default = isinstance(index, pd.RangeIndex) and index.name is None and (index.start, index.step) == (0, 1)
    return is_default and not any(dice.limits == (0, len(index) - 1) for dice in trials)
