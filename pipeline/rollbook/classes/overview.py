"""A class as its teacher sees it: who has how many rolls, and what needs attention."""

from typing import Literal

from sqlalchemy import Connection

from rollbook.classes import lookup
from rollbook.classes.counting import attention
from rollbook.classes.counting.comparing import Memo
from rollbook.classes.counting.count import ClassCount
from rollbook.context import Context
from rollbook.labs.catalog import lab_from_stored
from rollbook.results import ClassInfo, StudentInfo
from rollbook.store import classrooms, sessions, students
from rollbook.store.classrooms import Classroom
from rollbook.store.students import Student

USUAL_LEVEL = "standard"


def show(context: Context, name: str) -> ClassInfo:
    with context.database.reading() as connection:
        return describe(connection, lookup.find_classroom(connection, name), context.memo)


def list_classes(context: Context) -> list[ClassInfo]:
    if not context.database.exists():
        return []
    with context.database.reading() as connection:
        return [describe(connection, classroom, context.memo) for classroom in classrooms.where(connection)]


def handed_in(context: Context, student_id: int) -> list[int]:
    """A student's own sessions, whether they count or not, and those that were removed."""
    with context.database.reading() as connection:
        removed = sessions.listed(connection, students.get(connection, student_id).classroom_id, deleted=True)
        theirs = [*sessions.of_student(connection, student_id), *removed]
    return [stored.id for stored in theirs if stored.student_id == student_id]


def describe(connection: Connection, classroom: Classroom, memo: Memo | None = None) -> ClassInfo:
    count = ClassCount(connection, classroom, memo)
    return ClassInfo(
        classroom.name,
        classroom.code,
        classroom.dice,
        classroom.planned_rolls,
        lab_from_stored(classroom.game).name if classroom.game else None,
        tuple(_describe_student(count, student) for student in count.students),
        classroom.level or USUAL_LEVEL,
        tuple(attention.needed(count)),
        tuple(count.parts),
    )


def _describe_student(count: ClassCount, student: Student) -> StudentInfo:
    runs, n = count.runs(student), count.n(student)
    begun = [stored for stored in count.handed_in_by(student.id) if not stored.n]
    status: Literal["nothing", "too few", "done"] = (
        "nothing" if not runs else "done" if count.is_done(student) else "too few"
    )
    partners = tuple(other.name for other in count.partners(student))
    ids = tuple(sorted(stored.id for stored in [*runs, *begun]))
    parts = {part: count.n(student, part) for part in count.parts}
    return StudentInfo(student.id, student.name, student.school_id, student.pseudonym, partners, ids, n, status, parts)
