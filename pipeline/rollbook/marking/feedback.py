"""A student's feedback page."""

from collections.abc import Callable, Sequence

from rollbook.document import Block, Column, Document, Heading, Paragraph, Row, Table
from rollbook.marking.script import Answer, Script
from rollbook.report.wording import counted

LONGEST_ANSWER = 120


def feedback(script: Script) -> Document:
    owner, boxes = script.owner, [answer for answer in script.answers if not answer.is_prose]

    def where(is_wanted: Callable[[Answer], object]) -> list[Answer]:
        return [answer for answer in boxes if is_wanted(answer)]

    def by_rollbook(status: str) -> list[Answer]:
        return where(lambda answer: answer.status == status and not answer.is_touched)

    blocks: list[Block] = [Paragraph(_score(script), style="key")]
    if script.counts_changed:
        blocks.append(Paragraph("The printed counts were changed. Your marks use the counts that you were given."))
    if prose := [answer for answer in script.answers if answer.is_prose]:
        blocks += [Heading("In your own words"), *(block for each in prose for block in _prose(script, each))]
    if wrong := by_rollbook("wrong"):
        blocks += [Heading("To put right"), _table(wrong, "What to look at", lambda answer: answer.hint)]
    if followed := by_rollbook("followed"):
        why = "These use an earlier answer that was wrong. Your method was right, so each one earns its mark."
        blocks += [Heading("Right method"), Paragraph(why), _table(followed)]
    if blank := by_rollbook("blank"):
        blocks += [Heading("Left blank"), Table([Column("Question"), Column("How to start")], _hints(blank))]
    if by_teacher := where(lambda answer: answer.is_touched):
        blocks += [Heading("From your teacher"), _table(by_teacher, "Mark", _teachers_mark)]
    if unread := by_rollbook("unmarked"):
        blocks += [Heading("Not marked yet"), Paragraph("Your teacher will look at these."), _table(unread)]
    return Document("Worksheet feedback", blocks, [owner.student, owner.classroom, script.topic, script.file])


def _score(script: Script) -> str:
    to_come = sum(script.worth(answer) for answer in script.answers if answer.is_waiting)
    more = f" Your teacher may add up to {counted(to_come, 'more mark')}." if to_come else ""
    return f"You scored {script.score} out of {script.out_of}.{more}"


def _prose(script: Script, answer: Answer) -> list[Block]:
    worth = script.worth(answer)
    mark = "Not marked yet." if answer.is_waiting else f"{answer.earned} out of {worth}." if worth else ""
    blocks: list[Block] = [Heading(answer.label, 2), Paragraph(answer.wrote or answer.hint or "(left blank)")]
    return [*blocks, Paragraph(answer.comment, mark)] if mark or answer.comment else blocks


def _teachers_mark(answer: Answer) -> str:
    return f"{'Not marked yet.' if answer.is_waiting else f'{answer.earned} out of 1.'} {answer.comment}".strip()


def _hints(blank: Sequence[Answer]) -> list[Row]:
    """Boxes with the same hint share a row, or an empty table would give a page of one sentence."""
    labels: dict[str, list[str]] = {}
    for answer in blank:
        labels.setdefault(answer.hint, []).append(answer.label)
    return [
        Row([f"{first}, and {len(more)} more like it" if more else first, hint])
        for hint, (first, *more) in labels.items()
    ]


def _table(answers: Sequence[Answer], heading: str = "", remark: Callable[[Answer], str] | None = None) -> Table:
    columns = [Column(each) for each in ("Question", "You wrote", "Right answer", heading) if each]
    rows = [
        Row([answer.label, _short(answer.wrote), answer.right_answer, *([remark(answer)] if remark else [])])
        for answer in answers
    ]
    return Table(columns, rows)


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_ANSWER else f"{text[:LONGEST_ANSWER]}…"
