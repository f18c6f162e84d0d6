"""Figures 1 to 3 for a shrinking pool. The numbers left depend on each other, so none of them is a chart of counts."""

from collections.abc import Sequence
from math import ceil
from typing import TypeVar

import numpy as np

from rollbook.analysis.decay import DecayAnalysis
from rollbook.analysis.methods.binomial import usual_range
from rollbook.dice.decay import Decay
from rollbook.document import (
    Band,
    Cell,
    Chart,
    Column,
    DataColumn,
    DataTable,
    Line,
    Markers,
    Number,
    Percent,
    Row,
    Series,
    Table,
    Value,
)
from rollbook.render.values import shown
from rollbook.report.dice_words import trials_counted
from rollbook.report.figures.counts import usual_label
from rollbook.report.wording import capital, decimal, percent_cell, power, significant

THEORY_ROWS = 8
MOST_ROWS = 30
MOST_POINTS = 200
HALF_LIVES_CHARTED = 5

Item = TypeVar("Item")


def theory_table(dice: Decay) -> Table:
    """Figure 1. It reaches past two half-lives."""
    step = ceil(2 * dice.half_life / THEORY_ROWS)
    throws = range(step, step * THEORY_ROWS + 1, step)
    stays, low, high = _curve(dice, throws)
    rows = [
        Row(
            [
                throw,
                f"{dice.start:,} × ({shown(1 - dice.chance)}){power(throw)}",
                percent_cell(stay),
                Number(dice.start * stay),
                f"{least:,} to {most:,}",
            ]
        )
        for throw, stay, least, most in zip(throws, stays, low, high, strict=True)
    ]
    columns = list(map(Column, ("Throw", "Working", "Share left", "Expected left", "Usual range")))
    return Table(columns, rows, f"How many {_things(dice)} theory expects to be left after each throw.")


def theory_chart(dice: Decay) -> Chart:
    throws = _thinned(range(max(4, ceil(HALF_LIVES_CHARTED * dice.half_life)) + 1), MOST_POINTS)
    stays, low, high = _curve(dice, throws)
    series: list[Series] = [Band(usual_label(dice), low, high), Line("Theory", [dice.start * each for each in stays])]
    alt = f"A curve that falls from {dice.start:,}, and halves every {significant(dice.half_life)} throws."
    return _chart(dice, throws, series, alt, "The decay curve, with its usual range.", follows_data=False)


def decay_chart(analysis: DecayAnalysis, live: bool) -> tuple[Chart, Table]:
    """Figure 2, and the workings that it follows. Several runs are shown as their mean."""
    dice, several = analysis.dice, analysis.runs > 1
    live = live and _has_equal_runs(analysis)
    points = _points(analysis)
    throws, left, expected, low, high = zip(*points, strict=True)
    seen = f"SUMIF({{data.throw}},{{throw}},{{data.total}})/{analysis.runs}"
    workings = Table(
        [Column(capital(key), key) for key in ("throw", "left", "expected")]
        + [Column("Usual range: from", "low"), Column("Usual range: to", "high"), Column("Half", "half")],
        [
            Row(
                [
                    int(throw),
                    Cell(Number(count, 2), seen if live and throw else None),
                    *map(Number, [*rest, dice.start / 2]),
                ]
            )
            for throw, count, *rest in points
        ],
        "The decay curve.",
        key="figure2",
        spreadsheet_only=True,
    )
    series: list[Series] = [
        Band(usual_label(dice), low, high, "figure2.low", "figure2.high"),
        Line("Theory", expected, "figure2.expected"),
        Markers("Observed", left, "figure2.left" if live else None),
    ]
    caption = f"The {dice.word} after each throw{f', as the mean of {analysis.runs:,} runs' if several else ''}."
    return _chart(dice, throws, series, _described(analysis), caption), workings


def fixed_chart(analysis: DecayAnalysis, caption: str) -> Chart:
    """Figure 2 with no workings, for a report that lists no throws."""
    throws, left, expected, low, high = zip(*_points(analysis), strict=True)
    series: list[Series] = [
        Band(usual_label(analysis.dice), low, high),
        Line("Theory", expected),
        Markers("Observed", left),
    ]
    return _chart(analysis.dice, throws, series, _described(analysis), caption, follows_data=False)


