"""Rows in a table's body that are not rolls: totals, averages, comments and repeated headings."""

import re

import numpy as np

from rollbook.ingest.spreadsheet.blocks import data_columns
from rollbook.ingest.spreadsheet.cells.grid import Cells, Mask, any_in_row
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.series import starts_run
from rollbook.ingest.spreadsheet.words import EXTREME, SUMMARY, TOTAL, Words, stem, tokens

_LONGEST_FOOTER = 15
_FEWEST_SUMMED = 5
_MOST_WORDED_ROWS = 20_000
_EXAMPLE = re.compile(r"(?:example|ex|e\.g|eg|beispiel|exemple|ejemplo)\b", re.IGNORECASE)
_DIVIDER = re.compile(r"(?:game|round|day|set|trial|session|part) ?#?[0-9]+:?", re.IGNORECASE)
_STATISTIC = Words("mean average avg median mode range total sum")
_FOOTER = SUMMARY | Words("wins losses")
_END = Words("end done finished")
_SUBTOTAL = TOTAL | Words("subtotal average mean")


def rows_to_set_aside(header: Cells, body: Cells) -> tuple[Mask, tuple[str, ...]]:
    """Which rows to leave out, and how to say so. A word where a roll should be stays, as a bad cell."""
    if not body.is_value.any():
        return np.ones(len(body), bool), ()
    in_data = data_columns(body[: max(200, len(body) // 100)]) | (body.is_value.any(axis=0) & (len(body) <= 200))
    summaries, remarks = np.zeros(len(body), bool), np.zeros(len(body), bool)
    noted = header[-1:].is_word.any(axis=0) & (np.arange(body.width) > np.flatnonzero(in_data).max(initial=0))
    width = int(noted.argmax()) if noted.any() and in_data.any() else body.width  # a note labels no row
    summaries[_footer_start(body[:, :width], in_data[:width]) :] = True
    headings = {tuple(ids) for ids in header[-3:].text_ids}
    for row in np.flatnonzero(any_in_row(body.is_word[:, in_data]) & ~summaries)[:_MOST_WORDED_ROWS]:
        line = body[row]
        if not line.is_value.any():
            remarks[row] = tuple(line.text_ids) in headings or _is_remark(line, in_data)
        else:
            summaries[row] = tuple(line.text_ids) in headings or _SUBTOTAL(_row_label(line))
            summaries[row] |= _interrupts_numbering(body, row, int(in_data.argmax()))
    for row in range(min(2, len(body) - 1)):
        remarks[row] |= bool(_EXAMPLE.match(_row_label(body[row])))
    notes = [
        f"{_name_rows(body[rows])} ({what})"
        for rows, what in [
            (summaries & any_in_row(body.is_value), "totals or averages"),
            (remarks, "comments, headings or an example"),
        ]
        if rows.any()
    ]
    return summaries | remarks, tuple(notes)


def _interrupts_numbering(body: Cells, row: int, column: int) -> bool:
    """Words stand in place of this row's number, and the numbering goes on below as if the row were not there."""
    if row < 3 or not body.is_word[row, column] or len(body[row, column].text) < 4:
        return False
    return starts_run(np.delete(body[row - 3 : row + 3, column].numbers, 3), 5)


def _footer_start(body: Cells, in_data: Mask) -> int:
    """The first of the rows at the foot that are all summaries, or the number of rows if there are none."""
    first = max(1, len(body) - _LONGEST_FOOTER)
    numbered = starts_run(body[:3, int(in_data.argmax())].numbers, 3)
    for start in range(first, len(body)):
        if _is_summary(body, start, in_data, numbered) and all(
            _goes_on(body, row, start) for row in range(start + 1, len(body))
        ):
            return start
    return len(body)


def _is_summary(body: Cells, row: int, in_data: Mask, numbered: bool) -> bool:
    line = body[row]
    if not line.is_value.any():
        texts = line[line.is_word & in_data].texts()
        return any(map(SUMMARY | _END, texts)) or (bool(texts) and _is_remark(line, in_data) and row == len(body) - 1)
    if _is_calculated(body, row, row):
        return True
    label = _row_label(line)
    if label and row > 2 and stem(label) == stem(_row_label(body[0])) == stem(_row_label(body[1])):
        label = ""  # every roll is labelled so, as in `n° 36`
    in_place_of_number = bool(line.is_word[in_data.argmax()])
    if (_FOOTER(label) and len(tokens(label)) <= 4) or (
        in_place_of_number and (EXTREME(label) or _ends_count(body, row, numbered))
    ):
        return True
    unlike_above = label != "" and not body.is_filled[row - 1, int(line.is_word.argmax())]
    return (unlike_above and EXTREME(label)) or _sums_up(body, row, row)


def _ends_count(body: Cells, row: int, numbered: bool) -> bool:
    column = int(body.is_value[0].argmax())
    return numbered and not body.is_value[row:, column].any()


def _goes_on(body: Cells, row: int, start: int) -> bool:
    line = body[row]
    if not line.is_value.any() or not body.is_value[row - 1].any():
        return True
    label = _row_label(line)
    new_label = label != "" and not body.is_word[start - 1, int(line.is_word.argmax())]
    return new_label or (_FOOTER | EXTREME)(label) or _is_calculated(body, row, start) or _sums_up(body, row, start)


def _is_calculated(body: Cells, row: int, end: int) -> bool:
    """Formulas below typed rolls: an average or a mode may well look like one more roll."""
    columns = body[row].is_value
    typed = not body[max(0, end - 50) : end, columns].is_formula.any()
    return end >= _FEWEST_SUMMED and typed and bool(body[row, columns].is_formula.all())


def _sums_up(body: Cells, row: int, end: int) -> bool:
    """Whether each number in the row is the sum, mean or count of those above it, and one cannot be a roll."""
    numbers = body[row].numbers
    columns = np.flatnonzero(~np.isnan(numbers))
    recent = body[max(0, end - 50) : end].numbers
    odd = (numbers % 1 > 0) | (numbers > np.fmax.reduce(recent, axis=0) + 1)
    if end < _FEWEST_SUMMED or not odd.any():
        return False
    for column in columns:
        above = body[:end, column].numbers
        above = above[~np.isnan(above)]
        if not len(above):
            continue
        mean = numbers[column] % 1 > 0 or len(columns) > 1
        counted = numbers[column] == len(above) > 20
        if not (numbers[column] == above.sum() or counted or (mean and abs(numbers[column] - above.mean()) <= 0.051)):
            return False
    return bool(body.is_value[:end, columns].any())


def _row_label(line: Cells) -> str:
    left = line[: line.is_value.argmax()]
    if left.is_word.any() or np.count_nonzero(line.is_value) != 1:
        return " ".join(left[left.is_word].texts())
    right = " ".join(line[line.is_word].texts())  # as in `7, <- median`; a longer note is about a roll
    return right if len(tokens(right)) == 1 and _STATISTIC(right) else ""


def _is_remark(line: Cells, in_data: Mask) -> bool:
    texts = line[line.is_word & in_data].texts()
    if len(texts) == 1 and _DIVIDER.fullmatch(texts[0]):
        return True
    return bool(line.is_a(Kind.COMMENT).any()) or (
        len(texts) == 1 and len(texts[0].split()) >= 4 and not texts[0][0].isdigit()
    )


def _name_rows(rows: Cells) -> str:
    names = [rows[row][rows[row].is_filled][0].address for row in range(min(3, len(rows)))]
    more = f" and {len(rows) - 3:,} more" if len(rows) > 3 else ""
    return f"the {'line' if len(rows) == 1 else 'lines'} at {', '.join(names)}{more}"
