"""The parts of a lab side by side. Parts with means are compared by their spread, and any others by one chance each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, sqrt

import numpy as np
from numpy.typing import NDArray

from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.session import SessionAnalysis
from rollbook.analysis.theory import Theory, TheoryRow
from rollbook.dice import Dice
from rollbook.document import (
    Bars,
    Cell,
    Chart,
    Column,
    DataTable,
    Line,
    Number,
    Percent,
    Ratio,
    Row,
    Table,
    Value,
)
from rollbook.report.dice_words import dice_name, trials_counted
from rollbook.report.figures import data
from rollbook.report.figures.cells import chance_formula, outcomes_listed, total_cell, total_column
from rollbook.report.figures.counts import counts_chart, counts_workings
from rollbook.report.figures.sample_space import LONGEST_SHORT_DENOMINATOR
from rollbook.report.options import Level
from rollbook.report.wording import capital, decimal, listed, percent_cell, percent_range

MOST_BARS = 22
CURVE_POINTS = 201
SOLID_LINES = 3


@dataclass(frozen=True)
class DonePart:
    """A part that has trials. `number` is its place in the lab, from 1."""

    number: int
    analysis: SessionAnalysis
    live: bool  # whether the workbook holds its data

    @property
    def key(self) -> str:
        return f"data{self.number}"

    @property
    def watched(self) -> OutcomeRow:
        return self.analysis.row(watched_in(self.analysis.theory).total)

    def cell(self, value: Value, formula: str | None) -> Cell:
        return Cell(value, formula if self.live else None)


def part_name(dice: Dice) -> str:
    return dice.title if dice_name(dice) == str(dice) else capital(dice_name(dice))


def watched_in(theory: Theory) -> TheoryRow:
    """A bet's win, a duel's first player, or else the likeliest outcome."""
    return next((row for row in theory.rows if (row.total,) == theory.sides[:1]), theory.likeliest[0])


def have_means(theories: Sequence[Theory]) -> bool:
    return all(theory.mean is not None for theory in theories)


def are_sums(theories: Sequence[Theory]) -> bool:
    """Whether each part adds up its dice, which is what makes the normal curve fit."""
    return have_means(theories) and all(
        theory.dice.pools and all(pool.each_adds is not None for pool in theory.dice.pools) for theory in theories
    )


def theory_table(theories: Sequence[Theory]) -> Table:
    """Figure 1."""
    if have_means(theories):
        rows = [
            Row([part_name(each.dice), _exact(each.mean), _exact(each.variance), Number(each.deviation or 0, 2)])
            for each in theories
        ]
        headings = ["Part", "Mean", "Variance", "Standard deviation"]
        return Table(list(map(Column, headings)), rows, "The centre and the spread of each part, in theory.")
    rows = []
    for each in theories:
        row = watched_in(each)
        is_short = row.denominator <= LONGEST_SHORT_DENOMINATOR
        ways = Ratio(row.ways, row.denominator) if is_short else None
        rows.append(Row([part_name(each.dice), row.label, ways, percent_cell(row.probability, 2)]))
    headings = ["Part", "Outcome", "Probability", "Per cent"]
    if any(row.cells[2] is None for row in rows):
        rows, headings = [Row([*row.cells[:2], row.cells[3]]) for row in rows], headings[:3]
    return Table(list(map(Column, headings)), rows, "One chance from each part, in theory.")


def curves_chart(theories: Sequence[Theory]) -> Chart:
    x = np.linspace(*_axis(theories), CURVE_POINTS)
    series = [
        Line(part_name(each.dice), _normal(x, each), dashed=at >= SOLID_LINES) for at, each in enumerate(theories)
    ]
    spreads = "; ".join(f"{part_name(each.dice)}: {decimal(each.deviation or 0, 2)}" for each in theories)
    alt = f"One bell-shaped curve for each part. Their standard deviations are these. {spreads}."
    caption = "Each part's normal curve, on one axis. The area under each is 1, so a narrower one is taller."
    return Chart(x, series, _axis_name(theories), "Density", alt, caption, follows_data=False)


def part_chart(parts: Sequence[DonePart], theories: Sequence[Theory], index: int) -> Chart | tuple[Chart, Table]:
    """One of the charts that make up Figure 2. Sums and means stand in a column, over the same axis."""
    part = parts[index]
    analysis, dice, rolls = part.analysis, part.analysis.dice, part.analysis.rolls
    label = f"Figure 2{chr(ord('a') + index) if len(parts) > 1 else ''}"
    caption, key = f"{part_name(dice)}: {trials_counted(analysis.n, dice)}", f"part{part.number}"
    size = data.size_formula(rolls, part.key)
    if not are_sums(theories):
        rows = analysis.bins
        chart = counts_chart(rows, capital(dice.word), f"{caption}.", key if part.live else None, dice=dice)
        if not part.live:
            return replace(chart, label=label)
        counts = [data.count_formula(rolls, row.values, part.key) for row in rows]
        names = [total_cell(row.values, dice) for row in rows]
        workings = counts_workings(rows, names, total_column(dice), counts, size, key)
        return replace(chart, label=label), replace(workings, caption=f"{part_name(dice)}.")

    low, high = dice.limits
    width = ceil((high - low + 1) / MOST_BARS)
    runs = [range(start, start + width) for start in range(low, high + 1, width)]
    x = np.array([(run[0] + run[-1]) / 2 / dice.divisor for run in runs])
    seen = [sum(rolls.counts.get(total, 0) for total in run) for run in runs]
    curve = analysis.n * width / dice.divisor * _normal(x, analysis.theory)
    formula = f"{size}*{width}/{dice.divisor}*NORMDIST({{x}},{dice.mean},SQRT({dice.variance}),FALSE)"
    workings = Table(
        [
            Column(f"{capital(dice.word)}, at the bar's middle", "x"),
            Column("Observed", "count"),
            Column("Normal", "curve"),
        ],
        [
            Row(
                [
                    Number(middle, 2),
                    part.cell(count, data.group_formula(rolls, run, part.key)),
                    part.cell(Number(height, 2), formula),
                ]
            )
            for run, middle, count, height in zip(runs, x.tolist(), seen, curve.tolist(), strict=True)
        ],
        f"{part_name(dice)}.",
        key=key,
        spreadsheet_only=True,
    )
    if analysis.deviation is not None:
        caption += f", with a standard deviation of {decimal(analysis.deviation, 2)}"
    ends = outcomes_listed(sorted({min(rolls.counts), max(rolls.counts)}), dice, "to")
    chart = Chart(
        x,
        [
            Bars("" if index else "Observed", seen, f"{key}.count"),
            Line("" if index else "Normal curve", curve, f"{key}.curve"),
        ],
        _axis_name(theories),
        "Count",
        f"Histogram with a normal curve. The bars cover {ends}.",
        f"{caption}.",
        label,
        f"{key}.x",
        x_range=_axis(theories),
        low=True,
    )
    return chart, workings


def chances_chart(parts: Sequence[DonePart]) -> Chart | tuple[Chart, Table]:
    """Figure 2, for parts that are compared by one chance each."""
    names = [part_name(part.analysis.dice) for part in parts]
    rows, live = [part.watched for part in parts], all(part.live for part in parts)
    outcomes = [f"“{row.label}”" for row in rows]
    if len(set(outcomes)) == 1:
        caption = f"The count of {outcomes[0]}, part by part."
    elif all(part.analysis.theory.sides and part.analysis.dice.count == 2 for part in parts):
        caption = "How often the die that is named first won."
    else:
        caption = f"The count of {listed(outcomes)}, in that order."
    if not live:
        return counts_chart(rows, "Part", caption, dice=parts[0].analysis.dice, names=names)
    tables = [
        counts_workings(
            [row],
            [name],
            Column("Part", "total"),
            [data.group_formula(part.analysis.rolls, row.values, part.key)],
            data.size_formula(part.analysis.rolls, part.key),
            "figure2",
        )
        for part, row, name in zip(parts, rows, names, strict=True)
    ]
    workings = replace(tables[0], rows=[table.rows[0] for table in tables], caption="Each part's count.")
    return counts_chart(rows, "Part", caption, "figure2", dice=parts[0].analysis.dice, names=names), workings


def side_by_side(parts: Sequence[DonePart], theories: Sequence[Theory], level: Level) -> Table:
    """Figure 3."""
    trials = {part.analysis.dice.trials for part in parts}
    columns = [Column("Part"), Column(capital(trials.pop()) if len(trials) == 1 else "Trials", "n")]
    if have_means(theories):
        columns += map(Column, ("Mean", "Mean in theory", "Standard deviation", "In theory"))
        cells = [_spread_cells(part) for part in parts]
    else:
        columns += [Column("Count", "count"), *map(Column, ("Expected", "Observed %", "Theory %"))]
        columns += [] if level == "basic" else [Column("95% interval")]
        cells = [_chance_cells(part)[: len(columns) - 2] for part in parts]
    rows = [
        Row([_heading(part, theories), part.cell(part.analysis.n, _size(part)), *rest])
        for part, rest in zip(parts, cells, strict=True)
    ]
    is_fixed = not have_means(theories) and level != "basic"  # a workbook has no formula for the exact interval
    return Table(
        columns,
        rows,
        "Theory beside each part. The parts are never added together.",
        key="figure3",
        follows_data=is_fixed,
    )


def raw_data(parts: Sequence[DonePart], index: int) -> Table | DataTable:
    part = parts[index]
    block = data.raw_data(part.analysis.session.rolls, part.key)
    return replace(block, sheet=f"Part {part.number}") if isinstance(block, DataTable) else block


def _heading(part: DonePart, theories: Sequence[Theory]) -> str:
    name = part_name(part.analysis.dice)
    return name if have_means(theories) else f"{name}: {part.watched.label}"


def _size(part: DonePart) -> str:
    return data.size_formula(part.analysis.rolls, part.key)


def _spread_cells(part: DonePart) -> list[Value | Cell]:
    analysis, theory = part.analysis, part.analysis.theory
    deviation = analysis.deviation
    return [
        part.cell(Number(analysis.mean or 0, 2), data.mean_formula(analysis.rolls, part.key)),
        part.cell(Number(theory.mean or 0, 2), str(theory.mean)),
        None
        if deviation is None
        else part.cell(Number(deviation, 2), data.deviation_formula(analysis.rolls, part.key)),
        part.cell(Number(theory.deviation or 0, 2), f"SQRT({theory.variance})"),
    ]


def _chance_cells(part: DonePart) -> list[Value | Cell]:
    row = part.watched
    return [
        part.cell(row.count, data.group_formula(part.analysis.rolls, row.values, part.key)),
        part.cell(Number(row.expected), f"{{n}}*{chance_formula(row)}"),
        part.cell(Percent(row.proportion), "{count}/{n}"),
        part.cell(Percent(row.probability), chance_formula(row)),
        percent_range(row.interval),
    ]


def _exact(value: Fraction | None) -> Value:
    return value if value is None or value.denominator <= LONGEST_SHORT_DENOMINATOR else Number(value, 2)


def _axis(theories: Sequence[Theory]) -> tuple[float, float]:
    """Takes in every part's outcomes, and the width of its last bar."""
    ends = []
    for dice in (theory.dice for theory in theories):
        low, high = dice.limits
        ends += [(low - 0.6) / dice.divisor, (high + ceil((high - low + 1) / MOST_BARS) - 0.4) / dice.divisor]
    return min(ends), max(ends)


def _axis_name(theories: Sequence[Theory]) -> str:
    words = {theory.dice.word for theory in theories}
    return capital(words.pop()) if len(words) == 1 else "Outcome"


def _normal(x: NDArray[np.floating], theory: Theory) -> NDArray[np.float64]:
    mean, variance = float(theory.mean or 0), float(theory.variance or 1)
    return np.asarray(np.exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * np.pi * variance))
