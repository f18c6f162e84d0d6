"""A tally of named outcomes or of means. A few counts often agree by luck, so a proof needs a heading too."""

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit import Claim, Hints, Proposal, Role, Support
from rollbook.ingest.spreadsheet.audit.derived import FROM_COUNTS, follows_counts
from rollbook.ingest.spreadsheet.audit.theory import THEORY
from rollbook.ingest.spreadsheet.cells import Cells, Floats, Kind, Series, headings, per_column, share, words
from rollbook.ingest.spreadsheet.cells.outcomes import all_names, as_totals, name_in
from rollbook.ingest.spreadsheet.layouts.tally.counts import Line, lines_of
from rollbook.ingest.spreadsheet.layouts.tally.drafts import drafts_for, stacked_tallies
from rollbook.ingest.spreadsheet.layouts.tally.outcomes import Outcomes

_SIZES = words.THEORY | words.Words("size sizes sector sectors parts sections angle degrees")
_FIRST_LINES = 6


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    for turned, cells in ((False, block), (True, block.transposed)):
        for column in np.flatnonzero(per_column(cells.is_filled) > 0)[:_FIRST_LINES].tolist():
            if (outcomes := _outcomes(cells, column, turned, hints)) and (found := _proposal(outcomes, hints)):
                return [found]
    return []


def _outcomes(cells: Cells, column: int, turned: bool, hints: Hints) -> Outcomes | None:
    line, names = cells[:, column], all_names(hints.trials)
    if names:
        found = [name_in(text, names) for text in line[:3000].texts()]
        places = np.array([names.index(name) if name else np.nan for name in found])
        known = np.flatnonzero(np.isfinite(places) & line.is_word[: len(places)])
        if len(known) < 2:
            return None
        # Another word with a count is a bad cell, if it is no total and no heading.
        beside = cells[:, column + 1 : column + 2].is_a(Kind.NUMBER).any(axis=1) & line.is_word
        others = [row for row in np.flatnonzero(beside[: known[-1] + 2]) if row >= known[0] - 1]
        others = [
            row
            for row in others
            if not (words.SUMMARY | words.NAMES_A_RESULT | words.STUDENT | words.GROUP)(line[row].text)
            and not headings.says_count(line[row].text)
        ]
        rows = np.union1d(known, others).astype(np.int64)
        return Outcomes(
            cells, (column,), rows, Series(line[rows], np.nan_to_num(places[rows], nan=len(names))), turned=turned
        )
    rows = np.flatnonzero(line.is_a(Kind.NUMBER))
    if len(rows) < 3 or not (np.diff(line.numbers[rows]) > 0).all():
        return None
    found_means = Outcomes(cells, (column,), rows, Series(line[rows], line.numbers[rows]), turned=turned)
    counted = any(map(headings.says_count, found_means.headings[0][column + 1 :]))
    return (
        found_means
        if counted or hints.layout == "tally" or (len(rows) > 6 and (line.numbers[rows] % 1).any())
        else None
    )


def _proposal(outcomes: Outcomes, hints: Hints) -> Proposal | None:
    groups, naming = stacked_tallies(outcomes)
    lines = [own for own in lines_of(outcomes) if own.is_countable and own.n and own.column not in naming]
    lines = [own for own in lines if own.column > outcomes.columns[0] or own.says_count]
    claims = [Claim(Role.TEXT, outcomes.cells[outcomes.rows, column]) for column in naming]
    for line in sorted(lines, key=lambda own: not own.is_marks):
        others = [own for own in lines if own is not line]
        if not hints.keeps(line.series.cells) and (proof := _proof(line, others, outcomes, hints)):
            claims.append(Claim(proof[0], line.series.cells, proof[1], line.heading))
            lines = others
    shown = np.concatenate([own.series.whole for own in lines]) if len(lines) > 2 else None
    are_faces = shown is not None and any(
        own.count > 1 and own.names and share(np.isin(shown, np.concatenate(own.faces))) > 0.9 for own in hints.trials
    )
    if not lines or (are_faces and outcomes.turned):
        return None
    drafts, totals = drafts_for(outcomes, lines, groups, hints.trials)
    return Proposal("A tally", {"layout": "tally"}, drafts, claims + totals, Support.PROVED)


def _proof(line: Line, others: list[Line], outcomes: Outcomes, hints: Hints) -> tuple[Role, str] | None:
    if _SIZES(line.heading) and any(
        (abs(line.values - line.n * _chances(outcomes, own)) < 1).all() for own in hints.trials
    ):
        return Role.THEORY, THEORY
    if (line.is_marks or words.DERIVED(line.heading)) and any(
        follows_counts(line.values, own.values, outcomes.values, []) or (line.values == own.values).all()
        for own in others
    ):
        return Role.DERIVED, FROM_COUNTS
    if len(others) > 1 and words.SUMMARY(line.heading) and (line.values == sum(own.values for own in others)).all():
        return Role.SUMMARY, FROM_COUNTS
    return None


def _chances(outcomes: Outcomes, dice: Dice) -> Floats:
    assert outcomes.totals
    totals = as_totals(outcomes.totals, dice).values
    return np.array([float(dice.distribution.probability(int(own))) if np.isfinite(own) else 0 for own in totals])
