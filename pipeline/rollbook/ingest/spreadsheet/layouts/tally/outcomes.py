"""The lines that could list a tally's outcomes, and how far their shape and headings say so."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit import Hints, Support
from rollbook.ingest.spreadsheet.audit.common_dice import parse_dice
from rollbook.ingest.spreadsheet.audit.numbering import counts_up
from rollbook.ingest.spreadsheet.audit.parts import names_the_outcome
from rollbook.ingest.spreadsheet.cells import (
    Cells,
    Floats,
    Ints,
    Kind,
    Series,
    any_in_row,
    is_whole,
    per_column,
    share,
    words,
)
from rollbook.ingest.spreadsheet.cells.headings import says_count
from rollbook.ingest.spreadsheet.cells.series import UNREADABLE, as_faces, as_numbers
from rollbook.ingest.spreadsheet.cells.text import OPEN_BIN, is_slip, numbers_in
from rollbook.ingest.spreadsheet.layouts.table import headings_of
from rollbook.words import NUMBER_NAMES

_LONGEST = 3000  # rows, unless a heading says that they are counted
_FIRST_LINES = 6
_SIDES = (4, 6, 8, 10, 12, 20)
_ENDS = {(low, high) for low in (0, 1) for high in (*_SIDES, 100)} | {(2, 2 * sides) for sides in _SIDES}
_AN_OUTCOME = words.RESULT | words.Words("x k bin bins horse")
_PLAINLY_OUTCOMES = ("outcome", "face")
_A_TARGET = words.Words("target need needed looking aim goal round ronde runde")
_NOT_AN_OUTCOME = words.Words("player student group team game trial test column col v")
_WHOSE = words.STUDENT | words.GROUP
_AN_ID = words.Words("id table")
_SHORT_FOR_COUNT = ("n", "size")  # as R and pandas head their counts
_FEWEST_MIXED = 6
_NUMBERS_A_ROLL = re.compile(r"(?i)\brow\b|(roll|throw|trial) ?(#|no|num|count)")
_ONE_NUMBER = re.compile(r"(?<![a-z0-9])([0-9]{1,5})(?![0-9]|d[0-9])(?:'?s\b)?")  # not that of 2d6 or d20
_DIGITS = {name + end: str(at) for at, name in enumerate(NUMBER_NAMES, 1) for end in ("", "s", "es")}


@dataclass(frozen=True, eq=False)
class Outcomes:
    """`cells` is the block, turned so that the outcomes run down its `columns`, in its `rows`."""

    cells: Cells
    columns: tuple[int, ...]  # none if the outcomes are not written
    rows: Ints
    totals: Series | None = None
    faces: tuple[Series, ...] = ()
    turned: bool = False  # they run across the sheet
    wording: str = ""  # what each is written with, as "Sum of" in "Sum of 7"
    trials: tuple[Dice, ...] = ()
    keys: tuple[int, ...] = ()  # the columns that say whose each row is, in a long table of name, outcome and count

    @property
    def layout(self) -> str:
        return "pairs" if self.faces else "tally"

    @cached_property
    def values(self) -> Floats:
        return self.totals.values if self.totals else np.sum([face.values for face in self.faces], axis=0)

    @cached_property
    def listed(self) -> Floats:
        return self.values[np.isfinite(self.values)]

    @cached_property
    def headings(self) -> tuple[list[str], list[str]]:
        """Of every column of `cells`, with the headings above those."""
        above = self.cells[max(0, self.rows[0] - 8) : self.rows[0]]
        worded = any_in_row(above.is_word & ~np.isin(np.arange(above.width), self.columns))
        return headings_of(above[worded] if worded.any() else above[-1:])

    @cached_property
    def heading(self) -> str:
        """A corner that says `Name` heads the names below it, not the outcomes beside it."""
        corner = "".join(self.cells[: self.rows[0], self.columns[0]][-1:].texts()) if self.columns else ""
        return f"{'' if self.turned and _WHOSE(corner) else corner} {self.wording}".strip()

    @cached_property
    def lists_the_trial(self) -> bool:
        return any(dice.count and set(self.listed.tolist()) == set(dice.distribution.totals) for dice in self.trials)

    @cached_property
    def is_complete(self) -> bool:
        """Whether it lists every total of the lab's trial, or of some common dice."""
        if self.lists_the_trial:
            return True
        low, high = self.listed.min(), self.listed.max()
        return bool(((low, high) in _ENDS or high == 6 * low > 0) and len(np.unique(self.listed)) == high - low + 1)

    @cached_property
    def support(self) -> int:
        """Above 0 if these seem to be outcomes, and below if they seem to number the rolls."""
        heading, steps = self.heading, np.diff(self.listed)
        if self.faces or not self.columns:
            return 0
        if names_the_outcome(self.wording, self.trials) and self.listed[0] == 1 and not self.lists_the_trial:
            return Support.UNLIKELY if (steps == 1).all() else Support.HEADED  # `Wait 1` may be the first wait
        if names_the_outcome(heading, self.trials):
            return Support.HEADED
        if _A_TARGET(heading) or (_WHOSE(heading) and not words.RESULT(heading)):
            return Support.RULED_OUT
        if (_AN_OUTCOME(heading) or parse_dice(heading) or says_count(self.wording)) and not _NUMBERS_A_ROLL.search(
            heading
        ):
            return Support.HEADED
        beside_another = self.columns[0] == 0 and self.cells.width > 2 and counts_up(self.cells[self.rows, 1].numbers)
        if words.INDEX(heading) or (beside_another and not heading):
            return Support.UNLIKELY
        return int(self.is_complete if (steps < 0).any() else (steps > 1).any() and len(steps) < 30)


