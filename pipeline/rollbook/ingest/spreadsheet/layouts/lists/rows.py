"""Lists that run along the rows of a table: a form's replies, lists in single cells, and a grid."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from rollbook.ingest.spreadsheet.audit import Claim, Draft, Hints, Proposal, Role, Spread
from rollbook.ingest.spreadsheet.audit.common_dice import look_like_rolls
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP, sums_up_each
from rollbook.ingest.spreadsheet.cells import Cells, Ints, Kind, Mask, Series, any_in_row, share
from rollbook.ingest.spreadsheet.cells.series import as_lists, faces_per_cell
from rollbook.ingest.spreadsheet.cells.words import COLOUR, DIE, ROLL, stem, tokens
from rollbook.ingest.spreadsheet.layouts.groups import Group, groups_by_name, name_columns
from rollbook.ingest.spreadsheet.layouts.lists.lines import Lines
from rollbook.ingest.spreadsheet.layouts.lists.several import MOST_DICE_UNSAID
from rollbook.ingest.spreadsheet.layouts.lists.throws import Throw, find_throws
from rollbook.ingest.spreadsheet.layouts.table import Column, Table

_ROW_EACH = "A row for each student or die"


def as_grid(lines: Lines, order: str | None) -> Proposal:
    drafts = [throw.draft for throw in lines.throws]
    along_lines = (order or "across") == ("across" if lines.table.across else "down")
    grid = _gathered(drafts, axis=0 if along_lines else 1)
    in_order = bool(order) or len(drafts) == 1 or len(lines.table.body) == 1
    spread = Spread(grid.series[0].whole[:5000])
    slight = grid.size < 5 or not (grid.faces or look_like_rolls(spread))
    grid = replace(grid, layout="grid", ordered=in_order, slight=slight, headings=(), titles=())
    return Proposal("One grid of rolls", {"layout": "grid"}, [grid], lines.claims)


def row_each(table: Table, hints: Hints) -> Proposal | None:
    """A name, and then `Roll 1`, `Roll 2`, ... The headings pick the columns, since a few rows prove little."""
    numbered = [
        column
        for column in table.columns
        if (re.search("[0-9]|^$", column.heading) or COLOUR(column.heading)) and _holds_rolls(column)
    ]
    usual = Counter(stem(column.heading) for column in numbered).most_common(1)
    family = [column for column in numbered if stem(column.heading) == usual[0][0]]
    if (
        table.across
        or not table.body.at.size
        or len(family) < 3
        or hints.layout not in (None, "columns")
        or hints.order
    ):
        return None
    first, last = table.columns.index(family[0]), table.columns.index(family[-1])
    between = table.columns[first : last + 1]  # in a table of few rows, a slip makes a column of words
    family = [column for column in between if column.filled and stem(column.heading) == usual[0][0]]
    others = [*table.columns[:first], *table.columns[last + 1 :]]
    naming = name_columns(others)
    dated = any(share(column.cells.is_a(Kind.DATE)) > 0.9 for column in others)
    if not family or not (naming or (dated and ROLL(family[0].heading))):
        return None
    if DIE(family[0].heading) or not any(column.holds_whole_numbers for column in family[:3]):
        throws = [throw for throw in find_throws(family, hints) if not throw.total]
        if len(throws) < 3 or len({(len(throw.faces), stem(throw.heading)) for throw in throws}) > 1:
            return None
    else:
        throws = [Throw.of_totals(column) for column in family]
    if naming and not _are_names(naming[0], family):
        return None
    totals = np.stack([throw.draft.results for throw in throws], axis=1)
    margins = [c for c in others if c not in naming and len(c.sample) and sums_up_each(c.series.values, totals)]
    return by_name(table, throws, naming, [column.claimed_as(Role.SUMMARY, SUMS_UP) for column in margins])


def by_name(table: Table, throws: list[Throw], naming: list[Column], claims: list[Claim]) -> Proposal:
    whole = _gathered([throw.draft for throw in throws], axis=1)
    entries = np.arange(len(whole.series[0])).reshape(len(table.body), -1)
    groups = _groups(naming, any_in_row(whole.cells[-1].is_filled.reshape(entries.shape)))
    drafts = [group.naming(replace(whole.take(entries[group.rows].ravel()), layout="columns")) for group in groups]
    return Proposal(_ROW_EACH, {"layout": "columns"}, drafts, [*_names(naming), *claims])


def lists_in_cells(table: Table, hints: Hints) -> Proposal | None:
    """All of someone's rolls in one cell, as `7, 9, 6, ...`, or in a few such cells."""
    columns = [column for column in table.columns if _holds_lists(column, hints)]
    if not columns:
        return None
    naming = name_columns([column for column in table.columns if column not in columns])
    cells = table.body.grid.cells_at(np.stack([column.cells.at for column in columns], axis=1))
    headings = tuple(column.heading for column in columns[:1])
    rolled = any_in_row(cells.is_value)
    drafts = [
        group.naming(Draft("columns" if naming else "rolls", as_lists(_filled(cells[group.rows])), headings=headings))
        for group in (_groups(naming, rolled) if naming else [Group(slice(None))])
    ]
    return Proposal(_ROW_EACH, {"layout": "columns"}, drafts, _names(naming))


