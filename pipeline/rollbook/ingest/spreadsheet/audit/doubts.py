"""Drafts that the rest of the file casts doubt on. A doubt brings a question; it discards nothing."""

from collections import Counter
from dataclasses import replace

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit.common_dice import are_products, are_waits, dice_mentioned
from rollbook.ingest.spreadsheet.audit.dice_choice import spread_of
from rollbook.ingest.spreadsheet.audit.draft import Draft, Hints
from rollbook.ingest.spreadsheet.audit.parts import heads_trials, names_the_outcome, says_moves
from rollbook.ingest.spreadsheet.cells import Floats, share
from rollbook.ingest.spreadsheet.cells.headings import could_be_a_name, other_experiment, says_count
from rollbook.ingest.spreadsheet.cells.words import DECAY, EXAMPLE, NAMES_A_RESULT, NOT_ROLLS, WAITS, Words, stem

_POINTS = Words("points wins")
_WITHOUT_THE_LAST = Words("before failures misses")
_ROLLED = Words("rolled rolls thrown")
_ALSO_RAN = Words("my pick picked chose chosen backed bet second third nd rd last loser runner")


def without_slight(drafts: list[Draft]) -> list[Draft]:
    """A few stray numbers count only if there is nothing else, or under the same headings as a full list."""
    usual = {draft.headings for draft in drafts if not draft.slight and any(draft.headings)}
    sure = [draft for draft in drafts if not draft.slight or draft.headings in usual]
    return sure or [draft for draft in drafts if any(map(NAMES_A_RESULT, draft.headings))] or drafts


def with_doubts(drafts: list[Draft], dice: list[Dice | None], hints: Hints) -> list[Draft]:
    trials = hints.trials
    blocks = {draft.block: draft for draft in reversed(drafts)}
    sizes = Counter(dict.fromkeys(blocks, 0))
    for draft in drafts:
        sizes[draft.block] += draft.size
    main = {}
    for draft in sorted(
        blocks.values(), key=lambda own: (any(map(NAMES_A_RESULT, own.headings)), sizes[own.block], -own.block)
    ):
        main[draft.grid] = draft
    last_of = {(draft.block, draft.label): draft for draft in drafts}
    some_settled, among_others = any(dice), len(drafts) > 2
    doubted = []
    for draft, own_dice in zip(drafts, dice, strict=True):
        doubt = draft.doubt
        if len(blocks) > 1 and (EXAMPLE(draft.grid.sheet or "") or any(map(EXAMPLE, draft.titles[-2:]))):
            doubt = "they are called an example"
        elif draft.student and draft.layout == "columns" and last_of[draft.block, draft.label] is not draft:
            doubt = f"a later line has the same name, {draft.student}, and may correct them"
        elif trials:
            doubt = doubt or _unlike_the_trial(draft, own_dice) or _beside_the_outcomes(draft, drafts[:12], trials)
            doubted.append(replace(draft, doubt=doubt))
            continue
        elif some_settled and not own_dice:
            doubt = doubt or "they do not fit the dice of the other rolls"
        elif _is_a_stranger(draft, main[draft.grid]):
            doubt = doubt or f"they are not laid out as the rolls in {main[draft.grid].range} are"
        elif title := _title_of_another_experiment(draft):
            doubt = doubt or f'"{title[:40]}" suggests {other_experiment(title)}'
        heading, experiment = _experiment(draft, among_others)
        if not experiment and _is_a_guessed_d20(draft, own_dice, hints) and are_waits(spread_of(draft)):
            experiment = WAITS
        if experiment:
            doubt = f'"{heading[:40]}" suggests {experiment}' if heading else f"the numbers look like {experiment}"
        doubted.append(replace(draft, doubt=doubt, experiment=experiment) if doubt else draft)
    return doubted


def _is_a_guessed_d20(draft: Draft, dice: Dice | None, hints: Hints) -> bool:
    """Whether only the range of the numbers says that it is one."""
    if str(dice) != "1d20" or hints.dice or hints.usual_dice == dice or draft.stated_dice or draft.is_own_log:
        return False
    texts = (draft.label, *draft.headings, *draft.titles, draft.grid.sheet or "")
    lists_the_faces = draft.counts is not None and draft.numbered == (1, 20)
    return not (draft.faces or lists_the_faces or any(map(dice_mentioned, texts)))


