"""A class's own words, from a folder with a file for each student."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from rollbook.classes import downloads, lookup
from rollbook.classes.roster import Roster, are_partners
from rollbook.context import Context
from rollbook.errors import DataError, RollbookError
from rollbook.ingest.folder import list_folder
from rollbook.report.own_words import OwnWords, read_own_words
from rollbook.report.wording import listed
from rollbook.store.students import Student

# Not all are readable, but each is surely someone's writing, and gets a refusal that says how to save it.
WRITING = (".txt", ".md", ".docx", ".doc", ".odt", ".rtf", ".pages", ".pdf")


class ClassWords(NamedTuple):
    by_student: Mapping[int | None, OwnWords]
    failures: tuple[str, ...]


def read_class_words(context: Context, folder: Path | None, classroom: str | None) -> ClassWords:
    """A file that cannot be read, or whose student is in doubt, is left out and stops no other."""
    if folder is None:
        return ClassWords({}, ())
    with context.database.reading() as connection:
        roster = Roster(connection, lookup.find_classroom(connection, classroom) if classroom else None)
    files: dict[Student, list[Path]] = defaultdict(list)
    failures = []
    for file in _writing_in(folder):
        students = roster.named_in(file.as_posix())
        if len(students) == 1 or are_partners(students):
            for student in students:
                files[student].append(file)
        else:
            fits = listed(map(roster.describe, students)) if students else "no student"
            failures.append(f"{file}: This name fits {fits}. Put one student's whole name or school id in it.")
    words: dict[int | None, OwnWords] = {}
    for student, (file, *others) in files.items():
        if others:
            both = listed(map(str, [file, *others]))
            failures.append(f"{both} are each named for {roster.describe(student)}. Keep only one in the folder.")
            continue
        try:
            words[student.id] = read_own_words(folder / file)
        except DataError as error:
            failures.append(f"The words of {roster.describe(student)} were left out. {error}")
    return ClassWords(words, tuple(failures))


def _writing_in(folder: Path) -> list[Path]:
    files = [Path(entry.name) for entry in list_folder(folder) if entry.name.suffix.lower() in WRITING]
    if not files:
        raise RollbookError(f"{folder} holds no text files. Give each student's words a file such as Ann Lee.txt.")
    return downloads.latest_versions(files)