def find_outcomes(block: Cells, hints: Hints) -> list[Outcomes]:
    found = []
    for turned, cells in ((False, block), (True, block.transposed)):
        header = cells[: cells.first_row_of_values][-3:, :50]
        counting = share(np.array([says_count(text) for text in header[header.is_word].texts()]))
        counted = counting > (0.2 if turned else 0)  # one of many names may be such a word
        if cells.width > 100_000 or (len(cells) > _LONGEST and not counted):
            continue
        filled = np.flatnonzero(per_column(cells.is_filled) > 1).tolist()
        counted |= hints.insist and len(cells) >= cells.width
        for column in dict.fromkeys([*filled[:_FIRST_LINES], *filled[-2:]]):
            lines = [
                _in_line(cells, column, counted=counted, trials=hints.trials),
                _pairs(cells, column, counted=counted),
            ]
            found += [_with_unreadable_rows(replace(line, turned=turned)) for line in lines if line]
        found += filter(None, [_unwritten(cells, hints)])
    if not any(line.is_complete and line.support >= 0 and line.columns for line in found):
        return found
    # Running totals and squares rise too.
    return [own for own in found if own.is_complete or own.support > 1 or own.faces or (np.diff(own.values) == 1).all()]


def _in_line(cells: Cells, column: int, *, counted: bool, trials: tuple[Dice, ...]) -> Outcomes | None:
    line = cells[:, column]
    worded = np.count_nonzero(line.is_word) > np.count_nonzero(line.is_value) and len(line) <= 300
    values, wording = _in_words(line) if worded else (line.numbers, "")
    rows = np.flatnonzero(is_whole(values))
    listed, steps, n = values[rows], np.diff(values[rows]), len(rows)
    counted |= bool(
        trials
        and n
        and names_the_outcome("".join(cells[: rows[0], column][-1:].texts()), trials)
        and (steps > 0).all()
        and n > 3
    )
    labelled = counted and n > 0 and "".join(cells[: rows[0], column][-1:].texts()).casefold() in _PLAINLY_OUTCOMES
    if n < (1 if labelled else 2 if counted else 4) or abs(listed).max() > 10_000 or _NOT_AN_OUTCOME(wording):
        return None
    if np.ptp(listed) > 2 * n + 10 and np.ptp(steps) and not (counted and trials):
        return None
    distinct, in_order = len(np.unique(listed)), share(steps > 0) >= 0.8 or (steps < 0).all()
    found = Outcomes(cells, (column,), rows, Series(line[rows], listed), wording=wording, trials=trials)
    if keys := _keys(found):
        return replace(found, keys=keys)
    if distinct < n - (in_order and n > 6):  # each student's tally may stand below the last one's
        # Rolls do not come in the same rising order for everyone, so that shows a tally whatever heads its counts.
        same_each_time = (np.diff(listed[:distinct]) > 0).all() and (listed[distinct:] == listed[:-distinct]).all()
        counted |= bool(same_each_time and n >= 2 * distinct > 6 and found.support >= Support.HEADED)
        return found if counted and share(steps > 0) > 0.6 and distinct > 2 else None
    # A row of a long list may look like outcomes by luck, so the more lines there are, the more it takes.
    few_lines, headed = np.count_nonzero(per_column(cells[rows].is_value)) <= 3, found.support >= Support.HEADED
    if found.is_complete and (few_lines or headed or n >= (6 if in_order else 10)):
        return found
    if not in_order:
        return found if counted and headed else None
    return (
        found if (n >= 8 and (steps > 0).all()) or (few_lines and (counted or n > 4)) or (counted and n > 3) else None
    )


