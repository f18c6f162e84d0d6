"""The teacher's gradebook, as a workbook and as CSV."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from rollbook.document import defined_name
from rollbook.marking.marks import GRADEBOOK, GradebookRow, as_table
from rollbook.marking.script import Script
from rollbook.render.excel.layout import TALLEST_ROW
from rollbook.render.excel.sheet import plain_text
from rollbook.render.excel.styles import FONT, Styles

_HEADINGS = {"wrote": "Answer", "label": "Question", "topic": "Worksheet", "hint": "Commonest comment"}
_WIDTHS = {"Student": 26, "File": 30, "Note": 60, "Question": 44, "Answer": 70, "Unmarked answer": 70, "Comment": 40}
_WIDTHS |= {"Right answer": 20, "Commonest comment": 80, "Worksheet": 16}
_USUAL_WIDTH = 13


def to_csv(rows: Sequence[GradebookRow]) -> bytes:
    table = _with_headings(as_table(rows))
    text = table.select_dtypes(exclude="number").columns
    # A spreadsheet would run a cell such as `=1+1` as a formula.
    table[text] = table[text].astype("string").replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
    return table.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def to_xlsx(rows: Sequence[GradebookRow], scripts: Sequence[Script], *, with_answers: bool = True) -> bytes:
    """What students typed may name someone, so it can be left out."""
    answers = _answers(scripts)
    sheets = {"To mark": _to_mark(answers), "Written answers": _written(answers)} if with_answers else {}
    sheets["Questions"] = _hardest_first(answers)
    file = BytesIO()
    with Workbook(file, {"in_memory": True, "default_format_properties": FONT}) as workbook:
        styles = Styles(workbook)
        marks = _add_sheet(workbook, styles, "Marks", as_table(rows))
        for at, row in enumerate(rows, 2):
            if row.percent is not None:  # it follows any marks that the teacher adds
                marks.write_formula(f"G{at}", f"=ROUND(100*E{at}/F{at},1)", styles.get("body left"), row.percent)
        for name, table in sheets.items():
            _add_sheet(workbook, styles, name, table)
        workbook.define_name(defined_name(GRADEBOOK), "=Marks!$A$1")
    return file.getvalue()


def _answers(scripts: Sequence[Script]) -> pd.DataFrame:
    return pd.DataFrame(
        vars(answer)
        | {"student": script.owner.student, "file": script.file, "topic": script.topic}
        | {"earned": answer.earned, "out_of": script.worth(answer) or None}
        | {"is_prose": answer.is_prose, "is_waiting": answer.is_waiting}
        for script in scripts
        for answer in script.answers
    )


def _to_mark(answers: pd.DataFrame) -> pd.DataFrame:
    waiting = answers.loc[answers["is_waiting"], ["student", "file", "label", "wrote", "right_answer"]]
    return waiting.rename(columns={"wrote": "Unmarked answer"})


def _written(answers: pd.DataFrame) -> pd.DataFrame:
    prose = answers[answers["is_prose"]].sort_values(["topic", "question"], kind="stable")
    marks = prose["earned"].where(~prose["is_waiting"] & prose["out_of"].notna())
    return prose.assign(marks=marks)[["student", "label", "wrote", "marks", "out_of", "comment", "topic"]]


def _hardest_first(answers: pd.DataFrame) -> pd.DataFrame:
    boxes = answers[~answers["is_prose"]]
    missed = (boxes["earned"] == 0) & ~boxes["is_waiting"]
    blank = missed & (boxes["status"] == "blank")
    boxes = boxes.assign(blank=blank, wrong=missed & ~blank, hint=boxes["hint"].where(boxes["status"] == "wrong"))
    questions = boxes.groupby(["topic", "label"], sort=False, as_index=False).agg(
        share=("earned", "mean"),
        earned=("earned", "sum"),
        wrong=("wrong", "sum"),
        blank=("blank", "sum"),
        hint=("hint", lambda hints: next(iter(hints.mode()), "")),
    )
    return questions.sort_values("share", kind="stable")[["label", "earned", "wrong", "blank", "hint", "topic"]]


def _with_headings(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns=lambda name: _HEADINGS.get(name, name.replace("_", " ").capitalize()))


def _add_sheet(workbook: Workbook, styles: Styles, name: str, table: pd.DataFrame) -> Worksheet:
    """Cell by cell, since `to_excel` would make a formula of a student's `=1+1` or `{=1+1}`."""
    sheet, table = workbook.add_worksheet(name), _with_headings(table)
    widths = [_WIDTHS.get(heading, _USUAL_WIDTH) for heading in table.columns]
    for at, heading in enumerate(table.columns):
        sheet.write_string(0, at, heading, styles.get("column left"))
        sheet.set_column(at, at, widths[at])
    for row, line in enumerate(table.itertuples(index=False), 1):
        sheet.set_row(row, min(TALLEST_ROW, 2 + 13 * max(map(_lines, line, widths))))
        for at, cell in enumerate(line):
            if isinstance(cell, str):
                sheet.write_string(row, at, plain_text(cell), styles.get("body left"))
            elif pd.notna(cell):
                sheet.write_number(row, at, cell, styles.get("body left"))
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), len(widths) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    return sheet


def _lines(cell: object, width: int) -> int:
    return sum(max(1, ceil(len(line) / width)) for line in str(cell).split("\n"))
