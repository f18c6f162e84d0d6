"""Workbooks of Excel 97 to 2003. xlrd gives a formula's value, but not the formula."""

import io
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any

import xlrd

from rollbook.workbooks.faults import LOCKED, DamagedError, UnreadableError, library_call, parsed
from rollbook.workbooks.model import DAY_ZERO, Cell, Sheet, Style, Workbook, as_shown, reference

_DATE_FORMAT_OF_THE_COUNTRY = "d/m/y"  # for those that a file gives by number alone


def open_xls(content: bytes) -> Workbook:
    try:
        with library_call():
            book = xlrd.open_workbook(
                None, io.StringIO(), file_contents=content, formatting_info=True, ragged_rows=True
            )
    except DamagedError as error:
        # A locked xlsx is wrapped in this format's container. For a locked xls, xlrd has no error class of its own.
        if "EncryptedPackage".encode("utf-16-le") in content or "encrypted" in str(error.__cause__):
            raise UnreadableError(*LOCKED) from None
        raise
    epoch = datetime(1904, 1, 1) if book.datemode else DAY_ZERO
    struck = {number for number, font in enumerate(book.font_list) if font.struck_out}
    shown = {key: found.format_str or "" for key, found in book.format_map.items()}
    styles = [Style(shown.get(style.format_key, ""), style.font_index in struck) for style in book.xf_list]
    sheets = [
        Sheet(sheet.name, bool(sheet.visibility), partial(_cells, sheet, styles, epoch), _hidden_rows(sheet))
        for sheet in book.sheets()
    ]
    return Workbook(sheets, lambda: dict(_names(book)), epoch, random=b"RANDBETWEEN" in content)  # listed by name


def _hidden_rows(sheet: Any) -> list[int]:
    return [row + 1 for row, details in sheet.rowinfo_map.items() if details.hidden]


def _names(book: Any) -> Iterator[tuple[str, str]]:
    for name in book.name_obj_list:
        with suppress(DamagedError):  # its cell was deleted
            with library_call():
                sheet, row, _, column, _ = name.area2d(clipped=False)
            yield name.name, reference(sheet.name, xlrd.cellname(row, column))


def _cells(sheet: Any, styles: list[Style], epoch: datetime, last_row: int, last_column: int) -> Iterator[Cell]:
    for row in range(min(sheet.nrows, last_row)):
        for column, cell in enumerate(sheet.row(row)[:last_column], 1):
            value, style = cell.value, parsed(styles.__getitem__, cell.xf_index)
            if cell.ctype == xlrd.XL_CELL_BOOLEAN:
                value = bool(value)
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                value = xlrd.error_text_from_code.get(value, "#N/A")
            elif cell.ctype == xlrd.XL_CELL_DATE:
                style = style._replace(number_format=style.number_format or _DATE_FORMAT_OF_THE_COUNTRY)
                value = as_shown(value, style.number_format, epoch)
            if value != "":
                yield Cell(row + 1, column, value, "", style)
