"""Find the session or class that the user named, or say what there is instead."""

from sqlalchemy import Connection

from rollbook.classes import names
from rollbook.errors import RollbookError
from rollbook.store import classrooms, schema, sessions
from rollbook.store.classrooms import Classroom
from rollbook.store.database import Database
from rollbook.store.sessions import StoredSession


def find_session(connection: Connection, session_id: int, *, deleted_too: bool = False) -> StoredSession:
    stored = sessions.get(connection, session_id)
    if not stored:
        raise RollbookError(f"There is no session {session_id}. `rollbook list` shows the sessions and their ids.")
    if stored.deleted_at and not deleted_too:
        fate = f"replaced by session {stored.replaced_by}" if stored.replaced_by else "deleted"
        raise RollbookError(f"Session {session_id} was {fate}. `rollbook restore {session_id}` brings it back.")
    return stored


def find_classroom(connection: Connection, name: str) -> Classroom:
    if classroom := classrooms.named(connection, names.one_line(name)):
        return classroom
    known = ", ".join(f'"{classroom.name}"' for classroom in classrooms.where(connection))
    advice = f"The classes are {known}." if known else "Make one with `rollbook class create`."
    raise RollbookError(f'There is no class "{name}". {advice}')


def classroom_with_id(connection: Connection, classroom_id: int) -> Classroom:
    return classrooms.where(connection, schema.classrooms.c.id == classroom_id)[0]


def peek_classroom(database: Database, name: str | None) -> Classroom | None:
    """The class, if it exists already. Creates nothing."""
    if name is None or not database.exists():
        return None
    with database.reading() as connection:
        return classrooms.named(connection, names.one_line(name))


def ensure_classroom(connection: Connection, name: str | None, notes: list[str]) -> Classroom | None:
    """The class, created if it is new. `notes` gains what to tell the user once that is committed."""
    if name is None:
        return None
    name = names.tidy(name, "A class's name")
    if classroom := classrooms.named(connection, name):
        return classroom
    notes.append(f'Created the class "{name}".')
    return classrooms.create(connection, name)
