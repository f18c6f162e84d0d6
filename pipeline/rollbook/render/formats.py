"""The formats that a document can be written in."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import TypeVar

from rollbook.document import Document
from rollbook.errors import UsageError
from rollbook.render.paper import A4, Paper

FORMATS = ("html", "xlsx", "docx", "pdf")
PACKET_FORMATS = ("html", "pdf")
MOST_DOCUMENTS_IN_A_PDF = 40  # Typst holds a whole file in memory, at about 2 MB a page

Part = TypeVar("Part")


def checked_formats(given: Iterable[str]) -> tuple[str, ...]:
    """Each of `given` is one name, or several between commas."""
    names = (name.strip() for listed in given for name in listed.split(","))
    formats = tuple(dict.fromkeys(name.lower().lstrip(".") for name in names if name))
    unknown = [name for name in formats if name not in FORMATS]
    if unknown or not formats:
        problem = f'"{unknown[0]}" is not a format.' if unknown else "No format was given."
        raise UsageError(f"{problem} Choose from html (a web page), xlsx (Excel), docx (Word) and pdf.")
    return formats


def render(document: Document, format: str, templates: Path | None = None, paper: Paper = A4) -> bytes:
    """Each format's library is slow to import, so it is loaded only when asked for."""
    match checked_formats([format]):
        case ("html",):
            from rollbook.render.html import to_html

            return to_html(document, templates)
        case ("xlsx",):
            from rollbook.render.excel.workbook import to_xlsx

            return to_xlsx(document, paper)
        case ("pdf",):
            from rollbook.render.pdf.typeset import to_pdf

            return to_pdf(document, templates, paper)
        case _:
            from rollbook.render.word import to_docx

            return to_docx(document, paper)


def packet_part(document: Document, format: str, templates: Path | None) -> bytes:
    """One document's share of a file of `PACKET_FORMATS`, in which each is printed from a new page."""
    if format == "pdf":
        from rollbook.render.pdf.typeset import part

        return part(document)
    from rollbook.render.html import article

    return article(document, templates)


def volumes(parts: Sequence[Part], format: str) -> dict[str, Sequence[Part]]:
    """A packet's parts for each of its files, by what that file's name gains: "", or " 1 of 3" and so on."""
    count = ceil(len(parts) / MOST_DOCUMENTS_IN_A_PDF) if format == "pdf" else 1
    if count <= 1:
        return {"": parts}
    ends = pairwise(len(parts) * at // count for at in range(count + 1))
    return {f" {number} of {count}": parts[start:end] for number, (start, end) in enumerate(ends, 1)}


def join_parts(
    parts: Iterable[bytes], title: str, format: str, templates: Path | None, paper: Paper, author: str = ""
) -> Iterable[bytes]:
    """The file in pieces, so that a long web page need not be held in memory."""
    if format == "pdf":
        from rollbook.render.pdf.typeset import typeset

        return [typeset(parts, title, author, templates, paper)]
    from rollbook.render.html import page

    return page(parts, title, templates)
