"""A block as columns under their headings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rollbook.ingest.spreadsheet.audit import Claim, Role, Spread
from rollbook.ingest.spreadsheet.audit.common_dice import look_like_rolls
from rollbook.ingest.spreadsheet.audit.numbering import counts_up, keeps_still
from rollbook.ingest.spreadsheet.cells import Cells, Floats, Kind, Series, any_in_row, is_whole, per_column
from rollbook.ingest.spreadsheet.cells.series import as_numbers, starts_run
from rollbook.ingest.spreadsheet.cells.text import is_slip
from rollbook.ingest.spreadsheet.cells.words import (
    COLOUR,
    DIE,
    INDEX,
    NAMES_A_RESULT,
    NOT_ROLLS,
    ROLL,
    STUDENT,
    TOTAL,
    Words,
    stem,
)
from rollbook.ingest.spreadsheet.layouts.blocks import WIDEST_TABLE
from rollbook.ingest.spreadsheet.limits import MOST_SESSIONS, check_limit
from rollbook.notices import Notice

SAMPLE = 2000  # rows that a layout looks at; the audit then checks them all
_MOST_HEADING_ROWS = 4
_NOT_THE_ROLLS = NOT_ROLLS | STUDENT | Words("id")


@dataclass(frozen=True, eq=False)
class Column:
    cells: Cells
    heading: str = ""
    upper: str = ""  # a heading above that one, which may span several columns

    @cached_property
    def series(self) -> Series:
        return as_numbers(self.cells)

    @cached_property
    def sample(self) -> Floats:
        """The first whole numbers."""
        values = self.series.values[:SAMPLE]
        return values[is_whole(values)]

    @cached_property
    def spread(self) -> Spread:
        return Spread(self.sample)

    @cached_property
    def looks_like_rolls(self) -> bool:
        return look_like_rolls(self.spread)

    @property
    def is_named_as_rolls(self) -> bool:
        return NAMES_A_RESULT(self.heading) and not _NOT_THE_ROLLS(self.heading)

    @cached_property
    def usual_high(self) -> float:
        """A value that most stay below, whatever totals stand among them."""
        values = self.series.whole[:: 1 + len(self.cells) // SAMPLE]
        return float(np.quantile(values, 0.7)) if len(values) else np.inf

    @cached_property
    def keeps_still(self) -> bool:
        return keeps_still(self.sample)

    @cached_property
    def filled(self) -> int:
        return int(np.count_nonzero(self.cells.is_filled))

    @cached_property
    def holds_words(self) -> bool:
        return int(np.count_nonzero(self.cells.is_word | self.cells.is_a(Kind.MARKS))) * 2 > self.filled

    @cached_property
    def holds_whole_numbers(self) -> bool:
        return len(self.sample) * 2 > int(np.count_nonzero(self.cells[:SAMPLE].is_filled)) > 0

    def claimed_as(self, role: Role, reason: str = "") -> Claim:
        is_value = self.cells.is_value
        return Claim(role, self.cells if is_value.all() else self.cells[is_value], reason, self.heading)


@dataclass(frozen=True, eq=False)
class Table:
    """`claims` are for cells outside the body. If it runs `across`, its columns are the sheet's rows."""

    body: Cells
    columns: list[Column]
    across: bool
    claims: tuple[Claim, ...] = ()
    notices: tuple[Notice, ...] = ()

    def without_rows(self, rows: list[int]) -> "Table":
        if not rows:
            return self
        body = self.body[np.delete(np.arange(len(self.body)), rows)]
        return replace(
            self, body=body, columns=[replace(old, cells=body[:, at]) for at, old in enumerate(self.columns)]
        )


def pooled(columns: Sequence[Column]) -> Spread:
    return Spread.of_all([column.spread for column in columns])


def make_table(block: Cells, *, across: bool) -> Table:
    cells = block.transposed if across else block
    check_limit(cells.width, MOST_SESSIONS, "sessions")
    top = _top_of_body(cells)
    header, body = cells[max(0, top - _MOST_HEADING_ROWS) : top], cells[top:]
    headings, uppers = headings_of(header)
    if len(headings) > 2 and all(headings[:-1]) and not headings[-1] and _has_row_names(body, headings[0]):
        headings = ["", *headings[:-1]]  # R gives its row names no heading
    rulers = [row for row in range(len(header)) if _numbers_the_columns(header[row])]
    columns = [Column(body[:, at], *named) for at, named in enumerate(zip(headings, uppers, strict=True))]
    return Table(body, columns, across, tuple(Claim(Role.TEXT, header[row]) for row in rulers))


