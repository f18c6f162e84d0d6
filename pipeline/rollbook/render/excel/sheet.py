"""Cells written so that text stays text. XlsxWriter's own `write` makes formulas and links of some strings."""

import math
from functools import cache

from xlsxwriter.format import Format
from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from rollbook.render.values import printable

column_name = cache(xl_col_to_name)


def write_cell(
    sheet: Worksheet, row: int, column: int, content: float | str, style: Format | None = None, formula: str = ""
) -> None:
    """With a formula, `content` is its cached result."""
    if isinstance(content, float) and not math.isfinite(content):
        sheet.write_blank(row, column, None, style)
    elif formula:
        sheet.write_formula(row, column, formula, style, printable(content) if isinstance(content, str) else content)
    elif not isinstance(content, str):
        sheet.write_number(row, column, content, style)
    elif content:
        sheet.write_string(row, column, plain_text(content), style)
    else:
        sheet.write_blank(row, column, None, style)


def plain_text(text: str) -> str:
    """XlsxWriter takes a string between <r> and </r> for its own rich text, and writes it unescaped."""
    return printable(text) + " " if text.endswith("</r>") else printable(text)
