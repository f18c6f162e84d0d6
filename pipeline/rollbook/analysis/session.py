"""One session's rolls against theory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import TYPE_CHECKING, Any

from rollbook.analysis import records
from rollbook.analysis.base import BaseAnalysis
from rollbook.analysis.claims import default_claim, name_of, own_claims
from rollbook.analysis.decay import DecayAnalysis, starts_at_throw_0, why_no_run
from rollbook.analysis.faces import FaceTable, PairTable, face_tables, looks_sorted, pair_table
from rollbook.analysis.fairness import Fairness, fairness_of, mean_outcome
from rollbook.analysis.fit import Fit, Luck, cells_of, fit_rows, fit_trials, luck_of
from rollbook.analysis.frames import frame
from rollbook.analysis.games import Replay, methods_of
from rollbook.analysis.outcomes import Outcome, OutcomeRow, bins_of, group_rows, outcome_rows, value_rows
from rollbook.analysis.replay.games import Winnings
from rollbook.analysis.running import Running, running_share
from rollbook.analysis.verdicts import Verdict, judge_fairness, judge_outcome, likeliest_of
from rollbook.analysis.waits import wait_rows
from rollbook.dice.repeats import Wait
from rollbook.errors import RollbookError
from rollbook.labs.catalog import lab_from_stored
from rollbook.labs.events import DOUBLES, EVENTS, event_ways, parity_groups
from rollbook.labs.hypotheses import Claim
from rollbook.labs.lab import Group, Lab
from rollbook.rolls import Rolls, RollSession
from rollbook.words import joined

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["AnyAnalysis", "SessionAnalysis", "analyze_session", "analyze_trials", "lab_of", "name_of"]


@dataclass(frozen=True, eq=False, repr=False)
class SessionAnalysis(BaseAnalysis):
    """A session of independent trials against theory."""

    @property
    def table(self) -> "DataFrame":
        rows = ({"total": self.dice.value(row.values[0])} | records.outcome(row) for row in self.totals)
        return frame(rows, ["total", *records.OUTCOME_COLUMNS])

    def to_dict(self) -> dict[str, Any]:
        lab = self.lab if self.game or self.groups else None
        return super().to_dict() | {
            "mean": self.mean,
            "deviation": self.deviation,
            "totals": {row.name: records.outcome(row) for row in self.totals},
            "fit": records.fit(self.fit) | {"outsiders": list(map(self.dice.key, self.fit.outsiders))},
            "fairness": records.fairness(self.fairness),
            "game": lab and records.game(lab, self.groups, self.group_fit, self.replay),
        }

    @property
    def p_value(self) -> float:
        return self.fairness.p_value

    @property
    def p_is_bound(self) -> bool:
        return self.fairness.p_is_bound

    @property
    def mean(self) -> float | None:
        """In the units shown, and of the real waits. None if the outcomes are names."""
        return None if self.dice.mean is None else mean_outcome(self.session.rolls)

    @property
    def deviation(self) -> float | None:
        """The sample's standard deviation, with n − 1. None for names, or for one trial."""
        mean, counts = self.mean, self.session.rolls.counts
        if mean is None or self.n < 2:
            return None
        squares = sum(count * (total / self.dice.divisor - mean) ** 2 for total, count in counts.items())
        return sqrt(squares / (self.n - 1))

    @cached_property
    def totals(self) -> tuple[OutcomeRow, ...]:
        return value_rows(self.dice.distribution, self.rolls.counts, self.dice.key, self.dice.label)

    def row(self, total: int) -> OutcomeRow:
        return self.totals[self.dice.distribution.totals.index(total)]

    @cached_property
    def bins(self) -> tuple[OutcomeRow, ...]:
        """The totals, or runs of them where there are too many for a chart."""
        return self._in_runs(bins_of(self.dice))

    @cached_property
    def cells(self) -> tuple[OutcomeRow, ...]:
        """The rows whose squared residuals add up to the χ² of `fit`."""
        return self._in_runs(cells_of(self.dice, self.n))

    def _in_runs(self, runs: Sequence[Group]) -> tuple[OutcomeRow, ...]:
        is_each = len(runs) == len(self.totals)
        return self.totals if is_each else group_rows(self.dice.distribution, self.rolls.counts, runs)

    @cached_property
    def groups(self) -> tuple[OutcomeRow, ...]:
        """Every roll is sorted into these as if it were a game's first."""
        groups = self.lab.groups if self.lab else ()
        return group_rows(self.dice.distribution, self.rolls.counts, groups) if groups else ()

    def _singles(self, *named: str | None) -> tuple[OutcomeRow, ...]:
        """The outcomes that can be ranked. An open last bin is many, so the waits in it are taken one by one."""
        if not isinstance(self.dice, Wait):
            return self.totals
        return wait_rows(self.dice, self.session.rolls.counts, [int(name) for name in named if name])

    @property
    def most_frequent(self) -> tuple[OutcomeRow, ...]:
        rows = self._singles()
        most = max(row.count for row in rows)
        return tuple(row for row in rows if row.count == most)

    @property
    def likeliest(self) -> tuple[OutcomeRow, ...]:
        return likeliest_of(self._closed(self.totals))

    def _closed(self, rows: Sequence[OutcomeRow]) -> list[OutcomeRow]:
        return [row for row in rows if self.dice.open_total not in row.values]

    @property
    def furthest(self) -> OutcomeRow:
        return max(self.totals, key=lambda row: abs(row.residual))

    @cached_property
    def fit(self) -> Fit:
        return fit_trials(self.dice, self.rolls.counts)

    @cached_property
    def group_fit(self) -> Fit | None:
        """Exploratory: the fit of the totals is the one test fixed beforehand."""
        return fit_rows(self.groups) if self.groups else None

    @property
    def luck(self) -> Luck:
        return luck_of(self.dice, self.n)

    @cached_property
    def watched(self) -> OutcomeRow:
        """The outcome to follow from roll to roll: the hypothesis's, or else theory's likeliest."""
        claimed = (verdict.row for verdict in self.hypotheses if verdict.row and verdict.row.values)
        return next(claimed, None) or likeliest_of(self.groups or self._closed(self.bins))[-1]

    @cached_property
    def running(self) -> Running | None:
        totals = self.session.rolls.in_order
        return None if totals is None else running_share(totals, self.watched)

    @cached_property
    def faces(self) -> tuple[FaceTable, ...]:
        faces = self.rolls.all_faces
        return () if faces is None or self.dice.count == 1 else face_tables(self.dice, faces)

    @cached_property
    def pairs(self) -> PairTable | None:
        faces = self.rolls.all_faces
        return None if faces is None else pair_table(self.dice, faces)

    @cached_property
    def fairness(self) -> Fairness:
        return fairness_of(self.session, self.totals, self.fit, self.faces, distinct_dice=self.distinct_dice)

    @cached_property
    def hypotheses(self) -> tuple[Verdict, ...]:
        return tuple(
            judge_fairness(claim, status, self.p_value, self.p_is_bound)
            if claim.kind == "fair"
            else judge_outcome(claim, status, self._contenders(claim))
            for claim, status in self.claims
        )

    def _contenders(self, claim: Claim) -> Sequence[OutcomeRow]:
        if claim.rival is None:
            return self._table_with(claim.outcome)
        return [row for name in (claim.outcome, claim.rival) for row in self._table_with(name) if row.name == name]

    def _table_with(self, outcome: str | None) -> Sequence[OutcomeRow]:
        distribution = self.dice.distribution
        if any(row.name == outcome for row in self.groups):
            return self.groups
        if outcome not in EVENTS or self.dice.names:  # a spinner's sector may be called "odd"
            return self._singles(outcome)
        if outcome == DOUBLES:
            faces, ways = self.rolls.all_faces, event_ways(DOUBLES, self.dice)
            assert faces is not None
            count = int((faces[:, 0] == faces[:, 1]).sum())
            others = Outcome("unlike", "Different faces", (), distribution.denominator - ways, self.n - count)
            return outcome_rows(
                [Outcome(DOUBLES, "Doubles", (), ways, count), others], distribution.denominator, self.n
            )
        return group_rows(distribution, self.rolls.counts, parity_groups(self.dice))

    @property
    def is_about_winnings(self) -> bool:
        """A game with no hypothesis of its own, or of the user's, asks what a player can expect to win."""
        return self.game is not None and not self.has_own_claims and self.claims[0][0].kind == "fair"

    @cached_property
    def replay(self) -> Replay | None:
        """None without a game, or without the order of the rolls."""
        game, totals = self.game, self.rolls.in_order
        return None if game is None or totals is None else methods_of(game).replay(game, totals)

    @property
    def winnings(self) -> Winnings | None:
        """Of a game that needs no order."""
        return methods_of(self.game).tally_winnings(self.game, self.rolls.counts) if self.game else None


