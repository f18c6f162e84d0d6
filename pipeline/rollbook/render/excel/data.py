"""Raw data on a sheet of its own, one record to a row."""

import numpy as np
from xlsxwriter.worksheet import Worksheet

from rollbook.document import DataColumn, DataTable
from rollbook.render.excel.references import REFERENCE, References, TablePlace
from rollbook.render.excel.sheet import write_cell
from rollbook.render.excel.styles import Styles


def place_of(data: DataTable) -> TablePlace:
    columns = {column.key: at for at, column in enumerate(data.columns)}
    return TablePlace(data.sheet, columns, 1, max(1, len(data.columns[0].values)))


def write_data(sheet: Worksheet, data: DataTable, references: References, styles: Styles) -> None:
    place = place_of(data)
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    for at, column in enumerate(data.columns):
        sheet.set_column(at, at, max(10, len(column.heading) + 3))
        if column.limits:
            sheet.data_validation(1, at, place.last, at, _validation(*column.limits))
        write_cell(sheet, 0, at, column.heading, styles.get("column right"))
        parts = references.around_row_number(column.formula, place) if column.formula else []
        worked_out = _worked_out(data, column)
        for row, (value, has_formula) in enumerate(zip(column.values.tolist(), worked_out, strict=True), 1):
            if value != column.missing:
                write_cell(sheet, row, at, value, formula=str(row + 1).join(parts) if has_formula else "")


def _worked_out(data: DataTable, column: DataColumn) -> list[bool]:
    """The rows that have every value that the column's formula needs."""
    rows = np.full(len(column.values), bool(column.formula))
    for source in data.columns:
        if source.key in REFERENCE.findall(column.formula or ""):
            rows &= source.values != source.missing
    return list(rows)


def _validation(low: int, high: int) -> dict[str, object]:
    message = f"Type a whole number from {low} to {high}."
    return {"validate": "integer", "criteria": "between", "minimum": low, "maximum": high, "error_message": message}
