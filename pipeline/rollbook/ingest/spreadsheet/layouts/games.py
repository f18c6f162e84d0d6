"""A row or a column for each game of craps: its first roll, and the later ones in one cell or in a cell each.

Headings vary too much to go by. The rolls are in whichever columns make each row one whole game.
"""

import re
from itertools import chain

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit import Draft, Hints, Proposal, Role, Support
from rollbook.ingest.spreadsheet.cells import Cells, Kind, Series, any_in_row, share
from rollbook.ingest.spreadsheet.cells.series import UNREADABLE
from rollbook.ingest.spreadsheet.cells.text import numbers_in
from rollbook.ingest.spreadsheet.cells.words import OUTCOME, STUDENT, tokens
from rollbook.ingest.spreadsheet.layouts.groups import Group, groups_by_name
from rollbook.ingest.spreadsheet.layouts.table import Column, Table, make_table
from rollbook.labs.games.craps import Craps
from rollbook.notices import Notice

_MOST_CELLS = 200_000
_WIDEST = 80
_SAMPLE = 40  # rows
_FEWEST_GAMES = 3
_FIRST_COLUMNS = 7  # in which the first roll is looked for
_MOST_SKIPPED = 3  # columns after the first roll, such as the point, or after the last, such as the winnings
_PAIR = re.compile(r"\(([1-6]) ?[,+&-] ?([1-6])\)|\b([1-6]) ?\+ ?([1-6])\b")
_DASHED = re.compile(r"[0-9]{1,2}(?:[-/][0-9]{1,2})+")  # 6-5-10 only looks like a date

Row = list[list[float]]  # the rolls in each of its cells


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    found = None if hints.insist or (hints.dice and str(hints.dice) != "2d6") else _find_games(block)
    return [_read_games(*found)] if found else []


def holds_games(region: Cells) -> bool:
    return _find_games(region) is not None


def _find_games(block: Cells) -> tuple[Table, list[int]] | None:
    for cells, across in ((block, False), (block.transposed, True)):
        if cells.at.size <= _MOST_CELLS and cells.width <= _WIDEST and _is_ragged(cells):
            table = make_table(block, across=across)
            if places := _columns_of_games(_rows(table.body[:_SAMPLE])):
                return table, places
    return None


def _read_games(table: Table, places: list[int]) -> Proposal:
    rows = [[row[place] for place in places] for row in _rows(table.body)]
    labelled = any_in_row(table.body[:, : places[0]].is_word)
    while not _is_a_game([*chain(*rows[-1])]) and (labelled[len(rows) - 1] or not any(rows[-1])):
        rows.pop()  # totals at the foot
    table = table.without_rows(list(range(len(rows), len(table.body))))
    used = [table.columns[place] for place in places]
    others = [column for column in table.columns if column.filled and column not in used]
    naming = [column for column in others if STUDENT(column.heading) and not len(column.sample)][:1]
    played = np.array([any(row) for row in rows])
    groups = groups_by_name(naming, played) if naming else [Group(np.flatnonzero(played))]
    notices = _broken_games(rows, used[0])
    drafts = [group.naming(Draft("rolls", _totals(rows, used, group), notices=notices)) for group in groups]
    derived = [
        column.claimed_as(Role.DERIVED, "worked out from the games") for column in others if _follows(column, rows)
    ]
    return Proposal(
        "A game of craps in each line", {"layout": "rolls"}, drafts, [*table.claims, *derived], Support.EXACT
    )


def _follows(column: Column, rows: list[Row]) -> bool:
    """Whether it gives each game's point, its last roll or its length."""
    games = [[*chain(*row)] or [0] for row in rows]
    written = np.nan_to_num(column.series.values, posinf=0) != 0
    facts = np.array([[game[0], game[-1], len(game), len(game) - 1] for game in games])[written]
    return any(share(column.series.values[written] == fact) >= 0.9 for fact in facts.T)


def _is_ragged(block: Cells) -> bool:
    """Games differ in length, and the rows of most other tables do not."""
    sample = block[any_in_row(block.is_value)][:_SAMPLE]
    return len({sum(map(len, row)) for row in _rows(sample)}) > 2


def _rows(cells: Cells) -> list[Row]:
    texts = cells.grid.texts
    return [
        [_rolls_in(kind, number, texts[text]) for kind, number, text in zip(*row, strict=True)]
        for row in zip(cells.kinds.tolist(), cells.numbers.tolist(), cells.text_ids.tolist(), strict=True)
    ]


def _rolls_in(kind: int, number: float, text: str) -> list[float]:
    """`4, 9, 7 (lose)` and `(1,3) (4,5) (1,6)` are the same rolls. A word for how the game ended is no roll."""
    if kind == Kind.NUMBER:
        return [number]
    if kind < Kind.WORD:
        return []
    is_date = kind in (Kind.DATE, Kind.DATED_PAIR) and not _DASHED.fullmatch(text)
    if is_date or not all(word.isdigit() or OUTCOME(word) for word in tokens(text)):
        return [UNREADABLE]
    numbers, pairs = numbers_in(text), _PAIR.findall(text)
    if len(pairs) * 2 == len(numbers):
        return [float(sum(int(face) for face in pair if face)) for pair in pairs]
    return [float(number) for number in numbers]


def _columns_of_games(rows: list[Row]) -> list[int]:
    """The columns in which nearly every row is a whole game, if there are any."""
    holding = [place for place, cells in enumerate(zip(*rows, strict=True)) if np.isfinite([*chain(*cells)]).any()]
    candidates = {
        (first, *holding[at + 1 + skipped : len(holding) - trailing])
        for at, first in enumerate(holding[:_FIRST_COLUMNS])
        for skipped in range(_MOST_SKIPPED + 1)
        for trailing in range(_MOST_SKIPPED + 1)
    }
    rows = [row for row in rows if sum(map(len, row)) > 1]  # an unused row has only its number
    best = max(sorted(candidates), key=lambda places: _fit(rows, places), default=())
    games, long_games, _ = _fit(rows, best)
    # Every long game shows that the rolls between the first and the last were written down.
    return list(best) if games >= max(_FEWEST_GAMES, 0.75 * len(rows)) and long_games >= 2 else []


def _fit(rows: list[Row], places: tuple[int, ...]) -> tuple[int, int, int]:
    """How many rows are games, how many of those are long, and how many rolls they hold."""
    games = list(filter(_is_a_game, ([roll for place in places for roll in row[place]] for row in rows)))
    return len(games), sum(len(game) > 2 for game in games), sum(map(len, games))


def _is_a_game(rolls: list[float]) -> bool:
    if not rolls or not all(2 <= roll <= 12 for roll in rolls):
        return False
    craps = Craps(name="craps", title="", dice=Dice.parse("2d6"))
    state = craps.start
    for played, roll in enumerate(rolls, 1):
        state = craps.step(state, int(roll)).state
        if state is None:
            return played == len(rolls)
    return False


def _broken_games(rows: list[Row], first: Column) -> tuple[Notice, ...]:
    broken = [at for at, row in enumerate(rows) if any(row) and not _is_a_game([*chain(*row)])]
    return (Notice("broken-games", tuple(first.cells[at].address for at in broken[:5])),) if broken else ()


def _totals(rows: list[Row], used: list[Column], group: Group) -> Series:
    places = np.stack([column.cells.at[group.rows] for column in used], axis=1).ravel()
    cells = [cell for row in np.arange(len(rows))[group.rows] for cell in rows[row]]
    at = np.repeat(places, [len(cell) for cell in cells])
    return Series(used[0].cells.grid.cells_at(at), np.array([*chain(*cells)]))
