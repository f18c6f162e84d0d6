"""A block as a table: titles, headings, a body, and rows of totals that are set aside."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from rollbook.ingest.spreadsheet.blocks import WIDEST_TABLE, data_columns, is_ruler
from rollbook.ingest.spreadsheet.cells.grid import Cells, Floats, any_in_row, span
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.footers import rows_to_set_aside
from rollbook.ingest.spreadsheet.options import column_letters
from rollbook.ingest.spreadsheet.series import Series, as_numbers, starts_run
from rollbook.ingest.spreadsheet.words import (
    DIE,
    INDEX,
    NUMBER_NAMES,
    RESULT,
    ROLL,
    STUDENT,
    stem,
    tokens,
    without_letters,
)

_MOST_TITLES = 20
_SLIP = re.compile(r".|#.*[!?]|[0-9]{1,2}[^0-9]|[lI`][0-9]")


@dataclass(frozen=True, eq=False)
class Column:
    """`upper` is a heading above the heading, which may be merged over several columns."""

    cells: Cells
    heading: str = ""
    upper: str = ""
    place: str = ""  # "column B", or "row 2" in a table that runs across

    @cached_property
    def series(self) -> Series:
        return as_numbers(self.cells)

    @property
    def whole(self) -> Floats:
        return self.series.whole

    @cached_property
    def filled(self) -> int:
        return int(np.count_nonzero(self.cells.is_filled))

    def __str__(self) -> str:
        return f'{self.place} ("{self.heading[:40]}")' if self.heading else self.place


@dataclass(frozen=True, eq=False)
class Table:
    body: Cells
    columns: list[Column]
    titles: tuple[str, ...] = ()
    across: bool = False  # it was turned, so that each roll is a row
    left_out: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def make_tables(block: Cells) -> list[Table]:
    """The block's table, or several if the same headings start again beside it."""
    top = block.first_row_of_values
    if _runs_across(block, top):
        rows = block[top:]
        table = _make_table(rows[any_in_row(rows.is_value)].transposed, across=True)
        table = replace(table, titles=titles_of(block[:top]))
    else:
        table = _make_table(block, across=False)
    return _split_at_repeats(table) if len(table.body) else []


def ragged_table(block: Cells, *, across: bool) -> Table:
    """One table whose rows may end in a word wherever they end. If it runs `across`, the block is already turned."""
    top = block.first_row_of_values
    return _make_table(block, across=across, ragged=not is_ruler(block[top], 4))


def titles_of(rows: Cells) -> tuple[str, ...]:
    return tuple(reversed(rows[rows.is_word][-_MOST_TITLES:].texts()))


def _runs_across(block: Cells, top: int) -> bool:
    rows = block[any_in_row(block.is_value)] if len(block) <= WIDEST_TABLE else block
    width = int(rows[:5].is_value.sum(axis=1).max())
    if block.width > WIDEST_TABLE:
        return True
    if width < 4 or width <= len(rows):
        return False
    left = int(rows.is_value.any(axis=0).argmax())
    labels = rows[:, left - 1].texts() if left else [""]
    if all((DIE | RESULT | ROLL)(label) for label in labels) and len({*labels}) == len(labels):
        return len(labels) <= 3 or any(map(DIE, labels)) or is_ruler(rows[0], 4)
    if top and (block.is_word[top - 1] & rows.is_value[0]).sum() > width / 2:
        return False
    margin = int(rows[:, :left].is_filled.any(axis=0).sum())  # a title may start further left than the labels do
    if is_ruler(rows[0], 4):
        return not starts_run(rows[1:, left].numbers, 4) and (len(rows) <= 4 or any(labels)) and margin <= 1
    return width >= 7 and (len(rows) <= 3 or (all(labels) and margin == 1 and stem(labels[0]) != "row"))


