"""Check every cell of a draft against its dice, and make the rolls."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rollbook.dice import Dice
from rollbook.dice.die import Die
from rollbook.dice.log_headings import outcome_word
from rollbook.errors import MOST_PROBLEMS_SHOWN, Problem
from rollbook.ingest.spreadsheet.audit.common_dice import gives_each
from rollbook.ingest.spreadsheet.audit.draft import Draft
from rollbook.ingest.spreadsheet.cells import Cells, Floats, Kind, Mask, Series, is_whole
from rollbook.ingest.spreadsheet.cells.series import DISAGREES
from rollbook.ingest.spreadsheet.cells.text import OPEN_BIN
from rollbook.ingest.spreadsheet.limits import check_limit
from rollbook.notices import Notice
from rollbook.rolls import MOST_FACES, MOST_ROLLS, MOST_TALLIED, NO_FACE, Rolls

MEND_FORMULAS = "Open the file in Excel or LibreOffice and save it again, so that the results are stored."
MEND_OR_SKIP = "Correct the cell, or pass --skip-bad to leave that row out."
MEND = "Correct the cell."


@dataclass
class Faults:
    """The bad cells of one file. Those that cannot be skipped are problems even with --skip-bad."""

    skip_bad: bool
    problems: list[Problem] = field(default_factory=list)
    unlisted: int = 0
    cells: list[Cells] = field(default_factory=list)  # skipped or not

    @property
    def skippable(self) -> bool:
        return all(problem.mend == MEND_OR_SKIP for problem in self.problems)

    def add(self, bad: Mask, cells: Cells, what: Callable[[int], str], mend: str = MEND_OR_SKIP) -> None:
        places = np.flatnonzero(bad)
        self.cells += [cells[places]] if len(places) else []
        if self.skip_bad and mend == MEND_OR_SKIP:
            return
        shown = places[: max(0, MOST_PROBLEMS_SHOWN * 4 - len(self.problems))][:MOST_PROBLEMS_SHOWN]
        self.problems += [cells[place].problem(what(int(place)), mend) for place in shown]
        self.unlisted += len(places) - len(shown)


@dataclass(frozen=True)
class Checked:
    rolls: Rolls
    used: Mask
    bad: Mask
    skipped: int


def with_zero_as_highest(draft: Draft, dice: Dice) -> Draft:
    """A real d10 shows 0 for 10, and percentile dice show 00 for 100."""
    sides = len(dice.faces[0]) if dice.count else 0
    if sides not in (10, 100) or set(dice.faces) != {tuple(range(1, sides + 1))}:
        return draft
    shown = draft.faces or ((draft.totals,) if draft.totals and str(dice) == f"1d{sides}" else ())
    zeros = [(series.values == 0) & ~series.cells.is_formula for series in shown]
    if not any(zero.any() for zero in zeros) or any((series.values == sides).any() for series in shown):
        return draft
    read = tuple(Series(old.cells, np.where(zero, sides, old.values)) for old, zero in zip(shown, zeros, strict=True))
    draft = replace(draft, faces=read) if draft.faces else replace(draft, totals=read[0])
    return draft.noting(Notice("zero-is-highest", sides=sides))


def check(draft: Draft, dice: Dice, faults: Faults) -> Checked | None:
    """None if nothing can be made of the draft, in which case `faults` says why."""
    has_faces = np.any([~np.isnan(face.values) for face in draft.faces], axis=0) if draft.faces else None
    if has_faces is not None and has_faces.any() and len(draft.faces) != dice.count:
        what = f"Each roll in {draft.range} has {len(draft.faces)} faces, but {dice} has {dice.count}."
        faults.problems.append(draft.grid.problem(what, "Check the dice, or pick the cells with --range."))
        return None
    if dice.shape == "decay" and draft.totals:
        return _run(draft.totals, dice, faults)
    size = len(draft.series[0])
    if has_faces is None or not has_faces.any():
        has_faces, faces, bad = np.zeros(size, bool), None, np.zeros(size, bool)
        totals = np.zeros(size)
    else:
        wanted = has_faces if draft.counts is None else np.nan_to_num(draft.counts.values) != 0
        faces, bad = _check_faces(draft, dice, wanted, faults)
        totals = dice.totals_of(faces).astype(np.float64)
    used = has_faces
    if draft.totals is not None:
        written, wrong = _check_totals(draft, draft.totals, dice, has_faces, totals, bad, faults)
        totals, used, bad = np.where(has_faces, totals, draft.totals.values), has_faces | written, bad | wrong
    if faces is not None:
        faces[~has_faces] = NO_FACE
    if draft.counts is not None:
        return _counted(draft.counts, dice, totals, faces, bad, faults)
    good = used & ~bad
    check_limit(int(good.sum()), min(MOST_ROLLS, MOST_FACES // max(dice.count, 1)), f"rolls of {dice} in one session")
    kept = slice(None) if good.all() else good
    rolls = Rolls.from_totals(dice, totals[kept], ordered=draft.ordered, faces=None if faces is None else faces[kept])
    return Checked(rolls, used, bad, int(bad.sum()))


def _run(left: Series, dice: Dice, faults: Faults) -> Checked:
    """No throw can be skipped, since the later ones would be taken for earlier ones."""
    values, cells = left.values, left.cells
    possible = gives_each(values, dice)
    why = {
        at: "The dice left here disagree with the column beside them." if values[at] == DISAGREES
        else "A throw is missing here." if np.isnan(values[at])
        else f"{_quote(cells[at])} is not possible in a run that starts with {dice.limits[1]:,}."
        for at in np.flatnonzero(~possible).tolist()
    }  # fmt: skip
    for before, at in pairwise(np.flatnonzero(possible).tolist()):
        if reason := dice.why_not_after(int(values[before]), int(values[at])):
            why[at] = reason
    bad = np.isin(np.arange(len(values)), list(why))
    faults.add(bad, cells, why.__getitem__, MEND)
    return Checked(Rolls.from_totals(dice, values[~bad]), np.ones(len(values), bool), bad, len(why))


def _check_faces(draft: Draft, dice: Dice, wanted: Mask, faults: Faults) -> tuple[NDArray[np.int16], Mask]:
    faces, bad = np.empty((len(wanted), dice.count), np.int16), np.zeros(len(wanted), bool)
    in_one_cell = dice.count > 1 and np.array_equal(draft.faces[0].cells.at, draft.faces[1].cells.at)
    for die, (series, sides) in enumerate(zip(_in_order_of(dice, draft.faces), dice.faces, strict=True)):
        thrown = dice.thrown[die]
        possible = _is_among(series.values, sides)
        wrong = wanted & ~possible

        def what(place: int, series: Series = series, thrown: Die = thrown) -> str:
            cell, shows = series.cells[place], thrown.possible
            if not cell.is_filled:
                return "A face is missing from this roll."
            if in_one_cell:
                return f'"{cell.text[:40]}" is not a roll of {dice}: that takes {dice.count} faces, from {shows}.'
            if thrown.names and cell.is_a(Kind.NAMED):
                return f"The list ends here, short of a whole {dice.trial} of {dice}."
            return f"{_quote(cell)} is not on this {thrown.kind}, which shows {shows}."

        faults.add(wrong & ~bad if in_one_cell else wrong, series.cells, what)
        faces[:, die] = np.where(possible, series.values, sides[0])
        bad |= wrong
    return faces, bad


def _in_order_of(dice: Dice, faces: tuple[Series, ...]) -> tuple[Series, ...]:
    """`d6+d8` may be written with the d8 first."""
    if len(set(dice.faces)) == 2 == dice.count:
        misfits = [
            sum(np.count_nonzero(~_is_among(face.values, sides)) for face, sides in zip(order, dice.faces, strict=True))
            for order in (faces, faces[::-1])
        ]
        return faces[::-1] if misfits[1] == 0 < misfits[0] - 1 else faces
    return faces


def _check_totals(
    draft: Draft, series: Series, dice: Dice, has_faces: Mask, from_faces: Floats, bad: Mask, faults: Faults
) -> tuple[Mask, Mask]:
    """Which rows have a total written, and which of those are wrong."""
    values, cells = series.values, series.cells
    written, word = ~np.isnan(values), outcome_word(dice)
    if draft.faces:  # a formula shows 0 until its faces are typed, or until it is calculated
        zero = values == 0
        written &= ~(zero & (cells.is_formula | (~has_faces & (0 not in dice.distribution.ways))))
    elif draft.counts is None:
        faults.add(cells.is_a(Kind.UNSAVED), cells, lambda _: "This formula has no saved result.", MEND_FORMULAS)
    if draft.counts is not None:
        written = np.nan_to_num(draft.counts.values) != 0
    disagrees = written & has_faces & ~bad & (values != from_faces)
    faults.add(
        disagrees,
        cells,
        lambda at: f"The {word} is {_quote(cells[at])}, but the faces make {dice.label(int(from_faces[at]))}.",
    )
    impossible = written & ~has_faces & ~gives_each(values, dice)
    if draft.counts is not None:
        bins = impossible & np.array([bool(OPEN_BIN.search(text)) for text in cells.texts()])
        mend = f"Give each {word} a count of its own."
        mend += " Rollbook keeps every wait as it was, and makes the last bin itself." if dice.open_total else ""
        faults.add(bins, cells, lambda at: f"{_quote(cells[at])} covers more than one {word}.", mend)
        impossible &= ~bins
        disagrees |= bins

    def what(place: int) -> str:
        if not cells[place].is_filled:
            return "This count has no total beside it."
        if values[place] == DISAGREES and dice.open_total:
            return f"The rolls on this row do not make one {word}, or not one of that length."
        if values[place] == DISAGREES:
            return f"The {word} here disagrees with the numbers beside it."
        shown = (
            f"{values[place]:g}"
            if cells[place].is_a(Kind.SEVERAL) and np.isfinite(values[place]) and dice.is_whole
            else _quote(cells[place])
        )
        return f"{shown} is not a possible {word} of {dice}, which gives {dice.possible}."

    faults.add(impossible, cells, what)
    return written, disagrees | impossible


def _counted(
    counts: Series, dice: Dice, totals: Floats, faces: NDArray[np.int16] | None, bad: Mask, faults: Faults
) -> Checked:
    cells, values = counts.cells, np.where(np.isnan(counts.values), 0, counts.values)
    uncountable = ~is_whole(values) | (values < 0)
    faults.add(
        uncountable,
        cells,
        lambda at: f"{_quote(cells[at])} is not a count: that is a whole number, 0 or more.",
        MEND,
    )
    faults.add(cells.is_a(Kind.UNSAVED), cells, lambda _: "This formula has no saved result.", MEND_FORMULAS)
    good = ~bad & ~uncountable & (values > 0)
    times = values[good].astype(np.int64)
    if faces is not None:
        check_limit(int(times.sum()), min(MOST_ROLLS, MOST_FACES // dice.count), "rolls in one table of pairs")
        rolls = Rolls.from_faces(dice, np.repeat(faces[good], times, axis=0), ordered=False)
    else:
        check_limit(int(times.sum()), MOST_TALLIED, "rolls in one tally")
        again = good.copy()
        again[np.flatnonzero(good)[np.unique(totals[good], return_index=True)[1]]] = False
        faults.add(
            again,
            cells,
            lambda at: f"The {outcome_word(dice)} {dice.label(int(totals[at]))} is in this tally twice.",
            "Keep one count for it.",
        )
        rolls = Rolls.from_tally(
            dice, Counter(dict(zip(totals[good].astype(int).tolist(), times.tolist(), strict=True)))
        )
    return Checked(rolls, values != 0, bad, int(values[bad & ~uncountable].sum()))


def _is_among(values: Floats, possible: tuple[int, ...]) -> Mask:
    if len(set(possible)) == possible[-1] - possible[0] + 1:
        return np.asarray((values >= possible[0]) & (values <= possible[-1]) & (np.floor(values) == values))
    return np.isin(values, possible)


def _quote(cell: Cells) -> str:
    return cell.text if cell.is_a(Kind.NUMBER) else f'"{cell.text[:40]}"'
