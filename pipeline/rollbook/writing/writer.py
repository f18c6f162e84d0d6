"""Writes the reports that suit an analysis: one session's, a lab's parts, a comparison of dice, or a whole class's."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from rollbook.analysis.session import AnyAnalysis
from rollbook.analysis.study import Analysis
from rollbook.document import Document
from rollbook.labs.lab import Lab
from rollbook.render.formats import checked_formats, render
from rollbook.report.classroom.figures import can_show_bias
from rollbook.report.lab import lab_report
from rollbook.report.prose import Prose
from rollbook.workers import Team
from rollbook.writing.head_start import report_workers
from rollbook.writing.output import OutputFolder, explained
from rollbook.writing.plan import WriteOptions, Written, owner_of, session_stem
from rollbook.writing.twins import twin_warnings

__all__ = ["WriteOptions", "Written", "write_documents", "write_reports"]


def write_reports(
    analysis: Analysis[Any],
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
    twins = twin_warnings(analysis)
    written = write_documents(_documents(analysis, options, twins), out, options, progress)
    return replace(written, failures=tuple(reason for _, reason in analysis.left_out), notes=(*twins, *written.notes))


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


def _documents(
    analysis: Analysis[Any], options: WriteOptions, twins: tuple[str, ...]
) -> Iterable[tuple[Document, str, str]]:
    def cautioned(document: Document, stem: str, owner: str) -> tuple[Document, str, str]:
        if not twins:
            return document, stem, owner
        caution = Prose(options.report.templates, options.report.level, {}, twins=twins).blocks("lab/twins.txt")
        return replace(document, blocks=[*caution, *document.blocks]), stem, owner

    sessions = [each.session for each in analysis.sessions]
    log = sessions[0].source if len({session.source for session in sessions}) == 1 else None
    if analysis.parts:
        yield cautioned(*_of_parts(analysis, options, log))
        in_parts = {each for part in analysis.parts for each in part.sessions}
        yield from (_of_one(each, options) for each in analysis.sessions if each not in in_parts)
        return
    if log and analysis.pooled and _has_own_question(analysis.lab):
        yield cautioned(*_of_runs(analysis, options, log))
        if len(analysis.members) == len(sessions) and not can_show_bias(analysis.members):
            return
    if len(sessions) > 1:
        from rollbook.report.comparison import comparison_report

        stem = f"{Path(log).stem}-comparison" if log else "comparison"
        yield cautioned(comparison_report(analysis, options.report), stem, owner_of(*sessions))
        if log:
            return  # the dice of one log make one experiment
    yield from (_of_one(each, options) for each in analysis.sessions)


def _of_one(each: AnyAnalysis, options: WriteOptions) -> tuple[Document, str, str]:
    return lab_report(each, options.report_for(each.session)), session_stem(each.session), owner_of(each.session)


def _has_own_question(lab: Lab | None) -> bool:
    """Whether a die is fair is asked of each one alone, and a pool would hide the answer."""
    return lab is not None and lab.stored != "fair-die"


def _of_runs(analysis: Analysis[AnyAnalysis], options: WriteOptions, log: str) -> tuple[Document, str, str]:
    """The runs of a lab in one log, as one experiment."""
    runs = [each.session for each in analysis.members]
    first = next((run for run in runs if run.student), runs[0])
    session = replace(
        analysis.whole.session,
        name=Path(log).stem,
        source=log,
        student=first.student,
        student_id=first.student_id,
        recorded_at=first.recorded_at,
        warnings=tuple(dict.fromkeys(warning for run in runs for warning in run.warnings)),
        runs=tuple(runs),
    )
    document = lab_report(replace(analysis.whole, session=session), options.report_for(first))
    return document, session_stem(session), owner_of(*runs)


def _of_parts(analysis: Analysis, options: WriteOptions, log: str | None) -> tuple[Document, str, str]:
    """Several sessions of one part are pooled, and stay that student's."""
    from rollbook.report.parts import parts_report

    sessions = [each.session for part in analysis.parts for each in part.sessions]
    first = next((session for session in sessions if session.student), sessions[0])
    name = Path(log).stem if log else analysis.lab.title if analysis.lab else first.name
    whose: dict[str, Any] = {"name": name, "student": first.student, "student_id": first.student_id}
    parts = [replace(part.whole, session=replace(part.whole.session, **whose)) for part in analysis.parts]
    return parts_report(parts, options.report_for(first)), session_stem(parts[0].session), owner_of(*sessions)
