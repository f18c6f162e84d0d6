"""CSV, TSV and plain text, read with pandas."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rollbook.decoding import decoded
from rollbook.ingest.spreadsheet.cells import Grid
from rollbook.ingest.spreadsheet.formats.builder import Batch, GridBuilder, one_ahead, whole_numbers
from rollbook.ingest.spreadsheet.formats.typed_lines import with_separators
from rollbook.ingest.spreadsheet.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS
from rollbook.workbooks.faults import UnreadableError, check_limit

_SEPARATORS = "\t;,|"
_SAMPLE, _SAMPLE_LINES = 64_000, 100
_CHUNK = 100_000  # cells
_WIDTH = 8  # bytes; a cell that fills them may be longer, and is read again as text
_ROW_END, _UNUSED = "\x1e", "\x1f"
_LAST_CELL = b'."'  # added to close any quotation mark that is still open
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# Tally marks, and a list of faces between other separators, would mislead the sniffer.
_TALLY_MARKS = r"(?:\|\||(?<![^\t;,\n])\|)[| ]*(?![^\t;,\n])"
_FACES = r"(?<=[\t;])\d+(?:(?:, \d+)+|(?:,\d+){2,})(?![^\t;\n])|(?<![^\n])\d+(?:, \d+)+(?=[\t;](?!\d))"
_DECLARED = re.compile(r'"?sep=([^\w\n"])"?[^\w\n]*(?=\n)', re.IGNORECASE)


def read_delimited(content: bytes, file: str, encoding: str | None, progress: Callable[[int], None]) -> Grid:
    _check_size(content)
    text, assumed = _decode(content, encoding)
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    text, separator = (text, declared[1]) if declared else with_separators(text)
    separator = separator or _sniff(text)
    if not separator.isascii():
        text, separator = text.replace(separator, "\t"), "\t"
    builder = GridBuilder(file)
    _add_cells(builder, text, separator, progress)
    return replace(builder.build(), assumed_western=assumed)


def _check_size(content: bytes) -> None:
    rows, marks = (
        content.count(b"\n"),
        max(content.count(mark) if mark in content else 0 for mark in _SEPARATORS.encode()),
    )
    check_limit(rows, MOST_ROWS, "rows")
    check_limit(rows + marks, MOST_CELLS, "cells")
    check_limit(marks // (rows + 1), MOST_COLUMNS, "columns")


def _decode(content: bytes, encoding: str | None) -> tuple[str, bool]:
    """The text with plain line ends, and whether Windows-1252 had to be assumed."""
    mend = "Save it as CSV UTF-8 or xlsx, or name its encoding, as in --encoding cp1251."
    match = None if encoding else decoded(content)
    try:
        text = content.decode(encoding) if encoding else "\0" if match is None else str(match)
    except UnicodeError:
        raise UnreadableError(f"This file is not {encoding} text.", mend) from None
    if _BINARY.search(text, 0, _SAMPLE):
        raise UnreadableError("This is not a spreadsheet, nor text that Rollbook can read.", mend)
    for old, new in [("\r\n", "\n"), ("\r", "\n"), *((mark, "\ufffd") for mark in ("\0", _ROW_END, _UNUSED))]:
        text = text.replace(old, new) if old[0] in text else text
    return text.removeprefix("\ufeff").removesuffix("\x1a"), match is not None and match.encoding == "cp1252"


def _sniff(text: str) -> str:
    # Lines of one cell say nothing, and a long list may have a table under it.
    lines = [line[:500] for line in text[:_SAMPLE].split("\n") if not set(_SEPARATORS).isdisjoint(line)]
    sample = "\n".join(lines[:_SAMPLE_LINES])
    sample = re.sub(f"{_TALLY_MARKS}|{_FACES}", "x", sample)
    if set(_SEPARATORS).intersection(sample) <= {","}:
        return ","
    from clevercsv import Sniffer

    dialect = Sniffer().sniff(sample, delimiters=_SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _add_cells(builder: GridBuilder, text: str, separator: str, progress: Callable[[int], None]) -> None:
    """pandas is given the file as one long column, in which a cell of its own ends each row.

    So rows may be of any length, and a million columns cost no more than a million rows.
    """
    line_end = (separator + _ROW_END + separator).encode()
    lines = text.encode(errors="replace").replace(b"\n", line_end)
    column = b"".join([separator.encode(), lines, line_end, _LAST_CELL])
    del lines
    as_texts = enumerate(_chunks(column, separator, object))  # read only as far as there are words
    row, last_end = 1, 0  # the row being read, and where the one before it ended, counted from this chunk's start
    for number, cells in enumerate(_chunks(column, separator, f"S{_WIDTH}")):
        data = cells.view(np.uint8)
        first = data[::_WIDTH].copy()
        is_end = first == ord(_ROW_END)
        ends = np.concatenate([[last_end], np.flatnonzero(is_end)], dtype=np.int32)
        filled = np.flatnonzero(~is_end & (first > 0))
        down = np.cumsum(is_end, dtype=np.int32)[filled]
        lengths = np.bitwise_count((data > 0).view(np.uint64))[filled] % _WIDTH  # ten times as fast as str_len
        numbers = whole_numbers(data, starts := filled * _WIDTH, starts + lengths)
        ids, no = np.zeros(len(filled), np.int32), np.zeros(len(filled), bool)
        words = np.flatnonzero(np.isnan(numbers))
        if len(words := words[cells[filled[words]] != _LAST_CELL]):
            which, texts = pd.factorize(next(chunk for at, chunk in as_texts if at == number)[filled[words]])
            for at in (at for at, found in enumerate(texts) if _ROW_END in found):
                texts[at] = _with_line_breaks(texts[at], separator, row + down[words[which == at][0]])
            ids[words] = np.array(builder.text_ids(texts))[which]
        builder.add(Batch(row + down, filled.astype(np.int32) - ends[down], numbers, ids, no, no))
        progress(row + int(down.max(initial=0)))
        row, last_end = row + len(ends) - 1, int(ends[-1]) - len(cells)


def _chunks(column: bytes, separator: str, dtype: Any) -> Iterator[NDArray[Any]]:
    reader = pd.read_csv(
        io.BytesIO(column),
        sep=_UNUSED,
        lineterminator=separator,
        names=["cell"],
        dtype=dtype,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=column.find(b'"') < len(column) - 1 and b' "' in column,
        chunksize=_CHUNK,
        low_memory=False,
    )
    with reader, closing(one_ahead(reader)) as chunks:  # its thread ends before the reader is closed
        yield from (np.ascontiguousarray(chunk["cell"], dtype) for chunk in chunks)


def _with_line_breaks(quoted: str, separator: str, row: int) -> str:
    """A stray quotation mark, or one that means "ditto", would swallow the rows below it."""
    text = quoted.replace(separator + _ROW_END + separator, "\n")
    if text.endswith("\n.") or text.startswith(separator) or re.match(f"\n.*{re.escape(separator)}$", text, re.DOTALL):
        raise UnreadableError(f'A quotation mark (") on line {row} is never closed.', "Remove it or close it.")
    return text
