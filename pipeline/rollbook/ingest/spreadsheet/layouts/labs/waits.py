"""A line for each wait with its rolls written out, in one cell or a cell each, and perhaps their number."""

import numpy as np

from rollbook.dice.repeats import Wait
from rollbook.ingest.spreadsheet.audit import Draft, Hints, Proposal, Role, Support
from rollbook.ingest.spreadsheet.audit.numbering import counts_up
from rollbook.ingest.spreadsheet.cells import Cells, Series, any_in_row, share
from rollbook.ingest.spreadsheet.cells.series import DISAGREES
from rollbook.ingest.spreadsheet.layouts.groups import find_groups
from rollbook.ingest.spreadsheet.layouts.labs.written_out import rolls_in, side_by_side
from rollbook.ingest.spreadsheet.layouts.table import Table, make_table
from rollbook.ingest.spreadsheet.limits import LARGEST_BY_HAND

_MOST = 0.8  # of the rows must be whole waits


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    dice = hints.dice
    if not isinstance(dice, Wait) or block.at.size > LARGEST_BY_HAND or hints.layout not in (None, "rolls"):
        return []
    return _in_rows(make_table(block, across=False), dice) or _in_rows(make_table(block, across=True), dice)


def _in_rows(table: Table, dice: Wait) -> list[Proposal]:
    numeric = [column for column in table.columns if column.cells.is_value.any() and not column.holds_words]
    index = numeric.pop(0) if numeric and counts_up(numeric[0].sample) else None
    for count in [None, *numeric[:1], *numeric[-1:]]:
        if not (columns := [column for column in numeric if column is not count]):
            continue
        cells = side_by_side(columns)
        used = any_in_row(cells.is_value)
        rolls = [rolls_in(cells[row], dice.throw) for row in np.flatnonzero(used)]
        whole = np.array(
            [
                own.count(dice.target) == 1 and own[-1:] == [dice.target] and all(map(dice.throw.gives, own))
                for own in rolls
            ]
        )
        waits = np.full(len(cells), np.nan)
        waits[used] = np.where(whole, [*map(len, rolls)], DISAGREES)
        if len(rolls) < 3 or share(whole) < _MOST or waits[used].max() < 2:
            continue
        series = Series(cells[:, 0], waits)
        if count:
            written = count.series.values
            series = Series(
                count.cells,
                np.where(used & count.cells.is_filled & (written != waits), DISAGREES, np.where(used, waits, written)),
            )
        groups, naming = find_groups(
            [own for own in table.columns if own.holds_words], index, series.values, ~np.isnan(series.values)
        )
        draft = Draft("rolls", series, headings=(dice.word,))
        claims = [own.claimed_as(Role.DERIVED, "the rolls of each wait") for own in columns]
        claims += [own.claimed_as(Role.INDEX) for own in [index, *naming] if own]
        drafts = [group.naming(draft.take(group.rows)) for group in groups]
        return [Proposal("A row for each wait", {"layout": "rolls"}, drafts, claims, Support.EXACT)]
    return []
