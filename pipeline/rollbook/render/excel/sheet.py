"""A worksheet whose cells are written as ready-made XML. XlsxWriter does all the rest of the workbook.

Its own cell by cell methods make a workbook over half as slow again, and a class's reports miss their target. This
reaches into
XlsxWriter's private methods, and its tests compare the result with XlsxWriter's own.
"""

import math
from collections.abc import Iterable
from functools import cache
from html import escape

from xlsxwriter.format import Format
from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from rollbook.render.values import printable

Content = float | str | None
column_name = cache(xl_col_to_name)


class Sheet(Worksheet):  # type: ignore[misc]
    """Rows must be added from the top down, and a row's cells from left to right. Both count from 0."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[str] = []
        if not hasattr(Worksheet, "_write_sheet_data"):
            raise ImportError("This version of XlsxWriter would leave Rollbook's workbooks empty.")

    def cell(self, row: int, column: int, content: Content, style: Format | None = None, formula: str = "") -> str:
        """One cell's XML. With a formula, `content` is its cached result."""
        start = f'<c r="{column_name(column)}{row + 1}"' + (f' s="{style._get_xf_index()}"' if style else "")
        if formula:
            formula = f"<f>{escape(formula, quote=False)}</f>"
        if isinstance(content, str):
            if formula:
                return f'{start} t="str">{formula}<v>{escape(printable(content), quote=False)}</v></c>'
            if content:
                return f'{start} t="s"><v>{self.str_table._get_shared_string_index(plain_text(content))}</v></c>'
        elif content is not None and math.isfinite(content):
            return f"{start}>{formula}<v>{content:.16G}</v></c>"
        return f"{start}/>"

    def add_row(self, row: int, cells: Iterable[str], height: float | None = None) -> None:
        size = f' ht="{height}" customHeight="1"' if height else ""
        self._rows.append(f'<row r="{row + 1}"{size}>{"".join(cells)}</row>')

    def join_cells(self, row: int, first: int, last: int) -> None:
        self.merge.append([row, first, row, last])

    def set_extent(self, rows: int, columns: int) -> None:
        """Some readers trust the declared extent, and drop whatever lies outside it."""
        self._check_dimensions(0, 0)
        self._check_dimensions(rows - 1, columns - 1)

    def _write_sheet_data(self) -> None:
        self.fh.write(f"<sheetData>{''.join(self._rows)}</sheetData>")


def plain_text(text: str) -> str:
    """XlsxWriter takes a string between <r> and </r> for its own rich text, and writes it unescaped."""
    return printable(text) + " " if text.endswith("</r>") else printable(text)
