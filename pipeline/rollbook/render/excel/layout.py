"""Blocks laid down a sheet, row by row. Excel fits neither merged rows to their text nor pages to a figure."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from rollbook.document import (
    Blank,
    Block,
    Cell,
    Chart,
    Heading,
    Items,
    Paragraph,
    Prompt,
    Row,
    Table,
    Value,
    Working,
)
from rollbook.render.excel.charts import drawable
from rollbook.render.excel.notes import chart_note, table_note
from rollbook.render.excel.references import Area, References, TablePlace
from rollbook.render.excel.styles import LOOKS
from rollbook.render.excel.text_size import column_width, height_of
from rollbook.render.values import MOST_ROWS_ON_ONE_PAGE, text_columns, title_of, value_of

PAGE_WIDTH = 672  # pixels
FEWEST_COLUMNS, NARROWEST_COLUMN = 9, 56
PAGE_HEIGHT = 690  # points, within both A4 and Letter
CHART_HEIGHT = 216
TALLEST_ROW = 409
LONGEST_CELL = 2000  # letters that fit the tallest row
GAP = 8


@dataclass(slots=True)
class Entry:
    column: int
    span: int
    content: Value
    looks: str
    formula: str | None = None


@dataclass(slots=True)
class SheetRow:
    height: float
    entries: Sequence[Entry] = ()
    place: TablePlace | None = None
    chart: Chart | None = None
    keep_with_next: bool = False
    new_page: bool = False


@dataclass
class Layout:
    name: str
    columns: int
    references: References
    has_data: bool  # the reader can change something, so what will not follow must say so
    rows: list[SheetRow] = field(default_factory=list)

    @classmethod
    def for_blocks(cls, name: str, blocks: Sequence[Block], references: References, has_data: bool) -> "Layout":
        widest = max((len(block.columns) for block in blocks if isinstance(block, Table)), default=0)
        return cls(name, max(FEWEST_COLUMNS, widest), references, has_data)

    @property
    def column_width(self) -> int:
        return max(NARROWEST_COLUMN, PAGE_WIDTH // self.columns)

    def add(self, block: Block, *, sticky: bool = False) -> None:
        match block:
            case Heading():
                self.text(block.text, f"heading{block.level}", padding=10, keep=True)
                self.rows[-1].new_page = block.new_page
            case Paragraph():
                self.text(f"{block.lead} {block.text}".strip(), block.style, keep=sticky)
            case Items():
                for number, item in enumerate(block.items, 1):
                    self.text(f"{number}. {item}" if block.numbered else f"• {item}", "indented", padding=3)
            case Working():
                for line in block.lines:
                    self.text(line, "indented", padding=3, keep=len(block.lines) <= MOST_ROWS_ON_ONE_PAGE)
                self.rows[-1].keep_with_next = False
            case Prompt():
                self._prompt(block)
            case Chart():
                self._chart(block)
            case Table():
                self._table(block)
        if not isinstance(block, Heading | Paragraph) or (isinstance(block, Paragraph) and block.style == "key"):
            self.rows.append(SheetRow(GAP))

    def text(self, text: str, look: str, *, padding: float = 6, keep: bool = False) -> None:
        size = LOOKS[look].get("font_size", 10) * (1.1 if LOOKS[look].get("bold") else 1)
        for part in [text] if len(text) <= LONGEST_CELL else textwrap.wrap(text, LONGEST_CELL):
            height = self._height(part, self.columns, size) + padding
            self.rows.append(SheetRow(height, [Entry(0, self.columns, part, look)], keep_with_next=keep))

    def page_breaks(self) -> list[int]:
        """The rows that start a page, chosen so that a figure stays whole and with its caption."""
        breaks, start, used = [], 0, 0.0
        for end, row in enumerate(self.rows, 1):
            if row.keep_with_next:
                continue
            together = self.rows[start:end]
            height = sum(each.height for each in together)
            if used and (together[0].new_page or (used + height > PAGE_HEIGHT and row.height > GAP)):
                breaks.append(start)
                used = 0
            used, start = used + height, end
        return breaks

    def _height(self, text: str, span: int, size: float = 10) -> float:
        return min(TALLEST_ROW - 10, height_of(text, span * self.column_width, size))

    def _prompt(self, prompt: Prompt) -> None:
        self.text(prompt.text, "prompt", padding=3, keep=True)
        if prompt.name:
            self._name(prompt.name, 0)
        self.rows.append(
            SheetRow(min(TALLEST_ROW, 18 * max(1, prompt.lines)), [Entry(0, self.columns, None, "answer")])
        )

    def _chart(self, chart: Chart) -> None:
        chart = drawable(chart)
        self.text(title_of(chart), "caption", keep=True)
        note = chart_note(chart) if self.has_data else ""
        self.rows.append(SheetRow(CHART_HEIGHT, chart=chart, keep_with_next=bool(note)))
        if note:
            self.text(note, "note", padding=2)

    def _table(self, table: Table) -> None:
        if title_of(table):
            self.text(title_of(table), "caption", keep=True)
        elif self.rows and not self.rows[-1].entries:
            self.rows.append(SheetRow(GAP))  # with no caption between them, two tables would read as one
        spans = self._spans(table)
        starts = [sum(spans[:at]) for at in range(len(spans))]
        sides = ["square" if table.grid else "left" if is_text else "right" for is_text in text_columns(table)]
        if any(column.heading for column in table.columns):
            headings = [
                Entry(start, span, column.heading, "square edge" if table.grid else f"column {side}")
                for start, span, column, side in zip(starts, spans, table.columns, sides, strict=True)
            ]
            height = max(self._height(str(entry.content), entry.span, 10) for entry in headings)
            self.rows.append(SheetRow(height + 4, headings, keep_with_next=True))

        keyed = {column.key: start for column, start in zip(table.columns, starts, strict=True) if column.key}
        place = TablePlace(self.name, keyed, len(self.rows), len(self.rows))
        if table.key:
            self.references.tables[table.key] = place
        for row in table.rows:
            self._table_row(table, row, place, list(zip(starts, spans, sides, strict=True)))

        if note := f"{table.note} {table_note(table) if self.has_data else ''}".strip():
            self.text(note, "note", padding=3)
        self.rows[-1].keep_with_next = False

    def _table_row(self, table: Table, row: Row, place: TablePlace, slots: list[tuple[int, int, str]]) -> None:
        ordinary = row.kind == "ordinary"
        if ordinary:
            place.last = len(self.rows)
        if row.key is not None:
            place.rows[row.key] = len(self.rows)
        entries, height = [], 19.0 if table.grid else 13.0
        for cell, column, (start, span, side) in zip(row.cells, table.columns, slots, strict=True):
            value, looks = value_of(cell), f"{row.kind} {side}"
            formula = column.formula if ordinary and value is not None else None
            if isinstance(cell, Cell):
                formula = cell.formula or formula
                looks += f" shade{cell.shade}" if cell.shade else ""
                if cell.name:
                    self._name(cell.name, start)
            if isinstance(value, Blank):
                self._name(value.name, start)
                formula, looks, height = None, looks + " blank", max(height, 16)
            elif isinstance(value, str):
                height = max(height, self._height(value, span, 10 if ordinary else 10.5))
            elif column.editable and ordinary:
                looks += " input"
            looks += " edge" if table.grid and not start else ""
            entries.append(Entry(start, span, value, looks, formula))
        self.rows.append(SheetRow(height + 3, entries, place, keep_with_next=len(table.rows) <= MOST_ROWS_ON_ONE_PAGE))

    def _spans(self, table: Table) -> list[int]:
        """Columns that the table leaves spare go, one by one, to the most crowded of its own."""
        if len(table.columns) == self.columns:
            return [1] * self.columns
        needs = [column_width(column, [row.cells[at] for row in table.rows]) for at, column in enumerate(table.columns)]
        spans = [1] * len(needs)
        for _ in range(self.columns - len(needs)):
            crowded = max(range(len(needs)), key=lambda at: needs[at] / spans[at])
            if needs[crowded] > spans[crowded] * self.column_width:
                spans[crowded] += 1
        return spans

    def _name(self, name: str, column: int) -> None:
        self.references.cells[name] = Area(self.name, column, len(self.rows), len(self.rows))