def _filled(cells: Cells) -> Cells:
    return cells[cells.is_filled]


def _names(naming: list[Column]) -> list[Claim]:
    return [column.claimed_as(Role.TEXT) for column in naming]


def _holds_rolls(column: Column) -> bool:
    return not column.holds_words and (bool(column.heading) or column.filled > 0)


def _holds_lists(column: Column, hints: Hints) -> bool:
    cells = _filled(column.cells[:50])
    if share(cells.is_a(Kind.SEVERAL)) < 0.5:
        return False
    sizes = faces_per_cell(cells[cells.is_a(Kind.SEVERAL)])
    usual = int(np.median(sizes))
    if hints.dice and (hints.dice_from_flag or hints.dice.count == usual):
        return usual != hints.dice.count and usual >= 3
    return usual > MOST_DICE_UNSAID or (usual > 2 and share(sizes == usual) < 0.7)


def _groups(naming: list[Column], rolled: Mask) -> list[Group]:
    """Someone who has many rows has one session. A second row among many single ones may be a correction."""
    rows: Ints = np.flatnonzero(rolled)
    if not naming or not len(rows):
        return [Group(rows[at : at + 1]) for at in range(len(rows))]
    groups = groups_by_name(naming, rolled)
    if len(groups) * 2 <= len(rows) and len(rows) > 3:
        return groups
    return [replace(group, rows=np.array([row])) for group in groups for row in np.arange(len(rolled))[group.rows]]


def _are_names(names: Column, family: list[Column]) -> bool:
    """Not `Row 1` or `1-10` of a grid, nor the words of a sentence that each line repeats."""
    first, texts = tokens(names.cells[0].text), names.cells[:200].texts()
    if len(first) > 1 and (first[0] in ("row", "rolls", "line") or all(map(str.isdigit, first))):
        return False
    return bool(family[0].heading) or (len(family) >= 5 and len(set(texts)) * 2 > len(texts))


def _gathered(drafts: list[Draft], axis: int) -> Draft:
    """One list from several of the same length: one after another along axis 0, or in turn along axis 1."""

    def gather(parts: list[Series]) -> Series:
        cells = parts[0].cells.grid.cells_at(np.stack([part.cells.at for part in parts], axis=axis).ravel())
        return Series(cells, np.stack([part.values for part in parts], axis=axis).ravel())

    alike = [draft for draft in drafts if len(draft.faces) == len(drafts[0].faces)]
    totals = [draft.totals for draft in alike if draft.totals]
    faces = tuple(gather(list(parts)) for parts in zip(*(draft.faces for draft in alike), strict=True))
    return replace(alike[0], totals=gather(totals) if len(totals) == len(alike) else None, faces=faces, also=())
