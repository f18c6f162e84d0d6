"""Give each column of a table its role: a numbering, a name, a result, or nothing to do with the rolls."""

from dataclasses import dataclass

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.cells.grid import Floats
from rollbook.ingest.spreadsheet.common_dice import parse_dice, share_possible
from rollbook.ingest.spreadsheet.series import share, starts_run
from rollbook.ingest.spreadsheet.table import Column, Table
from rollbook.ingest.spreadsheet.throws import Throw, throw_by_headings, throw_in_one_cell, throws_by_arithmetic
from rollbook.ingest.spreadsheet.words import (
    COUNT,
    DERIVED,
    DIE,
    GROUP,
    INDEX,
    NATURAL,
    OTHER,
    RESULT,
    ROLL,
    SCHOOLWORK,
    SIDES,
    STUDENT,
    THEORY,
    TOTAL,
    WAIT,
    Words,
    are_people,
    counts_something,
    stem,
    tokens,
)

NAMES_A_RESULT = RESULT | ROLL | DIE
_ID = Words("id #")
_TITLE = Words("lab project investigation activity worksheet experiment")  # "Probability lab" heads the page
_SAMPLE = 2000
_ENOUGH_TO_COMPARE = 15


@dataclass(frozen=True)
class Roles:
    table: Table
    numbering: Column | None
    throws: list[Throw]
    results: list[Column]  # each could be rolls by itself
    count: Column | None  # how many times each row came up

    def others(self, used: list[Column]) -> list[Column]:
        return [column for column in self.table.columns if column.filled and column not in used]


def assign_roles(table: Table, dice: Dice | None) -> Roles:
    numeric = [column for column in table.columns if len(column.whole) and len(column.whole) * 2 >= column.filled]
    numeric = [column for column in numeric if len(column.whole) >= 0.7 * column.cells.is_value.sum()]
    numberings = [column for column in numeric if _is_numbering(column, alone=len(numeric) == 1)]
    in_series = _numbered_rolls(numeric)  # one of `Roll 1` to `Roll 20` may count up or down by luck
    numberings = [column for column in numberings if column not in in_series[1:]]
    if len(numeric) > 1:  # over one column, such a heading may be the page's title
        numeric = [column for column in numeric if not _is_never_rolls(column.heading) or column in numberings]
    if _is_bare_grid(numeric):  # among so many short columns, one may count up by luck
        numberings = [column for column in numberings if _counts_beyond_luck(column, numeric[0])]
    rest = [column for column in numeric if column not in numberings]
    alone = len(numeric) == 1 and len(tokens(numeric[0].heading)) > 1  # under what may be a title
    with_values = sum(bool(column.cells[:_SAMPLE].is_value.any()) for column in table.columns)
    count = next((column for column in rest[::-1] if COUNT(column.heading) and with_values > 1), None)
    rest = [column for column in rest if _is_in_reach(column, dice)]
    plain = [column for column in rest if alone or not _is_something_else(column)]
    rest = [column for column in rest if column in plain or _is_a_peer(column, plain)]
    free = [column for column in table.columns if column not in numberings or _is_numbered(column.heading)]
    throws = _find_throws(free, rest, dice)
    count = None if any(count in throw.used for throw in throws) else count
    rest = [column for column in rest if column is not count]
    if count and not (rest or throws) and all(np.ptp(column.whole) >= len(column.whole) - 1 for column in numberings):
        rest, count = [count], None  # the number of sixes in each throw, say
    if not rest:  # rolls, or the outcomes of a tally, may run 1 to 6 again and again
        rest = [column for column in numberings if np.ptp(column.whole) < min(20, len(column.whole) / 2)][-1:]
        numberings = [column for column in numberings if column not in rest]
    numbering = min(numberings, key=lambda column: share(np.diff(column.whole[:_SAMPLE]) != 1), default=None)
    restarting = [column for column in numberings if (np.diff(column.whole) < 0).any() and ROLL(column.heading)]
    return Roles(table, restarting[0] if restarting else numbering, throws, _results(rest, dice), count)


def _is_bare_grid(columns: list[Column]) -> bool:
    unnamed = not any(NAMES_A_RESULT(column.heading) or INDEX(column.heading) for column in columns[1:])
    return len(columns) >= 5 and len(columns[0].cells) <= _ENOUGH_TO_COMPARE and unnamed


