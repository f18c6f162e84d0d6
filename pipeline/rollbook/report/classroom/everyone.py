"""Each student's result: whether it stands out, and its figures for a decay or for several parts."""

from collections import Counter
from collections.abc import Sequence
from math import floor

from rollbook.analysis.decay import DecayAnalysis
from rollbook.analysis.methods.binomial import ALPHA
from rollbook.analysis.session import AnyAnalysis, SessionAnalysis, name_of
from rollbook.document import Bars, Chart, Column, Mark, Number, Percent, Row, Table, Value
from rollbook.report.classroom.order import in_name_order
from rollbook.report.classroom.work import Work
from rollbook.report.terms import Terms
from rollbook.report.wording import capital, decimal

MOST_BARS = 12
WIDTHS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


def is_beyond_luck(member: AnyAnalysis, members: Sequence[AnyAnalysis]) -> bool:
    """Unusual even as the most extreme of the class, by Bonferroni's bound."""
    return member.p_value * len(members) <= ALPHA


def how_unusual(member: AnyAnalysis, members: Sequence[AnyAnalysis]) -> str:
    return "very" if is_beyond_luck(member, members) else "yes" if member.unusual else "no"


def runs_table(members: Sequence[DecayAnalysis]) -> Table:
    headings = ["Name", "Throws", "Thrown in all", "Removed", "Share removed", "Half-life", "Unusual"]
    rows = [
        Row(
            [
                name_of(each.session),
                each.n,
                each.removed.n,
                each.removed.count,
                Percent(each.removed.proportion),
                "none removed" if each.half_life is None else Number(each.half_life, 2),
                how_unusual(each, members),
            ]
        )
        for each in sorted(members, key=lambda each: in_name_order(name_of(each.session)))
    ]
    note = f"Theory gives a half-life of {decimal(members[0].dice.half_life, 2)} throws. "
    return Table(
        list(map(Column, headings)), rows, "Each result.", note=f"{note}Luck alone makes up to 1 result in 20 unusual."
    )


def half_lives_chart(half_lives: Sequence[float], theory: float, who: str) -> Chart:
    ends = [min(*half_lives, theory), max(*half_lives, theory)]
    width = next((width for width in WIDTHS if width * MOST_BARS >= ends[1] - ends[0]), ends[1] / MOST_BARS)
    bars = Counter(floor(each / width + 0.5) for each in half_lives)
    steps = range(max(0, round(ends[0] / width) - 1), round(ends[1] / width) + 2)
    return Chart(
        [round(step * width, 1) for step in steps],
        [Bars(capital(who) + "s", [bars[step] for step in steps]), Mark("Theory", theory)],
        "Half-life (throws)",
        f"Number of {who}s",
        f"Histogram of each {who}'s half-life. They run from {decimal(min(half_lives), 2)} to "
        f"{decimal(max(half_lives), 2)}, and theory is {decimal(theory, 2)}.",
        f"Each {who}'s half-life, to the nearest {width:.3g} of a throw." if width < 1 else f"Each {who}'s half-life.",
    )


def parts_table(works: Sequence[Work], wholes: Sequence[SessionAnalysis]) -> Table:
    """A column for each part that the class did."""
    rows = []
    for work in sorted(works, key=lambda work: in_name_order(name_of(work[0].session))):
        by_dice = {each.session.dice: each for each in work}
        rows.append(Row([name_of(work[0].session), *(_result(by_dice.get(each.session.dice)) for each in wholes)]))
    measures = dict.fromkeys(map(_measure, wholes))
    columns = [Column("Name"), *(Column(each.dice.title) for each in wholes)]
    return Table(columns, rows, "Each result, part by part.", note=f"Each cell gives {', or '.join(measures)}.")


def _measure(whole: SessionAnalysis) -> str:
    if whole.mean is not None:
        return "the mean and, in brackets, the standard deviation"
    if whole.theory.sides:
        return "their wins" if whole.dice.shape == "bet" else "the wins of the die named first"
    terms = Terms(whole.dice, whole.lab)
    return f"how often they got {terms.outcome(whole.likeliest[-1])}"


def _result(each: AnyAnalysis | None) -> Value:
    if not isinstance(each, SessionAnalysis):
        return "not done"
    if each.mean is not None:
        spread = "" if each.deviation is None else f" ({each.deviation:.2f})"
        return f"{each.mean:.2f}{spread}".replace("-", "−")
    row = each.row(each.theory.sides[0]) if each.theory.sides else each.likeliest[-1]
    return f"{row.count:,} in {each.n:,}"
