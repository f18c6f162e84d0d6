"""A tally of named outcomes or of means. A few counts often agree by luck, so a proof needs a heading too."""

from dataclasses import replace

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit import Claim, Draft, Hints, Proposal, Role, Support
from rollbook.ingest.spreadsheet.audit.derived import FROM_COUNTS, follows_counts
from rollbook.ingest.spreadsheet.audit.parts import MEAN
from rollbook.ingest.spreadsheet.audit.theory import THEORY
from rollbook.ingest.spreadsheet.cells import Cells, Floats, Kind, Series, headings, per_column, share, words
from rollbook.ingest.spreadsheet.cells.outcomes import all_names, as_totals, name_in
from rollbook.ingest.spreadsheet.layouts.tally.counts import Line, lines_of, with_repeats_doubted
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
            and cells[row, column + 1].numbers != np.nansum(cells[known, column + 1].numbers)
        ]
        rows = np.union1d(known, others).astype(np.int64)
        return Outcomes(
            cells, (column,), rows, Series(line[rows], np.nan_to_num(places[rows], nan=len(names))), turned=turned
        )
    rows = np.flatnonzero(line.is_a(Kind.NUMBER))
    if len(rows) < 2 or len(np.unique(line.numbers[rows])) < len(rows):
        return None
    found_means = Outcomes(cells, (column,), rows, Series(line[rows], line.numbers[rows]), turned=turned)
    counted = any(map(headings.says_count, found_means.headings[0][column + 1 :]))
    numbering = words.INDEX(found_means.heading) and not MEAN(found_means.heading)
    listed = len(rows) > 6 and (line.numbers[rows] % 1).any() and (np.diff(line.numbers[rows]) > 0).all()
    return found_means if (counted and not numbering) or hints.layout == "tally" or listed else None


def _proposal(outcomes: Outcomes, hints: Hints) -> Proposal | None:
    groups, naming = stacked_tallies(outcomes)
    lines = [own for own in lines_of(outcomes) if own.is_countable and own.n and own.column not in naming]
    lines = [own for own in lines if own.column > outcomes.columns[0] or own.says_count]
    claims = [Claim(Role.TEXT, outcomes.cells[outcomes.rows, column]) for column in naming]
    for line in sorted(lines, key=lambda own: (not own.is_fractions, not own.is_marks)):
        others = [own for own in lines if own.column != line.column]
        if not hints.keeps(line.series.cells) and (proof := _proof(line, others, outcomes, hints)):
            claims.append(Claim(proof[0], line.series.cells, proof[1], line.heading))
            lines = [_as_counted(own) if line.is_marks and (own.values == line.values).all() else own for own in others]
    if not lines or (outcomes.turned and _are_faces(lines, hints)):
        return None
    lines = with_repeats_doubted(lines) if len({line.n for line in lines}) == len(lines) > 2 else lines
    drafts, totals = drafts_for(outcomes, lines, groups, hints.trials)
    drafts = [replace(own, titles=_words_before(own, outcomes)) for own in drafts] if len(groups) > 1 else drafts
    return Proposal("A tally", {"layout": "tally"}, drafts, claims + totals, Support.PROVED)


def _words_before(draft: Draft, outcomes: Outcomes) -> tuple[str, ...]:
    """Those that span one of several tallies, as `Six in 4 rolls` does over `Win` and `Lose`."""
    column = outcomes.columns[0]
    before = outcomes.cells[np.isin(outcomes.cells[:, column].at, draft.cells[0].at), :column]
    return tuple(before[before.is_word].texts())


def _as_counted(line: Line) -> Line:
    """Tally marks prove that the `Total` beside them is their count."""
    return replace(line, heading="Count") if words.TOTAL(line.heading) else line


def _are_faces(lines: list[Line], hints: Hints) -> bool:
    """Under `Die A` and `Die B` stand the faces of a duel, and not its wins."""
    dice = {faces for own in hints.trials if own.count > 1 and own.names for faces in own.faces}
    under_each = np.stack([line.series.values for line in lines], axis=1)
    return len(lines) > 2 and all(
        any(share(np.isin(shown[np.isfinite(shown)], faces)) > 0.8 for faces in dice)
        for shown in under_each
        if np.isfinite(shown).any()
    )


def _proof(line: Line, others: list[Line], outcomes: Outcomes, hints: Hints) -> tuple[Role, str] | None:
    if _SIZES(line.heading) and any(
        (abs(line.values - line.n * _chances(outcomes, own)) < 1).all() for own in hints.trials
    ):
        return Role.THEORY, THEORY
    if (line.is_marks or line.is_fractions or words.DERIVED(line.heading)) and any(
        follows_counts(line.values, own.values, outcomes.values, []) or (line.values == own.values).all()
        for own in others
    ):
        return Role.DERIVED, FROM_COUNTS
    may_be_a_total = len(others) > 2 or (len(others) > 1 and (words.SUMMARY | words.EVERYONE)(line.heading))
    if may_be_a_total and (line.values == sum(own.values for own in others)).all():
        return Role.SUMMARY, FROM_COUNTS
    return None


def _chances(outcomes: Outcomes, dice: Dice) -> Floats:
    assert outcomes.totals
    totals = as_totals(outcomes.totals, dice).values
    return np.array([float(dice.distribution.probability(int(own))) if np.isfinite(own) else 0 for own in totals])
