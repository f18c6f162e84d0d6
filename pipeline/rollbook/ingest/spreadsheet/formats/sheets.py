"""A workbook's sheets as grids."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np

from rollbook.ingest.spreadsheet.cells import Grid
from rollbook.ingest.spreadsheet.formats.builder import RANDOM_FORMULA, UNSAVED, Batch, GridBuilder, as_text
from rollbook.ingest.spreadsheet.formats.large_xlsx import Scanner, UnusualXmlError
from rollbook.ingest.spreadsheet.limits import MOST_CELLS, MOST_COLUMNS, MOST_SHEETS, MOST_UNPACKED_BYTES
from rollbook.workbooks.faults import UnreadableError, check_limit
from rollbook.workbooks.model import Sheet
from rollbook.workbooks.opening import open_workbook, unpacked_sizes
from rollbook.workbooks.xlsx import UnsupportedError, Xlsx

LARGE_XLSX = 1_000_000  # bytes of sheets' XML: about 30,000 cells, which openpyxl reads in a second
_MOST_TEXT_BYTES = 150_000_000
_BATCH = 50_000
_LAST_ROW = 2**24  # no spreadsheet program has more


def read_sheets(
    content: bytes, file: str, wanted: str | None, progress: Callable[[int], None]
) -> tuple[list[Grid], list[str]]:
    """The grid of every sheet, or of the one that `wanted` names or numbers; and the names of all."""
    check_limit(sum(unpacked_sizes(content).values()), MOST_UNPACKED_BYTES, "bytes when unpacked")
    book = open_workbook(content)
    scanner = Scanner(book) if isinstance(book, Xlsx) else None
    names: list[str] = []
    by_fit: dict[int, list[Grid]] = {}
    for sheet in book.sheets:
        names.append(sheet.name)
        check_limit(len(names), MOST_SHEETS, "sheets")
        asked = sheet.name if wanted is None else wanted
        is_alike = asked.strip().casefold() == sheet.name.strip().casefold()
        fits = [asked == sheet.name, is_alike, asked == str(len(names))]
        if any(fits):
            grids = by_fit.setdefault(fits.index(True), [])
            new = partial(GridBuilder, file, sheet.name, sheet.hidden, book.random)
            grids.append(_xlsx_grid(scanner, sheet, new, progress) if scanner else _grid(sheet, new(), progress))
            check_limit(sum(grid.kinds.size for grid in grids), MOST_CELLS, "cells")
    if wanted is not None and not by_fit:
        listed = ", ".join(f'"{name}"' for name in names)
        raise UnreadableError(f'There is no sheet "{wanted}".', f"Pass --sheet with one of: {listed}.")
    return by_fit[min(by_fit)] if by_fit else [], names


def _grid(sheet: Sheet, builder: GridBuilder, progress: Callable[[int], None]) -> Grid:
    cells = sheet.cells(_LAST_ROW, MOST_COLUMNS + 1)
    while found := list(islice(cells, _BATCH)):
        rows, columns, values, formulas, styles = zip(*found, strict=True)
        numbers = np.array([value if isinstance(value, float) else np.nan for value in values])
        ids = np.array(builder.text_ids("" if isinstance(value, float | None) else as_text(value) for value in values))
        ids[[value is None for value in values]] = UNSAVED
        is_formula, struck = np.array(list(map(bool, formulas))), np.array([style.struck for style in styles])
        builder.random = builder.random or bool(RANDOM_FORMULA.search(" ".join(formulas)))
        builder.add(Batch(np.array(rows, np.int32), np.array(columns, np.int32), numbers, ids, is_formula, struck))
        progress(rows[-1])
    builder.hidden_rows = sheet.hidden_rows
    return builder.build()


def _xlsx_grid(scanner: Scanner, sheet: Sheet, new: Callable[[], GridBuilder], progress: Callable[[int], None]) -> Grid:
    """openpyxl reads an ordinary workbook and the scanner a large one. Each takes what the other cannot."""
    book, sizes = scanner.book, scanner.book.package.sizes
    check_limit(sizes.get(book.parts.get("sharedStrings", ""), 0), _MOST_TEXT_BYTES, "bytes of text")
    if sum(sizes.get(part, 0) for part in book.sheet_parts.values()) <= LARGE_XLSX:
        with suppress(UnsupportedError):
            return _grid(sheet, new(), progress)
        return scanner.scan(new(), progress)
    with suppress(UnusualXmlError):
        return scanner.scan(new(), progress)
    return _grid(sheet, new(), progress)
