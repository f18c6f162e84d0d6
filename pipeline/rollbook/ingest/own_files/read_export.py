"""Rollbook's own export, which says everything about each session, so nothing is inferred."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rollbook.dice import Dice
from rollbook.errors import DataError, UsageError
from rollbook.ingest.own_files.export_rows import Faults, read_list, read_tally
from rollbook.ingest.spreadsheet.cells.grid import Cells, Grid, any_in_row, span
from rollbook.ingest.spreadsheet.limits import MOST_SESSIONS, check_limit
from rollbook.ingest.spreadsheet.reading import Description, Reading
from rollbook.rolls import Rolls, RollSession

HEADINGS = ("Session", "Session name", "Student", "Dice", "Rolled with", "Order", "Count", "Total")
AS_ROLLED, UNKNOWN_ORDER, TALLY = "as rolled", "unknown", "tally"
_NUMBER, _NAME, _STUDENT, _DICE, _ROLLED_WITH, _ORDER, _COUNT, _TOTAL, _FIRST_FACE = range(9)
_KEY_HEADING = "roll key"
_IDENTITY = re.compile(r"(log-\w{8,40}|seat-[0-9]{1,10})-[0-9]{1,14}", re.ASCII)
_ROLL_KEY = re.compile(r"key-([!-~]{1,100})")
_MOST_KEYS = 100_000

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
    faults.check()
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
    if len(grid.columns) < len(HEADINGS):
        return None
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
        faults.refuse(first[_DICE], str(error))
        return None
    if order not in (AS_ROLLED, UNKNOWN_ORDER, TALLY):
        faults.refuse(first[_ORDER], f'The order must be "{AS_ROLLED}", "{UNKNOWN_ORDER}" or "{TALLY}".')
        return None
    read = [_read_rows(rows, dice, order, faults) for rows in parts]
    if not any(part.n for part, _ in read):
        return None
    # A long session goes on from one sheet to the next.
    rolls = Rolls.joined([part for part, _ in read]) if len(read) > 1 else read[0][0]
    skipped = sum(bad for _, bad in read)
    session = RollSession(
        key[_NAME] or first.grid.file.rpartition(".")[0], rolls, "spreadsheet", student=key[_STUDENT] or None,
        source=first.grid.file, rolled_with=key[_ROLLED_WITH] or None, skipped=skipped,
        identity=key[_NUMBER] if _IDENTITY.fullmatch(key[_NUMBER]) else None, keys=_keys(parts[0], rolls),
    )  # fmt: skip
    left_out = (f"{skipped:,} bad {'roll' if skipped == 1 else 'rolls'}",) if skipped else ()
    return session, Description(first.grid.sheet, span([first, parts[0][-1]]), "export", str(dice), rolls.n, left_out)


def _read_rows(rows: Cells, dice: Dice, order: str, faults: Faults) -> tuple[Rolls, int]:
    counts, totals = rows[:, _COUNT], rows[:, _TOTAL]
    if order == TALLY:
        return read_tally(counts, totals, dice, faults)
    faces = rows[:, _FIRST_FACE : rows.width - _has_keys(rows.grid)][:, : dice.count]
    return read_list(counts, totals, faces, dice, faults, ordered=order == AS_ROLLED)


def _has_keys(grid: Grid) -> bool:
    last = np.array((_heading_row(grid) or 0) * len(grid.columns) + len(grid.columns) - 1)
    return grid.cells_at(last).text.casefold() == _KEY_HEADING


def _keys(rows: Cells, rolls: Rolls) -> tuple[str, ...]:
    """Only if every roll still has a key of its own. Rows typed or copied in a spreadsheet have not."""
    if rolls.totals is None or not (len(rows) == rolls.n <= _MOST_KEYS and _has_keys(rows.grid)):
        return ()
    found = (_ROLL_KEY.fullmatch(rows.grid.texts[text]) for text in rows[:, -1].text_ids)
    keys = tuple(dict.fromkeys(each[1] for each in found if each))
    return keys if len(keys) == rolls.n else ()
