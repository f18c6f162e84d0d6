"""Write a document for each student, and all of them in one file to print."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from rollbook.context import Context
from rollbook.document import Document
from rollbook.marking.sheet.worksheet import Owner
from rollbook.render.formats import checked_formats, join_parts, packet_part, volumes
from rollbook.render.paper import Paper, paper_named
from rollbook.writing.output import FileInUseError, OutputFolder, safe_stem
from rollbook.writing.packets import own_file, packet_formats
from rollbook.writing.plan import Written


@dataclass(frozen=True)
class Printing:
    formats: tuple[str, ...]
    paper: Paper
    templates: Path | None

    @classmethod
    def of(cls, formats: Sequence[str], paper: str, templates: Path | None = None) -> Self:
        return cls(checked_formats(formats), paper_named(paper), templates)


class Handout(NamedTuple):
    document: Document
    stem: str = ""
    owner: str = ""  # see OutputFolder.write
    printed: Document | None = None  # for every format but a workbook, if that differs


def write_handouts(
    context: Context, handouts: Sequence[Handout], printing: Printing, *, each_in: Path | None, packet: tuple[Path, str]
) -> Written:
    """`packet` is its folder and its title. Each document is laid out once, for its own file and for the packet."""
    templates, paper, (packet_in, title) = printing.templates, printing.paper, packet
    parts = {
        kind: [packet_part(each.printed or each.document, kind, templates) for each in handouts]
        for kind in packet_formats(printing.formats)
    }
    paths, failures, folders = list[Path](), list[str](), dict[Path, OutputFolder]()

    def write(folder: Path, stem: str, kind: str, content: bytes | Iterable[bytes], owner: str) -> None:
        if folder not in folders:
            folders[folder] = stack.enter_context(OutputFolder(folder))
        try:
            paths.append(folders[folder].write(stem, f".{kind}", content, owner=owner))
        except FileInUseError as error:
            failures.append(str(error))

    with ExitStack() as stack:
        for kind, each in parts.items():
            for volume, its_parts in volumes(each, kind).items():
                name = title + volume
                write(packet_in, name, kind, join_parts(its_parts, name, kind, templates, paper), title)
        for at, (document, stem, owner, printed) in enumerate(handouts if each_in else ()):
            context.progress(f"Writing {at + 1:,} of {len(handouts):,}")
            laid_out = {kind: each[at] for kind, each in parts.items()}
            for kind in printing.formats:
                shown = document if kind == "xlsx" else printed or document
                write(each_in or packet_in, stem, kind, own_file(shown, kind, laid_out, templates, paper), owner)
    return Written(tuple(paths), tuple(failures), tuple(note for each in folders.values() for note in each.notes))


def file_stems(owners: Sequence[Owner]) -> Mapping[int, str]:
    """Each student's name, with their school id or their number where two would share a file name."""
    by_id = {owner.student_id: owner for owner in owners}
    uses = Counter(safe_stem(owner.student).casefold() for owner in by_id.values())
    return {
        number: owner.student
        if uses[safe_stem(owner.student).casefold()] == 1
        else f"{owner.student} ({owner.school_id or f'id {number}'})"
        for number, owner in by_id.items()
    }
