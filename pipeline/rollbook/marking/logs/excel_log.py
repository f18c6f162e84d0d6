"""The Excel log: a row for each roll, with a tally and a chart that fill as rolls are typed."""

from io import BytesIO

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from rollbook.dice import Dice
from rollbook.dice.formula import in_sheet
from rollbook.render.excel.styles import FONT, Styles
from rollbook.render.palette import ACCENT, RULE
from rollbook.words import describe_values

MOST_ROLLS = 10_000
MOST_DICE_LISTED = 12  # with more, the log takes totals alone
LONGEST_LIST = 255  # Excel's limit on a list of allowed values

_SHEET = "Rolls"
_HEADINGS = 7  # the row of the headings, counted from 0
_FIRST = _HEADINGS + 1
_A4 = 9


def excel_log(dice: Dice, n: int, classroom: str | None) -> bytes:
    file = BytesIO()
    with Workbook(file, {"in_memory": True, "default_format_properties": FONT}) as workbook:
        sheet, styles = workbook.add_worksheet(_SHEET), Styles(workbook)
        faces = dice.count if dice.count <= MOST_DICE_LISTED and not dice.total_is_face else 0
        _write_labels(sheet, styles, dice, classroom, faces)
        _write_rolls(sheet, styles, dice, n, faces)
        _write_tally(workbook, sheet, styles, dice, n, faces + 1)
        sheet.set_column(0, 0, 14)
        sheet.hide_gridlines(2)
        sheet.set_selection(2, 1, 2, 1)
        sheet.set_paper(_A4)
        sheet.fit_to_pages(1, 0)
    return file.getvalue()


def _write_labels(sheet: Worksheet, styles: Styles, dice: Dice, classroom: str | None, faces: int) -> None:
    sheet.merge_range(0, 0, 0, 11, "", styles.get("title"))
    sheet.write_string(0, 0, f"Roll log for {classroom}" if classroom else "Roll log", styles.get("title"))
    sheet.set_row(0, 28)
    for row, (label, value) in enumerate([("Name:", ""), ("Dice:", str(dice)), ("Rolled with:", "")], 2):
        sheet.write_string(row, 0, label, styles.get("heading2"))
        sheet.merge_range(row, 1, row, 4, value, styles.get("body" if value else "blank"))
    hint = {"input_message": "For example: real dice, or an online dice roller."}
    sheet.data_validation(4, 1, 4, 1, {"validate": "any", **hint})
    how = "Type each face and the total fills in, or type just the total." if faces else "Type one roll in each row."
    sheet.merge_range(5, 0, 5, 11, f"{how} Keep the order in which you rolled.", styles.get("note"))


def _write_rolls(sheet: Worksheet, styles: Styles, dice: Dice, n: int, faces: int) -> None:
    total, last = faces + 1, _FIRST + n - 1
    headings = ["Roll", *(f"Die {die}" for die in range(1, total)), "Face" if dice.total_is_face else "Total"]
    sheet.write_row(_HEADINGS, 0, headings, styles.get("column right"))
    for row in range(_FIRST, last + 1):
        sheet.write_number(row, 0, row - _HEADINGS, styles.get("ordinary"))
        sheet.write_row(row, 1, [None] * total, styles.get("blank"))
        if faces and dice.formula:
            score = in_sheet(dice.formula, [xl_rowcol_to_cell(row, column) for column in range(1, total)])
            formula = f'=IF(COUNT({_cells(row, 1, faces)})={faces},{score},"")'
            sheet.write_formula(row, total, formula, styles.get("subtotal"), "")
    for column, sides in enumerate(dice.faces[:faces], 1):
        sheet.data_validation(_FIRST, column, last, column, _only(sides, "This die shows"))
    sheet.data_validation(_FIRST, total, last, total, _only(dice.distribution.totals, "These dice give"))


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


def _write_tally(workbook: Workbook, sheet: Worksheet, styles: Styles, dice: Dice, n: int, totals_column: int) -> None:
    totals, left = dice.distribution.totals, totals_column + 2
    rolled = xl_range_abs(_FIRST, totals_column, _FIRST + n + MOST_ROLLS, totals_column)  # rows may be added
    word = "Face" if dice.total_is_face else "Total"
    sheet.write_row(_HEADINGS, left, [word, "Count"], styles.get("column right"))
    for row, total in enumerate(totals, _FIRST):
        sheet.write_number(row, left, total, styles.get("ordinary"))
        sheet.write_formula(row, left + 1, f"=COUNTIF({rolled},{xl_rowcol_to_cell(row, left)})", styles.get("ordinary"))
    last = _HEADINGS + len(totals)
    chart = workbook.add_chart({"type": "column"})
    places = {"categories": [_SHEET, _FIRST, left, last, left], "values": [_SHEET, _FIRST, left + 1, last, left + 1]}
    chart.add_series({**places, "fill": {"color": ACCENT}, "gap": 40})
    chart.set_title({"name": "Your rolls so far", "name_font": {"size": 12}})
    chart.set_x_axis({"name": word})
    gridlines = {"visible": True, "line": {"color": RULE}}
    chart.set_y_axis({"name": "Count", "min": 0, "major_gridlines": gridlines})
    chart.set_legend({"none": True})
    sheet.insert_chart(_HEADINGS, left + 3, chart, {"description": f"A bar chart of the count of each {word.lower()}."})
