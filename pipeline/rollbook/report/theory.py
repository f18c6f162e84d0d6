"""Exact theory, with its working, for any dice or game."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from rollbook.analysis.theory import Theory
from rollbook.dice import Dice
from rollbook.dice.decay import Decay
from rollbook.dice.rules import Rule
from rollbook.distribution import Distribution
from rollbook.document import Block, Document
from rollbook.report.counting import counting_example
from rollbook.report.decay import decay_theory
from rollbook.report.dice_words import dice_name, dice_title
from rollbook.report.facts import game_figures, question_of, theory_facts
from rollbook.report.figures.sample_space import distribution_chart, distribution_table, grid, sample_space
from rollbook.report.games.catalog import write_up_of
from rollbook.report.options import Level
from rollbook.report.parts import parts_theory
from rollbook.report.prose import Figures, Prose
from rollbook.report.wording import capital


def theory_report(
    theory: Theory, level: Level = "standard", templates: Path | None = None, *, charts: bool = True
) -> Document:
    """Without `charts`, as for a terminal, the text does not mention any."""
    if theory.parts:
        blocks = parts_theory(theory, level, templates, charts=charts)
    elif isinstance(theory.dice, Decay):
        blocks = decay_theory(theory.dice, theory.lab, level, templates, charts=charts)
    else:
        blocks = _one_trial(theory, level, templates, charts)
    name = theory.lab.title if theory.lab else capital(_name(theory.dice))
    return Document(f"{name}: the theory", blocks, sheet="Theory")


def _one_trial(theory: Theory, level: Level, templates: Path | None, charts: bool) -> list[Block]:
    dice = theory.dice
    figures: Figures = {
        "sample_space": partial(sample_space, dice),
        "grid": partial(grid, dice, theory.lab),
        "shape": partial(distribution_chart, dice),
        "distribution": partial(distribution_table, theory, every_total=level == "advanced"),
        **game_figures(theory),
    }
    prose = Prose(
        templates,
        level,
        figures,
        **theory_facts(theory),
        one_die_each=_one_die_each(dice),
        counting=counting_example(dice),
        charts=charts,
    )
    blocks = prose.blocks("theory/question.txt") if question_of(theory.lab) else []
    return blocks + prose.blocks(
        f"games/{write_up_of(theory.game).folder}/exercise.txt" if theory.game else "theory/dice.txt"
    )


def _name(dice: Dice) -> str:
    return dice_title(dice) if dice_name(dice) == str(dice) else dice_name(dice)


def _one_die_each(dice: Dice) -> list[tuple[Rule, Distribution]]:
    """What one die of each pool adds to the total. Empty if there is only one die, or if some are dropped."""
    if dice.count <= 1 or any(pool.each_adds is None or len(pool.kinds) > 1 for pool in dice.pools):
        return []
    return [(pool, replace(pool, dice=pool.dice[:1]).distribution()) for pool in dice.pools]
