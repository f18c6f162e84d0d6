"""Check the rows of one session in an export, which a user may have edited, and make its rolls."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rollbook.dice import Dice
from rollbook.errors import MOST_PROBLEMS_SHOWN, DataError, Problem
from rollbook.ingest.spreadsheet.audit.checks import MEND, MEND_OR_SKIP
from rollbook.ingest.spreadsheet.cells.grid import Cells, Mask
from rollbook.ingest.spreadsheet.limits import check_limit
from rollbook.rolls import MOST_FACES, MOST_ROLLS, MOST_TALLIED, NO_FACE, Rolls
from rollbook.words import describe_values


@dataclass
class Faults:
    """The bad cells of one file."""

    skip_bad: bool
    problems: list[Problem] = field(default_factory=list)
    unlisted: int = 0
    skippable: bool = True

    def add(self, bad: Mask, cells: Cells, what: Callable[[Cells], str], mend: str = MEND_OR_SKIP) -> None:
        places = np.flatnonzero(bad)
        if len(places) and not (self.skip_bad and mend == MEND_OR_SKIP):
            shown = places[: max(0, MOST_PROBLEMS_SHOWN - len(self.problems))]
            self.problems += [cells[place].problem(what(cells[place]), mend) for place in shown]
            self.unlisted += len(places) - len(shown)
            self.skippable &= mend == MEND_OR_SKIP

    def refuse(self, cell: Cells, what: str) -> None:
        self.problems.append(cell.problem(what, MEND))
        self.skippable = False

    def check(self) -> None:
        if self.problems:
            raise DataError(self.problems, self.unlisted, skippable=self.skippable)


def read_tally(counts: Cells, totals: Cells, dice: Dice, faults: Faults) -> tuple[Rolls, int]:
    """The tally, and how many rolls were left out of it."""
    times = np.where(counts.is_filled, counts.numbers, 0)
    whole = (times >= 0) & (times == np.floor(times))
    faults.add(~whole, counts, lambda cell: f'"{cell.text[:40]}" is not a count: a whole number, 0 or more.', MEND)
    used = whole & (times > 0)
    check_limit(int(times[used].sum()), MOST_TALLIED, "rolls in one tally")
    bad = _impossible(used, totals, dice, faults)
    good = np.flatnonzero(used & ~bad)
    values, first = np.unique(totals.numbers[good], return_index=True)
    again = used & ~bad
    again[good[first]] = False
    faults.add(again, totals, lambda cell: f"The total {cell.text} is in this tally twice.", "Keep one count for it.")
    return Rolls.from_tally(dice, dict(zip(values, times[good[first]], strict=True))), int(times[bad].sum())


def read_list(
    counts: Cells, totals: Cells, faces: Cells, dice: Dice, faults: Faults, *, ordered: bool
) -> tuple[Rolls, int]:
    """The listed rolls, and how many were left out. A row has faces, a total, or both."""
    several = counts.is_filled & (counts.numbers != 1)
    faults.add(several, counts, lambda _: "In a list of rolls, each row is one roll.", "Make the count 1.")
    has_faces = np.asarray(faces.is_filled.any(axis=1))
    bad = _impossible(totals.is_filled & ~has_faces, totals, dice, faults)
    values, shown = totals.numbers, None
    if has_faces.any() and faces.width < dice.count:
        faults.refuse(faces[int(has_faces.argmax()), 0], f"A roll of {dice} has {dice.count} faces.")
        bad |= has_faces
    elif has_faces.any():
        shown, wrong = _faces(has_faces, faces, dice, faults)
        made = dice.totals_of(shown)
        disagrees = has_faces & ~wrong & totals.is_filled & (values != made)
        faults.add(disagrees, totals, lambda cell: f"The total is {cell.text[:40]}, but the faces make another.")
        values, bad = np.where(has_faces, made, values), bad | wrong | disagrees
        shown[~has_faces] = NO_FACE
    good = (has_faces | totals.is_filled) & ~bad
    check_limit(int(good.sum()), min(MOST_ROLLS, MOST_FACES // dice.count), f"rolls of {dice} in one session")
    kept = None if shown is None else shown[good]
    return Rolls.from_totals(dice, values[good], ordered=ordered, faces=kept), int(bad.sum())


def _faces(wanted: Mask, cells: Cells, dice: Dice, faults: Faults) -> tuple[NDArray[np.int16], Mask]:
    """The faces, with a possible one in place of each that is not, and the rows that have such a one."""
    faces, wrong = np.empty((len(wanted), dice.count), np.int16), np.zeros(len(wanted), bool)
    for die, sides in enumerate(dice.faces):
        numbers = cells[:, die].numbers
        possible = np.isin(numbers, sides)

        def what(cell: Cells, sides: tuple[int, ...] = sides) -> str:
            if not cell.is_filled:
                return "A face is missing from this roll."
            return f"{cell.text[:40]} is not on this die, which shows {describe_values(sides)}."

        faults.add(wanted & ~possible, cells[:, die], what)
        faces[:, die] = np.where(possible, numbers, sides[0])
        wrong |= wanted & ~possible
    return faces, wrong


def _impossible(wanted: Mask, totals: Cells, dice: Dice, faults: Faults) -> Mask:
    bad = wanted & ~np.isin(totals.numbers, dice.distribution.totals)

    def what(cell: Cells) -> str:
        if not cell.is_filled:
            return "This count has no total beside it."
        possible = describe_values(dice.distribution.totals)
        return f"{cell.text[:40]} is not a possible total of {dice}, which gives {possible}."

    faults.add(bad, totals, what)
    return bad
