"""Several columns of rolls and no total to tie them: the dice of one roll, separate sessions, or one grid?"""

import re
from dataclasses import replace

import numpy as np

from rollbook.dice import Dice
from rollbook.errors import Choice, ChoiceNeededError
from rollbook.ingest.spreadsheet.cells.grid import span
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.common_dice import Spread, parse_dice, share_possible, sides_for_faces
from rollbook.ingest.spreadsheet.draft import Draft, Hints
from rollbook.ingest.spreadsheet.groups import name_columns
from rollbook.ingest.spreadsheet.layouts.columns import read_columns, read_rows, read_throws
from rollbook.ingest.spreadsheet.layouts.grid import read_grid
from rollbook.ingest.spreadsheet.layouts.rolls import read_throw
from rollbook.ingest.spreadsheet.roles import NAMES_A_RESULT, Roles, reach
from rollbook.ingest.spreadsheet.series import as_faces, share
from rollbook.ingest.spreadsheet.table import Column
from rollbook.ingest.spreadsheet.throws import Throw
from rollbook.ingest.spreadsheet.words import COLOUR, DIE, RESULT, ROLL, TESTED, TOTAL, stem, tokens

_MOST_DICE_UNSAID = 6  # more columns than this are not taken for one throw unless the user says so
_RANGE = re.compile(r"^\D*[0-9]+ ?(?:-|–|to) ?[0-9]*[05]$")  # "Rolls 21-40"
_GRID = Choice("One grid of rolls", {"layout": "grid"})
_SEPARATE = Choice("Separate students or dice", {"layout": "columns"})


def read_several(roles: Roles, columns: list[Column], hints: Hints) -> list[Draft]:
    layout, choices = (
        (hints.layout, []) if hints.layout in ("rolls", "columns", "grid") else _decide(roles, columns, hints)
    )
    if layout == "grid":
        drafts = read_grid(columns, hints.order)
        drafts = [
            draft.noting(left_out=tuple(str(c) for c in roles.others(columns) if c is not roles.numbering))
            for draft in drafts
        ]
    elif _has_a_row_each(roles, columns) and layout == "columns":
        drafts = read_rows(roles, columns)
    elif not len(columns[0].whole):
        drafts = read_throws(roles, [Throw((column,), as_faces(column.cells)) for column in columns])
    elif layout == "rolls":
        drafts = read_throw(roles, Throw.of(tuple(columns)))
    else:
        drafts = read_columns(roles, columns)
    if not choices:
        return drafts
    lines = "rows" if roles.table.across else "columns"
    question = (
        f"The {len(columns)} {lines} of numbers in {span(c.cells for c in columns)} can be read in more than one way."
    )
    return [replace(draft, doubt=ChoiceNeededError(question, choices)) for draft in drafts]


def _decide(roles: Roles, columns: list[Column], hints: Hints) -> tuple[str, list[Choice]]:
    """The likeliest layout, and the choices to offer if it is not sure."""
    known = hints.dice or hints.usual_dice
    if known and known.count == len(columns) and _show_faces_of(columns, known):
        return "rolls", []
    if hints.order or (len(columns[0].cells) == 1 and not any(column.heading for column in columns)):
        return "grid", []
    if all(_RANGE.search(c.heading) for c in columns) and len({stem(c.heading) for c in columns}) == 1:
        return "grid", []
    if unlike := _unlike_columns(columns):
        return "columns", unlike
    values = np.concatenate([column.whole[:500] for column in columns])
    settled = known is not None and (hints.dice is not None or share_possible(values, known) == 1)
    one_throw = [] if settled else _as_one_throw(roles, columns)
    if _has_a_row_each(roles, columns) or _has_names(columns):
        return "columns", [*one_throw, _SEPARATE] if one_throw else []
    ragged = np.ptp([column.filled for column in columns]) > 1
    if ragged and not roles.table.across and len(columns[0].cells) > 2 * len(columns):
        return "columns", []
    if len(columns) >= 5 and not (one_throw and len(columns) <= _MOST_DICE_UNSAID):
        tall_and_numbered = roles.numbering is not None and len(columns[0].cells) > 2 * len(columns)
        return ("columns" if tall_and_numbered else "grid"), []
    if roles.numbering and not one_throw and share(np.diff(roles.numbering.whole) == 1) > 0.8:
        return "columns", []
    return "grid", [*one_throw, _SEPARATE, _GRID]


