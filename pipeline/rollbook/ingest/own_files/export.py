"""Write sessions as one table, in CSV or xlsx, which the reader takes back exactly."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from rollbook.dice import Dice
from rollbook.errors import RollbookError, StorageError, UsageError
from rollbook.ingest.own_files.read_export import AS_ROLLED, HEADINGS, TALLY, UNKNOWN_ORDER, guard
from rollbook.ingest.spreadsheet.limits import MOST_CELLS, MOST_ROWS, MOST_SESSIONS
from rollbook.rolls import NO_FACE, Rolls, RollSession
from rollbook.words import capital

ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the headings
_WIDTHS = (9, 24, 22, 10, 22, 10)
_CHUNK = 50_000

Row = list[str | float]


def write_export(sessions: Sequence[RollSession], path: Path) -> None:
    """The suffix of `path` gives the format."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise UsageError(f'Cannot export to "{path.name}". Give a name that ends in .csv or .xlsx.')
    headings, rows = _table(sessions, guarded=suffix == ".csv")
    try:
        (_write_csv if suffix == ".csv" else _write_xlsx)(path, headings, rows)
    except OSError as error:
        raise StorageError(
            f"Cannot write {path}: {error.strerror}. Close it if it is open, or pick another place."
        ) from None


def export_as_csv(sessions: Sequence[RollSession]) -> bytes:
    headings, rows = _table(sessions, guarded=True)
    text = io.StringIO()
    csv.writer(text).writerows(chain([headings], rows))
    return text.getvalue().encode("utf-8-sig")


def _table(sessions: Sequence[RollSession], *, guarded: bool) -> tuple[list[str], Iterator[Row]]:
    sessions = [replace(own, rolls=own.recorded) if own.recorded else own for own in sessions]
    most_dice = max(
        (own.dice.count for own in sessions if own.rolls.faces is not None and not _is_one_name(own.dice)), default=0
    )
    headings = [*HEADINGS, *(f"Die {number}" for number in range(1, most_dice + 1))]
    size = sum(len(session.rolls.counts) if session.rolls.totals is None else session.n for session in sessions) + 1
    if size > MOST_ROWS or size * len(headings) > MOST_CELLS or len(sessions) > MOST_SESSIONS:
        raise RollbookError("That is more than one file can hold and still be imported. Export fewer sessions at once.")
    return headings, chain.from_iterable(
        _rows(number, session, len(headings), guarded=guarded) for number, session in enumerate(sessions, 1)
    )


def _rows(number: int, session: RollSession, width: int, *, guarded: bool) -> Iterator[Row]:
    rolls = session.rolls
    name, student, rolled_with = (
        guard(text or "") if guarded else text or "" for text in (session.name, session.student, session.rolled_with)
    )
    order = TALLY if rolls.totals is None else AS_ROLLED if rolls.ordered else UNKNOWN_ORDER
    labels: Row = [number, name, student, str(session.dice), rolled_with, order]
    for values in _values(rolls):
        yield labels + values + [""] * (width - len(labels) - len(values))


def _values(rolls: Rolls) -> Iterator[Row]:
    """The count, the total and any faces of each row."""
    shown_as = {total: rolls.dice.value(total) for total in rolls.counts}
    if rolls.totals is None:
        for total, count in rolls.counts.items():
            yield [count, shown_as[total]]
        return
    names = [capital(name) for die in rolls.dice.thrown[:1] for name in die.names]
    for start in range(0, rolls.n, _CHUNK):
        totals = rolls.totals[start : start + _CHUNK].tolist()
        listed = None if _is_one_name(rolls.dice) else rolls.faces
        faces = [[NO_FACE]] * len(totals) if listed is None else listed[start : start + _CHUNK].tolist()
        for total, shown in zip(totals, faces, strict=True):
            written = [] if shown[0] == NO_FACE else [names[face - 1] for face in shown] if names else shown
            yield [1, shown_as[total], *written]


def _is_one_name(dice: Dice) -> bool:
    return dice.total_is_face and bool(dice.names)


def _write_csv(path: Path, headings: list[str], rows: Iterator[Row]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the BOM to see UTF-8
        csv.writer(file).writerows(chain([headings], rows))


def _write_xlsx(path: Path, headings: list[str], rows: Iterator[Row]) -> None:
    import xlsxwriter

    with path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True})
        bold = book.add_format({"bold": True})
        ahead = list(islice(rows, 1))
        while ahead or not book.worksheets():
            sheet = book.add_worksheet(f"Rolls {len(book.worksheets()) + 1}" if book.worksheets() else "Rolls")
            sheet.freeze_panes(1, 0)
            for column, width in enumerate(_WIDTHS):
                sheet.set_column(column, column, width)
            sheet.write_row(0, 0, headings, bold)
            for number, row in enumerate(chain(ahead, islice(rows, ROWS_PER_SHEET - 1)), 1):
                for column, value in enumerate(row):
                    if value != "":
                        (sheet.write_string if isinstance(value, str) else sheet.write_number)(number, column, value)
            ahead = list(islice(rows, 1))
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
