"""Turn a file's drafts into named sessions, each with its description."""

from collections import Counter
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from rollbook.dice import Dice
from rollbook.errors import DataError, Problem
from rollbook.ingest.spreadsheet.account import Account
from rollbook.ingest.spreadsheet.audit import Draft, Hints
from rollbook.ingest.spreadsheet.audit.checks import Checked
from rollbook.ingest.spreadsheet.audit.parts import are_students
from rollbook.ingest.spreadsheet.cells import span
from rollbook.ingest.spreadsheet.options import parse_range
from rollbook.ingest.spreadsheet.reading import Description, Reading
from rollbook.ingest.spreadsheet.sessions.left_out import left_out, notices_about_the_file
from rollbook.ingest.spreadsheet.sessions.suspicions import about_the_rolls, is_sorted
from rollbook.ingest.spreadsheet.wanted import lab_of
from rollbook.labs.catalog import lab_from_stored
from rollbook.notices import Notice
from rollbook.rolls import RollSession


def make_reading(account: Account) -> Reading:
    """All of the file's sessions, or a DataError with all of its bad cells."""
    faults, first = account.faults, account.drafts[0]
    if faults.problems:
        raise DataError(sorted(faults.problems, key=_reading_order), faults.unlisted, faults.skippable)
    results = [(draft, result) for draft, result in zip(account.drafts, account.checked, strict=True) if result]
    made = [(draft, result) for draft, result in results if result.rolls.n]
    if not made:
        what = f"This file holds no rolls of {account.dice[0]} in {first.range}."
        raise DataError([first.grid.problem(what, "Check the dice, or pick the cells with --range.")])
    drafts = [draft for draft, _ in made]
    about_the_file = notices_about_the_file(account, made)
    about_the_file += [
        Notice("all-bad", (draft.range,)) for draft, result in results if result.skipped and not result.rolls.n
    ]
    pairs = [
        _session(draft.noting(*about_the_file), result, account.hints, *names)
        for (draft, result), names in zip(made, _name(drafts, account.hints.trials), strict=True)
    ]
    sessions, descriptions = [session for session, _ in pairs], [description for _, description in pairs]
    descriptions[0] = replace(descriptions[0], left_out=descriptions[0].left_out + left_out(account, drafts[0].grid))
    return Reading(tuple(sessions), tuple(descriptions), _naming_the_file(sessions, first.grid.file))


def _naming_the_file(sessions: list[RollSession], file: str) -> tuple[Notice, ...]:
    """Every session's notices, each once. One that only some have names its session too."""
    times = Counter(notice for session in sessions for notice in session.warnings)
    named = (
        notice.about(f"{file} ({session.name})" if times[notice] < len(sessions) else file)
        for session in sessions
        for notice in session.warnings
        if isinstance(notice, Notice)
    )
    return tuple(dict.fromkeys(named))


def _reading_order(problem: Problem) -> tuple[str, tuple[int, ...]]:
    address = problem.place.split()[1] if problem.place else "A1"
    return problem.sheet or "", parse_range(f"{address}:{address}")


def _name(drafts: list[Draft], trials: tuple[Dice, ...]) -> list[tuple[str, str, str | None]]:
    """Each session's name, part and student. No part depends on an address, so added rows do not change it."""
    stem = PurePath(drafts[0].grid.file).stem
    sheets = list(dict.fromkeys(draft.grid.sheet or "" for draft in drafts))
    sheet_each = len(sheets) > 1 and are_students(sheets, trials)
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
    draft: Draft, checked: Checked, hints: Hints, name: str, part: str, student: str | None
) -> tuple[RollSession, Description]:
    rolls, used = checked.rolls, np.flatnonzero(checked.used)
    extent = slice(used[0], used[-1] + 1) if draft.counts is None else slice(None)
    cells = [line[extent] for line in draft.cells]
    notices, missing = [*draft.notices, *about_the_rolls(draft, checked)], []
    if draft.counts is None and is_sorted(rolls):
        rolls = replace(rolls, ordered=False)
        notices.append(Notice("sorted"))
    if checked.skipped:
        bad = draft.cells[0][np.flatnonzero(checked.bad)[:5]]
        by_row = len(cells) > 1 and np.ptp(cells[0].columns) == 0
        places = [f"row {bad.rows[at]}" if by_row else bad[at].address for at in range(len(bad))]
        places += ["..."] if checked.bad.sum() > 5 else []
        count = f"{checked.skipped:,} bad {'roll' if checked.skipped == 1 else 'rolls'}"
        missing.append(f"{count} ({', '.join(places)})")
        notices.append(Notice("bad-rolls", tuple(places), rolls=count))
    if draft.counts is None and (blank := len(cells[0]) - len(used)):
        missing.append(f"{blank:,} {'line' if blank == 1 else 'lines'} with no roll")
    trial = hints.trials[0] if len(hints.trials) == 1 else rolls.dice
    lab = lab_of(rolls.dice, hints.lab)
    if rolls.dice == trial.step and not (lab and rolls.ordered and lab_from_stored(lab).dice == trial):
        rolls, unfinished = rolls.as_trials(trial)  # no stored lab would say what these rolls were for
        missing += [f"{unfinished:,} rolls of an unfinished {trial.trial}"] if unfinished else []
    session = RollSession(
        name, rolls, "spreadsheet", student=student, source=draft.grid.file, part=part, game=lab,
        rolled_with=draft.rolled_with, skipped=checked.skipped, warnings=tuple(dict.fromkeys(notices)),
    )  # fmt: skip
    return session, Description(draft.grid.sheet, span(cells), draft.layout, str(rolls.dice), rolls.n, tuple(missing))
