"""Read a very large xlsx sheet's XML half a megabyte at a time, with array operations, many times as fast as openpyxl.

This reads XML as spreadsheet programs spell it. Any other spelling raises `UnusualXmlError`.
"""

import html
import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np

from rollbook.ingest.spreadsheet.cells import Floats, Grid, Ints, Mask
from rollbook.ingest.spreadsheet.formats.builder import (
    RANDOM_FORMULA,
    UNSAVED,
    Batch,
    Bytes,
    GridBuilder,
    as_text,
    one_ahead,
    whole_numbers,
)
from rollbook.ingest.spreadsheet.limits import MOST_ROWS
from rollbook.workbooks.faults import DamagedError, UnreadableError, check_limit, parsed
from rollbook.workbooks.model import Style, as_shown, date_parts
from rollbook.workbooks.xlsx import BUILT_IN_FORMATS, Xlsx, unescape

_CHUNK = 1 << 19
_LONGEST_ROW = 20_000_000
_PADDING = b"<" + b" " * 32 + b"<  <  "  # lets every look-ahead stay inside the chunk
_HIDDEN_ROW = re.compile(rb'<row r="([0-9]+)"[^>]*? hidden="(?:1|true)"')
_RUN_OF_TEXT = re.compile(rb"<t(?: [^>]*)?>([^<]*)</t>")


class UnusualXmlError(DamagedError):
    """The XML may be valid, but is not spelled in the usual way."""


class Scanner:
    def __init__(self, book: Xlsx) -> None:
        self.book = book

    def scan(self, builder: GridBuilder, progress: Callable[[int], None]) -> Grid:
        part = self.book.sheet_parts[str(builder.sheet)]
        self._refuse_too_many_rows(part)
        for chunk in one_ahead(_whole_rows(self.book.package.blocks(part, _CHUNK))):
            if b'hidden="1' in chunk or b'hidden="t' in chunk:
                builder.hidden_rows += map(int, _HIDDEN_ROW.findall(chunk))
            batch = _Chunk(chunk + _PADDING, self, builder).cells()
            if batch.formulas.any() and not builder.random and b"RAND" in chunk.upper():
                builder.random = bool(RANDOM_FORMULA.search(chunk.decode(errors="replace")))
            builder.add(batch)
            progress(int(batch.rows.max(initial=0)))
        return builder.build()

    def _refuse_too_many_rows(self, part: str) -> None:
        """Counting tags reaches the limit far sooner than reading cells does. The first rows show if it is worth it."""
        size, rows = self.book.package.sizes.get(part, 0), 0
        for number, block in enumerate(self.book.package.blocks(part, _CHUNK), 1):
            rows += block.count(b"row>")
            check_limit(rows, MOST_ROWS, "rows")
            if rows * size <= MOST_ROWS * number * _CHUNK:
                return

    @cached_property
    def strings(self) -> list[str]:
        strings, part = [], self.book.parts.get("sharedStrings")
        for _, element in self.book.package.events(part) if part else ():
            if element.tag.endswith("}si"):
                runs = (run for child in element if not child.tag.endswith("}rPh") for run in child.iter())
                strings.append(unescape("".join(run.text or "" for run in runs if run.tag.endswith("}t"))))
                element.clear()
        return strings

    @cached_property
    def styles(self) -> list[Style]:
        if "styles" not in self.book.parts:
            return []
        tree = self.book.package.tree(self.book.parts["styles"])
        shown: dict[str | None, str] = {str(number): code for number, code in BUILT_IN_FORMATS.items()}
        shown |= {own.get("numFmtId"): own.get("formatCode", "") for own in tree.iterfind("{*}numFmts/*")}
        fonts = enumerate(tree.iterfind("{*}fonts/*"))
        lines = ((str(number), line) for number, font in fonts for line in font.iterfind("{*}strike"))
        struck = {number for number, line in lines if line.get("val") not in ("0", "false")}
        used = tree.iterfind("{*}cellXfs/*")
        return [Style(shown.get(style.get("numFmtId"), ""), style.get("fontId") in struck) for style in used]


def _whole_rows(blocks: Iterator[bytes]) -> Iterator[bytes]:
    head, opening, rest = next(blocks, b"").partition(b"<sheetData")
    if not opening or not re.match(rb"(?i)(?![^>]*encoding=.(?!utf-8))", head):
        raise UnusualXmlError
    for more in blocks:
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

    def __init__(self, xml: bytes, scanner: Scanner, builder: GridBuilder) -> None:
        self.xml, self.scanner, self.builder = xml, scanner, builder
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
        numbers[decimal] = parsed(lambda texts: list(map(float, texts)), self._slices(starts[decimal], ends[decimal]))
        struck, epoch = np.zeros(len(rows), bool), self.scanner.book.epoch
        for number in np.unique(styles[styles < len(self.scanner.styles)]) if styles.any() else ():
            shown, is_struck = self.scanner.styles[number]
            struck[styles == number] = is_struck
            if date_parts(shown):
                dated = filled & (types == ord("n")) & (styles == number)
                self._look_up(dated, partial(as_shown, number_format=shown, epoch=epoch), numbers, ids)
        shared = filled & (types == ord("s"))
        strings = self.scanner.strings if shared.any() else []
        self._look_up(shared, partial(parsed, lambda index: strings[int(index)]), numbers, ids)
        self._look_up(filled & (types == ord("b")), bool, numbers, ids)

        written = np.flatnonzero(filled & np.isin(types, list(b"red")))
        ids[written] = self.builder.text_ids(map(_decode, self._slices(starts[written], ends[written])))
        numbers[written] = np.nan
        inline = np.flatnonzero(types == ord("i"))
        ids[inline] = self.builder.text_ids(self._inline_texts(inline))
        ids[formulas & ~filled & (types == ord("n"))] = UNSAVED
        return Batch(rows, columns, numbers, ids, formulas, struck)

    def _addresses(self) -> tuple[Ints, Ints, Ints]:
        """Each cell's row and column, and where its next attribute would start."""
        at = self.tags[self.cell_tags]
        if not self._spells(at + 2, b' r="').all():
            raise UnusualXmlError
        columns, at = self._read_digits(at + 6, first="A", base=26, least=1, most=3)
        rows, at = self._read_digits(at, first="0", base=10, least=0, most=8)
        if not ((self.data[at] == ord('"')) & (rows > 0) & (columns > 0)).all():
            raise UnusualXmlError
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
            if not (styled | typed | closing | self._spells(at + 1, b'cm="')).all():  # cm marks a spilling formula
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
        contents = self._slices(bounds[cells], bounds[cells + 1])
        return [_decode(b"".join(_RUN_OF_TEXT.findall(content.partition(b"<rPh")[0]))) for content in contents]

    def _look_up(self, cells: Mask, meaning: Callable[[float], object], numbers: Floats, ids: Ints) -> None:
        """Turn numbers that stand for something else into its text."""
        distinct, which = np.unique(numbers[cells], return_inverse=True)
        meanings = list(map(meaning, distinct.tolist()))
        texts = ("" if isinstance(meant, float) else as_text(meant) for meant in meanings)
        ids[cells] = np.array(self.builder.text_ids(texts))[which]
        numbers[cells] = np.array([meant if isinstance(meant, float) else np.nan for meant in meanings])[which]

    def _slices(self, starts: Ints, ends: Ints) -> list[bytes]:
        return [self.xml[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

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
    lines = xml_text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")  # as an XML parser would
    return unescape(html.unescape(parsed(bytes.decode, lines)))
