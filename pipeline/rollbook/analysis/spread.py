"""A class: how its students differ, and how their pooled rolls close in on theory."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rollbook.analysis.fit import fair_total_variation, total_variation
from rollbook.analysis.methods.binomial import ALPHA, Counts, usual_range
from rollbook.analysis.methods.chance import chances_of
from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.session import SessionAnalysis


@dataclass(frozen=True)
class OutcomeSpread:
    """One outcome's share of each student's rolls."""

    pooled: OutcomeRow
    shares: tuple[float, ...]  # in the order of Analysis.members
    lowest: float
    median: float
    highest: float
    deviation: float  # between students
    deviation_fair: float  # what chance alone gives
    outside_usual: int  # students outside the range that fair dice usually give


@dataclass(frozen=True)
class PoolStage:
    """The pool after some whole sessions. No order within a session is needed, or invented."""

    sessions: int
    n: int
    total_variation: float
    total_variation_fair: float
    proportion: float  # of ClassSpread.watched
    low: float  # the band that fair dice usually keep to
    high: float


@dataclass(frozen=True)
class ClassSpread:
    totals: tuple[OutcomeSpread, ...]
    groups: tuple[OutcomeSpread, ...]
    watched: OutcomeSpread  # the hypothesis's outcome, or else theory's likeliest
    unusual: int  # students whose own rolls are unusual for fair dice
    expected_unusual: float
    usual_unusual: tuple[int, int]  # chance alone gives a number in this range 95% of the time
    growth: tuple[PoolStage, ...]


def spread_of(members: Sequence[SessionAnalysis], pooled: SessionAnalysis) -> ClassSpread:
    import pandas as pd

    totals = list(pooled.dice.distribution.totals)
    binned = [each.session.rolls.binned(pooled.n).counts for each in members]
    tallies = pd.DataFrame(binned, columns=totals).fillna(0).astype("int64")
    # The watched wait may lie inside the open bin.
    watched = pd.Series(
        [sum(each.session.rolls.counts.get(total, 0) for total in pooled.watched.values) for each in members]
    )
    sizes = tallies.sum(axis="columns")

    def spread(row: OutcomeRow) -> OutcomeSpread:
        counts = watched if row is pooled.watched else tallies[list(row.values)].sum(axis="columns")
        chance = float(row.probability)
        shares = counts / sizes
        return OutcomeSpread(
            pooled=row,
            shares=tuple(shares),
            lowest=float(shares.min()),
            median=float(shares.median()),
            highest=float(shares.max()),
            deviation=float(shares.std()),
            deviation_fair=float((chance * (1 - chance) / sizes).mean() ** 0.5),
            outside_usual=int((~counts.between(*usual_range(sizes, chance))).sum()),
        )

    fewest, most = usual_range(len(members), ALPHA)
    return ClassSpread(
        totals=tuple(map(spread, pooled.bins)),
        groups=tuple(map(spread, pooled.groups)),
        watched=spread(pooled.watched),
        unusual=sum(each.fairness.unusual for each in members),
        expected_unusual=ALPHA * len(members),
        usual_unusual=(int(fewest), int(most)),
        growth=_growth(pooled, tallies.to_numpy(), np.asarray(watched, np.int64)),
    )


def _growth(pooled: SessionAnalysis, tallies: Counts, watched: Counts) -> tuple[PoolStage, ...]:
    chances, so_far = chances_of(pooled.dice.distribution.weights), tallies.cumsum(axis=0)
    sizes = so_far.sum(axis=1)
    shares = (
        np.column_stack([watched.cumsum(), *usual_range(sizes, float(pooled.watched.probability))]) / sizes[:, None]
    )
    return tuple(
        PoolStage(index + 1, n, total_variation(so_far[index], chances), fair_total_variation(n, chances), *share)
        for index, (n, share) in enumerate(zip(sizes.tolist(), shares.tolist(), strict=True))
    )
