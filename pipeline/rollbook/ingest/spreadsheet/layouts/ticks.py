"""One tick for each roll, under or beside the outcome that came up: a checklist, or a dot plot."""

import numpy as np

from rollbook.ingest.spreadsheet.audit import Claim, Draft, Hints, Proposal, Role, Support
from rollbook.ingest.spreadsheet.cells import Cells, Kind, Mask, Series, any_in_row, words
from rollbook.ingest.spreadsheet.cells.outcomes import all_names, name_in
from rollbook.ingest.spreadsheet.cells.series import as_numbers, starts_run
from rollbook.ingest.spreadsheet.cells.text import TICKS
from rollbook.ingest.spreadsheet.layouts.table import titles_of

_LARGEST = 50_000  # cells
_FEWEST_OUTCOMES = 4
_MOST_OUTCOMES = 20
_FEWEST_TICKS = 10
_TOP_ROWS = 4
_WIDEST = 40


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    """Nothing, unless a run of outcomes has only ticks and noughts along one side of it."""
    if block.at.size > _LARGEST or min(block.at.shape) < (3 if hints.in_whole_numbers else 2) or hints.insist:
        return []
    for cells in (block, block[::-1], block.transposed):  # the outcomes are at the top, the foot or the left
        top, columns = _outcomes(cells, hints)
        if not columns.any():
            continue
        body = cells[top + 1 :]
        body = body[:-1] if len(body) and any(map(words.TOTAL, body[-1][body[-1].is_word][:1].texts())) else body
        outcomes, lines = as_numbers(cells[top, columns]), body[:, columns]
        if (ticked := _ticked(lines)) is None:
            continue
        titles = titles_of(cells[:top])
        claims = [Claim(Role.OUTCOME, outcomes.cells), Claim(Role.ROLL, lines[ticked]), Claim(Role.TEXT, lines)]
        if ticked.sum(axis=1).max() == 1:
            totals = outcomes[np.nonzero(ticked)[1]]
            if outcomes.cells.is_a(Kind.NUMBER).all():
                draft = Draft("rolls", Series(lines[ticked], totals.values), titles=titles)
            else:  # a name is read from its own cell
                draft = Draft("rolls", totals, also=(lines[ticked],), titles=titles)
            return [_proposal(draft, claims + _rolls_again(body, ticked, totals))]
        if (ticked[:-1] >= ticked[1:]).all() and not ticked.all():  # each pile starts at its outcome
            piles = ticked.sum(axis=0)
            counts = Series(lines[np.maximum(piles, 1) - 1, np.arange(len(piles))], piles.astype(np.float64))
            return [_proposal(Draft("tally", outcomes, counts=counts, ordered=False, titles=titles), claims)]
    return []


def _outcomes(cells: Cells, hints: Hints) -> tuple[int, Mask]:
    """The row that lists them, and their columns, if there is one."""
    if not hints.in_whole_numbers:
        for top in range(min(len(cells), _TOP_ROWS)):
            found = [name_in(text, all_names(hints.trials)) for text in cells[top, :_WIDEST].texts()]
            if 1 < len(named := [name for name in found if name]) == len(set(named)):
                return top, np.isin(np.arange(cells.width), [at for at, name in enumerate(found) if name])
        return 0, np.zeros(cells.width, bool)
    top = int(any_in_row(cells.is_a(Kind.NUMBER)).argmax())
    columns = cells[top].is_a(Kind.NUMBER)
    listed = cells[top, columns].numbers
    return top, columns & (_FEWEST_OUTCOMES <= len(listed) <= _MOST_OUTCOMES and starts_run(listed, len(listed)))


def _proposal(draft: Draft, claims: list[Claim]) -> Proposal:
    return Proposal("A tick for each roll", {"layout": draft.layout}, [draft], claims, Support.EXACT)


def _rolls_again(body: Cells, ticked: Mask, totals: Series) -> list[Claim]:
    """A column beside the ticks may give each roll as a number."""
    rows = body[ticked.any(axis=1)]
    same = (rows.numbers == totals.values[:, None]).all(axis=0)
    return [Claim(Role.DERIVED, rows[:, at], "the same rolls again") for at in np.flatnonzero(same)]


def _ticked(cells: Cells) -> Mask | None:
    """Which cells are ticked, or None if any holds something else."""
    ticked = cells.numbers == 1
    if not len(cells) or (cells.is_a(Kind.NUMBER) & ~ticked & (cells.numbers != 0)).any():
        return None
    ids = cells.text_ids
    written = cells.is_filled & ~cells.is_a(Kind.NUMBER)
    for text_id in np.unique(ids[written]):
        text = cells.grid.texts[text_id].strip()
        if text == "TRUE" or (len(text) == 1 and text in TICKS + "|/"):
            ticked |= ids == text_id
        elif text != "FALSE":
            return None
    return ticked if ticked.sum() >= _FEWEST_TICKS else None
