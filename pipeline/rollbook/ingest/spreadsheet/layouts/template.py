"""Rollbook's own blank log, filled in. Its headings are trusted, so that even one roll in it is read."""

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.cells.grid import Cells
from rollbook.ingest.spreadsheet.draft import Draft
from rollbook.ingest.spreadsheet.footers import rows_to_set_aside
from rollbook.ingest.spreadsheet.series import as_numbers

_TOP_ROWS = 15


def read_template(sheet: Cells, dice: Dice) -> tuple[list[Draft], Cells]:
    """The log's rolls, and the cells to its right. On any other sheet: no drafts, and all its cells."""
    faces = [f"Die {number}" for number in range(1, dice.count + 1)]
    for wanted in (["Roll", *faces, "Total"], ["Roll", "Total"], ["Roll", "Face"]):
        width = len(wanted)
        top = next((row for row in range(min(_TOP_ROWS, len(sheet))) if sheet[row, :width].texts() == wanted), None)
        if top is not None and _stands_alone(sheet[top:], width):
            return _read(sheet[top : top + 1, :width], sheet[top + 1 :, :width]), sheet[:, width:]
    return [], sheet


def _stands_alone(table: Cells, width: int) -> bool:
    """One numbered list, with an empty column after it."""
    numbers = table[1:, 0].numbers[table[1:, 0].is_value]
    apart = table.width == width or table[0, width].columns - table[0, width - 1].columns > 1
    beside = table[0, width : width + 1].texts()
    return bool(apart and beside != ["Roll"] and len(numbers) and (numbers[1:] > numbers[:-1]).all())


def _read(header: Cells, body: Cells) -> list[Draft]:
    aside, left_out = rows_to_set_aside(header, body)
    body = body[~aside]
    *faces, totals = (as_numbers(body[:, column]) for column in range(1, body.width))
    typed = body[:, 1:].is_filled & ~(body[:, 1:].is_formula & (body[:, 1:].numbers == 0))
    return [Draft("rolls", totals, tuple(faces), left_out=left_out)] if typed.any() else []
