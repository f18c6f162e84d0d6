"""Open a file by what it holds, whatever its name says, and give its sheets as grids."""

from collections.abc import Callable
from pathlib import Path

from rollbook.errors import DataError, Problem
from rollbook.ingest.spreadsheet.cells import Grid
from rollbook.ingest.spreadsheet.formats.mending import with_mends
from rollbook.ingest.spreadsheet.limits import MOST_FILE_BYTES
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.workbooks.faults import SAVE_AGAIN, UnreadableError, check_limit
from rollbook.workbooks.opening import XLS_START, ZIP_START

_DOCUMENT_STARTS = (b"<?xml", b"<!doc", b"<html", b"%pdf", b"{")
_ROWS_BETWEEN_REPORTS = 100_000


def read_grids(path: Path, options: ReadOptions, progress: Callable[[str], None] | None = None) -> list[Grid]:
    """Every sheet, or the one that the options name or number, with their mends made. A text file is one sheet."""
    reported = 0

    def report(rows: int) -> None:
        nonlocal reported
        if progress and rows >= reported + _ROWS_BETWEEN_REPORTS:
            reported = rows
            progress(f"Reading {path.name}: {rows:,} rows")

    try:
        grids, sheets = _read(path, options, report)
        return with_mends(grids, options.mend, sheets)
    except UnreadableError as error:
        raise DataError([Problem(error.what, error.mend, path.name)]) from error


def _read(path: Path, options: ReadOptions, progress: Callable[[int], None]) -> tuple[list[Grid], list[str]]:
    content = _content(path)
    if not content:
        raise UnreadableError("This file is empty, so it holds no rolls.", "Check that it was saved.")
    if content.startswith((ZIP_START, XLS_START)):
        from rollbook.ingest.spreadsheet.formats.sheets import read_sheets

        return read_sheets(content, path.name, options.sheet, progress)
    if content[:64].lstrip(b"\xef\xbb\xbf \r\n").lower().startswith(_DOCUMENT_STARTS):
        raise UnreadableError("This is a document or a web page, not a spreadsheet.", SAVE_AGAIN)
    from rollbook.ingest.spreadsheet.formats.delimited import read_delimited

    return [read_delimited(content, path.name, options.encoding, progress)], []


def _content(path: Path) -> bytes:
    try:
        check_limit(path.stat().st_size, MOST_FILE_BYTES, "bytes")
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        what, mend = "There is no such file.", "Check its name and its folder."
    except OSError as error:
        what = f"This file cannot be opened ({error.strerror})."
        mend = "Check that you may read it, and close any program that has it open."
    raise DataError([Problem(what, mend, str(path))])
