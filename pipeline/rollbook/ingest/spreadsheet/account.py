"""One pass over a file's sheets, from cells to a role for each. It asks nothing and refuses nothing."""

from dataclasses import dataclass, replace

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet import steering
from rollbook.ingest.spreadsheet.audit import Claim, Draft, Hints, Ledger, Role
from rollbook.ingest.spreadsheet.audit.checks import Checked, Faults, check, with_zero_as_highest
from rollbook.ingest.spreadsheet.audit.dice_choice import choose_dice
from rollbook.ingest.spreadsheet.audit.doubts import with_doubts, without_slight
from rollbook.ingest.spreadsheet.audit.leftovers import Sweep
from rollbook.ingest.spreadsheet.audit.parts import heads_trials, with_trials
from rollbook.ingest.spreadsheet.audit.repeats import (
    joined_where_numbering_runs_on,
    joined_where_sorted_in_two,
    without_repeats,
)
from rollbook.ingest.spreadsheet.cells import Grid, Kind
from rollbook.ingest.spreadsheet.cells.labels import Label, take_labels
from rollbook.ingest.spreadsheet.cells.markup import marked_up
from rollbook.ingest.spreadsheet.cells.outcomes import with_outcomes_marked
from rollbook.ingest.spreadsheet.cells.selection import parse_selection, selected
from rollbook.ingest.spreadsheet.cells.shorthand import spelled_out
from rollbook.ingest.spreadsheet.layouts.search import Contest, drafts_of, search
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.wanted import hints_for


@dataclass(frozen=True)
class Account:
    """`dice` and `checked` have an entry for each draft: None where the dice are not settled."""

    grids: list[Grid]
    contests: list[Contest]
    drafts: list[Draft]
    dice: list[Dice | None]
    checked: list[Checked | None]
    faults: Faults
    ledger: Ledger
    set_aside: list[Claim]  # cells that no layout saw, which are claims on the sheets as they were read
    stated_rolls: list[tuple[Grid, Label]]
    hints: Hints


@np.errstate(invalid="ignore")  # unreadable cells are infinite, and differences between them mean nothing
def account_for(sheets: list[Grid], options: ReadOptions) -> Account:
    labels, hints, set_aside = _prepared(sheets, options)
    contests = search(labels, hints)
    proved = [claim for contest in contests for proposal in contest.best[:1] for claim in proposal.claims]

    drafts = [replace(own, slight=False) if steering.is_kept(own, hints) else own for own in drafts_of(contests)]
    drafts = without_slight(joined_where_numbering_runs_on(drafts))
    drafts, repeats, dice = (_of_a_lab if hints.trials else _of_common_dice)(drafts, hints, options)
    drafts = steering.without_answered_doubts(with_doubts(drafts, dice, hints), hints, options)
    drafts = [with_zero_as_highest(draft, own) if own else draft for draft, own in zip(drafts, dice, strict=True)]
    faults = Faults(options.skip_bad)
    checked = [check(draft, own, faults) if own else None for draft, own in zip(drafts, dice, strict=True)]

    ledger = Ledger(list(labels))
    doubted = [draft.as_doubted() for draft in drafts if draft.doubt]
    read = [claim for draft in drafts for claim in draft.claims()]
    for claim in [*doubted, *(Claim(Role.BAD, cells) for cells in faults.cells), *read, *repeats, *proved]:
        ledger.enter(claim)
    stated = Sweep(ledger, drafts, dice, hints).up([contest.block for contest in contests])
    return Account(list(labels), contests, drafts, dice, checked, faults, ledger, set_aside, stated, hints)


Settled = tuple[list[Draft], list[Claim], list[Dice | None]]  # the drafts, claims on their copies, and their dice


def _of_common_dice(drafts: list[Draft], hints: Hints, options: ReadOptions) -> Settled:
    drafts, repeats = without_repeats(drafts, prefer_tallies=options.layout == "tally")
    drafts = steering.with_kept(drafts, hints)
    dice = choose_dice(drafts, hints)
    return drafts, repeats, dice


def _of_a_lab(drafts: list[Draft], hints: Hints, options: ReadOptions) -> Settled:
    """Only lists of one part can repeat each other."""
    drafts = with_trials(
        steering.with_kept(joined_where_sorted_in_two(drafts), hints), hints, options.read_as, told=bool(options.dice)
    )
    kept: list[Draft] = []
    repeats: list[Claim] = []
    for dice in dict.fromkeys(draft.stated_dice for draft in drafts):
        alike = [draft for draft in drafts if draft.stated_dice == dice]
        own, claims = (
            without_repeats(alike, options.layout == "tally") if dice and dice.shape != "decay" else (alike, [])
        )
        kept, repeats = kept + own, repeats + claims
    kept.sort(key=lambda draft: draft.block)
    return kept, repeats, [None if draft.ways else draft.stated_dice for draft in kept]


def _prepared(sheets: list[Grid], options: ReadOptions) -> tuple[dict[Grid, list[Label]], Hints, list[Claim]]:
    """Each sheet as the layouts see it, with its labels; what the flags say; and the cells that are set aside."""
    hints = hints_for(options, sheets)
    some_visible = any(not sheet.hidden and sheet.kinds.max() >= Kind.NUMBER for sheet in sheets)
    labels, kept, set_aside = {}, {}, []
    for sheet in sheets:
        wanted = selected(sheet, parse_selection(options.keep))
        visible, claims = steering.without_excluded(sheet, options, wanted, hide=sheet.hidden and some_visible)
        grid = marked_up(visible, hints.dice or hints.usual_dice)
        if len(hints.trials) > 1:  # "n = 5" is then a heading, and not the number of rolls
            ids = [
                at for at, text in enumerate(grid.texts[:2000]) if text[:1] in "nN" and heads_trials(text, hints.trials)
            ]
            grid.kinds[np.isin(grid.text_ids, ids) & (grid.kinds == Kind.LABEL)] = Kind.WORD
        grid, own = take_labels(grid)
        grid = with_outcomes_marked(spelled_out(grid, hints.trials), hints.trials) if hints.trials else grid
        labels[grid] = own
        kept.update({grid: wanted} if options.keep else {})
        set_aside += claims
    cover = [label for grid, own in labels.items() if grid.kinds.max() < Kind.NUMBER for label in own]
    if len(hints.trials) > 1:  # a blank log has a sheet for each part, and asks whose it is on the first alone
        said = [label for own in labels.values() for label in own if label.topic in ("student", "rolled with")]
        once = [label for label in said if sum(other.topic == label.topic for other in said) == 1]
        labels = {grid: list(dict.fromkeys([*own, *once])) for grid, own in labels.items()}
    return {grid: own or cover for grid, own in labels.items()}, replace(hints, kept=kept), set_aside
