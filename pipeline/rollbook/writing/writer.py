"""Writes the reports that suit an analysis: one session's, a comparison of dice, or a whole class's."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from rollbook.analysis.study import Analysis
from rollbook.document import Document
from rollbook.render.formats import checked_formats, render
from rollbook.report.lab import lab_report
from rollbook.workers import Team
from rollbook.writing.head_start import report_workers
from rollbook.writing.output import OutputFolder, explained
from rollbook.writing.plan import WriteOptions, Written, owner_of, session_stem

__all__ = ["WriteOptions", "Written", "write_documents", "write_reports"]


def write_reports(
    analysis: Analysis,
    out: Path,
    options: WriteOptions,
    progress: Callable[[str], None],
    workers: Team | None = None,
) -> Written:
    sessions = [*(each.session for each in analysis.sessions), *(session for session, _ in analysis.left_out)]
    students = {session.student_id or session.student for session in sessions} - {None}
    if options.classroom or len(students) > 1:
        from rollbook.writing.whole_class import write_class

        with nullcontext(workers) if workers else report_workers() as team:
            return write_class(
                analysis, out, replace(options, formats=checked_formats(options.formats)), progress, team
            )
    written = write_documents(_documents(analysis, options), out, options, progress)
    return replace(written, failures=tuple(reason for _, reason in analysis.left_out))


def write_documents(
    documents: Iterable[tuple[Document, str, str]], out: Path, options: WriteOptions, progress: Callable[[str], None]
) -> Written:
    """Each document, given with its file's stem and owner, in every format."""
    formats, paths = checked_formats(options.formats), []
    with OutputFolder(out) as folder:
        for document, stem, owner in documents:
            for format in formats:
                progress(f"Writing {stem} as {format}")
                with explained(out):
                    data = render(document, format, options.report.templates, options.paper)
                paths.append(folder.write(stem, f".{format}", data, owner=owner))
    return Written(tuple(paths), notes=tuple(folder.notes))


def _documents(analysis: Analysis, options: WriteOptions) -> Iterable[tuple[Document, str, str]]:
    sessions = [each.session for each in analysis.sessions]
    log = sessions[0].source if len({session.source for session in sessions}) == 1 else None
    if len(sessions) > 1:
        from rollbook.report.comparison import comparison_report

        stem = f"{Path(log).stem}-comparison" if log else "comparison"
        yield comparison_report(analysis, options.report), stem, owner_of(*sessions)
        if log:
            return  # the dice of one log make one experiment
    for each in analysis.sessions:
        yield lab_report(each, options.report_for(each.session)), session_stem(each.session), owner_of(each.session)
