"""Collect the cells that a format's reader finds, and make a grid of them."""

import datetime
import re
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rollbook.ingest.spreadsheet.cells import Floats, Grid, Ints, Kind, Mask
from rollbook.ingest.spreadsheet.cells.text import classify
from rollbook.ingest.spreadsheet.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, check_limit

RANDOM_FORMULA = re.compile(r"\bRAND(?:BETWEEN|ARRAY)?(?:\.NV)?\(", re.IGNORECASE)
UNSAVED = -1  # the text id of a formula that has no saved result
Bytes = NDArray[np.uint8]
Chunk = TypeVar("Chunk")
_MOST_DIGITS = 9


class Batch(NamedTuple):
    """Cells in any order. Each has a number or a text id; rows and columns count from 1."""

    rows: Ints
    columns: Ints
    numbers: Floats
    text_ids: Ints
    formulas: Mask
    struck: Mask


@dataclass
class GridBuilder:
    file: str
    sheet: str | None = None
    hidden: bool = False
    random: bool = False
    hidden_rows: list[int] = field(default_factory=list)
    _batches: list[Batch] = field(default_factory=list)
    _ids: dict[str, int] = field(default_factory=lambda: {"": 0})
    _size: int = 0

    def text_ids(self, texts: Iterable[str]) -> list[int]:
        ids = self._ids
        return [ids.setdefault(text, len(ids)) for text in texts]

    def add(self, batch: Batch) -> None:
        filled = (batch.text_ids != 0) | ~np.isnan(batch.numbers)
        self._batches.append(batch if filled.all() else Batch(*(part[filled] for part in batch)))
        self._size += int(filled.sum())
        check_limit(self._size, MOST_CELLS, "cells")
        check_limit(self._batches[-1].rows.max(initial=0), MOST_ROWS, "rows")
        check_limit(self._batches[-1].columns.max(initial=0), MOST_COLUMNS, "columns")

    def build(self) -> Grid:
        rows, row_place = _in_use([batch.rows for batch in self._batches])
        columns, column_place = _in_use([batch.columns for batch in self._batches])
        shape = (len(rows), len(columns))
        check_limit(shape[0] * shape[1], MOST_CELLS, "cells")
        numbers, ids = np.full(shape, np.nan), np.zeros(shape, np.int32)
        formulas, struck = np.zeros(shape, bool), np.zeros(shape, bool)
        while self._batches:
            batch = self._batches.pop()
            at = row_place[batch.rows] * shape[1] + column_place[batch.columns]
            numbers.ravel()[at], ids.ravel()[at] = batch.numbers, batch.text_ids
            formulas.ravel()[at[batch.formulas]] = struck.ravel()[at[batch.struck]] = True
        unsaved = ids == UNSAVED
        if formulas.any() and (numbers[formulas] == 0).all():  # what some programs save for every formula
            unsaved = formulas.copy()
        ids[unsaved], numbers[unsaved] = 0, np.nan
        texts = list(self._ids)
        kinds = _classify(numbers, ids, texts)
        kinds[unsaved] = Kind.UNSAVED
        return Grid(
            self.file, self.sheet, rows, columns, kinds, numbers, ids, texts, formulas, struck,
            self.hidden_rows, self.hidden, self.random,
        )  # fmt: skip


def one_ahead(chunks: Iterator[Chunk]) -> Generator[Chunk, None, None]:
    """Get the next chunk on another core, while this one is worked on."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, chunks, None)
        while (chunk := coming.result()) is not None:
            coming = reader.submit(next, chunks, None)
            yield chunk


def as_text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):
        return f"{value // datetime.timedelta(hours=1)}:{str(value)[-5:]}"
    return str(value).upper() if isinstance(value, bool) else str(value)


def whole_numbers(data: Bytes, starts: Ints, ends: Ints) -> Floats:
    """The value of each stretch of bytes that is plain digits with no leading zero; NaN for the rest."""
    lengths = ends - starts
    values = (data[starts] - np.uint8(ord("0"))).astype(np.int32)
    plain = (values <= 9) & (lengths > 0) & (lengths <= _MOST_DIGITS) & ((values > 0) | (lengths == 1))
    longer = np.flatnonzero(plain & (lengths > 1))
    place = 1
    while len(longer):
        digits = data[starts[longer] + place] - np.uint8(ord("0"))
        values[longer] = values[longer] * 10 + digits
        plain[longer[digits > 9]] = False
        place += 1
        longer = longer[(lengths[longer] > place) & (digits <= 9)]
    return np.where(plain, values, np.nan)


def _in_use(parts: list[Ints]) -> tuple[Ints, Ints]:
    """The numbers that occur, in order, and a table from each number to its place among them."""
    used = np.zeros(max((int(part.max(initial=0)) for part in parts), default=0) + 1, bool)
    for part in parts:
        used[part] = True
    return np.flatnonzero(used).astype(np.int32), np.cumsum(used) - 1


def _classify(numbers: Floats, ids: Ints, texts: list[str]) -> Bytes:
    """Each cell's kind. Numbers stored as text are added to `numbers`. Each different text is looked at once."""
    kinds = np.isfinite(numbers).view(np.uint8) * np.uint8(Kind.NUMBER)
    meanings = np.fromiter(map(classify, texts), dtype=[("kind", np.uint8), ("number", np.float64)], count=len(texts))
    has_text = ids > 0
    found = ids[has_text]
    kinds[has_text], numbers[has_text] = meanings["kind"][found], meanings["number"][found]
    return kinds
