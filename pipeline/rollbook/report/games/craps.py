"""Figures for street craps."""

from fractions import Fraction

from rollbook.analysis.replay.craps import CrapsReplay
from rollbook.analysis.session import SessionAnalysis
from rollbook.analysis.theory import Theory
from rollbook.analysis.working import CrapsWorking
from rollbook.document import Cell, Column, Percent, Ratio, Row, Table
from rollbook.report.figures.faces import PAIR_CORNER
from rollbook.report.figures.sample_space import rolls_giving, written_roll
from rollbook.report.games.any_game import replayed_table
from rollbook.report.games.write_up import WriteUp
from rollbook.report.wording import listed


def ordered_pairs(theory: Theory) -> Table:
    first_faces, second_faces = theory.dice.faces
    return Table(
        [Column(PAIR_CORNER), *(Column(str(face)) for face in second_faces)],
        [Row([first, *(written_roll((first, second)) for second in second_faces)]) for first in first_faces],
        "The ordered pairs.",
    )


def sums_table(theory: Theory) -> Table:
    rows = [
        Row([row.total, _set_of_pairs(theory, row.total), Ratio(row.ways, row.denominator), row.probability])
        for row in theory.rows
    ]
    columns = [Column(heading) for heading in ("Sum", "Set of pairs", "Probability", "Lowest terms")]
    return Table(columns, rows, "Each sum's pairs and probability.")


def first_throw_table(theory: Theory) -> Table:
    events = _working(theory).first_throw
    rows = [
        Row(
            [
                event.label,
                listed(event.totals, "or"),
                _set_of_pairs(theory, *event.totals),
                Ratio(event.ways, event.denominator),
                event.probability,
            ]
        )
        for event in events
    ]
    ways, everything = sum(event.ways for event in events), theory.distribution.denominator
    rows.append(Row(["All", None, None, Ratio(ways, everything), Fraction(ways, everything)], kind="total"))
    columns = [Column(heading) for heading in ("Event", "Sum", "Set of pairs", "Probability", "Lowest terms")]
    return Table(columns, rows, "The events of the first throw.")


def points_table(theory: Theory) -> Table:
    points, everything = _working(theory).points, theory.distribution.denominator
    rows = [
        Row(
            [
                point.point,
                point.ways,
                point.seven_ways,
                Ratio(point.ways, point.ways + point.seven_ways),
                Percent(point.make),
                Ratio(point.ways, everything),
                point.contribution,
            ]
        )
        for point in points
    ]
    in_all = Cell(sum((point.contribution for point in points), Fraction(0)), "SUM({points.both})")
    rows.append(
        Row(["All", None, None, None, None, Ratio(sum(p.ways for p in points), everything), in_all], kind="total")
    )
    columns = [
        Column("Point"),
        Column("Ways to roll it", "ways"),
        Column("Ways to roll 7", "sevens"),
        Column("Chance it is made", "make", "{ways}/({ways}+{sevens})"),
        Column("Per cent", formula="{make}"),
        Column("Chance it is set", "set", f"{{ways}}/{everything}"),
        Column("Set and made", "both", "{set}*{make}"),
    ]
    return Table(columns, rows, "The chance of making each point.", key="points")


def points_played(analysis: SessionAnalysis) -> Table:
    rows = []
    for record in _replay(analysis).points:
        played = record.made + record.missed
        share = Percent(Fraction(record.made, played)) if played else None
        rows.append(Row([record.point, played, record.made, record.missed, share, Percent(record.chance)]))
    columns = [Column(heading) for heading in ("Point", "Games", "Made", "Missed", "Share made", "Theory")]
    return Table(columns, rows, "Each point, made or missed, in the finished games.", follows_data=True)


def lengths_table(analysis: SessionAnalysis) -> Table:
    return replayed_table(
        _replay(analysis).lengths, "Rolls in the game", "games", "How long the finished games lasted."
    )


def _set_of_pairs(theory: Theory, *totals: int) -> str:
    return "{" + rolls_giving(theory.dice, *totals).replace(") (", "), (") + "}"


def _working(theory: Theory) -> CrapsWorking:
    assert theory.craps is not None
    return theory.craps


def _replay(analysis: SessionAnalysis) -> CrapsReplay:
    assert isinstance(analysis.replay, CrapsReplay)
    return analysis.replay


WRITE_UP = WriteUp(
    "craps",
    {"ordered_pairs": ordered_pairs, "sums": sums_table, "first_throw": first_throw_table, "points": points_table},
    {"points_played": points_played, "lengths": lengths_table},
    outcome="first-roll outcome",
    group_names={"win": "a win", "lose": "craps", "point": "a point"},
)
