"""Which columns of a class list hold the names and ids, and where its students start."""

from dataclasses import dataclass

from rollbook.ingest.roster import words
from rollbook.ingest.roster.words import is_id, is_name, is_title, tokens

TOP_ROWS = 25  # in which the headings are looked for

Rows = list[list[str]]


@dataclass(frozen=True)
class Plan:
    """`name` lists the columns that make the name, in order. A heading stands in the row before `start`."""

    start: int
    name: list[int]
    school_id: int | None = None
    unread: tuple[int, ...] = ()  # other columns that may hold names
    certain: bool = False  # the heading could not be a student's row


def plan_from_headings(rows: Rows) -> Plan | None:
    plans = [plan for number, row in enumerate(rows[:TOP_ROWS]) if (plan := _plan_from_row(row, number + 1))]
    return max(plans, key=lambda plan: sum(map(bool, rows[plan.start - 1])), default=None)


def _plan_from_row(row: list[str], start: int) -> Plan | None:
    known = {place: found for place, text in enumerate(row) if (found := tokens(text)) and found <= words.HEADING}
    said = frozenset().union(*known.values())
    if len(said) == 1 and said <= words.ALSO_NAMES:
        return None
    if any(row[place].endswith(":") for place in known) and sum(map(bool, row)) > len(known):
        return None  # "Name:", with a name beside it
    usable = {place: found for place, found in known.items() if not found & words.NOT_THE_STUDENT}
    ids = [place for place, found in usable.items() if found & words.ID]
    ids.sort(key=lambda place: usable[place] in ({"no"}, {"nr"}, {"number"}))
    first, last, whole = (
        [place for place, found in usable.items() if found & family and place not in ids]
        for family in (words.FIRST, words.LAST, words.NAME)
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
    certain = len(known) > 1 or len(known) == sum(map(bool, row)) or "name" in said
    return Plan(start, name, ids[0] if ids else None, certain=certain) if name else None


def plan_from_cells(rows: Rows) -> Plan | None:
    """With no known headings, the names are the first column or two of varied words."""
    body = [row for row in rows if any(row) and not is_title(next(filter(None, row)))]
    columns = [[text for text in column if text] for column in zip(*body, strict=True)]
    full = [place for place, column in enumerate(columns) if len(column) * 2 > len(body)]
    varied = [place for place in full if len(set(columns[place])) * 2 > len(columns[place])]
    named = [place for place in varied if sum(map(is_name, columns[place])) > 0.6 * len(columns[place])]
    named = named or [place for place in varied if sum(map(_is_label, columns[place])) > 0.6 * len(columns[place])][:1]
    if not named:
        return None
    ids = [place for place in varied if is_id(columns[place][-1]) and all(map(is_id, columns[place][1:]))]
    in_halves = named[0] + 1 in named and sum(" " in text for text in columns[named[0]]) * 2 < len(body)
    name = named[: 1 + in_halves]
    return Plan(start_of(rows, name), name, ids[0] if ids else None, tuple(named[len(name) :]))


def start_of(rows: Rows, name: list[int]) -> int:
    """The row below a heading in an unknown language, or else 0."""
    body = [number for number, row in enumerate(rows) if row[name[0]] and not is_title(next(filter(None, row)))]
    return body[0] + 1 if body and _is_heading(rows[body[0]], [rows[number] for number in body[1:]], name) else 0


def _is_label(text: str) -> bool:
    """`Group 1` is, and an id is not."""
    return " " in text and text[0].isalpha()


def _is_heading(row: list[str], below: Rows, name: list[int]) -> bool:
    """Whether a row in an unknown language is unlike all those below it."""
    for text, column in zip(row, zip(*below, strict=True), strict=False):
        filled = list(filter(None, column))
        is_code = [any(map(str.isdecimal, each)) or "@" in each for each in filled]
        if (is_name(text) or text == "#") and len(filled) * 2 > len(below) and all(is_code):
            return True
    own, *others = (" ".join(each[place] for place in name).strip() for each in [row, *below])
    others = [each for each in others if is_name(each)]
    return len(others) >= 2 and any(
        stands_out(own) and not any(map(stands_out, others)) for stands_out in (str.isupper, _is_one_word)
    )


def _is_one_word(text: str) -> bool:
    return " " not in text and "," not in text
