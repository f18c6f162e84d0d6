"""Workbooks of Excel 97 to 2003."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import xlrd

from rollbook.ingest.spreadsheet.cells.grid import Grid
from rollbook.ingest.spreadsheet.formats.builder import GridBuilder, LooseCell
from rollbook.ingest.spreadsheet.formats.sheet import Sheet
from rollbook.ingest.spreadsheet.limits import UnreadableError


def xls_sheets(path: Path) -> list[Sheet]:
    data = path.read_bytes()
    if "EncryptedPackage".encode("utf-16-le") in data:  # a locked xlsx is wrapped in the xls container
        raise UnreadableError.locked()
    try:
        book = xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), formatting_info=True, ragged_rows=True, on_demand=True
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableError.locked() from None
        raise
    random = b"RANDBETWEEN" in data  # xlrd gives no formulas, but the file lists this function by name
    return [Sheet(name, partial(_read, path, book, name, random)) for name in book.sheet_names()]


def _read(path: Path, book: Any, name: str, random: bool, progress: Callable[[int], None]) -> Grid:
    sheet = book.sheet_by_name(name)
    hidden_rows = [row + 1 for row, details in sheet.rowinfo_map.items() if details.hidden]
    builder = GridBuilder(path.name, name, bool(sheet.visibility), random, hidden_rows)
    builder.add_loose(_cells(sheet, book.datemode))
    progress(sheet.nrows)
    return builder.build()


def _cells(sheet: Any, datemode: int) -> Iterator[LooseCell]:
    for row in range(sheet.nrows):
        for column, (kind, value) in enumerate(zip(sheet.row_types(row), sheet.row_values(row), strict=True), 1):
            if kind == xlrd.XL_CELL_DATE:
                value = xlrd.xldate_as_datetime(value, datemode)
            elif kind == xlrd.XL_CELL_BOOLEAN:
                value = bool(value)
            elif kind == xlrd.XL_CELL_ERROR:
                value = xlrd.error_text_from_code[value]
            if value != "":
                yield LooseCell(row + 1, column, value)
