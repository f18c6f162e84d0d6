"""Add, rename, merge and pair a class's students."""

from collections.abc import Sequence

from sqlalchemy import Connection

from rollbook.classes import lookup, names
from rollbook.classes.counting import changes
from rollbook.classes.counting.changes import Change
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.errors import RollbookError
from rollbook.store import students
from rollbook.store.students import Student


def add_student(context: Context, classroom: str, name: str, school_id: str | None) -> None:
    with context.database.changing() as connection:
        roster = _roster(connection, classroom)
        namesakes = len(roster.called(name))
        student = roster.add(name, names.tidy(school_id, "A school id") if school_id else None)
    if namesakes:
        context.notify(f'Another student is called "{student.name}". Name this one as id:{student.id}.')


def rename_student(context: Context, classroom: str, student: str, new_name: str) -> None:
    with context.database.changing() as connection:
        students.change(connection, _roster(connection, classroom).find(student).id, name=names.tidy(new_name))


def merge_students(context: Context, classroom: str, duplicate: str, into: str) -> None:
    def work(change: Change) -> None:
        roster = _roster(change.connection, classroom)
        gone, kept = roster.find(duplicate), roster.find(into)
        if gone == kept:
            raise RollbookError(f'Both names mean "{kept.name}". `rollbook class show` gives ids, to use as id:7.')
        team = [each for each in _with_partners(roster, [gone, kept]) if each != gone]
        students.merge(change.connection, gone, kept)
        students.make_partners(change.connection, [each.id for each in team])
        if gone.partner_group and gone.partner_group != kept.partner_group and len(team) > 1:
            change.warnings.append(f"{changes.listed([each.name for each in team])} will share one log, as partners.")

    changes.make(context, work)


def set_partners(context: Context, classroom: str, partners: Sequence[str], *, only: bool = False) -> None:
    """Their present partners come too, but for the first student's if `only`. One student alone leaves theirs."""

    def work(change: Change) -> None:
        roster = _roster(change.connection, classroom)
        named = list(dict.fromkeys(map(roster.find, partners)))
        change.watch(roster.classroom.id if roster.classroom else None)
        leaving = named[0].partner_group if named and (only or len(named) == 1) else None
        team = [each for each in _with_partners(roster, named) if each in named or each.partner_group != leaving]
        students.make_partners(change.connection, [each.id for each in team])
        if len(team) > len(named):
            already, everyone = (changes.listed([each.name for each in some]) for some in (team[len(named) :], team))
            change.warnings.append(f"One of them works with {already} already, so {everyone} will share one log.")

    changes.make(context, work)


def _with_partners(roster: Roster, named: Sequence[Student]) -> list[Student]:
    groups = {student.partner_group for student in named} - {None}
    return list(dict.fromkeys([*named, *(each for each in roster.students if each.partner_group in groups)]))


def _roster(connection: Connection, classroom: str) -> Roster:
    return Roster(connection, lookup.find_classroom(connection, classroom))
