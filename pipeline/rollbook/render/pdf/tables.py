"""Tables as data for the Typst template. Their widths are settled here, which spares Typst measuring every cell."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from rollbook.document import Blank, DataTable, Table
from rollbook.render.values import MOST_ROWS_ON_ONE_PAGE, data_rows, shown, text_columns, value_of

# In ems of the table's font.
LETTER, NARROW_LETTER, WIDE_LETTER, PADDING = 0.6, 0.31, 1.0, 1.1
PAGE_WIDTH, DATA_PAGE_WIDTH, NARROWEST_TABLE = 56, 70, 26
BOX, ROOMY_BOX, HEADING_LINE = 4.4, 12, 8
STRIP_GAP = 1.0
LONG_WORD = re.compile(r"[!-~]{24}(?=[!-~])")
MOST_UNLABELLED_ROWS_ON_ONE_PAGE = 12
FEWEST_ROWS_IN_A_STRIP = 5


def breakable(text: str) -> str:
    """Typst lets a long number or address run off the page, unless it is shown where it may break."""
    return LONG_WORD.sub("\\g<0>\N{ZERO WIDTH SPACE}", text)


def table_data(table: Table) -> dict[str, Any]:
    headings = [breakable(column.heading) for column in table.columns]
    texts = [[breakable(shown(cell)) for cell in row.cells] for row in table.rows]
    blanks = [
        [value if isinstance(value := value_of(cell), Blank) else None for cell in row.cells] for row in table.rows
    ]
    is_text = text_columns(table)
    needs = [
        _needs(heading, [row[at] for row in texts], [row[at] for row in blanks]) for at, heading in enumerate(headings)
    ]
    widths = _widths(needs, is_text, fill=len(headings) > 3 or any(map(any, blanks)))
    scale = min(1, PAGE_WIDTH / sum(widths))
    return {
        "headings": headings if any(headings) else [],
        "rows": [
            {"kind": row.kind, "cells": cells, "blanks": [at for at, blank in enumerate(boxes) if blank]}
            for row, cells, boxes in zip(table.rows, texts, blanks, strict=True)
        ],
        "is_text": is_text,
        "widths": widths,
        "scale": scale,
        "tall": len(texts) > (MOST_ROWS_ON_ONE_PAGE // 2 if table.label else MOST_UNLABELLED_ROWS_ON_ONE_PAGE)
        or sum(len(text) for row in texts for text in row) > 2000,
        "note": table.note,
    }


def strips_data(data: DataTable) -> dict[str, Any]:
    """Strips side by side, each read downwards."""
    headings, rows = data_rows(data)
    widths = [
        max(_width(heading) + 0.2, LETTER * max((len(row[at]) for row in rows), default=0)) + 0.5
        for at, heading in enumerate(headings)
    ]
    across = max(1, int((DATA_PAGE_WIDTH + STRIP_GAP) / (sum(widths) + STRIP_GAP)))
    length = min(50, max(FEWEST_ROWS_IN_A_STRIP, math.ceil(len(rows) / across)))
    strips = [[cell for row in rows[at : at + length] for cell in row] for at in range(0, len(rows), length)]
    return {"headings": headings, "widths": widths, "across": across, "gap": STRIP_GAP, "strips": strips}


def _needs(heading: str, texts: Sequence[str], blanks: Sequence[Blank | None]) -> tuple[float, float]:
    """The width that a column cannot do without, and the width at which none of its cells wraps."""
    words = {word for text in (heading, *texts) for word in re.split("[ \n\N{ZERO WIDTH SPACE}]", text)}
    boxes = [ROOMY_BOX if blank.wide else BOX for blank in blanks if blank]
    least = max([*(min(_width(word), 24 * LETTER) for word in words), *(box - PADDING for box in boxes)])
    roomy = [PAGE_WIDTH / 2 if box == ROOMY_BOX else 2 * BOX for box in boxes]
    most = max([least, min(_width(heading), max(HEADING_LINE, _width(heading) * 0.6)), *map(_width, texts), *roomy])
    return least + PADDING, most + PADDING


def _widths(needs: Sequence[tuple[float, float]], is_text: Sequence[bool], *, fill: bool) -> list[float]:
    """Short columns get all that they want, and the long ones share what is left."""
    wanted = sum(most for _, most in needs)
    if wanted <= PAGE_WIDTH:
        stretch = max(1, (PAGE_WIDTH if fill else NARROWEST_TABLE) / wanted)
        return [most * stretch for _, most in needs]
    widths = [least for least, _ in needs]
    spare = max(0, PAGE_WIDTH - sum(widths))
    by_want = sorted(range(len(needs)), key=lambda at: needs[at][1] - needs[at][0])
    for done, at in enumerate(by_want):
        shares = [3 if is_text[other] else 1 for other in by_want[done:]]
        given = min(needs[at][1] - needs[at][0], spare * shares[0] / sum(shares))
        widths[at] += given
        spare -= given
    return [width + spare / len(widths) for width in widths]


def _width(text: str) -> float:
    narrow = sum(map(text.count, " .,()/il"))
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(letter) == "W" for letter in text)
    wide += sum(map(text.count, "%mMW"))
    return LETTER * (len(text) - narrow - wide) + NARROW_LETTER * narrow + WIDE_LETTER * wide
