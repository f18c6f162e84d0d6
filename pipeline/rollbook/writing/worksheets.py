"""Write each student's worksheet, and the teacher's key."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import cast

from sqlalchemy import Connection

from rollbook.classes import lookup, names, sources
from rollbook.classes import setup as classes
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.games.catalog import game_from_stored, load_game
from rollbook.games.game import Game
from rollbook.marking.sheet.experiment import Experiment, check_size
from rollbook.marking.sheet.worksheet import Owner, Worksheet
from rollbook.report.options import LEVELS, Level
from rollbook.report.wording import listed
from rollbook.rolls import Rolls, RollSession
from rollbook.store import classrooms, schema, students, worksheets
from rollbook.store.worksheets import StoredWorksheet
from rollbook.writing.handouts import Handout, Printing, file_stems, write_handouts
from rollbook.writing.plan import Written


def write_worksheets(
    context: Context,
    classroom: str,
    out: Path,
    *,
    game: str | Path | None = None,
    templates: Path | None = None,
    level: str | None = None,
    formats: Sequence[str] = ("xlsx", "html"),
    paper: str = "a4",
) -> Written:
    """A `game` of "" leaves the class's game out. Students' files and the teacher's go in separate folders."""
    chosen, printing = load_game(game) if game else None, Printing.of(formats, paper, templates)
    if (level := level and level.lower()) and level not in LEVELS:
        raise UsageError(f'"{level}" is not a level. Choose {listed(LEVELS, "or")}.')
    with context.database.reading() as connection:
        found = lookup.find_classroom(connection, classroom)
        info = classes.describe(connection, found)
    sessions = {session.id: session for session in sources.load_class(context, classroom) if session.n}
    if game is None:
        stored_games = {found.game} if found.game else {session.game for session in sessions.values()}
        chosen = game_from_stored(only) if len(stored_games) == 1 and (only := stored_games.pop()) else None

    planned, failures = [], []
    notes = [
        f'Session {each.id} ("{each.name}") has no student, so no worksheet.'
        for each in sessions.values()
        if not each.student
    ]
    for member in info.students:
        name = names.told_apart(member, info.students)
        if own := [sessions[session_id] for session_id in member.sessions if session_id in sessions]:
            try:
                planned.append(_plan(member.id, name, own, chosen, found.dice, notes))
            except RollbookError as error:
                failures.append(f"No worksheet for {name}. {error}")
        else:
            notes.append(f"No worksheet for {name}, who has no rolls yet.")
    if not planned:
        raise RollbookError("\n".join([f'No worksheet could be made for "{found.name}".', *failures, *notes]))
    planned = [replace(each, level=level or info.level) for each in planned]
    sheets = [Worksheet(experiment_of(each), templates) for each in planned]
    planned = [replace(each, wording=asdict(sheet.wording)) for each, sheet in zip(planned, sheets, strict=True)]
    with context.database.changing() as connection:
        owners = [owner_of(connection, worksheets.code_for(connection, each), each.student_id) for each in planned]
    if "xlsx" not in printing.formats:
        notes.append(
            "Mark these by hand, from the key. Rollbook marks only worksheets that are filled in as Excel files."
        )
    blanks, keys = _write(context, list(zip(owners, sheets, strict=True)), out, printing)
    return Written(
        (*blanks.paths, *keys.paths),
        (*failures, *blanks.failures, *keys.failures),
        (*notes, *blanks.notes, *keys.notes),
    )


def owner_of(connection: Connection, code: str, student_id: int) -> Owner:
    student = students.get(connection, student_id)
    found = classrooms.where(connection, schema.classrooms.c.id == student.classroom_id)
    return Owner(code, student.id, student.name, student.school_id, found[0].name if found else "")


def experiment_of(stored: StoredWorksheet) -> Experiment:
    counts = {int(total): count for total, count in stored.counts.items()}
    game = game_from_stored(stored.game) if stored.game else None
    level = cast(Level, stored.level or "standard")
    return Experiment(Dice.parse(stored.dice), game, counts, stored.verdict, stored.p_value, level)


def _plan(
    student_id: int,
    name: str,
    sessions: Sequence[RollSession],
    game: Game | None,
    class_dice: str | None,
    notes: list[str],
) -> StoredWorksheet:
    """All of a student's rolls of one set of dice: the game's or the class's if they used those, else their latest."""
    from rollbook.analysis.session import analyze_session  # marking needs no statistics

    wanted = str(game.dice) if game else class_dice
    last = next((each for each in reversed(sessions) if str(each.dice) == wanted), sessions[-1])
    check_size(last.dice)
    if game and class_dice == wanted != str(last.dice):
        notes.append(f"{name} rolled {last.dice}, not {wanted}, so their worksheet leaves out the game.")
        game = None
    used = [each for each in sessions if each.dice == last.dice]
    rolls = Rolls.pooled([each.rolls for each in used]) if len(used) > 1 else last.rolls
    verdict = analyze_session(replace(last, rolls=rolls, predictions=(), game=None), game).hypotheses[0]
    if len(sessions) > 1:
        ids = listed(str(each.id) for each in used)
        notes.append(f"{name} has {len(sessions)} sessions. The worksheet uses the rolls of {ids}.")
    counts = {str(total): count for total, count in rolls.counts.items()}
    stored_game = game.stored if game else None
    return StoredWorksheet(student_id, str(rolls.dice), stored_game, counts, verdict.data, verdict.p_value)


def _write(context: Context, sheets: Sequence[tuple[Owner, Worksheet]], out: Path, printing: Printing) -> list[Written]:
    classroom, stems = sheets[0][0].classroom, file_stems([owner for owner, _ in sheets])
    blanks = [
        Handout(
            sheet.blank(owner),
            f"{classroom} - {stems[owner.student_id]}",
            f"worksheet of {owner.student_id} in {classroom}",
        )
        for owner, sheet in sheets
    ]
    keys, kept = [Handout(sheet.key(owner)) for owner, sheet in sheets], out / "key"
    return [
        write_handouts(
            context, blanks, printing, each_in=out / "worksheets", packet=(kept, f"{classroom} worksheets to print")
        ),
        write_handouts(context, keys, printing, each_in=None, packet=(kept, f"{classroom} key")),
    ]
