"""Write blank logs."""

from collections.abc import Sequence
from pathlib import Path

from rollbook.classes import lookup
from rollbook.classes.choosing import lab_on
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.labs.lab import Lab
from rollbook.lesson.offline_recorder import recorder_page
from rollbook.marking.logs.excel_log import MOST_ROLLS, excel_log
from rollbook.marking.logs.tally_sheet import tally_sheet
from rollbook.render.formats import checked_formats, render
from rollbook.render.paper import paper_named
from rollbook.store.class_labs import class_lab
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
        classroom, n = found.name, found.planned_rolls if n is None else n
        if not lab:
            own, dice = class_lab(found.game, found.dice), dice or found.dice
            lab = own.on(Dice.parse(dice)) if own and dice else own
    lab = lab and lab_on(lab, Dice.parse(dice) if dice else None)
    rolled = lab.dice if lab else Dice.parse(dice or USUAL_DICE)
    n, name = (lab.trials if lab else USUAL_ROLLS) if n is None else n, classroom or (lab.title if lab else rolled)
    if not 1 <= n <= MOST_ROLLS:
        raise UsageError(f"A blank log can have from 1 to {MOST_ROLLS:,} rolls. Choose another number with -n.")
    files = [
        ("roll log", ".xlsx", excel_log(rolled, n, classroom, lab, size)),
        *(
            ("tally sheet", f".{kind}", render(tally_sheet(rolled, n, classroom, lab), kind, None, size))
            for kind in kinds
        ),
        ("recorder", ".html", recorder_page(str(rolled), n, classroom, lab)),
    ]
    with OutputFolder(out) as folder:
        paths = [
            folder.write(f"{name} {kind}", suffix, content, owner=f"{kind} for {name}")
            for kind, suffix, content in files
        ]
    return Written(tuple(paths), (), tuple(folder.notes))
