"""Settle the kinds of cells that depend on their neighbours: comments, crosses, ranges, pairs that became dates."""

import re
from dataclasses import replace

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.cells.grid import Cells, Grid, any_in_row
from rollbook.ingest.spreadsheet.cells.series import share
from rollbook.ingest.spreadsheet.cells.text import TICKS, Kind, classify, numbers_in, pair_in_date
from rollbook.ingest.spreadsheet.cells.words import Words
from rollbook.ingest.spreadsheet.limits import LARGEST_BY_HAND

_CALENDAR = Words("date day time timestamp when datum fecha jour")
_MOST_PAIR_DATES = 300  # 12 by 12, in two spellings
_MOST_COLUMNS = 2000
_CROSSES = re.compile(f"[{TICKS}][{TICKS} ]*")
_WORDED_COUNT = re.compile(
    r"([0-9]{1,9}) ?(?:times?|x|mal|fois|veces|\([0-9.,]+ ?%\))|[|/\\Il卌 ]*[(=] ?([0-9]{1,9})\)?", re.IGNORECASE
)
_REMARKED = re.compile(
    r"([0-9]{1,3}(?: ?[-,+] ?[0-9]{1,2})*) +((?:[-–] |\()?(?!(?:or|and|to|of|out)\b)[^\W\d]{2}(?:[^0-9$]|\$[0-9]*)*)"
)
_ASIDE = re.compile(r"\([^0-9]+\)")
_FEWEST_REMARKS = 5
_RANGE = re.compile(r"[0-9]+ ?[-–] ?[0-9]+")


def marked_up(grid: Grid, dice: Dice | None) -> Grid:
    grid = replace(grid, kinds=grid.kinds.copy())
    if grid.kinds.size <= LARGEST_BY_HAND:
        grid = replace(grid, numbers=grid.numbers.copy(), texts=list(grid.texts))
        _mark_crosses(grid)
        _mark_ranges(grid)
        _mark_worded_counts(grid)
        _mark_remarks(grid)
    cells = grid.cells()
    for row in np.flatnonzero(any_in_row(cells.is_a(Kind.COMMENT))):
        filled = cells[row].is_filled
        if grid.kinds[row, filled.argmax()] == Kind.COMMENT and cells[row].is_value.any():
            grid.kinds[row, filled] = Kind.COMMENT  # its commas have split it into cells
    dated = cells.is_a(Kind.DATE)
    if not dated.any():
        return grid
    lines = cells.transposed if cells.width <= _MOST_COLUMNS else cells
    for line in np.flatnonzero(dated.any(axis=0 if cells.width <= _MOST_COLUMNS else 1)):
        if _holds_pairs(lines[line], dice):
            grid.kinds.ravel()[lines.at[line][lines[line].is_a(Kind.DATE)]] = Kind.DATED_PAIR
    return grid


def _mark_crosses(grid: Grid) -> None:
    """`xxxx` and `***` are tally marks if there are several lengths of them. One `x` is a heading or a tick."""
    ids = [place for place, text in enumerate(grid.texts) if _CROSSES.fullmatch(text.strip())]
    if len(ids) >= 3:
        grid.kinds[np.isin(grid.text_ids, ids)] = Kind.MARKS


def _mark_worded_counts(grid: Grid) -> None:
    """`12 times`, `12 (24%)` and `||| (3)` are numbers, if a column is made of them."""
    found = (_WORDED_COUNT.fullmatch(text.strip()) for text in grid.texts)
    counts = np.array([float(match[1] or match[2]) if match else np.nan for match in found])[grid.text_ids]
    worded = ~np.isnan(counts)
    worded &= worded.sum(axis=0) >= 4
    grid.kinds[worded], grid.numbers[worded] = Kind.NUMBER, counts[worded]


def _mark_remarks(grid: Grid) -> None:
    """`10 (doubles)` is a roll with a remark. So is `4,3 win`, in a column that is mostly written so."""
    found = {place: match for place, text in enumerate(grid.texts) if (match := _REMARKED.fullmatch(text.strip()))}
    remarked = np.isin(grid.text_ids, list(found)) & (grid.kinds < Kind.DATE)
    bracketed = np.isin(grid.text_ids, [place for place, match in found.items() if _ASIDE.fullmatch(match[2])])
    many, values = remarked.sum(axis=0), (grid.kinds >= Kind.NUMBER).sum(axis=0)
    usual = (many >= _FEWEST_REMARKS) & (many + values >= 0.8 * (grid.kinds >= Kind.WORD).sum(axis=0))
    for at in np.flatnonzero(remarked & (usual | (bracketed & (values >= _FEWEST_REMARKS)))):
        roll = found[int(grid.text_ids.ravel()[at])][1]
        grid.kinds.ravel()[at], grid.numbers.ravel()[at] = classify(roll)
        if not roll.isdecimal():
            grid.texts[grid.text_ids.ravel()[at]] = roll


def _mark_ranges(grid: Grid) -> None:
    """`1-20`, `21-40` and so on head the parts of a list, if there are that many rolls. They are not pairs."""
    ends = {place: numbers_in(text) for place, text in enumerate(grid.texts) if _RANGE.fullmatch(text.strip())}
    starting = {first: (place, last) for place, (first, last) in ends.items() if last - first >= 9}
    ids, reached = [], 0
    while reached + 1 in starting:
        place, reached = starting[reached + 1]
        ids.append(place)
    if len(ids) > 1 and np.count_nonzero(grid.kinds >= Kind.NUMBER) >= 0.8 * reached:
        grid.kinds[np.isin(grid.text_ids, ids)] = Kind.WORD


def _holds_pairs(line: Cells, dice: Dice | None) -> bool:
    """Real dates run in order, and soon pass the 6th of the month."""
    is_date = line.is_a(Kind.DATE)
    above = line[: is_date.argmax()]
    heading = "".join(above[above.is_word][-1:].texts())
    if _CALENDAR(heading) and not re.search("[:=]", heading):
        return False
    named = re.search(r"(?i)\b2d([0-9]{1,2})\b", heading)
    sides = max(map(max, dice.faces)) if dice and dice.count else int(named[1]) if named else 6
    samples, which = line[is_date].distinct()
    if len(samples) > _MOST_PAIR_DATES:
        return False
    pairs = np.array([pair_in_date(text) or (99, 99) for text in samples.texts()])[which]
    if share(pairs.max(axis=1) <= sides) < 0.95:
        return False
    in_order = any((sign * np.diff(pairs @ weights) >= 0).all() for weights in ([100, 1], [1, 100]) for sign in (1, -1))
    return bool(line.is_a(Kind.SEVERAL).any()) or not in_order
