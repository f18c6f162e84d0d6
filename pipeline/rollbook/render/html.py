"""A document as one web page that needs no other file."""

import math
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from rollbook.document import Blank, Cell, Chart, DataTable, Document, Link, Table, Value
from rollbook.render.columns import LONGEST_WORD, needs_of
from rollbook.render.templating import fill, source
from rollbook.render.values import data_rows, on_page, pair_starts, printable, shade_of, shown, text_columns, value_of

DATA_ROWS_IN_A_STRIP = 25
FEWEST_COLUMNS_TO_SPLIT = 3  # after the first
# In ems: a phone's line, what its tighter cells save, and the least for a column of sentences.
PHONE_WIDTH, PHONE_SAVING, PHONE_PROSE = 28, 0.5, 9
STATISTIC = re.compile(r"(?:\bp|χ²) (?:=|≤|&lt;|&gt;) [\d,.]*\d")
ARTICLES_GO_HERE = "<!-- articles -->"


def to_html(document: Document, templates: Path | None = None) -> bytes:
    return b"".join(page([article(document, templates)], document.title, templates))


def page(articles: Iterable[bytes], title: str, templates: Path | None) -> Iterator[bytes]:
    """The page in pieces, so that a long packet need not be held in memory."""
    style = source("page/style.css", templates) + source("style.css", templates)
    shell = fill("page/page.html", templates, title=title, style=Markup(style), articles=Markup(ARTICLES_GO_HERE))
    head, _, tail = printable(shell).partition(ARTICLES_GO_HERE)
    yield head.encode()
    yield from articles
    yield tail.encode()


def article(document: Document, templates: Path | None) -> bytes:
    visible = on_page(document)
    facts = {"blocks": [(type(block).__name__, block) for block in visible], "pair_starts": pair_starts(visible)}
    helpers = {"table_html": _table, "data_html": _data, "picture": _picture, "prose": _prose}
    return printable(fill("page/article.html", templates, document=document, **facts, **helpers)).encode()


def _prose(text: str) -> Markup:
    """A statistic such as p = 0.107 stays on one line."""
    return Markup(STATISTIC.sub(r'<span class="statistic">\g<0></span>', escape(text)))


def _picture(chart: Chart, narrow: bool = False) -> Markup:
    return _pictures(chart)[narrow]


@lru_cache(maxsize=1)  # a page asks for both widths in turn
def _pictures(chart: Chart) -> list[Markup]:
    from rollbook.render.charts.picture import wide_and_narrow

    return [Markup("data:image/svg+xml;base64," + b64encode(svg.encode()).decode()) for svg in wide_and_narrow(chart)]


def _table(table: Table) -> Markup:
    """A table too wide for a phone comes again in parts, which the style sheet shows there in its place."""
    texts = [list(map(shown, row.cells)) for row in table.rows]
    sides = [' class="text"' if is_text and not table.grid else "" for is_text in text_columns(table)]
    headings = [
        f'<th scope="col"{side}>{escape(column.heading)}</th>'
        for column, side in zip(table.columns, sides, strict=True)
    ]
    cells = [list(map(_cell, row.cells, words, sides)) for row, words in zip(table.rows, texts, strict=True)]
    if table.grid:
        cells = [
            [f'<th scope="row">{escape(words[0])}</th>', *row[1:]] for row, words in zip(cells, texts, strict=True)
        ]
    starts = ["<tr>" if row.kind == "ordinary" else f'<tr class="{row.kind}">' for row in table.rows]
    has_head = any(column.heading for column in table.columns)

    def part(first: int, end: int, attributes: str) -> str:
        head = f"<thead><tr>{headings[0]}{''.join(headings[first:end])}</tr></thead>" if has_head else ""
        rows = [f"{start}{row[0]}{''.join(row[first:end])}</tr>\n" for start, row in zip(starts, cells, strict=True)]
        return f"<table{attributes}>{head}\n<tbody>{''.join(rows)}</tbody></table>"

    spans = _phone_spans(table, texts)
    if len(spans) == 1:
        return Markup(part(*spans[0], ' class="grid"' if table.grid else ""))
    kind = " grid" if table.grid else ""
    parts = [part(first, end, f' class="part{kind}" hidden') for first, end in spans]
    return Markup("".join([part(1, len(sides), f' class="whole{kind}"'), *parts]))


def _phone_spans(table: Table, texts: list[list[str]]) -> list[tuple[int, int]]:
    """The fewest runs of columns, as even as can be, that each fit a phone beside the first column."""
    count = len(table.columns) - 1
    if count < FEWEST_COLUMNS_TO_SPLIT:
        return [(1, count + 1)]
    widths = [
        max(need.least, min(need.most, PHONE_PROSE) if is_text else 0) - PHONE_SAVING
        for need, is_text in zip(needs_of(table, texts), text_columns(table), strict=True)
    ]
    for parts in range(1, count + 1):
        spans = list(pairwise(1 + math.ceil(count * at / parts) for at in range(parts + 1)))
        if all(widths[0] + sum(widths[first:end]) <= PHONE_WIDTH for first, end in spans):
            break
    return spans


def _cell(cell: Value | Cell | Link, text: str, side: str) -> str:
    value = value_of(cell)
    if isinstance(cell, Link):
        return f'<td{side}><a href="{quote(cell.path)}">{escape(text)}</a></td>'
    if isinstance(value, Blank):
        return f'<td class="blank{" roomy" if value.wide else ""}">{escape(text)}</td>'
    if shade := shade_of(cell):
        side = f' class="shade{shade}{" text" if side else ""}"'
    elif len(text) > LONGEST_WORD and not side:
        side = ' class="long"'
    return f"<td{side}>{escape(text)}</td>"


def _data(data: DataTable) -> Markup:
    headings, rows = data_rows(data)
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)
    lines = [f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows]
    strips = ["".join(lines[at : at + DATA_ROWS_IN_A_STRIP]) for at in range(0, len(lines), DATA_ROWS_IN_A_STRIP)]
    return Markup("\n".join(f"<table><thead><tr>{head}</tr></thead><tbody>{strip}</tbody></table>" for strip in strips))
