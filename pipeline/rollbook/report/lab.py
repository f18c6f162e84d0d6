"""The lab report on one session. Its sections, in order, are listed in the template `lab/report.txt`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rollbook.analysis.decay import DecayAnalysis
from rollbook.analysis.session import AnyAnalysis, SessionAnalysis
from rollbook.document import Block, Document
from rollbook.report.decay import decay_report
from rollbook.report.dice_words import dice_name
from rollbook.report.facts import game_figures, is_untested, question_of, session_facts
from rollbook.report.figures import counts, data, faces, luck, statistics
from rollbook.report.figures.sample_space import grid, sample_space
from rollbook.report.figures.side_by_side import has_subtotals, side_by_side
from rollbook.report.games.catalog import write_up_of
from rollbook.report.options import Level, ReportOptions
from rollbook.report.prose import FIGURES_1_TO_3, Figure, Figures, Prose
from rollbook.report.terms import Terms
from rollbook.report.title import titled
from rollbook.report.wording import capital
from rollbook.rolls import Rolls


def lab_report(analysis: AnyAnalysis, options: ReportOptions) -> Document:
    if isinstance(analysis, DecayAnalysis):
        return decay_report(analysis, options)
    class_rolls = _comparable(options.class_rolls, analysis)
    figures = figures_of(analysis, options.level)
    if class_rolls:
        figures["class"] = partial(counts.beside_class_chart, analysis, class_rolls)
    facts = session_facts(analysis) | {
        "own": options.own_words,
        "words_untested": is_untested(
            options.own_words.hypothesis, analysis, tests_claims=not analysis.is_about_winnings
        ),
        "prompts": options.prompts,
        "class_rolls": class_rolls,
        "class_share": counts.class_share,
        "lists_rolls": data.lists_rolls(analysis.rolls),
        "lists_faces": data.lists_faces(analysis.rolls),
        "most_faces_charted": faces.MOST_FACES_CHARTED,
        "most_pair_columns": faces.MOST_PAIR_COLUMNS,  # for a teacher's copy of an earlier template
    }
    blocks = report_blocks("lab/report.txt", analysis, options, figures, facts)
    return titled(_title(analysis), blocks, analysis.session, analysis.lab)


def report_blocks(
    template: str, analysis: SessionAnalysis, options: ReportOptions, figures: Figures, facts: dict[str, Any]
) -> list[Block]:
    first = () if analysis.is_about_winnings and not analysis.winnings else FIGURES_1_TO_3
    prose = Prose(options.templates, options.level, figures, first=first, charts=True, **facts)
    blocks = prose.blocks(template) + prose.only_mentioned()
    if not prose.has_mentioned("observed"):
        blocks.append(counts.observed_chart(analysis)[1])  # a workbook always counts its rolls
    if not prose.has_mentioned("data"):
        # A teacher's template may leave out the appendix, but the formulas still need it.
        blocks.append(replace(data.raw_data(analysis.session.rolls), spreadsheet_only=True))
    return blocks


def figures_of(analysis: SessionAnalysis, level: Level) -> dict[str, Callable[..., Figure]]:
    """All that a template may show. Rollbook's own show only those that serve the report's question."""
    of_the_analysis: dict[str, Callable[..., Figure]] = {
        "observed": counts.observed_chart,
        "side_by_side": partial(
            side_by_side, level=level, beside=has_subtotals(analysis) and not analysis.is_about_winnings
        ),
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
        "grid": partial(grid, analysis.dice, analysis.lab),
        "data": partial(data.raw_data, analysis.session.rolls),
        **{name: partial(figure, analysis) for name, figure in of_the_analysis.items()},
        **game_figures(analysis.theory),
    }


def _comparable(class_rolls: Rolls | None, analysis: SessionAnalysis) -> Rolls | None:
    """In the student's bins. A student who rolled other dice has nothing to set beside the class's."""
    if class_rolls and class_rolls.n and class_rolls.dice == analysis.session.dice:
        return class_rolls.binned(analysis.n)
    return None


def _title(analysis: SessionAnalysis) -> str:
    lab, dice = analysis.lab, analysis.session.dice
    if question := question_of(lab):
        return question
    if lab:
        return f"{lab.title}{f' ({dice.title})' if lab.parts else ''}: a probability lab report"
    first = analysis.hypotheses[0]
    if first.row:
        subject = f"Rolling {dice}" if dice.title == str(dice) and dice.trial == "roll" else capital(dice_name(dice))
        return f"{subject}: a probability lab report"
    return f"{Terms(dice, None).question(first)} A lab report on {dice_name(dice)}"
