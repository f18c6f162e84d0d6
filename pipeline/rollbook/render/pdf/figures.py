"""Tables and charts as data for the Typst template. Settling widths here spares Typst measuring every cell.

Widths are in ems of the tables' font.
"""

import math
import re
from collections.abc import Sequence
from typing import Any

from rollbook.document import Blank, Chart, DataTable, Table
from rollbook.render.charts.frame import NARROW, WIDE
from rollbook.render.charts.picture import svg
from rollbook.render.columns import LONGEST_WORD, data_widths, fitted, needs_of
from rollbook.render.values import data_rows, shade_of, shown, text_columns, value_of

PAGE_WIDTH, GAP = 58, 2.4
DATA_PAGE_WIDTH, STRIP_GAP = 72.5, 0.8  # in ems of the smaller font of raw data
CHART_EM = 10  # a chart's own points in an em, so that its text is the size of a table's
MOST_ROWS_KEPT_WHOLE, MOST_LETTERS_KEPT_WHOLE, MOST_ROWS_BESIDE = 26, 2000, 30
FEWEST_ROWS_IN_A_STRIP, MOST_ROWS_IN_A_STRIP = 4, 25
MOST_ROWS_TAGGED = 500  # past this a strip's column is one cell, since each cell costs Typst some 20 kB
EMPTY = "\N{NO-BREAK SPACE}"
LONG_WORD = re.compile(rf"[!-~]{{{LONGEST_WORD}}}(?=[!-~])")


def breakable(text: str) -> str:
    """Typst lets a long number or address run off the page, unless it is shown where it may break."""
    return LONG_WORD.sub("\\g<0>\N{ZERO WIDTH SPACE}", text)


def rooms_beside(figures: Sequence[Table | Chart]) -> list[float] | None:
    """The width of each of two figures in one row; None if they do not fit, or may have to break across pages."""
    if any(isinstance(figure, Table) and len(figure.rows) > MOST_ROWS_BESIDE for figure in figures):
        return None
    wants = [
        sum(need.most for need in needs_of(figure, _texts(figure))) if isinstance(figure, Table) else NARROW / CHART_EM
        for figure in figures
    ]
    spare = PAGE_WIDTH - GAP - sum(wants)
    if spare < -0.1 * NARROW / CHART_EM * sum(isinstance(figure, Chart) for figure in figures):
        return None
    grows = [isinstance(figure, Chart) for figure in figures]
    grows = grows if any(grows) else [isinstance(figure, Table) and not figure.grid for figure in figures]
    grows = grows if any(grows) else [True, True]
    return [want + spare * growing / sum(grows) for want, growing in zip(wants, grows, strict=True)]


def chart_data(chart: Chart, room: float) -> dict[str, Any]:
    width = min(WIDE, int(room * CHART_EM))
    return {"svg": svg(chart, width), "alt": chart.alt, "width": width / CHART_EM}


def table_data(table: Table, room: float) -> dict[str, Any]:
    headings, texts = [breakable(column.heading) for column in table.columns], _texts(table)
    widths = fitted(table, needs_of(table, texts), room)
    rows = [
        {
            "kind": row.kind,
            "cells": cells,
            "blanks": [at for at, cell in enumerate(row.cells) if isinstance(value_of(cell), Blank)],
            "shades": list(map(shade_of, row.cells)),
        }
        for row, cells in zip(table.rows, texts, strict=True)
    ]
    return {
        "headings": headings if any(headings) else [],
        "rows": rows,
        "is_text": text_columns(table),
        "grid": table.grid,
        "widths": widths,
        "scale": min(1, room / sum(widths)),
        "tall": len(rows) > MOST_ROWS_KEPT_WHOLE or len(str(texts)) > MOST_LETTERS_KEPT_WHOLE,
        "note": table.note,
    }


def strips_data(data: DataTable) -> dict[str, Any]:
    """Strips side by side, each read downwards."""
    headings, rows = data_rows(data)
    widths = [width + 0.6 for width in data_widths(headings, rows)]
    across = max(1, int((DATA_PAGE_WIDTH + STRIP_GAP) / (sum(widths) + STRIP_GAP)))
    length = min(MOST_ROWS_IN_A_STRIP, max(FEWEST_ROWS_IN_A_STRIP, math.ceil(len(rows) / across)))
    runs = [rows[at : at + length] for at in range(0, len(rows), length)]
    if len(rows) > MOST_ROWS_TAGGED:
        runs = [[tuple("\n".join(cell or EMPTY for cell in cells) for cells in zip(*run, strict=True))] for run in runs]
    strips = [[cell for row in run for cell in row] for run in runs]
    return {"headings": headings, "widths": widths, "across": across, "gap": STRIP_GAP, "strips": strips}


def _texts(table: Table) -> list[list[str]]:
    return [[breakable(shown(cell)) for cell in row.cells] for row in table.rows]
