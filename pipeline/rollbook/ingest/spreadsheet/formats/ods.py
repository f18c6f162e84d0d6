"""LibreOffice workbooks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from xml.parsers import expat
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from rollbook.ingest.spreadsheet.cells.grid import Grid
from rollbook.ingest.spreadsheet.formats.builder import GridBuilder, LooseCell
from rollbook.ingest.spreadsheet.formats.sheet import Sheet
from rollbook.ingest.spreadsheet.formats.xlsx_cells import RANDOM_FORMULA
from rollbook.ingest.spreadsheet.limits import MOST_ODS_AREA, MOST_ROWS, MOST_SHEETS, UnreadableError, check_limit
from rollbook.ingest.spreadsheet.options import column_letters


@dataclass
class _Notes:
    """What calamine does not tell about a sheet."""

    name: str
    width: int = 0
    area: int = 0
    random: bool = False
    hidden_rows: list[int] = field(default_factory=list)
    formulas: set[tuple[int, int]] = field(default_factory=set)
    unsaved: list[tuple[int, int]] = field(default_factory=list)


class _Survey:
    """A first pass over the XML. calamine would abort the whole program on a sheet too large for memory."""

    def __init__(self) -> None:
        self.sheets: list[_Notes] = []
        self.row = self.last_row = self.column = self.area_before = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._cell(attributes)
        elif tag == "table:table-row":
            self.row, self.column = self.last_row + 1, 0
            self.last_row += int(attributes.get("table:number-rows-repeated", 1))
            if attributes.get("table:visibility", "visible") != "visible":
                self.sheets[-1].hidden_rows += range(self.row, min(self.last_row, MOST_ROWS) + 1)
        elif tag == "table:table":
            self.area_before, self.last_row = sum(sheet.area for sheet in self.sheets), 0
            self.sheets.append(_Notes(attributes.get("table:name", "")))
            check_limit(len(self.sheets), MOST_SHEETS, "sheets")

    def _cell(self, attributes: dict[str, str]) -> None:
        self.column += int(attributes.get("table:number-columns-repeated", 1))
        sheet, formula = self.sheets[-1], attributes.get("table:formula")
        if formula:
            sheet.random = sheet.random or bool(RANDOM_FORMULA.search(formula))
            sheet.formulas.add((self.row, self.column))
            if "office:value-type" not in attributes and '""' not in formula:
                sheet.unsaved.append((self.row, self.column))
        if formula or "office:value-type" in attributes:
            sheet.width = max(sheet.width, self.column)
            sheet.area = sheet.width * self.last_row
            if self.area_before + sheet.area > MOST_ODS_AREA:
                raise UnreadableError(
                    f'Sheet "{sheet.name}" reaches to {column_letters(sheet.width)}{self.last_row}, which makes more '
                    f"than {MOST_ODS_AREA:,} cells, the most that Rollbook reads from an ods file.",
                    "Delete any stray cells, or save it as xlsx or CSV.",
                )


def ods_sheets(path: Path, archive: ZipFile) -> list[Sheet]:
    survey, parser = _Survey(), expat.ParserCreate()
    parser.StartElementHandler = survey.start
    with archive.open("content.xml") as xml:
        parser.ParseFile(xml)
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    named = [notes for notes in survey.sheets if notes.name in book.sheet_names]
    return [Sheet(notes.name, partial(_read, path, book, notes, notes.name in hidden)) for notes in named]


def _read(path: Path, book: CalamineWorkbook, notes: _Notes, hidden: bool, progress: Callable[[int], None]) -> Grid:
    builder = GridBuilder(path.name, notes.name, hidden, notes.random, notes.hidden_rows)
    builder.add_loose(_cells(book.get_sheet_by_name(notes.name), notes, progress))
    builder.add_loose(LooseCell(row, column, None, formula=True) for row, column in notes.unsaved)
    return builder.build()


def _cells(sheet: CalamineSheet, notes: _Notes, progress: Callable[[int], None]) -> Iterator[LooseCell]:
    for row, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
        progress(row)
        for column, value in enumerate(values, 1):
            if value != "":
                yield LooseCell(row, column, value, (row, column) in notes.formulas)
