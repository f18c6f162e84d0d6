"""Heads beside tails. They add up to the number of coins, or the row is a bad one."""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.ingest.spreadsheet.audit import Draft
from rollbook.ingest.spreadsheet.audit.parts import side_counted
from rollbook.ingest.spreadsheet.cells import Floats, share
from rollbook.ingest.spreadsheet.layouts.table import Table

_MOST = 0.7  # of the rows must have the same sum


def coins_in(heads: Floats, tails: Floats) -> int | None:
    added = (heads + tails)[np.isfinite(heads) & np.isfinite(tails)]
    return int(usual) if len(added) and share(added == (usual := np.median(added))) >= _MOST else None


def checked_against_tails(draft: Draft, table: Table, dice: Dice | None) -> Draft:
    if not (dice and draft.totals and dice.count and dice.thrown[0].names):
        return draft
    for pair in pairwise(table.columns):
        sides = {side_counted(column.heading, dice): column for column in pair}
        if set(sides) != {0, 1} or draft.totals.cells.at[0] not in sides[0].cells.at:
            continue
        heads, tails = sides[0].series.values, sides[1].series.values
        if coins := coins_in(heads, tails):
            with suppress(UsageError):
                draft = replace(draft, stated_dice=Dice.parse(dice.thrown[0].several(coins)))
            return draft.disputing(sides[0].cells.at[np.isfinite(heads + tails) & (heads + tails != coins)].tolist())
    return draft
