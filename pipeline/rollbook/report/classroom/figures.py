"""Figures of a class: how its students differ, and how their pooled rolls close in on theory."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

import numpy as np

from rollbook.analysis.frames import frame
from rollbook.analysis.session import AnyAnalysis, SessionAnalysis, name_of
from rollbook.analysis.spread import ClassSpread, OutcomeSpread, PoolStage
from rollbook.document import Band, Bars, Chart, Column, Line, Mark, Number, Percent, Row, Table, Value
from rollbook.render.values import shown
from rollbook.report.classroom.everyone import how_unusual
from rollbook.report.classroom.order import in_name_order
from rollbook.report.figures.cells import total_cell
from rollbook.report.options import Level
from rollbook.report.terms import Terms
from rollbook.report.wording import capital, p_value, percent, percent_cell

MOST_HISTOGRAM_BARS = 16
ROUND_WIDTHS = (0.1, 0.2, 0.5, 1, 2, 5, 10)
MANY_IN_A_BAR = 8  # one more or fewer hardly shows
MOST_STAGES_CHARTED = 120
FEW_RACES = 10


def can_show_bias(members: Sequence[AnyAnalysis]) -> bool:
    """A few races can hardly be unusual, and would only seem to clear the dice."""
    return any(each.dice.shape != "race" or each.n >= FEW_RACES for each in members)


def shares_chart(watched: OutcomeSpread, usual_n: int, terms: Terms, who: str) -> Chart:
    """A histogram of one outcome's share of each student's rolls."""
    chance, outcome, trials = float(watched.pooled.probability), terms.outcome(watched.pooled), terms.dice.trials
    reach = 100 * (max(watched.highest, chance) - min(watched.lowest, chance))
    width = _bar_width(reach / MOST_HISTOGRAM_BARS, usual_n)
    # Each bar holds the shares that round to its middle.
    bars = Counter(int(100 * share / width + 0.5 + 1e-9) for share in watched.shares)
    ends = [*bars, round(100 * chance / width)]
    steps = range(max(0, min(ends) - 1), min(round(100 / width), max(ends) + 1) + 1)
    return Chart(
        [round(step * width, 1) for step in steps],
        [Bars(capital(who) + "s", [bars[step] for step in steps]), Mark("Theory", 100 * chance)],
        f"Share of their {trials} (%)",
        f"Number of {who}s",
        f"Histogram of the share of each {who}'s {trials} {_giving(terms)} {outcome}. "
        f"They run from {percent(watched.lowest)} to {percent(watched.highest)}, and theory is {percent(chance)}.",
        f"The share of each {who}'s {trials} {_giving(terms)} {outcome}, to the nearest {width:.3g}%.",
    )


def spread_table(spread: ClassSpread, terms: Terms, who: str) -> Table:
    def cells(heading: Value, each: OutcomeSpread) -> list[Value]:
        shares = (float(each.pooled.probability), each.pooled.proportion, each.lowest, each.median, each.highest)
        return [heading, *map(percent_cell, shares), each.outside_usual]

    rows = [Row(cells(total_cell(each.pooled.values, terms.dice), each)) for each in spread.totals]
    rows += [Row(cells(each.pooled.label, each), kind="subtotal") for each in spread.groups]
    headings = [capital(terms.total), "Theory", "Whole class", "Lowest", "Median", "Highest", "Outside usual range"]
    return Table(
        list(map(Column, headings)),
        rows,
        f"Each {terms.total}'s share of the {terms.dice.trials}, and how it varied from {who} to {who}.",
        note=f"The last column counts the {who}s outside the range that {terms.fair_ones} usually give. "
        "Luck alone puts up to 1 in 20 there, on average.",
        follows_data=True,
    )


def pooled_share_chart(spread: ClassSpread, terms: Terms, who: str) -> Chart:
    stages, row, trials = _thinned(spread), spread.watched.pooled, terms.dice.trials
    return Chart(
        [stage.n for stage in stages],
        [
            Band(f"Usual for {terms.fair_ones}", [stage.low for stage in stages], [stage.high for stage in stages]),
            Line("Theory", [float(row.probability)] * len(stages), dashed=True),
            Line("Observed", [stage.proportion for stage in stages]),
        ],
        f"{capital(trials)} pooled so far",
        f"Share of {trials}",
        f"Line chart of the pooled share of {terms.outcome(row)}. It goes from {percent(stages[0].proportion)} "
        f"to {percent(row.proportion)}, in a band that narrows around {percent(row.probability)}.",
        f"The share of the {trials} {_giving(terms)} {terms.outcome(row)}, as each {who}'s {trials} join the pool.",
        y_percent=True,
    )


def gap_chart(spread: ClassSpread, terms: Terms, who: str) -> Chart:
    stages, trials = _thinned(spread), terms.dice.trials
    return Chart(
        [stage.n for stage in stages],
        [
            Line(
                f"{capital(terms.fair_ones)}, on average", [stage.total_variation_fair for stage in stages], dashed=True
            ),
            Line("This class", [stage.total_variation for stage in stages]),
        ],
        f"{capital(trials)} pooled so far",
        "Gap from theory",
        f"Line chart of the gap from theory, which goes from {percent(stages[0].total_variation)} "
        f"to {percent(stages[-1].total_variation)}.",
        f"The gap from theory as each {who}'s {trials} join the pool. "
        f"The gap is the share of the {trials} that would have to change to match theory exactly.",
        y_range=(0, 0),
        y_percent=True,
    )


def students_table(members: Sequence[SessionAnalysis], spread: ClassSpread, terms: Terms, level: Level) -> Table:
    """The one figure with names in it."""
    watched, mean = spread.watched.pooled, terms.dice.mean
    is_tested = can_show_bias(members)
    tests = [*(["p"] if level == "advanced" else []), "unusual"] if is_tested else []
    students = frame(
        (
            {
                "Name": name_of(each.session),
                "n": each.n,
                "mean": None if each.mean is None else Number(each.mean, 2),
                "share": Percent(sum(each.session.rolls.counts.get(total, 0) for total in watched.values) / each.n),
                "p": p_value(each.fairness.p_value, each.fairness.p_is_bound),
                "unusual": how_unusual(each, members),
            }
            for each in members
        ),
        ["Name", "n", *([] if mean is None else ["mean"]), "share", *tests],
    )
    students = students.sort_index(key=lambda names: names.map(in_name_order), kind="stable").reset_index()
    students = students.rename(
        columns={
            "n": capital(terms.dice.trials),
            "mean": f"Mean {terms.total}" if terms.total != "mean" else "Mean",
            "share": f"Share {_giving(terms)} {terms.outcome(watched)}",
            "unusual": f"Unusual for {terms.fair_ones}",
        }
    )
    of_mean = "" if mean is None else f"a mean of {shown(Number(mean, 2))} and "
    luck = " Luck alone makes up to 1 result in 20 unusual." if is_tested else ""
    return Table(
        list(map(Column, students.columns)),
        list(map(Row, students.to_numpy().tolist())),
        "Each result beside theory.",
        note=f"Theory gives {of_mean}a share of {percent(watched.probability)}.{luck}",
        follows_data=True,
    )


def _bar_width(narrowest: float, n: int) -> float:
    """In per cent. Each bar spans as many whole trials as the next, or there would be false peaks and gaps."""
    fewest = max(1, ceil(narrowest * n / 100))
    for width in ROUND_WIDTHS:
        trials = round(width * n / 100, 6)
        if fewest <= trials <= 2 * fewest and (trials.is_integer() or trials >= MANY_IN_A_BAR):
            return width
    return 100 * (fewest | 1) / n  # an odd number, so that no share lies between two bars


def _giving(terms: Terms) -> str:
    return "won by" if terms.dice.shape == "race" else "that gave"


def _thinned(spread: ClassSpread) -> list[PoolStage]:
    picks = np.linspace(0, len(spread.growth) - 1, min(len(spread.growth), MOST_STAGES_CHARTED))
    return [spread.growth[round(at)] for at in picks]
