"""One row a roll: its faces, its total or both."""

from dataclasses import replace

import numpy as np

from rollbook.ingest.spreadsheet.cells.grid import Floats, Mask
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.common_dice import share_possible
from rollbook.ingest.spreadsheet.draft import Draft
from rollbook.ingest.spreadsheet.groups import NAMELESS, find_groups
from rollbook.ingest.spreadsheet.roles import Roles, determines, reach
from rollbook.ingest.spreadsheet.series import Series, as_counts, is_whole, share
from rollbook.ingest.spreadsheet.table import Column
from rollbook.ingest.spreadsheet.throws import Throw
from rollbook.ingest.spreadsheet.words import OTHER, ROLL, THEORY

_SAMPLE = 2000
_DATES_WARNING = (
    "The spreadsheet had turned pairs such as 3-4 into dates. They were read as pairs again: "
    "each total is right, but the two faces may be swapped."
)


def read_throw(roles: Roles, throw: Throw) -> list[Draft]:
    totals = throw.total.series if throw.total else None
    draft = Draft("rolls", totals, throw.faces, rule=throw.rule, headings=tuple(c.heading for c in throw.columns))
    if throw.columns[0].cells.is_a(Kind.DATED_PAIR).any():
        draft = draft.noting(warnings=(_DATES_WARNING,))
    return _sessions(roles, draft, throw.used)


def read_totals(roles: Roles, column: Column) -> list[Draft]:
    return _sessions(roles, Draft("rolls", column.series, headings=(column.heading,)), [column])


def _sessions(roles: Roles, whole: Draft, used: list[Column]) -> list[Draft]:
    rolled = np.any([~np.isnan(series.values) for series in whole.series], axis=0)
    if not rolled.any():
        return []
    spare = [column for throw in roles.throws for column in throw.used] + roles.results if len(roles.throws) > 1 else []
    siblings = [
        column for column in roles.results if len(roles.results) > 1 and used[0] in roles.results and len(used) == 1
    ]
    results = whole.totals.values if whole.totals else np.sum([face.values for face in whole.faces], axis=0)
    groups, naming = find_groups(
        roles, used + spare + siblings + ([roles.count] if roles.count else []), results, rolled
    )
    if roles.count and _is_a_tally(whole, roles.count, len(groups)):
        whole = replace(
            whole, layout="pairs" if whole.faces else "tally", counts=as_counts(roles.count.cells), ordered=False
        )
        used = [*used, roles.count]
    unused = [c for c in roles.others(used + naming + spare + siblings) if c is not roles.numbering]
    reaches = {reach(column) for column in used} - {None}
    spilled = [column for column in unused if _runs_past_the_headings(column, used)]
    like_rolls = [
        column
        for column in unused
        if (reach(column) in reaches and _varies_freely(column, used, results))
        or (column in spilled and sum(len(other.whole) for other in spilled) >= 3)
        or _fills_gaps(column, results, rolled)
        or (ROLL(column.heading) and not whole.faces and column.cells[:_SAMPLE].is_a(Kind.SEVERAL).any())
    ]
    warnings = tuple(f"The numbers in {column} could be rolls too, but were left out." for column in like_rolls)
    whole = whole.noting(left_out=tuple(map(str, unused)), warnings=warnings)
    drafts = []
    for group in groups:
        draft = replace(whole.take(group.rows), label=group.label, student=group.student)
        if group.dice and (draft.faces or share_possible(draft.series[0].whole, group.dice) > 0.7):
            draft = replace(draft, stated_dice=group.dice)  # otherwise it names one die of several
        if group.label == NAMELESS:
            draft = draft.noting(warnings=(f"The rolls in {draft.range} have no name, so they are a session apart.",))
        drafts.append(_numbered(draft, roles.numbering.series[group.rows]) if roles.numbering else draft)
    return drafts


def _varies_freely(column: Column, used: list[Column], results: Floats) -> bool:
    values = column.series.values
    pairs = used[0].series.values * 1000 + results
    if len(column.whole) < 0.9 * column.filled or (OTHER | THEORY)(column.heading) or determines(pairs, values):
        return False
    steps = np.diff(column.whole[:1000])
    return max(share(steps == 0), share(steps == 1)) < 0.45


def _runs_past_the_headings(column: Column, used: list[Column]) -> bool:
    """A few numbers like the rolls, right of the last heading, where a long row spilled over."""
    if column.heading or not used[0].heading or column.cells.at[0] < used[0].cells.at[0]:
        return False
    if not 0 < len(column.whole) < len(column.cells) / 2 or column.cells.is_formula.any():
        return False
    return bool(np.isin(column.whole, np.concatenate([other.whole[:_SAMPLE] for other in used])).all())


def _fills_gaps(column: Column, results: Floats, rolled: Mask) -> bool:
    """Numbers that stand only where a roll is missing were probably typed one column off."""
    if (
        not 0 < len(column.whole) <= len(rolled) - np.count_nonzero(rolled)
        or rolled[is_whole(column.series.values)].any()
    ):
        return False
    return share(np.isin(column.whole, results[:_SAMPLE])) >= 0.5


def _is_a_tally(draft: Draft, count: Column, groups: int) -> bool:
    """A count beside each outcome, as in `Student, Face, Count`; not a running count beside each roll."""
    if count.filled < 0.9 * draft.size or draft.size > 100_000:
        return False
    outcomes = np.stack([series.values for series in draft.series], axis=1)
    return len(np.unique(outcomes, axis=0)) * groups >= 0.7 * draft.size


def _numbered(draft: Draft, numbering: Series) -> Draft:
    numbers = numbering.whole
    if len(numbers) > 4 and len(numbers) == len(numbering) and (np.diff(numbers) == -1).all():  # newest first
        draft, numbers = draft.take(slice(None, None, -1)), numbers[::-1]
    return replace(draft, numbered=(int(numbers[0]), int(numbers[-1]))) if len(numbers) else draft
