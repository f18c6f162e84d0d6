"""Look at, correct, delete and restore stored sessions."""

from dataclasses import dataclass

from sqlalchemy import Connection

from rollbook.classes import lookup, names
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.ingest.manual import parse_roll
from rollbook.results import CorrectionInfo, SessionDetails, SessionInfo, info_of
from rollbook.rolls import MOST_TALLIED, Roll
from rollbook.store import corrections, rolls, sessions
from rollbook.store.corrections import Correction
from rollbook.store.sessions import StoredSession


@dataclass(frozen=True)
class Edit:
    """None leaves a thing as it is, and "" clears a label."""

    roll: int | None = None
    to: str | None = None
    remove: bool = False
    total: int | None = None
    count: int | None = None
    revert: int | None = None
    name: str | None = None
    student: str | None = None
    classroom: str | None = None
    rolled_with: str | None = None

    def check(self) -> None:
        if self == Edit():
            raise UsageError('Say what to change, such as --roll 14 --to "3 4", or --student NAME.')
        if (self.to is not None) + self.remove != (self.roll is not None):
            raise UsageError('--roll goes with either --to or --remove, such as --roll 14 --to "3 4".')
        if (self.total is None) != (self.count is None):
            raise UsageError("--total and --count go together, such as --total 7 --count 12.")


def list_sessions(context: Context, classroom: str | None, *, deleted: bool) -> list[SessionInfo]:
    if classroom is None and not context.database.exists():
        return []
    with context.database.reading() as connection:
        classroom_id = None if classroom is None else lookup.find_classroom(connection, classroom).id
        return [info_of(stored) for stored in sessions.listed(connection, classroom_id, deleted=deleted)]


def show(context: Context, session_id: int) -> SessionDetails:
    with context.database.reading() as connection:
        stored = lookup.find_session(connection, session_id, deleted_too=True)
        session = sessions.load(connection, stored)
        history = tuple(
            CorrectionInfo(made.id, _describe(connection, session_id, made), made.old, made.new, made.made_at)
            for made in corrections.of_session(connection, session_id)
        )
    deleted = stored.deleted_at is not None
    return SessionDetails(
        info_of(stored), stored.ordered, deleted, session.predictions, session.warnings, history, session.rolls
    )


def _describe(connection: Connection, session_id: int, correction: Correction) -> str:
    if correction.place is None:
        return correction.field.replace("_", " ")
    if correction.field == "count":
        return f"count of {correction.place}"
    number = rolls.number_of(connection, session_id, correction.place)
    return f"roll {number}" + (" (undo)" if correction.field == "undo" else "")


def edit(context: Context, session_id: int, change: Edit) -> SessionInfo:
    change.check()
    notes: list[str] = []
    with context.database.changing() as connection:
        stored = lookup.find_session(connection, session_id)
        earlier = len(corrections.of_session(connection, session_id))
        if change.revert is not None:
            _revert(connection, stored, change.revert, notes)
            stored = lookup.find_session(connection, session_id)
        if change.roll is not None:
            _correct_roll(connection, stored, change.roll, change.to)
        if change.total is not None and change.count is not None:
            _correct_count(connection, stored, change.total, change.count)
        _relabel(connection, stored, change, notes)
        stored = lookup.find_session(connection, session_id)
        changes = [
            f"Correction {made.id}: {_describe(connection, session_id, made)} was {made.old or '(none)'}, "
            f"and is now {made.new or '(none)'}. --revert {made.id} puts it back."
            for made in corrections.of_session(connection, session_id)[earlier:]
        ]
    for note in [*notes, *(changes or ["Nothing changed: the session was like that already."])]:
        context.notify(note)
    return info_of(stored)


def _correct_roll(connection: Connection, stored: StoredSession, number: int, typed: str | None) -> None:
    if stored.is_tally:
        raise RollbookError(f"Session {stored.id} is a tally, with no single rolls. Use --total and --count.")
    rolls.unpack(connection, stored.id)
    position = rolls.position_of(connection, stored.id, number) if 1 <= number <= stored.n else None
    if position is None:
        raise RollbookError(f"Session {stored.id} has no roll {number}. `rollbook show {stored.id}` lists its rolls.")
    roll = None if typed is None else parse_roll(typed, Dice.parse(stored.dice))
    corrections.change_roll(connection, stored.id, position, roll)


