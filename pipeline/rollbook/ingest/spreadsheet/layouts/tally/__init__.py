"""A tally: outcomes down the side or along the top, and one or more lines of counts."""

from collections import Counter

import numpy as np

from rollbook.ingest.spreadsheet.audit import Claim, Hints, Proposal, Role, Support
from rollbook.ingest.spreadsheet.audit.parts import heads_trials
from rollbook.ingest.spreadsheet.cells import Cells, headings, share, words
from rollbook.ingest.spreadsheet.layouts.tally.counts import Counts, Line, sort_counts
from rollbook.ingest.spreadsheet.layouts.tally.drafts import drafts_for, stacked_tallies
from rollbook.ingest.spreadsheet.layouts.tally.outcomes import Outcomes, find_outcomes

TALLIES = ("tally", "pairs")
_A_RACES_LENGTH = words.Words("rolls throws turns")
_SHORTEST_EXPERIMENT = 9  # fewer numbered rows are as likely a tally as a list, whatever their headings


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    if hints.insist and hints.layout not in TALLIES:
        return []
    found = [(outcomes, _proposal(outcomes, hints)) for outcomes in find_outcomes(block, hints)]
    listed = [proposal for outcomes, proposal in found if proposal and outcomes.columns]
    return listed or [proposal for _, proposal in found if proposal]


def _proposal(outcomes: Outcomes, hints: Hints) -> Proposal | None:
    if outcomes.support < 0 and len(outcomes.rows) > 100 and not any(map(headings.says_count, outcomes.headings[0])):
        return None
    (groups, naming), counts = stacked_tallies(outcomes), sort_counts(outcomes, hints)
    lines = [line for line in counts.lines if line.column not in naming]
    if hints.dice and hints.dice.shape == "race" and not outcomes.is_complete:
        lines = [line for line in lines if not _A_RACES_LENGTH(line.heading)]
    options = {"layout": hints.layout if hints.layout in TALLIES else outcomes.layout}
    claims = [*(Claim(Role.TEXT, outcomes.cells[outcomes.rows, column]) for column in naming), *counts.claims]
    if not lines:
        return _without_counts(outcomes, counts, options, claims) if outcomes.columns and len(groups) == 1 else None
    support = _support(outcomes, lines, counts)
    if outcomes.support <= 0 and any(
        heads_trials(own.heading, hints.trials) and not words.COUNT(own.heading) for own in lines
    ):
        support = Support.RULED_OUT  # "Number of rolls" beside "Trial" heads waits, and counts nothing
    least = Support.LIKELY if len(groups) > 1 or len(outcomes.rows) < 4 else Support.UNLIKELY
    if support < least and not hints.insist:
        return None
    drafts, totals = drafts_for(outcomes, lines, groups, hints.trials)
    name = "A tally" if outcomes.columns else "A count for each total, in order"
    name += f' of "{outcomes.heading[:30]}"' if counts.numbering and outcomes.heading else ""
    return Proposal(
        name, options, drafts, claims + totals, support, counts.numbering.series.cells if counts.numbering else None
    )


def _without_counts(
    outcomes: Outcomes, counts: Counts, options: dict[str, str], claims: list[Claim]
) -> Proposal | None:
    """Theory alone, a tally that was never filled in, or every throw written out."""
    counted = not counts.lines and any(map(headings.counts_something, outcomes.headings[0][1:]))
    headed = counted and outcomes.support >= Support.HEADED
    if not (outcomes.faces or counts.evidence or headed or (outcomes.support > 0 and outcomes.is_complete)):
        return None
    role, support = (
        (Role.THEORY, Support.THEORY) if outcomes.faces else (Role.OUTCOME, Support.LIKELY + counts.evidence)
    )
    listing = [Claim(role, outcomes.cells[outcomes.rows, column]) for column in outcomes.columns]
    return Proposal("Theory", options, [], claims + listing, support)


def _support(outcomes: Outcomes, lines: list[Line], counts: Counts) -> int:
    """How far it seems to be a tally, rather than numbered rolls."""
    if outcomes.faces or not outcomes.columns:
        return Support.EXACT if outcomes.faces else 0
    listed, support = outcomes.listed, outcomes.support
    results = [words.NAMES_A_RESULT(line.heading) for line in lines]
    worded = [
        line.says_count and (headings.says_count(line.heading) or not named)
        for line, named in zip(lines, results, strict=True)
    ]
    counted = sum(worded) * 3 >= len(lines) and not lines[0].of_student
    like_a_numbering = not outcomes.is_complete and (listed.min() == 1 or (listed.min() > 8 and support < 1))
    if like_a_numbering and listed.max() > 20 and share(np.diff(listed) == 1) > 0.9:
        return Support.LIKELY if counted and (support >= 0 or listed.max() <= 30) else Support.RULED_OUT
    if (
        counts.evidence
        or counted
        or (outcomes.keys and support >= Support.HEADED)
        or _have_one_total(lines)
        or all(str(round(line.n)) in words.tokens(line.name) for line in lines)  # "after 30 rolls"
        or any(own.is_marks or own.is_fractions for own in lines[:5])
    ):
        return Support.PROVED + int(np.sign(support))
    if outcomes.keys:
        return Support.LIKELY
    support -= all(results) and not any(line.says_count for line in lines)
    # Rolls are not numbered from 2, but the rounds of Chicago are.
    could_be_rolls = all(np.isin(line.values, listed).all() for line in lines)
    support += bool(listed.min() > 1 and outcomes.is_complete and not could_be_rolls and support > Support.RULED_OUT)
    if len(listed) < _SHORTEST_EXPERIMENT and outcomes.is_complete and len(lines) == 1:
        return max(support, 0)
    like_a_numbering |= listed.min() <= 1 and (len(listed) > 20 or len(lines) > 1)
    return support - bool(support <= 0 and like_a_numbering)


def _have_one_total(lines: list[Line]) -> bool:
    """Everyone rolled equally often. Lists of rolls hardly ever add up alike."""
    sums = [line.n for line in lines if line is lines[0] or (line.values != lines[0].values).any()]
    alike = max(Counter(sums).values())
    a_round_pair = alike == len(lines) == 2 and sums[0] % 10 == 0 and len(lines[0].values) < 12
    return alike >= max(3, len(lines) * 0.6) or a_round_pair
