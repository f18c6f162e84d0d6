"""The parts of a lab side by side. Each has a distribution of its own, so they are never pooled."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from rollbook.analysis import records
from rollbook.analysis.base import BaseAnalysis
from rollbook.analysis.methods.binomial import ALPHA, fisher, holm
from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.session import SessionAnalysis
from rollbook.analysis.theory import PartGap, gap_between


@dataclass(frozen=True)
class PartRow:
    analysis: SessionAnalysis  # the part's pool, or its one session
    p_holm: float  # of its verdict on `fair`, adjusted for the number of parts

    @property
    def first_side(self) -> OutcomeRow | None:
        """The wins of a bet, or of a duel's first player. None for any other trial."""
        sides = self.analysis.theory.sides
        return self.analysis.row(sides[0]) if sides else None

    def to_dict(self) -> dict[str, Any]:
        each, theory, side = self.analysis, self.analysis.theory, self.first_side
        return {
            "dice": str(each.dice),
            "title": each.dice.title,
            **records.pick(each, "n", "mean", "deviation", "p_value"),
            "p_holm": self.p_holm,
            "theory_mean": None if theory.mean is None else float(theory.mean),
            "theory_deviation": theory.deviation,
            "first_side": side and {"outcome": side.name} | records.outcome(side),
            "trials_from_even": theory.trials_from_even,
        }


@dataclass(frozen=True)
class PartPair:
    """Two bets or duels: do the trials made show that their first sides' chances differ?"""

    first: PartRow
    second: PartRow
    gap: PartGap  # in theory
    p_value: float  # Fisher's exact test, two-sided
    p_holm: float  # adjusted for the number of pairs

    @property
    def told_apart(self) -> bool:
        return self.p_holm <= ALPHA

    @property
    def is_reversed(self) -> bool:
        """Whether the side that theory puts behind came out ahead."""
        one, other = self.first.first_side, self.second.first_side
        assert one is not None and other is not None
        return (one.probability - other.probability) * (one.count * other.n - other.count * one.n) < 0


@dataclass(frozen=True)
class AcrossParts:
    rows: tuple[PartRow, ...]
    pairs: tuple[PartPair, ...]

    @property
    def p_value(self) -> float:
        """One verdict on `fair` for the whole lab."""
        return min(row.p_holm for row in self.rows)

    @property
    def unusual(self) -> bool:
        return self.p_value <= ALPHA

    def to_dict(self) -> dict[str, Any]:
        return {
            "p_value": self.p_value,
            "parts": [row.to_dict() for row in self.rows],
            "pairs": [pair.gap.to_dict() | records.pick(pair, "p_value", "p_holm") for pair in self.pairs],
        }


def across_parts(wholes: Sequence[BaseAnalysis]) -> AcrossParts | None:
    """None unless there are several parts of independent trials."""
    counted = [each for each in wholes if isinstance(each, SessionAnalysis)]
    if len(counted) < 2:
        return None
    rows = tuple(map(PartRow, counted, holm([each.p_value for each in counted]).tolist()))
    pairs = list(combinations([(row, side) for row in rows if (side := row.first_side)], 2))
    p_values = [fisher(one.count, one.n, other.count, other.n) for (_, one), (_, other) in pairs]
    return AcrossParts(
        rows,
        tuple(
            PartPair(first, second, gap_between(first.analysis.theory, second.analysis.theory), p_value, p_holm)
            for ((first, _), (second, _)), p_value, p_holm in zip(pairs, p_values, holm(p_values).tolist(), strict=True)
        ),
    )