def _make_table(block: Cells, *, across: bool, ragged: bool = False) -> Table:
    top = block.first_row_of_values
    warnings: tuple[str, ...] = ()
    if not ragged and _is_heading_row(block, top):
        if block[top].is_value.all():
            warnings = (f"The numbers in {span([block[top]])} count up, so they were taken as headings, not rolls.",)
        top += 1
    elif top > 1 and _is_mistyped_roll(block[top - 2], block[top - 1]):
        top -= 1
    header, body = block[:top], block[top:]
    aside, left_out = rows_to_set_aside(header, body) if len(body) else (np.zeros(0, bool), ())
    body = body[~aside] if aside.any() else body
    headings, uppers = _headings(header)
    headings, letters = without_letters(headings)
    uppers = [letter or upper for letter, upper in zip(letters, uppers, strict=True)]
    places = (
        [f"row {row}" for row in block[0].rows]
        if across
        else [f"column {column_letters(column)}" for column in block[0].columns]
    )
    lines = body.transposed
    columns = [Column(lines[place], *names) for place, names in enumerate(zip(headings, uppers, places, strict=True))]
    return Table(body, columns, titles_of(header[:-1]), across, left_out, warnings)


def _is_heading_row(block: Cells, top: int) -> bool:
    """Whether the first row with numbers in it is a row of headings, as `1 altered, 2 altered, 3, 4` is."""
    if top + 1 == len(block):
        return False
    row, below = block[top], block[top + 1 : top + 200]
    if not below.is_value.any():
        return False
    in_data = data_columns(below)
    above = (
        block.is_word[top - 1] & ~block[top - 1].is_a(Kind.COMMENT) & in_data if top else np.zeros(block.width, bool)
    )
    missing = in_data & ~row.is_filled
    if missing.any() and is_ruler(row, 2) and row.numbers[row.is_value][0] == 1 and above[row.is_value].sum() == 1:
        return True  # 1 and 2 under a merged "Die"
    if above.sum() >= min(2, in_data.sum()) and above.sum() * 2 >= in_data.sum():
        return False
    if (row.is_word & in_data).any():
        return True
    first = int(row.is_value.argmax())
    start = row.numbers[first]
    if starts_run(block[top : top + 4, first].numbers, min(4, len(block) - top)) and not missing.any():
        return False
    cornered = missing[:first].any() or any(map(STUDENT | INDEX | DIE, row[:first].texts()))
    if start == 0:  # as pandas numbers unnamed columns
        return is_ruler(row, 1 if cornered else 2) and not (below.numbers[:, first] == 0).any()
    return start == 1 and is_ruler(row, 2 if cornered else 4)


def _is_mistyped_roll(heading: Cells, row: Cells) -> bool:
    """A first roll typed as `seven`, `1O` or `?` would otherwise pass for the heading."""
    texts = row[row.is_filled].texts()
    mistyped = all(_SLIP.fullmatch(text) or text.lower() in NUMBER_NAMES[1:] for text in texts)
    return mistyped and all(map(DIE | RESULT, heading[row.is_filled].texts()))


def _headings(header: Cells) -> tuple[list[str], list[str]]:
    """Each column's heading, and the one above it."""
    blank = [""] * header.width
    rows = [header[row] for row in range(max(0, len(header) - 2), len(header))]
    lower = [text.removeprefix("# ") if " of" not in text else text for text in rows[-1].texts()] if rows else blank
    if len(rows) < 2 or rows[0].is_a(Kind.COMMENT).any():
        return lower, blank
    written = rows[0].texts()
    upper = list(accumulate(written, _carried_on))
    lower = [low or own for low, own in zip(lower, written, strict=True)]
    return [f"{up} {low}" if low.isdigit() and up else low for up, low in zip(upper, lower, strict=True)], upper


def _carried_on(left: str, own: str) -> str:
    return own or left


def _split_at_repeats(table: Table) -> list[Table]:
    names = [tokens(column.heading) for column in table.columns]
    repeated = next((name for place, name in enumerate(names) if name and name in names[place + 1 :]), None)
    starts = [place for place, name in enumerate(names) if name == repeated]
    groups = [names[left:right] for left, right in pairwise([*starts, len(names)])]
    if len(groups) < 2 or len(groups[0]) < 2 or any(group[:2] != groups[0][:2] for group in groups):
        return [table]
    shared = table.columns[: starts[0]]  # an index at the left serves them all
    return [
        replace(table, columns=shared + table.columns[left:right], titles=(table.columns[left].upper, *table.titles))
        for left, right in pairwise([*starts, len(names)])
    ]