def _unlike_the_trial(draft: Draft, dice: Dice | None) -> str:
    """Numbers that a lab's trial could give, and that are likelier to be something else."""
    if not dice or draft.faces or draft.is_own_log:
        return ""
    if dice.shape == "race" and (heading := next(filter(_ALSO_RAN, draft.headings[:1]), None)) and not draft.student:
        return f'"{heading[:40]}" may not be the winner'
    own = {other_experiment(dice.words), None}
    if dice.count and not dice.is_plain_sum and dice.is_whole:
        if heading := next(filter(_POINTS, draft.headings), None):
            return f'"{heading[:40]}" suggests the score of a game'
        for heading in (text for text in draft.headings if text != draft.student):
            if other_experiment(heading) not in own:
                return f'"{heading[:40]}" suggests {other_experiment(heading)}'
    if draft.counts is not None:
        of_rolls = any(says_moves(own) or _ROLLED(own) for own in draft.headings) and draft.counts.whole.sum() > 1
        return "they seem to count moves, which do not show who won" if dice.shape == "race" and of_rolls else ""
    totals = draft.results[np.isfinite(draft.results)]
    if dice.open_total and (heading := next(filter(_WITHOUT_THE_LAST, draft.headings), None)):
        return (
            f'"{heading[:40]}" may leave out the roll that ends each wait. If so, add 1 to each, and head them "Wait"'
        )
    if dice.open_total and len(totals) >= 8 and (np.diff(totals) > 0).all():
        return "they only rise, as running totals do"
    step = np.gcd.reduce([dice.divisor, *totals[:1000].astype(np.int64).tolist()])
    if step > 1 and len(totals) >= 12:
        to = "whole numbers" if step == dice.divisor else f"the nearest {step / dice.divisor:.3g}"
        return f"they seem to be rounded to {to}, which hides the real means"
    return ""


def _beside_the_outcomes(draft: Draft, drafts: list[Draft], trials: tuple[Dice, ...]) -> str:
    """A score beside a list headed `Difference`, or a mean of means, is possible too, and is no second run."""
    if trials[0].word == "mean" and not draft.counts and draft.size * 8 <= drafts[0].size and not draft.student:
        return f"they may sum up the means in {drafts[0].range}"
    if draft.student or draft.faces or draft.counts or not draft.heading or heads_trials(draft.heading, trials):
        return ""
    headed = (own for own in drafts if own.grid is draft.grid and own.counts is None and own.block != draft.block)
    return next(
        (f'only "{own.heading[:40]}" is headed as such' for own in headed if names_the_outcome(own.heading, trials)), ""
    )


def _is_a_stranger(draft: Draft, main: Draft) -> bool:
    """Whether it stands on a sheet with a larger table, and nothing says that it is another of the same kind."""
    if draft.block == main.block:
        return False
    if not draft.student and any(map(NOT_ROLLS, draft.headings[-1:])):
        return draft.headings != main.headings
    if (draft.student and main.student) or (draft.counts is None) != (main.counts is None):
        return False
    kinds = [(len(own.faces), tuple(map(stem, own.headings))) for own in (draft, main)]
    both_named = all(own.headings and all(map(NAMES_A_RESULT, own.headings[:1])) for own in (draft, main))
    return kinds[0] != kinds[1] and not both_named


def _title_of_another_experiment(draft: Draft) -> str | None:
    says_what = bool(draft.faces) or (draft.counts is None and any(map(NAMES_A_RESULT, draft.headings)))
    titles = [title for title in draft.titles[-2:] if len(title) < 60 and title != draft.student and not says_what]
    return next(filter(other_experiment, titles), None)


def _experiment(draft: Draft, among_others: bool) -> tuple[str, str]:
    """The heading that says that these are not sums, if one does, and what they are instead."""
    if draft.faces:
        return "", draft.experiment
    is_a_name = among_others and draft.student is not None and could_be_a_name(draft.student)
    headings = [heading for heading in draft.headings if not (is_a_name and heading == draft.student)]
    if heading := next(filter(other_experiment, headings), None):
        return heading, other_experiment(heading) or ""
    if draft.counts is None:
        steps = np.diff(draft.series[0].whole[:200])
        if len(steps) >= 6 and (steps <= 0).all() and share(steps < 0) >= 0.7:
            return "", DECAY
    elif _are_scores(draft.counts.values, draft.results) and not any(map(says_count, draft.headings)):
        return "", "scores"
    return "", "products" if are_products(spread_of(draft)) else ""


def _are_scores(counts: Floats, outcomes: Floats) -> bool:
    """Whether each is a multiple of its outcome, as on a score card."""
    counts = np.nan_to_num(counts)
    return bool(np.count_nonzero(counts) >= 5 and outcomes.min() >= 1 and not (counts % outcomes).any())
