"""Drafts that the rest of the file casts doubt on. A doubt brings a question; it discards nothing."""

from collections import Counter
from dataclasses import replace

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit.common_dice import are_products
from rollbook.ingest.spreadsheet.audit.dice_choice import spread_of
from rollbook.ingest.spreadsheet.audit.draft import Draft
from rollbook.ingest.spreadsheet.audit.ledger import Claim, Role
from rollbook.ingest.spreadsheet.cells.headings import could_be_a_name, other_experiment
from rollbook.ingest.spreadsheet.cells.words import EXAMPLE, NAMES_A_RESULT, NOT_ROLLS, stem


def without_slight(drafts: list[Draft]) -> list[Draft]:
    """A few stray numbers count only if there is nothing else, or under the same headings as a full list."""
    usual = {draft.headings for draft in drafts if not draft.slight and any(draft.headings)}
    sure = [draft for draft in drafts if not draft.slight or draft.headings in usual]
    return sure or [draft for draft in drafts if any(map(NAMES_A_RESULT, draft.headings))] or drafts


def with_doubts(drafts: list[Draft], dice: list[Dice | None], claims: list[Claim]) -> list[Draft]:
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
    worked_out = [claim.heading for claim in claims if claim.role == Role.DERIVED]
    doubted = []
    for draft, own_dice in zip(drafts, dice, strict=True):
        doubt = draft.doubt
        if len(blocks) > 1 and (EXAMPLE(draft.grid.sheet or "") or any(map(EXAMPLE, draft.titles[-2:]))):
            doubt = "they are called an example"
        elif draft.student and draft.layout == "columns" and last_of[draft.block, draft.label] is not draft:
            doubt = f"a later line has the same name, {draft.student}, and may correct them"
        elif some_settled and not own_dice:
            doubt = doubt or "they do not fit the dice of the other rolls"
        elif _is_a_stranger(draft, main[draft.grid]):
            doubt = doubt or f"they are not laid out as the rolls in {main[draft.grid].range} are"
        heading, experiment = _experiment(draft, worked_out, among_others)
        if experiment:
            doubt = f'"{heading[:40]}" suggests {experiment}' if heading else f"they look like {experiment}"
        doubted.append(replace(draft, doubt=doubt, experiment=experiment) if doubt else draft)
    return doubted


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


def _experiment(draft: Draft, worked_out: list[str], among_others: bool) -> tuple[str, str]:
    """The heading that says that these are not sums, if one does, and what they are instead."""
    is_a_name = among_others and draft.student is not None and could_be_a_name(draft.student)
    headings = [heading for heading in draft.headings if not (is_a_name and heading == draft.student)]
    if len(draft.faces) > 1:  # faces are faces, so only the column that scores them can tell
        scored = [heading for heading in worked_out if other_experiment(heading) in ("products", "differences")]
        headings = scored if draft.totals is None else []
    elif draft.counts or not any(map(NAMES_A_RESULT, headings)):
        headings += [title for title in draft.titles[-2:] if len(title) < 60 and title != draft.student]
    if heading := next(filter(other_experiment, headings), None):
        return heading, other_experiment(heading) or ""
    if draft.faces:
        return "", ""
    scores = np.nan_to_num(draft.counts.values) if draft.counts and draft.results.min() >= 1 else np.zeros(1)
    are_scores = np.count_nonzero(scores) >= 5 and not (scores % draft.results).any()
    return "", "scores" if are_scores else "products" if are_products(spread_of(draft)) else ""
