"""The advanced level's tables: tests, intervals and power."""

from collections.abc import Sequence

from rollbook.analysis.fairness import Check
from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.session import SessionAnalysis
from rollbook.dice import Dice
from rollbook.document import Cell, Column, Number, Row, Table, Value
from rollbook.report.figures.cells import (
    chance_formula,
    difference_cell,
    expected_cell,
    interval_places,
    total_cell,
    total_column,
)
from rollbook.report.figures.data import count_formula, group_formula, size_formula
from rollbook.report.wording import capital, p_value, percent_cell, percent_range, roughly

MOST_TERMS = 25
INTERVALS_NOTE = (
    "Intervals are 95% and unadjusted: exact is Clopper–Pearson, and Wilson's can be worked by hand. "
    "Each p is from the exact binomial test; the adjusted p allows for the number of rows (Holm)."
)


def chi_square_table(analysis: SessionAnalysis) -> Table:
    cells, rolls = analysis.cells, analysis.rolls
    outsiders = analysis.fit.outsiders
    largest = sorted(cells, key=lambda row: -abs(row.residual))[:MOST_TERMS]
    rows = [
        Row(
            [
                row.label if row.values == outsiders else total_cell(row.values, analysis.dice),
                Cell(row.count, (group_formula if row.values == outsiders else count_formula)(rolls, row.values)),
                Cell(expected_cell(row, 2), f"{size_formula(rolls)}*{chance_formula(row)}"),
                Cell(difference_cell(row, 2), "{count}-{expected}"),
                Cell(Number(row.residual**2, 3), "({count}-{expected})^2/{expected}"),
            ]
        )
        for row in cells
        if row in largest
    ]
    if others := len(cells) - len(largest):
        rest = analysis.fit.chi_square - sum(row.residual**2 for row in largest)
        rows.append(Row([f"{others:,} more", None, None, None, Number(rest, 3)], kind="subtotal"))
    whole = Cell(Number(analysis.fit.chi_square, 3), None if others else "SUM({terms.term})")
    rows.append(Row(["χ²", None, None, None, whole], kind="total"))
    columns = [Column("Observed, O", "count"), Column("Expected, E", "expected"), Column("O − E")]
    columns = [total_column(analysis.dice), *columns, Column("(O − E)²/E", "term")]
    caption = f"The {'largest ' if others else ''}terms of χ²."
    return Table(columns, rows, caption, key="terms", follows_data=bool(others))


def _check_name(check: Check, dice: Dice) -> str:
    name = {"totals": capital(dice.words), "mean": f"Mean {dice.word}"}.get(check.kind, check.label)
    return f"{name}, with the most frequent face" if check.with_top_face else name


def checks_table(analysis: SessionAnalysis) -> Table:
    return Table(
        [Column(heading) for heading in ("Test", "Statistic", "Value", "p", "Adjusted p")],
        [
            Row(
                [
                    _check_name(check, analysis.dice),
                    "mean" if check.kind == "mean" else "χ²",
                    Number(check.statistic, 2),
                    p_value(check.p_value, check.p_is_bound),
                    p_value(check.p_holm, check.p_is_bound),
                ]
            )
            for check in analysis.fairness.checks
        ],
        "The tests behind the verdict on bias.",
        note="The adjusted p allows for the number of tests (Holm). The verdict rests on the smallest of them.",
        follows_data=True,
    )


def totals_intervals(analysis: SessionAnalysis) -> Table:
    heading = total_column(analysis.dice)
    names = [total_cell(row.values, analysis.dice) for row in analysis.bins]
    return _intervals(
        heading,
        names,
        analysis.bins,
        f"Each {analysis.dice.word}'s true chance, as the {analysis.dice.trials} estimate it.",
    )


def groups_intervals(analysis: SessionAnalysis) -> Table:
    names = [row.label for row in analysis.groups]
    return _intervals(
        Column("Outcome"),
        names,
        analysis.groups,
        f"Each outcome's true chance, as the {analysis.dice.trials} estimate it.",
    )


def power_table(analysis: SessionAnalysis) -> Table:
    trials = analysis.dice.trials
    return Table(
        [
            Column(heading)
            for heading in ("True chance", "Fair chance", f"{capital(trials)} needed", f"Power of these {trials}")
        ],
        [
            Row(
                [
                    percent_cell(detection.biased_chance),
                    percent_cell(detection.fair_chance),
                    f"about {roughly(detection.rolls)}",
                    percent_cell(detection.power, 0) if detection.power < 0.99 else "over 99%",
                ]
            )
            for detection in analysis.fairness.detections
        ],
        f"How many {trials} it takes to catch one outcome that comes up too often.",
        note=f"Power is the chance of catching the bias. The {trials} needed give a power of 80%.",
        follows_data=True,
    )


def _intervals(heading: Column, names: Sequence[Value], rows: Sequence[OutcomeRow], caption: str) -> Table:
    places = interval_places(rows)
    headings = ("Theory", "Observed", "Exact interval", "Wilson interval", "p", "Adjusted p")
    return Table(
        [heading, *map(Column, headings)],
        [
            Row(
                [
                    name,
                    percent_cell(row.probability),
                    percent_cell(row.proportion),
                    percent_range(row.interval, places),
                    percent_range(row.wilson, places),
                    p_value(row.p_value),
                    p_value(row.p_holm),
                ]
            )
            for name, row in zip(names, rows, strict=True)
        ],
        caption,
        note=INTERVALS_NOTE,
        follows_data=True,
    )
