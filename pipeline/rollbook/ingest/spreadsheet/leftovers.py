"""Whatever the layout, look at what was not read, and warn where that could be rolls too."""

import re
from collections import defaultdict

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.cells.grid import Cells, Grid
from rollbook.ingest.spreadsheet.cells.text import Kind, numbers_in
from rollbook.ingest.spreadsheet.draft import Draft
from rollbook.ingest.spreadsheet.limits import LARGEST_BY_HAND

_LIST = re.compile(r"(?<![0-9./])[0-9]{1,3}(?:(?: ?[,;>→/-] ?| )[0-9]{1,3}){2,}(?![0-9/]|\.[0-9])")


def with_leftovers_noted(drafts: list[Draft], dice: list[Dice]) -> list[Draft]:
    """The first draft of each sheet carries the warning about that sheet."""
    on_sheet: dict[Grid, list[Draft]] = defaultdict(list)
    for draft in drafts:
        on_sheet[draft.grid].append(draft)
    return [
        draft.noting(warnings=_unread_lists(on_sheet[draft.grid], own)) if draft is on_sheet[draft.grid][0] else draft
        for draft, own in zip(drafts, dice, strict=True)
    ]


def _unread_lists(drafts: list[Draft], dice: Dice) -> tuple[str, ...]:
    grid = drafts[0].grid
    if grid.kinds.size > LARGEST_BY_HAND:
        return ()
    unread = np.isin(grid.kinds, (Kind.WORD, Kind.LABEL, Kind.SEVERAL))
    for draft in drafts:
        for line in draft.cells:
            unread.ravel()[line.at] = False
    ids = [text for text in np.unique(grid.text_ids[unread]).tolist() if _lists_rolls(grid.texts[text], dice)]
    found = grid.cells()[unread & np.isin(grid.text_ids, ids)]
    return (_warning(found),) if len(found) else ()


def _lists_rolls(text: str, dice: Dice) -> bool:
    """Rising numbers are a rule or a sorted copy, and small ones are the faces of one throw."""
    highest_face = max(map(max, dice.faces)) if dice.count > 1 else 0
    return any(
        numbers != sorted(numbers) and max(numbers) > highest_face and all(n in dice.distribution.ways for n in numbers)
        for numbers in map(numbers_in, _LIST.findall(text))
    )


def _warning(found: Cells) -> str:
    more = f" and {len(found) - 1:,} more like it" if len(found) > 1 else ""
    return (
        f'The numbers in {found[0].address} ("{found[0].text[:40]}"){more} could be rolls too, but were left out. '
        "If they are, put them with the others, one in a cell."
    )
