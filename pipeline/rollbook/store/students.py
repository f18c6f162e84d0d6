"""Students. A student belongs to one class, or to none."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, insert, select, update

from rollbook.store.classrooms import unused_code
from rollbook.store.schema import sessions, students, worksheets

PSEUDONYM_LENGTH = 5


@dataclass(frozen=True)
class Student:
    id: int
    classroom_id: int | None
    name: str
    school_id: str | None
    pseudonym: str
    partner_group: int | None


def add(connection: Connection, classroom_id: int | None, name: str, school_id: str | None = None) -> Student:
    pseudonym = unused_code(connection, students.c.pseudonym, PSEUDONYM_LENGTH)
    values = {"classroom_id": classroom_id, "name": name, "school_id": school_id, "pseudonym": pseudonym}
    return Student(**connection.execute(insert(students).returning(students), values).mappings().one())


def of_class(connection: Connection, classroom_id: int | None) -> list[Student]:
    found = connection.execute(select(students).where(students.c.classroom_id == classroom_id).order_by(students.c.id))
    return [Student(*row) for row in found]


def get(connection: Connection, student_id: int) -> Student:
    return Student(*connection.execute(select(students).where(students.c.id == student_id)).one())


def change(connection: Connection, student_id: int, **columns: object) -> None:
    connection.execute(update(students).where(students.c.id == student_id), columns)


def merge(connection: Connection, duplicate: Student, kept: Student) -> None:
    for table in (sessions, worksheets):
        connection.execute(update(table).where(table.c.student_id == duplicate.id), {"student_id": kept.id})
    connection.execute(delete(students).where(students.c.id == duplicate.id))
    change(connection, kept.id, school_id=kept.school_id or duplicate.school_id)


def drop_classless_without_sessions(connection: Connection) -> None:
    owns_some = select(sessions.c.id).where(sessions.c.student_id == students.c.id).exists()
    connection.execute(delete(students).where(students.c.classroom_id.is_(None), ~owns_some))


def make_partners(connection: Connection, student_ids: Sequence[int]) -> None:
    """Put these students in a group of their own. One student alone has no partners."""
    group = (connection.scalar(select(func.max(students.c.partner_group))) or 0) + 1
    values = {"partner_group": group if len(set(student_ids)) > 1 else None}
    connection.execute(update(students).where(students.c.id.in_(student_ids)), values)
