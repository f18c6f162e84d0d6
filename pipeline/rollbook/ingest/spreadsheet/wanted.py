"""What the flags and the class say was rolled, and the lab that a session then belongs to."""

from dataclasses import replace

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit import Hints
from rollbook.ingest.spreadsheet.audit.common_dice import parse_dice
from rollbook.ingest.spreadsheet.cells import Grid
from rollbook.ingest.spreadsheet.cells.labels import take_labels
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.labs.catalog import lab_from_stored
from rollbook.labs.lab import Lab

_TOP_ROWS = 12


def hints_for(options: ReadOptions, sheets: list[Grid]) -> Hints:
    """Plain sums in a lab or class are only usual, since a log shows whether it holds them. Other trials are taken."""
    dice, usual = (Dice.parse(notation) if notation else None for notation in (options.dice, options.usual_dice))
    labelled = _labelled(sheets)
    lab = lab_from_stored(options.lab) if options.lab else None
    if lab:
        lab = (usual and lab.on(usual)) or lab
        lab = lab.on(dice) if dice else lab
    usual = lab.dice if lab else usual
    trials = (dice,) if dice else lab.all_dice if lab else (usual,) if usual else ()
    if all(own.is_plain_sum and own.is_whole if lab else _is_common(own) for own in trials) and len(trials) < 2:
        trials = tuple(own for own in labelled if not (dice or _is_common(own)))
    known = dice or (trials[0] if len(trials) == 1 else None)
    return Hints(known, known is not None, usual, options.layout, options.order, trials=trials, lab=lab)


def _labelled(sheets: list[Grid]) -> list[Dice]:
    """The dice that `Dice:` labels name, as those of Rollbook's blank logs do."""
    tops = (replace(sheet, kinds=sheet.kinds[:_TOP_ROWS]) for sheet in sheets)
    found = (parse_dice(label.value) for top in tops for label in take_labels(top)[1] if label.topic == "dice")
    return list(dict.fromkeys(filter(None, found)))


def lab_of(dice: Dice, lab: Lab | None) -> str | None:
    return lab.stored if lab and lab.on(dice) else None


def _is_common(dice: Dice) -> bool:
    """Whether a log of these needs no word of its own: numbered dice, added up or some of them kept."""
    return (
        dice.count > 0
        and all(own.written != "prefix" and not own.dice[0].names for own in dice.pools)
        and dice.is_whole
    )
