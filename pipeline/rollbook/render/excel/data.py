"""Raw data on a sheet of its own, one record to a row."""

from html import escape

from rollbook.document import DataColumn, DataTable
from rollbook.render.excel.references import REFERENCE, References, TablePlace
from rollbook.render.excel.sheet import Sheet, column_name
from rollbook.render.excel.styles import Styles

LONGEST_LIST = 255  # letters, in a cell's list of choices


def place_of(data: DataTable) -> TablePlace:
    columns = {column.key: at for at, column in enumerate(data.columns)}
    return TablePlace(data.sheet, columns, 1, max(1, len(data.columns[0].values)))


def write_data(sheet: Sheet, data: DataTable, references: References, styles: Styles) -> None:
    place = place_of(data)
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    sheet.set_extent(place.last + 1, len(data.columns))
    for at, column in enumerate(data.columns):
        sheet.set_column(at, at, max(10, *(len(text) + 3 for text in (column.heading, *_names(column)))))
        if rule := _validation(column):
            sheet.data_validation(1, at, place.last, at, rule)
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
    values = (column.values / column.divisor if column.divisor > 1 else column.values).tolist()
    if column.names:
        texts = {value: escape(name) for value, name in column.names.items()}
        return [
            f'<c r="{letter}{row}" t="str">{formula}<v>{texts[value]}</v></c>'
            if formula
            else f'<c r="{letter}{row}" t="inlineStr"><is><t>{texts[value]}</t></is></c>'
            for row, formula, value in zip(rows, formulas, values, strict=True)
        ]
    return [
        "" if value == column.missing else f'<c r="{letter}{row}">{formula}<v>{value}</v></c>'
        for row, formula, value in zip(rows, formulas, values, strict=True)
    ]


def _names(column: DataColumn) -> list[str]:
    return list((column.names or {}).values())


def _validation(column: DataColumn) -> dict[str, object] | None:
    if names := _names(column):
        return {"validate": "list", "source": names} if len(",".join(names)) <= LONGEST_LIST else None
    if not column.limits:
        return None
    is_whole = column.divisor == 1
    low, high = (limit if is_whole else limit / column.divisor for limit in column.limits)
    return {
        "validate": "integer" if is_whole else "decimal",
        "criteria": "between",
        "minimum": low,
        "maximum": high,
        "error_message": f"Type a {'whole ' if is_whole else ''}number from {low:.10g} to {high:.10g}.",
    }
