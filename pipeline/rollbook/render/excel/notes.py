"""What a workbook says about the parts that do not follow its data. Each note is empty if there is nothing to say."""

from rollbook.document import Band, Blank, Cell, Chart, DataTable, Document, Mark, Series, Table
from rollbook.render.values import value_of


def opening_note(document: Document) -> str:
    """Empty for a sheet of questions, and where there is no data to change."""
    tables = [block for block in document.blocks if isinstance(block, Table)]
    data = [block for block in document.blocks if isinstance(block, DataTable)]
    if any(isinstance(value_of(cell), Blank) for table in tables for row in table.rows for cell in row.cells):
        return ""
    if any(column.editable for table in tables for column in table.columns):
        change = "Change a number in a yellow cell"
    elif data:
        what = "an entry" if any(column.names for table in data for column in table.columns) else "a number"
        which = '" or "'.join(table.sheet for table in data)
        change = f'Change {what} on the sheet "{which}", or insert a row above its last one,'
    else:
        return ""
    return (
        f"{change} and the tables and charts follow, unless a note under one says otherwise. "
        "Sentences, captions and lines of working do not update: make the report again to renew them."
    )


def chart_note(chart: Chart) -> str:
    fixed = [series.label or chart.y_label for series in chart.series if not _follows_a_column(series)]
    if not (chart.follows_data and fixed):
        return ""
    return _all_fixed("chart") if len(fixed) == len(chart.series) else _partly_fixed("chart", fixed)


def table_note(table: Table) -> str:
    if not table.follows_data:
        return ""
    has_formula = [[isinstance(cell, Cell) and bool(cell.formula) for cell in row.cells] for row in table.rows]
    if not any(map(any, has_formula)) and not any(column.formula or column.editable for column in table.columns):
        return _all_fixed("table")
    ordinary = [(row.cells, live) for row, live in zip(table.rows, has_formula, strict=True) if row.kind == "ordinary"]
    fixed = [
        column.heading
        for at, column in enumerate(table.columns[1:], 1)  # the first column only names the rows
        if not (column.formula or column.editable)
        and any(cells[at] is not None and not live[at] for cells, live in ordinary)
    ]
    return _partly_fixed("table", fixed) if fixed else ""


def _follows_a_column(series: Series) -> bool:
    if isinstance(series, Band):
        return bool(series.low_column and series.high_column)
    return not isinstance(series, Mark) and bool(series.column)


def _all_fixed(figure: str) -> str:
    return f"This {figure} does not update when the data change."


def _partly_fixed(figure: str, parts: list[str]) -> str:
    return f"In this {figure}, these do not update when the data change: {'; '.join(parts)}."
