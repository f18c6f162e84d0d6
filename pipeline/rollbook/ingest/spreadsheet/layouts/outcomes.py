"""The lines that could list a tally's outcomes, and how far their shape and headings say so."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rollbook.ingest.spreadsheet.audit.common_dice import USUAL_SIDES, parse_dice
from rollbook.ingest.spreadsheet.audit.draft import Hints
from rollbook.ingest.spreadsheet.audit.numbering import counts_up
from rollbook.ingest.spreadsheet.cells.grid import Cells, Floats, Ints, any_in_row, per_column
from rollbook.ingest.spreadsheet.cells.series import UNREADABLE, Series, as_faces, as_numbers, is_whole, share
from rollbook.ingest.spreadsheet.cells.text import OPEN_BIN, Kind, is_slip, numbers_in
from rollbook.ingest.spreadsheet.cells.words import (
    DIE,
    GROUP,
    INDEX,
    NUMBER_NAMES,
    OBSERVED,
    RESULT,
    ROLL,
    STUDENT,
    SUMMARY,
    Words,
    says_count,
    stem,
    tokens,
)
from rollbook.ingest.spreadsheet.layouts.table import headings_of

_LONGEST = 3000  # rows, unless a heading says that they are counted
_FIRST_LINES = 6
_AN_OUTCOME = RESULT | Words("x k bin bins")
_A_TARGET = Words("target need needed looking aim goal round ronde runde")
_NOT_AN_OUTCOME = Words("player student group team game trial test column col v")
_ONE_NUMBER = re.compile(r"(?<![a-z0-9])([0-9]{1,5})(?![0-9]|d[0-9])(?:'?s\b)?")  # not that of 2d6 or d20
_WHOSE = STUDENT | GROUP
_PLURALS = {f"{name}{'es' if name == 'six' else 's'}": name for name in NUMBER_NAMES}


@dataclass(frozen=True, eq=False)
class Outcomes:
    """`cells` is the block, turned so that the outcomes run down its `columns`, in its `rows`."""

    cells: Cells
    columns: tuple[int, ...]
    rows: Ints
    totals: Series | None = None
    faces: tuple[Series, ...] = ()
    turned: bool = False  # they run across the sheet
    wording: str = ""  # what each is written with, as "Sum of" in "Sum of 7"

    @cached_property
    def values(self) -> Floats:
        return self.totals.values if self.totals else np.sum([face.values for face in self.faces], axis=0)

    @cached_property
    def headings(self) -> tuple[list[str], list[str]]:
        """Of every column of `cells`, with the headings above those."""
        above = self.cells[max(0, self.rows[0] - 8) : self.rows[0]]
        worded = any_in_row(above.is_word & ~np.isin(np.arange(above.width), self.columns))
        return headings_of(above[worded] if worded.any() else above[-1:])

    @cached_property
    def heading(self) -> str:
        above = self.cells[: self.rows[0], self.columns[0]][-1:] if self.columns else None
        corner = "".join(above.texts()) if above else ""
        return f"{'' if self.turned and _WHOSE(corner) else corner} {self.wording}".strip()

    @cached_property
    def is_complete(self) -> bool:
        """Whether it lists every total of some common dice."""
        listed = np.unique(self.values[np.isfinite(self.values)])
        low, high = (listed[0], listed[-1]) if len(listed) else (0, 0)
        fits = (
            high in USUAL_SIDES[2:]
            if low in (0, 1)
            else low > 1 and high / low in ((4, 6, 8, 10, 12, 20) if low == 2 else (6,))
        )
        return bool(fits and len(listed) == high - low + 1)

    @cached_property
    def support(self) -> int:
        """Above 0 if these seem to be outcomes, and below if they seem to number the rolls."""
        if self.faces or not self.columns:
            return 0
        if _A_TARGET(self.heading) or (_WHOSE(self.heading) and not RESULT(self.heading)):
            return -2
        if (
            _AN_OUTCOME(self.heading) or parse_dice(self.heading) or says_count(self.wording)
        ) and not self._names_a_roll:
            return 2
        if INDEX(self.heading) or (not self.heading and self.columns[0] == 0 and self._others_number_too):
            return -1
        steps = np.diff(self.values[np.isfinite(self.values)])
        return int(self.is_complete if (steps < 0).any() else (steps > 1).any() and len(steps) < 30)

    @property
    def _names_a_roll(self) -> bool:
        return "row" in tokens(self.heading) or bool(
            re.search(r"(?i)(roll|throw|trial) ?(#|no|num|count)", self.heading)
        )

    @property
    def _others_number_too(self) -> bool:
        return self.cells.width > 2 and counts_up(self.cells[self.rows, 1].numbers)


def find_outcomes(block: Cells, hints: Hints) -> list[Outcomes]:
    found = []
    for turned, cells in enumerate((block, block.transposed)):
        header = cells[: cells.first_row_of_values][-3:, :50]
        counted = share(np.array([says_count(text) for text in header[header.is_word].texts()])) > (
            0.2 if turned else 0
        )
        if cells.width > 100_000 or (len(cells) > _LONGEST and not counted):
            continue
        filled = np.flatnonzero(per_column(cells.is_filled) > 1).tolist()
        counted |= hints.insist and len(cells) >= cells.width
        for column in dict.fromkeys([*filled[:_FIRST_LINES], *filled[-2:]]):
            lines = [_in_line(cells, column, counted=counted), _pairs(cells, column, counted=counted)]
            found += [_with_unreadable_rows(replace(line, turned=bool(turned))) for line in lines if line]
        found += filter(None, [_unlisted(cells, hints)])
    # Running totals and squares rise too.
    if any(line.is_complete and line.support >= 0 and line.columns for line in found):
        return [
            line
            for line in found
            if line.is_complete or line.support > 1 or line.faces or (np.diff(line.values) == 1).all()
        ]
    return found


def _in_line(cells: Cells, column: int, *, counted: bool) -> Outcomes | None:
    line = cells[:, column]
    values, wording = line.numbers, ""
    if np.count_nonzero(line.is_word) > np.count_nonzero(line.is_value) and len(line) <= 300:
        values, wording = _in_words(line)
    rows = np.flatnonzero(is_whole(values))
    listed, steps = values[rows], np.diff(values[rows])
    if len(rows) < (2 if counted else 4) or abs(listed).max() > 10_000 or _NOT_AN_OUTCOME(wording):
        return None
    if np.ptp(listed) > 2 * len(rows) + 10 and np.ptp(steps):
        return None
    distinct = len(np.unique(listed))
    in_order = share(steps > 0) >= 0.8 or (steps < 0).all()
    once_each = distinct >= len(listed) - (in_order and len(listed) > 6)
    found = Outcomes(cells, (column,), rows, Series(line[rows], listed), wording=wording)
    if not once_each:  # each student's tally may stand below the last one's
        return found if counted and share(steps > 0) > 0.6 and distinct > 2 else None
    # A row of a long list may look like outcomes by luck, so the more lines there are, the more it takes.
    few_lines = np.count_nonzero(per_column(cells[rows].is_value)) <= 3
    if in_order:
        shown = (
            (len(rows) >= 8 and (steps > 0).all())
            or (found.is_complete and len(rows) >= 6) or (counted and (few_lines or len(rows) > 3)) or (few_lines and (len(rows) > 4 or found.is_complete))
        )
    else:
        shown = (found.is_complete and (few_lines or len(rows) >= 10)) or (counted and found.support > 1)
    return found if shown or (found.support > 1 and found.is_complete) else None


def _in_words(line: Cells) -> tuple[Floats, str]:
    """`Sum of 7`, `# of 3s` or `threes`, where most of the line is worded alike."""
    texts = [re.sub(r"[A-Za-z]+", lambda word: _as_digits(word[0]), text).lower() for text in line.texts()]
    found = [
        None if kind == Kind.DATE else _ONE_NUMBER.search(text) for kind, text in zip(line.kinds, texts, strict=True)
    ]
    wordings = [match and f"{match.string[: match.start()]} {match.string[match.end() :]}".strip() for match in found]
    shapes = [None if wording is None else stem(wording).rstrip("s") for wording in wordings]
    usual = next((shape for shape, _ in Counter(shapes).most_common(2) if shape is not None), None)
    if usual is None:
        return np.full(len(line), np.nan), ""
    values = [int(match[1]) if match and shape == usual else np.nan for match, shape in zip(found, shapes, strict=True)]
    first = found[shapes.index(usual)]
    before = tokens(first.string[: first.start()].replace("#", "")) if first and int(first[1]) <= 1 else ()
    ordinals = any(re.match("[0-9]+(st|nd|rd)", text) for text in texts) or any(map(ROLL, before[-1:]))
    return np.array(values, dtype=np.float64), "roll number" if ordinals else wordings[shapes.index(usual)] or "face"


def _as_digits(word: str) -> str:
    name = _PLURALS.get(word.lower(), word.lower())
    return str(NUMBER_NAMES.index(name) + 1) if name in NUMBER_NAMES else word


def _pairs(cells: Cells, column: int, *, counted: bool) -> Outcomes | None:
    """Each pair of faces once, in one cell or in two."""
    rows = np.flatnonzero(cells.is_value[:, column])
    if not 15 <= len(rows) <= 400:
        return None
    if cells[rows, column].is_a(Kind.SEVERAL).all():
        columns, faces = [column], as_faces(cells[rows, column])
    elif column + 1 < cells.width:
        columns = [column, column + 1]
        faces = tuple(as_numbers(cells[rows, at]) for at in columns)
    else:
        return None
    throws = np.stack([face.values for face in faces], axis=1)
    sides = {len(np.unique(face)) for face in throws.T}
    possible = max(sides) ** len(faces)
    once_each = np.isfinite(throws).all() and len(np.unique(throws, axis=0)) == len(rows)
    enough = len(sides) == 1 and max(sides) >= 4 and len(rows) >= (possible / 2 if counted else possible)
    return Outcomes(cells, tuple(columns), rows, faces=faces) if once_each and enough else None


def _unlisted(cells: Cells, hints: Hints) -> Outcomes | None:
    """Counts alone, with one for each face or total."""
    rows = np.flatnonzero(any_in_row(cells.is_value))
    header = cells[: rows[0]][-1:] if len(rows) else cells[:0]
    said = hints.insist or any(
        says_count(text) or (OBSERVED(text) and not DIE(text) and not RESULT(text))
        for text in header[header.is_word][:20].texts()
    )
    totals = (
        hints.dice.distribution.totals
        if hints.dice
        else {11: range(2, 13), 16: range(3, 19)}.get(len(rows), range(1, len(rows) + 1))
    )
    if not said or counts_up(cells[rows, int(cells.is_value[rows[0]].argmax())].numbers):
        return None
    if len(totals) != len(rows) or not (hints.dice or len(rows) in (4, 6, 8, 10, 11, 12, 16, 20)):
        return None
    return Outcomes(
        cells, (), rows, Series(cells[rows, int(cells.is_value[rows[0]].argmax())], np.array(totals, dtype=np.float64))
    )


def _with_unreadable_rows(found: Outcomes) -> Outcomes:
    """Add the rows that have a count, and something else where their outcome should be. Subtotals stay out."""
    cells, rows = found.cells, found.rows
    own = np.isin(np.arange(cells.width), found.columns)
    used = cells[rows].is_value.any(axis=0) & ~own
    line, numbers = (
        cells[:, found.columns[0]],
        np.nan_to_num(cells.numbers[:, used]) if len(cells) <= _LONGEST else None,
    )
    extra = []
    for row in np.setdiff1d(np.arange(max(0, rows[0] - 1), min(len(cells), rows[-1] + 2)), rows).tolist()[:200]:
        if numbers is None or not numbers[row].any() or share(cells.is_value[row, used]) < 0.5:
            continue
        text, above = line[row].text if line.is_filled[row] else "", np.cumsum(numbers[rows[rows < row]][::-1], axis=0)
        adds_up = (above[1:] == numbers[row]).any(axis=0)[numbers[row] != 0].any() or (
            numbers[rows].sum(axis=0) == numbers[row]
        ).all()
        is_bin = (
            bool(OPEN_BIN.search(text)) and (bool(numbers_in(text)) or len(tokens(text)) == 1) and not SUMMARY(text)
        )
        heads = row < rows[0] and (cells[row, used].is_word.any() or counts_up(numbers[row]))
        missing = rows[0] < row < rows[-1] or not found.is_complete or bool(found.faces)
        if not adds_up and not heads and (is_bin or is_slip(text) or (missing and not SUMMARY(text))):
            extra.append(row)
    if not extra:
        return found
    rows = np.union1d(rows, extra)

    def widen(series: Series, column: int) -> Series:
        values = np.where(cells[rows, column].is_filled, UNREADABLE, np.nan)
        values[np.searchsorted(rows, found.rows)] = series.values
        return Series(cells[rows, column], values)

    faces = tuple(widen(face, found.columns[min(die, len(found.columns) - 1)]) for die, face in enumerate(found.faces))
    return replace(found, rows=rows, totals=found.totals and widen(found.totals, found.columns[0]), faces=faces)
