"""The raw data, and the formulas that count it."""

from collections.abc import Sequence

import numpy as np

from rollbook.dice.formula import in_sheet
from rollbook.document import Cell, Column, DataColumn, DataTable, Row, Table
from rollbook.report.figures.cells import total_column
from rollbook.report.wording import capital, runs_of
from rollbook.rolls import NO_FACE, Rolls

MOST_ROLLS_LISTED = 10_000
MOST_DICE_LISTED = 12  # past this, a roll is listed by its total alone
MOST_RUNS_IN_FORMULA = 100
MOST_TALLY_ROWS = 25  # a longer tally is packed side by side


def lists_rolls(rolls: Rolls) -> bool:
    """Whether the appendix lists each roll. If not, it gives the tally."""
    return rolls.totals is not None and rolls.n <= MOST_ROLLS_LISTED


def lists_faces(rolls: Rolls) -> bool:
    dice = rolls.dice
    is_more_than_total = dice.word != "face"
    return lists_rolls(rolls) and rolls.faces is not None and is_more_than_total and dice.count <= MOST_DICE_LISTED


def raw_data(rolls: Rolls) -> Table | DataTable:
    """The block that every live formula reads."""
    return _listing(rolls) if lists_rolls(rolls) else _tally(rolls)


def size_formula(rolls: Rolls) -> str:
    return "COUNT({data.total})" if lists_rolls(rolls) else "SUM({data.count})"


def count_formula(rolls: Rolls, totals: Sequence[int]) -> str:
    """How many rolls gave this total, or one in this range. A single total is read from the row's `total`."""
    if len(totals) == 1:
        return "COUNTIF({data.total},{total})" if lists_rolls(rolls) else "SUMIF({data.total},{total},{data.count})"
    within = f'{{data.total}},">={totals[0]}",{{data.total}},"<={totals[-1]}"'
    return f"COUNTIFS({within})" if lists_rolls(rolls) else f"SUMIFS({{data.count}},{within})"


def group_formula(rolls: Rolls, totals: Sequence[int]) -> str | None:
    """How many rolls gave any of these totals. None if they are too scattered for Excel's longest formula."""
    if len(runs_of(totals)) > MOST_RUNS_IN_FORMULA:
        return None
    tests = [
        f"({{data.total}}={run[0]})" if len(run) == 1 else f"({{data.total}}>={run[0]})*({{data.total}}<={run[-1]})"
        for run in runs_of(totals)
    ]
    weight = "ISNUMBER({data.total})" if lists_rolls(rolls) else "{data.count}"
    return f"SUMPRODUCT(({'+'.join(tests)})*{weight})"


def face_columns(rolls: Rolls) -> list[str]:
    """How formulas refer to each die's faces."""
    return [f"{{data.die{die}}}" for die in range(1, rolls.dice.count + 1)]


def _listing(rolls: Rolls) -> DataTable:
    assert rolls.totals is not None
    dice = rolls.dice
    columns = [DataColumn("Roll" if rolls.ordered else "Entry", "number", np.arange(1, rolls.n + 1))]
    formula = None
    if rolls.faces is not None and dice.formula and lists_faces(rolls):
        formula = in_sheet(dice.formula, [f"{{die{die}}}" for die in range(1, dice.count + 1)])
        columns += [
            DataColumn(f"Die {die}", f"die{die}", faces, missing=NO_FACE, limits=(sides[0], sides[-1]))
            for die, (faces, sides) in enumerate(zip(rolls.faces.T, dice.faces, strict=True), start=1)
        ]
    totals = dice.distribution.totals
    columns.append(DataColumn(capital(dice.word), "total", rolls.totals, formula, limits=(totals[0], totals[-1])))
    return DataTable(columns, "data")


def _tally(rolls: Rolls) -> Table | DataTable:
    totals = rolls.dice.distribution.totals
    heading = total_column(rolls.dice)
    if len(totals) > MOST_TALLY_ROWS:
        seen = sorted(rolls.counts)
        columns = [
            DataColumn(heading.heading, "total", np.array(seen)),
            DataColumn("Count", "count", np.array([rolls.counts[total] for total in seen])),
        ]
        return DataTable(columns, "data")
    rows = [Row([total, rolls.counts.get(total, 0)]) for total in totals]
    rows.append(Row(["All", Cell(rolls.n, size_formula(rolls))], kind="total"))
    return Table([heading, Column("Count", "count", editable=True)], rows, key="data")
