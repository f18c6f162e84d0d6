"""Find the columns that make one roll: faces that share a cell, faces beside their total, or faces so headed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby, pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rollbook.dice.die import Die
from rollbook.dice.formula import Faces, Formula, evaluate
from rollbook.dice.rules import KeepHighest, KeepLowest, rules_written
from rollbook.ingest.spreadsheet.audit import Draft, Hints
from rollbook.ingest.spreadsheet.audit.common_dice import dice_that_fit, parse_dice
from rollbook.ingest.spreadsheet.audit.parts import names_the_outcome
from rollbook.ingest.spreadsheet.cells import Floats, Kind, Series, share
from rollbook.ingest.spreadsheet.cells.headings import names_one_throw
from rollbook.ingest.spreadsheet.cells.series import as_faces, faces_per_cell
from rollbook.ingest.spreadsheet.cells.words import COLOUR, DIE, NOT_ROLLS, RESULT, ROLL, TOTAL, are_alike, stem
from rollbook.ingest.spreadsheet.layouts.table import Column, pooled
from rollbook.notices import Notice

_ROWS = 60
_MOST_FACES = 12
_FEW_COLUMNS = 30  # among more, a total is looked for only next to its faces
_SIGNED = "±"  # a lab's difference, which may be written with its sign
_WHICH_DIE = re.compile(r"(?i)[ _,-]*[0-9]$|[ _,-]+[a-d]$")


@dataclass(frozen=True, eq=False)
class Throw:
    """The columns that hold a roll in each row. A column of totals alone has no `faces`."""

    faces: tuple[Series, ...]
    face_columns: tuple[Column, ...]
    total: Column | None = None
    rule: str = ""
    proved: bool = False  # the faces were seen to make the total
    percentile: Series | None = None  # what a tens die and a units die make

    @staticmethod
    def of_totals(column: Column) -> "Throw":
        return Throw((), (), column)

    @staticmethod
    def of_faces(columns: list[Column]) -> "Throw":
        return Throw(tuple(column.series for column in columns), tuple(columns))

    @property
    def columns(self) -> list[Column]:
        return [*self.face_columns, *([self.total] if self.total else [])]

    @property
    def first(self) -> Column:
        return self.columns[0]

    @property
    def heading(self) -> str:
        """What its columns' headings have in common, as `Ann` of `Ann die 1` and `Ann total`."""
        if len(self.columns) == 1:
            return self.columns[0].heading
        return _owner(self.columns[0]) if len({_owner(column) for column in self.face_columns}) == 1 else ""

    @cached_property
    def draft(self) -> Draft:
        if self.percentile:
            return Draft("rolls", self.percentile, stated_dice=parse_dice("d100"), also=(self.face_columns[1].cells,))
        if self.rule.isalpha():  # no notation, but the name of another experiment's outcomes
            return Draft("rolls", faces=self.faces, experiment=self.rule)
        named = self.face_columns or self.columns
        dated = [column for column in self.face_columns if column.cells.is_a(Kind.DATED_PAIR).any()]
        totals = self.total.series if self.total else None
        if totals is not None and self.rule == _SIGNED:
            totals = Series(totals.cells, np.abs(totals.values))
        return Draft(
            "rolls",
            totals,
            self.faces,
            rule="" if self.rule == _SIGNED else self.rule,
            headings=tuple(column.heading for column in named),
            titles=tuple(text for column in self.columns for text in (column.heading, column.upper) if text),
            notices=(Notice("dated-pairs"),) if dated else (),
        )


def find_throws(columns: list[Column], hints: Hints) -> list[Throw]:
    """In the order of their columns. No two share a column."""
    in_one_cell = dict.fromkeys(filter(holds_faces, columns))
    numeric = [column for column in columns if column.holds_whole_numbers and column not in in_one_cell]
    found = [*_with_totals(numeric, hints), *_by_headings(columns, hints), *_percentile(numeric)]
    added = {column for throw in found for column in throw.columns}
    totals = [column for column in numeric[:_FEW_COLUMNS] if column not in added]
    found += [_in_one_cell(column, totals) for column in in_one_cell]
    throws: list[Throw] = []
    taken: set[Column] = set()
    for throw in found:
        if taken.isdisjoint(throw.columns):
            throws.append(throw)
            taken.update(throw.columns)
    place = {column: at for at, column in enumerate(columns)}
    return sorted(throws, key=lambda throw: place[throw.columns[0]])


