"""The two separate verdicts on a hypothesis: theory's and the data's."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Literal

import numpy as np

from rollbook.analysis.methods.binomial import ALPHA, SMALLEST_P, at_least, at_most, two_sided
from rollbook.analysis.outcomes import OutcomeRow
from rollbook.labs.hypotheses import Claim

Status = Literal["predicted", "default", "exploratory"]
TheoryVerdict = Literal["true", "false", "not-a-theory-question"]
DataVerdict = Literal["support", "against", "cannot-tell", "consistent", "unusual"]


@dataclass(frozen=True)
class Verdict:
    """`p_value` is the fairness family's, or the binomial test's against the claimed value.

    For a ranking it is two-sided, against `rival`, and adjusted for the number of rivals if that one is ahead.
    """

    claim: Claim
    status: Status
    theory: TheoryVerdict
    data: DataVerdict
    p_value: float
    p_is_bound: bool = False
    row: OutcomeRow | None = None  # the claimed outcome; None for `fair`
    rival: OutcomeRow | None = None  # ranking: the most frequent other outcome
    likeliest: tuple[OutcomeRow, ...] = ()  # ranking: theory's most likely outcomes; several if they tie

    @property
    def tied_with(self) -> tuple[OutcomeRow, ...]:
        """The outcomes that share first place in theory with the claimed one."""
        return tuple(row for row in self.likeliest if row != self.row) if self.row in self.likeliest else ()

    @property
    def true_but_unusual(self) -> bool:
        """Theory says true and the data look otherwise. Fair dice do that at most `p_value` of the time."""
        return self.theory == "true" and self.data in ("against", "unusual")


def judge_fairness(claim: Claim, status: Status, p_value: float, p_is_bound: bool) -> Verdict:
    data: DataVerdict = "unusual" if p_value <= ALPHA else "consistent"
    return Verdict(claim, status, "not-a-theory-question", data, p_value, p_is_bound)


def judge_outcome(claim: Claim, status: Status, table: Sequence[OutcomeRow]) -> Verdict:
    """`table` holds the claimed outcome and its rivals: all the totals, all the groups, or the one rival named."""
    row = next(row for row in table if row.name == claim.outcome)
    if claim.value is None:
        return _judge_ranking(claim, status, row, table)
    return judge_chance(claim, status, row, claim.value)


def judge_chance(claim: Claim, status: Status, row: OutcomeRow, chance: Fraction) -> Verdict:
    p_value = float(two_sided(row.count, row.n, float(chance)))
    theory: TheoryVerdict = "true" if chance == row.probability else "false"
    data: DataVerdict = "unusual" if p_value <= ALPHA else "consistent"
    return Verdict(claim, status, theory, data, p_value, p_value <= SMALLEST_P, row)


def likeliest_of(table: Sequence[OutcomeRow]) -> tuple[OutcomeRow, ...]:
    whole = lcm(*{row.denominator for row in table})  # two waits may come from different tables
    ways = [row.ways * (whole // row.denominator) for row in table]
    most = max(ways)
    return tuple(row for row, own in zip(table, ways, strict=True) if own == most)


def _judge_ranking(claim: Claim, status: Status, row: OutcomeRow, table: Sequence[OutcomeRow]) -> Verdict:
    # Both tails move one way with the rival's count, so the most frequent rival decides for all of them.
    rival = max((other for other in table if other is not row), key=lambda other: (other.count, other.ways))
    both = row.count + rival.count
    ahead, behind = float(at_least(row.count, both, 0.5)), float(at_most(row.count, both, 0.5))
    against = 2 * behind * (len(table) - 1)
    data: DataVerdict = "support" if ahead <= ALPHA / 2 else "against" if against <= ALPHA else "cannot-tell"
    p_value = float(np.clip(against if row.count < rival.count else 2 * ahead, SMALLEST_P, 1))
    likeliest = likeliest_of(table)
    theory: TheoryVerdict = "true" if likeliest == (row,) else "false"
    return Verdict(claim, status, theory, data, p_value, p_value <= SMALLEST_P, row, rival, likeliest)
