"""Several dice side by side, allowing for their number."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rollbook.analysis.methods.binomial import ALPHA, holm
from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.session import AnyAnalysis, SessionAnalysis, name_of
from rollbook.rolls import RollSession


@dataclass(frozen=True)
class ComparedDie:
    name: str  # the student's, or else the session's
    dice: str
    n: int
    mean: float | None  # None for names, or a decay
    chi_square: float | None  # of the totals; None for a decay
    p_fit: float | None  # the p-value of that χ² alone
    p_value: float  # its own fairness verdict's
    p_is_bound: bool
    p_holm: float  # adjusted for the number of dice
    unusual: bool  # after adjustment
    furthest: OutcomeRow  # the total with the largest residual, which is no discovery in itself; a decay's dice removed
    bias_ruled_out: float


@dataclass(frozen=True)
class Comparison:
    rows: tuple[ComparedDie, ...]  # in the order of Analysis.sessions
    unusual: int  # after adjustment
    unusual_alone: int  # before it
    expected_by_chance: float  # at most this many fair dice, on average, look unusual before adjustment


def compare(sessions: Sequence[AnyAnalysis]) -> Comparison:
    names = names_of([each.session for each in sessions])
    rows = tuple(map(_compared, sessions, names, holm([each.p_value for each in sessions]).tolist()))
    return Comparison(rows, sum(row.unusual for row in rows), sum(each.unusual for each in sessions), ALPHA * len(rows))


def names_of(sessions: Sequence[RollSession]) -> list[str]:
    """A student with several sessions has each one's name after their own."""
    uses = Counter(map(name_of, sessions))
    return [
        f"{name}: {session.name}" if uses[name] > 1 and name != session.name else name
        for session, name in zip(sessions, map(name_of, sessions), strict=True)
    ]


def _compared(each: AnyAnalysis, name: str, p_holm: float) -> ComparedDie:
    if isinstance(each, SessionAnalysis):
        mean, fit, furthest, bias = each.mean, each.fit, each.furthest, each.fairness.bias_ruled_out
    else:
        mean, fit, furthest = None, None, each.removed
        bias = max(abs(end - float(furthest.probability)) for end in furthest.interval)
    return ComparedDie(
        name=name,
        dice=str(each.dice),
        n=each.n,
        mean=mean,
        chi_square=fit.chi_square if fit else None,
        p_fit=fit.p_value if fit else None,
        p_value=each.p_value,
        p_is_bound=each.p_is_bound,
        p_holm=p_holm,
        unusual=p_holm <= ALPHA,
        furthest=furthest,
        bias_ruled_out=bias,
    )
