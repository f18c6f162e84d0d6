"""Mark filled worksheets, and write the feedback and the gradebook."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rollbook.classes import downloads, lookup, names
from rollbook.context import Context
from rollbook.errors import DataError, Problem, RollbookError, UsageError
from rollbook.ingest.folder import find_logs
from rollbook.marking import gradebook
from rollbook.marking.answers.workbook import Entry, read_entries
from rollbook.marking.feedback import feedback
from rollbook.marking.marks import GradebookRow, Marks
from rollbook.marking.script import Script, mark_worksheet
from rollbook.marking.sheet.worksheet import CODE
from rollbook.render.formats import render
from rollbook.render.html import packet
from rollbook.report.wording import listed
from rollbook.store import students, worksheets
from rollbook.writing.output import FileInUseError, OutputFolder
from rollbook.writing.plan import Written
from rollbook.writing.worksheets import file_stems, open_worksheet

NOT_WORKBOOKS = (".csv", ".tsv", ".txt")
NOT_HANDED_IN = "No worksheet was marked."


def check_worksheets(context: Context, paths: Sequence[str | Path], out: Path) -> Marks:
    if not paths:
        raise UsageError("Name the filled worksheets, or a folder that holds them.")
    files = list({file.resolve(): file for path in paths for file in _workbooks(Path(path))}.values())
    scripts, failures = [], []
    for done, file in enumerate(files, 1):
        context.progress(f"Marking worksheet {done:,} of {len(files):,}")
        try:
            entries = read_entries(file)
            if gradebook.NAME not in entries:
                scripts.append(_mark(context, file, entries))
        except DataError as error:
            failures.append(str(error))
    if not scripts:
        raise RollbookError("\n".join(failures) or f"There are no worksheets in {', '.join(map(str, paths))}.")

    rows = gradebook.gradebook_rows(scripts)
    warnings = [f"{row.student} ({row.file}): {row.note}" for row in rows if row.note]
    if missing := _missing(context, scripts):
        warnings.append(
            f"No worksheet was marked for {listed(_with_id_if_shared(row, [*rows, *missing]) for row in missing)}."
        )
    rows = sorted([*rows, *missing], key=lambda row: (row.classroom, names.words(row.student)))
    written = _write(scripts, rows, out)
    return Marks(written.paths, (*failures, *written.failures), (*warnings, *written.notes), rows)


def _workbooks(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield from (
            file for file in downloads.latest_versions(find_logs(path)) if file.suffix.lower() not in NOT_WORKBOOKS
        )
    else:
        yield path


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
        worksheet = open_worksheet(connection, code, stored)
    return mark_worksheet(worksheet, file, entries)


def _missing(context: Context, scripts: Sequence[Script]) -> list[GradebookRow]:
    marked = {script.owner.student_id for script in scripts}
    with context.database.reading() as connection:
        return [
            GradebookRow(student.name, student.school_id, classroom, note=NOT_HANDED_IN)
            for classroom in _classrooms(scripts)
            for student in students.of_class(connection, lookup.find_classroom(connection, classroom).id)
            if student.id not in marked
        ]


def _with_id_if_shared(row: GradebookRow, rows: Sequence[GradebookRow]) -> str:
    shared = any(other.student == row.student and other.school_id != row.school_id for other in rows)
    return f"{row.student} ({row.school_id})" if shared and row.school_id else row.student


def _classrooms(scripts: Sequence[Script]) -> list[str]:
    return sorted({script.owner.classroom for script in scripts})


def _write(scripts: Sequence[Script], rows: Sequence[GradebookRow], out: Path) -> Written:
    classes = ", ".join(_classrooms(scripts))
    stems, title = file_stems([script.owner for script in scripts]), f"{classes} gradebook"
    in_order = sorted(scripts, key=lambda script: (script.owner.classroom, names.words(script.owner.student)))
    documents, to_print = [feedback(script) for script in in_order], f"{classes} feedback to print"
    paths, failures = [], []
    with OutputFolder(out) as top, OutputFolder(out / "feedback") as pages:
        files = [
            (top, title, ".xlsx", gradebook.to_xlsx(rows, scripts), title),
            (top, title, ".csv", gradebook.to_csv(rows), title),
            (top, to_print, ".html", packet(documents, to_print, None), to_print),
        ]
        for script, document in zip(in_order, documents, strict=True):
            student, classroom = script.owner.student_id, script.owner.classroom
            page = render(document, "html", None)
            files.append(
                (pages, f"{classroom} - {stems[student]}", ".html", page, f"feedback for {student} in {classroom}")
            )
        for folder, stem, suffix, content, owner in files:
            try:
                paths.append(folder.write(stem, suffix, content, owner=owner))
            except FileInUseError as error:
                failures.append(str(error))
    return Written(tuple(paths), tuple(failures), (*top.notes, *pages.notes))
