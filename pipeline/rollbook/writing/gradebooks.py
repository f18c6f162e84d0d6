"""Write the gradebook and the feedback from the marks that are kept."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from rollbook.classes import lookup, marks, names
from rollbook.context import Context
from rollbook.errors import RollbookError
from rollbook.marking.feedback import feedback
from rollbook.marking.markbook import Markbook
from rollbook.marking.marks import Marks
from rollbook.marking.script import Script
from rollbook.report.wording import listed
from rollbook.writing.handouts import Handout, Printing, file_stems, write_handouts
from rollbook.writing.output import FileInUseError, OutputFolder, safe_stem


def write_gradebook(
    context: Context,
    classroom: str,
    out: Path,
    *,
    formats: Sequence[str] = ("html",),
    paper: str = "a4",
    pseudonyms: bool = False,
) -> Marks:
    printing = Printing.of(formats, paper)
    with context.database.reading() as connection:
        markbook = marks.markbook(connection, lookup.find_classroom(connection, classroom))
    if not markbook.scripts:
        raise RollbookError(f'"{markbook.classroom}" has no marks yet. Mark its worksheets with `rollbook check`.')
    return write_marks(context, [markbook], out, None if pseudonyms else printing)


def write_marks(
    context: Context, markbooks: Sequence[Markbook], out: Path, printing: Printing | None, topics: Collection[str] = ()
) -> Marks:
    """With no `printing`, write a gradebook under pseudonyms and no feedback.

    The files cover every topic. What is returned has a student's other topics only if they have none of `topics`.
    """
    from rollbook.marking import gradebook

    markbooks = [each if printing else each.with_pseudonyms() for each in markbooks]
    rows, scripts = [row for each in markbooks for row in each.rows()], [s for each in markbooks for s in each.scripts]
    classes = ", ".join(each.classroom for each in markbooks)
    title = f"{classes} gradebook" + ("" if printing else " with pseudonyms")
    contents = {".xlsx": gradebook.to_xlsx(rows, scripts, with_answers=bool(printing)), ".csv": gradebook.to_csv(rows)}
    paths, failures = [], []
    with OutputFolder(out) as top:
        for suffix, content in contents.items():
            try:
                paths.append(top.write(title, suffix, content, owner=title))
            except FileInUseError as error:
                failures.append(str(error))
    notes = top.notes
    if printing:
        packet = (out, f"{classes} feedback to print")
        pages = write_handouts(context, _feedback(scripts), printing, each_in=out / "feedback", packet=packet)
        paths, failures, notes = [*paths, *pages.paths], [*failures, *pages.failures], [*notes, *pages.notes]
        notes += _stale(out / "feedback", markbooks, pages.paths)
    rows = [row for each in markbooks for row in each.rows(topics)]
    warnings = [f"{row.student} ({row.file}): {row.note}" for row in rows if row.file and row.note]
    for each in markbooks:
        if missing := [names.told_apart(member, each.members) for member in each.awaited(topics)]:
            where = f" in {each.classroom}" if len(markbooks) > 1 else ""
            warnings.append(f"No worksheet was marked{where} for {listed(missing)}.")
    return Marks(tuple(paths), tuple(failures), (*warnings, *notes), rows)


def _stale(folder: Path, markbooks: Sequence[Markbook], written: Sequence[Path]) -> list[str]:
    """Feedback for a student who has since been merged or renamed is not deleted, but must not be handed out."""
    starts, suffixes = tuple(f"{safe_stem(each.classroom)} - " for each in markbooks), {path.suffix for path in written}
    ours = [path for path in sorted(folder.glob("*")) if path.name.startswith(starts) and path.suffix in suffixes]
    old = [f'"{path.name}"' for path in ours if path not in written]
    return [f"Older feedback is still in {folder.name}, and was not written again: {listed(old[:5])}."] if old else []


def _feedback(scripts: Sequence[Script]) -> list[Handout]:
    stems = file_stems([script.owner for script in scripts])
    topics = Counter(student for student, _ in {script.work for script in scripts})
    handouts = []
    for script in scripts:
        student, classroom = script.owner.student_id, script.owner.classroom
        stem = f"{classroom} - {stems[student]}" + (f" - {script.topic}" if topics[student] > 1 else "")
        handouts.append(Handout(feedback(script), stem, f"feedback for {student} in {classroom}"))
    return handouts
