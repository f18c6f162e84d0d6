"""Raw data on a sheet of its own, one record to a row."""

from html import escape

from rollbook.document import DataColumn, DataTable
from rollbook.render.excel.references import REFERENCE, References, TablePlace
from rollbook.render.excel.sheet import Sheet, column_name
from rollbook.render.excel.styles import Styles


def place_of(data: DataTable) -> TablePlace:
    columns = {column.key: at for at, column in enumerate(data.columns)}
    return TablePlace(data.sheet, columns, 1, max(1, len(data.columns[0].values)))


def write_data(sheet: Sheet, data: DataTable, references: References, styles: Styles) -> None:
    place = place_of(data)
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    sheet.set_extent(place.last + 1, len(data.columns))
    for at, column in enumerate(data.columns):
        sheet.set_column(at, at, max(10, len(column.heading) + 3))
        if column.limits:
            sheet.data_validation(1, at, place.last, at, _validation(*column.limits))
    heading = styles.get("column right")
    sheet.add_row(0, [sheet.cell(0, at, column.heading, heading) for at, column in enumerate(data.columns)])
    rows = [str(row + 2) for row in range(len(data.columns[0].values))]
    columns = [_cells(data, column, rows, place, references) for column in data.columns]
    for row, cells in enumerate(zip(*columns, strict=True), 1):
        sheet.add_row(row, cells)


def _cells(
    data: DataTable, column: DataColumn, rows: list[str], place: TablePlace, references: References
) -> list[str]:
    formulas = [""] * len(rows)
    if column.formula:
        parts = [escape(part, quote=False) for part in references.around_row_number(column.formula, place)]
        formulas = [f"<f>{row.join(parts)}</f>" for row in rows]
        for source in (each for each in data.columns if each.key in REFERENCE.findall(column.formula)):
            for at in (source.values == source.missing).nonzero()[0]:
                formulas[at] = ""
    letter = column_name(place.columns[column.key])
    return [
        "" if value == column.missing else f'<c r="{letter}{row}">{formula}<v>{value}</v></c>'
        for row, formula, value in zip(rows, formulas, column.values.tolist(), strict=True)
    ]


def _validation(low: int, high: int) -> dict[str, object]:
    message = f"Type a whole number from {low} to {high}."
    return {"validate": "integer", "criteria": "between", "minimum": low, "maximum": high, "error_message": message}
