"""Read a worksheet's XML a megabyte at a time, with array operations.

No library gives values, formulas and hidden rows in one pass, in memory that a stray far cell cannot blow up.
This reads XML as spreadsheet programs spell it. Any other spelling raises `UnusualXmlError`, and goes to openpyxl.
"""

import html
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import IO

import numpy as np

from rollbook.ingest.spreadsheet.cells.grid import Floats, Ints, Mask
from rollbook.ingest.spreadsheet.formats.builder import (
    UNSAVED,
    Batch,
    Bytes,
    GridBuilder,
    as_text,
    slices,
    whole_numbers,
)
from rollbook.ingest.spreadsheet.limits import MOST_ROWS, UnreadableError, check_limit

RANDOM_FORMULA = re.compile(r"\bRAND(?:BETWEEN|ARRAY)?\(")
_CHUNK = 1 << 19
_LONGEST_ROW = 20_000_000
_PADDING = b"<" + b" " * 32  # lets every look-ahead stay inside the chunk
_HIDDEN_ROW = re.compile(rb'<row r="([0-9]+)"[^>]*? hidden="(?:1|true)"')
_RUN_OF_TEXT = re.compile(rb"<t(?: [^>]*)?>([^<]*)</t>")
_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")
_LAST_DAY = 2_958_000  # serial numbers beyond are past the year 9999


class UnusualXmlError(Exception):
    """The XML may be valid, but is not spelled in the usual way."""


@dataclass(frozen=True)
class Lookups:
    """What a sheet's cells refer to in the rest of the workbook."""

    strings: list[str]
    date_styles: list[int]
    day_zero: datetime


def unescape(text: str) -> str:
    """Undo Excel's own spelling of control characters."""
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


def scan_sheet(xml: IO[bytes], lookups: Lookups, builder: GridBuilder, progress: Callable[[int], None]) -> None:
    for chunk in _one_ahead(_whole_rows(xml)):
        if b'hidden="1' in chunk or b'hidden="t' in chunk:
            builder.hidden_rows += map(int, _HIDDEN_ROW.findall(chunk))
        batch = _Chunk(chunk + _PADDING, lookups, builder).cells()
        if batch.formulas.any() and not builder.random and b"RAND" in chunk:
            builder.random = bool(RANDOM_FORMULA.search(chunk.decode()))
        builder.add(batch)
        progress(int(batch.rows.max(initial=0)))


