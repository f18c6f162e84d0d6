"""Check the rows of one session in an export, which a user may have edited, and make its rolls."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rollbook.dice import Dice
from rollbook.dice.die import Die
from rollbook.errors import MOST_PROBLEMS_SHOWN, DataError, Problem
from rollbook.ingest.spreadsheet.audit.checks import MEND, MEND_OR_SKIP
from rollbook.ingest.spreadsheet.audit.common_dice import gives_each
from rollbook.ingest.spreadsheet.cells.grid import Cells, Floats, Mask
from rollbook.ingest.spreadsheet.cells.outcomes import as_sides
from rollbook.ingest.spreadsheet.cells.series import as_numbers
from rollbook.ingest.spreadsheet.limits import check_limit
from rollbook.rolls import MOST_FACES, MOST_ROLLS, MOST_TALLIED, NO_FACE, Rolls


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
    read = _totals_in(totals, dice)
    bad = _impossible(used, totals, read, dice, faults)
    good = np.flatnonzero(used & ~bad)
    values, first = np.unique(read[good], return_index=True)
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
    values, shown = _totals_in(totals, dice), None
    bad = _impossible(totals.is_filled & ~has_faces, totals, values, dice, faults)
    if dice.shape == "decay":
        before = np.concatenate([[dice.limits[1]], values[:-1]])
        wrong = ~bad & ((values > before) | (before == 0)) if not (bad.any() and faults.skip_bad) else bad
        faults.add(wrong, totals, lambda cell: f"{cell.text[:40]} cannot follow the throw before it.", MEND)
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
    check_limit(int(good.sum()), min(MOST_ROLLS, MOST_FACES // max(dice.count, 1)), f"rolls of {dice} in one session")
    kept = None if shown is None else shown[good]
    return Rolls.from_totals(dice, values[good], ordered=ordered, faces=kept), int(bad.sum())


def _faces(wanted: Mask, cells: Cells, dice: Dice, faults: Faults) -> tuple[NDArray[np.int16], Mask]:
    """The faces, with a possible one in place of each that is not, and the rows that have such a one."""
    faces, wrong = np.empty((len(wanted), dice.count), np.int16), np.zeros(len(wanted), bool)
    for die, thrown in enumerate(dice.thrown):
        written, sides = as_numbers(cells[:, die]), thrown.faces
        numbers = np.where(np.isinf(written.values), as_sides(written, thrown).values, written.values)
        possible = np.isin(numbers, sides)

        def what(cell: Cells, thrown: Die = thrown) -> str:
            if not cell.is_filled:
                return "A face is missing from this roll."
            return f"{cell.text[:40]} is not on this {thrown.kind}, which shows {thrown.possible}."

        faults.add(wanted & ~possible, cells[:, die], what)
        faces[:, die] = np.where(possible, numbers, sides[0])
        wrong |= wanted & ~possible
    return faces, wrong


def _totals_in(cells: Cells, dice: Dice) -> Floats:
    if dice.is_whole:
        return cells.numbers
    samples, which = cells.distinct()
    found = [dice.total_named(text) for text in samples.texts()]
    return np.array([np.nan if total is None else total for total in found], np.float64)[which]


def _impossible(wanted: Mask, totals: Cells, values: Floats, dice: Dice, faults: Faults) -> Mask:
    bad = wanted & ~gives_each(values, dice)

    def what(cell: Cells) -> str:
        if not cell.is_filled:
            return "This count has no total beside it."
        return f"{cell.text[:40]} is not a possible total of {dice}, which gives {dice.possible}."

    faults.add(bad, totals, what)
    return bad
