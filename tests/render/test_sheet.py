import io
import re
import zipfile

import pytest
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from rollbook.render.excel.sheet import Sheet

CELLS = [(7, ""), (1 / 3, ""), (-1e-20, ""), ("a < b & c", ""), (None, ""), (0.25, 'IF(A1<9,1/4,"&")'), ("a&b", "D1")]


def parts(fill, worksheet_class):
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        fill(workbook.add_worksheet("Sheet", worksheet_class), workbook.add_format({"bold": True}))
    with zipfile.ZipFile(file) as package:
        names = ["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"]
        return [re.sub(' spans="[^"]*"', "", package.read(name).decode()) for name in names]


def test_the_xml_is_what_xlsxwriter_itself_would_write():
    def ours(sheet, bold):
        sheet.add_row(0, [sheet.cell(0, at, value, bold, formula) for at, (value, formula) in enumerate(CELLS)], 30)
        sheet.join_cells(0, 3, 4)
        sheet.set_extent(1, len(CELLS))

    def theirs(sheet, bold):
        sheet.set_row(0, 30)
        sheet.merge_range(0, 3, 0, 4, "")
        for at, (value, formula) in enumerate(CELLS):
            sheet.write(0, at, *(("=" + formula, bold, value) if formula else (value, bold)))

    assert parts(ours, Sheet) == parts(theirs, Worksheet)


def test_an_xlsxwriter_without_the_hook_is_refused(monkeypatch):
    monkeypatch.delattr(Worksheet, "_write_sheet_data")
    with pytest.raises(ImportError, match="XlsxWriter"):
        Sheet()
