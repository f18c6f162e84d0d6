"""The short account that `analyze` prints in a terminal."""

from dataclasses import replace
from functools import partial
from typing import Any

from rollbook.analysis.decay import DecayAnalysis
from rollbook.analysis.session import AnyAnalysis, SessionAnalysis, name_of
from rollbook.analysis.study import Analysis
from rollbook.document import Block, Column, Document, Heading, Ratio, Row, Table, Value
from rollbook.report.decay import decay_summary
from rollbook.report.dice_words import trials_counted
from rollbook.report.facts import session_facts
from rollbook.report.figures.cells import count_places, difference_cell, expected_cell, interval_places, total_column
from rollbook.report.figures.compared import comparison_table
from rollbook.report.figures.sample_space import has_short_fractions
from rollbook.report.figures.side_by_side import Line, lines_of
from rollbook.report.figures.statistics import checks_table, power_table
from rollbook.report.options import Level
from rollbook.report.parts import parts_summary
from rollbook.report.prose import Figures, Prose
from rollbook.report.wording import counted, percent_cell, percent_range


def summary(analysis: Analysis[Any], level: Level = "standard") -> Document:
    if analysis.comparison is None:
        (only,) = analysis.sessions
        return Document(f"{name_of(only.session)}: {_size(only)}", _one_session(only, level))
    across = parts_summary([part.whole for part in analysis.parts], level) if analysis.parts else []
    if analysis.lab and len(analysis.parts) == len(analysis.sessions):
        return Document(f"{analysis.lab.title}: {counted(len(analysis.parts), 'part')}", across)
    blocks = Prose(None, level, {}, comparison=analysis.comparison).blocks("comparison/verdict.txt")
    blocks.append(comparison_table(analysis.comparison, level, narrow=True))
    if across:
        blocks += [Heading("The parts, each with its own sessions pooled"), *across]
    elif pooled := analysis.pooled:
        blocks += [
            Heading(f"{len(analysis.members):,} sessions pooled: {_size(pooled)}"),
            *_one_session(pooled, level, True),
        ]
    return Document(counted(len(analysis.sessions), "session"), blocks)


def _size(analysis: AnyAnalysis) -> str:
    return f"{trials_counted(analysis.n, analysis.dice)} of {analysis.dice}"


def _one_session(analysis: AnyAnalysis, level: Level, is_pool: bool = False) -> list[Block]:
    if isinstance(analysis, DecayAnalysis):
        return decay_summary(analysis, level)
    figures: Figures = {
        "table": partial(_table, analysis, level),
        "tests": lambda: replace(checks_table(analysis), caption=""),
        "power": lambda: replace(power_table(analysis), caption=""),
    }
    return Prose(None, level, figures, **session_facts(analysis), is_pool=is_pool).blocks("summary/session.txt")


def _table(analysis: SessionAnalysis, level: Level) -> Table:
    """Figures 1 and 3 in one, narrow enough for 80 columns."""
    digits, exact = (
        count_places(analysis.bins),
        has_short_fractions(analysis.dice) and not analysis.dice.distribution.is_uniform,
    )
    places = interval_places(analysis.bins)

    def cells(line: Line) -> list[Value]:
        row = line.row
        return [
            line.heading,
            *([Ratio(row.ways, row.denominator)] if exact else []),
            percent_cell(row.probability),
            Ratio(row.count, row.n) if exact else row.count,
            expected_cell(row, digits),
            difference_cell(row, digits),
            percent_cell(row.proportion) if level == "basic" else percent_range(row.interval, places),
        ]

    last = "Observed %" if level == "basic" else "95% interval"
    headings = [*(["Theory"] if exact else []), "Theory %", "Observed", "Expected", "Difference", last]
    rows = [Row(cells(line), kind=line.kind) for line in lines_of(analysis)]
    return Table([total_column(analysis.dice), *map(Column, headings)], rows)
