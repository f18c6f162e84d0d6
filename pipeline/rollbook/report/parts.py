"""One report on a lab of several parts, which it compares and never pools. Its sections are in `parts/*.txt`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from rollbook.analysis.methods.binomial import ALPHA
from rollbook.analysis.methods.mean import mean_p_value
from rollbook.analysis.parts import AcrossParts, PartRow, across_parts
from rollbook.analysis.session import SessionAnalysis
from rollbook.analysis.theory import Theory, theory_of
from rollbook.document import Block, Document, Table
from rollbook.errors import RollbookError
from rollbook.report.dice_words import first_die
from rollbook.report.facts import analysis_facts, asked_by, is_untested, theory_facts
from rollbook.report.figures import parts as figures
from rollbook.report.figures.parts import DonePart, part_name
from rollbook.report.figures.sample_space import grid, has_grid
from rollbook.report.options import Level, Pool, ReportOptions
from rollbook.report.prose import FIGURES_1_TO_3, Figure, Figures, Prose
from rollbook.report.terms import Terms
from rollbook.report.title import titled
from rollbook.report.wording import capital
from rollbook.words import joined


class _TermsOfParts(Terms):
    """One part may throw dice, and another coins."""

    @property
    def things(self) -> str:
        assert self.lab is not None
        return joined(dict.fromkeys(first_die(dice).noun(2) for dice in self.lab.all_dice))

    @property
    def fair_ones(self) -> str:
        return f"fair {self.things}"


def parts_report(parts: Sequence[SessionAnalysis], options: ReportOptions, *, pool: Pool | None = None) -> Document:
    """`parts` has one analysis for each part that was done. With `pool` they are a class's, and no data is listed."""
    theories, done = _in_order(parts, live=pool is None)
    shown: Figures = {
        **_theory_figures(theories),
        "observed": partial(figures.chances_chart, done),
        "part": partial(figures.part_chart, done, theories),
        "side_by_side": partial(figures.side_by_side, done, theories, options.level),
        "data": partial(figures.raw_data, done),
    }
    words = options.own_words.hypothesis
    facts: dict[str, Any] = _facts(theories, done) | {
        "pool": pool,
        "own": options.own_words,
        "prompts": options.prompts and not pool,
        "words_untested": any(all(is_untested((each,), part) for part in parts) for each in words),
        "charts": True,
    }
    prose = Prose(options.templates, options.level, shown, first=FIGURES_1_TO_3, **facts)
    blocks = prose.blocks("parts/report.txt") + prose.only_mentioned()
    # A teacher's template may leave out the appendix, but the formulas still need it.
    unlisted = [index for index in range(len(done)) if not pool and not prose.has_mentioned("data", index)]
    blocks += [replace(figures.raw_data(done, index), spreadsheet_only=True) for index in unlisted]
    first, lab = done[0].analysis, facts["lab"]
    return titled(facts["question"] or lab.title, blocks, first.session, lab, pool)


def parts_summary(parts: Sequence[SessionAnalysis], level: Level) -> list[Block]:
    """For a terminal."""
    theories, done = _in_order(parts, live=False)
    table = replace(figures.side_by_side(done, theories, level), caption="")
    return Prose(None, level, {"table": lambda: table}, **_facts(theories, done)).blocks("parts/summary.txt")


def parts_theory(theory: Theory, level: Level, templates: Path | None, *, charts: bool) -> list[Block]:
    facts: dict[str, Any] = _theory_facts(theory.parts) | {"charts": charts}
    return Prose(templates, level, _theory_figures(theory.parts), **facts).blocks("parts/exercise.txt")


def _in_order(parts: Sequence[SessionAnalysis], *, live: bool) -> tuple[tuple[Theory, ...], list[DonePart]]:
    lab, by_dice = parts[0].lab, {part.session.dice: part for part in parts}
    if lab is None or not lab.parts or len(by_dice) < len(parts) or not set(by_dice) <= set(lab.all_dice):
        raise RollbookError("A report on several parts needs one session for each, from a lab that has those parts.")
    done = [DonePart(number, by_dice[dice], live) for number, dice in enumerate(lab.all_dice, 1) if dice in by_dice]
    return theory_of(lab).parts, done


