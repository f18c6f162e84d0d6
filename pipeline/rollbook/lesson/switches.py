"""The switches that a teacher throws during a lesson."""

from collections.abc import Mapping

from sqlalchemy import Connection

from rollbook.context import Context
from rollbook.lesson.refusals import NotFoundError
from rollbook.store import classrooms
from rollbook.store.classrooms import Classroom
from rollbook.store.live import lessons

__all__ = ["SWITCHES", "Classroom", "find", "open_class", "set_switches", "show_code"]

SWITCHES = ("recording_open", "allows_virtual", "theory_revealed")


def find(connection: Connection, code: str) -> Classroom:
    classroom = lessons.with_code(connection, code) if code.isalnum() else None
    if not classroom:
        raise NotFoundError("There is no such class. It may have been erased.")
    return classroom


def open_class(context: Context, code: str) -> Classroom:
    with context.database.reading() as connection:
        return find(connection, code)


def show_code(context: Context, code: str) -> Classroom:
    """Note that a lesson is under way, so that its code works however many wrong ones are tried."""
    with context.database.writing() as connection:
        classroom = find(connection, code)
        lessons.mark_shown(connection, classroom.id)
    return classroom


def set_switches(context: Context, code: str, switches: Mapping[str, bool]) -> None:
    with context.database.writing() as connection:
        classrooms.change(connection, find(connection, code).id, **switches)
