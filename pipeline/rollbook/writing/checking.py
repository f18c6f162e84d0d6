"""Mark filled worksheets, and keep the marks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rollbook.classes import lookup, marks
from rollbook.classes.hand_ins import hand_ins
from rollbook.context import Context
from rollbook.errors import DataError, Problem, RollbookError, UsageError
from rollbook.marking.answers.workbook import Entry, read_entries
from rollbook.marking.markbook import Markbook
from rollbook.marking.marks import GRADEBOOK, Marks
from rollbook.marking.script import Script, counts_were_changed, digest_of, mark_answers
from rollbook.marking.sheet.numbering import Wording
from rollbook.marking.sheet.worksheet import CODE
from rollbook.render.values import printable
from rollbook.store import worksheets
from rollbook.writing.gradebooks import write_marks
from rollbook.writing.handouts import Printing
from rollbook.writing.output import OutputFolder
from rollbook.writing.worksheets import owner_of, worksheet_of

NOT_WORKBOOKS = (".csv", ".tsv", ".txt")


def check_worksheets(
    context: Context, paths: Sequence[str | Path], out: Path, *, formats: Sequence[str] = ("html",), paper: str = "a4"
) -> Marks:
    printing = Printing.of(formats, paper)
    if not paths:
        raise UsageError("Name the filled worksheets, or a folder that holds them.")
    warnings: list[str] = []
    files = [
        each
        for each in hand_ins(paths, notify=warnings.append)
        if not (each.author and each.path.suffix.lower() in NOT_WORKBOOKS)
    ]
    scripts, failures = [], []
    for done, hand_in in enumerate(files, 1):
        context.progress(f"Marking worksheet {done:,} of {len(files):,}")
        try:
            with hand_in.opened() as file:
                entries = read_entries(file)
            if GRADEBOOK not in entries:
                scripts.append(_mark(context, hand_in.path, entries))
        except DataError as error:
            failures.append(str(error))
    if not scripts:
        raise RollbookError("\n".join(failures) or f"There are no worksheets in {', '.join(map(str, paths))}.")
    with OutputFolder(out):  # a folder that cannot be made stops the run before any mark changes
        markbooks, changes = _keep(context, scripts, alone=len(files) == 1 and not files[0].author)
    written = write_marks(context, markbooks, out, printing, {script.topic for script in scripts})
    return replace(written, failures=(*failures, *written.failures), warnings=(*warnings, *changes, *written.warnings))


def _keep(context: Context, scripts: Sequence[Script], *, alone: bool) -> tuple[list[Markbook], list[str]]:
    by_class, markbooks, warnings = defaultdict(list), [], []
    with context.database.changing() as connection:
        for script in scripts:  # a student may have been merged or erased while the files were read
            if not (stored := worksheets.get(connection, script.owner.code)):
                raise RollbookError(f"The student of {script.file} was just erased. Nothing was kept, so check again.")
            owner = owner_of(connection, script.owner.code, stored.student_id)
            by_class[owner.classroom].append(replace(script, owner=owner))
        for name in sorted(by_class):
            classroom = lookup.find_classroom(connection, name)
            warnings += marks.keep(connection, classroom, by_class[name], alone=alone)
            markbooks.append(marks.markbook(connection, classroom))
    return markbooks, warnings


def _mark(context: Context, file: Path, entries: Mapping[str, Entry]) -> Script:
    copy_over = "Copy the answers into the student's own sheet from `rollbook worksheet`."
    if CODE not in entries:
        what = "This is not one of Rollbook's worksheets, or its code or the names of its cells were lost."
        raise DataError([Problem(what, copy_over, str(file))])
    code = entries[CODE].text.upper()
    if len(code) != worksheets.CODE_LENGTH:
        what = "The worksheet's code is not in its box at the bottom, so its answers may have moved too."
        raise DataError([Problem(what, copy_over, str(file))])
    with context.database.reading() as connection:
        stored = worksheets.get(connection, code)
        if stored is None:
            what = f"{context.database} has no worksheet with the code {code}."
            mend = "Pass the --db that made it, and check that the code at the bottom matches the one at the top."
            raise DataError([Problem(what, mend, str(file))])
        owner = owner_of(connection, code, stored.student_id)
    sheet = worksheet_of(stored)
    paper = sheet.paper
    answers = mark_answers(paper, Wording(**stored.wording or {}), entries)
    changed = counts_were_changed(paper, entries)
    return Script(owner, sheet.topic, printable(file.name), answers, changed, digest_of(answers, changed))
