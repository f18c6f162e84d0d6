"""A program's table as a CSV, so that the one reader checks it and the one import stores it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import pandas as pd

from rollbook.dice import Dice
from rollbook.errors import DataError, Problem, UsageError
from rollbook.ingest.own_files.export import export_as_csv
from rollbook.ingest.spreadsheet.limits import MOST_CELLS
from rollbook.rolls import MOST_TALLIED, Rolls, RollSession


def as_csv(data: Any, name: str, trials: Sequence[Dice]) -> bytes:
    """`trials` are what the data may be rolls of, as far as that is known."""
    if isinstance(data, Mapping) or (isinstance(data, pd.Series) and data.name == "count"):  # from value_counts()
        return export_as_csv([RollSession(name, _tally(data, name, trials), "spreadsheet")])
    if not isinstance(data, pd.DataFrame | pd.Series):
        raise UsageError(f"A table must be a pandas DataFrame or Series, not a {type(data).__name__}.")
    if not 0 < data.size <= MOST_CELLS:
        raise UsageError(f"The table has {data.size:,} cells. It needs from 1 to {MOST_CELLS:,}.")
    table = data.to_frame(data.name or "") if isinstance(data, pd.Series) else data
    if table.columns.nlevels > 1:
        raise UsageError("The table has several levels of column names. Give it one level.")
    if table.columns.equals(pd.RangeIndex(table.shape[1])):  # the 0, 1, 2 of unnamed columns would pass for rolls
        table = table.set_axis([""] * table.shape[1], axis="columns")
    has_headings = any(table.columns) or any(table.index.names)
    return table.to_csv(index=_index_may_matter(table, trials), header=has_headings).encode("utf-8-sig")


def _tally(counts: Any, name: str, trials: Sequence[Dice]) -> Rolls:
    if len(trials) != 1:
        example = trials[0] if trials else "d6"
        raise UsageError(f'Counts do not say what was rolled. Name the dice, as in dice="{example}".')
    (dice,) = trials
    if dice.shape == "decay":
        raise UsageError("A decay cannot be given as counts. Give a Series of the dice left after each throw.")
    tally: Counter[int] = Counter()
    for outcome, count in counts.items():
        if (total := dice.total_named(str(outcome))) is None:
            what = f"{outcome!s:.40} is not a possible {dice.word} of {dice}, which gives {dice.possible}."
            raise DataError([Problem(what, "Correct it, or name other dice.", name)])
        if not (isinstance(count, Real) and 0 <= float(count) <= MOST_TALLIED and float(count).is_integer()):
            what = f"The count of {outcome} is {count!s:.40}, and not a whole number from 0 to {MOST_TALLIED:,}."
            raise DataError([Problem(what, "For lists of rolls, give a DataFrame or a Series.", name)])
        tally[total] += int(float(count))
    if not tally.total():
        raise DataError([Problem("These counts hold no rolls.", "Give each outcome with how often it came up.", name)])
    return Rolls.from_tally(dice, tally)


def _index_may_matter(table: pd.DataFrame, trials: Sequence[Dice]) -> bool:
    """Whether it could hold names, or a tally's outcomes. The reader then proves which, or asks."""
    index = table.index
    if any(index.names) or not pd.api.types.is_integer_dtype(index):
        return not isinstance(index, pd.DatetimeIndex)
    if table.shape[1] > 1 or not index.is_unique:
        return False
    return any(all(map(dice.gives, index)) for dice in trials or [Dice.parse("d100")])
