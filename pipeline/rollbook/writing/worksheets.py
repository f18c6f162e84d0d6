"""Write each student's worksheet, and the teacher's key."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import cast

from sqlalchemy import Connection

from rollbook.classes import lookup, names
from rollbook.classes.counting import attention, runs
from rollbook.classes.counting.count import ClassCount
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.labs.catalog import lab_from_stored, load_lab
from rollbook.labs.games.game import Game
from rollbook.marking.sheet.experiment import Experiment, check_size
from rollbook.marking.sheet.worksheet import Owner, Worksheet
from rollbook.report.options import LEVELS, Level
from rollbook.report.wording import listed
from rollbook.rolls import RollSession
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
    chosen, printing = load_lab(game) if game else None, Printing.of(formats, paper, templates)
    if (level := level and level.lower()) and level not in LEVELS:
        raise UsageError(f'"{level}" is not a level. Choose {listed(LEVELS, "or")}.')
    planned, failures, notes = _plan_class(context, classroom, chosen, level, class_game=game is None)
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
    game = lab_from_stored(stored.game) if stored.game else None
    level = cast(Level, stored.level or "standard")
    return Experiment(Dice.parse(stored.dice), game, counts, stored.verdict, stored.p_value, level)


def _plan_class(
    context: Context, classroom: str, game: Game | None, level: str | None, *, class_game: bool
) -> tuple[list[StoredWorksheet], list[str], list[str]]:
    """A worksheet for each student, from the rolls that their report uses; then the failures, and the notes."""
    with context.database.reading() as connection:
        found = lookup.find_classroom(connection, classroom)
        # A game that was asked for by name prefers its own dice to the class's.
        count = ClassCount(connection, replace(found, dice=str(game.dice)) if game else found, context.memo)
        theirs = {student.id: list(runs.of_student(connection, count, student)) for student in count.students}
    if class_game:
        games = {found.game} if found.game else {stored.game for stored in count.counted}
        game = lab_from_stored(only) if len(games) == 1 and (only := games.pop()) else None
    planned, failures, notes = [], [], [each.text for each in attention.needed(count)]
    for student in count.students:
        name, sessions = names.told_apart(student, count.students), theirs[student.id]
        if not sessions:
            notes.append(f"No worksheet for {name}, who has no rolls yet.")
            continue
        session = next((each for each in sessions if game and each.dice == game.dice), sessions[-1])
        own_game = None if game and found.dice == str(game.dice) != str(session.dice) else game
        if game and not own_game:
            notes.append(f"{name} rolled {session.dice}, not {game.dice}, so their worksheet leaves out the game.")
        elif len(sessions) > 1:
            notes.append(f"{name} rolled several kinds of dice. Their worksheet is for {session.dice}.")
        try:
            planned.append(_plan(student.id, session, own_game, level or found.level or "standard"))
        except RollbookError as error:
            failures.append(f"No worksheet for {name}. {error}")
    if not planned:
        raise RollbookError("\n".join([f'No worksheet could be made for "{found.name}".', *failures, *notes]))
    return planned, failures, notes


def _plan(student_id: int, session: RollSession, game: Game | None, level: str) -> StoredWorksheet:
    from rollbook.analysis.session import analyze_session  # marking needs no statistics

    check_size(session.dice)
    analysis = analyze_session(replace(session, predictions=(), game=None), game)
    verdict = analysis.hypotheses[0]
    # The sheet shows only the totals, so it gives their own chance, unless another test decided the verdict.
    by_totals = verdict.claim.kind == "fair" and analysis.fit.unusual == (verdict.data == "unusual")
    p_value = analysis.fit.p_value if by_totals else verdict.p_value
    counts = {str(total): count for total, count in session.rolls.counts.items()}
    stored_game = game.stored if game else None
    return StoredWorksheet(student_id, str(session.dice), stored_game, counts, verdict.data, p_value, level)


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
