"""A row for each bet, with the rolls that decide it. They are checked against its result."""

import numpy as np

from rollbook.dice.repeats import LOSE, WIN, Bet
from rollbook.ingest.spreadsheet.audit import Draft, Hints, Proposal, Role, Support
from rollbook.ingest.spreadsheet.audit.numbering import counts_up
from rollbook.ingest.spreadsheet.cells import Cells, Kind, Series, any_in_row, share, words
from rollbook.ingest.spreadsheet.cells.headings import says_count
from rollbook.ingest.spreadsheet.cells.outcomes import as_totals
from rollbook.ingest.spreadsheet.cells.series import DISAGREES
from rollbook.ingest.spreadsheet.layouts.groups import find_groups
from rollbook.ingest.spreadsheet.layouts.labs.written_out import rolls_in, side_by_side
from rollbook.ingest.spreadsheet.layouts.table import make_table
from rollbook.ingest.spreadsheet.limits import LARGEST_BY_HAND

_MOST = 0.8  # of the rows must be whole bets


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    bets = [dice for dice in hints.trials if isinstance(dice, Bet)]
    if not bets or block.at.size > LARGEST_BY_HAND or hints.layout not in (None, "rolls"):
        return []
    table = make_table(block, across=False)
    last = np.flatnonzero(any_in_row(table.body.is_a(Kind.NAMED))).max(initial=-1)
    table = table.without_rows(list(range(last + 1, len(table.body))))  # totals, which the audit looks at
    results = [column for column in table.columns if column.cells.is_a(Kind.NAMED).any()]
    numeric = [own for own in table.columns if own.cells.is_value.any() and not own.holds_words and own not in results]
    index = numeric.pop(0) if numeric and counts_up(numeric[0].sample) else None
    columns = [own for own in numeric if not (words.NOT_ROLLS(own.heading) or says_count(own.heading))]
    if len(results) != 1 or not columns:
        return []
    cells, result = side_by_side(columns), results[0]
    played = result.cells.is_a(Kind.NAMED)
    for bet in bets:
        made = np.array([_outcome(rolls_in(cells[row], bet.throw), bet) for row in range(len(cells))])
        rolled = any_in_row(cells.is_value)
        if rolled.sum() < 3 or share(np.isfinite(made[rolled])) < _MOST:
            continue
        values = np.where(
            rolled & (made != as_totals(result.series, bet, result.heading).values), DISAGREES, result.series.values
        )
        draft = Draft("rolls", Series(result.cells, values), headings=(result.heading,), stated_dice=bet)
        groups, naming = find_groups([own for own in table.columns if own.holds_words], index, made, played)
        claims = [own.claimed_as(Role.DERIVED, "the rolls of each game") for own in columns]
        claims += [own.claimed_as(Role.INDEX) for own in [index, *naming] if own]
        drafts = [group.naming(draft.take(group.rows)) for group in groups]
        return [Proposal("A row for each game", {"layout": "rolls"}, drafts, claims, Support.EXACT)]
    return []


def _outcome(rolls: list[int], bet: Bet) -> float:
    """NaN unless these are all of a bet's rolls, or those up to its success."""
    stopped = len(rolls) < bet.within and rolls[-1:] == [bet.target]
    if not (stopped or len(rolls) == bet.within) or not all(map(bet.throw.gives, rolls)):
        return np.nan
    return WIN if bet.target in rolls else LOSE