def is_one_roll(throw: Throw, hints: Hints, *, alone: bool) -> bool | None:
    """False if its faces are separate rolls, with their total in the margin. None if they may be either."""
    count, texts = len(throw.faces), [column.heading for column in throw.face_columns]
    if len(texts) != count:
        return True
    if hints.layout in ("columns", "grid") and alone:
        return False
    hints = replace(hints, dice=hints.dice.step) if hints.dice and hints.dice.step else hints
    spread, headed = pooled(throw.face_columns), all(map(DIE, texts))
    if hints.dice and hints.dice.count == count:
        return headed or spread.outside(hints.dice.faces[0][0], max(map(max, hints.dice.faces))) <= spread.n / 5
    if hints.dice and (hints.dice_from_flag or hints.dice.count > 1):
        return not spread.n
    if hints.layout == "rolls" or headed:
        return True
    two_dice_each = spread.n >= 20 and spread.nearly_within(2, 12) and spread.outside(1, 6) > spread.n / 5
    long = [column.spread for column in throw.face_columns if column.spread.n >= 15]
    are_faces = all(any(dice.count == 1 for dice in dice_that_fit(own)) for own in long)
    are_faces &= not any(column.keeps_still for column in throw.face_columns)
    if two_dice_each or not are_faces or any(NOT_ROLLS(text) and not DIE(text) for text in texts):
        return False
    alike = all(map(ROLL | COLOUR, texts)) or are_alike(texts)
    return True if throw.rule or count == 2 or (alike and count <= 5) else None if count <= 10 else False


def holds_faces(column: Column) -> bool:
    """Whether most cells hold a whole roll."""
    cells = column.cells[:_ROWS][column.cells[:_ROWS].is_filled]
    if share(cells.is_a(Kind.NUMBER)) > 0.5 and (len(cells) < 10 or not _may_be_run_together(cells.numbers)):
        return False
    sizes = faces_per_cell(cells)
    usual = np.bincount(sizes, minlength=1).argmax()
    return bool(usual > 1 and share(sizes == usual) > (0.9 if cells.is_a(Kind.NUMBER).all() else 0.6))


def _may_be_run_together(numbers: Floats) -> bool:
    """`34`, or `3.4`, with first digits of every size."""
    return bool(share((numbers > 10) | (numbers % 1 > 0)) > 0.9 and np.nanmax(numbers) > 3 * np.nanmin(numbers))


def _in_one_cell(column: Column, totals: list[Column]) -> Throw:
    throw = Throw(as_faces(column.cells), (column,))
    faces = np.stack([face.values[:_ROWS] for face in throw.faces], axis=1)[:, None, :]
    for rule, work in _rules(faces.shape[2]):
        for total in totals:
            if _matches(work(faces), total.series.values[:_ROWS, None], rule)[0]:
                return replace(throw, total=total, rule=rule, proved=True)
    return throw


def _rules(count: int) -> Iterator[tuple[str, Callable[[Floats], Floats]]]:
    """Ways to score the faces along the last axis, the commonest first."""
    dice = (Die((1, 2)),) * count  # a rule's formula does not depend on the sides
    kept = [KeepHighest(dice, limit) for limit in dict.fromkeys([count - 1, count - 2, 1]) if limit > 0]
    yield "", lambda faces: faces.sum(axis=-1)
    for rule in [*kept, KeepLowest(dice, 1), *(kind(dice) for kind in rules_written("prefix").values())]:
        name = f"{rule.rule}{rule.limit}" if rule.written == "suffix" else f"{rule.word}s"
        if rule.divisor == 1:
            yield name, partial(_scored, rule.formula(Faces(0, count)))
    if count == 2:
        yield "differences", lambda faces: faces[..., 0] - faces[..., 1]


def _scored(formula: Formula, faces: Floats) -> Floats:
    known = np.isfinite(faces)
    totals = evaluate(formula, np.where(known, faces, 0).astype(np.int64).reshape(-1, faces.shape[-1]))
    return np.where(known.all(axis=-1), totals.reshape(faces.shape[:-1]), np.nan)


def _matches(worked: Floats, written: Floats, rule: str) -> Floats:
    """For each column, the share of rows in which the two agree, or 0 if that is too few to prove anything."""
    both = np.isfinite(worked) & np.isfinite(written)
    rows = both.sum(axis=0)
    agree = (both & (worked == written)).sum(axis=0) / np.maximum(rows, 1)
    enough = (rows >= (8 if rule else 1)) & (rows >= 0.3 * np.isfinite(worked).sum(axis=0))
    return np.where(enough & (agree >= (0.9 if rule else 0.7)), agree, 0)


def _with_totals(columns: list[Column], hints: Hints) -> list[Throw]:
    if len(columns) < 3:
        return []
    values = np.stack([column.series.values[:_ROWS] for column in columns], axis=1)
    values[~np.isfinite(values)] = np.nan
    found = []
    for count in {*range(2, min(len(columns), _MOST_FACES + 1)), len(columns) - 1}:
        windows = sliding_window_view(values, count, axis=1)
        starts = np.arange(windows.shape[1])
        offsets = range(-len(columns), len(columns)) if len(columns) <= _FEW_COLUMNS else [count, -1]
        for rank, (rule, worked) in enumerate(_scores(windows, hints)):
            for offset in (offset for offset in offsets if not 0 <= offset < count):
                own = starts[(starts + offset >= 0) & (starts + offset < len(columns))]
                if len(own):
                    written = values[:, own + offset]
                    agree = _matches(worked[:, own], *((abs(written), "") if rule == _SIGNED else (written, rule)))
                    found += [
                        ((rank, -round(score, 1), -count, abs(offset - count)), start, count, start + offset, rule)
                        for start, score in zip(own[agree > 0].tolist(), agree[agree > 0].tolist(), strict=True)
                    ]
    throws = [
        replace(Throw.of_faces(columns[start : start + count]), total=columns[total], rule=rule, proved=True)
        for _, start, count, total, rule in sorted(found)
        if _all_take_part(values[:, start : start + count], values[:, total])
    ]
    if len(values) < 8 and len(throws) * 8 < len(columns):  # among many short lists, a few add up by luck
        throws = [throw for throw in throws if throw.total and TOTAL(throw.total.heading)]
    return throws or _with_modifier(columns, values)


