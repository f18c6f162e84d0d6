"""The rolls from which each worksheet was made, so that it is marked against those and no others."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from sqlalchemy import Connection, insert, select

from rollbook.store.classrooms import unused_code
from rollbook.store.schema import students, worksheets

CODE_LENGTH = 10  # long enough that a slip of the finger never gives a classmate's


@dataclass(frozen=True)
class StoredWorksheet:
    student_id: int
    dice: str
    game: str | None
    counts: Mapping[str, Any]  # see marking.sheet.stored
    verdict: str
    p_value: float
    level: str | None = None  # neither of these was kept by release 1
    wording: Mapping[str, Any] | None = None


_COLUMNS = [worksheets.c[field.name] for field in fields(StoredWorksheet)]


def code_for(connection: Connection, worksheet: StoredWorksheet) -> str:
    """Store the worksheet, unless the same one was made before."""
    earlier = select(worksheets.c.code, *_COLUMNS).where(worksheets.c.student_id == worksheet.student_id)
    for code, *columns in connection.execute(earlier).all():
        if StoredWorksheet(*columns) == worksheet:
            return str(code)
    code = unused_code(connection, worksheets.c.code, CODE_LENGTH)
    connection.execute(insert(worksheets), asdict(worksheet) | {"code": code})
    return code


def made_for(connection: Connection, classroom_id: int) -> list[tuple[int, str, str | None]]:
    """The student, dice and game of each of a class's worksheets."""
    query = select(worksheets.c.student_id, worksheets.c.dice, worksheets.c.game).join(students).distinct()
    rows = connection.execute(query.where(students.c.classroom_id == classroom_id))
    return [(row.student_id, row.dice, row.game) for row in rows]


def get(connection: Connection, code: str) -> StoredWorksheet | None:
    row = connection.execute(select(*_COLUMNS).where(worksheets.c.code == code)).one_or_none()
    return StoredWorksheet(*row) if row else None
