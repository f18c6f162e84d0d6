"""Several lines of rolls, with no total to tie them: the dice of one roll, separate sessions, or one grid?"""

import re

import numpy as np

from rollbook.ingest.spreadsheet.audit import Hints
from rollbook.ingest.spreadsheet.audit.common_dice import dice_for_totals, parse_dice
from rollbook.ingest.spreadsheet.cells import share, words
from rollbook.ingest.spreadsheet.layouts.lists.lines import Lines
from rollbook.ingest.spreadsheet.layouts.table import Column, pooled

MOST_DICE_UNSAID = 6  # more numbers than this are not taken for one throw unless the user says so
_RANGE = re.compile(r"^\D*[0-9]+ ?(?:-|–|to) ?[0-9]*[05]$")  # "Rolls 21-40"
_PLACES = {"", "col", "column", "v", "x", "roll", "rolls", "row"}


def layouts_for(lines: Lines, hints: Hints) -> list[str]:
    """Each layout that nothing rules out."""
    table, columns = lines.table, [throw.first for throw in lines.throws]
    headings = [throw.heading or throw.first.upper for throw in lines.throws]
    plain = not any(throw.faces for throw in lines.throws)
    if plain and hints.layout in (None, "rolls") and _show_the_known_dice(columns, hints):
        return ["rolls"]
    if hints.layout:
        return ["columns" if hints.layout == "rolls" and (not plain or hints.dice_from_flag) else hints.layout]
    if hints.order or all(map(_RANGE.search, headings)) or (len(table.body) == 1 and not any(headings)):
        return ["grid"]
    one_throw = ["rolls"] if plain and not hints.dice and _could_be_one_throw(columns, hints) else []
    tall = len(table.body) > 2 * len(columns)
    ragged = tall and not table.across and np.ptp([column.filled for column in columns]) > 1
    if lines.name_for_each_row:
        return [*one_throw, "columns", "grid"]
    if table.across and not any(headings) and not one_throw and len(table.body) >= 5:
        return ["grid"]
    if _are_names(headings) or ragged or lines.are_unlike:
        return [*one_throw, "columns"]
    if len(columns) >= 5 and not one_throw:
        return ["columns", "grid"] if tall and lines.numbering else ["grid"]
    return ["columns"] if lines.numbering and not one_throw else [*one_throw, "columns", "grid"]


def _show_the_known_dice(columns: list[Column], hints: Hints) -> bool:
    known = hints.dice or hints.usual_dice
    if not known or known.count != len(columns):
        return False
    return all(share(np.isin(column.sample, sides)) > 0.8 for column, sides in zip(columns, known.faces, strict=True))


def _are_names(headings: list[str]) -> bool:
    """Whether each line has a heading that is more than its place in a grid."""
    if sum(map(bool, headings)) < 0.8 * len(headings) or len(set(headings)) < 2:
        return False
    by_place = set(map(words.stem, headings)) <= _PLACES or max(map(len, headings)) == 1
    return not by_place or len(headings) < 5 or all(map(words.COLOUR | words.RESULT, headings))


def _could_be_one_throw(columns: list[Column], hints: Hints) -> bool:
    headings, lengths = [column.heading for column in columns], [column.filled for column in columns]
    spread, alike = pooled(columns), words.are_alike(headings)
    if (hints.usual_dice and spread.nearly_fits(hints.usual_dice)) or any(map(words.TESTED | words.TOTAL, headings)):
        return False
    if alike and all(map(words.DIE, headings)):
        return len(columns) == 2 or not all(map(parse_dice, headings))
    if min(lengths) < 0.9 * max(lengths) - 1 or (spread.high > 6 and str(dice_for_totals(spread)) == "2d6"):
        return False
    small = spread.nearly_within(-1, 6)
    return (len(columns) == 2 and (small or alike)) or (alike and small and len(columns) <= MOST_DICE_UNSAID)
