"""The files that some paths mean, and whose each one's path says it is."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from rollbook.classes import downloads, names
from rollbook.context import Tell, say_nothing
from rollbook.errors import DataError, RollbookError
from rollbook.ingest import folder

_MOST_MENTIONED = 10


@dataclass(frozen=True)
class HandIn:
    """A file to read. `source` is its path within its folder, and `author` the student's name as that gives it."""

    entry: folder.Entry
    source: str
    author: str | None = None

    @property
    def path(self) -> Path:
        """For showing. To read the file, use `opened`."""
        return self.entry.path

    @property
    def key(self) -> str:
        """The same log saved in another format, or with its name in other letters, is the same source."""
        if self.entry.content is not None:  # a program's tables have no names of their own
            return hashlib.sha256(self.entry.content).hexdigest()
        return str(PurePosixPath(self.source).with_suffix("")).casefold()

    def __fspath__(self) -> str:
        return str(self.path)

    @contextmanager
    def opened(self) -> Iterator[Path]:
        """A real file, even from a zip. Problems found in it are given its `source`, as thirty may be `Book1`."""
        with self.entry.opened() as file:
            try:
                yield file
            except DataError as error:
                own = (file.name, str(file)) if self.entry.zipped else (file.name,)
                error.problems = tuple(
                    replace(each, file=self.source) if each.file in own else each for each in error.problems
                )
                raise


def hand_ins(
    paths: Iterable[str | Path | HandIn], *, named_by_file: bool = False, notify: Tell = say_nothing
) -> list[HandIn]:
    """The spreadsheets in files, folders and zips, each once. `notify` hears of what was passed over.

    A file that cannot be reached is listed too, and raises a `DataError` when it is opened.
    """
    found: dict[object, HandIn] = {}
    for path in paths:
        for hand_in in [path] if isinstance(path, HandIn) else _meant_by(Path(path), named_by_file, notify):
            zipped, content = hand_in.entry.zipped, hand_in.entry.content
            place = (os.path.realpath(hand_in.path), zipped and zipped[1].header_offset, content)
            found.setdefault(place, hand_in)
    return list(found.values())


def from_program(name: str, content: bytes) -> HandIn:
    return HandIn(folder.Entry(Path(name), PurePosixPath(name), content=content), name)


def _meant_by(path: Path, named_by_file: bool, notify: Tell) -> list[HandIn]:
    if not folder.is_folder(path):
        author = name_from_file(path.stem) if named_by_file else None
        return [HandIn(folder.alone(path), names.one_line(path.name), author)]
    return in_folder(str(path), folder.list_folder(path), notify)


def in_folder(title: str, entries: Sequence[folder.Entry], notify: Tell) -> list[HandIn]:
    """`title` is the path of the folder that holds the entries."""
    download = downloads.Download(Path(title).name, [entry.name for entry in entries if entry.is_log])
    if documents := [entry.name.as_posix() for entry in entries if folder.is_document(entry.name) and not entry.fault]:
        notify(f"Not spreadsheets, so not read: {_some(documents)}.")
    if not download.authors:
        raise RollbookError(f"{title} holds no spreadsheets. Rollbook reads xlsx, xlsm, xls, ods, csv, tsv and txt.")
    if download.drafts:
        unsent = download.with_only_drafts
        only = f" Nothing else was handed in by {_some(unsent)}." if unsent else ""
        notify(f"Working files in Teams are drafts, so they were not read.{only}")
    return [
        HandIn(entry, _source(entry.name), name_from_file(download.authors[entry.name]))
        for entry in entries
        if entry.name in download.authors
    ]


def _source(name: PurePosixPath) -> str:
    return names.one_line(name.as_posix())


def _some(listed: Sequence[str]) -> str:
    more = f" and {len(listed) - _MOST_MENTIONED:,} more" if len(listed) > _MOST_MENTIONED else ""
    return ", ".join(map(names.one_line, listed[:_MOST_MENTIONED])) + more


def name_from_file(file_name: str) -> str:
    return (names.one_line(file_name.replace("_", " ")) or "_")[: names.LONGEST_NAME]
