"""Charts of observed counts: Figure 2, and others like it."""

from collections.abc import Sequence
from dataclasses import replace

from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.session import SessionAnalysis
from rollbook.document import Band, Bars, Cell, Chart, Column, Markers, Number, Percent, Row, Table
from rollbook.render.values import shown
from rollbook.report.figures.cells import axis_of, chance_formula, expected_cell, total_cell, total_column
from rollbook.report.figures.data import count_formula, group_formula, size_formula
from rollbook.report.wording import capital, counted, expected_count, listed, percent
from rollbook.rolls import Rolls

MOST_ROLLS_FOR_LIVE_RANGE = 100_000  # spreadsheets find a binomial quantile by counting up to it


def counts_chart(rows: Sequence[OutcomeRow], x_label: str, caption: str, table: str | None = None) -> Chart:
    """Counts beside expected counts and usual ranges. In a spreadsheet it follows `table`, if there is one."""
    count, expected, low, high, total = (
        table and f"{table}.{column}" for column in ("count", "expected", "low", "high", "total")
    )
    names = [row.label if row.name[0].isalpha() else name for row, name in zip(rows, axis_of(rows), strict=True)]
    described = "; ".join(
        f"{name}: {row.count:,} against {expected_count(row.expected)}" for name, row in zip(names, rows, strict=True)
    )
    return Chart(
        names,
        [
            Bars("Observed", [row.count for row in rows], count),
            Band("Usual for fair dice", [row.usual[0] for row in rows], [row.usual[1] for row in rows], low, high),
            Markers("Expected", [row.expected for row in rows], expected),
        ],
        x_label,
        "Count",
        f"Bar chart of observed counts against expected counts. {described}.",
        caption,
        x_column=total,
    )


def counts_workings(
    rows: Sequence[OutcomeRow], heading: Column, counts: Sequence[str | None], size: str, key: str
) -> Table:
    """What a spreadsheet draws `counts_chart` from, given a formula for each count and one for their sum."""
    table = []
    for row, count in zip(rows, counts, strict=True):
        chance = chance_formula(row)
        live = row.n <= MOST_ROLLS_FOR_LIVE_RANGE
        ends = [
            Cell(end, f"CRITBINOM({size},{chance},{tail})" if live else None)
            for end, tail in zip(row.usual, (0.025, 0.975), strict=True)
        ]
        expected = Cell(expected_cell(row, 2), f"{size}*{chance}")
        name = row.label if row.name[0].isalpha() else total_cell(row.values)
        table.append(Row([name, Cell(row.count, count), expected, *ends]))
    columns = [Column("Observed", "count"), Column("Expected", "expected")]
    columns += [Column("Usual range: from", "low"), Column("Usual range: to", "high")]
    return Table([heading, *columns], table, key=key, follows_data=True, spreadsheet_only=True)


def observed_chart(analysis: SessionAnalysis) -> tuple[Chart, Table]:
    """Figure 2, and the workings that it follows."""
    rows, rolls, word = analysis.bins, analysis.rolls, analysis.dice.word
    caption = f"How often each {word} came up in {counted(analysis.n, 'roll')}."
    counts = [count_formula(rolls, row.values) for row in rows]
    workings = counts_workings(rows, total_column(analysis.dice), counts, size_formula(rolls), "figure2")
    return counts_chart(rows, capital(word), caption, "figure2"), replace(workings, caption=f"Each {word}'s count.")


def groups_chart(analysis: SessionAnalysis) -> tuple[Chart, Table]:
    rows, rolls = analysis.groups, analysis.rolls
    counts = [group_formula(rolls, row.values) for row in rows]
    workings = counts_workings(rows, Column("Outcome", "total"), counts, size_formula(rolls), "outcomes")
    caption = f"{listed(row.label for row in rows) if len(rows) <= 3 else 'Each outcome'} against theory."
    return counts_chart(rows, "Outcome", caption, "outcomes"), replace(workings, caption="Each outcome's count.")


def residual_chart(analysis: SessionAnalysis) -> tuple[Chart, Table]:
    rows, rolls, word = analysis.bins, analysis.rolls, analysis.dice.word
    workings = Table(
        [
            total_column(analysis.dice),
            Column("Observed", "count"),
            Column("Expected", "expected"),
            Column("Residual", "residual", "({count}-{expected})/SQRT({expected})"),
        ],
        [
            Row(
                [
                    total_cell(row.values),
                    Cell(row.count, count_formula(rolls, row.values)),
                    Cell(expected_cell(row, 2), f"{size_formula(rolls)}*{chance_formula(row)}"),
                    Number(row.residual, 2, signed=True),
                ]
            )
            for row in rows
        ],
        "The residuals.",
        key="residuals",
        spreadsheet_only=True,
    )
    names = axis_of(rows)
    described = "; ".join(
        f"{name}: {shown(Number(row.residual, signed=True))}" for name, row in zip(names, rows, strict=True)
    )
    chart = Chart(
        names,
        [Bars("Residual", [row.residual for row in rows], "residuals.residual")],
        capital(word),
        "Residual",
        f"Bar chart of residuals. {described}.",
        f"How far each {word} strayed: (observed − expected) ÷ √expected. Fair dice mostly stay between −2 and +2.",
        x_column="residuals.total",
        y_range=(-3, 3),
    )
    return chart, workings


def beside_class_chart(analysis: SessionAnalysis, class_rolls: Rolls) -> tuple[Chart, Table]:
    rows, rolls, word = analysis.bins, analysis.rolls, analysis.dice.word
    class_shares = [class_share(row, class_rolls) for row in rows]
    workings = Table(
        [
            total_column(analysis.dice),
            Column("These rolls", "own"),
            Column("Class", "pool"),
            Column("Theory", "theory"),
        ],
        [
            Row(
                [
                    total_cell(row.values),
                    Cell(Percent(row.proportion), f"{count_formula(rolls, row.values)}/{size_formula(rolls)}"),
                    Percent(share),
                    Cell(Percent(row.probability), chance_formula(row)),
                ]
            )
            for row, share in zip(rows, class_shares, strict=True)
        ],
        "These rolls beside the class's.",
        key="beside_class",
        follows_data=True,
        spreadsheet_only=True,
    )
    names = axis_of(rows)
    described = "; ".join(
        f"{name}: {listed(map(percent, (row.proportion, share, row.probability)))}"
        for name, row, share in zip(names, rows, class_shares, strict=True)
    )
    chart = Chart(
        names,
        [
            Bars("These rolls", [row.proportion for row in rows], "beside_class.own"),
            Bars("Whole class", class_shares, "beside_class.pool"),
            Markers("Theory", [float(row.probability) for row in rows], "beside_class.theory"),
        ],
        capital(word),
        "Share of rolls",
        f"Bar chart of each {word}'s share of these rolls, of the class's rolls and in theory. {described}.",
        f"Each {word}'s share of these rolls, beside its share of the whole class's rolls.",
        x_column="beside_class.total",
        y_percent=True,
    )
    return chart, workings


def class_share(row: OutcomeRow, class_rolls: Rolls) -> float:
    return sum(class_rolls.counts.get(total, 0) for total in row.values) / class_rolls.n
