"""Classes."""

import secrets
from dataclasses import dataclass, fields

from sqlalchemy import ColumnElement, Connection, insert, select, update

from rollbook.store.schema import classrooms

# No vowels, so that no code is a word, and nothing that looks like another letter from the back of a room.
CODE_LETTERS = "CDFHJKMNPRTVWX3479"
CODE_LENGTH = 6


@dataclass(frozen=True)
class Classroom:
    id: int
    name: str
    code: str
    dice: str | None
    planned_rolls: int | None
    game: str | None
    has_roster: bool
    recording_open: bool
    allows_virtual: bool
    theory_revealed: bool
    level: str | None  # none means standard


def create(connection: Connection, name: str) -> Classroom:
    code = unused_code(connection, classrooms.c.code)
    connection.execute(insert(classrooms), {"name": name, "name_key": name.casefold(), "code": code})
    return where(connection, classrooms.c.code == code)[0]


def change(connection: Connection, classroom_id: int, **columns: object) -> Classroom:
    if isinstance(name := columns.get("name"), str):
        columns["name_key"] = name.casefold()
    if columns:
        connection.execute(update(classrooms).where(classrooms.c.id == classroom_id), columns)
    return where(connection, classrooms.c.id == classroom_id)[0]


def named(connection: Connection, name: str) -> Classroom | None:
    return next(iter(where(connection, classrooms.c.name_key == name.casefold())), None)


def where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Classroom]:
    query = select(*(classrooms.c[field.name] for field in fields(Classroom))).where(*conditions)
    return [Classroom(*row) for row in connection.execute(query.order_by(classrooms.c.id))]


def unused_code(connection: Connection, column: ColumnElement[str], length: int = CODE_LENGTH) -> str:
    while True:
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(length))
        if connection.scalar(select(column).where(column == code)) is None:
            return code
