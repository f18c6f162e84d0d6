"""Read a class list as a school system exports it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rollbook.errors import DataError, Problem
from rollbook.ingest.roster_words import FIRST, HEADING, ID, LAST, NAME, NOT_THE_STUDENT, ROLE, STAFF, tokens
from rollbook.ingest.spreadsheet.cells.grid import Grid
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.options import ReadOptions

MOST_STUDENTS = 5000
_MOST_COLUMNS = 100
_TOP_ROWS = 25  # in which the headings are looked for

_TITLE = re.compile(
    r"[:=]|\b(?:class|roster|period|list|register|total|page [0-9]+|printed|year|grade|mr|mrs|ms)\b", re.I
)
# Rows that Canvas and Google Classroom add.
_PLACEHOLDERS = ("points possible", "student, test", "test student", "date", "points", "class average")
_LIST_NUMBER = re.compile(r"^[0-9]{1,4}[.)] +")
_SUFFIX = re.compile(r"(?:jr|sr|ii|iii|iv)\.?", re.IGNORECASE)

Rows = list[list[str]]


@dataclass(frozen=True)
class RosterEntry:
    """`name` is in the order first name, last name."""

    name: str
    school_id: str | None = None


@dataclass(frozen=True)
class _Plan:
    """Which columns make the name, in order, and which is the id."""

    start: int
    name: list[int]
    school_id: int | None = None


def read_roster(
    path: Path, encoding: str | None = None, warn: Callable[[str], None] | None = None
) -> list[RosterEntry]:
    """The students on the first sheet that lists any. Two with the same name are both kept."""
    sheets = [(grid, _rows(grid)) for grid in read_grids(path, ReadOptions(encoding=encoding)) if not grid.hidden]
    for find_plan in (_plan_from_headings, _plan_from_cells):
        for grid, rows in sheets:
            if (plan := find_plan(rows, grid)) and (entries := _entries(grid, rows, plan)):
                for doubt in grid.doubts_about(entry.name for entry in entries):
                    if warn:
                        warn(f"Warning: {doubt}")
                return entries
            if plan and plan.start == len(rows):
                rows.clear()  # headings alone, which must not pass for a name next
    mend = 'Put a name on each row, under a heading such as "Name", or "First name" and "Last name".'
    raise DataError([Problem("There are no students' names in this file.", mend, path.name)])


def _rows(grid: Grid) -> Rows:
    if len(grid.rows) > MOST_STUDENTS + _TOP_ROWS:
        raise DataError([grid.problem(f"A roster can have at most {MOST_STUDENTS:,} students.", "Export one class.")])
    cells = grid.cells()[:, :_MOST_COLUMNS] if grid.kinds.size else None
    return [[_LIST_NUMBER.sub("", text) for text in cells[row].texts()] for row in range(len(cells))] if cells else []


def _plan_from_headings(rows: Rows, grid: Grid) -> _Plan | None:
    plans = [plan for number, row in enumerate(rows[:_TOP_ROWS]) if (plan := _plan_from_row(row, number + 1))]
    return max(plans, key=lambda plan: sum(map(bool, rows[plan.start - 1])), default=None)


def _plan_from_row(row: list[str], start: int) -> _Plan | None:
    usable = {
        place: text
        for place, text in enumerate(row)
        if text and tokens(text) <= HEADING and not tokens(text) & NOT_THE_STUDENT
    }
    ids = [place for place, text in usable.items() if tokens(text) & ID]
    ids.sort(key=lambda place: tokens(row[place]) in ({"no"}, {"nr"}, {"number"}))
    first, last, whole = (
        [place for place, text in usable.items() if tokens(text) & words and place not in ids]
        for words in (FIRST, LAST, NAME)
    )
    both = [place for place in first if place in last]
    first, last = [place for place in first if place not in both], [place for place in last if place not in both]
    whole = both + [place for place in whole if place not in first + last]
    if first and last:
        name = [first[0], last[0]]
    elif (first or last) and whole:  # "Vorname, Name" and "Nombre, Apellido"
        name = [first[0], whole[0]] if first else [whole[0], last[0]]
    else:
        name = (whole or first or last)[:1]
    return _Plan(start, name, ids[0] if ids else None) if name else None


def _plan_from_cells(rows: Rows, grid: Grid) -> _Plan | None:
    """With no headings, the names are the first column or two of varied words."""
    body = [row for row in rows if not _is_title(row)]
    columns = [[text for text in column if text] for column in zip(*body, strict=True)]
    full = [place for place, column in enumerate(columns) if len(column) * 2 > len(body)]
    varied = [place for place in full if len(set(columns[place])) * 2 > len(columns[place])]
    named = [place for place in varied if sum(map(_is_name, columns[place])) > 0.6 * len(columns[place])]
    if not named:
        return None
    ids = [place for place in varied if all(re.fullmatch(r"[\w-]*[0-9]{3}[\w-]*", text) for text in columns[place])]
    name = named[:1]
    if named[0] + 1 in named and sum(" " in text for text in columns[named[0]]) * 2 < len(body):
        # "Lee, Ann" on each line of a text file arrives as two cells, the second with its space.
        second = [grid.texts[text] for text in grid.text_ids[:, named[0] + 1] if text]
        surname_first = sum(text.startswith(" ") for text in second) * 2 > len(second)
        name = [named[0] + 1, named[0]] if surname_first else [named[0], named[0] + 1]
    start = next(
        number for number, row in enumerate(rows) if not _is_title(row) and all(row[at] for at in name + ids[:1])
    )
    return _Plan(start, name, ids[0] if ids else None)


def _is_title(row: list[str]) -> bool:
    filled = [text for text in row if text]
    return not filled or (len(filled) <= 2 and bool(_TITLE.search(filled[0]))) or filled[0].startswith("#")


def _is_name(text: str) -> bool:
    return any(letter.isalpha() for letter in text) and not re.search("[0-9@]", text) and len(text) > 1


def _entries(grid: Grid, rows: Rows, plan: _Plan) -> list[RosterEntry]:
    heading = rows[plan.start - 1] if plan.start else None
    roles = [place for place, text in enumerate(heading or []) if tokens(text) & ROLE]
    entries: list[RosterEntry] = []
    seen: dict[str, RosterEntry] = {}
    for number, row in enumerate(rows[plan.start :], plan.start):
        text = " ".join(filter(None, (row[place] for place in plan.name)))
        if heading and sum(map(bool, heading)) == 1 == len(plan.name) and grid.sheet is None:
            text = ", ".join(filter(None, row[plan.name[0] :]))  # "Lee, Ann" with no quotation marks
        school_id = (row[plan.school_id] or None) if plan.school_id is not None else None
        if not text or row == heading or text.casefold() in _PLACEHOLDERS or (not school_id and _is_title(row)):
            continue
        if any(tokens(row[place]) & STAFF for place in roles) or not any(letter.isalnum() for letter in text):
            continue
        entry = RosterEntry(_first_name_first(text) if len(plan.name) == 1 else text, school_id)
        if school_id and seen.setdefault(school_id, entry) is not entry:
            if seen[school_id] == entry:  # listed once for each lesson
                continue
            cell = grid.cells()[number, plan.school_id]
            what = f"{entry.name} has the same id as {seen[school_id].name}."
            raise DataError([cell.problem(what, "Give each student an id of their own.")])
        entries.append(entry)
    if [entry.school_id for entry in entries] == [str(number + 1) for number in range(len(entries))]:
        return [RosterEntry(entry.name) for entry in entries]  # the rows were only numbered
    return entries


def _first_name_first(name: str) -> str:
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts if _SUFFIX.fullmatch(part)]
    parts = [part for part in parts if part not in suffixes]
    return " ".join([*parts[1:], *parts[:1], *suffixes]) or name
