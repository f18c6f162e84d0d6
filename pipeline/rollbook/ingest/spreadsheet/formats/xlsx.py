"""Excel workbooks: xlsx and xlsm."""

import posixpath
import re
import warnings
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree
from zipfile import ZipFile

from rollbook.ingest.spreadsheet.cells.grid import Grid
from rollbook.ingest.spreadsheet.formats.builder import GridBuilder, LooseCell
from rollbook.ingest.spreadsheet.formats.sheet import Sheet
from rollbook.ingest.spreadsheet.formats.xlsx_cells import (
    RANDOM_FORMULA,
    Lookups,
    UnusualXmlError,
    scan_sheet,
    unescape,
)
from rollbook.ingest.spreadsheet.limits import MOST_CELLS, MOST_ROWS, check_limit

_BUILT_IN_DATE_FORMATS = {*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)}
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_MOST_PART_BYTES = 20_000_000  # of a part that is held whole: the list of sheets, or the styles
_MOST_STRING_BYTES = 150_000_000
_SAMPLE_BYTES = 1 << 18


def xlsx_sheets(path: Path, archive: ZipFile) -> list[Sheet]:
    main = next(part for kind, part in _related(archive, "").values() if kind == "officeDocument")
    workbook, related = _parse(archive, main), _related(archive, main)
    parts = dict(related.values())
    from_1904 = any(found.get("date1904") in ("1", "true") for found in workbook.iterfind("{*}workbookPr"))
    lookups = Lookups(
        _shared_strings(archive, parts["sharedStrings"]) if parts.get("sharedStrings") in archive.namelist() else [],
        _date_styles(_parse(archive, parts["styles"])) if "styles" in parts else [],
        datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30),
    )
    sheets = []
    for entry in workbook.iterfind("{*}sheets/{*}sheet"):
        kind, part = related[next(value for key, value in entry.items() if key.endswith("}id"))]
        if kind == "worksheet":
            name, hidden = entry.attrib["name"], entry.get("state", "visible") != "visible"
            sheets.append(Sheet(name, partial(_read, path, archive, part, lookups, name, hidden)))
    return sheets


def _read(
    path: Path, archive: ZipFile, part: str, lookups: Lookups, name: str, hidden: bool, progress: Callable[[int], None]
) -> Grid:
    if _seems_too_long(archive, part):
        with archive.open(part) as xml:
            _check_size(xml)
    builder = GridBuilder(path.name, name, hidden)
    try:
        with archive.open(part) as xml:
            scan_sheet(xml, lookups, builder, progress)
    except UnusualXmlError:
        with archive.open(part) as xml:
            _check_size(xml)
        builder = GridBuilder(path.name, name, hidden)
        builder.add_loose(_cells_by_openpyxl(path, builder))
        with archive.open(part) as xml:
            builder.hidden_rows = list(_hidden_rows(xml))
    return builder.build()


def _seems_too_long(archive: ZipFile, part: str) -> bool:
    """Going by its first rows, since the size that a sheet declares may be wrong."""
    with archive.open(part) as xml:
        start = xml.read(_SAMPLE_BYTES)
    return start.count(b"</row>") * archive.getinfo(part).file_size > MOST_ROWS * len(start)


def _check_size(xml: IO[bytes]) -> None:
    """Counting tags reaches a limit far sooner than reading cells does."""
    rows = cells = 0
    while block := xml.read(1 << 20):
        rows += block.count(b"</row>") or block.count(b"</x:row>")
        cells += block.count(b"</c>") or block.count(b"</x:c>")
        check_limit(rows, MOST_ROWS, "rows")
        check_limit(cells, MOST_CELLS, "cells")


def _cells_by_openpyxl(path: Path, builder: GridBuilder) -> Iterator[LooseCell]:
    import openpyxl

    with path.open("rb") as first, path.open("rb") as second, warnings.catch_warnings(action="ignore"):
        saved: Any = openpyxl.load_workbook(first, read_only=True, data_only=True)[str(builder.sheet)]
        typed: Any = openpyxl.load_workbook(second, read_only=True)[str(builder.sheet)]
        saved.reset_dimensions()  # a wrong declared size would silently drop rows
        typed.reset_dimensions()
        for saved_row, typed_row in zip(saved.iter_rows(), typed.iter_rows(), strict=True):
            for result, cell in zip(saved_row, typed_row, strict=True):
                if cell.value is not None:
                    formula = cell.data_type == "f"
                    builder.random |= formula and bool(RANDOM_FORMULA.search(str(cell.value)))
                    value = "" if result.value is None and result.data_type == "str" else result.value
                    yield LooseCell(cell.row, cell.column, value, formula)


def _hidden_rows(xml: Any) -> Iterator[int]:
    number = 0
    for _, element in ElementTree.iterparse(xml):
        if element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            if element.get("hidden") in ("1", "true"):
                yield number
            element.clear()


def _parse(archive: ZipFile, part: str) -> ElementTree.Element:
    check_limit(archive.getinfo(part).file_size, _MOST_PART_BYTES, "bytes of styles or settings")
    return ElementTree.fromstring(archive.read(part))


def _related(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and place of each part that this part refers to, by the id that it uses."""
    folder, name = posixpath.split(part)
    return {
        link.attrib["Id"]: (
            posixpath.basename(link.attrib["Type"]),
            posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
        )
        for link in _parse(archive, posixpath.join(folder, "_rels", name + ".rels"))
    }


def _shared_strings(archive: ZipFile, part: str) -> list[str]:
    check_limit(archive.getinfo(part).file_size, _MOST_STRING_BYTES, "bytes of text")
    strings = []
    with archive.open(part) as xml:
        for _, element in ElementTree.iterparse(xml):
            if element.tag.endswith("}si"):
                text = element.tag.removesuffix("si") + "t"
                runs = [
                    child if child.tag == text else child.find(text) for child in element if child.tag[-3:] != "rPh"
                ]
                strings.append(unescape("".join(run.text or "" for run in runs if run is not None)))
                element.clear()
    return strings


def _date_styles(styles: ElementTree.Element) -> list[int]:
    is_date = dict.fromkeys(_BUILT_IN_DATE_FORMATS, True)
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        code = _LITERAL_IN_FORMAT.sub("", custom.get("formatCode", ""))
        is_date[int(custom.attrib["numFmtId"])] = bool(re.search("[dmyhs]", code, re.IGNORECASE))
    used = styles.iterfind("{*}cellXfs/{*}xf")
    return [index for index, style in enumerate(used) if is_date.get(int(style.get("numFmtId", 0)))]
