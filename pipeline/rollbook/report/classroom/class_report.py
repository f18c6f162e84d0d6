"""The report on a class's pooled trials. Its sections are in the template `classroom/report.txt`.

A decay, and a lab of several parts, get that lab's own report on the pool, and then `classroom/members.txt`.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import mode
from string import ascii_lowercase
from typing import Any

from rollbook.analysis.decay import DecayAnalysis
from rollbook.analysis.methods.binomial import ALPHA, usual_range
from rollbook.analysis.session import AnyAnalysis, SessionAnalysis
from rollbook.analysis.spread import spread_of
from rollbook.analysis.study import Analysis
from rollbook.document import Document
from rollbook.report.classroom import everyone, figures
from rollbook.report.classroom.privacy import as_tally, in_unrevealing_order
from rollbook.report.classroom.work import works_of
from rollbook.report.decay import decay_report
from rollbook.report.dice_words import dice_name
from rollbook.report.facts import session_facts, word_facts
from rollbook.report.figures.statistics import checks_table, power_table
from rollbook.report.lab import figures_of, report_blocks
from rollbook.report.options import Pool, ReportOptions
from rollbook.report.own_words import OwnWords
from rollbook.report.parts import parts_report
from rollbook.report.prose import Figures, Prose
from rollbook.report.title import titled
from rollbook.report.wording import capital


def has_class_report(study: Analysis[Any]) -> bool:
    return any(each.pooled for each in study.parts or [study])


def class_reports(
    study: Analysis[Any], classroom: str | None, options: ReportOptions, twins: int = 0
) -> tuple[Document, Document]:
    """The report with names, and the one without. Neither lists the rolls, which would show each student's.

    `twins` counts the students who have the same trials as another, and are not partners.
    """
    write = _of_parts if study.parts else _of_decay if isinstance(study.pooled, DecayAnalysis) else _of_trials
    caution = Prose(options.templates, options.level, {}, twins=twins).blocks("classroom/twins.txt") if twins else []
    named, nameless = (
        replace(each, blocks=[*caution, *each.blocks])
        for each in write(study, classroom, replace(options, own_words=OwnWords()))
    )
    return named, nameless


def _of_trials(study: Analysis, classroom: str | None, options: ReportOptions) -> tuple[Document, Document]:
    pooled = study.whole
    tallied = replace(pooled, session=replace(pooled.session, rolls=as_tally(pooled.session.rolls)))
    spread = spread_of(in_unrevealing_order(study.members), pooled)
    facts = session_facts(pooled) | _of_members(study, study.members)
    terms, who = facts["terms"], facts["who"]
    nameless: Figures = {
        **figures_of(tallied, options.level),
        "tests": partial(checks_table, pooled),
        "power": partial(power_table, pooled),
        "shares": partial(figures.shares_chart, spread.watched, mode(facts["sizes"]), terms, who),
        "spread": partial(figures.spread_table, spread, terms, who),
        "pooled_share": partial(figures.pooled_share_chart, spread, terms, who),
        "gap": partial(figures.gap_chart, spread, terms, who),
    }
    students = partial(figures.students_table, study.members, spread, terms, options.level)
    facts |= {
        "spread": spread,
        "replay": study.class_replay if pooled.game else None,
        "can_show_bias": figures.can_show_bias(study.members),
    }
    lab, dice = pooled.lab, pooled.session.dice
    subject = f"Rolling {dice}" if dice_name(dice) == str(dice) else capital(dice_name(dice))
    if lab:
        subject = f"{lab.title} ({dice.title})" if lab.parts else lab.title

    def report(available: Figures) -> Document:
        names = {"names": "students" in available}
        blocks = report_blocks("classroom/report.txt", tallied, options, available, facts | names)
        document = titled("", blocks, pooled.session, lab, Pool(classroom, len(study.members)))
        return replace(document, title=f"{subject}: the class report")

    return report({**nameless, "students": students}), report(nameless)


def _of_decay(
    study: Analysis[DecayAnalysis], classroom: str | None, options: ReportOptions
) -> tuple[Document, Document]:
    pooled, members = study.whole, study.members
    half_lives = [each.half_life for each in members if each.half_life is not None]
    facts = _of_members(study, members)
    facts["half_lives"] = half_lives
    shown: Figures = {
        "half_lives": partial(everyone.half_lives_chart, half_lives, pooled.dice.half_life, facts["who"]),
        "students": partial(everyone.runs_table, members),
    }
    document = decay_report(pooled, options, pool=Pool(classroom, facts["people"]))
    return _with_members(document, [study], options, shown, facts)


def _of_parts(study: Analysis, classroom: str | None, options: ReportOptions) -> tuple[Document, Document]:
    wholes = [part.whole for part in study.parts]
    facts = _of_members(study, [each for part in study.parts for each in _counted(part)])
    facts["half_lives"] = ()
    # Partners share their trials, but each has a row.
    works = works_of([each for part in study.parts for each in part.sessions])
    document = parts_report(wholes, options, pool=Pool(classroom, facts["people"]))
    shown: Figures = {"students": partial(everyone.parts_table, works, wholes)}
    return _with_members(document, study.parts, options, shown, facts)


def _with_members(
    document: Document, pools: Sequence[Analysis[Any]], options: ReportOptions, shown: Figures, facts: dict[str, Any]
) -> tuple[Document, Document]:
    first = pools[0].whole
    sizes = [(each.whole.dice.title, [one.n for one in _counted(each)], each.whole.dice.trials) for each in pools]
    # Its figures are numbered on from the report's, of which 2a and 2b are one.
    taken = list({getattr(block, "label", "").rstrip(ascii_lowercase) for block in document.blocks} - {""})

    def report(*, names: bool) -> Document:
        prose = Prose(
            options.templates, options.level, shown, first=taken, **word_facts(first.dice, first.lab), **facts
        )
        ending = prose.blocks("classroom/members.txt", names=names, pools=sizes)
        return replace(document, blocks=[*document.blocks, *ending])

    return report(names=True), report(names=False)


def _counted(part: Analysis[Any]) -> Sequence[SessionAnalysis]:
    return part.members or [part.whole]


def _of_members(study: Analysis[Any], members: Sequence[AnyAnalysis]) -> dict[str, Any]:
    works, pooled = works_of(members), {each.session.dice for each in members}
    students = {work[0].session.student_id or work[0].session.student for work in works} - {None}
    of_these_dice = sum(each.session.dice in pooled for each in study.sessions)
    return {
        "who": "student" if len(students) == len(works) else "session",
        "people": len(students) or len(works),
        "sizes": [each.n for each in members],
        "other_dice": len(study.sessions) - of_these_dice,
        "shared_by_partners": of_these_dice - len(members),
        "unusual": sum(each.unusual for each in members),
        "beyond_luck": sum(everyone.is_beyond_luck(each, members) for each in members),
        "most_unusual": int(usual_range(len(members), ALPHA)[1]),
        "virtual": sum(
            any(run.origin == "virtual" or run.seed is not None for run in each.session.runs or [each.session])
            for each in members
        ),
    }
