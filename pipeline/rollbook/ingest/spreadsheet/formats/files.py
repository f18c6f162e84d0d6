"""Open a file by what it holds, whatever its name says, and give its sheets as grids."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from zipfile import ZipFile

from rollbook.errors import DataError, Problem
from rollbook.ingest.spreadsheet.cells.grid import Grid
from rollbook.ingest.spreadsheet.formats.mending import with_mends
from rollbook.ingest.spreadsheet.formats.sheet import Sheet
from rollbook.ingest.spreadsheet.limits import (
    MOST_CELLS,
    MOST_FILE_BYTES,
    MOST_SHEETS,
    MOST_UNPACKED_BYTES,
    UnreadableError,
    check_limit,
)
from rollbook.ingest.spreadsheet.options import ReadOptions

_SAVE_AGAIN = "Open it in the program that made it, and save or download it as xlsx or CSV."
_ROWS_BETWEEN_REPORTS = 100_000


def read_grids(
    path: Path,
    options: ReadOptions | str | None = None,
    progress: Callable[[str], None] | str | None = None,
    old_progress: Callable[[str], None] | None = None,
    *,
    encoding: str | None = None,
) -> list[Grid]:
    """Every sheet, or the one that the options name or number, with their mends made. A text file is one sheet."""
    if not isinstance(options, ReadOptions):
        options = ReadOptions(sheet=options, encoding=progress if isinstance(progress, str) else encoding)
    return _read_grids(path, options, progress if callable(progress) else old_progress)


def _read_grids(path: Path, options: ReadOptions, progress: Callable[[str], None] | None) -> list[Grid]:
    reported = 0

    def report(rows: int) -> None:
        nonlocal reported
        if progress and rows >= reported + _ROWS_BETWEEN_REPORTS:
            reported = rows
            progress(f"Reading {path.name}: {rows:,} rows")

    try:
        with ExitStack() as stack:
            grids = []
            sheets = _list_sheets(path, options.encoding, stack)
            for chosen in _choose(sheets, options.sheet):
                grids.append(chosen.read(report))
                check_limit(sum(grid.kinds.size for grid in grids), MOST_CELLS, "cells")
            return with_mends(grids, options.mend, [sheet.name for sheet in sheets])
    except UnreadableError as error:
        problem = Problem(error.what, error.mend, path.name)
    except (FileNotFoundError, NotADirectoryError):
        problem = Problem("There is no such file.", "Check its name and its folder.", str(path))
    except (PermissionError, IsADirectoryError) as error:
        mend = "Check that you may read it, and close any program that has it open."
        problem = Problem(f"This file cannot be opened ({error.strerror}).", mend, str(path))
    except Exception as error:  # on a damaged file, zip, XML and workbook libraries raise errors of every kind
        what = "This file is damaged or cut short."
        raise DataError([Problem(what, "Get a fresh copy, or open it and save it again.", path.name)]) from error
    raise DataError([problem])


def _list_sheets(path: Path, encoding: str | None, stack: ExitStack) -> list[Sheet]:
    check_limit(path.stat().st_size, MOST_FILE_BYTES, "bytes")
    with path.open("rb") as file:
        start = file.read(64)
    if not start:
        raise UnreadableError("This file is empty, so it holds no rolls.", "Check that it was saved.")
    if start.startswith(b"PK\x03\x04"):
        return _zipped_sheets(path, stack.enter_context(ZipFile(path)))
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        from rollbook.ingest.spreadsheet.formats.xls import xls_sheets

        return xls_sheets(path)
    if start.lstrip(b"\xef\xbb\xbf \r\n").lower().startswith((b"<?xml", b"<!doc", b"<html", b"%pdf", b"{")):
        raise UnreadableError("This is a document or a web page, not a spreadsheet.", _SAVE_AGAIN)
    from rollbook.ingest.spreadsheet.formats.delimited import read_delimited

    return [Sheet("", lambda progress: read_delimited(path, encoding, progress))]


def _zipped_sheets(path: Path, archive: ZipFile) -> list[Sheet]:
    # zipfile stops at each part's declared size, so the declared sizes can be trusted.
    check_limit(sum(part.file_size for part in archive.infolist()), MOST_UNPACKED_BYTES, "bytes when unpacked")
    names = archive.namelist()
    if "META-INF/manifest.xml" in names:
        with archive.open("META-INF/manifest.xml") as manifest:
            if b"encryption-data" in manifest.read(1_000_000):
                raise UnreadableError.locked()
        from rollbook.ingest.spreadsheet.formats.ods import ods_sheets

        return ods_sheets(path, archive)
    if any(name.startswith("xl/") for name in names) and "xl/workbook.bin" not in names:
        from rollbook.ingest.spreadsheet.formats.xlsx import xlsx_sheets

        return xlsx_sheets(path, archive)
    raise UnreadableError("Rollbook cannot read this kind of file.", _SAVE_AGAIN)


def _choose(sheets: list[Sheet], wanted: str | None) -> list[Sheet]:
    check_limit(len(sheets), MOST_SHEETS, "sheets")
    if wanted is None or [sheet.name for sheet in sheets] == [""]:
        return sheets
    chosen = (
        [sheet for sheet in sheets if sheet.name == wanted]
        or [sheet for sheet in sheets if sheet.name.strip().casefold() == wanted.strip().casefold()]
        or [sheet for number, sheet in enumerate(sheets, 1) if str(number) == wanted]
    )
    if not chosen:
        names = ", ".join(f'"{sheet.name}"' for sheet in sheets)
        raise UnreadableError(f'There is no sheet "{wanted}".', f"Pass --sheet with one of: {names}.")
    return chosen
