"""Things about a list of rolls that are allowed, but that its owner should know."""

import math

import numpy as np

from rollbook.ingest.spreadsheet.audit import Draft
from rollbook.ingest.spreadsheet.audit.checks import Checked
from rollbook.ingest.spreadsheet.cells import Cells
from rollbook.ingest.spreadsheet.cells.words import ROLL, Words, tokens
from rollbook.notices import Notice
from rollbook.rolls import Rolls

_FALSE_ALARMS = 1e-5  # the chance that honest rolls repeat a run as long as the one looked for
_PICKED = Words("last final deciding winning losing best highest lowest")
_MIXER = 0x9E3779B97F4A7C15


def about_the_rolls(draft: Draft, checked: Checked) -> list[Notice]:
    notices = [_hidden_rows(draft), _random(draft), _picked(draft.headings)]
    if draft.experiment:
        notices.append(Notice("other-experiment", (draft.range,), experiment=draft.experiment))
    if draft.counts is None and not is_sorted(checked.rolls):
        notices.append(_repeated_block(checked.rolls, draft.cells[0][checked.used & ~checked.bad]))
    if len(draft.cells) == 1 and draft.numbered is None:
        notices.append(_stragglers(draft.cells[0][checked.used]))
    return [notice for notice in notices if notice]


def is_sorted(rolls: Rolls) -> bool:
    """Whether the totals or the first faces only ever rise or fall, for longer than luck explains."""
    if rolls.totals is None or rolls.n < 10 or rolls.dice.shape == "decay":
        return False
    for values in [rolls.totals, *([] if rolls.all_faces is None else rolls.all_faces.T)]:
        if (values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all():
            counts = np.unique(values, return_counts=True)[1]
            orders = math.lgamma(rolls.n + 1) - sum(math.lgamma(count + 1) for count in counts)
            if orders > math.log(2000):
                return True
    return False


def _repeated_block(rolls: Rolls, cells: Cells) -> Notice | None:
    """A run of rolls that appears twice, as it does when rows are pasted again."""
    if rolls.totals is None or rolls.n < 8 or rolls.dice.shape == "decay":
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
    return Notice("pasted-twice", (cells[first].address,), rolls=f"{size:,}", again=cells[second].address)


def _stragglers(cells: Cells) -> Notice | None:
    """The last roll or two, if they stand below the only gap, where an unlabelled average or mode would."""
    last = cells[-50:]
    gaps = np.flatnonzero(np.diff(last.rows) != 1) + 1
    if len(last) < 10 or len(gaps) != 1 or gaps[0] < len(last) - 2:
        return None
    return Notice("stands-apart", (last[gaps[0]].address,))


def _picked(headings: tuple[str, ...]) -> Notice | None:
    """Rolls that were picked for how they fell, as the roll that ends a game is."""
    picked = len(headings) == 1 and _PICKED(headings[0]) and ROLL(headings[0]) and len(tokens(headings[0])) == 2
    return Notice("picked-rolls", heading=headings[0]) if picked else None


def _hidden_rows(draft: Draft) -> Notice | None:
    cells = draft.own_cells[0]
    hidden = (
        np.intersect1d(cells[cells.is_filled].rows, draft.grid.hidden_rows).tolist() if draft.grid.hidden_rows else []
    )
    return Notice("hidden-rows", (*map(str, hidden[:5]), *["..."] * (len(hidden) > 5))) if hidden else None


def _random(draft: Draft) -> Notice | None:
    grid = draft.grid
    from_formulas = grid.random and (not grid.formulas.any() or any(line.is_formula.any() for line in draft.cells))
    return Notice("random") if from_formulas else None
