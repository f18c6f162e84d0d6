"""Excel workbooks, xlsx and xlsm, read with openpyxl."""

import io
import posixpath
import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from itertools import repeat
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import to_excel
from openpyxl.xml.constants import SHEET_MAIN_NS

from rollbook.workbooks.faults import OTHER_KIND, DamagedError, UnreadableError, from_library, library_call, parsed
from rollbook.workbooks.model import DAY_ZERO, Cell, Sheet, Style, Workbook, as_shown
from rollbook.workbooks.package import Package

# openpyxl does not list the date formats of China, Japan and Korea.
BUILT_IN_FORMATS = BUILTIN_FORMATS | dict.fromkeys([*range(27, 37), *range(50, 59)], "m/d") | {32: "h:mm", 33: "h:mm"}
_LAST_ROW = 10_000_000  # far past Excel's own; openpyxl steps through every empty row on the way
_ROW = f"{{{SHEET_MAIN_NS}}}row"
_USUAL_STYLES = "xl/styles.xml"
_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")
_DAY_59_OR_60 = datetime(1900, 2, 28)  # openpyxl gives it for both


class UnsupportedError(DamagedError):
    """openpyxl cannot read this, though it may be whole: it refuses Strict xlsx, and some programs' styles."""


class Xlsx(Workbook):
    """`parts` says where each kind of part is in the package, and `sheet_parts` where each sheet is."""

    def __init__(self, package: Package) -> None:
        self.package = package
        main = dict(self._related("").values()).get("officeDocument", "")
        if not main.endswith(".xml") or not (listing := package.tree(main)).tag.endswith("}workbook"):
            raise UnreadableError(*OTHER_KIND)
        related = self._related(main)
        self.parts = {kind: part for kind, part in related.values() if part in package.sizes}
        self.sheet_parts, sheets = {}, []
        for entry in listing.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in entry.items() if key.endswith("}id")), None)
            name, (kind, part) = entry.get("name", ""), parsed(related.__getitem__, link)
            if kind == "worksheet":
                self.sheet_parts[name], hidden_rows = part, list[int]()
                cells = partial(self._cells, name, hidden_rows)
                sheets.append(Sheet(name, entry.get("state", "visible") != "visible", cells, hidden_rows))
        from_1904 = any(found.get("date1904") in ("1", "true") for found in listing.iterfind("{*}workbookPr"))
        self._loaded = cache(self._load)
        super().__init__(sheets, self._names, datetime(1904, 1, 1) if from_1904 else DAY_ZERO)

    def _related(self, part: str) -> dict[str | None, tuple[str, str]]:
        """The kind and place of each part that this part refers to, by the id that it uses."""
        folder, name = posixpath.split(part)
        return {
            link.get("Id"): (
                posixpath.basename(link.get("Type", "")),
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in self.package.tree(posixpath.join(folder, "_rels", name + ".rels"))
        }

    def _load(self, results: bool) -> Any:
        content, styles = io.BytesIO(self.package.content), self.parts.get("styles", _USUAL_STYLES)
        # The warnings are of features that openpyxl would drop if it saved the file.
        with library_call(UnsupportedError), warnings.catch_warnings(action="ignore"):
            if styles != _USUAL_STYLES:  # the only place where openpyxl looks
                with ZipFile(content, "a") as copy:
                    copy.writestr(_USUAL_STYLES, copy.read(styles))
            return load_workbook(content, read_only=True, data_only=results, keep_links=False)

    def _names(self) -> dict[str, str]:
        return {name: defined.value or "" for name, defined in self._loaded(False).defined_names.items()}

    def _rows(self, name: str, last_row: int, *, results: bool) -> Iterator[Any]:
        book = self._loaded(results)
        with library_call(UnsupportedError):
            book[name].reset_dimensions()  # a wrong declared size would silently drop rows
        return from_library(book[name].iter_rows(max_row=last_row))

    def _cells(self, name: str, hidden_rows: list[int], last_row: int, last_column: int) -> Iterator[Cell]:
        rows, has_formulas = self._survey(name, hidden_rows)
        last_row = min(last_row, rows) or 1
        saved = self._rows(name, last_row, results=True) if has_formulas else repeat(None)
        with warnings.catch_warnings(action="ignore"):
            for row, results in zip(self._rows(name, last_row, results=False), saved, strict=False):
                for at, cell in enumerate(row[:last_column]):
                    if cell.value is not None:
                        yield self._cell(cell, results[at] if results else cell)

    def _cell(self, cell: Any, result: Any) -> Cell:
        with library_call(UnsupportedError):
            style = Style(BUILT_IN_FORMATS.get(cell.style_array.numFmtId) or cell.number_format, bool(cell.font.strike))
        value, epoch = result.value, self.epoch
        if isinstance(value, date | time | timedelta) and value != _DAY_59_OR_60 and style.number_format != "General":
            value = round(to_excel(value, epoch), 7)  # type: ignore[no-untyped-call]
        if isinstance(value, str) or result.data_type == "str":
            value = unescape(value or "")
        elif type(value) in (int, float):
            value = as_shown(parsed(float, value), style.number_format, epoch)
        formula = getattr(cell.value, "text", cell.value) if cell.data_type == "f" else ""  # perhaps an array formula
        return Cell(cell.row, cell.column, value, str(formula), style)

    def _survey(self, name: str, hidden_rows: list[int]) -> tuple[int, bool]:
        """The last row, and whether there are formulas. openpyxl streams rows, but not which of them are hidden."""
        last, has_formulas, is_usual = 0, False, True
        for _, element in self.package.events(self.sheet_parts[name]):
            if element.tag.endswith("}row"):
                number = parsed(lambda text: int(float(text)), element.get("r", last + 1))
                is_usual, last = is_usual and element.tag == _ROW and last < number <= _LAST_ROW, number
                hidden_rows += [number] * (element.get("hidden") in ("1", "true"))
                has_formulas = has_formulas or element.find("*/{*}f") is not None
                element.clear()
        if not is_usual:  # openpyxl would silently drop a row that is out of order, or is in Strict's namespace
            raise UnsupportedError
        return last, has_formulas


def unescape(text: str) -> str:
    """Undo Excel's own spelling of control characters."""
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text
