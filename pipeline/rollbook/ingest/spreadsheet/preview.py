"""The top-left cells of each sheet, so that a user can see what was read."""

from dataclasses import dataclass
from pathlib import Path

from rollbook.ingest.spreadsheet.cells.grid import Grid
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.options import ReadOptions, column_letters, parse_range

_ROWS, _COLUMNS, _SHEETS, _LETTERS = 30, 16, 12, 60


@dataclass(frozen=True)
class SheetPreview:
    """Empty rows and columns are passed over, so `rows` and `columns` give each cell's address."""

    name: str | None  # None for a text file
    columns: tuple[str, ...]
    rows: tuple[int, ...]
    cells: tuple[tuple[str, ...], ...]
    truncated: bool


def preview(path: Path, options: ReadOptions) -> list[SheetPreview]:
    return [_preview(grid) for grid in read_grids(path, options.sheet, options.encoding) if grid.kinds.size][:_SHEETS]


def covers(cell_range: str, row: int, column: str) -> bool:
    """Whether a description's range, such as `B2:D101`, holds this cell."""
    top, left, bottom, right = parse_range(cell_range)
    return top <= row <= bottom and left <= parse_range(f"{column}:{column}")[1] <= right


def _preview(grid: Grid) -> SheetPreview:
    corner = grid.cells()[:_ROWS, :_COLUMNS]
    return SheetPreview(
        grid.sheet,
        tuple(map(column_letters, grid.columns[:_COLUMNS].tolist())),
        tuple(grid.rows[:_ROWS].tolist()),
        tuple(tuple(text[:_LETTERS] for text in corner[row].texts()) for row in range(len(corner))),
        corner.at.size < grid.kinds.size,
    )
