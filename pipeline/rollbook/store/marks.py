"""Filled worksheets, their answers, and the marks that the teacher gave."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, RowMapping, delete, func, insert, select, update

from rollbook.store.schema import answers, prose_questions, scripts, students, worksheets

_OWNED = scripts.join(worksheets).join(students)


def add(connection: Connection, script: Mapping[str, Any], its_answers: Iterable[Mapping[str, Any]]) -> int:
    script_id: int = connection.execute(insert(scripts).returning(scripts.c.id), script).scalar_one()
    rows = [{**answer, "script_id": script_id, "position": at} for at, answer in enumerate(its_answers)]
    connection.execute(insert(answers), rows)
    return script_id


def change(connection: Connection, script_ids: Collection[int], **columns: object) -> None:
    connection.execute(update(scripts).where(scripts.c.id.in_(script_ids)), columns)


def remove(connection: Connection, script_id: int) -> None:
    connection.execute(delete(scripts).where(scripts.c.id == script_id))


def of_class(
    connection: Connection, classroom_id: int, student_id: int | None = None
) -> list[tuple[RowMapping, list[dict[str, Any]]]]:
    """Every version of each script, oldest first, with its answers in order."""
    whose: list[ColumnElement[bool]] = [students.c.classroom_id == classroom_id]
    whose += [] if student_id is None else [students.c.id == student_id]
    found = defaultdict(list)
    query = select(answers).select_from(_OWNED.join(answers)).where(*whose).order_by(answers.c.position)
    for row in connection.execute(query).mappings():
        answer = dict(row)
        del answer["position"]
        found[answer.pop("script_id")].append(answer)
    query = select(scripts, worksheets.c.student_id, students.c.name, students.c.school_id).select_from(_OWNED)
    rows = connection.execute(query.where(*whose).order_by(scripts.c.id)).mappings()
    return [(row, found[row["id"]]) for row in rows]


def student_of(connection: Connection, classroom_id: int, script_id: int) -> int | None:
    query = select(students.c.id).select_from(_OWNED).where(students.c.classroom_id == classroom_id)
    student_id: int | None = connection.scalar(query.where(scripts.c.id == script_id))
    return student_id


def mark(connection: Connection, script_ids: Collection[int], question: str, **columns: object) -> None:
    chosen = answers.c.script_id.in_(script_ids) & (answers.c.question == question)
    connection.execute(update(answers).where(chosen), columns)


def maxima(connection: Connection, classroom_id: int) -> dict[tuple[str, str], int]:
    """By topic and question, for those that the teacher has set."""
    rows = connection.execute(select(prose_questions).where(prose_questions.c.classroom_id == classroom_id))
    return {(row.topic, row.question): row.out_of for row in rows}


def set_maximum(connection: Connection, classroom_id: int, topic: str, question: str, out_of: int) -> None:
    key = {"classroom_id": classroom_id, "topic": topic, "question": question}
    connection.execute(delete(prose_questions).filter_by(**key))
    connection.execute(insert(prose_questions), key | {"out_of": out_of})


def blot_out(connection: Connection, blot: Callable[[str, str | None], str]) -> None:
    """Pass free text through `blot`, with the name of the student whose it is. They may have named a classmate."""
    owners = select(scripts.c.id, scripts.c.file, students.c.name).select_from(_OWNED)
    for script_id, file, owner in connection.execute(owners).all():
        if (blotted := blot(file, owner)) != file:
            change(connection, [script_id], file=blotted)
    texts = select(answers, students.c.name).select_from(_OWNED.join(answers))
    for row in connection.execute(texts.where(func.length(answers.c.wrote + answers.c.comment) > 0)).all():
        wrote, comment = blot(row.wrote, row.name), blot(row.comment, row.name)
        if (wrote, comment) != (row.wrote, row.comment):
            mark(connection, [row.script_id], row.question, wrote=wrote, comment=comment)
