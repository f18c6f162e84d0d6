"""Write blank logs."""

from collections.abc import Sequence
from pathlib import Path

from rollbook.classes import lookup
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.labs.lab import Lab
from rollbook.lesson.offline_recorder import recorder_page
from rollbook.marking.logs.excel_log import MOST_ROLLS, excel_log
from rollbook.marking.logs.tally_sheet import tally_sheet
from rollbook.render.formats import checked_formats, render
from rollbook.render.paper import paper_named
from rollbook.writing.output import OutputFolder
from rollbook.writing.plan import Written

USUAL_DICE = "2d6"
USUAL_ROLLS = 100


def write_templates(
    context: Context,
    out: Path,
    *,
    dice: str | None = None,
    n: int | None = None,
    classroom: str | None = None,
    formats: Sequence[str] = ("html",),
    paper: str = "a4",
    lab: Lab | None = None,
) -> Written:
    """The class's dice and number of rolls are used where none are given. `formats` are the tally sheet's."""
    kinds, size = checked_formats(formats), paper_named(paper)
    if classroom is not None:
        with context.database.reading() as connection:
            found = lookup.find_classroom(connection, classroom)
        classroom, dice, n = found.name, dice or found.dice, found.planned_rolls if n is None else n
    rolled, n = Dice.parse(dice or USUAL_DICE), USUAL_ROLLS if n is None else n
    if not 1 <= n <= MOST_ROLLS:
        raise UsageError(f"A blank log can have from 1 to {MOST_ROLLS:,} rolls. Choose another number with -n.")
    files = [
        ("roll log", ".xlsx", excel_log(rolled, n, classroom)),
        *(("tally sheet", f".{kind}", render(tally_sheet(rolled, n, classroom), kind, None, size)) for kind in kinds),
        ("recorder", ".html", recorder_page(str(rolled), n, classroom)),
    ]
    with OutputFolder(out) as folder:
        paths = [
            folder.write(f"{classroom or rolled} {kind}", suffix, content, owner=f"{kind} for {classroom or rolled}")
            for kind, suffix, content in files
        ]
    return Written(tuple(paths), (), tuple(folder.notes))