def _keys(found: Outcomes) -> tuple[int, ...]:
    """The columns under whose names no outcome comes twice, in a long table that has a column of counts."""
    body, texts, column = found.cells[found.rows], found.headings[0], found.columns[0]
    if body.width > _FIRST_LINES or len(body) < _FEWEST_MIXED or _heads_counts(texts[column]):
        return ()
    counts = [at for at in range(body.width) if _heads_counts(texts[at]) and is_whole(body[:, at].numbers).any()]
    if not counts:
        return ()
    names = {at: body[:, at].distinct()[1] for at in range(body.width) if at != column and at not in counts}
    keys = {
        at: which
        for at, which in names.items()
        if (_WHOSE | _AN_ID)(texts[at]) or body[:, at].is_word.all()
        if len(np.unique(which)) * 1.5 <= len(body)
    }
    if not keys or len(np.unique([*keys.values(), found.values], axis=1).T) < len(body):
        return ()
    whose = np.unique(list(keys.values()), axis=1, return_inverse=True)[1].ravel()

    def numbers_rows(values: Floats) -> bool:
        in_order = np.lexsort((values, whose))
        return bool((np.diff(values[in_order])[np.diff(whose[in_order]) == 0] == 1).all())

    values = body[:, counts[0]].numbers
    if not says_count(texts[counts[0]]) and (numbers_rows(values) or np.isin(values, (*_SIDES, 100)).all()):
        return ()  # `n` may number the rolls, and `size` may be the die's
    by_name = np.argsort(whose, kind="stable")
    one_by_one = share(np.diff(found.values[by_name])[np.diff(whose[by_name]) == 0] == 1) > 0.8
    may_number_trials = one_by_one and found.values.min() <= 1 and not found.is_complete
    return () if may_number_trials and found.support < Support.HEADED else tuple(keys)


def _heads_counts(heading: str) -> bool:
    return says_count(heading) or heading.strip().casefold() in _SHORT_FOR_COUNT


def _in_words(line: Cells) -> tuple[Floats, str]:
    """`Sum of 7`, `# of 3s` or `threes`, where most of the line is worded alike."""
    texts = [re.sub("[a-z]+", lambda word: _DIGITS.get(word[0], word[0]), text.lower()) for text in line.texts()]
    found = {
        at: match
        for at, text in enumerate(texts)
        if line.kinds[at] != Kind.DATE and (match := _ONE_NUMBER.search(text))
    }
    wordings = {at: _ONE_NUMBER.sub(" ", texts[at], count=1).strip() for at in found}
    shapes = {at: words.stem(wording).rstrip("s") for at, wording in wordings.items()}
    values = np.full(len(line), np.nan)
    if not found:
        return values, ""
    usual = Counter(shapes.values()).most_common(1)[0][0]
    alike = [at for at in found if shapes[at] == usual]
    values[alike], first = [int(found[at][1]) for at in alike], found[alike[0]]
    before = words.tokens(first.string[: first.start()].replace("#", "")) if int(first[1]) <= 1 else ()
    numbers_rolls = any(map(words.ROLL, before[-1:])) or any(re.match("[0-9]+(st|nd|rd)", text) for text in texts)
    return values, "roll number" if numbers_rolls else wordings[alike[0]] or "face"


