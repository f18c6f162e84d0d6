"""LibreOffice workbooks, read a row at a time. No library gives their errors, formulas and styles in bounded memory."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache, partial
from xml.etree.ElementTree import Element

from rollbook.workbooks.faults import LOCKED, UnreadableError, check_limit, parsed
from rollbook.workbooks.model import DAY_ZERO, Cell, Sheet, Style, Workbook, as_shown, reference
from rollbook.workbooks.package import Package

MOST_CELLS = 8_000_000  # a few bytes can repeat a cell any number of times
OFFICE, TABLE, TEXT, STYLE, NUMBER = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}"
    for part in ("office", "table", "text", "style", "datastyle")
)
_ROW, _KIND, _FORMULA = f"{TABLE}table-row", f"{OFFICE}value-type", f"{TABLE}formula"
_COLUMN, _STYLE, _DEFAULT_STYLE = f"{TABLE}table-column", f"{TABLE}style-name", f"{TABLE}default-cell-style-name"
_ROWS, _COLUMNS = f"{TABLE}number-rows-repeated", f"{TABLE}number-columns-repeated"
_PLACE = f"{TABLE}cell-range-address"
_ADDRESS = re.compile(r"\$?(?:'((?:[^']|'')*)'|([^.']*))\.(\$?[A-Z]+\$?\d+)(?::.*)?")
_LENGTH = re.compile(r"PT(\d{1,7})H(\d\d?)M(\d\d?(?:\.\d+)?)S")
_DATE_PARTS = {f"{NUMBER}{part}": part[0] for part in ("day", "month", "year", "hours")}
_GAPS = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}


def open_ods(package: Package) -> Workbook:
    if package.tree("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise UnreadableError(*LOCKED)
    reader = _Reader(package)
    return Workbook(reader.sheets(), lambda: reader.names)


class _Reader:
    def __init__(self, package: Package) -> None:
        self.names: dict[str, str] = {}
        self._events, self._size = package.events("content.xml", "start", "end"), 0
        named = package.tree("styles.xml").iterfind(f"{OFFICE}styles/*") if "styles.xml" in package.sizes else []
        self._styles = {style.get(f"{STYLE}name"): style for style in named}
        self._style = cache(self._resolve_style)

    def sheets(self) -> Iterator[Sheet]:
        for event, element in self._events:
            if event == "start":
                if element.tag == f"{TABLE}table" and (name := element.get(f"{TABLE}name")):
                    style, hidden_rows = self._styles.get(element.get(f"{TABLE}style-name", "")), list[int]()
                    hidden = style is not None and style.find(f"*[@{TABLE}display='false']") is not None
                    yield Sheet(name, hidden, partial(self._cells, element, hidden_rows), hidden_rows)
            elif element.tag == _ROW:
                element.clear()
            elif element.tag == f"{OFFICE}automatic-styles":
                self._styles |= {style.get(f"{STYLE}name"): style for style in element}
            elif element.tag == f"{TABLE}named-range" and (found := _ADDRESS.fullmatch(element.get(_PLACE, ""))):
                sheet = found[2] or (found[1] or "").replace("''", "'")
                self.names[element.get(f"{TABLE}name", "")] = reference(sheet, found[3])

    def _resolve_style(self, name: str | None) -> Style:
        """What a style does not say, it takes from its parent."""
        shown = line = None
        for _ in range(20):
            if name is None or (style := self._styles.get(name)) is None:
                break
            shown = shown or style.get(f"{STYLE}data-style-name")
            line = line or next(filter(None, (part.get(f"{STYLE}text-line-through-style") for part in style)), None)
            name = style.get(f"{STYLE}parent-style-name")
        parts = "".join(_DATE_PARTS.get(part.tag, "") for part in self._styles.get(shown or "", ()))
        return Style(parts, line not in (None, "none"))

    def _cells(self, table: Element, hidden_rows: list[int], last_row: int, last_column: int) -> Iterator[Cell]:
        done, column_ends, column_styles = 0, [0], list[str | None]([None])
        for event, element in self._events:
            if event == "start":
                continue
            if element.tag == _ROW:
                first, done = done + 1, done + _repeats(element, _ROWS)
                rows = range(first, min(done, last_row) + 1)
                if element.get(f"{TABLE}visibility", "visible") != "visible":
                    hidden_rows += rows
                row_style = element.get(_DEFAULT_STYLE)
                for column, cell in self._filled(element, len(rows), last_column) if rows else ():
                    at = bisect_left(column_ends, column)
                    name = cell.get(_STYLE) or row_style or (column_styles[at] if at < len(column_ends) else None)
                    content = _content(cell, self._style(name))
                    for row in rows:
                        yield Cell(row, column, *content)
                element.clear()
            elif element.tag == _COLUMN:
                column_ends.append(column_ends[-1] + _repeats(element, _COLUMNS))
                column_styles.append(element.get(_DEFAULT_STYLE))
            elif element is table:
                return

    def _filled(self, row: Element, times: int, last_column: int) -> list[tuple[int, Element]]:
        done, found = 0, []
        for cell in row:
            first, done = done + 1, done + _repeats(cell, _COLUMNS)
            if cell.get(_KIND) or cell.get(_FORMULA) or any(map(_text, cell.findall(f"{TEXT}p"))):
                for column in range(first, min(done, last_column) + 1):
                    found.append((column, cell))
        self._size += times * len(found)
        check_limit(self._size, MOST_CELLS, "cells in the ods format")
        return found


def _repeats(element: Element, kind: str) -> int:
    """Neighbours that are alike are saved once, with a count."""
    count = element.get(kind)
    return 1 if count is None else max(1, parsed(int, count))


def _content(cell: Element, style: Style) -> tuple[object, str, Style]:
    kind, formula = cell.get(_KIND), cell.get(_FORMULA, "")
    value: object
    if kind in ("float", "percentage", "currency"):
        value, shown = parsed(float, cell.get(f"{OFFICE}value")), "%" if kind == "percentage" else ""
    elif kind == "boolean":
        value, shown = cell.get(f"{OFFICE}boolean-value") == "true", ""
    elif kind == "date" and re.match(r"\d{4}-", day := cell.get(f"{OFFICE}date-value", "")):
        days = (parsed(datetime.fromisoformat, day).replace(tzinfo=None) - DAY_ZERO) / timedelta(days=1)
        value = as_shown(round(days, 7), shown := style.number_format or "dmy", DAY_ZERO)
    elif kind == "time" and (length := _LENGTH.fullmatch(cell.get(f"{OFFICE}time-value", ""))):
        days = int(length[1]) / 24 + int(length[2]) / 1440 + float(length[3]) / 86_400
        value = as_shown(days, shown := "h", DAY_ZERO)
    else:  # an error, such as #DIV/0!, is saved only as the text that shows
        value, shown = cell.get(f"{OFFICE}string-value") or "\n".join(map(_text, cell.findall(f"{TEXT}p"))), ""
        value = None if formula and not (value or kind or '""' in formula) else value
    style = style if shown == style.number_format else Style(shown, style.struck)
    return value, formula and _as_in_excel(formula), style


def _text(paragraph: Element) -> str:
    for gap in paragraph.iterfind(".//*"):
        if gap.tag in _GAPS:
            gap.text = _GAPS[gap.tag] * min(parsed(int, gap.get(f"{TEXT}c", 1)), 100)
    return "".join(paragraph.itertext())


def _as_in_excel(formula: str) -> str:
    """`of:=SUM([.B1:.B2];1)` is `=SUM(B1:B2,1)`."""
    plain = re.sub(r"\[\.([$\w]+)(?:(:)\.([$\w]+))?\]", r"\1\2\3", formula.partition("=")[2])
    return "=" + plain.replace(";", ",")