def _show_faces_of(columns: list[Column], dice: Dice) -> bool:
    lengths = [column.filled for column in columns]
    fit = all(share(np.isin(column.whole, sides)) > 0.8 for column, sides in zip(columns, dice.faces, strict=True))
    return fit and min(lengths) > 0


def _has_names(columns: list[Column]) -> bool:
    """Whether each column has a heading that is more than its place in a grid."""
    headings = [column.heading or column.upper for column in columns]
    if (
        sum(map(bool, headings)) < max(2, 0.8 * len(columns))
        or len({column.upper for column in columns} | {*headings}) < 2
    ):
        return False
    stems = {stem(heading) for heading in headings}
    by_place = stems <= {"", "col", "column", "v", "x"} or all(len(heading) == 1 for heading in headings)
    numbers_rolls = len(stems) == 1 and "roll" in tokens(headings[0]) + tuple(
        w.rstrip("s") for w in tokens(headings[0])
    )
    if all(COLOUR(heading) or RESULT(heading) for heading in headings):
        return True
    return not (by_place or numbers_rolls) or len(columns) < 5


def _has_a_row_each(roles: Roles, columns: list[Column]) -> bool:
    """A name, then `Roll 1`, `Roll 2`, ...: each row is someone's session."""
    headings = [column.heading for column in columns]
    numbered = len({stem(heading) for heading in headings}) == 1 and not any(map(DIE, headings))
    if roles.table.across or len(columns) < 3 or not numbered:
        return False
    naming = name_columns(roles, columns)
    if not naming:
        dated = any(share(column.cells.is_a(Kind.DATE)) > 0.9 for column in roles.table.columns)
        return dated and len(columns) > _MOST_DICE_UNSAID and all(map(ROLL, headings))
    names = naming[0].cells[:200].texts()
    return stem(names[0]) not in ("row", "rolls", "line") and (
        len(set(names)) * 2 > len(names) or len(columns) > _MOST_DICE_UNSAID
    )


def _as_one_throw(roles: Roles, columns: list[Column]) -> list[Choice]:
    """The choice of reading the columns as faces, if that is a real possibility."""
    headings, lengths = [column.heading for column in columns], [column.filled for column in columns]
    spread = Spread(np.concatenate([column.whole[:2000] for column in columns]))
    as_dice = all(map(DIE, headings)) and len({stem(heading) for heading in headings}) == 1
    if (len(columns) > 2 and all(map(parse_dice, headings))) or any(map(TESTED, headings)):
        return []
    if not spread.n or (min(lengths) < 0.9 * max(lengths) - 1 and not as_dice):
        return []
    if any(map(TOTAL, headings)) or (spread.low > 1 and spread.high > 6 and spread.nearly_within(2, 12)):
        return []
    alike = len({stem(heading) for heading in headings}) == 1 or all(len(heading) <= 1 for heading in headings)
    small = spread.nearly_within(-1, 6)
    if as_dice or (len(columns) == 2 and (small or alike)) or (alike and small and len(columns) <= _MOST_DICE_UNSAID):
        die = sides_for_faces(spread) or f"d{max(2, spread.high)}"
        return [
            Choice(f"One roll of {len(columns)} dice each time", {"layout": "rolls", "dice": f"{len(columns)}{die}"})
        ]
    return []


def _unlike_columns(columns: list[Column]) -> list[Choice]:
    """If the columns hold unlike things, and nothing says which is the rolls, a choice for each."""
    headings = [column.heading for column in columns]
    if all(map(parse_dice, headings)) or len(columns) > 8:
        return []
    named = [bool(NAMES_A_RESULT(heading)) for heading in headings]
    one_is_named = len(columns) == 2 and sum(named) == 1
    a_total_of_something = len({TOTAL(heading) for heading in headings}) > 1
    if len({reach(column) for column in columns} - {None}) < 2 and not one_is_named and not a_total_of_something:
        return []
    choices = [Choice(f"Only {column}", {"range": span([column.cells])}) for column in columns]
    faces = Choice("Each is one die of a roll", {"layout": "rolls"})
    return [*choices, Choice("Each is a session of its own", {"layout": "columns"}), faces]
