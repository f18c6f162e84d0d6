"""What the templates know about a theory and about a session."""

from fractions import Fraction
from functools import partial
from typing import Any

from rollbook.analysis.session import SessionAnalysis
from rollbook.analysis.theory import Theory
from rollbook.document import Ratio
from rollbook.report.figures.sample_space import has_grid, has_readable_fractions, is_in_ranges, writes_rolls_out
from rollbook.report.figures.statistics import cells_tested
from rollbook.report.games.catalog import write_up_of
from rollbook.report.prose import Figures
from rollbook.report.terms import Terms
from rollbook.report.wording import chance


def theory_facts(theory: Theory) -> dict[str, Any]:
    dice = theory.dice
    return {
        "theory": theory,
        "dice": dice,
        "game": theory.game,
        "game_folder": f"games/{write_up_of(theory.game).folder}",
        "terms": Terms(dice, theory.game),
        "in_ranges": is_in_ranges(dice),
        "in_fractions": has_readable_fractions(dice),
        "has_grid": has_grid(dice),
        "winnings_only": False,  # a list of sections sets this, to leave out what does not serve that question
        "rolls_written_out": writes_rolls_out(dice),
    }


def session_facts(analysis: SessionAnalysis) -> dict[str, Any]:
    terms = Terms(analysis.dice, analysis.game)
    return theory_facts(analysis.theory) | {
        "analysis": analysis,
        "session": analysis.session,
        "n": analysis.n,
        "fit": analysis.fit,
        "fairness": analysis.fairness,
        "hypotheses": analysis.hypotheses,
        "asks_fairness": not analysis.is_about_winnings and any(not each.row for each in analysis.hypotheses),
        "words_untested": False,
        "test_cells": partial(cells_tested, analysis),
        "skipped_are_named": any(getattr(each, "code", "") == "bad-rolls" for each in analysis.session.warnings),
        # The faces of like dice are counted together, so the bias of any one of them may be larger.
        "over_the_dice": ", averaged over the dice," if any(kind.dice_count > 1 for kind in analysis.faces) else "",
        "chance_of": lambda row: chance(Ratio(row.ways, row.denominator)),
        "share_of": lambda row: Fraction(row.count, row.n),
        "counts_in": lambda group: [analysis.rolls.counts.get(total, 0) for total in group.values],
        "names_of": lambda rows: [terms.name(row) for row in rows],
        "furthest_of": lambda rows: max(rows, key=lambda row: abs(row.residual)),
    }


def game_figures(theory: Theory) -> Figures:
    return {name: partial(figure, theory) for name, figure in write_up_of(theory.game).theory_figures.items()}
