"""Rollbook's own export, which says everything about each session, so nothing is inferred."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from rollbook.dice import Dice
from rollbook.errors import DataError, UsageError
from rollbook.ingest.spreadsheet.cells.grid import Cells, Grid, any_in_row, span
from rollbook.ingest.spreadsheet.checks import Faults, check
from rollbook.ingest.spreadsheet.draft import Draft
from rollbook.ingest.spreadsheet.limits import MOST_SESSIONS, check_limit
from rollbook.ingest.spreadsheet.reading import Description, Reading
from rollbook.ingest.spreadsheet.series import as_numbers
from rollbook.rolls import NO_FACE, Rolls, RollSession

HEADINGS = ("Session", "Session name", "Student", "Dice", "Rolled with", "Order", "Count", "Total")
AS_ROLLED, UNKNOWN_ORDER, TALLY = "as rolled", "unknown", "tally"
_NUMBER, _NAME, _STUDENT, _DICE, _ROLLED_WITH, _ORDER, _COUNT, _TOTAL, _FIRST_FACE = range(9)
_MEND = "Correct the cell."

Key = tuple[str, ...]  # the text of the first six columns


def guard(text: str) -> str:
    """Keep a spreadsheet that opens the CSV from taking a name for a formula or a number."""
    return text if not text or text[0].isalpha() else f"'{text}"


def is_export(grid: Grid) -> bool:
    return _heading_row(grid) is not None


def read_export(grids: list[Grid], *, skip_bad: bool) -> Reading:
    parts: dict[Key, list[Cells]] = {}
    for grid in grids:
        for key, rows in _runs(grid):
            parts.setdefault(key, []).append(rows)
    if not parts:
        raise DataError([grids[0].problem("This export holds no rolls.", "Export the sessions again.")])
    faults = Faults(skip_bad)
    made = [_read_session(key, rows, faults) for key, rows in parts.items()]
    if faults.problems:
        raise DataError(faults.problems, faults.unlisted)
    sessions: list[RollSession] = []
    taken: dict[str, int] = {}
    for session, _ in filter(None, made):
        part = ", ".join(filter(None, [session.student, session.name]))
        taken[part] = taken.get(part, 0) + 1
        sessions.append(replace(session, part=part if taken[part] == 1 else f"{part} ({taken[part]})"))
    if not sessions:
        raise DataError([grids[0].problem("Every roll in this export is bad.", "Export the sessions again.")])
    return Reading(tuple(sessions), tuple(description for _, description in filter(None, made)))


def _heading_row(grid: Grid) -> int | None:
    top = grid.cells_at(np.arange(min(10, len(grid.rows)) * len(grid.columns)).reshape(-1, len(grid.columns)))
    wanted = [heading.casefold() for heading in HEADINGS]
    found = (row for row in range(len(top)) if [text.casefold() for text in top[row, :_FIRST_FACE].texts()] == wanted)
    return next(found, None)


def _runs(grid: Grid) -> list[tuple[Key, Cells]]:
    """The rows of each session, even if they have been sorted apart."""
    body = grid.cells()[(_heading_row(grid) or 0) + 1 :]
    body = body if any_in_row(body.is_filled).all() else body[any_in_row(body.is_filled)]
    if not len(body):
        return []
    labels = body[:, :_COUNT]
    changes = (np.diff(labels.text_ids, axis=0) != 0).any(axis=1) | (
        np.nan_to_num(np.diff(labels.numbers, axis=0)) != 0
    ).any(axis=1)
    stretches: dict[Key, list[slice]] = {}
    for top, bottom in pairwise([0, *(np.flatnonzero(changes) + 1).tolist(), len(body)]):
        key = tuple(_unguard(labels[top, column]) for column in range(_COUNT))
        stretches.setdefault(key, []).append(slice(top, bottom))
        check_limit(len(stretches), MOST_SESSIONS, "sessions")
    return [(key, grid.cells_at(np.concatenate([body.at[rows] for rows in found]))) for key, found in stretches.items()]


def _unguard(cell: Cells) -> str:
    text = cell.raw_text
    return text[1:] if cell.grid.sheet is None and text[:1] == "'" and not text[1:2].isalpha() else text


def _read_session(key: Key, parts: list[Cells], faults: Faults) -> tuple[RollSession, Description] | None:
    first, order = parts[0][0], key[_ORDER].strip().lower()
    try:
        dice = Dice.parse(key[_DICE])
    except UsageError as error:
        faults.problems.append(first[_DICE].problem(str(error), _MEND))
        return None
    if order not in (AS_ROLLED, UNKNOWN_ORDER, TALLY):
        what = f'The order must be "{AS_ROLLED}", "{UNKNOWN_ORDER}" or "{TALLY}".'
        faults.problems.append(first[_ORDER].problem(what, _MEND))
        return None
    checked = [found for rows in parts if (found := check(_draft(rows, dice, order, faults), dice, faults))]
    if not any(part.rolls.n for part in checked):
        return None
    rolls, skipped = _joined([part.rolls for part in checked]), sum(part.skipped for part in checked)
    session = RollSession(
        key[_NAME] or first.grid.file.rpartition(".")[0], rolls, "spreadsheet", student=key[_STUDENT] or None,
        source=first.grid.file, rolled_with=key[_ROLLED_WITH] or None, skipped=skipped,
    )  # fmt: skip
    left_out = (f"{skipped:,} bad {'roll' if skipped == 1 else 'rolls'}",) if skipped else ()
    return session, Description(first.grid.sheet, span([first, parts[0][-1]]), "export", str(dice), rolls.n, left_out)


def _draft(rows: Cells, dice: Dice, order: str, faults: Faults) -> Draft:
    totals, counts = as_numbers(rows[:, _TOTAL]), as_numbers(rows[:, _COUNT])
    if order == TALLY:
        return Draft("export", totals, counts=counts)
    several = (counts.values != 1) & ~np.isnan(counts.values)
    faults.add(several, counts.cells, lambda _: "In a list of rolls, each row is one roll.", "Make the count 1.")
    faces = [as_numbers(rows[:, column]) for column in range(_FIRST_FACE, min(rows.width, _FIRST_FACE + dice.count))]
    return Draft("export", totals, tuple(faces), ordered=order == AS_ROLLED)


def _joined(parts: list[Rolls]) -> Rolls:
    """A session that goes on from one sheet to the next."""
    if len(parts) == 1:
        return parts[0]
    totals = [part.totals for part in parts if part.totals is not None]
    if len(totals) < len(parts):
        return Rolls.pooled(parts)
    dice = parts[0].dice
    faces = [np.full((part.n, dice.count), NO_FACE) if part.faces is None else part.faces for part in parts]
    return Rolls.from_totals(dice, np.concatenate(totals), ordered=parts[0].ordered, faces=np.concatenate(faces))
