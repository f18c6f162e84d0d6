"""Set up a class, and change it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from sqlalchemy import Connection

from rollbook.classes import lookup, names
from rollbook.classes.choosing import lab_on
from rollbook.classes.counting import changes
from rollbook.classes.overview import USUAL_LEVEL, describe
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import RollbookError
from rollbook.ingest.roster import RosterEntry, read_roster
from rollbook.labs.catalog import lab_from_stored, load_lab
from rollbook.labs.lab import Lab
from rollbook.report.options import Level, ReportOptions
from rollbook.results import ClassInfo
from rollbook.rolls import check_planned
from rollbook.store import classrooms, sessions, students
from rollbook.store.class_labs import class_lab, class_parts, part_for
from rollbook.store.classrooms import Classroom
from rollbook.words import joined


@dataclass(frozen=True)
class ClassSettings:
    """None leaves a setting as it is, and a lab of "" means no lab."""

    dice: str | None = None
    n: int | None = None
    lab: str | Path | Lab | None = None
    roster: str | Path | None = None
    encoding: str | None = None
    level: str | None = None


def create(context: Context, name: str, settings: ClassSettings) -> ClassInfo:
    name = names.tidy(name, "A class's name")
    columns, entries = _columns(settings, None), _entries(context, settings)
    with context.database.writing() as connection:
        if classrooms.named(connection, name):
            raise RollbookError(f'The class "{name}" exists already. Change it with `rollbook class edit`.')
        return _set_up(connection, classrooms.create(connection, name), columns, entries)


def change(context: Context, name: str, settings: ClassSettings, new_name: str | None) -> ClassInfo:
    columns = _columns(settings, lookup.peek_classroom(context.database, name))
    entries = _entries(context, settings)
    if new_name is not None:
        columns["name"] = new_name = names.tidy(new_name, "A class's name")

    def work(change: changes.Change) -> ClassInfo:
        classroom = lookup.find_classroom(change.connection, name)
        if new_name and classrooms.named(change.connection, new_name) not in (None, classroom):
            raise RollbookError(f'The class "{new_name}" exists already. Choose another name.')
        if {"game", "dice"} & columns.keys():
            change.watch(classroom.id)
            change.warnings += _left_out(change.connection, classroom, columns)
        return _set_up(change.connection, classroom, columns, entries)

    return changes.make(context, work)


def _left_out(connection: Connection, old: Classroom, columns: dict[str, object]) -> list[str]:
    """A warning, if the class's new experiment leaves out rolls that counted."""
    game, dice = cast("tuple[str | None, str | None]", (columns.get("game", old.game), columns.get("dice", old.dice)))
    lost = {
        each.dice
        for each in sessions.listed(connection, old.id)
        if each.n and (not old.dice or part_for(old.game, old.dice, each.dice, each.ordered))
        if dice and not part_for(game, dice, each.dice, each.ordered)
    }
    wanted = joined(map(str, class_parts(game, dice)), "and")
    return [f"The rolls of {min(lost)} stay stored, but only rolls of {wanted} will count."] if lost else []


def _columns(settings: ClassSettings, old: Classroom | None) -> dict[str, object]:
    columns: dict[str, object] = {}
    dice = Dice.parse(settings.dice) if settings.dice else None
    if settings.lab:
        lab = lab_on(load_lab(settings.lab), dice)
        was = old and class_lab(old.game, old.dice)
        if was and was.stored == lab.stored and not dice:
            lab = was  # naming the lab again keeps the class's own dice
        columns |= {"game": lab.stored, "dice": str(lab.all_dice[0])}
        # A number that the teacher chose stays, so long as it counts the same kind of trial.
        is_chosen = old and old.planned_rolls and old.planned_rolls != (was.trials if was else None)
        if not (old and is_chosen and (not old.dice or Dice.parse(old.dice).trial == lab.dice.trial)):
            columns["planned_rolls"] = lab.trials
    elif dice and old and old.game and settings.lab is None:
        kept = lab_on(lab_from_stored(old.game), dice, otherwise='Add --lab "" to drop the class\'s lab.')
        columns["dice"] = str(kept.all_dice[0])
    else:
        columns |= ({} if settings.lab is None else {"game": None}) | ({"dice": str(dice)} if dice else {})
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


def level_of(context: Context, classroom: str | None, sources: Sequence[object] = ()) -> str:
    """The level of the class named, or else of the one class that the sessions among `sources` are in."""
    ids = [int(str(source)) for source in sources if re.fullmatch("[0-9]{1,18}", str(source))]
    if classroom is None and ids and context.database.exists():
        with context.database.reading() as connection:
            named = {stored.classroom for each in ids if (stored := sessions.get(connection, each))}
        classroom = named.pop() if len(named) == 1 else None
    found = lookup.peek_classroom(context.database, classroom)
    return (found and found.level) or USUAL_LEVEL
