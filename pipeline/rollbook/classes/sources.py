"""Turn what the user named (ids, files, folders, a class) into sessions."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from rollbook.classes.hand_ins import HandIn, hand_ins
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import DataError, RollbookError, UsageError
from rollbook.ingest.folder import is_folder
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.labs.catalog import lab_from_stored, load_lab
from rollbook.labs.lab import Lab
from rollbook.results import ImportedFile, SessionInfo, info_of
from rollbook.rolls import RollSession

if TYPE_CHECKING:
    from rollbook.classes.importing import ImportOptions

File = Path | HandIn
Source = int | str | Path | HandIn
OnError = Callable[[RollbookError], None]
MOST_READINGS_SHOWN = 5


@dataclass(frozen=True)
class Gathered:
    sessions: tuple[RollSession, ...]
    failed: tuple[ImportedFile, ...] = ()
    classroom: str | None = None  # set when these stand for a whole class


def for_lab(reading: ReadOptions, lab: str | Path | Lab | None) -> ReadOptions:
    return replace(reading, lab=load_lab(lab).stored) if lab else reading


def in_lab(found: Gathered, lab: str | Path | Lab | None) -> Gathered:
    """The lab that the user names decides what the rolls are, whatever lab they were stored with."""
    if not lab:
        return found
    chosen = load_lab(lab)
    undone = (each if chosen.on(each.dice) else as_recorded(each) for each in found.sessions)
    return replace(found, sessions=tuple(chosen.trials_of(each) for each in undone))


def as_recorded(session: RollSession) -> RollSession:
    """With the single rolls from which a lab worked out its races, waits or bets."""
    return replace(session, rolls=session.recorded, recorded=None, unfinished=0) if session.recorded else session


def gather(
    context: Context, sources: Sequence[Source], classroom: str | None, reading: ReadOptions, on_error: OnError | None
) -> Gathered:
    """Load stored sessions and read files, storing nothing."""
    ids, paths = _resolve(context, sources, classroom)
    if not sources:
        return Gathered(load_class(context, str(classroom)), classroom=classroom)
    stored = load(context, ids)
    read = _read(context, paths, classroom, reading) if paths else Gathered(())
    settle(read.failed, on_error, go_on=bool(stored or read.sessions))
    return replace(read, sessions=(*stored, *read.sessions))


def gather_importing(
    context: Context,
    sources: Sequence[Source],
    reading: ReadOptions,
    options: "ImportOptions",
    on_error: OnError | None,
) -> Gathered:
    """Like `gather`, but files are imported first."""
    from rollbook.classes.importing import ImportOptions, import_files

    ids, paths = _resolve(context, sources, options.classroom)
    if not sources and options.student and options == ImportOptions(options.classroom, options.student):
        return Gathered(load_student(context, str(options.classroom), options.student))
    if not paths:
        if options != ImportOptions(options.classroom):
            raise UsageError(
                "--student, --rolled-with, --match, --replace and --new are for files. "
                "Choose a stored session by its id, and change its labels with `rollbook edit`."
            )
        return gather(context, sources, options.classroom, reading, on_error)
    result = import_files(context, paths, reading, options)
    for file in result.files:
        for line in file.lines():
            context.notify(line)
    if len(result.files) > 1:
        context.notify(f"{len(result.files) - len(result.failed):,} of {len(result.files):,} files read.")
    if result.sessions:
        context.notify(f"The rolls are stored in {context.database}.")
    named, ids = ids, list(dict.fromkeys([*ids, *(session.id for session in result.sessions if session.id)]))
    try:
        settle(result.failed, on_error, go_on=bool(ids))
    except DataError as error:
        if not result.sessions:
            error.add_note("Nothing was imported, and no report was written.")
        raise
    if options.classroom is None or not (len(paths) > 1 or is_folder(Path(paths[0]))):
        return Gathered(load(context, ids), tuple(result.failed))
    # The class's files will be written afresh, so a few late hand-ins must not stand for everyone.
    in_class = load_class(context, options.classroom)
    others = [session for session in load(context, named) if session.classroom != in_class[0].classroom]
    return Gathered((*in_class, *others), tuple(result.failed), options.classroom)


def settle(failed: Sequence[ImportedFile], on_error: OnError | None, *, go_on: bool = True) -> None:
    """Hand each failure to `on_error`. Raise if there is no such listener, or nothing left to go on with."""
    errors = [file.error for file in failed if file.error]
    if on_error and go_on:
        for error in errors:
            on_error(error)
    elif errors:
        raise errors[0] if len(errors) == 1 else RollbookError("\n".join(map(str, errors)))


def load(context: Context, ids: Sequence[int]) -> tuple[RollSession, ...]:
    if not ids:
        return ()
    from rollbook.classes import lookup
    from rollbook.classes.counting import runs

    with context.database.reading() as connection:
        return tuple(runs.named(connection, [lookup.find_session(connection, session_id) for session_id in ids]))


def load_class(context: Context, name: str) -> tuple[RollSession, ...]:
    """The runs that count. The user hears of any that wait on a choice."""
    from rollbook.classes import lookup
    from rollbook.classes.counting import attention, runs
    from rollbook.classes.counting.count import ClassCount

    with context.database.reading() as connection:
        count = ClassCount(connection, lookup.find_classroom(connection, name), context.memo)
        loaded = tuple(runs.of_class(connection, count))
    if not loaded:
        raise RollbookError(f'The class "{count.classroom.name}" has no rolls yet. Add some with `rollbook import`.')
    for each in attention.needed(count):
        if each.kind != "no student":
            context.notify(f"Needs attention: {each.text} `rollbook class show` gives the choices.")
    return loaded


def load_student(context: Context, classroom: str, student: str) -> tuple[RollSession, ...]:
    """All that counts for one student, as one session."""
    from rollbook.classes import lookup, roster
    from rollbook.classes.counting import runs
    from rollbook.classes.counting.count import ClassCount

    with context.database.reading() as connection:
        found = lookup.find_classroom(connection, classroom)
        who = roster.Roster(connection, found).find(student)
        if loaded := tuple(runs.of_student(connection, ClassCount(connection, found, context.memo), who)):
            return loaded
    raise RollbookError(f"{who.name} has no rolls yet.")


def _resolve(context: Context, sources: Sequence[Source], classroom: str | None) -> tuple[list[int], list[File]]:
    """Session ids, and paths."""
    if not sources and classroom is None:
        raise UsageError("Name a session's id, a file or a folder, or a class with --class.")
    ids: list[int] = []
    paths: list[File] = []
    for source in sources:
        if isinstance(source, HandIn):
            paths.append(source)
        elif not isinstance(source, str | Path):
            ids.append(int(source))
        elif isinstance(source, Path) or not re.fullmatch("[0-9]{1,18}", source):
            paths.append(Path(source))
        elif not Path(source).exists():
            ids.append(int(source))
        elif not stored_info(context, int(source)):
            paths.append(Path(source))
        else:
            raise UsageError(
                f"{source} is both a session's id and a path. Write ./{source} for the path. "
                "For the session, run the command from another folder, with --db."
            )
    return list(dict.fromkeys(ids)), paths


def stored_info(context: Context, session_id: int) -> SessionInfo | None:
    from rollbook.store import sessions

    if not context.database.exists():
        return None
    with context.database.reading() as connection:
        found = sessions.get(connection, session_id)
    return info_of(found) if found else None


def _read(context: Context, paths: Sequence[File], class_name: str | None, reading: ReadOptions) -> Gathered:
    from rollbook.classes.reading import labelled, read_file

    classroom = None
    if class_name is not None:
        from rollbook.classes.lookup import peek_classroom

        classroom = peek_classroom(context.database, class_name)
    if classroom and reading.lab in (None, classroom.game):
        reading = replace(reading, lab=classroom.game, usual_dice=classroom.dice or reading.usual_dice)
    sessions: list[RollSession] = []
    failed = []
    for hand_in in hand_ins(paths, named_by_file=bool(class_name) and len(paths) > 1, notify=context.notify):
        try:
            file = read_file(context, hand_in, reading)
        except RollbookError as error:
            failed.append(ImportedFile(hand_in.path, error=error))
            continue
        for how in file.readings[:MOST_READINGS_SHOWN]:
            context.notify(f"{hand_in.source}: {how}")
        if len(file.readings) > MOST_READINGS_SHOWN:
            context.notify(f"{hand_in.source}: and {len(file.readings) - MOST_READINGS_SHOWN:,} more sessions.")
        sessions += [_in_lab(labelled(session, hand_in, None, class_name), reading) for session in file.sessions]
    return Gathered(tuple(sessions), tuple(failed))


def _in_lab(session: RollSession, reading: ReadOptions) -> RollSession:
    """The session as its own lab counts it, or else the lab given, if it belongs there."""
    lab = lab_from_stored(game) if (game := session.game or reading.lab) else None
    if lab and reading.usual_dice:
        lab = lab.on(Dice.parse(reading.usual_dice)) or lab
    part = lab and lab.on(session.dice)
    if not part or (part.dice != session.dice and not session.rolls.ordered):
        return session
    return part.trials_of(replace(session, game=game))
