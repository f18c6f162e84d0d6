"""Writes the workbook: first every sheet is laid out, so that a formula may refer to a cell further on."""

import io
from collections.abc import Iterator
from itertools import groupby

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from rollbook.document import Blank, DataTable, Document, Ratio, Table, defined_name
from rollbook.render.excel.charts import Charts
from rollbook.render.excel.data import place_of, write_data
from rollbook.render.excel.layout import CHART_HEIGHT, Entry, Layout, SheetRow
from rollbook.render.excel.notes import opening_note
from rollbook.render.excel.references import References
from rollbook.render.excel.sheet import Sheet
from rollbook.render.excel.styles import BORDERLESS, FONT, Styles, stored
from rollbook.render.paper import A4, Paper
from rollbook.render.values import introductions, on_page, printable, title_of


def to_xlsx(document: Document, paper: Paper = A4) -> bytes:
    data = [block for block in document.blocks if isinstance(block, DataTable)]
    references = References()
    references.tables.update({table.key: place_of(table) for table in data})
    layouts = list(_lay_out(document, references))

    file = io.BytesIO()
    workbook = Workbook(file, {"in_memory": True, "default_format_properties": FONT})
    workbook.set_properties({"title": printable(document.title), "author": printable(document.author)})
    names = [layouts[0].name, *(table.sheet for table in data), *(layout.name for layout in layouts[1:])]
    sheets = {name: _add_sheet(workbook, name, paper) for name in names}
    styles, charts = Styles(workbook), Charts(workbook, references)
    for layout in layouts:
        _write_sheet(sheets[layout.name], layout, styles, charts)
        _guard_ratios(workbook, sheets[layout.name], layout)
    for table in data:
        write_data(sheets[table.sheet], table, references, styles)
    for name, area in references.cells.items():
        workbook.define_name(defined_name(name), "=" + area.address())
    workbook.close()
    return file.getvalue()


def _lay_out(document: Document, references: References) -> Iterator[Layout]:
    note, blocks = opening_note(document), on_page(document)
    report = Layout.for_blocks(document.sheet, blocks, references, bool(note))
    report.text(document.title, "title")
    if document.byline:
        report.text(" · ".join(document.byline), "byline")
    if note:
        report.text(note, "note")
    sticky = introductions(blocks)
    for at, block in enumerate(blocks):
        if isinstance(block, DataTable):
            report.text(f'{title_of(block)} See the sheet "{block.sheet}".'.strip(), "body")
        else:
            report.add(block, sticky=at in sticky)
    yield report

    if tables := [block for block in document.blocks if isinstance(block, Table) and block.spreadsheet_only]:
        workings = Layout.for_blocks("Workings", tables, references, bool(note))
        for table in tables:
            workings.add(table)
        yield workings


def _add_sheet(workbook: Workbook, name: str, paper: Paper) -> Sheet:
    sheet: Sheet = workbook.add_worksheet(name, Sheet)
    sheet.set_paper(paper.excel_code)
    sheet.set_margins(left=0.6, right=0.6, top=0.6, bottom=0.75)
    sheet.fit_to_pages(1, 0)
    sheet.set_footer("&C&P")
    return sheet


def _write_sheet(sheet: Sheet, layout: Layout, styles: Styles, charts: Charts) -> None:
    sheet.hide_gridlines(2)
    sheet.set_column_pixels(0, layout.columns - 1, layout.column_width)
    sheet.set_h_pagebreaks(layout.page_breaks())
    sheet.set_extent(len(layout.rows), layout.columns)
    for at, row in enumerate(layout.rows):
        cells = [_cells(sheet, at, row, entry, layout.references, styles) for entry in row.entries]
        sheet.add_row(at, cells, round(row.height))
        if row.chart:
            chart = charts.build(row.chart)
            chart.set_size({"width": layout.columns * layout.column_width - 8, "height": CHART_HEIGHT * 4 // 3 - 6})
            sheet.set_row(at, row.height)  # so that the chart is anchored within this row
            sheet.insert_chart(at, 0, chart, {"description": printable(row.chart.alt), "y_offset": 2})


def _cells(sheet: Sheet, at: int, row: SheetRow, entry: Entry, references: References, styles: Styles) -> str:
    first, last = entry.column, entry.column + entry.span - 1
    content, number_format = stored(entry.content)
    style = styles.get(entry.looks + (" words" if isinstance(content, str) else " number"), number_format)
    formula = (
        str(at + 1).join(references.around_row_number(entry.formula, row.place)) if entry.formula and row.place else ""
    )
    cells = sheet.cell(at, first, content, style, formula)
    if isinstance(entry.content, Blank) and entry.content.choices:
        sheet.data_validation(at, first, at, first, {"validate": "list", "source": list(entry.content.choices)})
    if last > first:
        sheet.join_cells(at, first, last)
        if entry.looks not in BORDERLESS:
            cells += "".join(sheet.cell(at, column, None, style) for column in range(first + 1, last + 1))
    return cells


def _guard_ratios(workbook: Workbook, sheet: Sheet, layout: Layout) -> None:
    """A cell shown as x/100 would round 11/101 to 11/100, so it turns to a decimal when it is no such fraction."""
    if not layout.has_data:
        return
    ratios = sorted(
        (entry.column, entry.content.denominator, at)
        for at, row in enumerate(layout.rows)
        for entry in row.entries
        if entry.formula and isinstance(entry.content, Ratio)
    )
    decimal = workbook.add_format({"num_format": "0.0000"})
    for (column, denominator, _), run in groupby(enumerate(ratios), lambda each: (*each[1][:2], each[1][2] - each[0])):
        rows = [row for _, (_, _, row) in run]
        scaled = f"{xl_rowcol_to_cell(rows[0], column)}*{denominator}"
        rule = {"type": "formula", "criteria": f"=ABS({scaled}-ROUND({scaled},0))>0.000001", "format": decimal}
        sheet.conditional_format(rows[0], column, rows[-1], column, rule)
