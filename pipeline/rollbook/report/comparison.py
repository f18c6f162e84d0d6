"""The report that compares several dice, allowing for their number."""

from functools import partial

from rollbook.analysis.comparison import Comparison
from rollbook.analysis.session import SessionAnalysis
from rollbook.analysis.study import Analysis
from rollbook.document import Document
from rollbook.errors import UsageError
from rollbook.report.figures.compared import comparison_table, session_chart
from rollbook.report.options import ReportOptions
from rollbook.report.prose import Figures, Prose
from rollbook.report.terms import Terms

MOST_CHARTED = 6


def comparison_report(analysis: Analysis, options: ReportOptions) -> Document:
    comparison = analysis.comparison
    if comparison is None:
        raise UsageError("A comparison needs at least two sessions.")
    figures: Figures = {
        "comparison": partial(comparison_table, comparison, options.level),
        "session": partial(session_chart, analysis),
    }
    prose = Prose(
        options.templates,
        options.level,
        figures,
        study=analysis,
        comparison=comparison,
        charted=_charted(comparison),
        off_in=lambda each: each.fairness.off if isinstance(each, SessionAnalysis) else (),
        terms_of=lambda each: Terms(each.dice, each.lab),
    )
    blocks = prose.blocks("comparison/report.txt")
    sources = dict.fromkeys(each.session.source for each in analysis.sessions if each.session.source)
    things, *others = {Terms(each.dice, None).things for each in analysis.sessions}
    return Document(
        f"Are these {'dice' if others else things} fair? A comparison",
        blocks,
        list(sources) if len(sources) == 1 else [],
    )


def _charted(comparison: Comparison) -> list[int]:
    """The unusual sessions, most unusual first; with none, the one that comes nearest."""
    rows = comparison.rows
    ranked = sorted(range(len(rows)), key=lambda index: (rows[index].p_value, -(rows[index].chi_square or 0)))
    return ranked[: min(max(comparison.unusual, 1), MOST_CHARTED)]
