"""The report on a class's pooled rolls. Its sections are in the template `classroom/report.txt`."""

from dataclasses import replace
from datetime import date
from functools import partial

from rollbook.analysis.spread import spread_of
from rollbook.analysis.study import Analysis
from rollbook.document import Document
from rollbook.report.classroom import figures
from rollbook.report.classroom.privacy import as_tally, in_unrevealing_order
from rollbook.report.facts import session_facts
from rollbook.report.figures.statistics import checks_table, power_table
from rollbook.report.lab import figures_of, report_blocks
from rollbook.report.options import ReportOptions
from rollbook.report.prose import Figures
from rollbook.report.terms import Terms
from rollbook.report.wording import written_date


def class_reports(study: Analysis, classroom: str | None, options: ReportOptions) -> tuple[Document, Document]:
    """The report with names, and the one without. Neither lists the rolls, which would show each student's."""
    pooled = study.pooled
    assert pooled is not None
    tallied = replace(pooled, session=replace(pooled.session, rolls=as_tally(pooled.rolls)))
    spread = spread_of(in_unrevealing_order(study.members), pooled)
    students = {each.session.student_id or each.session.student for each in study.members} - {None}
    who = "student" if len(students) == len(study.members) else "session"
    terms = Terms(pooled.dice, pooled.game)
    nameless: Figures = {
        **figures_of(tallied, options.level),
        "tests": partial(checks_table, pooled),
        "power": partial(power_table, pooled),
        "shares": partial(figures.shares_chart, spread.watched, terms, who),
        "spread": partial(figures.spread_table, spread, terms, who),
        "pooled_share": partial(figures.pooled_share_chart, spread, terms, who),
        "gap": partial(figures.gap_chart, spread, who),
    }
    named: Figures = {
        **nameless,
        "students": partial(figures.students_table, study.members, spread, terms, options.level),
    }
    facts = session_facts(pooled) | {
        "who": who,
        "sizes": [each.n for each in study.members],
        "spread": spread,
        "replay": study.class_replay if pooled.game else None,
        "other_dice": sum(each.dice != pooled.dice for each in study.sessions),
        "shared_by_partners": sum(each.dice == pooled.dice for each in study.sessions) - len(study.members),
        "virtual": sum(
            any(run.origin == "virtual" or run.seed is not None for run in each.session.runs or [each.session])
            for each in study.members
        ),
    }
    title = f"{pooled.game.title if pooled.game else f'Rolling {pooled.dice}'}: the class report"
    byline = [line for line in (classroom, f"Written {written_date(date.today())}") if line]

    def report(available: Figures) -> Document:
        names = {"names": "students" in available}
        return Document(
            title, report_blocks("classroom/report.txt", tallied, options, available, facts | names), byline
        )

    return report(named), report(nameless)