AnyAnalysis = SessionAnalysis | DecayAnalysis


def analyze_session(
    session: RollSession, lab: Lab | None = None, claims: Sequence[str | Claim] = (), *, distinct_dice: bool = False
) -> AnyAnalysis:
    """With no lab or claims given, the session's own are used. `distinct_dice`: each die has its own column."""
    name, warnings = name_of(session), []
    if not session.n:
        raise RollbookError(_why_empty(session))
    if lab := lab_of(session, lab):
        session = lab.trials_of(session)
        if not session.n:
            raise RollbookError(_why_empty(session))
    dice = session.dice
    if dice.shape == "decay" and (why := why_no_run(session.rolls)):
        raise RollbookError(f'Cannot analyse "{name}" as {dice}. {why}')
    if dice.shape == "decay" and starts_at_throw_0(session.rolls):
        warnings.append(f'The first throw of "{name}" removed nothing. If that is the starting number, take it out.')
    if session.unfinished:
        rolls = "roll" if session.unfinished == 1 else f"{session.unfinished:,} rolls"
        warnings.append(f'The last {rolls} of "{name}" did not finish a {dice.trial}.')
    own = own_claims(session, lab, claims, warnings)
    if distinct_dice and dice.count > 1 and (obstacle := _why_not_distinct(session.rolls)):
        warnings.append(f'The dice of "{name}" were not tested one by one, because {obstacle}.')
        distinct_dice = False
    kind = DecayAnalysis if dice.shape == "decay" else SessionAnalysis
    return kind(
        session, lab, own or ((default_claim(session, lab), "default"),), distinct_dice, tuple(warnings), bool(own)
    )


