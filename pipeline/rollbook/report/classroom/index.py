"""The teacher's index: what needs attention, and a link to every report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import PurePosixPath

from rollbook.analysis.decay import DecayAnalysis
from rollbook.analysis.frames import frame
from rollbook.analysis.parts import across_parts
from rollbook.analysis.session import AnyAnalysis, SessionAnalysis
from rollbook.analysis.study import Analysis
from rollbook.document import Column, Document, Link, Number, Row, Table, Value
from rollbook.report.classroom.figures import can_show_bias
from rollbook.report.classroom.hand_ins import HandIns
from rollbook.report.classroom.work import Work, has_parts, works_of
from rollbook.report.facts import question_of
from rollbook.report.options import ReportOptions
from rollbook.report.prose import Figures, Prose
from rollbook.report.terms import Terms, claim_sentence
from rollbook.report.wording import capital, written_date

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
    work: Work
    files: Sequence[str]  # relative to the index


def teacher_index(
    study: Analysis[AnyAnalysis],
    classroom: str | None,
    rows: Sequence[IndexRow],
    class_files: Mapping[str, Sequence[str]],
    hand_ins: HandIns,
    options: ReportOptions,
) -> Document:
    questions = list({tuple(each for part in work for each in _hypotheses(part)) for work in works_of(study.sessions)})
    lab, usual = study.lab, (study.parts[0] if study.parts else study).whole.dice
    in_parts = bool(lab and lab.parts)
    is_one_word = len({each.trial for each in lab.all_dice}) == 1 if lab else True
    trial, trials = (usual.trial, usual.trials) if is_one_word else ("trial", "trials")
    shared = questions[0] if len(questions) == 1 else None
    figures: Figures = {
        "class_files": partial(_class_files, class_files),
        "students": partial(_students, rows, shared, trials, Terms(usual, lab)),
    }
    prose = Prose(
        options.templates,
        options.level,
        figures,
        study=study,
        hand_ins=hand_ins,
        warnings=study.cautions,
        shared=shared,
        question=lab.question if lab and in_parts else question_of(lab),
        has_parts=in_parts,
        is_repeated=usual.step is not None,
        trial=trial,
        trials=trials,
    )
    title = f"{classroom}: lab reports" if classroom else "Lab reports"
    return Document(title, prose.blocks("classroom/index.txt"), ["For the teacher", written_date(date.today())])


def _class_files(files: Mapping[str, Sequence[str]]) -> Table:
    suffixes = _suffixes(list(files.values()))
    rows = [Row([CLASS_FILES.get(kind, f"The {kind}"), *_links(paths, suffixes)]) for kind, paths in files.items()]
    return Table([Column("")] * (1 + len(suffixes)), rows)


def _hypotheses(analysis: AnyAnalysis) -> tuple[str, ...]:
    """None for a report that asks about winnings. A decay or a lab's part has only the student's own."""
    asks_more = has_parts(analysis) or isinstance(analysis, DecayAnalysis)
    if (asks_more and not analysis.has_own_claims) or (
        isinstance(analysis, SessionAnalysis) and analysis.is_about_winnings
    ):
        return ()
    part = f" ({analysis.dice.title})" if has_parts(analysis) else ""
    return tuple(claim_sentence(str(claim), analysis.session.dice, analysis.lab) + part for claim, _ in analysis.claims)


def _made(work: Work) -> Value:
    lab, made = work[0].lab, {each.session.dice: each.n for each in work}
    return " + ".join(f"{made.get(dice, 0):,}" for dice in lab.all_dice) if lab and lab.parts else work[0].n


def _half_life(analysis: AnyAnalysis) -> Value:
    return (
        Number(analysis.half_life, 2) if isinstance(analysis, DecayAnalysis) and analysis.half_life is not None else ""
    )


def _students(rows: Sequence[IndexRow], shared: tuple[str, ...] | None, trials: str, terms: Terms) -> Table:
    """`shared` holds the hypotheses if everyone has the same."""
    suffixes = _suffixes([row.files for row in rows])
    headings = ["Student", capital(trials), "Dice", "Half-life", "Hypothesis", "Hypothesis is", "Sign of bias"]
    students = frame(
        [
            {
                "Student": row.name,
                capital(trials): _made(row.work),
                "Dice": "the lab's" if has_parts(row.work[0]) else str(row.work[0].dice),
                "Half-life": _half_life(row.work[0]),
                "Hypothesis": "; ".join(asked for part in row.work for asked in _hypotheses(part)),
                "Hypothesis is": "; ".join(
                    DATA_VERDICTS[each.data] for part in row.work if _hypotheses(part) for each in part.hypotheses
                ),
                "Sign of bias": "yes" if (across_parts(row.work) or row.work[0]).unusual else "no",
            }
            for row in rows
        ],
        headings,
    ).reset_index()
    parts = [part for row in rows for part in row.work]
    asks_only_fairness = not any(each.row for part in parts for each in part.hypotheses)
    needless = {
        "Dice": students["Dice"].nunique() == 1,
        "Half-life": terms.dice.shape != "decay",
        "Hypothesis": shared is not None,
        "Hypothesis is": shared == () or (not can_show_bias(parts) and asks_only_fairness),
        "Sign of bias": not can_show_bias(parts),
    }
    notes = {
        "Hypothesis is": f"Each hypothesis is judged by that student's {trials} alone, not by theory.",
        "Sign of bias": f"{capital(terms.fair_ones)} show a sign of bias for up to 1 student in 20, by luck. "
        "It says nothing about the student.",
    }
    students = students.drop(columns=[heading for heading, is_needless in needless.items() if is_needless])
    return Table(
        [*map(Column, students.columns), *(Column(PROGRAMS[suffix]) for suffix in suffixes)],
        [
            Row([*cells, *_links(row.files, suffixes)])
            for cells, row in zip(students.to_numpy().tolist(), rows, strict=True)
        ],
        note=" ".join(note for heading, note in notes.items() if not needless[heading]),
    )


def _suffixes(files: Sequence[Sequence[str]]) -> list[str]:
    found = {PurePosixPath(path).suffix for paths in files for path in paths}
    return [suffix for suffix in PROGRAMS if suffix in found]


def _links(paths: Sequence[str], suffixes: Sequence[str]) -> list[Link | None]:
    by_suffix = {PurePosixPath(path).suffix: path for path in paths}
    return [Link(PROGRAMS[suffix], by_suffix[suffix]) if suffix in by_suffix else None for suffix in suffixes]
