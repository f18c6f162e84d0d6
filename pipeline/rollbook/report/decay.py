"""The report on a shrinking pool. Its sections are in the templates `decay/*.txt`."""

from dataclasses import replace
from functools import partial
from math import exp, isfinite, log
from pathlib import Path
from typing import Any

from rollbook.analysis.decay import DecayAnalysis
from rollbook.dice.decay import Decay
from rollbook.document import Block, Document
from rollbook.labs.events import HALF_LIFE
from rollbook.labs.lab import Lab, usual_question
from rollbook.report.facts import analysis_facts, is_untested, word_facts
from rollbook.report.figures import decay as figures
from rollbook.report.figures.data import MOST_ROLLS_LISTED
from rollbook.report.options import Level, Pool, ReportOptions
from rollbook.report.prose import FIGURES_1_TO_3, Figures, Prose
from rollbook.report.title import titled
from rollbook.report.wording import decimal


def decay_report(analysis: DecayAnalysis, options: ReportOptions, *, pool: Pool | None = None) -> Document:
    """With `pool`, it is the class's report, which lists no one's run."""
    lists_runs = pool is None and analysis.n <= MOST_ROLLS_LISTED
    facts: dict[str, Any] = _facts(analysis) | {
        "pool": pool,
        "lists_runs": lists_runs,
        "own": options.own_words,
        "prompts": options.prompts and not pool,
        "words_untested": is_untested(options.own_words.hypothesis, analysis),
        "whole_class": _whole_class(analysis, options) if pool is None else None,
    }
    prose = Prose(options.templates, options.level, _figures(analysis, lists_runs), first=FIGURES_1_TO_3, **facts)
    blocks = prose.blocks("decay/report.txt") + prose.only_mentioned()
    if lists_runs and not prose.has_mentioned("data"):
        blocks.append(replace(figures.raw_data(analysis), spreadsheet_only=True))
    return titled(facts["question"], blocks, analysis.session, analysis.lab, pool)


def decay_summary(analysis: DecayAnalysis, level: Level) -> list[Block]:
    """For a terminal."""
    table = replace(figures.throws_table(analysis, live=False), caption="")
    return Prose(None, level, {"table": lambda: table}, **_facts(analysis)).blocks("decay/summary.txt")


def decay_theory(dice: Decay, lab: Lab | None, level: Level, templates: Path | None, *, charts: bool) -> list[Block]:
    shown: Figures = {"sample_space": partial(figures.theory_table, dice), "shape": partial(figures.theory_chart, dice)}
    return Prose(templates, level, shown, **_theory_facts(dice, lab), charts=charts).blocks("decay/exercise.txt")


def _figures(analysis: DecayAnalysis, live: bool) -> Figures:
    return {
        "sample_space": partial(figures.theory_table, analysis.dice),
        "observed": partial(figures.decay_chart, analysis, live),
        "side_by_side": partial(figures.throws_table, analysis, live),
        "data": partial(figures.raw_data, analysis),
    }


def _theory_facts(dice: Decay, lab: Lab | None) -> dict[str, Any]:
    return word_facts(dice, lab) | {
        "question": lab.question if lab else usual_question(dice),
        "continuous_half_life": log(2) / dice.chance,
        "continuous_loss": 1 - exp(-dice.chance),
        # Predictions are whole numbers of throws, and the best of them should not be called wrong.
        "is_rounded": lambda claim: (
            claim.outcome == HALF_LIFE and claim.value == round(dice.half_life) != dice.half_life
        ),
        "winnings_only": False,
    }


def _facts(analysis: DecayAnalysis) -> dict[str, Any]:
    low, high = analysis.half_life_interval
    interval = f"from {decimal(low, 2)} to {decimal(high, 2)}" if isfinite(high) else f"from {decimal(low, 2)} up"
    facts = _theory_facts(analysis.dice, analysis.lab) | analysis_facts(analysis)
    return facts | {"removed": analysis.removed, "half_lives_that_fit": interval}


def _whole_class(analysis: DecayAnalysis, options: ReportOptions) -> DecayAnalysis | None:
    rolls = options.class_rolls
    if rolls is None or rolls.totals is None or not rolls.n or rolls.dice != analysis.dice:
        return None
    return replace(analysis, session=replace(analysis.session, rolls=rolls))
