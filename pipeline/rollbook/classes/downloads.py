"""What the names in a school system's download of hand-ins say about who handed them in."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePath, PurePosixPath
from typing import NamedTuple, TypeVar

from rollbook.classes import names

AnyPath = TypeVar("AnyPath", bound=PurePath)

# Moodle's number belongs to one assignment. It tells namesakes apart within a download, and is no student's id.
_MOODLE = re.compile(r"(?P<name>.+?) (?P<place>\d+) assignsubmission\b")
_MOODLE_NAMESAKE = re.compile(r"(?P<name>.+) \((?P<place>\d+)\), one of (?P<among>\d{1,5})$")
# Canvas: the name in small letters as one word, the student's number, then the file's.
_CANVAS = re.compile(r"(?P<name>[^\W\dA-Z]+(?:-[^\W\dA-Z]+)*) (?:LATE |late )?(?P<number>\d{3,}) \d{5,} ")
_TITLE_WORD = re.compile(
    r"dice|die|rolls?|rolling|labs?|logs?|craps|street|chicago|probability|statistics|experiment|data|results|tally"
    r"|sheet|spreadsheet|worksheet|homework|assignment|project|activity|report|template|maths?|unit|copy|final|\d*d\d+"
)
_TITLE_FILLER = re.compile(r"\d+|the|my|of|and|with|two")
_PART_WORD = re.compile(r"parts?|means?|samples?|bets?|in|duels?|against|vs?|versus|runs?|races?|waits?|decay")
_PART_FILLER = re.compile(r"[a-z]|one|three|four|five|six|ten|first|second|third|fourth|double|sum|size|horse")
_TEAMS_VERSION = re.compile(r"Versi(?:on|ón|one|e) (\d{1,4})")
_TEAMS_DRAFTS, _TEAMS_SUBMITTED = "working files", "submitted files"


class Sender(NamedTuple):
    """`number` is Canvas's id for the student. `place` is Moodle's number, and `among` counts the namesakes there."""

    name: str
    number: str | None = None
    place: str | None = None
    among: int = 1

    @property
    def label(self) -> str:
        """The name under which to list a student who is new to a class with no roster."""
        return f"{self.name} ({self.place})" if self.among > 1 else self.name

    def may_be(self, listed: str) -> bool:
        """Whether a student has this name, perhaps with the label of an earlier download."""
        return names.words(re.sub(r" \(\d+\)$", "", listed)) == names.words(self.name)


def sender(file_name: str) -> Sender | None:
    """The student whom Canvas or Moodle put at the start of a file's or a folder's name."""
    spaced = file_name.replace("_", " ")
    if found := _MOODLE_NAMESAKE.match(spaced):
        return Sender(found["name"], place=found["place"], among=int(found["among"]))
    if found := _MOODLE.match(spaced):
        return Sender(found["name"], place=found["place"])
    return Sender(found["name"], found["number"]) if (found := _CANVAS.match(spaced)) else None


class Download:
    """The logs in one folder: which of them count, and the name that each one's path gives its student."""

    def __init__(self, title: str, logs: Sequence[PurePosixPath]) -> None:
        self._title = title
        self.drafts = _drafts(logs)
        self._logs = latest_versions([log for log in logs if log not in self.drafts])
        self._in_subfolder = Counter(log.parent for log in self._logs)
        self._stems = Counter(log.stem.casefold() for log in self._logs)
        self._not_of_parts = {log.parent for log in self._logs if not _is_part(log.stem)}
        self._folder_names = {parent.name for parent in self._in_subfolder}
        self.authors = _told_apart({log: self._author(log) for log in self._logs})

    @property
    def with_only_drafts(self) -> list[str]:
        return sorted(set(self.drafts.values()) - set(self.authors.values()))

    def _author(self, log: PurePosixPath) -> str:
        within = log if _TEAMS_VERSION.fullmatch(log.parent.name) else PurePosixPath(self._title, log)
        if given := student_folder(within):
            return given
        # School systems give each student a folder, in which the file may have any name.
        if sender(log.stem) or not log.parent.name:
            return log.stem
        is_shared = self._in_subfolder[log.parent] > 1 and log.parent in self._not_of_parts
        if is_shared and self._stems[log.stem.casefold()] == 1:
            return log.stem
        # `Ann Lee/Dice lab/Book1`: the inner folder is the assignment's.
        everyone_has_it = len(self._folder_names) == 1 < len(self._in_subfolder)
        is_assignment = len(log.parts) > 2 and (everyone_has_it or is_title(log.parent.name))
        return log.parts[-3] if is_assignment else log.parent.name


