"""Things about a list of rolls that are allowed, but that its owner should know."""

import math

import numpy as np

from rollbook.ingest.spreadsheet.cells.grid import Cells
from rollbook.ingest.spreadsheet.words import ROLL, Words, tokens
from rollbook.rolls import Rolls

_FALSE_ALARMS = 1e-5  # the chance that honest rolls repeat a run as long as the one looked for
_PICKED = Words("last final deciding winning losing best highest lowest")
_MIXER = 0x9E3779B97F4A7C15


def is_sorted(rolls: Rolls) -> bool:
    """Whether the totals or the first faces only ever rise or fall, for longer than luck explains."""
    if rolls.totals is None or rolls.n < 10:
        return False
    for values in [rolls.totals, *([] if rolls.all_faces is None else rolls.all_faces.T)]:
        if (values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all():
            counts = np.unique(values, return_counts=True)[1]
            orders = math.lgamma(rolls.n + 1) - sum(math.lgamma(count + 1) for count in counts)
            if orders > math.log(2000):
                return True
    return False


def repeated_block(rolls: Rolls, cells: Cells) -> str | None:
    """A warning if a run of rolls appears twice, as it does when rows are pasted again."""
    if rolls.totals is None or rolls.n < 8:
        return None
    codes = rolls.totals.astype(np.uint64)
    match = sum((count / rolls.n) ** 2 for count in rolls.counts.values())
    if rolls.all_faces is not None and rolls.dice.count > 1:
        for face in rolls.all_faces.T:
            codes = codes * np.uint64(20_011) + face.astype(np.uint64)
        match = float(((np.unique(codes, return_counts=True)[1] / rolls.n) ** 2).sum())
    if match > 0.9:
        return None
    length = math.ceil(math.log(_FALSE_ALARMS * 2 / rolls.n**2) / math.log(match))
    if 2 * length > rolls.n:
        return None
    hashes, covered = codes, 1
    while covered < length:  # each hash comes to stand for `length` rolls in a row
        step = min(covered, length - covered)
        hashes = (hashes[:-step] ^ (hashes[:-step] >> np.uint64(29))) * np.uint64(_MIXER) + hashes[step:]
        covered += step
    rising = np.sort(hashes)
    twice = rising[1:][rising[1:] == rising[:-1]]
    if not len(twice):
        return None
    first = int(np.isin(hashes, twice).argmax())
    again = np.flatnonzero(hashes == hashes[first])
    second = int(again[min(int(np.searchsorted(again, first + length)), len(again) - 1)])
    same = codes[first : first + rolls.n - second] == codes[second:]
    size = min(len(same) if same.all() else int(same.argmin()), max(length, second - first))
    return (
        f"The {size:,} rolls from {cells[first].address} appear again from {cells[second].address}. "
        "All were counted; delete the copy if they were pasted twice."
    )


def stragglers(cells: Cells) -> str | None:
    """A warning if the last roll or two stand below the only gap, where an unlabelled average or mode would."""
    last = cells[-50:]
    gaps = np.flatnonzero(np.diff(last.rows) != 1) + 1
    if len(last) < 10 or len(gaps) != 1 or gaps[0] < len(last) - 2:
        return None
    return (
        f"{last[gaps[0]].address} stands apart from the rolls above it, but was read as a roll. Check that it is one."
    )


def chosen_rolls(headings: tuple[str, ...]) -> str | None:
    """A warning if the rolls were picked for how they fell, as the roll that ends a game is."""
    picked = next(
        (heading for heading in headings if _PICKED(heading) and ROLL(heading) and len(tokens(heading)) == 2), ""
    )
    if not picked or len(headings) > 1:
        return None
    return f'"{picked}" seems to hold only some of the rolls. Such a choice looks unfair even if the dice are fair.'


def about_the_sheet(cells: list[Cells]) -> list[str]:
    grid, warnings = cells[0].grid, []
    hidden = np.intersect1d(cells[0].rows, grid.hidden_rows).tolist() if grid.hidden_rows else []
    if hidden:
        rows = ", ".join(map(str, hidden[:5])) + (f" and {len(hidden) - 5:,} more" if len(hidden) > 5 else "")
        warnings.append(f"Hidden rows were read too: {rows}. Delete them if they should not count.")
    if grid.random and (not grid.formulas.any() or any(line.is_formula.any() for line in cells)):
        warnings.append(
            "These rolls come from RANDBETWEEN or RAND, so they change at each edit. The saved ones were read. "
            "To keep them, copy them and paste as values."
        )
    return warnings
