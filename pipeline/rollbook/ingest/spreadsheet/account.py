"""One pass over a file's sheets, from cells to a role for each. It asks nothing and refuses nothing."""

from dataclasses import dataclass, replace

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit.checks import Checked, Faults, check, with_zero_as_highest
from rollbook.ingest.spreadsheet.audit.dice_choice import choose_dice
from rollbook.ingest.spreadsheet.audit.doubts import with_doubts, without_slight
from rollbook.ingest.spreadsheet.audit.draft import Draft, Hints
from rollbook.ingest.spreadsheet.audit.ledger import Claim, Ledger, Role
from rollbook.ingest.spreadsheet.audit.leftovers import Sweep
from rollbook.ingest.spreadsheet.audit.repeats import joined, joined_where_numbering_runs_on, without_repeats
from rollbook.ingest.spreadsheet.cells.grid import Cells, Grid, Mask, any_in_row, per_column
from rollbook.ingest.spreadsheet.cells.labels import Label, take_labels
from rollbook.ingest.spreadsheet.cells.markup import marked_up
from rollbook.ingest.spreadsheet.cells.selection import Area, parse_selection, selected
from rollbook.ingest.spreadsheet.cells.series import as_faces, as_lists, as_numbers, faces_per_cell, share
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.layouts.search import Contest, drafts_of, search
from rollbook.ingest.spreadsheet.options import ReadOptions, parse_range

STRUCK, HIDDEN, AS_ASKED = "struck out", "on a hidden sheet", "as asked"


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


@np.errstate(invalid="ignore")  # unreadable cells are infinite, and differences between them mean nothing
def account_for(sheets: list[Grid], options: ReadOptions) -> Account:
    dice, usual = (Dice.parse(notation) if notation else None for notation in (options.dice, options.usual_dice))
    keep, some_visible = (
        parse_selection(options.keep),
        any(not sheet.hidden and sheet.kinds.max() >= Kind.NUMBER for sheet in sheets),
    )
    labels, kept, set_aside = {}, {}, []
    for sheet in sheets:
        wanted = selected(sheet, keep) if keep else None
        visible, claims = _without_excluded(sheet, options, wanted, hide=sheet.hidden and some_visible)
        grid, own = take_labels(marked_up(visible, dice or usual))
        labels[grid] = own
        kept.update({} if wanted is None else {grid: wanted})
        set_aside += claims
    cover = [label for grid, own in labels.items() if grid.kinds.max() < Kind.NUMBER for label in own]
    hints = Hints(dice, dice is not None, usual, options.layout, options.order, kept=kept)
    contests = search({grid: own or cover for grid, own in labels.items()}, hints)
    claims = [claim for contest in contests for proposal in contest.best[:1] for claim in proposal.claims]

    drafts = [replace(draft, slight=False) if _is_kept(draft, hints) else draft for draft in drafts_of(contests)]
    drafts, repeats = without_repeats(without_slight(joined_where_numbering_runs_on(drafts)), options.layout == "tally")
    drafts = _with_kept(drafts, hints, contests)
    chosen = choose_dice(drafts, hints)
    drafts = [
        replace(draft, doubt="") if draft.doubt and _is_vouched_for(draft, drafts, hints, options) else draft
        for draft in with_doubts(drafts, chosen, claims)
    ]
    drafts = [with_zero_as_highest(draft, own) if own else draft for draft, own in zip(drafts, chosen, strict=True)]
    faults = Faults(options.skip_bad)
    checked = [check(draft, own, faults) if own else None for draft, own in zip(drafts, chosen, strict=True)]

    ledger = Ledger(list(labels))
    doubted = [
        Claim(Role.UNEXPLAINED, cells, draft.doubt, draft.heading)
        for draft in drafts
        if draft.doubt
        for cells in draft.own_cells
    ]
    read = [claim for draft in drafts for claim in draft.claims()]
    for claim in [*doubted, *(Claim(Role.BAD, cells) for cells in faults.cells), *read, *repeats, *claims]:
        ledger.enter(claim)
    sweep = Sweep(ledger, drafts, chosen, hints)
    for contest in contests:
        sweep.block(contest.block)
    for grid in labels:
        sweep.words(grid)
    return Account(list(labels), contests, drafts, chosen, checked, faults, ledger, set_aside, sweep.stated)