def _theory_figures(theories: Sequence[Theory]) -> dict[str, Callable[..., Figure]]:
    def part_grid(index: int, beside: bool) -> Table:
        dice = theories[index].dice
        return replace(grid(dice, None), label=part_name(dice), beside=beside)

    shown: dict[str, Callable[..., Figure]] = {
        "sample_space": partial(figures.theory_table, theories),
        "grid": part_grid,
    }
    return shown | ({"curves": partial(figures.curves_chart, theories)} if figures.are_sums(theories) else {})


def _theory_facts(theories: Sequence[Theory]) -> dict[str, Any]:
    lab, all_dice = theories[0].lab, [theory.dice for theory in theories]
    assert lab is not None
    duels = [theory for theory in theories if theory.sides and theory.dice.count == 2]
    is_one_word = len({dice.trial for dice in all_dice}) == 1
    facts = theory_facts(theories[-1]) | ({} if is_one_word else {"trial": "trial", "trials": "trials"})
    return facts | {
        "question": asked_by(lab),
        "terms": _TermsOfParts(theories[-1].dice, theories[-1].lab),
        "theories": theories,
        "gaps": theory_of(lab).gaps,
        "terms_of": lambda theory: Terms(theory.dice, theory.lab),
        "part_name": part_name,
        "watched_in": figures.watched_in,
        "have_means": figures.have_means(theories),
        "are_sums": figures.are_sums(theories),
        "are_sample_means": {dice.word for dice in all_dice} == {"mean"}
        and len({die for dice in all_dice for die in dice.thrown}) == 1,
        "are_bets": all(dice.shape == "bet" for dice in all_dice),
        "are_duels": len(duels) == len(theories),
        "duel_of": _duel,
        "beat_in_a_ring": _beat_in_a_ring(duels),
        "gridded": [at for at, theory in enumerate(theories) if theory in duels and has_grid(theory.dice)],
    }


def _facts(theories: Sequence[Theory], done: Sequence[DonePart]) -> dict[str, Any]:
    analyses, numbers = [part.analysis for part in done], {part.number for part in done}
    across = across_parts(analyses) or AcrossParts((PartRow(analyses[0], analyses[0].p_value),), ())
    return _theory_facts(theories) | {
        "done": done,
        "missing": [part_name(theory.dice) for number, theory in enumerate(theories, 1) if number not in numbers],
        "across": across,
        "far_means": _far_means(analyses),
        "is_virtual": all(each.session.origin == "virtual" and not each.session.corrections for each in analyses),
        "facts_of": analysis_facts,
    }


def _far_means(analyses: Sequence[SessionAnalysis]) -> list[SessionAnalysis]:
    """Sample means that stand out among the parts' means. The verdict weighs more than the mean, so may pass them."""
    return [
        each
        for each in analyses
        if each.dice.word == "mean"
        and mean_p_value(each.dice.distribution, each.rolls.counts)[0] * len(analyses) <= ALPHA
    ]


def _duel(theory: Theory) -> tuple[str, str, Fraction, Fraction]:
    """The two players, the likelier winner first, and then their chances."""
    sides = sorted(theory.sides, key=theory.distribution.probability, reverse=True)
    first, second = (capital(theory.dice.key(side)) for side in sides)
    return first, second, theory.distribution.probability(sides[0]), theory.distribution.probability(sides[1])


def _beat_in_a_ring(duels: Sequence[Theory]) -> bool:
    """Whether some die beats one that, in the end, beats it."""
    order: TopologicalSorter[object] = TopologicalSorter()
    for theory in duels:
        ahead, behind = map(theory.distribution.probability, theory.sides)
        if ahead != behind:
            order.add(*theory.dice.thrown[:: 1 if ahead > behind else -1])
    try:
        order.prepare()
    except CycleError:
        return True
    return False
