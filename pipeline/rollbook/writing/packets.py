"""A packet holds everyone's document in one file, to print."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rollbook.document import Document
from rollbook.render.formats import PACKET_FORMATS, join_parts, render
from rollbook.render.paper import Paper


def packet_formats(formats: Sequence[str]) -> list[str]:
    """There is always a packet to print: a web page, if no format that was chosen has one."""
    return [format for format in PACKET_FORMATS if format in formats] or ["html"]


def own_file(
    document: Document, format: str, parts: Mapping[str, bytes], templates: Path | None, paper: Paper
) -> bytes:
    """`parts` is the document as it was laid out for the packet, by format, which saves doing that twice."""
    if format in parts:
        return b"".join(join_parts([parts[format]], document.title, format, templates, paper, document.author))
    return render(document, format, templates, paper)