def _one_ahead(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Unpack the next chunk on another core, while this one is read."""
    with ThreadPoolExecutor(1) as unpacker:
        coming = unpacker.submit(next, chunks, None)
        while (chunk := coming.result()) is not None:
            coming = unpacker.submit(next, chunks, None)
            yield chunk


def _whole_rows(xml: IO[bytes]) -> Iterator[bytes]:
    head, opening, rest = xml.read(_CHUNK).partition(b"<sheetData")
    if not opening or not re.match(rb"(?i)(?![^>]*encoding=.(?!utf-8))", head):
        raise UnusualXmlError
    while more := xml.read(_CHUNK):
        rows, closing, rest = (rest + more).rpartition(b"</row>")
        if closing:
            yield rows
        elif len(rest) > _LONGEST_ROW:
            if b"</sheetData>" not in rest:
                raise UnreadableError("A row of this workbook is too long to read.", "Save the rolls as CSV.")
            break
    rows, closing, _ = rest.partition(b"</sheetData>")
    if not closing and not rest.startswith(b"/>"):
        raise UnusualXmlError
    yield rows if closing else b""


class _Chunk:
    """Whole rows of `<c r="B7" s="2" t="s"><f>...</f><v>12</v></c>`, in which all but `r` may be missing."""

    def __init__(self, xml: bytes, lookups: Lookups, builder: GridBuilder) -> None:
        self.xml, self.lookups, self.builder = xml, lookups, builder
        self.data: Bytes = np.frombuffer(xml, np.uint8)
        self.tags = np.flatnonzero(self.data == ord("<"))
        self.initials = self.data[self.tags + 1]
        if ((self.initials == ord("!")) | (self.initials == ord("?"))).any():
            raise UnusualXmlError
        cells = np.flatnonzero(self.initials == ord("c"))
        self.cell_tags = cells[self.data[self.tags[cells] + 2] < ord("A")]  # not <color> or <charset>

    def cells(self) -> Batch:
        rows, columns, after = self._addresses()
        styles, types = self._style_and_type(after)
        formulas = self.initials[self.cell_tags + 1] == ord("f")
        starts, ends = self._values(formulas)
        numbers = whole_numbers(self.data, starts, ends)
        ids = np.zeros(len(rows), np.int32)
        filled = ends > starts

        decimal = np.flatnonzero(filled & (types == ord("n")) & np.isnan(numbers))
        numbers[decimal] = list(map(float, slices(self.xml, starts[decimal], ends[decimal])))
        if self.lookups.date_styles:
            dated = (types == ord("n")) & np.isin(styles, self.lookups.date_styles)
            self._look_up(dated & (numbers >= 0) & (numbers < _LAST_DAY), self._date, numbers, ids)
        self._look_up(filled & (types == ord("s")), lambda index: self.lookups.strings[int(index)], numbers, ids)
        self._look_up(filled & (types == ord("b")), lambda flag: as_text(bool(flag)), numbers, ids)

        written = np.flatnonzero(filled & np.isin(types, list(b"red")))
        ids[written] = self.builder.text_ids(map(_decode, slices(self.xml, starts[written], ends[written])))
        numbers[written] = np.nan
        inline = np.flatnonzero(types == ord("i"))
        ids[inline] = self.builder.text_ids(self._inline_texts(inline))
        ids[formulas & ~filled & (types == ord("n"))] = UNSAVED
        return Batch(rows, columns, numbers, ids, formulas)

    def _addresses(self) -> tuple[Ints, Ints, Ints]:
        """Each cell's row and column, and where its next attribute would start."""
        at = self.tags[self.cell_tags]
        if not self._spells(at + 2, b' r="').all():
            raise UnusualXmlError
        columns, at = self._read_digits(at + 6, first="A", base=26, least=1, most=3)
        rows, at = self._read_digits(at, first="0", base=10, least=0, most=8)
        if not ((self.data[at] == ord('"')) & (rows > 0) & (columns > 0)).all():
            raise UnusualXmlError
        check_limit(int(rows.max(initial=0)), MOST_ROWS, "rows")
        return rows, columns, at + 1

    def _style_and_type(self, at: Ints) -> tuple[Ints, Bytes]:
        """Each cell's style, and a letter for its type: the first, except that `str` gives `r`."""
        styles, types = np.zeros(len(at), np.int32), np.full(len(at), ord("n"), np.uint8)
        left = np.arange(len(at))
        while (more := self.data[at] == ord(" ")).any():
            left, at = left[more], at[more]
            styled, typed = self._spells(at + 1, b's="'), self._spells(at + 1, b't="')
            styles[left[styled]], _ = self._read_digits(at[styled] + 4, first="0", base=10, least=0, most=8)
            letter = at[typed] + 4
            types[left[typed]] = np.where(self.data[letter + 1] == ord("t"), ord("r"), self.data[letter])
            closing = (self.data[at + 1] == ord("/")) | (self.data[at + 1] == ord(">"))
            if not (styled | typed | closing).all():
                raise UnusualXmlError
            left, at = left[~closing], self._next(ord('"'), at[~closing] + 5, most=12) + 1
        if not ((self.data[at] == ord(">")) | (self.data[at] == ord("/"))).all():
            raise UnusualXmlError
        return styles, types

    def _values(self, formulas: Mask) -> tuple[Ints, Ints]:
        """Where the text of each cell's `<v>` starts and ends. A cell with none gets an empty stretch."""
        tag = self.cell_tags + 1
        tag[formulas] += 1 + (self.data[self.tags[tag[formulas] + 1] + 2] == ord("f"))  # past <f/> or <f></f>
        has_value = self.initials[tag] == ord("v")
        starts = self.tags[tag] + 3
        after_name = self.data[starts - 1]
        if (has_value & (after_name == ord(" ")) & (self.data[starts] != ord("/"))).any():
            raise UnusualXmlError
        return starts, np.where(has_value & (after_name == ord(">")), self.tags.take(tag + 1, mode="clip"), starts)

    def _inline_texts(self, cells: Ints) -> list[str]:
        bounds = np.append(self.tags[self.cell_tags], len(self.xml))
        contents = slices(self.xml, bounds[cells], bounds[cells + 1])
        return [_decode(b"".join(_RUN_OF_TEXT.findall(content.partition(b"<rPh")[0]))) for content in contents]

    def _look_up(self, cells: Mask, text_of: Callable[[float], str], numbers: Floats, ids: Ints) -> None:
        """Turn numbers that stand for text into that text."""
        if cells.any():
            distinct, which = np.unique(numbers[cells], return_inverse=True)
            ids[cells] = np.array(self.builder.text_ids(map(text_of, distinct.tolist())))[which]
            numbers[cells] = np.nan

    def _date(self, days: float) -> str:
        moment = self.lookups.day_zero + timedelta(seconds=round(days * 86_400))
        return as_text(moment.time() if days < 1 else moment)

    def _spells(self, at: Ints, word: bytes) -> Mask:
        """Whether the word, of at most four bytes, starts at each place."""
        fours = np.ndarray((len(self.xml) - 3,), "<u4", self.xml, strides=(1,))
        return np.asarray(fours[at] & np.uint32(256 ** len(word) - 1) == int.from_bytes(word, "little"))

    def _read_digits(self, at: Ints, *, first: str, base: int, least: int, most: int) -> tuple[Ints, Ints]:
        """The number written at each place, and where it ends. `first` is the digit worth `least`."""
        values = np.zeros(len(at), np.int32)
        for _ in range(most):
            digits = self.data[at] - np.uint8(ord(first))
            more = digits < base
            if more.all():
                values, at = values * base + digits + least, at + 1
            elif more.any():
                values, at = np.where(more, values * base + digits + least, values), at + more
            else:
                break
        return values, at

    def _next(self, byte: int, at: Ints, most: int) -> Ints:
        for _ in range(most):
            short = self.data[at] != byte
            if not short.any():
                return at
            at = at + short
        raise UnusualXmlError


def _decode(xml_text: bytes) -> str:
    return unescape(html.unescape(xml_text.decode()))
