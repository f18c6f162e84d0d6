"""Write each student's worksheet, and the teacher's key."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from rollbook.classes import lookup, names, sources
from rollbook.classes import setup as classes
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import RollbookError
from rollbook.games.catalog import game_from_stored, load_game
from rollbook.games.game import Game
from rollbook.marking.sheet.experiment import Experiment, check_size
from rollbook.marking.sheet.worksheet import Owner, Worksheet
from rollbook.render.formats import render
from rollbook.render.html import packet
from rollbook.report.wording import listed
from rollbook.rolls import Rolls, RollSession
from rollbook.store import classrooms, schema, students, worksheets
from rollbook.store.worksheets import StoredWorksheet
from rollbook.writing.output import FileInUseError, OutputFolder, safe_stem
from rollbook.writing.plan import Written


def write_worksheets(
    context: Context, classroom: str, out: Path, *, game: str | Path | None = None, templates: Path | None = None
) -> Written:
    """A `game` of "" leaves the class's game out. Students' files and the teacher's go in separate folders."""
    chosen = load_game(game) if game else None
    with context.database.reading() as connection:
        found = lookup.find_classroom(connection, classroom)
        members = classes.describe(connection, found).students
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
    for member in members:
        name = names.told_apart(member, members)
        if own := [sessions[session_id] for session_id in member.sessions if session_id in sessions]:
            try:
                planned.append(_plan(member.id, own, chosen, found.dice, notes))
            except RollbookError as error:
                failures.append(f"No worksheet for {name}. {error}")
        else:
            notes.append(f"No worksheet for {name}, who has no rolls yet.")
    if not planned:
        raise RollbookError("\n".join([f'No worksheet could be made for "{found.name}".', *failures, *notes]))
    with context.database.changing() as connection:
        sheets = [open_worksheet(connection, worksheets.code_for(connection, each), each) for each in planned]
    written = _write(context, sheets, out, templates)
    return Written(written.paths, (*failures, *written.failures), (*notes, *written.notes))


def open_worksheet(connection: Connection, code: str, stored: StoredWorksheet) -> Worksheet:
    student = students.get(connection, stored.student_id)
    found = classrooms.where(connection, schema.classrooms.c.id == student.classroom_id)
    owner = Owner(code, student.id, student.name, student.school_id, found[0].name if found else "")
    counts = {int(total): count for total, count in stored.counts.items()}
    game = game_from_stored(stored.game) if stored.game else None
    return Worksheet(owner, Experiment(Dice.parse(stored.dice), game, counts, stored.verdict, stored.p_value))


def file_stems(owners: Sequence[Owner]) -> Mapping[int, str]:
    """Each student's name, with their school id or their number where two would share a file name."""
    by_id = {owner.student_id: owner for owner in owners}
    uses = Counter(safe_stem(owner.student).casefold() for owner in by_id.values())
    return {
        number: owner.student
        if uses[safe_stem(owner.student).casefold()] == 1
        else f"{owner.student} ({owner.school_id or f'id {number}'})"
        for number, owner in by_id.items()
    }


def _plan(
    student_id: int, sessions: Sequence[RollSession], game: Game | None, class_dice: str | None, notes: list[str]
) -> StoredWorksheet:
    """All of a student's rolls of one set of dice: the game's or the class's if they used those, else their latest."""
    from rollbook.analysis.session import analyze_session  # marking needs no statistics

    wanted = str(game.dice) if game else class_dice
    last = next((each for each in reversed(sessions) if str(each.dice) == wanted), sessions[-1])
    check_size(last.dice)
    if game and class_dice == wanted != str(last.dice):
        notes.append(f"{last.student} rolled {last.dice}, not {wanted}, so their worksheet leaves out the game.")
        game = None
    used = [each for each in sessions if each.dice == last.dice]
    rolls = Rolls.pooled([each.rolls for each in used]) if len(used) > 1 else last.rolls
    verdict = analyze_session(replace(last, rolls=rolls, predictions=(), game=None), game).hypotheses[0]
    if len(sessions) > 1:
        ids = listed(str(each.id) for each in used)
        notes.append(f"{last.student} has {len(sessions)} sessions. The worksheet uses the rolls of {ids}.")
    counts = {str(total): count for total, count in rolls.counts.items()}
    stored_game = game.stored if game else None
    return StoredWorksheet(student_id, str(rolls.dice), stored_game, counts, verdict.data, verdict.p_value)


def _write(context: Context, sheets: Sequence[Worksheet], out: Path, templates: Path | None) -> Written:
    classroom, stems = sheets[0].owner.classroom, file_stems([sheet.owner for sheet in sheets])
    blanks = [sheet.blank(templates) for sheet in sheets]
    paths, failures = [], []
    with OutputFolder(out / "worksheets") as handed_out, OutputFolder(out / "key") as kept:
        for done, (sheet, blank) in enumerate(zip(sheets, blanks, strict=True), 1):
            context.progress(f"Writing worksheet {done:,} of {len(sheets):,}")
            student = sheet.owner.student_id
            stem, owner = f"{classroom} - {stems[student]}", f"worksheet of {student} in {classroom}"
            try:
                for kind in ("xlsx", "html"):
                    paths.append(handed_out.write(stem, f".{kind}", render(blank, kind, templates), owner=owner))
            except FileInUseError as error:
                failures.append(str(error))
        for kind, documents in [("key", [sheet.key(templates) for sheet in sheets]), ("worksheets to print", blanks)]:
            title = f"{classroom} {kind}"
            paths.append(kept.write(title, ".html", packet(documents, title, templates), owner=title))
    return Written(tuple(paths), tuple(failures), (*handed_out.notes, *kept.notes))
