"""Luck against theory: this experiment among fair ones, and a share that settles as rolls add up."""

from itertools import pairwise

from rollbook.analysis.session import SessionAnalysis
from rollbook.document import Band, Bars, Chart, Line, Mark
from rollbook.report.dice_words import fair_ones, trials_counted
from rollbook.report.figures.counts import usual_label
from rollbook.report.options import Level
from rollbook.report.terms import Terms
from rollbook.report.wording import capital, how_often, percent

LOG_AXIS_FROM = 1000  # rolls; on a plain axis the band's narrowing would be squeezed into the left edge


def luck_chart(analysis: SessionAnalysis, level: Level) -> Chart:
    luck, fit = analysis.luck, analysis.fit
    off_chart = fit.chi_square > luck.edges[-1]
    made = trials_counted(analysis.n, analysis.dice)
    caption = f"How far fair experiments of {made} stray from theory, and where this one falls."
    if off_chart:
        caption += " This experiment lies beyond the right-hand edge."
    return Chart(
        [(low + high) / 2 for low, high in pairwise(luck.edges)],
        [
            Bars("Fair experiments", luck.shares),
            Mark(
                "This experiment is further right" if off_chart else "This experiment",
                min(fit.chi_square, luck.edges[-1]),
            ),
        ],
        "Distance from theory" if level == "basic" else "Distance from theory (χ²)",
        "Share of fair experiments",
        "Histogram of how far fair experiments stray from theory, with a line at this experiment. "
        f"{capital(fair_ones(analysis.dice))} stray at least as far {how_often(fit.p_value, fit.p_is_bound)}.",
        caption,
        y_percent=True,
    )


def running_chart(analysis: SessionAnalysis) -> Chart:
    running = analysis.running
    assert running is not None
    row = running.outcome
    outcome = Terms(analysis.dice, analysis.lab).outcome(row)
    trial, trials = analysis.dice.trial, analysis.dice.trials
    gave = "went to" if analysis.dice.shape == "race" else "gave"
    start = f" from {trial} {running.rolls[0]:,}" if running.rolls[0] > 1 else ""
    return Chart(
        running.rolls,
        [
            Band(usual_label(analysis.dice), running.low, running.high),
            Line("Theory", [float(row.probability)] * len(running.rolls), dashed=True),
            Line("Observed", running.proportions),
        ],
        f"{capital(trials)} so far",
        f"Share of {trials} so far",
        f"Line chart of the share of {trials} that {gave} {outcome}. It ends at {percent(row.proportion)}, "
        f"{'inside' if row.within_usual else 'outside'} a band that narrows around {percent(row.probability)}.",
        f"The share of the {trials} so far that {gave} {outcome}, {trial} by {trial}{start}.",
        y_range=(0, 1) if max(*running.high, *running.proportions) > 0.8 else None,
        y_percent=True,
        x_log=row.n > LOG_AXIS_FROM,
    )
