"""A class list as it is typed, or pasted from a spreadsheet or an email."""

import csv
import re
from dataclasses import replace

from rollbook.errors import Problem
from rollbook.ingest.roster.class_list import LIST_MARK, MOST_ROWS, ClassList, Rows, from_rows, too_many
from rollbook.ingest.roster.headings import TOP_ROWS, plan_from_headings
from rollbook.ingest.roster.words import SUFFIX, is_id, is_title

_LONGEST_ROW = 100_000
_MOST_COLUMNS = 100
_ADDRESS = re.compile(r"<[^<>@]*@[^<>]*>")
_AND = re.compile(r"(?:^| )(?:and|&) ")


def read_typed(
    text: str, *, commas_separate: bool | None = None, surname_first: bool = False, file: str | None = None
) -> ClassList:
    """A comma may stand between students, or after a surname. With `commas_separate` None, the list shows which."""
    lines = [line for line in text.replace("\0", "").splitlines() if line.strip()]
    if len(lines) > MOST_ROWS or any(len(line) > _LONGEST_ROW for line in lines):
        raise too_many(file)
    columns = _in_columns(lines)
    rows, commas_separate = (columns, None) if columns else _in_prose(lines, commas_separate)
    if len(rows) > MOST_ROWS:
        raise too_many(file)
    found = from_rows(
        rows,
        lambda _row, _column, what, mend: Problem(what, mend, file),
        surname_first=surname_first,
        name_and_id=not columns,
    )
    return replace(found, commas_separate=commas_separate)


def _in_columns(lines: list[str]) -> Rows:
    """Cells pasted from a spreadsheet, or a CSV file with its headings."""
    for mark in "\t;,":
        if not any(mark in line.strip() for line in lines):
            continue
        rows = [[" ".join(cell.split()) for cell in next(csv.reader([line], delimiter=mark))] for line in lines]
        plan = plan_from_headings(rows[:TOP_ROWS])
        if mark == "\t" or (plan and plan.certain and sum(map(bool, rows[plan.start - 1])) > 1):
            width = min(max(map(len, rows)), MOST_ROWS if len(rows) == 1 else _MOST_COLUMNS)
            return [(row + [""] * width)[:width] for row in rows]
    return []


def _in_prose(lines: list[str], commas_separate: bool | None) -> tuple[Rows, bool | None]:
    """A row of a name and an id for each student."""
    pieces = [
        _parts(piece)
        for line in (LIST_MARK.sub("", " ".join(_ADDRESS.sub("", each).split())) for each in lines)
        for piece in (line.split(";") if "," in line else [line])  # "Lee, Ann; Cho, Ben"
    ]
    several = [[name for name, _ in parts] for parts in pieces if len(parts) > 1]
    if not several:
        commas_separate = None
    elif commas_separate is None:
        commas_separate = _lists_students(several)
    rows: Rows = []
    for parts in filter(None, pieces):
        if commas_separate and len(parts) > 1:
            *before, (last, school_id) = parts
            *others, final = filter(None, _AND.split(last))
            rows += [*before, *([name, ""] for name in others), [final, school_id]]
        else:
            rows.append([", ".join(name for name, _ in parts), next((each for _, each in parts if each), "")])
    if (plan := plan_from_headings(rows)) and any(school_id for _, school_id in rows):
        rows[plan.start - 1][1] = "ID"
    return rows, commas_separate


def _lists_students(several: list[list[str]]) -> bool:
    """`Ann, Ben, Cy` and `Ann Lee, Ben Cho` do. One `Lee, Ann` shows that `García López, José Luis` does not."""
    votes = [len(names) > 2 or all(" " in name.split(",")[0] for name in names) for names in several]
    return all(votes) or sum(len(names) > 2 for names in several) * 2 >= len(several)


def _parts(piece: str) -> Rows:
    """The names between commas, each with its suffix, and with the id that stands beside it."""
    if is_title(piece) and not re.search("[,;]|[0-9]{3}", piece):
        return [[piece.strip(), ""]]
    parts: Rows = []
    waiting = ""  # an id that came before its name
    for written in re.split("[,;、，]", piece):
        text, school_id = _name_and_id(written.strip(' "'))
        if parts and SUFFIX.fullmatch(text):
            parts[-1][0] += f", {text}"
        elif " " in text or (text and not re.search("[0-9@]|^[A-Z]$", text)) or text == piece.strip() != "":
            parts.append([text, waiting])
            waiting = ""
        if school_id and parts and not parts[-1][1]:
            parts[-1][1] = school_id
        elif school_id:
            waiting = school_id
    return parts


def _name_and_id(text: str) -> tuple[str, str]:
    """`Ann Lee 4101`, `4101 Ann Lee` or `Ann Lee (4101)`, but not `Class 2025`."""
    words = text.split()
    ids = [word for word in words[:1] + words[-1:] if is_id(word.strip("()"))]
    name = " ".join(word for word in words if word not in ids[:1]).strip(" -–")
    return (name, ids[0].strip("()")) if ids and not is_title(name) else (text, "")