def _pairs(cells: Cells, column: int, *, counted: bool) -> Outcomes | None:
    """Each pair of faces once, in one cell or in two."""
    rows = np.flatnonzero(cells.is_value[:, column])
    if not 15 <= len(rows) <= 400:
        return None
    in_one_cell = cells[rows, column].is_a(Kind.SEVERAL).all()
    columns = tuple(range(column, min(cells.width, column + (1 if in_one_cell else 2))))
    faces = as_faces(cells[rows, column]) if in_one_cell else tuple(as_numbers(cells[rows, at]) for at in columns)
    throws = np.stack([face.values for face in faces], axis=1)
    sides = {len(np.unique(face)) for face in throws.T}
    once_each = len(faces) > 1 and np.isfinite(throws).all() and len(np.unique(throws, axis=0)) == len(rows)
    enough = len(sides) == 1 and max(sides) >= 4 and len(rows) * (2 if counted else 1) >= max(sides) ** len(faces)
    return Outcomes(cells, columns, rows, faces=faces) if once_each and enough else None


def _unwritten(cells: Cells, hints: Hints) -> Outcomes | None:
    """Counts alone, with one for each face or total."""
    rows = np.flatnonzero(any_in_row(cells.is_value))
    header, first = cells[: rows[0]][-1:], cells[rows, int(cells.is_value[rows[0]].argmax())]
    texts = header[header.is_word][:20].texts()
    said = any(says_count(text) or (words.OBSERVED(text) and not (words.DIE | words.RESULT)(text)) for text in texts)
    usual = {sides: range(1, sides + 1) for sides in _SIDES} | {11: range(2, 13), 16: range(3, 19)}
    totals = hints.dice.distribution.totals if hints.dice else usual.get(len(rows), ())
    if not (said or hints.insist) or len(totals) != len(rows) or counts_up(first.numbers):
        return None
    return Outcomes(cells, (), rows, Series(first, np.array(totals, dtype=np.float64)))


def _with_unreadable_rows(found: Outcomes) -> Outcomes:
    """Add the rows that have a count, and something else where their outcome should be."""
    cells, rows = found.cells, found.rows
    counts = cells[:, cells[rows].is_value.any(axis=0) & ~np.isin(np.arange(cells.width), found.columns)]
    near = np.setdiff1d(np.arange(max(0, rows[0] - 1), min(len(cells), rows[-1] + 2)), rows).tolist()[:200]
    if not (extra := [row for row in near if _lost_its_outcome(found, counts, row)]):
        return found
    rows = np.union1d(rows, extra)

    def widen(series: Series, column: int) -> Series:
        values = np.where(cells[rows, column].is_filled, UNREADABLE, np.nan)
        values[np.searchsorted(rows, found.rows)] = series.values
        return Series(cells[rows, column], values)

    faces = tuple(widen(face, found.columns[min(die, len(found.columns) - 1)]) for die, face in enumerate(found.faces))
    return replace(found, rows=rows, totals=found.totals and widen(found.totals, found.columns[0]), faces=faces)


def _lost_its_outcome(found: Outcomes, counts: Cells, row: int) -> bool:
    """Not so a heading, a subtotal, or a row beyond the ends of a whole tally."""
    own, rows, cell = np.nan_to_num(counts[row].numbers), found.rows, found.cells[row, found.columns[0]]
    if (
        not own.any()
        or share(counts[row].is_value) < 0.5
        or (row < rows[0] and (counts[row].is_word.any() or counts_up(own)))
    ):
        return False
    numbers, text = np.nan_to_num(counts[rows].numbers), cell.text if cell.is_filled else ""
    subtotals = np.cumsum(numbers[rows < row][::-1], axis=0)[1:]
    if (subtotals == own)[:, own != 0].any() or (numbers.sum(axis=0) == own).all():
        return False
    is_bin = bool(OPEN_BIN.search(text)) and (bool(numbers_in(text)) or len(words.tokens(text)) == 1)
    is_missing = rows[0] < row < rows[-1] or not found.is_complete or bool(found.faces)
    return is_slip(text) or ((is_bin or is_missing) and not words.SUMMARY(text))