def runs_across(block: Cells) -> bool:
    """Whether each row is a list, rather than each column."""
    width, height = (int(np.count_nonzero(count(block.is_value))) for count in (per_column, any_in_row))
    names = block[0, :200][block[0, :200].is_word].texts()
    if block.width > WIDEST_TABLE and (len(names) < 100 or all(map(ROLL, names))):
        return height < width
    top = _top_of_body(block[:, :200])
    header, first = block[:top, :200], block[top : top + 50, :6]
    named = np.flatnonzero(per_column(first.is_word) * 2 > len(first))
    named = named[[not is_slip(first[0, at].text) for at in named]] if len(named) else named
    if len(first) > 1 and len(named) and (first.is_value[:, : named[-1]].any() or (top and len(named) > 1)):
        return False  # a row has more than a name and its list
    headings = [text for text in headings_of(header)[0][1:] if text]
    labels = first[:, named[-1]].texts() if len(named) else []
    if top and np.count_nonzero(header.is_value) < 3 and len(headings) >= min(width, 200) / 2:
        of_one_throw = len(labels) > 1 and all(map(DIE | TOTAL, labels)) and len(set(labels)) == len(labels)
        return bool(of_one_throw and width > height and len(set(map(stem, headings))) == 1)
    numbered_down = counts_up(first[:, 0].numbers[first[:, 0].is_a(Kind.NUMBER)])
    if top and header.is_value.any():
        return bool(not numbered_down and len(set(labels)) * 2 > len(labels) and (labels or width > height))
    return bool(width > height and not (numbered_down and height > 4) and (width > 4 or len(labels) == height))


def _top_of_body(cells: Cells) -> int:
    top = cells.first_row_of_values
    for _ in range(2):
        rest = cells[top + 1 : top + 50]
        if rest.is_value.any() and _is_heading(cells[top], rest[any_in_row(rest.is_value)]):
            top += 1 + rest.first_row_of_values
    holding = np.flatnonzero(cells.is_value[top : top + 50].any(axis=0))[:50]
    while top and _is_mistyped(cells[top - 1, holding], cells[max(0, top - 2) : top - 1, holding]):
        top -= 1
    return top


def _is_heading(row: Cells, below: Cells) -> bool:
    """Whether a row with numbers in it heads the rows below. One slip among rolls does not make it so."""
    data = per_column(below.is_value) * 2 >= len(below)
    worded = [not is_slip(text) for text in row[data & row.is_word][:50].texts()]
    numbers = row.numbers[row.is_value]
    if sum(worded) >= max(2, np.count_nonzero(data) / 2) or (sum(worded) and len(numbers) < 2 < len(worded)):
        return True
    first = int(row.is_value.argmax())
    if starts_run(np.append(numbers[:1], below[:3, first].numbers), 4) and len(numbers) < 5:
        return False
    numbering = below[:4, int(below.is_value[0].argmax())]
    if numbers.tolist() == [0] and not row.is_value[:first].any() and first > below.is_value[0].argmax():
        return starts_run(numbering.numbers, 4)  # pandas heads a lone column with 0
    if _numbers_the_columns(row):
        has_corner = bool((data & ~row.is_value)[:first].any())
        return len(numbers) >= 5 or (numbers[0] in (0, 1) and (has_corner or (numbers[0] == 0 and len(numbers) > 2)))
    highest = np.nanmax(below.numbers[:, row.is_value], initial=0)
    return bool(len(numbers) > 1 and 0 < highest <= 100 and (numbers > 5 * highest).all())


def _numbers_the_columns(row: Cells) -> bool:
    numbers = row.numbers[row.is_value]
    steps = np.diff(numbers)
    return len(numbers) > 1 and (bool((steps == 1).all()) or (len(numbers) >= 8 and counts_up(numbers)))


def _is_mistyped(row: Cells, above: Cells) -> bool:
    """Whether the last row of words is really the first row of rolls."""
    texts = row[row.is_word].texts()
    if not texts or row.is_value.any() or row.is_a(Kind.COMMENT).any():
        return False
    headed = len(row) == 1 and any(map(NAMES_A_RESULT, above[above.is_word].texts()))
    return len(texts) == 1 and (is_slip(texts[0]) or (headed and len(texts[0]) == 1))


def headings_of(header: Cells) -> tuple[list[str], list[str]]:
    """Each column's lowest heading, and the one above it."""
    header = header[any_in_row(header.is_filled & ~header.is_a(Kind.COMMENT))]
    rows = [header[row].texts() for row in range(len(header))] or [[""] * header.width]
    uppers = list(rows[-2]) if len(rows) > 1 else [""] * header.width
    headings = list(rows[-1])
    for at, heading in enumerate(headings):
        if not heading:
            headings[at] = next((row[at] for row in reversed(rows) if row[at]), "")
            uppers[at] = ""
        elif at and not uppers[at]:
            uppers[at] = uppers[at - 1]
        if DIE(uppers[at]) and not re.search("[0-9]", uppers[at]) and (heading.isdecimal() or COLOUR(heading)):
            headings[at] = f"{uppers[at]} {heading}"
    return headings, uppers


def _has_row_names(body: Cells, heading: str) -> bool:
    return not INDEX(heading) and counts_up(body[:SAMPLE, 0].numbers) and bool(body[:20, -1].is_value.all())


def titles_of(cells: Cells) -> tuple[str, ...]:
    """The words in these cells, last first."""
    return tuple(reversed(cells[cells.is_word][-20:].texts()))