def _counts_beyond_luck(column: Column, first: Column) -> bool:
    long_run = len(column.whole) >= 8 and starts_run(column.whole, len(column.whole))
    return long_run or (column is first and column.whole[0] <= 1)


def _find_throws(columns: list[Column], numeric: list[Column], dice: Dice | None) -> list[Throw]:
    headed = throw_by_headings(columns, dice)
    by_arithmetic = throws_by_arithmetic([column for column in numeric if not _is_flag(column)], dice)
    as_stated = headed and dice and len(headed.columns) == dice.count
    if len(by_arithmetic) > 1 or (by_arithmetic and not as_stated):
        return by_arithmetic
    if headed and by_arithmetic and by_arithmetic[0].columns == headed.columns:
        return by_arithmetic  # it knows the total, whatever its heading
    throw = headed or throw_in_one_cell(columns, numeric, dice)
    return [throw] if throw else []


def reach(column: Column) -> int | None:
    """Roughly how high a column goes, so that columns of unlike things can be told apart. None if it is too short."""
    if len(column.whole) < _ENOUGH_TO_COMPARE:
        return None
    rising = np.sort(column.whole[:_SAMPLE])
    stray = max(1, len(rising) // 25)
    return -1 if rising[stray] <= 0 else int(np.searchsorted([6, 12, 20], rising[-1 - stray]))


def determines(base: Floats, other: Floats) -> bool:
    """Whether `other` can be worked out from `base`, with enough repeats to show it."""
    known = np.isfinite(base[:_SAMPLE]) & np.isfinite(other[:_SAMPLE])
    base, other = base[:_SAMPLE][known], other[:_SAMPLE][known]
    kinds = len(np.unique(base))
    return len(base) >= kinds + 12 and bool(np.ptp(other)) and len(np.unique(base + 1j * other)) == kinds


def _is_numbering(column: Column, *, alone: bool) -> bool:
    values, steps = column.whole, np.diff(column.whole)
    from_the_start = values[0] in (0, 1) and bool((steps == 1).all())
    if len(values) < 5:
        blank_or_index = not column.heading or (INDEX(column.heading) and not _is_numbered(column.heading))
        if alone:
            return from_the_start and len(values) > 2 and bool(column.heading) and blank_or_index
        return (
            blank_or_index
            and bool((steps == 1).all())
            and (bool(column.heading) or len(values) > 2)
            and (from_the_start or values[0] > 6)
        )
    if not alone and INDEX(column.heading) and _counts_within_games(values[:_SAMPLE]):
        return True
    if len(values) < 10:
        return bool((steps == 1).all() or (steps == -1).all() or (len(values) >= 8 and (steps > 0).all()))
    counting = share(steps == 1)
    restarts = counting >= 0.5 and share((steps == 1) | (values[1:] == values.min())) >= 0.97
    return counting >= 0.8 or restarts or share(steps > 0) >= 0.95 or share(steps < 0) >= 0.95


def _counts_within_games(values: Floats) -> bool:
    """1, 1, 2, 3, 1, 2: each number is the next, or starts again."""
    goes_on = np.diff(values) == 1
    return bool(len(values) >= 7 and values[0] == 1 and goes_on.sum() > 1 and (goes_on | (values[1:] == 1)).all())


def _is_numbered(heading: str) -> bool:
    return any(word.isdigit() for word in tokens(heading))


def _is_never_rolls(heading: str) -> bool:
    return WAIT(heading) or (SCHOOLWORK(heading) and not (ROLL | DIE)(heading))


def _is_something_else(column: Column) -> bool:
    heading = column.heading
    if (THEORY | DERIVED | SIDES)(heading):
        return not (_TITLE(heading) and tokens(heading)[0] == "probability")
    if _is_numbered(heading) or RESULT(heading):
        return False
    if STUDENT(heading) and not ROLL(heading) and "nombre" not in tokens(heading):  # in French, a number
        return not are_people([heading])
    return (OTHER(heading) and not NAMES_A_RESULT(heading)) or "id" in tokens(heading)


def _is_a_peer(column: Column, others: list[Column]) -> bool:
    """Sam Day's column, or Class B's, among others that hold the same sort of values."""
    if (THEORY | DERIVED | SIDES)(column.heading) or sum(NAMES_A_RESULT(other.heading) for other in others) * 3 > len(
        others
    ):
        return False
    like = [
        other for other in others if reach(other) == reach(column) and np.ptp(column.whole) > np.ptp(other.whole) / 2
    ]
    return len(like) >= (1 if len(tokens(column.heading)) > 1 and reach(column) is not None else 2)


def _is_in_reach(column: Column, dice: Dice | None) -> bool:
    values = column.whole[:_SAMPLE]
    if dice and share_possible(values, dice) > 0.5:
        return True
    return share((values >= -20) & (values <= 100)) > 0.7


def _is_flag(column: Column) -> bool:
    values = column.whole[:_SAMPLE]
    return bool(values.min() == 0 and values.max() <= 1)


def _results(columns: list[Column], dice: Dice | None) -> list[Column]:
    """Drop each sort of column that is not rolls, as long as another column is left."""

    def keep(kept: list[Column]) -> list[Column]:
        return kept or columns

    columns = keep([column for column in columns if not _is_flag(column)])
    if any(column.whole[:_SAMPLE].min() > 0 for column in columns):  # then mostly zeros are points scored
        columns = [column for column in columns if share(column.whole[:_SAMPLE] == 0) < 0.5]
    if columns and not columns[0].cells.grid.random:
        columns = keep([column for column in columns if share(column.cells[:_SAMPLE].is_formula) < 0.5])
    if _is_bare_grid(columns):
        return columns
    columns = keep([column for column in columns if not counts_something(column.heading)])
    columns = keep(_numbered_rolls(columns))
    columns = keep([column for column in columns if not _is_label(column, columns)])
    columns = keep(_natural_rolls(columns))
    if len(columns) <= 12:
        columns = keep([column for column in columns if not _is_worked_out(column, columns)])
    named = [column for column in columns if NAMES_A_RESULT(column.heading)]
    if dice and dice.count == 1:
        columns = keep([c for c in columns if share_possible(c.whole, dice) > 0.5 or (c in named) == bool(named)])
    if named and len(named) * 2 >= len(columns) - 2:
        reaches = {reach(column) for column in named}
        columns = [c for c in columns if c in named or reach(c) in reaches or reach(c) is None]
    return columns


def _numbered_rolls(columns: list[Column]) -> list[Column]:
    """`Roll 1` to `Roll 20`, without the other questions of the form."""
    numbered = [column for column in columns if INDEX(column.heading) and _is_numbered(column.heading)]
    alike = len({stem(column.heading) for column in numbered}) == 1
    return numbered if alike and len(numbered) >= max(3, len(columns) * 2 / 3) else []


def _natural_rolls(columns: list[Column]) -> list[Column]:
    """What the die showed, without the total after a character's modifier."""
    rest = [column for column in columns if not RESULT(column.heading) or NATURAL(column.heading)]
    if len(columns) != 2 or len(rest) != 1 or not (NATURAL(rest[0].heading) or parse_dice(rest[0].heading)):
        return []
    return rest if reach(rest[0]) == 2 and rest[0].whole.max() <= 20 else []


def _is_label(column: Column, columns: list[Column]) -> bool:
    """A number that changes seldom or never, as a die's or a game's does. A student's column of sevens is not one."""
    values = column.whole
    if len(values) < 8 or len(columns) < 2:
        return False
    steps = np.diff(values)
    if not ((steps >= 0).all() or (steps <= 0).all() or (len(values) >= 20 and share(steps == 0) > 0.8)):
        return False
    if (GROUP | _ID)(column.heading) or not column.heading:
        return True
    headings = [other.heading for other in columns]
    shared = set.intersection(*({word for word in tokens(heading) if not word.isdigit()} for heading in headings))
    return not (are_people(headings) or shared or len(columns) > 3 or TOTAL(column.heading))


def _is_worked_out(column: Column, columns: list[Column]) -> bool:
    values = column.series.values
    for place, other in enumerate(columns):
        base = other.series.values
        if other is column or not determines(base, values):
            continue
        if np.array_equal(base, values, equal_nan=True) and are_people([column.heading, other.heading]):
            continue  # two students who hand in the same rolls stay two
        if not determines(values, base) or place < columns.index(column):
            return True
    return False
