"""CSV, TSV and plain text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import compress, islice
from pathlib import Path

import numpy as np

from rollbook.decoding import decoded
from rollbook.ingest.spreadsheet.cells.grid import Grid
from rollbook.ingest.spreadsheet.formats.builder import Batch, GridBuilder, slices, whole_numbers
from rollbook.ingest.spreadsheet.formats.typed_lines import with_separators
from rollbook.ingest.spreadsheet.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, UnreadableError, check_limit

_SEPARATORS = "\t;,|"  # rarest in ordinary text first, which breaks ties
_CELL_END, _ROW_END = "\x1f", "\x1e"
_SAMPLE = 64_000
_SAMPLE_LINES = 400
_CHUNK = 500_000  # small enough to stay in the processor's cache
_CHUNK_ROWS = 20_000
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_DECLARED = re.compile(r'"?sep=([^\w\n])"?[^\w\n]*(?=\n)', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
_SPACED_NUMBERS = re.compile(r" *\S+( +-?[0-9][0-9.]*%?)+ *")


def read_delimited(path: Path, encoding: str | None, progress: Callable[[int], None]) -> Grid:
    _check_size(path)
    text, assumed = _decode(path.read_bytes(), encoding)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    text, separator = (text, declared[1]) if declared else with_separators(text)
    separator = separator or _find_separator(text)
    builder, rows = GridBuilder(path.name), 0
    for chunk, cell_end, row_end in _chunks(text, separator):
        rows = _add_rows(builder, chunk.encode(errors="replace"), ord(cell_end), ord(row_end), rows)
        progress(rows)
    return replace(builder.build(), assumed_western=assumed)


def _check_size(path: Path) -> None:
    """Refuse a huge file without holding it in memory."""
    seen = np.zeros(1 + len(_SEPARATORS), np.int64)
    with path.open("rb") as file:
        while block := file.read(_CHUNK):
            data = np.frombuffer(block, np.uint8)
            seen += [np.count_nonzero(data == ord(mark)) for mark in "\n" + _SEPARATORS]
            check_limit(seen[0], MOST_ROWS, "rows")
            check_limit(seen[0] + seen[1:].max(), MOST_CELLS, "cells")
    check_limit(seen[1:].max() // (seen[0] + 1), MOST_COLUMNS, "columns")


def _decode(data: bytes, encoding: str | None) -> tuple[str, bool]:
    """The text, and whether Windows-1252 had to be assumed."""
    match = None
    mend = "Save it as CSV UTF-8 or xlsx, or name its encoding, as in --encoding cp1251."
    if encoding:
        try:
            text = data.decode(encoding)
        except UnicodeError:
            raise UnreadableError(f"This file is not {encoding} text.", mend) from None
    else:
        text = "\0" if (match := decoded(data)) is None else str(match)
    if _BINARY.search(text, 0, _SAMPLE):
        raise UnreadableError("This is not a spreadsheet, nor text that Rollbook can read.", mend)
    return text.removeprefix("\ufeff").removesuffix("\x1a"), match is not None and match.encoding == "cp1252"


def _find_separator(text: str) -> str:
    """The rarest mark that nearly as many lines have as any other. A title or a pair such as `3,4` may hold another."""
    sample = [
        line
        for line in _QUOTED.sub("q", text[:_SAMPLE]).split("\n")[:_SAMPLE_LINES]
        if line.strip() and line[:2] != "# "
    ]
    lines = [line for line in sample if re.search("[0-9]", line)] or sample
    sizes = [len(re.findall("[0-9]+", line)) or 1 for line in lines]  # so that titles weigh little
    found = {mark: sum(compress(sizes, (mark in line for line in lines))) for mark in _SEPARATORS}
    most = max(found.values())
    best = next(mark for mark in _SEPARATORS if found[mark] >= 0.75 * most)
    for mark in ":=":  # "Roll 1: 7" and "3 + 4 = 7"
        if most * 2 < sum(sizes) and sum(bool(re.search(f"{mark} +[0-9]+ *$", line)) for line in lines) > max(
            2, len(lines) / 2
        ):
            return mark
    spaced = sum(compress(sizes, (_SPACED_NUMBERS.fullmatch(line) and best not in line for line in lines)))
    if spaced > max(most, sum(sizes) / 2):
        return " "
    first = next((number for number, line in enumerate(sample) if best in line), 0)
    if first and re.search(r",\S", sample[first - 1]) and found[","] >= found[best]:
        return ","  # the headings have commas, so the other marks are inside cells
    return "," if not most or (best == "|" and most * 2 < sum(sizes)) else best


def _chunks(text: str, separator: str) -> Iterator[tuple[str, str, str]]:
    """Whole rows with no quoting left in them, each with the marks that end its cells and rows."""
    if separator != " " and separator.isascii() and '"' not in text:
        start = 0
        while start < len(text):
            end = text.find("\n", start + _CHUNK) + 1 or len(text)
            yield text[start:end].removesuffix("\n") + "\n", separator, "\n"
            start = end
        return
    rows = _spaced_rows(text) if separator == " " else _quoted_rows(text, separator)
    while joined := [_CELL_END.join(row) for row in islice(rows, _CHUNK_ROWS)]:
        yield _ROW_END.join(joined) + _ROW_END, _CELL_END, _ROW_END


def _quoted_rows(text: str, separator: str) -> Iterator[list[str]]:
    # A quotation mark that never closes would swallow the rows below it. This last row shows whether one did.
    reader = csv.reader(io.StringIO(text + "\n."), delimiter=separator, skipinitialspace=True)
    line, last = 0, None
    try:
        for row in reader:
            if last is not None:
                yield last
                line += 1
            last = row
    except csv.Error:
        line += 1
    if last != ["."]:
        raise UnreadableError(f'A quotation mark (") on line {line + 1} is never closed.', "Remove it or close it.")


def _spaced_rows(text: str) -> Iterator[list[str]]:
    """Lines split at spaces. A line of words is split only if it has as many as the numbers below it."""
    usual = Counter(len(line.split()) for line in text[:_SAMPLE].split("\n") if _SPACED_NUMBERS.fullmatch(line))
    width = max(usual, key=lambda cells: cells * usual[cells], default=1)
    for line in io.StringIO(text):
        cells = [cell.strip('"') for cell in line.split()]
        if len(cells) == width - 1 and line.count('"') == 2 * len(cells):
            cells = ["", *cells]  # R's write.table gives the row names no heading
        if len(cells) != width and re.search(r"[^\W\d]", line):
            cells = re.findall(r"\S+(?: [0-9]\b)?", line)  # "Die 1 Die 2 Total"
            cells = cells if len(cells) == width else _title_or_row(line)
        yield cells


def _title_or_row(line: str) -> list[str]:
    cells = line.split()
    return cells if sum(cell.isdigit() for cell in cells) > max(2, len(cells) / 2) else [line.strip()]


def _add_rows(builder: GridBuilder, chunk: bytes, cell_end: int, row_end: int, rows_before: int) -> int:
    """Add every cell of the chunk at once. Only cells that are not plain whole numbers pass through Python."""
    data = np.frombuffer(chunk, np.uint8)
    ends = np.flatnonzero((data == cell_end) | (data == row_end))
    starts = np.concatenate([[0], ends[:-1] + 1])
    widths = np.diff(np.flatnonzero(data[ends] == row_end), prepend=-1)
    check_limit(rows_before + len(widths), MOST_ROWS + 1, "rows")
    check_limit(widths.max(), MOST_COLUMNS, "columns")
    rows = np.repeat(np.arange(1, len(widths) + 1, dtype=np.int32) + np.int32(rows_before), widths)
    columns = np.arange(1, len(ends) + 1) - np.repeat(np.cumsum(widths) - widths, widths)
    numbers = whole_numbers(data, starts, ends)
    ids = np.zeros(len(ends), np.int32)
    other = np.flatnonzero(np.isnan(numbers) & (ends > starts))
    ids[other] = builder.text_ids(map(bytes.decode, slices(chunk, starts[other], ends[other])))
    builder.add(Batch(rows, columns.astype(np.int32), numbers, ids, np.zeros(len(ends), bool)))
    return rows_before + len(widths)
