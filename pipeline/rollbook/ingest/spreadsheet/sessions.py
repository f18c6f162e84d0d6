"""Turn a file's drafts into named sessions, each with its description."""

from collections import Counter
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from rollbook.dice import Dice
from rollbook.errors import DataError, Problem
from rollbook.ingest.spreadsheet.cells.grid import span
from rollbook.ingest.spreadsheet.checks import Checked, Faults, check
from rollbook.ingest.spreadsheet.draft import Draft
from rollbook.ingest.spreadsheet.leftovers import with_leftovers_noted
from rollbook.ingest.spreadsheet.options import parse_range
from rollbook.ingest.spreadsheet.reading import Description, Reading
from rollbook.ingest.spreadsheet.series import Series
from rollbook.ingest.spreadsheet.suspicions import about_the_sheet, chosen_rolls, is_sorted, repeated_block, stragglers
from rollbook.ingest.spreadsheet.words import are_people
from rollbook.rolls import RollSession

_MOST_NOTES = 8
_SORTED = "These rolls are sorted, so the order in which they were rolled is unknown."


def make_reading(drafts: list[Draft], dice: list[Dice], *, skip_bad: bool) -> Reading:
    """All of the file's sessions, or a DataError with all of its bad cells."""
    faults = Faults(skip_bad)
    drafts = [_with_zero_as_highest(draft, own_dice) for draft, own_dice in zip(drafts, dice, strict=True)]
    drafts = with_leftovers_noted(drafts, dice)
    results = [check(draft, own_dice, faults) for draft, own_dice in zip(drafts, dice, strict=True)]
    if faults.problems:
        raise DataError(sorted(faults.problems, key=_reading_order), faults.unlisted)
    made = [(draft, result) for draft, result in zip(drafts, results, strict=True) if result and result.rolls.n]
    if not made:
        what = f"None of the cells in {drafts[0].range} holds a roll of {dice[0]}."
        raise DataError([drafts[0].grid.problem(what, "Check the dice, or pick the cells with --range.")])
    named = _name([draft for draft, _ in made])
    pairs = [_session(draft, result, *names) for (draft, result), names in zip(made, named, strict=True)]
    sessions, descriptions = zip(*pairs, strict=True)
    file = drafts[0].grid.file
    times = Counter(warning for session in sessions for warning in session.warnings)
    said = (
        f"{file}{f' ({session.name})' if times[warning] < len(sessions) else ''}: {warning}"
        for session in sessions
        for warning in session.warnings
    )
    warnings = list(dict.fromkeys(said))
    warnings += [
        f"{file}: every roll in {draft.range} was bad, so that session was left out."
        for draft, result in zip(drafts, results, strict=True)
        if result and result.skipped and not result.rolls.n
    ]
    warnings += drafts[0].grid.doubts_about(session.student for session in sessions)
    return Reading(sessions, descriptions, tuple(warnings))


def _with_zero_as_highest(draft: Draft, dice: Dice) -> Draft:
    """A real d10 shows 0 for 10, and percentile dice show 00 for 100."""
    sides = len(dice.faces[0])
    if sides not in (10, 100) or set(dice.faces) != {tuple(range(1, sides + 1))}:
        return draft
    shown = draft.faces or ((draft.totals,) if draft.totals and str(dice) == f"1d{sides}" else ())
    zeros = [(series.values == 0) & ~series.cells.is_formula for series in shown]
    if not any(zero.any() for zero in zeros) or any((series.values == sides).any() for series in shown):
        return draft
    read = tuple(Series(old.cells, np.where(zero, sides, old.values)) for old, zero in zip(shown, zeros, strict=True))
    draft = replace(draft, faces=read) if draft.faces else replace(draft, totals=read[0])
    return draft.noting(warnings=(f"Each 0 was read as {sides}, as a d{sides} shows it.",))


def _reading_order(problem: Problem) -> tuple[str, tuple[int, ...]]:
    address = problem.place.split()[1] if problem.place else "A1"
    return problem.sheet or "", parse_range(f"{address}:{address}")


def _name(drafts: list[Draft]) -> list[tuple[str, str, str | None]]:
    """Each session's name, part and student. No part depends on an address, so added rows do not change it."""
    stem = PurePath(drafts[0].grid.file).stem
    sheets = list(dict.fromkeys(draft.grid.sheet or "" for draft in drafts))
    sheet_each = len(sheets) > 1 and are_people(sheets)
    on_sheet = Counter(draft.grid for draft in drafts)
    seen: Counter[str] = Counter()
    names = []
    for draft in drafts:
        sheet = draft.grid.sheet if len(sheets) > 1 else None
        label = draft.label or (draft.student if on_sheet[draft.grid] > 1 else None)
        part = ", ".join(filter(None, [sheet, label]))
        seen[part] += 1
        if seen[part] > 1:
            part = f"{part} ({seen[part]})" if part else f"list {seen[part]}"
        name = part if len(drafts) > 1 and (sheet or label) else f"{stem}, {part}" if len(drafts) > 1 and part else stem
        names.append((name, part, draft.student or (sheet if sheet_each else None)))
    return names


def _session(
    draft: Draft, checked: Checked, name: str, part: str, student: str | None
) -> tuple[RollSession, Description]:
    rolls, used = checked.rolls, np.flatnonzero(checked.used)
    extent = slice(used[0], used[-1] + 1) if draft.counts is None else slice(None)
    cells = [line[extent] for line in draft.cells]
    warnings, left_out = [*draft.warnings, *about_the_sheet(cells)], list(draft.left_out)
    if draft.counts is None and is_sorted(rolls):
        rolls = replace(rolls, ordered=False)
        warnings.append(_SORTED)
    elif draft.counts is None and (repeat := repeated_block(rolls, draft.cells[0][checked.used & ~checked.bad])):
        warnings.append(repeat)
    if len(cells) == 1 and draft.numbered is None and (apart := stragglers(cells[0][checked.used[extent]])):
        warnings.append(apart)
    if chosen := chosen_rolls(draft.headings):
        warnings.append(chosen)
    if checked.skipped:
        bad = draft.cells[0][np.flatnonzero(checked.bad)[:5]]
        by_row = len(cells) > 1 and np.ptp(cells[0].columns) == 0
        places = ", ".join(f"row {bad.rows[at]}" if by_row else bad[at].address for at in range(len(bad)))
        count = f"{checked.skipped:,} bad {'roll' if checked.skipped == 1 else 'rolls'}"
        left_out.insert(0, f"{count} ({places}{', ...' if checked.bad.sum() > 5 else ''})")
        warnings.append(f"Left out {left_out[0]}.")
    if draft.counts is None and (blank := len(cells[0]) - len(used)):
        left_out.append(f"{blank:,} {'line' if blank == 1 else 'lines'} with no roll")
    left_out = list(dict.fromkeys(left_out))
    if len(left_out) > _MOST_NOTES:
        left_out[_MOST_NOTES - 1 :] = [f"{len(left_out) - _MOST_NOTES + 1} more"]
    session = RollSession(
        name, rolls, "spreadsheet", student=student, source=draft.grid.file, part=part,
        rolled_with=draft.rolled_with, skipped=checked.skipped, warnings=tuple(dict.fromkeys(warnings)),
    )  # fmt: skip
    return session, Description(draft.grid.sheet, span(cells), draft.layout, str(rolls.dice), rolls.n, tuple(left_out))
