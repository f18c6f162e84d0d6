"""The teacher's index: what needs attention, and a link to every report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import PurePosixPath

from rollbook.analysis.frames import frame
from rollbook.analysis.session import SessionAnalysis
from rollbook.analysis.study import Analysis
from rollbook.document import Column, Document, Link, Row, Table
from rollbook.report.classroom.hand_ins import HandIns
from rollbook.report.options import ReportOptions
from rollbook.report.prose import Figures, Prose
from rollbook.report.terms import claim_sentence
from rollbook.report.wording import written_date

PROGRAMS = {".html": "Page", ".pdf": "PDF", ".xlsx": "Excel", ".docx": "Word"}
CLASS_FILES = {
    "named": "The class report",
    "nameless": "The class report without names, to project",
    "packet": "The packet: every student's report, to print",
}
DATA_VERDICTS = {
    "support": "supported",
    "against": "not supported",
    "cannot-tell": "not settled",
    "consistent": "possible",
    "unusual": "a poor fit",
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
    questions = list(dict.fromkeys(map(_hypotheses, study.sessions)))
    shared = questions[0] if len(questions) == 1 else None
    figures: Figures = {"class_files": partial(_class_files, class_files), "students": partial(_students, rows, shared)}
    prose = Prose(
        options.templates,
        options.level,
        figures,
        study=study,
        hand_ins=hand_ins,
        warnings=study.cautions,
        shared=shared,
    )
    title = f"{classroom}: lab reports" if classroom else "Lab reports"
    return Document(title, prose.blocks("classroom/index.txt"), ["For the teacher", written_date(date.today())])


def _class_files(files: Mapping[str, Sequence[str]]) -> Table:
    suffixes = _suffixes(list(files.values()))
    rows = [Row([CLASS_FILES.get(kind, f"The {kind}"), *_links(paths, suffixes)]) for kind, paths in files.items()]
    return Table([Column("")] * (1 + len(suffixes)), rows)


def _hypotheses(analysis: SessionAnalysis) -> tuple[str, ...]:
    """No hypothesis for a report that asks about winnings."""
    claims = () if analysis.is_about_winnings else analysis.claims
    return tuple(claim_sentence(str(claim), analysis.dice, analysis.game) for claim, _ in claims)


def _students(rows: Sequence[IndexRow], shared: tuple[str, ...] | None) -> Table:
    """`shared` holds the hypotheses if everyone has the same."""
    suffixes = _suffixes([row.files for row in rows])
    headings = ["Student", "Rolls", "Dice", "Hypothesis", "Hypothesis is", "Sign of bias"]
    students = frame(
        [
            {
                "Student": row.name,
                "Rolls": row.analysis.n,
                "Dice": str(row.analysis.dice),
                "Hypothesis": "; ".join(asked := _hypotheses(row.analysis)),
                "Hypothesis is": "; ".join(DATA_VERDICTS[each.data] for each in row.analysis.hypotheses if asked),
                "Sign of bias": "yes" if row.analysis.fairness.unusual else "no",
            }
            for row in rows
        ],
        headings,
    ).reset_index()
    needless = {
        "Dice": students["Dice"].nunique() == 1,
        "Hypothesis": shared is not None,
        "Hypothesis is": shared == (),
    }
    students = students.drop(columns=[heading for heading, is_needless in needless.items() if is_needless])
    return Table(
        [*map(Column, students.columns), *(Column(PROGRAMS[suffix]) for suffix in suffixes)],
        [
            Row([*cells, *_links(row.files, suffixes)])
            for cells, row in zip(students.to_numpy().tolist(), rows, strict=True)
        ],
        note="Fair dice show a sign of bias for up to 1 student in 20, by luck. It says nothing about the student.",
    )


def _suffixes(files: Sequence[Sequence[str]]) -> list[str]:
    found = {PurePosixPath(path).suffix for paths in files for path in paths}
    return [suffix for suffix in PROGRAMS if suffix in found]


def _links(paths: Sequence[str], suffixes: Sequence[str]) -> list[Link | None]:
    by_suffix = {PurePosixPath(path).suffix: path for path in paths}
    return [Link(PROGRAMS[suffix], by_suffix[suffix]) if suffix in by_suffix else None for suffix in suffixes]
