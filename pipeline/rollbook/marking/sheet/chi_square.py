"""The advanced level: the textbook χ² test on the rows of Figure 3."""

from fractions import Fraction

from rollbook.document import Blank, Column, Row, Table
from rollbook.marking import rounding
from rollbook.marking.questions import Slip, Values
from rollbook.marking.sheet.experiment import Experiment, Outcome
from rollbook.marking.sheet.paper import Paper, question_table, total_of
from rollbook.marking.sheet.results import heading_of
from rollbook.report.wording import UNUSUAL

TERMS = "chi_square"
LEAST_EXPECTED = 5


def tables(paper: Paper, experiment: Experiment) -> dict[str, Table]:
    rows = experiment.compared
    terms = [Row([row.label, _term(paper, row)]) for row in rows]
    total = paper.calculate(
        "chi_square",
        "χ²",
        rounding.TWO_PLACES,
        total_of(*(f"term_{row.key}" for row in rows)),
        how="Add up the column.",
    )
    columns = [Column(heading_of(experiment)), Column("(O − E)² / E")]
    return {
        TERMS: Table(columns, [*terms, Row(["Total (χ²)", total], kind="total")]),
        "chi_square_test": _test(paper, experiment),
    }


def _term(paper: Paper, row: Outcome) -> Blank:
    count, expected, difference = (f"{column}_{row.key}" for column in ("count", "expected", "difference"))
    squared = paper.answers[difference] ** 2
    return paper.calculate(
        f"term_{row.key}",
        f"(O − E)² / E for {row.label}",
        rounding.TWO_PLACES,
        lambda values: values[difference] ** 2 / values[expected],
        lambda values: (values[count] - values[expected]) ** 2 / values[expected],
        how="Take E away from O and square the result. Then divide by E.",
        slips=[
            *([Slip(squared / row.count, "You divided by the observed count. Divide by E.")] if row.count else []),
            Slip(paper.answers[difference] / paper.answers[expected], "Square the difference before you divide."),
        ],
    )


def _test(paper: Paper, experiment: Experiment) -> Table:
    from scipy.special import chdtri

    rows, df = experiment.compared, len(experiment.compared) - 1
    first = max(1, df - 1 - df % 2)  # so that the right one is not always in the middle
    critical = {each: Fraction(f"{chdtri(each, UNUSUAL):.2f}") for each in range(first, first + 4)}

    def enough(values: Values) -> list[str]:
        return ["yes" if all(values[f"expected_{row.key}"] >= LEAST_EXPECTED for row in rows) else "no"]

    def above(values: Values) -> list[str]:
        return ["yes" if values["chi_square"] > critical.get(int(values["df"]), critical[df]) else "no"]

    freedom = paper.calculate(
        "df",
        "Degrees of freedom",
        rounding.WHOLE,
        answer=df,
        how="Count the rows that you added up, and take away 1.",
        slips=[
            Slip(experiment.n - 1, f"Count the rows of the table, not the {experiment.dice.trials}. Then take away 1.")
        ],
    )
    condition = paper.select(
        "condition",
        "The condition on expected counts",
        ["yes", "no"],
        enough,
        how=f"Find the smallest number in the Expected column, and compare it with {LEAST_EXPECTED}.",
    )
    beyond = paper.select(
        "above_critical",
        "χ² against the critical value",
        ["yes", "no"],
        above,
        how="Compare your total with the critical value for your degrees of freedom.",
    )
    table = question_table(
        ("How many degrees of freedom (df) are there?", freedom),
        ("Is your χ² above the 5% critical value?", beyond),
        (f"Is every expected count at least {LEAST_EXPECTED}?", condition),
    )
    values = "; ".join(f"{float(value):.2f} for df = {each}" for each, value in critical.items())
    return Table(table.columns, table.rows, note=f"5% critical values: {values}.")