def analyze_trials(session: RollSession, lab: Lab | None = None, claims: Sequence[str | Claim] = ()) -> SessionAnalysis:
    """For work that needs independent trials."""
    analysis = analyze_session(session, lab, claims)
    if not isinstance(analysis, SessionAnalysis):
        raise RollbookError(f"The {analysis.dice.words} are not independent trials.")
    return analysis


def lab_of(session: RollSession, lab: Lab | None) -> Lab | None:
    """This lab, or else the session's own, at the session's part."""
    lab = lab or (lab_from_stored(session.game) if session.game else None)
    if lab and not (part := lab.on(session.dice)):
        raise RollbookError(
            f'{lab.title} is played with {joined(map(str, lab.all_dice), "or")}, but "{name_of(session)}" was rolled '
            f"with {session.dice}. Check --lab, and for a file --dice."
        )
    return lab and part


def _why_empty(session: RollSession) -> str:
    has = f"no finished {session.dice.trial}" if session.unfinished else f"no {session.dice.trials}"
    return f'"{name_of(session)}" has {has} yet, so there is nothing to analyse.'


def _why_not_distinct(rolls: Rolls) -> str | None:
    faces = rolls.all_faces
    if faces is None:
        return "their faces were not all recorded"
    if len(set(rolls.dice.faces)) == 1 and looks_sorted(faces):
        return "each roll's faces were written in order of size, which hides which die showed which"
    return None