def _correct_count(connection: Connection, stored: StoredSession, total: int, count: int) -> None:
    if not stored.is_tally:
        raise RollbookError(f"Session {stored.id} lists its rolls, so its counts follow from them. Use --roll.")
    Roll.of_total(Dice.parse(stored.dice), total)
    old = sessions.load_rolls(connection, stored).counts.get(total, 0)
    if count < 0 or stored.n - old + count > MOST_TALLIED:
        raise RollbookError(f"A count must be 0 or more, and a tally can hold at most {MOST_TALLIED:,} rolls.")
    rolls.put_count(connection, stored.id, total, count)
    corrections.note(connection, stored.id, "count", old, count, total)


def _relabel(connection: Connection, stored: StoredSession, change: Edit, notes: list[str]) -> None:
    if change.name is not None:
        sessions.change(connection, stored.id, name=names.tidy(change.name))
    if change.rolled_with is not None:
        sessions.change(connection, stored.id, rolled_with=names.tidy_note(change.rolled_with))
    if change.classroom is not None or change.student is not None:
        _move(connection, stored, change, notes)
    changed = lookup.find_session(connection, stored.id)
    corrections.note(connection, stored.id, "name", stored.name, changed.name)
    corrections.note(connection, stored.id, "student", stored.student, changed.student)
    corrections.note(connection, stored.id, "class", stored.classroom, changed.classroom)
    corrections.note(connection, stored.id, "rolled_with", stored.rolled_with, changed.rolled_with)


def _move(connection: Connection, stored: StoredSession, change: Edit, notes: list[str]) -> None:
    class_name = stored.classroom if change.classroom is None else change.classroom
    classroom = lookup.ensure_classroom(connection, class_name or None, notes)
    classroom_id = classroom.id if classroom else None
    if change.student is None and classroom_id == stored.classroom_id:
        return
    roster, name = Roster(connection, classroom), stored.student if change.student is None else change.student
    known = name and (roster.called(name) or (classroom and classroom.has_roster))
    student_id = (roster.find(name) if known else roster.add(name)).id if name else None
    sessions.change(connection, stored.id, classroom_id=classroom_id, student_id=student_id)


def _revert(connection: Connection, stored: StoredSession, correction_id: int, notes: list[str]) -> None:
    made = next((made for made in corrections.of_session(connection, stored.id) if made.id == correction_id), None)
    if not made:
        raise RollbookError(f"Session {stored.id} has no correction {correction_id}. `rollbook show` lists them.")
    if made.place is None:
        old = {made.field: made.old or ""}
        labels = Edit(
            name=old.get("name"),
            student=old.get("student"),
            classroom=old.get("class"),
            rolled_with=old.get("rolled_with"),
        )
        _relabel(connection, stored, labels, notes)
    elif made.field == "count":
        _correct_count(connection, stored, made.place, int(made.old or 0))
    else:
        roll = parse_roll(made.old, Dice.parse(stored.dice)) if made.old else None
        corrections.change_roll(connection, stored.id, made.place, roll)


def delete(context: Context, session_id: int) -> SessionInfo:
    with context.database.changing() as connection:
        stored = lookup.find_session(connection, session_id)
        sessions.set_aside(connection, session_id)
    return info_of(stored)


def restore(context: Context, session_id: int) -> SessionInfo:
    with context.database.changing() as connection:
        stored = lookup.find_session(connection, session_id, deleted_too=True)
        if not stored.deleted_at:
            raise RollbookError(f"Session {session_id} is not deleted. `rollbook list --deleted` shows those that are.")
        # Two versions of one hand-in would count twice, so the later one steps aside.
        successor = _standing_successor(connection, stored)
        sessions.change(connection, session_id, deleted_at=None, replaced_by=None)
        if successor:
            sessions.set_aside(connection, successor.id, replaced_by=session_id)
    if successor:
        context.notify(f"Session {successor.id}, which had replaced it, is now set aside and can be restored.")
    return info_of(stored)


def _standing_successor(connection: Connection, stored: StoredSession) -> StoredSession | None:
    while stored.replaced_by:
        stored = lookup.find_session(connection, stored.replaced_by, deleted_too=True)
    return None if stored.deleted_at else stored
