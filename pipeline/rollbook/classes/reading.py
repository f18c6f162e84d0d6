"""Read files and folders into sessions, asking where a reading is in doubt. Stores nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rollbook.classes import downloads, names
from rollbook.context import Context
from rollbook.errors import ChoiceNeededError, RollbookError, UsageError
from rollbook.ingest.folder import find_logs
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.reader import read_log
from rollbook.ingest.spreadsheet.reading import Description
from rollbook.rolls import RollSession


@dataclass(frozen=True)
class HandIn:
    """A file to read. `author` is the student's name as its path gives it, if it came in a folder."""

    path: Path
    source: str
    author: str | None = None


@dataclass(frozen=True)
class ReadFile:
    sessions: tuple[RollSession, ...]
    readings: tuple[Description, ...]  # how each session was read
    warnings: tuple[str, ...]


def hand_ins(paths: Iterable[str | Path], *, named_by_file: bool = False) -> list[HandIn]:
    """The files meant by some paths, each once. A missing file is left for its reading to refuse."""
    found: dict[Path, HandIn] = {}
    for path in map(Path, paths):
        alone = HandIn(path, names.one_line(path.name), name_from_file(path.stem) if named_by_file else None)
        for hand_in in _in_folder(path) if path.is_dir() else [alone]:
            found.setdefault(hand_in.path.resolve(), hand_in)
    return list(found.values())


def _in_folder(folder: Path) -> Iterator[HandIn]:
    logs = downloads.latest_versions([path.relative_to(folder) for path in find_logs(folder)])
    if not logs:
        raise RollbookError(f"{folder} holds no spreadsheets. Rollbook reads xlsx, xlsm, xls, ods, csv, tsv and txt.")
    in_subfolder = Counter(log.parent for log in logs)
    stems = Counter(log.stem.casefold() for log in logs)
    for log in logs:
        # School systems give each student a folder, in which the file may have any name.
        own_folder = log.parent.name and (in_subfolder[log.parent] == 1 or stems[log.stem.casefold()] > 1)
        author = downloads.student_folder(log) or (log.parent.name if own_folder else log.stem)
        yield HandIn(folder / log, names.one_line(log.as_posix()), name_from_file(author))


def name_from_file(file_name: str) -> str:
    return (names.one_line(file_name.replace("_", " ")) or "_")[: names.LONGEST_NAME]


def read_file(context: Context, hand_in: HandIn, options: ReadOptions, student: str | None = None) -> ReadFile:
    while True:
        try:
            reading = read_log(hand_in.path, options, context.progress)
            break
        except ChoiceNeededError as question:
            answer: dict[str, Any] = dict(context.choose(question).options)
            options = replace(options, **answer)
    if student and len({session.student for session in reading.sessions} - {None}) > 1:
        raise UsageError(f"{hand_in.source} names several students, so --student cannot apply. Leave it out.")
    sessions = tuple(
        replace(
            session,
            source=hand_in.source,
            name=names.one_line(session.name),
            student=names.one_line(session.student or "")[: names.LONGEST_NAME] or None,
        )
        for session in reading.sessions
    )
    return ReadFile(sessions, reading.descriptions, tuple(map(str, reading.warnings)))


def labelled(session: RollSession, hand_in: HandIn, student: str | None, classroom: str | None) -> RollSession:
    """A session that will not be stored, with the student and class that it would have."""
    return replace(session, student=student or session.student or hand_in.author, classroom=classroom)
