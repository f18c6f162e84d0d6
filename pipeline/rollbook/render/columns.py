"""How wide a table's columns are, in ems of a sans-serif font, estimated on the safe side."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rollbook.document import Blank, Table
from rollbook.render.values import text_columns, value_of

LETTER, NARROW_LETTER, WIDE_LETTER, PADDING = 0.6, 0.31, 1.0, 1.1
BOLD = 1.07
BOX, ROOMY_BOX = 4.4, 12  # to write a number in, and a line
HEADING_LINE, SQUARE, NARROWEST_TABLE = 6, 2.6, 26
LONGEST_WORD = 24  # letters; a longer one is broken
BETWEEN_WORDS = re.compile("[ \n\N{ZERO WIDTH SPACE}]")


class Need(NamedTuple):
    least: float  # its longest word fits
    most: float  # none of its cells wraps


def needs_of(table: Table, texts: Sequence[Sequence[str]]) -> list[Need]:
    """`texts` are the table's cells as shown, row by row."""
    needs = []
    for at, column in enumerate(table.columns):
        cells = {row[at] for row in texts}
        values = [value_of(row.cells[at]) for row in table.rows]
        box = max((ROOMY_BOX if value.wide else BOX for value in values if isinstance(value, Blank)), default=0)
        least = max(box - PADDING, BOLD * _longest_word(column.heading), *map(_longest_word, cells))
        heading = width_of(column.heading)
        most = max(least, 2 * box, min(heading, max(HEADING_LINE, heading * 0.6)), *map(width_of, cells))
        needs.append(Need(least + PADDING, most + PADDING))
    if table.grid and len(needs) > 1:
        side = max(SQUARE, *(need.most for need in needs[1:]))
        needs[1:] = [Need(max(need.least for need in needs[1:]), side)] * (len(needs) - 1)
    return needs


def fitted(table: Table, needs: Sequence[Need], room: float) -> list[float]:
    """Short columns get all that they want, and long ones share the rest. Only long words can overrun `room`."""
    wanted = sum(need.most for need in needs)
    if wanted <= room:
        return [need.most for need in needs] if table.grid else _spread(table, needs, room)
    shares = [3 if is_text else 1 for is_text in text_columns(table)]
    widths = [need.least for need in needs]
    spare = max(0, room - sum(widths))
    by_want = sorted(range(len(needs)), key=lambda at: needs[at].most - needs[at].least)
    for done, at in enumerate(by_want):
        given = min(needs[at].most - needs[at].least, spare * shares[at] / sum(shares[each] for each in by_want[done:]))
        widths[at] += given
        spare -= given
    return [width + spare / len(widths) for width in widths]


def _spread(table: Table, needs: Sequence[Need], room: float) -> list[float]:
    """Spare room first puts each heading on one line, and then gives every column some air."""
    headings = [width_of(column.heading) * BOLD + PADDING for column in table.columns]
    widths = [max(need.most, heading) for need, heading in zip(needs, headings, strict=True)]
    widths = widths if sum(widths) <= room else [need.most for need in needs]
    full = room if sum(widths) > 0.6 * room else min(room, max(NARROWEST_TABLE, sum(widths) * 1.25))
    return [width * full / sum(widths) for width in widths]


def data_widths(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[float]:
    """For columns of raw data, with no padding."""
    return [
        max(width_of(heading), LETTER * max((len(row[at]) for row in rows), default=0))
        for at, heading in enumerate(headings)
    ]


@lru_cache(maxsize=4096)
def width_of(text: str) -> float:
    narrow = sum(map(text.count, " .,()/iltr"))
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(letter) == "W" for letter in text)
    wide += sum(map(text.count, "%mMW"))
    return LETTER * (len(text) - narrow - wide) + NARROW_LETTER * narrow + WIDE_LETTER * wide


@lru_cache(maxsize=4096)
def _longest_word(text: str) -> float:
    return min(LONGEST_WORD * LETTER, max(map(width_of, BETWEEN_WORDS.split(text))))
