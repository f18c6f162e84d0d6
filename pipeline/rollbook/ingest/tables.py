"""A program's table as a CSV, so that the one reader checks it and the one import stores it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from pandas.api.types import is_integer_dtype, is_list_like, is_number, is_numeric_dtype

from rollbook.errors import UsageError
from rollbook.ingest.own_files.export import export_as_csv
from rollbook.ingest.spreadsheet.cells import words
from rollbook.ingest.spreadsheet.limits import MOST_CELLS
from rollbook.ingest.table_counts import COUNT, NUMBERING, SIZES, Counting

_WORKED_OUT = words.THEORY | words.DERIVED | words.Words("share shares prop fraction frac")
_COUNTED = words.COUNT | words.Words("n")
_GROUP_OUTCOME_COUNT = 3


def as_csv(data: Any, counting: Counting) -> bytes:
    if isinstance(data, Mapping):
        if not data or not all(map(is_list_like, data.values())):
            labels = pd.Index(list(data), dtype=object)
            return _tally(pd.Series(list(data.values()), labels, dtype=object), counting)
        data = pd.DataFrame({name: pd.Series(list(rolls)) for name, rolls in data.items()})
    if not isinstance(data, pd.DataFrame | pd.Series):
        raise UsageError(f"A table must be a pandas DataFrame or Series, not a {type(data).__name__}.")
    if not 0 < data.size <= MOST_CELLS:
        raise UsageError(f"The table has {data.size:,} cells. It needs from 1 to {MOST_CELLS:,}.")
    if isinstance(data, pd.DataFrame) and data.columns.nlevels > 1:
        raise UsageError("The table has several levels of column names. Give it one level.")
    if (values := _labelled_values(data, counting)) is not None and counting.is_counts(values):
        return _tally(values, counting)
    if isinstance(data, pd.Series):
        data = data.to_frame(data.name if isinstance(data.name, str) and data.name != COUNT else "")
    return _written(_in_order(data))


def _labelled_values(data: "pd.DataFrame | pd.Series[Any]", counting: Counting) -> "pd.Series[Any] | None":
    """The table as a Series, if it has a shape in which pandas gives counts."""
    if isinstance(data, pd.Series):
        return data
    if data.shape[1] == 1:
        return data.iloc[:, 0]
    if not data.columns.is_unique:
        return None
    if (values := _row_for_each_count(data)) is not None:
        is_one_tally = values.index.nlevels == 1 and not counting.trials  # the reader works out its dice
        return values if counting.could_be_counts(values) and not is_one_tally else None
    if _has_outcomes_across(data, counting):
        rows = data.iloc[0] if len(data) == 1 else data.set_axis([f"row {n + 1}" for n in range(len(data))]).stack()
        return pd.Series(rows).dropna().rename(None)
    return None


def _row_for_each_count(table: pd.DataFrame) -> "pd.Series[Any] | None":
    """The column that may be counts, labelled by the others, as it was before `reset_index()`."""
    headings = [each for each in table.columns if not _WORKED_OUT(str(each))]
    counts = [each for each in headings if each in SIZES or _COUNTED(str(each))]
    if not counts and len(headings) == _GROUP_OUTCOME_COUNT and not _has_row_labels(table):
        group, outcome, last = headings
        if not is_numeric_dtype(table[group]) and table[group].duplicated().any() and not words.INDEX(str(outcome)):
            counts = [last]
    keys = [each for each in headings if each not in counts]
    if len(counts) != 1 or not keys or not all(isinstance(key, str) for key in keys):
        return None
    if sum(2 * table[key].nunique() > len(table) for key in keys) > 1:  # groups repeat, and only outcomes need not
        return None
    return table.set_index(keys, append=_has_row_labels(table))[counts[0]]


def _has_outcomes_across(table: pd.DataFrame, counting: Counting) -> bool:
    """With row labels, the reader sees for itself that the first row is a heading."""
    rows, columns = table.shape
    return (
        not _has_row_labels(table)
        and all(map(is_number, table.columns))
        and not table.columns.equals(pd.RangeIndex(columns))
        and (rows == 1 or any(2 * columns > dice.limits[1] - dice.limits[0] + 1 for dice in counting.trials))
    )


def _tally(counts: "pd.Series[Any]", counting: Counting) -> bytes:
    if counting.is_by_faces(counts.index):
        dice = counting.dice()
        if not (groups := counts.index.names[: -dice.count]):  # the reader keeps the faces
            faces = [f"Die {number}" for number in range(1, dice.count + 1)]
            return counts.rename_axis(faces).to_frame(COUNT).to_csv().encode("utf-8-sig")
        labels = [(*key[: len(groups)], dice.value(dice.total_of(key[len(groups) :]))) for key in counts.index]
        counts = counts.set_axis(pd.MultiIndex.from_tuples(labels, names=[*groups, None]))
    return export_as_csv(counting.sessions(counts))


def _in_order(table: pd.DataFrame) -> pd.DataFrame:
    """Rows that were sorted or shuffled, by their trials' numbers again. Out of order, those would pass for rolls."""
    numbering = [each for each in table.columns if str(each).casefold() in NUMBERING.members]
    if len(numbering) != 1 or not table.columns.is_unique or not is_integer_dtype(numbers := table[numbering[0]]):
        return table
    groups = [each for each in table.columns if words.STUDENT(str(each)) and each not in numbering]
    is_run = 2 * numbers.nunique() > numbers.max() - numbers.min()
    if table.shape[1] == len(groups) + 1 or not is_run or table.duplicated([*groups, *numbering]).any():
        return table
    steps = table.groupby(groups, observed=True)[numbering[0]].diff() if groups else numbers.diff()
    return table.sort_values([*groups, *numbering]) if (steps < 0).any() else table


def _written(table: pd.DataFrame) -> bytes:
    has_row_labels = _has_row_labels(table)
    width = table.shape[1]
    could_head_a_tally = has_row_labels and width > 1 and not table.columns.equals(pd.RangeIndex(width))
    if all(map(is_number, table.columns)) and not could_head_a_tally:  # they would pass for rolls
        table = table.set_axis([""] * width, axis="columns")
    has_headings = any(table.columns) or any(table.index.names)
    return table.to_csv(index=has_row_labels, header=has_headings).encode("utf-8-sig")


def _has_row_labels(table: pd.DataFrame) -> bool:
    """Whether the index could hold names. Unnamed numbers are what is left of the rows' numbers."""
    index = table.index
    return not isinstance(index, pd.DatetimeIndex) and (any(index.names) or not is_integer_dtype(index))
