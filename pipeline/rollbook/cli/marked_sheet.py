"""A sheet as text, with each cell marked by its role."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rollbook.classes import names
from rollbook.cli.terminal import counted, table
from rollbook.ingest.spreadsheet.marked import Role
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.preview import LEGEND, Extent, SheetPreview, preview

_ROWS = Extent(whole=14, start=6, end=3, places=50)
_COLUMNS = Extent(whole=9, start=5, end=2, places=6)
_WIDEST_CELL = 14
_GAP = "..."


def marked_lines(path: Path, options: ReadOptions) -> Iterator[str]:
    sheets = preview(path, options, _ROWS, _COLUMNS)
    sheets = [sheet for sheet in sheets if sheet.roles_shown] or sheets[:1]
    for sheet in sheets:
        yield ""
        if sheet.name:
            yield f'  Sheet "{names.one_line(sheet.name)}"'
        yield from (f"  {line}" for line in table(_spaced(sheet, "", sheet.columns), _rows(sheet)))
        if sheet.bad_not_shown:
            yield f"  {counted(sheet.bad_not_shown, 'more bad cell')} not shown."
    used = {role for sheet in sheets for role in sheet.roles_shown}
    if used:
        yield "  " + "   ".join(f"[{mark}] {meaning}" for role, (mark, meaning) in LEGEND.items() if role in used)
    yield ""


def _rows(sheet: SheetPreview) -> Iterator[list[str]]:
    for number, gap, texts, roles in zip(sheet.rows, sheet.row_gaps, sheet.cells, sheet.roles, strict=True):
        if gap:
            yield _spaced(sheet, _GAP, [""] * len(texts), between="")
        yield _spaced(sheet, str(number), list(map(_cell, texts, roles)))


def _spaced(sheet: SheetPreview, label: str, cells: Sequence[str], between: str = _GAP) -> list[str]:
    spaced = ([between, cell] if gap else [cell] for gap, cell in zip(sheet.column_gaps, cells, strict=True))
    return [label, *(text for texts in spaced for text in texts)]


def _cell(text: str, role: int) -> str:
    text = names.one_line(text)  # a cell could hold codes that steer a terminal
    short = text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - len(_GAP)] + _GAP
    return f"[{LEGEND[Role(role)][0]}] {short}" if role else f"    {short}"
