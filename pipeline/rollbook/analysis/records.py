"""Results as plain JSON values. Scripts rely on every key here."""

from collections.abc import Sequence
from decimal import Context
from fractions import Fraction
from typing import Any

from rollbook.analysis.fairness import Fairness
from rollbook.analysis.fit import Fit
from rollbook.analysis.games import Replay
from rollbook.analysis.methods.chance import MOST_BITS
from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.verdicts import Verdict
from rollbook.labs.lab import Lab

Record = dict[str, Any]

OUTCOME_COLUMNS = ("count", "expected", "proportion", "probability", "residual", "low", "high", "p_value", "p_holm")


def exact(value: Fraction | float) -> str:
    """A fraction in lowest terms, or a decimal where there is none or it is too long to write."""
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator).bit_length() > MOST_BITS:
        return str(Context(prec=17).divide(value.numerator, value.denominator))
    return str(value)


def outcome(row: OutcomeRow) -> Record:
    values = (row.count, row.expected, row.proportion, row.ways / row.denominator, row.residual, *row.interval)
    return dict(zip(OUTCOME_COLUMNS, (*values, row.p_value, row.p_holm), strict=True))


def fit(fit: Fit) -> Record:
    record = pick(fit, "chi_square", "df", "p_value", "p_textbook", "method", "p_is_bound", "w", "total_variation")
    return record | {
        "tails": list(fit.tails) if fit.tails else None,
        "simulation": dict(vars(fit.simulation)) if fit.simulation else None,
    }


def fairness(fairness: Fairness) -> Record:
    detection = fairness.detection
    return {
        "verdict": "unusual" if fairness.unusual else "consistent",
        **pick(fairness, "p_value", "basis", "bias_ruled_out"),
        "tests": [pick(check, "kind", "label", "p_value", "p_holm") for check in fairness.checks],
        "off": [
            {"die": off.die, "outcome": off.row.values[0], "key": off.row.name} | outcome(off.row)
            for off in fairness.off
        ],
        "rolls_needed": {
            "outcome": detection.outcome,
            "chance": exact(detection.biased_chance),
            "rolls": detection.rolls,
        },
    }


def verdict(verdict: Verdict) -> Record:
    return {"claim": str(verdict.claim)} | pick(verdict, "theory", "data", "status", "p_value")


def game(lab: Lab, groups: Sequence[OutcomeRow], group_fit: Fit | None, replayed: Replay | None) -> Record:
    return {
        "name": lab.name,
        "groups": {row.name: row.count for row in groups},
        "fit": fit(group_fit) if group_fit else None,
        "replay": replayed
        and pick(replayed, "games", "leftover") | {"net": str(replayed.winnings.net)} | replayed.to_dict(),
    }


def pick(result: object, *names: str) -> Record:
    return {name: getattr(result, name) for name in names}
