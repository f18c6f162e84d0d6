"""One student's report in every format: the job that workers share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from rollbook.analysis.session import analyze_session
from rollbook.dice import Dice
from rollbook.errors import DataError
from rollbook.render.formats import packet_part
from rollbook.render.paper import A4, Paper
from rollbook.report.classroom.work import Work, report_on
from rollbook.report.options import ReportOptions
from rollbook.rolls import Rolls, RollSession
from rollbook.writing.packets import own_file, packet_formats


@dataclass(frozen=True)
class StudentJob:
    work: Work
    options: ReportOptions
    formats: Sequence[str]
    paper: Paper = A4


@dataclass(frozen=True)
class StudentReport:
    parts: Mapping[str, bytes] = field(default_factory=dict)  # its share of the packet, by format
    files: Mapping[str, bytes] = field(default_factory=dict)  # by format
    problem: str | None = None


def make_student_report(job: StudentJob) -> StudentReport:
    templates = job.options.templates
    try:
        document = report_on(job.work, job.options)
        parts = {format: packet_part(document, format, templates) for format in packet_formats(job.formats)}
        files = {format: own_file(document, format, parts, templates, job.paper) for format in job.formats}
    except (DataError, OSError):
        raise  # a mistake in a template, or a full disk, is everyone's
    except Exception as error:
        return StudentReport(problem=str(error) or type(error).__name__)
    return StudentReport(parts, files)


def warm_up() -> None:
    """Make a report and throw it away, so that libraries and templates are loaded before the first real one."""
    rolls = Rolls.from_faces(Dice.parse("2d6"), np.arange(20) % 6 + 1)
    analysis = analyze_session(RollSession("warm-up", rolls, "virtual"))
    make_student_report(StudentJob([analysis], ReportOptions(), ["html", "xlsx"]))
