"""Write rows of cells in each format, and read them back."""

import csv
import datetime
import random
from pathlib import Path

import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text

from rollbook.errors import ChoiceNeededError, RollbookError
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.reader import read_log


def throws(n, count=2, sides=6, seed=1):
    rng = random.Random(seed)
    return [[rng.randint(1, sides) for _ in range(count)] for _ in range(n)]


def totals(n, count=2, sides=6, seed=1):
    return [sum(faces) for faces in throws(n, count, sides, seed)]


def turned(rows):
    width = max(map(len, rows))
    return [list(column) for column in zip(*([*row, *[None] * (width - len(row))] for row in rows), strict=True)]


def beside(left, right, gap=1, down=0):
    width = max(map(len, left)) + gap
    right = [[]] * down + right
    height = max(len(left), len(right))
    left, right = left + [[]] * (height - len(left)), right + [[]] * (height - len(right))
    return [[*a, *[None] * (width - len(a)), *b] for a, b in zip(left, right, strict=True)]


def write(content, name="log.csv", separator=",", encoding="utf-8", **style):
    """`content` is text, rows of cells, or a dict of sheets."""
    path = Path(name)
    if isinstance(content, str):
        path.write_bytes(content.encode(encoding))
    elif path.suffix in WORKBOOKS:
        WORKBOOKS[path.suffix](path, content if isinstance(content, dict) else {"Sheet1": content})
    else:
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator, **style).writerows(content)
    return path


def read(content, name="log.csv", **options):
    return read_log(content if isinstance(content, Path) else write(content, name), ReadOptions(**options))


def asked(content, name="log.csv", **options):
    """The question that the file brings, and what each answer gives: a reading, or the next question or error."""
    with pytest.raises(ChoiceNeededError) as raised:
        read(content, name, **options)
    return raised.value, [_tried(content, name, options | dict(choice.options)) for choice in raised.value.choices]


def first_answer(content, name="log.csv", **options):
    return asked(content, name, **options)[1][0]


def _tried(content, name, options):
    try:
        return read(content, name, **options)
    except RollbookError as error:
        return error


def only(reading):
    assert len(reading.sessions) == 1, [str(description) for description in reading.descriptions]
    return reading.sessions[0]


def listed(reading):
    return [session.rolls.totals.tolist() for session in reading.sessions]


def _cells(rows):
    return ((r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row) if value not in (None, ""))


def _xlsx(path, sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "d-mmm", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for row, column, value in _cells(rows):
                if isinstance(value, tuple):  # a formula and its saved result
                    sheet.write_formula(row, column, value[0], None, value[1])
                else:
                    sheet.write(row, column, value)


def _xls(path, sheets):
    book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="D-MMM")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for row, column, value in _cells(rows):
            sheet.write(row, column, value, *([dated] if isinstance(value, datetime.date) else []))
    book.save(str(path))


def _ods(path, sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = table.Table(name=name)
        for values in rows:
            row = table.TableRow()
            for value in values or [None]:
                row.addElement(_ods_cell(value))
            sheet.addElement(row)
        book.spreadsheet.addElement(sheet)
    book.save(str(path))


def _ods_cell(value):
    if value in (None, ""):
        return table.TableCell()
    if isinstance(value, datetime.date):
        return table.TableCell(valuetype="date", datevalue=value.isoformat())
    if not isinstance(value, str):
        return table.TableCell(valuetype="float", value=value)
    cell = table.TableCell(valuetype="string")
    cell.addElement(text.P(text=value))
    return cell


WORKBOOKS = {".xlsx": _xlsx, ".xlsm": _xlsx, ".xls": _xls, ".ods": _ods}
