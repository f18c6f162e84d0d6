"""Look at, correct, delete and restore stored sessions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sqlalchemy import Connection

from rollbook.classes import lookup, names
from rollbook.classes.counting import changes, copies, replacing
from rollbook.classes.counting.changes import Change
from rollbook.classes.counting.count import Count, team_of
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.ingest.manual import as_shown, parse_outcome, parse_roll
from rollbook.results import CorrectionInfo, SessionDetails, SessionInfo, info_of
from rollbook.rolls import MOST_TALLIED, check_planned
from rollbook.store import corrections, rolls, sessions
from rollbook.store.sessions import StoredSession

_MOST_JUDGED = 500  # a longer list of every class does not wait to say which sessions count


@dataclass(frozen=True)
class Edit:
    """None leaves a thing as it is, and "" clears a label."""

    roll: int | None = None
    to: str | None = None
    remove: bool = False
    total: str | None = None
    count: int | None = None
    revert: int | None = None
    name: str | None = None
    student: str | None = None
    classroom: str | None = None
    rolled_with: str | None = None
    add: str | None = None

    def check(self) -> None:
        if self == Edit():
            raise UsageError('Say what to change, such as --roll 14 --to "3 4", or --student NAME.')
        if self.add is not None and (self.to is not None or self.remove):
            raise UsageError("Add a roll, or change one, but not both at once.")
        if self.add is None and (self.to is not None) + self.remove != (self.roll is not None):
            raise UsageError('--roll goes with either --to or --remove, such as --roll 14 --to "3 4".')
        if (self.total is None) != (self.count is None):
            raise UsageError("--total and --count go together, such as --total 7 --count 12.")


def list_sessions(context: Context, classroom: str | None, *, deleted: bool) -> list[SessionInfo]:
    if classroom is None and not context.database.exists():
        return []
    with context.database.reading() as connection:
        classroom_id = None if classroom is None else lookup.find_classroom(connection, classroom).id
        listed = sessions.listed(connection, classroom_id, deleted=deleted)
        is_judged = not deleted and (classroom_id or len(listed) <= _MOST_JUDGED)
        repeats = Count(connection, listed, context.memo).repeats if is_judged else {}
    for repeat, kept in sorted(repeats.items()):
        context.notify(f"Session {repeat} does not count, since session {kept.id} has the same rolls or nearly.")
    return [info_of(stored) for stored in listed]


def show(context: Context, session_id: int) -> SessionDetails:
    with context.database.reading() as connection:
        stored = lookup.find_session(connection, session_id, deleted_too=True)
        session = sessions.load(connection, stored)
        history = tuple(_history(connection, stored))
    deleted = stored.deleted_at is not None
    return SessionDetails(
        info_of(stored), stored.ordered, deleted, session.predictions, session.warnings, history, session.rolls
    )


def _history(connection: Connection, stored: StoredSession, start: int = 0) -> Iterator[CorrectionInfo]:
    dice = Dice.parse(stored.dice)
    for made in corrections.of_session(connection, stored.id)[start:]:
        what, old, new = made.field.replace("_", " "), made.old, made.new
        if made.place is not None and made.field == "count":
            what = f"count of {dice.label(made.place)}"
        elif made.place is not None:
            number = rolls.number_of(connection, stored.id, made.place)
            what = f"{dice.trial} {number}" + (" (undo)" if made.field == "undo" else "")
            old, new = (each and as_shown(corrections.roll_noted(each, dice), dice) for each in (old, new))
        yield CorrectionInfo(made.id, what, old, new, made.made_at)


def edit(context: Context, session_id: int, wanted: Edit) -> SessionInfo:
    wanted.check()

    def work(change: Change) -> SessionInfo:
        connection = change.connection
        stored = lookup.find_session(connection, session_id)
        earlier = len(corrections.of_session(connection, session_id))
        if wanted.revert is not None:
            with copies.kept_in_step(connection, stored):
                _revert(change, stored, wanted.revert)
            stored = lookup.find_session(connection, session_id)
        with copies.kept_in_step(connection, stored):
            if wanted.add is not None:
                _add_roll(connection, stored, wanted.roll, wanted.add)
            elif wanted.roll is not None:
                _correct_roll(connection, stored, wanted.roll, wanted.to)
            if wanted.total is not None and wanted.count is not None:
                _correct_count(connection, stored, parse_outcome(wanted.total, Dice.parse(stored.dice)), wanted.count)
        _check_order(connection, stored)
        _relabel(change, stored, wanted)
        change.notes += [
            f"Correction {made.id}: {made.what} was {made.old or '(none)'}, "
            f"and is now {made.new or '(none)'}. --revert {made.id} puts it back."
            for made in _history(connection, stored, earlier)
        ] or ["Nothing changed: the session was like that already."]
        return info_of(lookup.find_session(connection, session_id))

    return changes.make(context, work)


def _check_order(connection: Connection, stored: StoredSession) -> None:
    """The dice left can only fall."""
    dice = Dice.parse(stored.dice)
    for run in sessions.load_rolls(connection, stored).runs if dice.shape == "decay" else []:
        for number, (previous, total) in enumerate(pairwise(run.tolist()), 2):
            if why := dice.why_not_after(previous, total):
                raise RollbookError(f"Throw {number} would be impossible. {why} Nothing was changed.")


def _add_roll(connection: Connection, stored: StoredSession, number: int | None, typed: str) -> None:
    """The new roll gets this number, or else comes last."""
    if stored.is_tally:
        raise RollbookError(f"Session {stored.id} is a tally, with no single rolls. Use --total and --count.")
    if stored.origin == "virtual":
        raise RollbookError(f"Session {stored.id} was rolled by Rollbook, so no roll can be missing from it.")
    if number is not None and not 1 <= number <= stored.n + 1:
        raise RollbookError(f"The new roll's number must be from 1 to {stored.n + 1:,}.")
    check_planned(stored.n + 1)
    roll = parse_roll(typed, Dice.parse(stored.dice))
    rolls.unpack(connection, stored.id)
    position = number and rolls.position_of(connection, stored.id, number)
    position = position or rolls.last_position(connection, stored.id) + 1
    rolls.make_room(connection, stored.id, position)
    corrections.change_roll(connection, stored.id, position, roll)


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
    old = sessions.load_rolls(connection, stored).counts.get(total, 0)
    if count < 0 or stored.n - old + count > MOST_TALLIED:
        raise RollbookError(f"A count must be 0 or more, and a tally can hold at most {MOST_TALLIED:,} rolls.")
    rolls.put_count(connection, stored.id, total, count)
    corrections.note(connection, stored.id, "count", old, count, total)


def _relabel(change: Change, stored: StoredSession, wanted: Edit) -> None:
    connection = change.connection
    if wanted.name is not None:
        sessions.change(connection, stored.id, name=names.tidy(wanted.name))
    if wanted.rolled_with is not None:
        sessions.change(connection, stored.id, rolled_with=names.tidy_note(wanted.rolled_with))
    if wanted.classroom is not None or wanted.student is not None:
        _move(change, stored, wanted)
    changed = lookup.find_session(connection, stored.id)
    corrections.note(connection, stored.id, "name", stored.name, changed.name)
    corrections.note(connection, stored.id, "student", stored.student, changed.student)
    corrections.note(connection, stored.id, "class", stored.classroom, changed.classroom)
    corrections.note(connection, stored.id, "rolled_with", stored.rolled_with, changed.rolled_with)


def _move(change: Change, stored: StoredSession, wanted: Edit) -> None:
    connection, class_name = change.connection, stored.classroom if wanted.classroom is None else wanted.classroom
    classroom = lookup.ensure_classroom(connection, class_name or None, change.notes)
    classroom_id = classroom.id if classroom else None
    if wanted.student is None and classroom_id == stored.classroom_id:
        return
    change.watch(stored.classroom_id)
    roster, name = Roster(connection, classroom), stored.student if wanted.student is None else wanted.student
    known = name and (roster.called(name) or (classroom and classroom.has_roster))
    student_id = (roster.find(name) if known else roster.add(name)).id if name else None
    sessions.change(connection, stored.id, classroom_id=classroom_id, student_id=student_id)
    if (
        stored.student_id
        and name != stored.student
        and student_id != stored.student_id
        and replacing.free_devices(connection, stored)
    ):
        change.notes.append(
            f"The device that recorded these rolls stays signed in as {stored.student}, and starts afresh."
        )


def _revert(change: Change, stored: StoredSession, correction_id: int) -> None:
    connection = change.connection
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
        _relabel(change, stored, labels)
    elif made.field == "count":
        _correct_count(connection, stored, made.place, int(made.old or 0))
    else:
        roll = corrections.roll_noted(made.old, Dice.parse(stored.dice)) if made.old else None
        corrections.change_roll(connection, stored.id, made.place, roll)


def delete(context: Context, session_id: int) -> SessionInfo:
    def work(change: Change) -> SessionInfo:
        stored = lookup.find_session(change.connection, session_id)
        if stored.partner_group:
            change.watch(stored.classroom_id, but=stored.student_id)
        sessions.set_aside(change.connection, session_id)
        return info_of(stored)

    return changes.make(context, work)


def restore(context: Context, session_id: int) -> SessionInfo:
    def work(change: Change) -> SessionInfo:
        connection = change.connection
        stored = lookup.find_session(connection, session_id, deleted_too=True)
        if not stored.deleted_at:
            raise RollbookError(f"Session {session_id} is not deleted. `rollbook list --deleted` shows those that are.")
        change.watch(stored.classroom_id, but=stored.student_id)
        successor = _standing_successor(connection, stored)
        sessions.change(connection, session_id, deleted_at=None, replaced_by=None)
        # The user wants this version, so the later one steps aside, unless it has become another student's.
        if successor and team_of(successor) == team_of(stored):
            replacing.supersede(connection, successor, session_id)
            change.notes.append(f"Session {successor.id}, which had replaced it, is now set aside and can be restored.")
        return info_of(stored)

    return changes.make(context, work)


def _standing_successor(connection: Connection, stored: StoredSession) -> StoredSession | None:
    while stored.replaced_by:
        stored = lookup.find_session(connection, stored.replaced_by, deleted_too=True)
    return None if stored.deleted_at else stored
