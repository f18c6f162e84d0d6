"""Waits one by one, for the questions that an open last bin cannot answer."""

from collections.abc import Iterable, Mapping

from rollbook.analysis.outcomes import Outcome, OutcomeRow, outcome_rows
from rollbook.dice.repeats import Wait
from rollbook.labs.hypotheses import LONGEST_CLAIMED_WAIT


def wait_rows(dice: Wait, counts: Mapping[int, int], also: Iterable[int] = ()) -> tuple[OutcomeRow, ...]:
    """Each wait before the open bin, the most frequent inside it, and those in `also`. `counts` is not binned."""
    inside = {wait: count for wait, count in counts.items() if dice.open_total <= wait <= LONGEST_CLAIMED_WAIT}
    most = max(counts.values())
    frequent = [wait for wait, count in inside.items() if count == most]
    leader = min(inside, key=lambda wait: (-inside[wait], wait), default=dice.open_total)
    waits = sorted({*range(1, dice.open_total), leader, *frequent, *also})
    hits, whole = dice.chance.numerator, dice.chance.denominator
    outcomes = [
        Outcome(
            str(wait),
            str(wait),
            (wait,),
            (whole - hits) ** (wait - 1) * hits * whole ** (waits[-1] - wait),
            counts.get(wait, 0),
        )
        for wait in waits
    ]
    return outcome_rows(outcomes, whole ** waits[-1], sum(counts.values()))
