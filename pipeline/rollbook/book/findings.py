"""What `analyze` and `theory` hand back. These show a chosen few of the analysis's parts, so the rest can change."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any

from rollbook.results import outcome_of

if TYPE_CHECKING:
    from fractions import Fraction

    from matplotlib.figure import Figure
    from pandas import DataFrame

    from rollbook.analysis.session import AnyAnalysis
    from rollbook.analysis.study import Analysis
    from rollbook.analysis.theory import Theory


def _in_notebook(result: SessionResult | AnalysisResult | TheoryResult) -> str | None:
    """A result's name above its table, which pandas cuts short if it is long."""
    table: str | None = result.table._repr_html_()  # type: ignore[operator]
    return table and f"<p><code>{escape(repr(result))}.table</code></p>{table}"


class SessionResult:
    """One session's rolls against theory. `id` is None if the session is not stored."""

    def __init__(self, analysis: AnyAnalysis) -> None:
        self._analysis = analysis
        self.id = analysis.session.id
        self.name = analysis.session.name
        self.student = analysis.session.student
        self.dice = str(analysis.dice)
        self.n = analysis.n
        rolls = analysis.session.rolls
        self.counts = {outcome_of(rolls.dice, total): count for total, count in rolls.counts.items()}

    def __repr__(self) -> str:
        return f"<SessionResult of {self.name!r}: {self.n:,} {self._analysis.dice.trials} of {self.dice}>"

    def _repr_html_(self) -> str | None:
        return _in_notebook(self)

    @property
    def p_value(self) -> float:
        """Of the verdict on fairness: how often fair dice give results at least this unusual."""
        return self._analysis.p_value

    @property
    def table(self) -> DataFrame:
        """A row for each outcome: its count beside theory, a 95% interval and p-values. For a decay, each throw."""
        return self._analysis.table

    @property
    def group_table(self) -> DataFrame:
        """The same for each of the game's groups. Empty without a game that has them."""
        return self._analysis.group_table

    @property
    def face_table(self) -> DataFrame:
        """The same for each face of each kind of die. Empty unless several dice were rolled and their faces kept."""
        return self._analysis.face_table

    def plot(self) -> Figure:
        """The report's Figure 2, as a matplotlib figure: what was seen, beside theory and the range that luck gives."""
        from rollbook.analysis.decay import DecayAnalysis
        from rollbook.render.charts.axes import figure_of
        from rollbook.report.figures.counts import observed_chart
        from rollbook.report.figures.decay import decay_chart

        found = self._analysis
        chart, _ = decay_chart(found, live=False) if isinstance(found, DecayAnalysis) else observed_chart(found)
        return figure_of(chart)

    def to_dict(self) -> dict[str, Any]:
        """This session as `analyze --json` prints it, with its fit, its verdicts and its game."""
        return self._analysis.to_dict()


class AnalysisResult:
    """One or more sessions against theory. `pooled` is None unless several have the same dice."""

    def __init__(self, analysis: Analysis[Any]) -> None:
        self._analysis = analysis
        self.sessions = tuple(map(SessionResult, analysis.sessions))
        self.pooled = SessionResult(analysis.pooled) if analysis.pooled else None
        self.warnings = analysis.warnings

    def __repr__(self) -> str:
        return f"<AnalysisResult of {len(self.sessions):,} {'session' if len(self.sessions) == 1 else 'sessions'}>"

    def _repr_html_(self) -> str | None:
        return _in_notebook(self)

    @property
    def table(self) -> DataFrame:
        """A row for each session: its fairness verdict's p-value, alone and adjusted for the number of sessions."""
        return self._analysis.table

    def to_dict(self) -> dict[str, Any]:
        """What `analyze --json` prints."""
        return self._analysis.to_dict()


class TheoryResult:
    """What fair dice give, exactly."""

    def __init__(self, theory: Theory) -> None:
        self._theory = theory

    def __repr__(self) -> str:
        return f"<TheoryResult of {self._theory.lab.title if self._theory.lab else self._theory.dice}>"

    def _repr_html_(self) -> str | None:
        return _in_notebook(self)

    @property
    def table(self) -> DataFrame:
        """A row for each total: its ways, and its chance alone, at least and at most, as fractions."""
        return self._theory.table

    @property
    def facts(self) -> dict[str, Fraction | float]:
        """The mean and variance of the total, and a game's chances and expected winnings."""
        return self._theory.facts

    def to_dict(self) -> dict[str, Any]:
        """What `theory --json` prints. Exact values are strings in lowest terms."""
        return self._theory.to_dict()
