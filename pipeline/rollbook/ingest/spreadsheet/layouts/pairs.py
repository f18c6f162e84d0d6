"""A table that counts each pair of faces: one die down the side, the other along the top."""

import numpy as np

from rollbook.ingest.spreadsheet.audit import Claim, Draft, Hints, Proposal, Role, Support
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP
from rollbook.ingest.spreadsheet.audit.theory import THEORY, is_table_of_throws
from rollbook.ingest.spreadsheet.cells import Cells, Ints, Kind, is_whole, share
from rollbook.ingest.spreadsheet.cells.series import as_counts, as_numbers
from rollbook.ingest.spreadsheet.cells.text import is_slip
from rollbook.ingest.spreadsheet.cells.words import DIE, GROUP, ROLL, STUDENT
from rollbook.ingest.spreadsheet.layouts.table import titles_of

_LARGEST = 30


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    if len(block) > _LARGEST + 20 or block.width > _LARGEST + 5:
        return []
    bare = block[np.ix_(block.is_value.any(axis=1), block.is_value.any(axis=0))]
    if is_table_of_throws(bare.numbers):
        return [_theory(bare)]
    if not (found := _find_rulers(block)):
        return []
    top, side, rows, columns = found
    inside = block[np.ix_(rows, columns)]
    counts = as_counts(block.grid.cells_at(inside.at.ravel()))
    table, filled = counts.values.reshape(inside.at.shape), counts.values[~np.isnan(counts.values)]
    level = len(filled) == table.size and np.ptp(filled) == 0
    if is_table_of_throws(table) or (
        _is_wanted(table.shape, hints) and (level or share(is_whole(filled)) < 0.7) and not hints.insist
    ):
        return [_theory(block[top:])]
    if not _is_wanted(table.shape, hints) or not filled.any():
        return []
    titles = titles_of(block[: top + 1]) + titles_of(block[top + 1 :, :side])
    edges = np.repeat(block.at[rows, side], len(columns)), np.tile(block.at[top, columns], len(rows))
    faces = tuple(as_numbers(cells) for cells in map(block.grid.cells_at, edges))
    table = np.nan_to_num(table, posinf=0)
    margins = [(block[rows, at], table.sum(axis=1)) for at in range(columns[-1] + 1, block.width)]
    margins += [(block[at, columns], table.sum(axis=0)) for at in range(rows[-1] + 1, len(block))]
    claims = [
        Claim(Role.SUMMARY, cells, SUMS_UP) for cells, sums in margins if (np.nan_to_num(cells.numbers) == sums).all()
    ]
    of_others = any((STUDENT | GROUP | ROLL)(title) for title in titles[:3]) and not any(map(DIE, titles))
    draft = Draft("pairs", faces=faces, counts=counts, ordered=False, titles=titles)
    return [
        Proposal(
            "Counts of each pair of faces", {"layout": "pairs"}, [draft], claims, 0 if of_others else Support.EXACT
        )
    ]


def _theory(cells: Cells) -> Proposal:
    return Proposal(
        "Theory", {"layout": "pairs"}, [], [Claim(Role.THEORY, cells[cells.is_value], THEORY)], Support.THEORY
    )


def _find_rulers(block: Cells) -> tuple[int, int, Ints, Ints] | None:
    """The row and the column that count 1, 2, 3, ..., and the rows and columns that they head."""
    top = block.first_row_of_values
    side = int(block.is_value[top + 1 :].any(axis=0).argmax()) if top + 1 < len(block) else block.width
    if side + 1 >= block.width:
        return None
    columns = side + 1 + _counting(block[top, side + 1 :])
    rows = top + 1 + _counting(block[top + 1 :, side])
    return (top, side, rows, columns) if min(len(rows), len(columns)) >= 3 else None


def _counting(line: Cells) -> Ints:
    """One slip does not end the count; it becomes a bad cell."""
    slips = np.array([is_slip(text) for text in line.texts()], bool) & ~is_whole(line.numbers)
    places = np.flatnonzero(line.is_a(Kind.NUMBER) | slips)
    counting = (line.numbers[places] == np.arange(1, len(places) + 1)) | (slips[places] & (slips.sum() == 1))
    return places[: len(places) if counting.all() else counting.argmin()]


def _is_wanted(shape: tuple[int, ...], hints: Hints) -> bool:
    if hints.insist:
        return hints.layout == "pairs"
    if hints.dice:
        return sorted(map(len, hints.dice.faces)) == sorted(shape)
    return shape in ((6, 6), (4, 4))
