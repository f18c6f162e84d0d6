"""Rollbook's own blank log, filled in. Its headings are trusted, so that even one roll in it is read."""

from dataclasses import replace

import numpy as np

from rollbook.dice import Dice
from rollbook.dice.decay import Decay
from rollbook.dice.log_headings import log_headings
from rollbook.ingest.spreadsheet.audit import Claim, Draft, Hints, Proposal, Role
from rollbook.ingest.spreadsheet.cells import Cells
from rollbook.ingest.spreadsheet.layouts.labs.decay import ways_if_unlikely
from rollbook.ingest.spreadsheet.layouts.lists.margins import without_margins
from rollbook.ingest.spreadsheet.layouts.table import Column, Table

_TOP_ROWS = 15


def find_log(sheet: Cells, dice: Dice) -> tuple[Cells, Cells] | None:
    """The log from its headings down, and the cells to its right."""
    first, *faces, last = log_headings(dice)
    old = [f"Die {number}" for number in range(1, dice.count + 1)]
    for wanted in ([first, *faces, last], [first, last], ["Roll", *old, "Total"], ["Roll", "Total"]):
        width = len(wanted)
        top = next((row for row in range(min(_TOP_ROWS, len(sheet))) if sheet[row, :width].texts() == wanted), None)
        if top is not None and _stands_alone(sheet[top:], width):
            return sheet[top:, :width], sheet[top:, width:]
    return None


def _stands_alone(table: Cells, width: int) -> bool:
    """One numbered list, with an empty column after it."""
    numbers = table[1:, 0].numbers[table[1:, 0].is_value]
    apart = table.width == width or table[0, width].columns - table[0, width - 1].columns > 1
    beside = table[0, width : width + 1].texts()
    return bool(apart and beside != table[0, :1].texts() and len(numbers) and (numbers[1:] > numbers[:-1]).all())


def own_tally(beside: Cells) -> Cells | None:
    """The log counts its rolls with formulas, whose results may not have been saved."""
    tally = beside[:, :2]
    counts = tally[1:, 1] if tally.width == 2 and tally[0].texts()[1] == "Count" else None
    return tally if counts is not None and np.array_equal(counts.is_formula, tally[1:, 0].is_filled) else None


def propose(log: Cells, hints: Hints) -> list[Proposal]:
    table = Table(log[1:], [Column(log[1:, at], text) for at, text in enumerate(log[0].texts())], across=False)
    table = without_margins(table, hints) if hints.in_whole_numbers else table
    numbering, *faces, totals = table.columns
    body = table.body[:, 1:]
    typed = body.is_filled & ~(body.is_formula & (body.numbers == 0))
    draft = Draft("rolls", totals.series, tuple(face.series for face in faces), notices=table.notices, is_own_log=True)
    if isinstance(hints.dice, Decay):
        left = totals.series[: np.flatnonzero(totals.cells.is_filled).max(initial=0) + 1]
        draft = replace(draft, totals=left, ways=ways_if_unlikely(left, hints.dice))
    claims = [*table.claims, numbering.claimed_as(Role.INDEX), Claim(Role.TEXT, body[body.is_formula])]
    return [Proposal("A list of rolls", {"layout": "rolls"}, [draft] if typed.any() else [], claims)]
