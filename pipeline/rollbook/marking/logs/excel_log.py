"""The Excel log: a row for each roll, with a tally and a chart that fill as rolls are typed."""

import re
from io import BytesIO

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from rollbook.dice import Dice
from rollbook.dice.formula import in_sheet
from rollbook.dice.log_headings import log_headings, outcome_word
from rollbook.labs.lab import Lab
from rollbook.render.excel.styles import FONT, Styles
from rollbook.render.palette import ACCENT, RULE
from rollbook.render.paper import A4, Paper
from rollbook.words import describe_values

MOST_ROLLS = 10_000
MOST_DICE_LISTED = 12  # with more, the log takes totals alone
LONGEST_LIST = 255  # Excel's limit on a list of allowed values

_SHEET = "Rolls"
_HEADINGS = 7  # the row of the headings, counted from 0
_FIRST = _HEADINGS + 1
_FEW = 12  # trials, whose chart would otherwise be marked in fractions
_LINE = 100  # characters across the page


def excel_log(dice: Dice, n: int, classroom: str | None, lab: Lab | None = None, paper: Paper = A4) -> bytes:
    """With a sheet for each of the lab's parts."""
    file, parts = BytesIO(), lab.all_dice if lab else (dice,)
    with Workbook(file, {"in_memory": True, "default_format_properties": FONT}) as workbook:
        styles = Styles(workbook)
        for number, part in enumerate(parts, 1):
            name = re.sub(r"[][:*?/\\']", " ", f"{number}. {part.title}")[:31] if len(parts) > 1 else _SHEET
            sheet, headings = workbook.add_worksheet(name), log_headings(part)
            headings = headings if len(headings) - 2 <= MOST_DICE_LISTED else [headings[0], headings[-1]]
            _write_labels(sheet, styles, part, classroom, lab, has_faces=len(headings) > 2, is_first=number == 1)
            _write_rolls(sheet, styles, part, n, headings)
            _write_chart(workbook, sheet, styles, part, n, headings)
            sheet.set_column(0, 0, 14)
            for column in (len(headings) - 1, len(headings) + 1):
                sheet.set_column(column, column, max(10, len(headings[-1])))
            sheet.hide_gridlines(2)
            sheet.set_selection(2, 1, 2, 1)
            sheet.set_paper(paper.excel_code)
            sheet.fit_to_pages(1, 0)
    return file.getvalue()


