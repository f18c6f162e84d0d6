"""How flags steer a reading: cells that are set aside before it, and cells that are kept whatever it finds."""

from dataclasses import replace

import numpy as np

from rollbook.ingest.spreadsheet.audit import Claim, Draft, Hints, Role
from rollbook.ingest.spreadsheet.audit.repeats import joined
from rollbook.ingest.spreadsheet.cells import Cells, Grid, Kind, Mask, share
from rollbook.ingest.spreadsheet.cells.grid import headed_lines
from rollbook.ingest.spreadsheet.cells.selection import parse_selection, selected
from rollbook.ingest.spreadsheet.cells.series import as_faces, as_lists, as_numbers, faces_per_cell
from rollbook.ingest.spreadsheet.options import ReadOptions

STRUCK, HIDDEN, AS_ASKED = "struck out", "on a hidden sheet", "as asked"


def without_excluded(sheet: Grid, options: ReadOptions, kept: Mask, *, hide: bool) -> tuple[Grid, list[Claim]]:
    """The sheet as the layouts see it: without what the user, or the file itself, has set aside."""
    if not (options.range or options.leave_out or hide or sheet.struck.any()):
        return sheet, []
    cells, inside = sheet.cells(), selected(sheet, parse_selection(options.range or "A:ZZZZZ"))
    excluded = {
        AS_ASKED: inside & selected(sheet, parse_selection(options.leave_out)),
        STRUCK: inside & sheet.struck & ~kept,
        HIDDEN: inside & (hide and not kept.any()),
    }
    shown = inside & ~np.logical_or.reduce(list(excluded.values()))
    visible = replace(
        sheet,
        kinds=sheet.kinds * shown,
        numbers=np.where(shown, sheet.numbers, np.nan),
        text_ids=sheet.text_ids * shown,
    )
    claims = [Claim(Role.OTHER, cells[mask & cells.is_filled], reason) for reason, mask in excluded.items()]
    return visible, [claim for claim in claims if claim.cells.is_value.any()]


def is_kept(draft: Draft, hints: Hints) -> bool:
    return any(map(hints.keeps, draft.own_cells))


def without_answered_doubts(drafts: list[Draft], hints: Hints, options: ReadOptions) -> list[Draft]:
    """Flags beat headings: the user kept these cells, or said what the only rolls in view are."""
    one_kind = len(drafts) == 1 or all(draft.experiment and draft.headings == drafts[0].headings for draft in drafts)
    told = (
        one_kind
        and not hints.trials
        and bool(options.dice or (options.range and not any(draft.experiment for draft in drafts)))
    )
    return [replace(draft, doubt="") if draft.doubt and (told or is_kept(draft, hints)) else draft for draft in drafts]


def with_kept(drafts: list[Draft], hints: Hints) -> list[Draft]:
    """Kept cells that no layout read are rolls too: a few join the sheet's one list, and more make their own."""
    for grid, kept in hints.kept.items():
        left = kept & (grid.cells().is_value if kept.sum() > 1 else grid.cells().is_filled)
        own = [draft for draft in drafts if draft.grid is grid]
        for cells in (cells for draft in own for cells in draft.cells):
            left.ravel()[cells.at] = False
        for at, line, heading in headed_lines(grid.cells(), left):
            extra = _draft_of(line, heading, -1 - at)
            if not len(extra.series[0]):
                continue
            if len(own) == 1 and extra.size * 2 < own[0].size and len(own[0].series) == len(extra.series) == 1:
                whole = replace(joined([own[0], extra]), ordered=False)
                drafts, own = [whole if draft is own[0] else draft for draft in drafts], [whole]
            else:
                drafts = [*drafts, extra]
    return drafts


def _draft_of(line: Cells, heading: str, block: int) -> Draft:
    draft = Draft("rolls", label=heading, headings=(heading,), block=block)
    if share(line.is_a(Kind.NUMBER)) >= 0.5:
        return replace(draft, totals=as_numbers(line))
    if share(faces_per_cell(line[:50]) == 2) > 0.8:
        return replace(draft, faces=as_faces(line))
    return replace(draft, totals=as_lists(line))
