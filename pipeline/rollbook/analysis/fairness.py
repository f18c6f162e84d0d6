"""Is this die fair? One verdict from a family of tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

import numpy as np

from rollbook.analysis.faces import FaceTable, die_distribution, face_table
from rollbook.analysis.fit import Fit
from rollbook.analysis.independence import dependences
from rollbook.analysis.methods.binomial import ALPHA, clopper_pearson, holm
from rollbook.analysis.methods.loaded import FEWEST_FACES, fit_or_face_p_value
from rollbook.analysis.methods.mean import mean_p_value, mean_wait_p_value
from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.power import Detection, detections
from rollbook.dice.repeats import Wait
from rollbook.rolls import Rolls, RollSession
from rollbook.words import capital

COMMON_OUTCOME = Fraction(1, 8)  # for anything rarer, the slightest bias takes too many rolls to be worth quoting

CheckKind = Literal["totals", "mean", "faces", "die", "independence"]


@dataclass(frozen=True)
class Check:
    """One test of the family."""

    kind: CheckKind
    label: str  # "Totals", "Mean total", "Faces of the d6", "Die 1", "Dice 1 and 2 independent"
    statistic: float  # χ², or the mean total
    p_value: float
    p_holm: float
    p_is_bound: bool
    with_top_face: bool = False  # the p-value takes in the most excessive face as well as χ²


@dataclass(frozen=True)
class OffOutcome:
    """A face or total whose count stands out, even allowing for how many were looked at."""

    die: str | None  # "d6" or "die 2" for a face; None for a total
    row: OutcomeRow


@dataclass(frozen=True)
class Fairness:
    checks: tuple[Check, ...]
    p_value: float  # the smallest adjusted p
    p_is_bound: bool
    unusual: bool
    basis: Literal["faces", "totals"]  # what the bias ruled out and the detections speak of
    off: tuple[OffOutcome, ...]  # faces, or failing them totals, furthest first; may be empty even if unusual
    bias_ruled_out: float  # with 95% confidence, no chance (averaged over like dice) is further than this from fair
    detection: Detection  # the one to quote: a d6 face at 20%, a d20 face at 7.5%
    detections: tuple[Detection, ...]  # from a slight bias to a gross one


def fairness_of(
    session: RollSession, totals: Sequence[OutcomeRow], fit: Fit, faces: Sequence[FaceTable], *, distinct_dice: bool
) -> Fairness:
    rolls, dice = session.rolls, session.dice
    label = "Totals" if dice.shape == "throw" and dice.is_whole else capital(dice.words)
    checks = [_fit_check("totals", label, fit, totals if dice.count == 1 else ()), *_mean_checks(session, fit)]
    checks += [_fit_check("faces", f"Faces of the {table.die}", table.fit, table.rows) for table in faces]
    tables: dict[str | None, Sequence[OutcomeRow]] = {table.die: table.rows for table in faces} or {None: totals}
    bias = max(_bias_ruled_out(rows, sum(map(len, tables.values()))) for rows in tables.values())
    if distinct_dice and faces:
        checks += _distinct_checks(rolls, tables)
    adjusted = holm([check.p_value for check in checks]).tolist()
    checks = [replace(check, p_holm=p_holm) for check, p_holm in zip(checks, adjusted, strict=True)]
    strongest = min(checks, key=lambda check: check.p_value)
    unusual = strongest.p_holm <= ALPHA
    watched = die_distribution(rolls.dice.faces[0]) if faces else dice.tested_at(rolls.n)
    quoted = detections(watched, rolls.n, faces[0].dice_count if faces else 1, len(checks))
    return Fairness(
        checks=tuple(checks),
        p_value=strongest.p_holm,
        p_is_bound=strongest.p_is_bound,
        unusual=unusual,
        basis="faces" if faces or (rolls.dice.count == 1 and rolls.dice.is_plain_sum) else "totals",
        off=(_off(tables, strongest.with_top_face) or _off({None: totals}, False)) if unusual else (),
        bias_ruled_out=bias,
        detection=quoted[0 if quoted[0].fair_chance >= COMMON_OUTCOME else 1],
        detections=quoted,
    )


def mean_outcome(rolls: Rolls) -> float:
    """In the units shown."""
    return sum(total * count for total, count in rolls.counts.items()) / (rolls.n * rolls.dice.divisor)


def _mean_checks(session: RollSession, fit: Fit) -> list[Check]:
    """Where outcomes are thinly spread, their mean shows a bias that their fit misses."""
    rolls, dice = session.rolls, session.dice
    if isinstance(dice, Wait):
        made = sum(wait * count for wait, count in rolls.counts.items())
        label, (p_value, is_bound) = (
            "Mean wait",
            mean_wait_p_value(rolls.n, made, session.unfinished, float(dice.chance)),
        )
    elif fit.tails and dice.count > 1:
        label, (p_value, is_bound) = (
            "Mean total" if dice.is_whole else "Overall mean",
            mean_p_value(dice.distribution, rolls.counts),
        )
    else:
        return []
    return [Check("mean", label, mean_outcome(rolls), p_value, p_value, is_bound)]


def _fit_check(kind: CheckKind, label: str, fit: Fit, faces: Sequence[OutcomeRow]) -> Check:
    if len(faces) < FEWEST_FACES:
        return Check(kind, label, fit.chi_square, fit.p_value, fit.p_value, fit.p_is_bound)
    p_value, is_bound = fit_or_face_p_value([row.ways for row in faces], [row.count for row in faces])
    if is_bound:  # χ² may say more than the simulation can
        p_value = min(p_value, 2 * fit.p_value)
    return Check(kind, label, fit.chi_square, p_value, p_value, is_bound, with_top_face=True)


def _distinct_checks(rolls: Rolls, tables: dict[str | None, Sequence[OutcomeRow]]) -> list[Check]:
    """Adds each die's own rows to `tables`. A die that is the only one of its kind has been tested already."""
    faces, checks = rolls.all_faces, []
    assert faces is not None
    for index, die in enumerate(rolls.dice.thrown):
        if rolls.dice.thrown.count(die) > 1:
            table = face_table(die, faces[:, [index]])
            tables[f"die {index + 1}"] = table.rows
            checks.append(_fit_check("die", f"Die {index + 1}", table.fit, table.rows))
    for pair in dependences(faces):
        label = f"Dice {pair.first} and {pair.second} independent"
        checks.append(Check("independence", label, pair.chi_square, pair.p_value, pair.p_value, pair.p_is_bound))
    return checks


def _bias_ruled_out(rows: Sequence[OutcomeRow], intervals: int) -> float:
    low, high = clopper_pearson(np.array([row.count for row in rows]), rows[0].n, ALPHA / intervals)
    fair = np.array([row.ways / row.denominator for row in rows])
    return float(np.maximum(fair - low, high - fair).max())


def _off(tables: Mapping[str | None, Sequence[OutcomeRow]], excess_tested: bool) -> tuple[OffOutcome, ...]:
    """Where the verdict's own test looked for an excess, that side gets the whole of the error rate."""
    off = [
        OffOutcome(die, row)
        for die, rows in tables.items()
        for row in rows
        if row.p_holm <= (2 * ALPHA if excess_tested and row.difference > 0 else ALPHA)
    ]
    return tuple(sorted(off, key=lambda outcome: (outcome.row.p_value, -abs(outcome.row.residual))))