def _scores(windows: Floats, hints: Hints) -> Iterator[tuple[str, Floats]]:
    count = windows.shape[2]
    if hints.dice and hints.dice.formula and hints.dice.count == count and not hints.dice.is_plain_sum:
        yield _SIGNED if hints.dice.pools[0].rule == "diff" else "", _scored(hints.dice.formula, windows)
    yield from ((rule, work(windows)) for rule, work in _rules(count) if not rule or count <= 6)


def _all_take_part(faces: Floats, totals: Floats) -> bool:
    """A column that hardly varies, or that is the total itself, is no die."""
    if np.count_nonzero(np.isfinite(faces).all(axis=1)) < 8:
        return True
    commonest = [
        np.unique(face, return_counts=True, equal_nan=False)[1].max() / np.isfinite(face).sum() for face in faces.T
    ]
    return bool(max(commonest) < 0.8 and (faces == totals[:, None]).mean(axis=0).max() < 0.95)


def _with_modifier(columns: list[Column], values: Floats) -> list[Throw]:
    """Faces, and then a total that is always the same amount more."""
    for start in range(min(3, len(columns) - 2)):
        extra = values[:, -1] - values[:, start:-1].sum(axis=1)
        extra = extra[np.isfinite(extra)]
        if len(extra) >= 8 and np.ptp(extra) == 0 and _all_take_part(values[:, start:-1], values[:, -1]):
            return [replace(Throw.of_faces(columns[start:-1]), total=columns[-1], rule=f"{extra[0]:+.0f}", proved=True)]
    return []


def _by_headings(columns: list[Column], hints: Hints) -> list[Throw]:
    """`Die 1` and `Die 2`. Three or more may as well be dice under test, unless something says that they are added."""
    runs = [
        (list(run), is_die)
        for (is_die, _), run in groupby(columns, lambda c: (DIE(c.heading) and not c.holds_words, _owner(c)))
    ]
    throws = []
    for (run, is_die), (after, _) in zip(runs, [*runs[1:], ([], False)], strict=False):
        if is_die and len(run) > 1 and names_one_throw([column.heading for column in run]):
            throw = Throw.of_faces(run)
            total = after[0] if after and not after[0].holds_words else None
            added = total and TOTAL(total.heading) and _could_add_up_to(run, total)
            scored = total and hints.dice and hints.dice.count and names_the_outcome(total.heading, hints.trials)
            throws.append(replace(throw, total=total) if scored or (added and not _is_scored(hints)) else throw)
    known = hints.dice or hints.usual_dice
    return [
        throw
        for throw in throws
        if throw.total
        or (known and known.count == len(throw.faces))
        or (_are_as_long(throw) and (len(throws) > 1 or (len(throw.faces) == 2 and _show_a_d6(throw))))
    ]


def _is_scored(hints: Hints) -> bool:
    return any(dice.count and not dice.is_plain_sum for dice in hints.trials)


def _owner(column: Column) -> str:
    """The heading without what says which die it is."""
    words = re.split(r"[ _]+", _WHICH_DIE.sub("", column.heading) if DIE(column.heading) else column.heading)
    own = " ".join(word for word in words if word.isdecimal() or (stem(word) and not (DIE | RESULT)(word)))
    return "" if parse_dice(column.heading) else own or ("" if DIE(column.upper) else column.upper)


def _could_add_up_to(faces: list[Column], total: Column) -> bool:
    highest = sum(max(6, face.spread.high) for face in faces)
    return not len(total.sample) or share(total.sample <= highest) > 0.8


def _are_as_long(throw: Throw) -> bool:
    lengths = [column.filled for column in throw.face_columns]
    return min(lengths) >= 0.9 * max(lengths) - 1 and min(lengths) > 0


def _show_a_d6(throw: Throw) -> bool:
    spread = pooled(throw.face_columns)
    return spread.outside(1, 6) <= max(1, spread.n / 10)


def _percentile(columns: list[Column]) -> list[Throw]:
    """A tens die beside a units die. They are one d100, on which 00 and 0 is 100."""
    throws = []
    for tens, units in pairwise(columns[:_FEW_COLUMNS]):
        tens, units = (units, tens) if units.spread.are_tens else (tens, units)
        if (
            tens.spread.are_tens
            and units.spread.low >= 0
            and units.spread.nearly_within(0, 9)
            and units.spread.high > 6
        ):
            added = np.where(np.isin(units.series.values, range(10)), tens.series.values + units.series.values, np.inf)
            values = np.where(np.isnan(tens.series.values), np.nan, np.where(added == 0, 100, added))
            throws.append(Throw((), (tens, units), percentile=Series(tens.cells, values)))
    return throws
