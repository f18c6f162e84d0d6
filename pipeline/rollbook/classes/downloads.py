"""What the names in a school system's download of hand-ins say about who handed them in."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from rollbook.classes import names

AnyPath = TypeVar("AnyPath", bound=PurePath)

_SENDERS = [
    re.compile(r"(?P<name>.+?) (?P<number>\d+) assignsubmission\b"),  # Moodle
    # Canvas: the name in small letters as one word, the student's number, then the file's.
    re.compile(r"(?P<name>[^\W\dA-Z]+(?:-[^\W\dA-Z]+)*) (?:LATE |late )?(?P<number>\d{3,}) \d{5,} "),
]
_TITLE_WORD = re.compile(
    r"dice|die|rolls?|rolling|labs?|logs?|craps|street|chicago|probability|statistics|experiment|data|results|tally"
    r"|sheet|spreadsheet|worksheet|homework|assignment|project|activity|report|template|maths?|unit|copy|final|\d*d\d+"
)
_TITLE_FILLER = re.compile(r"\d+|the|my|of|and|with|two")
_TEAMS_VERSION = re.compile(r"Version (\d{1,4})")


class Sender(NamedTuple):
    name: str
    number: str


def sender(file_name: str) -> Sender | None:
    """The student whom Canvas or Moodle put at the start of a file's or a folder's name."""
    spaced = file_name.replace("_", " ")
    found = next(filter(None, (pattern.match(spaced) for pattern in _SENDERS)), None)
    return Sender(found["name"], found["number"]) if found else None


def without_title(file_name: str) -> str:
    """`Ann Lee`, from Google Classroom's `Ann Lee - Dice lab`.

    A part goes only if every word of it is a title's. Cutting at the dash alone would make one student of
    `Fun with cubes - Ann` and `Fun with cubes - Ben`.
    """
    rest = [part for part in re.split(" [-\u2013] ", file_name) if not _is_title(part)]
    return rest[0] if len(rest) == 1 and len(rest[0].split()) > 1 else file_name


def _is_title(text: str) -> bool:
    telling = [word for word in names.words(text) if not _TITLE_FILLER.fullmatch(word)]
    return bool(telling) and all(map(_TITLE_WORD.fullmatch, telling))


def student_folder(file: PurePath) -> str | None:
    """The folder that Teams or Moodle made for the student, if the file is in one."""
    if _version(file):
        return file.parts[-4]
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
