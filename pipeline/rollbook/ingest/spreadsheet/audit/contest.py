"""Which of a block's proposals survive. Headings settle it only between those that fit the numbers equally well."""

from enum import IntEnum

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit.common_dice import dice_that_fit
from rollbook.ingest.spreadsheet.audit.dice_choice import choose_dice, fits, spread_of
from rollbook.ingest.spreadsheet.audit.draft import Draft, Hints, Proposal, Support

_SAMPLE, _SESSIONS = 2000, 30


class Fit(IntEnum):
    IMPOSSIBLE = 0  # for the dice that the user or the file named
    STRAINED = 1  # no usual dice give these numbers
    SOUND = 2


def best_of(proposals: list[Proposal], hints: Hints) -> list[Proposal]:
    """Those that no other beats on both fit and support, likeliest first. Two with the same rolls count as one."""
    if len(proposals) < 2:
        return proposals
    scores = [(_fit(proposal, hints), proposal.support) for proposal in proposals]
    if any(fit > Fit.IMPOSSIBLE for fit, _ in scores):
        scores = [(fit, support if fit else -99) for fit, support in scores]
    scores = [(Fit.SOUND if support >= Support.PROVED else fit, support) for fit, support in scores]
    best: dict[object, Proposal] = {}
    for own, proposal in sorted(zip(scores, proposals, strict=True), key=lambda pair: pair[0], reverse=True):
        if not any(other != own and other[0] >= own[0] and other[1] >= own[1] for other in scores):
            best.setdefault(_rolls_in(proposal), proposal)
    left = [proposal for proposal in best.values() if proposal.drafts] or list(best.values())
    return sorted(left, key=lambda own: not _is_of_the_usual_dice(own, hints)) if len(left) > 1 else left


def _is_of_the_usual_dice(proposal: Proposal, hints: Hints) -> bool:
    drafts = [draft.take(slice(_SAMPLE)) for draft in proposal.drafts[:_SESSIONS]]
    return bool(hints.usual_dice) and hints.usual_dice in choose_dice(drafts, hints)


def _fit(proposal: Proposal, hints: Hints) -> Fit:
    if hints.trials and not hints.in_whole_numbers:
        return Fit.SOUND
    drafts = [draft.take(slice(_SAMPLE)) for draft in proposal.drafts[:_SESSIONS]]
    found = [_fit_of(draft, dice) for draft, dice in zip(drafts, choose_dice(drafts, hints), strict=True)]
    return Fit(int(np.median(found))) if found else Fit.SOUND


def _fit_of(draft: Draft, dice: Dice | None) -> Fit:
    spread = spread_of(draft)
    if dice and draft.faces and dice.count and dice.thrown[0].names:
        return Fit.SOUND
    if dice and dice.step and draft.faces:
        dice = dice.step
    if dice:
        return Fit.SOUND if fits(draft, dice) else Fit.STRAINED if fits(draft, dice, slips=0.3) else Fit.IMPOSSIBLE
    counts_successes = draft.counts is not None and draft.results.min() == 0
    return Fit.SOUND if counts_successes or (spread.n >= 10 and dice_that_fit(spread)) else Fit.STRAINED


def _rolls_in(proposal: Proposal) -> object:
    return tuple(
        (
            np.nan_to_num(draft.results[:_SAMPLE]).tobytes(),
            draft.counts and np.nan_to_num(draft.counts.values).tobytes(),
        )
        for draft in proposal.drafts
    )
