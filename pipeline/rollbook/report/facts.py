"""What the templates know about a theory and about a session."""

from fractions import Fraction
from functools import partial
from typing import Any

from rollbook.analysis.base import BaseAnalysis
from rollbook.analysis.session import SessionAnalysis
from rollbook.analysis.theory import Theory
from rollbook.dice import Dice
from rollbook.document import Ratio
from rollbook.errors import UsageError
from rollbook.labs.hypotheses import claim_at_part
from rollbook.labs.lab import Lab, usual_question
from rollbook.report.counting import counting_example
from rollbook.report.dice_words import trials_counted
from rollbook.report.figures.cells import outcomes_listed
from rollbook.report.figures.sample_space import (
    has_grid,
    has_readable_fractions,
    is_in_ranges,
    writes_rolls_out,
)
from rollbook.report.figures.side_by_side import has_subtotals
from rollbook.report.games.catalog import has_own_write_up, write_up_of
from rollbook.report.prose import Figures
from rollbook.report.terms import Terms
from rollbook.report.wording import chance, expected_count, percent

LONGEST_IN_A_SENTENCE = 9999  # a denominator


def question_of(lab: Lab | None) -> str:
    """The question that one trial's report answers. A lab with sections of its own asks it in its own words."""
    return asked_by(lab) if lab and not lab.parts and not has_own_write_up(lab) else ""


def asked_by(lab: Lab) -> str:
    """A file with no question is given the trial's usual one, which would pass over its events or its other parts."""
    if lab.question == usual_question(lab.all_dice[0]) and (lab.parts or lab.groups):
        return "How do the parts compare?" if lab.parts else "Which outcome is likeliest?"
    return lab.question


def word_facts(dice: Dice, lab: Lab | None) -> dict[str, Any]:
    terms = Terms(dice, lab)
    return {
        "dice": dice,
        "lab": lab,
        "question": question_of(lab),
        "instructions": lab.instructions if lab and not has_own_write_up(lab) else (),
        "terms": terms,
        "trial": dice.trial,
        "trials": dice.trials,
        "came_up": terms.came_up,
        "came_up_against": terms.came_up_against,
        "chance_of": partial(_chance_of, dice),
        "outcomes_of": lambda totals, joiner="and": outcomes_listed(list(totals), dice, joiner),
    }


def theory_facts(theory: Theory) -> dict[str, Any]:
    dice = theory.dice
    return word_facts(dice, theory.lab) | {
        "theory": theory,
        "game": theory.game,
        "game_folder": f"games/{write_up_of(theory.game).folder}",
        "in_ranges": is_in_ranges(dice),
        "in_fractions": has_readable_fractions(dice),
        "has_grid": has_grid(dice),
        "winnings_only": False,  # a list of sections sets this, to leave out what does not serve that question
        "rolls_written_out": writes_rolls_out(dice),
        "worked_count": partial(counting_example, dice),
    }


def analysis_facts(analysis: BaseAnalysis) -> dict[str, Any]:
    """For a session of any shape."""
    return {
        "analysis": analysis,
        "session": analysis.session,
        "n": analysis.n,
        "made": trials_counted(analysis.n, analysis.dice),
        "hypotheses": analysis.hypotheses,
        "words_untested": False,
        # A plan for races may have been met in single rolls, so the two cannot be compared.
        "stopped_early": (analysis.session.planned_rolls or analysis.n) != analysis.n and not analysis.session.recorded,
        "skipped_are_named": any(getattr(each, "code", "") == "bad-rolls" for each in analysis.session.warnings),
    }


def session_facts(analysis: SessionAnalysis) -> dict[str, Any]:
    terms = Terms(analysis.dice, analysis.lab)
    return {
        **theory_facts(analysis.theory),
        **analysis_facts(analysis),
        "fit": analysis.fit,
        "has_subtotals": has_subtotals(analysis),
        "fairness": analysis.fairness,
        "asks_fairness": not analysis.is_about_winnings and any(not each.row for each in analysis.hypotheses),
        "test_cells": lambda: analysis.cells,
        # The faces of like dice are counted together, so the bias of any one of them may be larger.
        "over_the_dice": f", averaged over the {terms.things},"
        if any(kind.dice_count > 1 for kind in analysis.faces)
        else "",
        "share_of": lambda row: Fraction(row.count, row.n),
        "counts_in": lambda group: [analysis.rolls.counts.get(total, 0) for total in group.values],
        "expected_counts": lambda rows: [expected_count(row.expected) for row in rows],
        "names_of": lambda rows: [terms.name(row) for row in rows],
        "furthest_of": lambda rows: max(rows, key=lambda row: abs(row.residual)),
    }


def is_untested(words: tuple[str, ...], analysis: BaseAnalysis, *, tests_claims: bool = True) -> bool:
    """Whether the student's own hypothesis says anything but what was tested, word for word."""
    tested = [claim for claim, _ in analysis.claims if tests_claims]
    try:
        return any(claim_at_part(each, analysis.session.dice, analysis.lab) not in tested for each in words)
    except UsageError:
        return True


def _chance_of(dice: Dice, row: Any) -> str:
    """A throw's chance is ways out of all the ways. Any other's fraction is worth showing only if it is short."""
    if dice.shape == "throw":
        return chance(Ratio(row.ways, row.denominator))
    exact = Fraction(row.ways, row.denominator)
    return chance(exact) if exact.denominator <= LONGEST_IN_A_SENTENCE else percent(exact)


def game_figures(theory: Theory) -> Figures:
    return {name: partial(figure, theory) for name, figure in write_up_of(theory.game).theory_figures.items()}