def _points(analysis: DecayAnalysis) -> list[tuple[float, ...]]:
    """From throw 0: the throw, and for one run the number left, the number expected and the usual range."""
    rows = _thinned(analysis.throws, MOST_POINTS)
    later = [(row.throw, *(each / row.runs for each in (row.left, row.expected, *row.usual))) for row in rows]
    return [(0, *[float(analysis.dice.start)] * 4), *later]


def _described(analysis: DecayAnalysis) -> str:
    dice, last = analysis.dice, analysis.throws[-1]
    end = f"{decimal(last.left / last.runs)} in {trials_counted(last.throw, dice)}"
    return f"Points that fall from {dice.start:,} to {end}, beside theory's curve."


def throws_table(analysis: DecayAnalysis, live: bool) -> Table:
    """Figure 3. Its last row is what the half-life is estimated from."""
    dice, rows, removed = analysis.dice, _thinned(analysis.throws, MOST_ROWS), analysis.removed
    is_whole = len(rows) == len(analysis.throws)
    live = live and is_whole and _has_equal_runs(analysis)

    def cell(value: Value, formula: str) -> Cell:
        return Cell(value, formula if live else None)

    lines = [
        Row(
            [
                row.throw,
                cell(row.thrown, f"{{left@{row.throw - 1}}}" if row.throw > 1 else str(row.start)),
                cell(row.removed, "{thrown}-{left}"),
                cell(row.left, "SUMIF({data.throw},{throw},{data.total})"),
                cell(Number(row.expected), f"{row.start}*({1 - dice.chance})^{{throw}}"),
                cell(Number(row.left - row.expected, signed=True), "{left}-{expected}"),
            ],
            key=str(row.throw),
        )
        for row in rows
    ]
    totals = [cell(removed.n, "SUM({figure3.thrown})"), cell(removed.count, "SUM({figure3.removed})")]
    lines.append(Row(["All", *totals, None, None, None], "all", "total"))
    share = cell(Percent(removed.proportion), "{removed@all}/{thrown@all}")
    lines.append(Row(["Share removed", None, share, None, None, None], "share", "total"))
    if analysis.half_life:
        estimate = cell(Number(analysis.half_life, 2), "LN(2)/-LN(1-{removed@share})")
        lines.append(Row(["Half-life", None, estimate, None, None, None], kind="total"))
    columns = [Column(capital(key), key) for key in ("throw", "thrown", "removed", "left")]
    notes = [] if is_whole else ["Only some throws are listed, but “All” counts every one."]
    if not _has_equal_runs(analysis):
        notes.append("A run that stopped early is left out of the later rows.")
    return Table(
        [*columns, Column("Expected left", "expected"), Column("Difference")],
        lines,
        f"Theory beside each throw{f', with the {analysis.runs:,} runs added up' if analysis.runs > 1 else ''}.",
        key="figure3",
        note=" ".join(notes),
        follows_data=not live,
    )


def raw_data(analysis: DecayAnalysis) -> DataTable:
    dice, runs = analysis.dice, analysis.rolls.runs
    columns = [
        DataColumn("Run", "run", np.repeat(np.arange(1, len(runs) + 1), list(map(len, runs)))),
        DataColumn("Throw", "throw", np.concatenate([np.arange(1, len(run) + 1) for run in runs])),
        DataColumn(f"{capital(_things(dice))} left", "total", np.concatenate(runs), limits=dice.limits),
    ]
    return DataTable(columns if len(runs) > 1 else columns[1:], "data")


def _has_equal_runs(analysis: DecayAnalysis) -> bool:
    return analysis.throws[-1].runs == analysis.runs


def _things(dice: Decay) -> str:
    return dice.die.noun(2)


def _thinned(items: Sequence[Item], most: int) -> Sequence[Item]:
    return items[:: ceil(len(items) / most)]


def _curve(dice: Decay, throws: Sequence[int]) -> tuple[list[float], list[int], list[int]]:
    """One die's chance of being left after each throw, and the usual range of the number left."""
    stays = float(1 - dice.chance) ** np.array(throws)
    low, high = usual_range(dice.start, stays)
    return stays.tolist(), low.tolist(), high.tolist()


def _chart(
    dice: Decay, throws: Sequence[float], series: list[Series], alt: str, caption: str, *, follows_data: bool = True
) -> Chart:
    half = Line("Half of them", [dice.start / 2] * len(throws), "figure2.half" if follows_data else None, dashed=True)
    return Chart(
        list(throws),
        [*series, half],
        "Throw",
        f"{capital(_things(dice))} left",
        alt,
        caption,
        y_range=(0, dice.start),
        follows_data=follows_data,
    )