def _drafts(logs: Sequence[PurePosixPath]) -> dict[PurePosixPath, str]:
    """The files in Teams' `Working files`, each with its student, if `Submitted files` stands beside it."""
    submitted = {folder for log in logs for folder in log.parents if folder.name.casefold() == _TEAMS_SUBMITTED}
    beside = {folder.parent for folder in submitted}
    # In another language, the drafts' folder is known by having the same `Student/Assignment` with no versions.
    versioned = {(log.parents[4], *log.parts[-4:-2]) for log in logs if _version(log) and len(log.parts) > 4}
    roots = {log.parents[2] for log in logs if len(log.parts) > 3 and (log.parents[3], *log.parts[-3:-1]) in versioned}
    roots -= submitted | {log.parents[3] for log in logs if _version(log)}
    return {
        log: log.relative_to(folder).parts[0]
        for log in logs
        for folder in log.parents
        if folder in roots or (folder.name.casefold() == _TEAMS_DRAFTS and folder.parent in beside)
    }


def _told_apart(authors: dict[PurePosixPath, str]) -> dict[PurePosixPath, str]:
    """Marks Moodle's namesakes as such, since each file is matched alone. In blind marking, all are `Participant`."""
    senders = {log: found for log, author in authors.items() if (found := sender(author)) and found.place}
    places: dict[tuple[str, ...], set[str | None]] = defaultdict(set)
    for each in senders.values():
        places[names.words(each.name)].add(each.place)
    return authors | {
        log: f"{each.name} ({each.place}), one of {among}"
        for log, each in senders.items()
        if (among := len(places[names.words(each.name)])) > 1
    }


def without_title(file_name: str) -> str:
    """`Ann Lee`, from Google Classroom's `Ann Lee - Dice lab`.

    A part goes only if every word of it is a title's. Cutting at the dash alone would make one student of
    `Fun with cubes - Ann` and `Fun with cubes - Ben`.
    """
    rest = [part for part in re.split(" [-\u2013] ", file_name) if not (is_title(part) or _is_part(part))]
    return rest[0] if len(rest) == 1 and len(rest[0].split()) > 1 else file_name


def is_title(text: str) -> bool:
    telling = [word for word in names.words(text) if not _TITLE_FILLER.fullmatch(word)]
    return bool(telling) and all(map(_TITLE_WORD.fullmatch, telling))


def _is_part(text: str) -> bool:
    """Whether it names only a piece of a student's work: `Part 2`, `Mean of 5 dice`, `A vs B`."""
    words, known = names.words_in_file_name(text), (_PART_WORD, _PART_FILLER, _TITLE_WORD, _TITLE_FILLER)
    return any(map(_PART_WORD.fullmatch, words)) and all(any(each.fullmatch(word) for each in known) for word in words)


def student_folder(file: PurePath) -> str | None:
    """The folder that Teams or Moodle made for the student, if the file is in one."""
    if _version(file):
        return file.parts[-4]
    for folder, inside in pairwise(file.parts[:-2]):
        if folder.casefold() in (_TEAMS_DRAFTS, _TEAMS_SUBMITTED):
            return inside
    return next((folder for folder in file.parts[:-1] if sender(folder)), None)


def latest_versions(files: Sequence[AnyPath]) -> list[AnyPath]:
    """Without the files that a student has since handed in again. Teams keeps every attempt."""
    latest: dict[PurePath, int] = {}
    for file in files:
        latest[file.parent.parent] = max(latest.get(file.parent.parent, 0), _version(file))
    return [file for file in files if _version(file) in (0, latest[file.parent.parent])]


def _version(file: PurePath) -> int:
    """The 2 of `Student/Assignment/Version 2/file`, or else 0."""
    found = _TEAMS_VERSION.fullmatch(file.parent.name) if len(file.parts) >= 4 else None
    return int(found[1]) if found else 0
