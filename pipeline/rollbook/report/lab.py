"""The lab report on one session. Its sections, in order, are listed in the template `lab/report.txt`."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from rollbook.analysis.session import SessionAnalysis
from rollbook.document import Block, Document
from rollbook.errors import UsageError
from rollbook.labs.hypotheses import parse_claim
from rollbook.report.facts import game_figures, session_facts
from rollbook.report.figures import counts, data, faces, luck, statistics
from rollbook.report.figures.sample_space import grid, sample_space
from rollbook.report.figures.side_by_side import side_by_side
from rollbook.report.games.catalog import write_up_of
from rollbook.report.options import Level, ReportOptions
from rollbook.report.prose import Figure, Figures, Prose
from rollbook.report.terms import Terms
from rollbook.report.wording import written_date
from rollbook.rolls import Rolls, RollSession

FIGURES_1_TO_3 = ("sample_space", "observed", "side_by_side")


def lab_report(analysis: SessionAnalysis, options: ReportOptions) -> Document:
    class_rolls = _comparable(options.class_rolls, analysis)
    figures = figures_of(analysis, options.level)
    if class_rolls:
        figures["class"] = partial(counts.beside_class_chart, analysis, class_rolls)
    facts = session_facts(analysis) | {
        "own": options.own_words,
        "words_untested": _is_untested(options.own_words.hypothesis, analysis),
        "prompts": options.prompts,
        "class_rolls": class_rolls,
        "class_share": counts.class_share,
        "lists_rolls": data.lists_rolls(analysis.rolls),
        "lists_faces": data.lists_faces(analysis.rolls),
        "most_faces_charted": faces.MOST_FACES_CHARTED,
        "most_pair_columns": faces.MOST_PAIR_COLUMNS,
    }
    blocks = report_blocks("lab/report.txt", analysis, options, figures, facts)
    return Document(_title(analysis), blocks, _byline(analysis.session), author=analysis.session.student or "")


def report_blocks(
    template: str, analysis: SessionAnalysis, options: ReportOptions, figures: Figures, facts: dict[str, Any]
) -> list[Block]:
    first = () if analysis.is_about_winnings else FIGURES_1_TO_3
    prose = Prose(options.templates, options.level, figures, first=first, charts=True, **facts)
    blocks = prose.blocks(template) + prose.only_mentioned()
    if not prose.has_mentioned("observed"):
        blocks.append(counts.observed_chart(analysis)[1])  # a workbook always counts its rolls
    if not prose.has_mentioned("data"):
        # A teacher's template may leave out the appendix, but the formulas still need it.
        blocks.append(replace(data.raw_data(analysis.rolls), spreadsheet_only=True))
    return blocks


def figures_of(analysis: SessionAnalysis, level: Level) -> dict[str, Callable[..., Figure]]:
    """All that a template may show. Rollbook's own show only those that serve the report's question."""
    of_the_analysis: dict[str, Callable[..., Figure]] = {
        "observed": counts.observed_chart,
        "side_by_side": partial(side_by_side, level=level, beside=bool(analysis.groups)),
        "luck": partial(luck.luck_chart, level=level),
        "residuals": counts.residual_chart,
        "chi_square": statistics.chi_square_table,
        "intervals": statistics.totals_intervals,
        "tests": statistics.checks_table,
        "power": statistics.power_table,
    }
    if analysis.rolls.in_order is not None:
        of_the_analysis["running"] = luck.running_chart
    if analysis.groups:
        of_the_analysis |= {"groups": counts.groups_chart, "group_intervals": statistics.groups_intervals}
    if analysis.faces:
        of_the_analysis["faces"] = faces.faces_chart
    if analysis.pairs:
        of_the_analysis["pairs"] = faces.pairs_table
    of_the_analysis |= write_up_of(analysis.game).replay_figures
    return {
        "sample_space": partial(sample_space, analysis.dice),
        "grid": partial(grid, analysis.dice, analysis.game),
        "data": partial(data.raw_data, analysis.rolls),
        **{name: partial(figure, analysis) for name, figure in of_the_analysis.items()},
        **game_figures(analysis.theory),
    }


def _is_untested(words: tuple[str, ...], analysis: SessionAnalysis) -> bool:
    """Whether the student's own hypothesis says anything but what was tested, word for word."""
    tested = [] if analysis.is_about_winnings else [claim for claim, _ in analysis.claims]
    try:
        return any(parse_claim(each, analysis.dice, analysis.game) not in tested for each in words)
    except UsageError:
        return True


def _comparable(class_rolls: Rolls | None, analysis: SessionAnalysis) -> Rolls | None:
    """A student who rolled other dice has nothing to set beside the class's."""
    return class_rolls if class_rolls and class_rolls.n and class_rolls.dice == analysis.dice else None


def _title(analysis: SessionAnalysis) -> str:
    if analysis.game:
        return f"{analysis.game.title}: a probability lab report"
    first = analysis.hypotheses[0]
    if first.row:
        return f"Rolling {analysis.dice}: a probability lab report"
    return f"{Terms(analysis.dice, None).question(first)} A lab report on {analysis.dice}"


def _byline(session: RollSession) -> list[str]:
    if session.recorded_at is None:
        when = f"Written {written_date(date.today())}"
    else:
        verb = {"spreadsheet": "imported", "virtual": "made"}.get(session.origin, "recorded")
        when = f"Rolls {verb} {written_date(session.recorded_at.astimezone())}"
    return [line for line in (session.student or f"Session “{session.name}”", session.classroom, when) if line]
