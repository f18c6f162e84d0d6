"""Rows become a class list. Each row with a name in it is a student, or is left out for a stated reason."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from rollbook.errors import DataError, Problem
from rollbook.ingest.roster import words
from rollbook.ingest.roster.headings import TOP_ROWS, Plan, Rows, plan_from_cells, plan_from_headings, start_of
from rollbook.ingest.roster.words import is_name, is_title, tokens

__all__ = ["MOST_ROWS", "MOST_STUDENTS", "ClassList", "Line", "RosterEntry", "Rows", "from_rows", "too_many"]

MOST_STUDENTS = 5000
MOST_ROWS = MOST_STUDENTS + TOP_ROWS
LIST_MARK = re.compile(r"^(?:[0-9]{1,4}[.)] *(?=[^\W\d])|[-*•·] +)")
_MOST_MENTIONED = 10
# Rows that Canvas and Google Classroom add.
_PLACEHOLDERS = ("points possible", "student, test", "test student", "date", "points", "class average")

Fault = Callable[[int, int, str, str], Problem]  # given a row, a column, what is wrong and how to mend it


@dataclass(frozen=True)
class RosterEntry:
    """`name` is in the order first name, last name."""

    name: str
    school_id: str | None = None


@dataclass(frozen=True)
class Line:
    entry: RosterEntry
    left_out_as: str | None = None


@dataclass(frozen=True)
class ClassList:
    """`commas_separate` and `surname_first` say which way a doubt was settled, and are None if it did not arise."""

    lines: tuple[Line, ...] = ()
    has_heading: bool = False
    commas_separate: bool | None = None
    surname_first: bool | None = None
    doubts: tuple[str, ...] = ()
    encoding_doubts: tuple[str, ...] = ()

    @property
    def students(self) -> list[RosterEntry]:
        return [line.entry for line in self.lines if not line.left_out_as]

    def warnings(self) -> Iterator[str]:
        """What someone who is not shown the list must be told."""
        if left_out := [f'"{line.entry.name}" ({line.left_out_as})' for line in self.lines if line.left_out_as]:
            more = f" and {len(left_out) - _MOST_MENTIONED:,} more" if len(left_out) > _MOST_MENTIONED else ""
            yield f"Left out of the roster: {', '.join(left_out[:_MOST_MENTIONED])}{more}. Add any who is a student."
        if self.commas_separate:
            yield f"Commas were taken to separate students, which makes {len(self.students):,}."
        if not self.has_heading and self.lines and not self.lines[0].left_out_as:
            first = self.lines[0].entry.name
            yield f'No heading was found, so "{first}" is the first student. If that is a heading, change it to "Name".'
        yield from self.doubts
        yield from self.encoding_doubts


def too_many(file: str | None) -> DataError:
    return DataError([Problem(f"A roster can have at most {MOST_STUDENTS:,} students.", "Give one class.", file)])


def from_rows(rows: Rows, fault: Fault, *, surname_first: bool = False, name_and_id: bool = False) -> ClassList:
    """`name_and_id` says that each row is known to hold just those two."""
    rows = [[LIST_MARK.sub("", text) for text in row] for row in rows]
    known = plan_from_headings(rows)
    if known and not known.certain and (by_cells := plan_from_cells(rows)) and by_cells.name[1:] == known.name:
        known = None  # "Ann, Student": the word heads a column of surnames
    if (
        not (known or name_and_id)
        and len(rows) == 1
        and _is_a_row_of_names(across := [text for text in rows[0] if text])
    ):
        rows = [[text] for text in across]
    if not (plan := known or (Plan(start_of(rows, [0]), [0], 1) if name_and_id else plan_from_cells(rows))):
        return ClassList()
    order_is_open = not known and len(plan.name) == 2
    if order_is_open and surname_first:
        plan = replace(plan, name=plan.name[::-1])
    above = [
        Line(RosterEntry(text), "a heading" if number == plan.start - 1 else "a title")
        for number, row in enumerate(rows[: plan.start - plan.certain])
        if (text := _name_in(row, plan))
    ]
    lines = _without_row_numbers([*above, *_lines(rows, plan, fault)])
    unread = [next(row[place] for row in reversed(rows) if row[place]) for place in plan.unread]
    doubts = tuple(f'The column with "{text}" was not read as students.' for text in unread)
    return ClassList(tuple(lines), bool(plan.start), None, surname_first if order_is_open else None, doubts)


def _is_a_row_of_names(cells: list[str]) -> bool:
    return all(map(is_name, cells)) and (len(cells) > 2 or all(" " in text for text in cells))


def _name_in(row: list[str], plan: Plan) -> str:
    return " ".join(filter(None, (row[place] for place in plan.name)))


def _lines(rows: Rows, plan: Plan, fault: Fault) -> Iterator[Line]:
    heading = rows[plan.start - 1] if plan.start else []
    roles = [place for place, text in enumerate(heading) if tokens(text) & words.ROLE]
    # Above the first of a list of plain names, "7B" is a title.
    at_the_top = not heading and sum(is_name(_name_in(row, plan)) for row in rows) * 2 > len(rows)
    seen: dict[str, RosterEntry] = {}
    for number, row in enumerate(rows[plan.start :], plan.start):
        text = _name_in(row, plan)
        if row == heading or not any(letter.isalnum() for letter in text):
            continue
        school_id = (row[plan.school_id] or None) if plan.school_id is not None else None
        role = tokens(" ".join(row[place] for place in roles))
        if why := _why_no_student(text, school_id, role, at_the_top=at_the_top):
            yield Line(RosterEntry(text, school_id), why)
            continue
        at_the_top = False
        entry = RosterEntry(_first_name_first(text) if len(plan.name) == 1 else text, school_id)
        if not school_id or seen.setdefault(school_id, entry) is entry:
            yield Line(entry)
        elif seen[school_id] != entry:  # or else listed once for each lesson
            what = f"{entry.name} has the same id as {seen[school_id].name}."
            raise DataError([fault(number, plan.school_id or 0, what, "Give each student an id of their own.")])


def _why_no_student(text: str, school_id: str | None, role: frozenset[str], *, at_the_top: bool) -> str | None:
    if role == words.STUDENT:
        return None
    if role & words.STAFF:
        return "a member of staff"
    if text.casefold() in _PLACEHOLDERS:
        return "a row that the school system adds"
    return "a title or note" if not school_id and (is_title(text) or (at_the_top and not is_name(text))) else None


def _without_row_numbers(lines: list[Line]) -> list[Line]:
    ids = [line.entry.school_id for line in lines if not line.left_out_as]
    if ids != [str(number + 1) for number in range(len(ids))]:
        return lines
    return [replace(line, entry=RosterEntry(line.entry.name)) for line in lines]


def _first_name_first(name: str) -> str:
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts if words.SUFFIX.fullmatch(part)]
    parts = [part for part in parts if part not in suffixes]
    return " ".join([*parts[1:], *parts[:1], *suffixes]) or name
