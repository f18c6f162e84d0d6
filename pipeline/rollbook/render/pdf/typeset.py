"""Hands documents to the Typst template as JSON, so that no one's text is ever read as Typst's markup."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
import typst

from rollbook.document import Block, Chart, DataTable, Document, Heading, Items, Paragraph, Prompt, Table, Working
from rollbook.render.paper import A4, Paper
from rollbook.render.pdf.figures import PAGE_WIDTH, breakable, chart_data, rooms_beside, strips_data, table_data
from rollbook.render.templating import mistakes_in, source
from rollbook.render.values import introductions, on_page, pair_starts, printable

TEMPLATE = "pdf/document.typ"
LARGE_PDF, FILES_REMEMBERED = 1_000_000, 11
STATISTIC = re.compile(r"(?:\bp|χ²) [=≤<>] \d")


def to_pdf(document: Document, templates: Path | None = None, paper: Paper = A4) -> bytes:
    return typeset([part(document)], document.title, document.author, templates, paper)


def part(document: Document) -> bytes:
    """One document's share of a file."""
    content = {"title": document.title, "byline": document.byline, "blocks": list(_blocks(on_page(document)))}
    return json.dumps(_printable(content), ensure_ascii=False).encode()


def typeset(parts: Iterable[bytes], title: str, author: str, templates: Path | None, paper: Paper) -> bytes:
    """Each part starts a new page, and numbers its pages from 1."""
    about = {"title": printable(title), "author": printable(author), "width": paper.width, "height": paper.height}
    inputs = {"about": json.dumps(about), "documents": f"[{b','.join(parts).decode()}]"}
    with mistakes_in(TEMPLATE, templates):
        template: Any = source(TEMPLATE, templates).encode()  # Typst's annotations want it of one type with `root`
        pdf: bytes = typst.compile(template, root=templates, font_paths=_fonts(), sys_inputs=inputs)
    if len(pdf) > LARGE_PDF:
        # Typst remembers its work on the last ten files, and has no call to forget. Eight volumes would hold 3 GB.
        for _ in range(FILES_REMEMBERED):
            typst.compile(b"", font_paths=_fonts())
    return pdf


@cache
def _fonts() -> typst.Fonts:
    """matplotlib's DejaVu Sans, beside Typst's own fonts and the computer's."""
    return typst.Fonts(font_paths=[str(Path(mpl.get_data_path(), "fonts", "ttf"))])


def _blocks(blocks: Sequence[Block]) -> Iterator[dict[str, Any]]:
    starts, sticky, paired = pair_starts(blocks), introductions(blocks), -1
    for at, block in enumerate(blocks):
        figures = [each for each in blocks[at : at + 2] if isinstance(each, Table | Chart)]
        if at in starts and (rooms := rooms_beside(figures)):
            paired = at + 1
            yield {"kind": "Pair", "widths": rooms, "figures": list(map(_block, figures, rooms))}
        elif at != paired:
            yield _block(block, PAGE_WIDTH) | {"sticky": at in sticky}


def _block(block: Block, room: float) -> dict[str, Any]:
    content: dict[str, Any]
    match block:
        case Heading():
            content = {"text": breakable(block.text), "level": block.level, "new_page": block.new_page}
        case Paragraph():
            content = {"text": _prose(block.text), "lead": block.lead, "style": block.style}
        case Items():
            content = {"items": list(map(_prose, block.items)), "numbered": block.numbered}
        case Working():
            content = {"lines": list(map(breakable, block.lines))}
        case Prompt():
            content = {"text": _prose(block.text), "lines": block.lines}
        case Table():
            content = table_data(block, room)
        case DataTable():
            content = strips_data(block)
        case Chart():
            content = chart_data(block, room)
    if isinstance(block, Table | DataTable | Chart):
        content |= {"label": block.label, "caption": _prose(block.caption)}
    return {"kind": type(block).__name__} | content


def _prose(text: str) -> str:
    """A statistic such as p = 0.107 stays on one line."""
    return STATISTIC.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), breakable(text))


def _printable(content: object) -> object:
    match content:
        case str():
            return printable(content)
        case dict():
            return {key: _printable(value) for key, value in content.items()}
        case list() | tuple():
            return list(map(_printable, content))
        case _:
            return content
