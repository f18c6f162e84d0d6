"""Read a roll log: its grids, their blocks, a layout for each block, the dice, and then every cell."""

from collections.abc import Callable
from pathlib import Path

from rollbook.dice import Dice
from rollbook.errors import ChoiceNeededError, DataError, Problem
from rollbook.ingest.own_files.read_export import is_export, read_export
from rollbook.ingest.spreadsheet.cells.grid import Grid
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.checks import MEND_FORMULAS
from rollbook.ingest.spreadsheet.combine import combine
from rollbook.ingest.spreadsheet.dice_choice import choose_dice
from rollbook.ingest.spreadsheet.draft import Hints
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.limits import UnreadableError
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.reading import Reading
from rollbook.ingest.spreadsheet.search import find_drafts
from rollbook.ingest.spreadsheet.sessions import make_reading


def read_log(path: Path, options: ReadOptions, progress: Callable[[str], None] | None = None) -> Reading:
    """Every session in the file. Raises DataError, or ChoiceNeededError if more than one reading fits."""
    grids = read_grids(path, options.sheet, options.encoding, progress)
    if options.range:
        grids = [grid.within(options.range) for grid in grids]
    grids = [grid for grid in grids if grid.kinds.size]
    try:
        if grids and all(map(is_export, grids)):
            return read_export(grids, skip_bad=options.skip_bad)
        return _read(path, grids, options)
    except UnreadableError as error:
        raise DataError([Problem(error.what, error.mend, path.name)]) from None
    except ChoiceNeededError as error:
        raise ChoiceNeededError(f"{path.name}: {error.question}", error.choices) from None


def _read(path: Path, grids: list[Grid], options: ReadOptions) -> Reading:
    dice, usual = (Dice.parse(notation) if notation else None for notation in (options.dice, options.usual_dice))
    hints = Hints(dice, dice is not None, usual, options.layout, options.order)
    drafts = find_drafts(grids, hints)
    if not drafts:
        raise DataError([_no_rolls(path, grids, options)])
    drafts = combine(drafts)
    if doubt := next((draft.doubt for draft in drafts if draft.doubt), None):
        raise doubt
    return make_reading(drafts, choose_dice(drafts, hints), skip_bad=options.skip_bad)


def _no_rolls(path: Path, grids: list[Grid], options: ReadOptions) -> Problem:
    if options.range or options.layout:
        how = f"in {options.range}" if options.range else f"laid out as --layout {options.layout}"
        return Problem(f"There are no rolls {how}.", "Check that flag, or try without it.", path.name)
    what = "This file holds no rolls: it looks like a blank template, or theory alone."
    if any((grid.kinds == Kind.UNSAVED).any() for grid in grids):
        mend = f"Type the rolls in. If they come from formulas, no results were saved. {MEND_FORMULAS}"
        return Problem(what, mend, path.name)
    return Problem(what, "If it does hold rolls, point to them with --range, --layout and --dice.", path.name)
