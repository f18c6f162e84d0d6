"""A student's work: the sessions that make one report."""

from collections.abc import Hashable, Sequence
from typing import cast

from rollbook.analysis.session import AnyAnalysis, SessionAnalysis
from rollbook.document import Document
from rollbook.report.lab import lab_report
from rollbook.report.options import ReportOptions
from rollbook.report.parts import parts_report

Work = Sequence[AnyAnalysis]  # one session, or one for each part of a lab that was done


def has_parts(analysis: AnyAnalysis) -> bool:
    return bool(analysis.lab and analysis.lab.parts)


def works_of(sessions: Sequence[AnyAnalysis]) -> list[Work]:
    """The parts of one lab go together if they are one student's or, with no student, from one file."""
    works: list[list[AnyAnalysis]] = []
    by_owner: dict[Hashable, list[list[AnyAnalysis]]] = {}
    for each in sessions:
        session = each.session
        owner = session.student_id or session.student or ("file", session.source), each.lab and each.lab.stored
        theirs = by_owner.setdefault(owner, []) if has_parts(each) else []
        if work := next((work for work in theirs if all(part.session.dice != session.dice for part in work)), None):
            work.append(each)
        else:
            works.append([each])
            theirs.append(works[-1])
    return list(works)


def report_on(work: Work, options: ReportOptions) -> Document:
    if has_parts(work[0]):
        return parts_report(cast(Sequence[SessionAnalysis], work), options)
    return lab_report(work[0], options)
