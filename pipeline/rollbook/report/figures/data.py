"""The raw data, and the formulas that count it. A report with several blocks of data gives each its own `key`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rollbook.dice import Dice
from rollbook.dice.formula import in_sheet
from rollbook.document import Cell, Column, DataColumn, DataTable, Row, Table
from rollbook.report.figures.cells import total_cell, total_column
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
    if not lists_rolls(rolls) or rolls.faces is None:
        return False
    return not dice.total_is_face and not dice.thrown[0].names and dice.count <= MOST_DICE_LISTED


def raw_data(rolls: Rolls, key: str = "data") -> Table | DataTable:
    """The block that every live formula reads. It holds outcomes as people see them: Red, 3.4, a wait of 23."""
    return _listing(rolls, key) if lists_rolls(rolls) else _tally(rolls, key)


def size_formula(rolls: Rolls, key: str = "data") -> str:
    if not lists_rolls(rolls):
        return f"SUM({{{key}.count}})"
    return f"{'COUNTA' if rolls.dice.names else 'COUNT'}({{{key}.total}})"


def count_formula(rolls: Rolls, totals: Sequence[int], key: str = "data") -> str | None:
    """How many rolls gave this total, or one in this range. A single total is read from the row's `total`."""
    column, counts, listed = f"{{{key}.total}}", f"{{{key}.count}}", lists_rolls(rolls)
    if not rolls.dice.is_whole:
        return group_formula(rolls, totals, key)
    if _is_open(rolls, totals):
        within = f'{column},">={totals[0]}"'
    elif len(totals) > 1:
        within = f'{column},">={totals[0]}",{column},"<={totals[-1]}"'
    else:
        return f"COUNTIF({column},{{total}})" if listed else f"SUMIF({column},{{total}},{counts})"
    return f"COUNTIFS({within})" if listed else f"SUMIFS({counts},{within})"


def group_formula(rolls: Rolls, totals: Sequence[int], key: str = "data") -> str | None:
    """How many rolls gave any of these totals. None if they are too scattered for Excel's longest formula."""
    dice, column = rolls.dice, f"{{{key}.total}}"
    if dice.names:  # COUNTIF would read a name such as "True" or "May 1" as something else
        tests = [f"({column}={_quoted(dice.label(total))})" for total in totals]
    else:
        held = column if dice.divisor == 1 else f"ROUND({column}*{dice.divisor},0)"  # a mean may be typed rounded
        tests = [
            f"({held}>={run[0]})"
            if _is_open(rolls, run)
            else f"({held}={run[0]})"
            if len(run) == 1
            else f"({held}>={run[0]})*({held}<={run[-1]})"
            for run in runs_of(totals)
        ]
    if len(tests) > MOST_RUNS_IN_FORMULA:
        return None
    weight = f"{'ISTEXT' if dice.names else 'ISNUMBER'}({column})" if lists_rolls(rolls) else f"{{{key}.count}}"
    return f"SUMPRODUCT(({'+'.join(tests)})*{weight})"


def mean_formula(rolls: Rolls, key: str = "data") -> str:
    column = f"{{{key}.total}}"
    return f"AVERAGE({column})" if lists_rolls(rolls) else f"SUMPRODUCT({column},{{{key}.count}})/SUM({{{key}.count}})"


def deviation_formula(rolls: Rolls, key: str = "data") -> str:
    """The sample's standard deviation, with n − 1."""
    if lists_rolls(rolls):
        return f"STDEV({{{key}.total}})"
    squares = f"SUMPRODUCT(({{{key}.total}}-{mean_formula(rolls, key)})^2,{{{key}.count}})"
    return f"SQRT({squares}/({size_formula(rolls, key)}-1))"


def face_columns(rolls: Rolls) -> list[str]:
    """How formulas refer to each die's faces."""
    return [f"{{data.die{die}}}" for die in range(1, rolls.dice.count + 1)]


def _is_open(rolls: Rolls, totals: Sequence[int]) -> bool:
    """Whether these totals end in the bin that takes all the longer waits too. `rolls` are binned."""
    return totals[-1] == rolls.dice.open_total


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _outcomes(dice: Dice, totals: NDArray[np.integer], formula: str | None = None) -> DataColumn:
    names = {total: dice.label(total) for total in dice.distribution.totals} if dice.names else None
    if formula and names:
        choices = ",".join(_quoted(names.get(total, "")) for total in range(1, max(names) + 1))
        formula = f"CHOOSE({formula},{choices})"
    elif formula and dice.divisor > 1:
        formula = f"({formula})/{dice.divisor}"
    return DataColumn(capital(dice.word), "total", totals, formula, None, dice.limits, names, dice.divisor)


def _listing(rolls: Rolls, key: str) -> DataTable:
    assert rolls.totals is not None
    dice = rolls.dice
    counter = capital(dice.trial) if rolls.ordered and dice.trial != dice.word else "Entry"
    columns = [DataColumn(counter, "number", np.arange(1, rolls.n + 1))]
    formula = None
    if rolls.faces is not None and dice.formula and lists_faces(rolls):
        formula = in_sheet(dice.formula, [f"{{die{die}}}" for die in range(1, dice.count + 1)])
        columns += [
            DataColumn(f"Die {die}", f"die{die}", faces, missing=NO_FACE, limits=(sides[0], sides[-1]))
            for die, (faces, sides) in enumerate(zip(rolls.faces.T, dice.faces, strict=True), start=1)
        ]
    return DataTable([*columns, _outcomes(dice, rolls.totals, formula)], key)


def _tally(rolls: Rolls, key: str) -> Table | DataTable:
    dice = rolls.dice
    totals = dice.distribution.totals if dice.open_total is None else range(1, max(rolls.counts) + 1)
    if len(totals) > MOST_TALLY_ROWS:
        seen = sorted(rolls.counts)
        counts = DataColumn("Count", "count", np.array([rolls.counts[total] for total in seen]))
        return DataTable([_outcomes(dice, np.array(seen)), counts], key)
    rows = [Row([total_cell([total], dice), rolls.counts.get(total, 0)]) for total in totals]
    rows.append(Row(["All", Cell(rolls.n, size_formula(rolls, key))], kind="total"))
    return Table([total_column(dice), Column("Count", "count", editable=True)], rows, key=key)
