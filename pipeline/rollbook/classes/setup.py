"""Classes and their students."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from sqlalchemy import Connection

from rollbook.classes import lookup, names
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.games.catalog import game_from_stored, load_game
from rollbook.ingest.roster import RosterEntry, read_roster
from rollbook.report.options import Level, ReportOptions
from rollbook.results import ClassInfo, StudentInfo
from rollbook.rolls import check_planned
from rollbook.store import classrooms, sessions, students
from rollbook.store.classrooms import Classroom
from rollbook.store.sessions import StoredSession
from rollbook.store.students import Student

USUAL_LEVEL = "standard"


@dataclass(frozen=True)
class ClassSettings:
    """None leaves a setting as it is, and a game of "" means no game."""

    dice: str | None = None
    n: int | None = None
    game: str | None = None
    roster: str | Path | None = None
    encoding: str | None = None
    level: str | None = None


def create(context: Context, name: str, settings: ClassSettings) -> ClassInfo:
    name = names.tidy(name, "A class's name")
    columns, entries = _columns(settings), _entries(context, settings)
    with context.database.writing() as connection:
        if classrooms.named(connection, name):
            raise RollbookError(f'The class "{name}" exists already. Change it with `rollbook class edit`.')
        return _set_up(connection, classrooms.create(connection, name), columns, entries)


def change(context: Context, name: str, settings: ClassSettings, new_name: str | None) -> ClassInfo:
    columns, entries = _columns(settings), _entries(context, settings)
    with context.database.changing() as connection:
        classroom = lookup.find_classroom(connection, name)
        if new_name is not None:
            columns["name"] = new_name = names.tidy(new_name, "A class's name")
            if classrooms.named(connection, new_name) not in (None, classroom):
                raise RollbookError(f'The class "{new_name}" exists already. Choose another name.')
        return _set_up(connection, classroom, columns, entries)


def _columns(settings: ClassSettings) -> dict[str, object]:
    columns: dict[str, object] = {}
    if settings.game:
        game = load_game(settings.game)
        columns |= {"game": game.stored, "dice": str(game.dice)}
    elif settings.game == "":
        columns["game"] = None
    if settings.dice:
        dice = str(Dice.parse(settings.dice))
        if columns.setdefault("dice", dice) != dice:
            raise UsageError(f"That game is played with {columns['dice']}, not {dice}. Leave out the dice or the game.")
    if settings.n is not None:
        columns["planned_rolls"] = check_planned(settings.n)
    if settings.level:
        columns["level"] = ReportOptions(cast(Level, settings.level)).level
    return columns


def _entries(context: Context, settings: ClassSettings) -> list[RosterEntry]:
    return read_roster(Path(settings.roster), settings.encoding, context.notify) if settings.roster else []


def _set_up(
    connection: Connection, classroom: Classroom, columns: dict[str, object], entries: Sequence[RosterEntry]
) -> ClassInfo:
    classroom = classrooms.change(connection, classroom.id, **columns, has_roster=classroom.has_roster or bool(entries))
    if classroom.game and (played_with := str(game_from_stored(classroom.game).dice)) != classroom.dice:
        raise UsageError(f'The class\'s game is played with {played_with}. Add --game "" to drop the game.')
    _enrol(connection, Roster(connection, classroom), entries)
    return describe(connection, classroom)


def _enrol(connection: Connection, roster: Roster, entries: Sequence[RosterEntry]) -> None:
    """Add whoever is not in the class yet. A name listed twice is two students."""
    unclaimed = {student.id for student in roster.students}
    for entry in entries:
        same_id = [student for student in roster.students if entry.school_id and student.school_id == entry.school_id]
        same_name = [student for student in roster.called(entry.name) if not (entry.school_id and student.school_id)]
        known = next((student for student in [*same_id, *same_name] if student.id in unclaimed), None)
        if known:
            unclaimed.remove(known.id)
            students.change(connection, known.id, school_id=known.school_id or entry.school_id)
        else:
            roster.add(entry.name, entry.school_id)


def show(context: Context, name: str) -> ClassInfo:
    with context.database.reading() as connection:
        return describe(connection, lookup.find_classroom(connection, name))


def level_of(context: Context, classroom: str | None, sources: Sequence[object] = ()) -> str:
    """The level of the class named, or else of the one class that the sessions among `sources` are in."""
    ids = [int(str(source)) for source in sources if re.fullmatch("[0-9]{1,18}", str(source))]
    if classroom is None and ids and context.database.exists():
        with context.database.reading() as connection:
            named = {stored.classroom for each in ids if (stored := sessions.get(connection, each))}
        classroom = named.pop() if len(named) == 1 else None
    found = lookup.peek_classroom(context.database, classroom)
    return (found and found.level) or USUAL_LEVEL


def list_classes(context: Context) -> list[ClassInfo]:
    if not context.database.exists():
        return []
    with context.database.reading() as connection:
        return [describe(connection, classroom) for classroom in classrooms.where(connection)]


def describe(connection: Connection, classroom: Classroom) -> ClassInfo:
    members = students.of_class(connection, classroom.id)
    handed_in: dict[int | None, list[StoredSession]] = defaultdict(list)
    for stored in sessions.listed(connection, classroom.id):
        handed_in[stored.student_id].append(stored)
    game = game_from_stored(classroom.game).name if classroom.game else None
    infos = tuple(_describe_student(student, members, handed_in, classroom) for student in members)
    level = classroom.level or USUAL_LEVEL
    return ClassInfo(classroom.name, classroom.code, classroom.dice, classroom.planned_rolls, game, infos, level)


def _describe_student(
    student: Student, members: Sequence[Student], handed_in: dict[int | None, list[StoredSession]], classroom: Classroom
) -> StudentInfo:
    group = [other for other in members if student.partner_group and other.partner_group == student.partner_group]
    partners = [other for other in group if other.id != student.id]
    # Partners may hand in one log between them.
    work = handed_in[student.id] or [stored for other in partners for stored in handed_in[other.id]]
    n = sum(stored.n for stored in work if classroom.dice in (None, stored.dice))
    return StudentInfo(
        student.id,
        student.name,
        student.school_id,
        student.pseudonym,
        tuple(other.name for other in partners),
        tuple(stored.id for stored in work),
        n,
        "nothing"
        if not any(stored.n for stored in work)
        else "too few"
        if n < (classroom.planned_rolls or 1)
        else "done",
    )


@contextmanager
def _changing_roster(context: Context, classroom: str) -> Iterator[tuple[Connection, Roster]]:
    with context.database.changing() as connection:
        yield connection, Roster(connection, lookup.find_classroom(connection, classroom))


def add_student(context: Context, classroom: str, name: str, school_id: str | None) -> None:
    with _changing_roster(context, classroom) as (_, roster):
        namesakes = len(roster.called(name))
        student = roster.add(name, names.tidy(school_id, "A school id") if school_id else None)
    if namesakes:
        context.notify(f'Another student is called "{student.name}". Name this one as id:{student.id}.')


def rename_student(context: Context, classroom: str, student: str, new_name: str) -> None:
    with _changing_roster(context, classroom) as (connection, roster):
        students.change(connection, roster.find(student).id, name=names.tidy(new_name))


def merge_students(context: Context, classroom: str, duplicate: str, into: str) -> None:
    with _changing_roster(context, classroom) as (connection, roster):
        gone, kept = roster.find(duplicate), roster.find(into)
        if gone == kept:
            raise RollbookError(f'Both names mean "{kept.name}". `rollbook class show` gives ids, to use as id:7.')
        students.merge(connection, gone, kept)


def set_partners(context: Context, classroom: str, partners: Sequence[str]) -> None:
    with _changing_roster(context, classroom) as (connection, roster):
        students.make_partners(connection, [roster.find(name).id for name in partners])
