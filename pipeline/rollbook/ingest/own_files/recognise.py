"""Tell Rollbook's own files from a user's log, before any layout is looked for."""

import re
from dataclasses import replace

import numpy as np

from rollbook.errors import DataError, Problem
from rollbook.ingest.own_files.read_export import is_export, read_export
from rollbook.ingest.spreadsheet.cells.grid import Grid
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.reading import Reading
from rollbook.ingest.spreadsheet.wanted import hints_for, lab_of

_TOP = 6  # rows, and columns
_GIVE_THE_LOG = "Hand in the file in which the rolls were written down."
_MENDS = {"worksheet": "Filled worksheets are marked, not imported. Their rolls are stored already."}
# Every release's files must stay known, so a sign is added here and never changed.
# Each is the sheets that the workbook must have, and words near the top of one. A copy saved as CSV has only the words.
_SIGNS: list[tuple[str, set[str], str]] = [
    ("worksheet", set(), r"(?m)(^|· )Code [CDFHJKMNPRTVWX3479]{10}\b"),
    ("gradebook", set(), r"(?m)^Student\tSchool id\tClass\tFile\tMarks\b"),
    ("report", set(), r"and the tables and charts follow"),
    ("report", {"Report", "Chart numbers"}, ""),
    ("report", {"Report", "Workings"}, r"The numbers behind Figure"),
    ("report", {"Report"}, r"\AAre these dice fair\? A comparison"),
    ("report", {"Theory"}, r"(?m)\A.*: the theory$"),
]


def read_own(grids: list[Grid], options: ReadOptions) -> Reading | None:
    """Read an export or a saved recording, refuse any other file that Rollbook wrote, and give None for the rest."""
    grids = [grid for grid in grids if grid.kinds.size]
    if grids and all(map(is_export, grids)):
        reading, lab = read_export(grids, skip_bad=options.skip_bad), hints_for(options, []).lab
        return replace(reading, sessions=tuple(replace(own, game=lab_of(own.dice, lab)) for own in reading.sessions))
    if options.range:  # the user has pointed to the rolls
        return None
    sheets, tops = {grid.sheet for grid in grids}, [_top(grid) for grid in grids[:4]]
    for kind, wanted, words in _SIGNS:
        if wanted <= sheets and any(re.search(words, top) for top in tops):
            mend = _MENDS.get(kind, _GIVE_THE_LOG)
            if "Data" in sheets:
                mend += " If that is lost, pass --sheet Data to read the report's copy of them."
            raise DataError(
                [Problem(f"This is a {kind} that Rollbook wrote, not a log of rolls.", mend, grids[0].file)]
            )
    return None


def _top(grid: Grid) -> str:
    """The words in a sheet's corner, with a line for each row."""
    rows: list[list[int]] = np.asarray(grid.text_ids[:_TOP, :_TOP]).tolist()
    return "\n".join("\t".join(grid.texts[text][:300] for text in row if text) for row in rows)
