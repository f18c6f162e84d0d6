"""The teacher's index: what needs attention, and a link to every report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import PurePosixPath

from rollbook.analysis.session import SessionAnalysis
from rollbook.analysis.study import Analysis
from rollbook.document import Column, Document, Link, Row, Table
from rollbook.report.classroom.hand_ins import HandIns
from rollbook.report.options import ReportOptions
from rollbook.report.prose import Figures, Prose
from rollbook.report.wording import written_date

PROGRAMS = {".html": "Page", ".xlsx": "Excel", ".docx": "Word"}
CLASS_FILES = {
    "named": "The class report",
    "nameless": "The class report without names, to project",
    "packet": "The packet: every student's report, to print",
}
DATA_VERDICTS = {
    "support": "support it",
    "against": "point against it",
    "cannot-tell": "cannot tell",
    "consistent": "are consistent",
    "unusual": "are unusual",
}


@dataclass(frozen=True)
class IndexRow:
    name: str
    analysis: SessionAnalysis
    files: Sequence[str]  # relative to the index


def teacher_index(
    study: Analysis,
    classroom: str | None,
    rows: Sequence[IndexRow],
    class_files: Mapping[str, Sequence[str]],
    hand_ins: HandIns,
    options: ReportOptions,
) -> Document:
    figures: Figures = {"class_files": partial(_class_files, class_files), "students": partial(_students, rows)}
    prose = Prose(options.templates, options.level, figures, study=study, hand_ins=hand_ins, warnings=study.cautions)
    title = f"{classroom}: lab reports" if classroom else "Lab reports"
    return Document(title, prose.blocks("classroom/index.txt"), ["For the teacher", written_date(date.today())])


def _class_files(files: Mapping[str, Sequence[str]]) -> Table:
    suffixes = _suffixes(list(files.values()))
    rows = [Row([CLASS_FILES[kind], *_links(paths, suffixes)]) for kind, paths in files.items()]
    return Table([Column("")] * (1 + len(suffixes)), rows)


def _students(rows: Sequence[IndexRow]) -> Table:
    suffixes = _suffixes([row.files for row in rows])
    headings = ["Student", "Rolls", "Dice", "On the hypothesis, the rolls", "Sign of bias"]
    return Table(
        [*map(Column, headings), *(Column(PROGRAMS[suffix]) for suffix in suffixes)],
        [
            Row(
                [
                    row.name,
                    row.analysis.n,
                    str(row.analysis.dice),
                    "; ".join(DATA_VERDICTS[verdict.data] for verdict in row.analysis.hypotheses),
                    "yes" if row.analysis.fairness.unusual else "no",
                    *_links(row.files, suffixes),
                ]
            )
            for row in rows
        ],
        note="Fair dice show a sign of bias for up to 1 student in 20, by luck. It says nothing about the student.",
    )


def _suffixes(files: Sequence[Sequence[str]]) -> list[str]:
    found = {PurePosixPath(path).suffix for paths in files for path in paths}
    return [suffix for suffix in PROGRAMS if suffix in found]


def _links(paths: Sequence[str], suffixes: Sequence[str]) -> list[Link | None]:
    by_suffix = {PurePosixPath(path).suffix: path for path in paths}
    return [Link(PROGRAMS[suffix], by_suffix[suffix]) if suffix in by_suffix else None for suffix in suffixes]
