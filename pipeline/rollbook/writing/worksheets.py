"""Write each student's worksheet, and the teacher's key."""

from collections.abc import Iterator, Sequence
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
from rollbook.labs.lab import Lab
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.stored import as_json, from_json
from rollbook.marking.sheet.worksheet import Owner, Worksheet
from rollbook.report.options import LEVELS, Level
from rollbook.report.wording import listed
from rollbook.rolls import RollSession
from rollbook.store import classrooms, schema, students, worksheets
from rollbook.store.worksheets import StoredWorksheet
from rollbook.words import joined
from rollbook.writing.handouts import Handout, Printing, file_stems, write_handouts
from rollbook.writing.plan import Written


def write_worksheets(
    context: Context,
    classroom: str,
    out: Path,
    *,
    game: str | Path | Lab | None = None,
    templates: Path | None = None,
    level: str | None = None,
    formats: Sequence[str] = ("xlsx", "html"),
    paper: str = "a4",
) -> Written:
    """A `game` of "" leaves the class's lab out. Students' files and the teacher's go in separate folders."""
    chosen, printing = load_lab(game) if game else None, Printing.of(formats, paper, templates)
    if (level := level and level.lower()) and level not in LEVELS:
        raise UsageError(f'"{level}" is not a level. Choose {listed(LEVELS, "or")}.')
    planned, failures, notes = _plan_class(context, classroom, chosen, level, class_lab=game is None)
    sheets = [worksheet_of(each, templates) for each in planned]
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


def worksheet_of(stored: StoredWorksheet, templates: Path | None = None) -> Worksheet:
    lab, level = lab_from_stored(stored.game) if stored.game else None, cast(Level, stored.level or "standard")
    first = Experiment(Dice.parse(stored.dice), lab, {}, stored.verdict, stored.p_value, level)
    return Worksheet(from_json(stored.counts, first), templates)


def _plan_class(
    context: Context, classroom: str, lab: Lab | None, level: str | None, *, class_lab: bool
) -> tuple[list[StoredWorksheet], list[str], list[str]]:
    """A worksheet for each student, from the rolls that their report uses; then the failures, and the notes."""
    with context.database.reading() as connection:
        asked = found = lookup.find_classroom(connection, classroom)
        if lab:  # a lab that was asked for by name prefers its own dice to any of the class's that it cannot take
            lab = (found.dice and lab.on(Dice.parse(found.dice))) or lab
            asked = replace(found, dice=str(lab.all_dice[0]), game=lab.stored)
        count = ClassCount(connection, asked, context.memo)
        theirs = {student.id: list(runs.of_student(connection, count, student)) for student in count.students}
    if class_lab:
        labs = {stored.game for stored in count.counted}
        lab = count.lab or (lab_from_stored(only) if len(labs) == 1 and (only := labs.pop()) else None)
    is_class_lab = bool(lab and found.dice and lab.on(Dice.parse(found.dice)))
    planned, failures, notes = [], [], [each.text for each in attention.needed(count)]
    for student in count.students:
        name, sessions = names.told_apart(student, count.students), theirs[student.id]
        if not sessions:
            notes.append(f"No worksheet for {name}, who has no rolls yet.")
            continue
        in_lab = [each for each in sessions if lab and lab.on(each.dice)]
        parts = in_lab if lab and lab.parts and in_lab else (in_lab or sessions)[-1:]
        own_lab = lab if in_lab or not is_class_lab else None
        notes += _left_off(name, sessions, parts, lab, own_lab)
        try:
            planned.append(_plan(student.id, parts, own_lab, cast(Level, level or found.level or "standard")))
        except RollbookError as error:
            failures.append(f"No worksheet for {name}. {error}")
    if not planned:
        raise RollbookError("\n".join([f'No worksheet could be made for "{found.name}".', *failures, *notes]))
    return planned, failures, notes


def _left_off(
    name: str, sessions: Sequence[RollSession], parts: Sequence[RollSession], lab: Lab | None, own_lab: Lab | None
) -> Iterator[str]:
    """What the teacher should know that a student's worksheet does not cover."""
    dice = [each.dice for each in parts]
    if lab and not own_lab:
        what, theirs = "game" if lab.game else "lab", joined(map(str, lab.all_dice), "or")
        yield f"{name} rolled {dice[0]}, not {theirs}, so their worksheet leaves out the {what}."
    elif len(sessions) > len(parts):
        yield f"{name} rolled several kinds of dice. Their worksheet is for {joined(map(str, dice))}."
    if own_lab and own_lab.parts and (missing := [each.title for each in own_lab.all_dice if each not in dice]):
        yield f"{name}'s worksheet is shorter, since they have not done: {'; '.join(missing)}."
    if dice[0].shape == "decay" and len(parts[0].rolls.runs) > 1:
        yield f"{name} made several runs. Their worksheet is for the longest."


def _plan(student_id: int, sessions: Sequence[RollSession], lab: Lab | None, level: Level) -> StoredWorksheet:
    from rollbook.marking.sheet.making import experiment_from  # marking needs no statistics

    parts = [experiment_from(session, lab, level) for session in sessions]
    parts.sort(key=lambda part: lab.all_dice.index(part.dice) if lab and lab.parts else 0)
    first = parts[0]
    return StoredWorksheet(
        student_id, str(first.dice), lab.stored if lab else None, as_json(parts), first.verdict, first.p_value, level
    )


def _write(context: Context, sheets: Sequence[tuple[Owner, Worksheet]], out: Path, printing: Printing) -> list[Written]:
    classroom, stems = sheets[0][0].classroom, file_stems([owner for owner, _ in sheets])
    blanks = [
        Handout(
            sheet.blank(owner),
            f"{classroom} - {stems[owner.student_id]}",
            f"worksheet of {owner.student_id} in {classroom}",
            sheet.on_paper(owner),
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