def _write_labels(
    sheet: Worksheet,
    styles: Styles,
    dice: Dice,
    classroom: str | None,
    lab: Lab | None,
    *,
    has_faces: bool,
    is_first: bool,
) -> None:
    def across(row: int, text: str, style: str, height: float) -> None:
        sheet.merge_range(row, 0, row, 11, "", styles.get(style))
        sheet.write_string(row, 0, text, styles.get(style))
        sheet.set_row(row, height * (1 + len(text) // _LINE))

    title = lab.title if lab else "Roll log"
    title += f" for {classroom}" if classroom else ""
    has_parts = lab is not None and len(lab.all_dice) > 1
    across(0, f"{title}: {dice.title}" if has_parts else title, "title", 28)
    if lab:
        across(1, " ".join([lab.question, *lab.instructions]), "body", 15)
    for row, (label, value) in enumerate([("Name:", ""), ("Dice:", str(dice)), ("Rolled with:", "")], 2):
        if is_first or value:
            sheet.write_string(row, 0, label, styles.get("heading2"))
            sheet.merge_range(row, 1, row, 4, value, styles.get("body" if value else "blank"))
    if is_first:
        hint = {"input_message": "For example: real dice, or an online dice roller."}
        sheet.data_validation(4, 1, 4, 1, {"validate": "any", **hint})
    word = outcome_word(dice)
    how = (
        f"Type each face and the {word} fills in, or type just the {word}."
        if has_faces
        else f"Type the {word} of one {dice.trial} in each row."
        if word != dice.trial
        else f"Type one {word} in each row."
    )
    more = " Each part has its own sheet." if has_parts else ""
    across(5, f"{dice.instruction}. {how} Keep them in order.{more}", "note", 15)


def _write_rolls(sheet: Worksheet, styles: Styles, dice: Dice, n: int, headings: list[str]) -> None:
    total, last = len(headings) - 1, _FIRST + n - 1
    sheet.write_row(_HEADINGS, 0, headings, styles.get("column right"))
    for row in range(_FIRST, last + 1):
        sheet.write_number(row, 0, row - _HEADINGS, styles.get("ordinary"))
        sheet.write_row(row, 1, [None] * total, styles.get("blank right"))
        if total > 1:
            sheet.write_formula(row, total, _outcome_formula(dice, row), styles.get("subtotal right"), "")
    for column, die in enumerate(dice.thrown[: total - 1], 1):
        rule = _one_of([name[0].upper() for name in die.names]) if die.names else _only(die.faces, "This die shows")
        sheet.data_validation(_FIRST, column, last, column, rule)
    sheet.data_validation(_FIRST, total, last, total, _possible(dice))


def _outcome_formula(dice: Dice, row: int) -> str:
    assert dice.formula
    cells, sides = _cells(row, 1, dice.count), dice.thrown[0].names
    if sides:  # coins, of which the first side is counted
        return f'=IF(COUNTA({cells})={dice.count},COUNTIF({cells},"{sides[0][0].upper()}*"),"")'
    score = in_sheet(dice.formula, [xl_rowcol_to_cell(row, column) for column in range(1, dice.count + 1)])
    if dice.names:
        labels = ",".join(f'"{label}"' for _, label in dice.names.values())
        score = f"CHOOSE({score},{labels})"
    elif dice.divisor > 1:
        score = f"ROUND(({score})/{dice.divisor},2)"
    return f'=IF(COUNT({cells})={dice.count},{score},"")'


def _possible(dice: Dice) -> dict[str, object]:
    if dice.names:
        return _one_of([dice.label(total) for total in dice.distribution.totals])
    if dice.is_whole and not dice.open_total:
        return _only(dice.distribution.totals, "These dice give")
    low, high = map(dice.value, dice.limits)
    refusal = {"error_title": "Not possible", "error_message": f"A {dice.word} is {dice.possible}."}
    kind = "integer" if dice.is_whole else "decimal"
    return {"validate": kind, "criteria": "between", "minimum": low, "maximum": high, **refusal}


def _one_of(names: list[str]) -> dict[str, object]:
    if len(",".join(names)) > LONGEST_LIST:
        return {"validate": "any", "input_message": "Type a name from the tally."}
    return {"validate": "list", "source": names, "error_title": "Not possible", "error_message": "Pick from the list."}


def _cells(row: int, first: int, count: int) -> str:
    return f"{xl_rowcol_to_cell(row, first)}:{xl_rowcol_to_cell(row, first + count - 1)}"


def _only(values: tuple[int, ...], lead: str) -> dict[str, object]:
    """A rule that refuses any other value."""
    allowed = sorted(set(values))
    refusal = {"error_title": "Not possible", "error_message": f"{lead} {describe_values(allowed)}."}
    has_gaps = allowed[-1] - allowed[0] >= len(allowed)
    if has_gaps and len(",".join(map(str, allowed))) <= LONGEST_LIST:
        return {"validate": "list", "source": allowed, **refusal}
    return {"validate": "integer", "criteria": "between", "minimum": allowed[0], "maximum": allowed[-1], **refusal}


def _write_chart(workbook: Workbook, sheet: Worksheet, styles: Styles, dice: Dice, n: int, headings: list[str]) -> None:
    """Of the tally, or else of a run of dice left, whose counts mean nothing."""
    column, left = len(headings) - 1, len(headings) + 1
    if dice.shape == "decay":
        x, y, rows, axes = 0, column, n, headings
    else:
        x, y, rows, axes = left, left + 1, len(dice.distribution.totals), [headings[-1], "Count"]
        rolled = xl_range_abs(_FIRST, column, _FIRST + n + MOST_ROLLS, column)  # rows may be added
        sheet.write_row(_HEADINGS, left, axes, styles.get("column right"))
        for row, total in enumerate(dice.distribution.totals, _FIRST):
            is_open = total == dice.open_total
            sheet.write(row, x, f"{total} or more" if is_open else dice.value(total), styles.get("ordinary right"))
            wanted = f'">={total}"' if is_open else xl_rowcol_to_cell(row, x)
            sheet.write_formula(row, y, f"=COUNTIF({rolled},{wanted})", styles.get("ordinary"))
    chart, last = workbook.add_chart({"type": "column"}), _HEADINGS + rows
    places = {"categories": [sheet.name, _FIRST, x, last, x], "values": [sheet.name, _FIRST, y, last, y]}
    chart.add_series({**places, "fill": {"color": ACCENT}, "gap": 40})
    chart.set_title({"name": f"Your {dice.trials} so far", "name_font": {"size": 12}})
    chart.set_x_axis({"name": axes[0]})
    gridlines = {"visible": True, "line": {"color": RULE}}
    steps = {"major_unit": 1} if n <= _FEW and dice.shape != "decay" else {}
    chart.set_y_axis({"name": axes[1], "min": 0, "major_gridlines": gridlines, **steps})
    chart.set_legend({"none": True})
    sheet.insert_chart(_HEADINGS, y + 2, chart, {"description": f"A bar chart: {axes[1]} for each {axes[0].lower()}."})