def _without_excluded(sheet: Grid, options: ReadOptions, kept: Mask | None, *, hide: bool) -> tuple[Grid, list[Claim]]:
    """The sheet as the layouts see it: without what the user, or the file itself, has set aside."""
    cells = sheet.cells()
    outside = ~selected(sheet, [Area(None, *parse_range(options.range))]) if options.range else np.False_
    unkept = ~outside if kept is None else ~outside & ~kept
    excluded = {
        AS_ASKED: selected(sheet, parse_selection(options.leave_out)) & ~outside if options.leave_out else np.False_,
        STRUCK: sheet.struck & unkept if sheet.struck.any() else np.False_,
        HIDDEN: np.full(sheet.kinds.shape, hide and not (kept is not None and kept.any())) & ~outside
        if hide
        else np.False_,
    }
    excluded = {reason: mask for reason, mask in excluded.items() if mask.any()}
    if not excluded and not options.range:
        return sheet, []
    gone = np.logical_or.reduce([np.broadcast_to(outside, sheet.kinds.shape), *excluded.values()])
    claims = [Claim(Role.OTHER, cells[mask & cells.is_filled], reason) for reason, mask in excluded.items()]
    visible = replace(
        sheet,
        kinds=np.where(gone, np.uint8(Kind.EMPTY), sheet.kinds),
        numbers=np.where(gone, np.nan, sheet.numbers),
        text_ids=np.where(gone, 0, sheet.text_ids),
    )
    return visible, [claim for claim in claims if claim.cells.is_value.any()]


def _is_kept(draft: Draft, hints: Hints) -> bool:
    return bool(hints.kept) and any(map(hints.keeps, draft.own_cells))


def _is_vouched_for(draft: Draft, drafts: list[Draft], hints: Hints, options: ReadOptions) -> bool:
    """Flags beat headings: the user kept these cells, or said what the only rolls in view are."""
    all_doubted_alike = len(drafts) == 1 or bool(
        draft.experiment and all(own.headings == draft.headings for own in drafts)
    )
    return _is_kept(draft, hints) or (
        all_doubted_alike and bool(options.dice or (options.range and not draft.experiment))
    )


def _with_kept(drafts: list[Draft], hints: Hints, contests: list[Contest]) -> list[Draft]:
    """Kept cells that no layout read are rolls too: a few join the sheet's one list, and more make their own."""
    for grid, kept in hints.kept.items():
        left = kept & (grid.cells().is_value | (grid.cells().is_word & (kept.sum() == 1)))
        own = [draft for draft in drafts if draft.grid is grid]
        for cells in (cells for draft in own for cells in draft.cells):
            left.ravel()[cells.at] = False
        down = np.count_nonzero(any_in_row(left)) >= np.count_nonzero(per_column(left))
        cells, left = (grid.cells(), left) if down else (grid.cells().transposed, left.T)
        for at in np.flatnonzero(per_column(left)).tolist():
            above = cells[: left[:, at].argmax(), at][-1:]
            extra = _draft_of(cells[left[:, at], at], "".join(above[above.is_word].texts()), len(contests) + at)
            if not len(extra.series[0]):
                continue
            if len(own) == 1 and extra.size * 2 < own[0].size and len(own[0].series) == len(extra.series) == 1:
                whole = replace(joined([own[0], extra]), ordered=False)
                drafts, own = [whole if draft is own[0] else draft for draft in drafts], [whole]
            else:
                drafts = [*drafts, extra]
    return drafts


def _draft_of(line: Cells, heading: str, block: int) -> Draft:
    draft = Draft("rolls", label=heading, headings=(heading,), block=block)
    if share(line.is_a(Kind.NUMBER)) >= 0.5:
        return replace(draft, totals=as_numbers(line))
    if share(faces_per_cell(line[:50]) == 2) > 0.8:
        return replace(draft, faces=as_faces(line))
    return replace(draft, totals=as_lists(line))
