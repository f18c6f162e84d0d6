"""A table that counts each pair of faces: one die down the side, the other along the top."""

import numpy as np

from rollbook.errors import Choice, ChoiceNeededError
from rollbook.ingest.spreadsheet.cells.grid import Cells, Floats, Ints, span
from rollbook.ingest.spreadsheet.draft import Draft, Hints
from rollbook.ingest.spreadsheet.series import Series, as_counts, is_whole, share
from rollbook.ingest.spreadsheet.table import titles_of
from rollbook.ingest.spreadsheet.words import DIE, GROUP, ROLL, STUDENT, THEORY

_LARGEST = 30


def recognise(block: Cells, hints: Hints) -> list[Draft] | None:
    """None if the block is no such table, and no drafts if it is one but holds theory."""
    if len(block) > _LARGEST + 20 or block.width > _LARGEST + 5 or not (found := _find_rulers(block)):
        return None
    top, side, rows, columns = found
    if not _is_wanted((len(rows), len(columns)), hints):
        return None
    inside = block[np.ix_(rows, columns)]
    counts = as_counts(block.grid.cells_at(inside.at.ravel()))
    titles = titles_of(block[: top + 1]) + titles_of(block[top + 1 :, :side])
    if _is_theory(counts.values.reshape(inside.at.shape), titles):
        return []
    edges = np.repeat(block.at[rows, side], len(columns)), np.tile(block.at[top, columns], len(rows))
    faces = tuple(Series(cells, cells.numbers) for cells in (block.grid.cells_at(at) for at in edges))
    doubt = None
    if (
        hints.layout is None
        and any((STUDENT | GROUP | ROLL)(title) for title in titles[:3])
        and not any(map(DIE, titles))
    ):
        doubt = ChoiceNeededError(
            f"{span([block])} can be read in more than one way.",
            [
                Choice("Counts of each pair of faces", {"layout": "pairs"}),
                Choice("A tally for each student or die", {"layout": "tally"}),
                Choice("A grid of rolls", {"layout": "grid"}),
            ],
        )
    return [Draft("pairs", faces=faces, counts=counts, ordered=False, titles=titles, doubt=doubt)]


def _find_rulers(block: Cells) -> tuple[int, int, Ints, Ints] | None:
    """The row and the column that count 1, 2, 3, ..., and the rows and columns that they head."""
    numbers = block.numbers
    top = block.first_row_of_values
    side = int(block.is_value[top + 1 :].any(axis=0).argmax()) if top + 1 < len(block) else block.width
    if side + 1 >= block.width:
        return None
    columns = side + 1 + _counting(numbers[top, side + 1 :])
    rows = top + 1 + _counting(numbers[top + 1 :, side])
    return (top, side, rows, columns) if min(len(rows), len(columns)) >= 3 else None


def _counting(line: Floats) -> Ints:
    places = np.flatnonzero(~np.isnan(line))
    counting = line[places] == np.arange(1, len(places) + 1)
    return places[: len(places) if counting.all() else counting.argmin()]


def _is_wanted(shape: tuple[int, int], hints: Hints) -> bool:
    if hints.layout:
        return hints.layout == "pairs"
    if hints.dice:
        return sorted(map(len, hints.dice.faces)) == sorted(shape)
    return shape in ((6, 6), (4, 4))


def _is_theory(counts: Floats, titles: tuple[str, ...]) -> bool:
    first, second = np.indices(counts.shape) + 1
    worked_out = [
        first + second,
        first * second,
        abs(first - second),
        np.maximum(first, second),
        np.minimum(first, second),
    ]
    filled = counts[~np.isnan(counts)]
    if any(share(counts == table) > 0.9 for table in [*worked_out, first * 10 + second, np.ones(counts.shape)]):
        return True
    return share(is_whole(filled)) < 0.7 or not filled.any() or (np.ptp(filled) == 0 and any(map(THEORY, titles)))
