"""One session's rolls against theory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rollbook.analysis import records
from rollbook.analysis.faces import FaceTable, PairTable, face_tables, looks_sorted, pair_table
from rollbook.analysis.fairness import Fairness, fairness_of, mean_total
from rollbook.analysis.fit import Fit, Luck, fit_of, fit_rows, luck_of
from rollbook.analysis.frames import frame
from rollbook.analysis.outcomes import Outcome, OutcomeRow, bins_of, group_rows, outcome_rows, value_rows
from rollbook.analysis.replay.chicago import ChicagoReplay, replay_chicago
from rollbook.analysis.replay.craps import replay_craps
from rollbook.analysis.replay.games import GameReplay, Winnings, replay_game, tally_winnings
from rollbook.analysis.running import Running, running_share
from rollbook.analysis.theory import Theory, theory_of
from rollbook.analysis.verdicts import Status, Verdict, judge_fairness, judge_outcome, likeliest_of
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.labs.catalog import lab_from_stored
from rollbook.labs.events import DOUBLES, EVENTS, event_ways, parity_groups
from rollbook.labs.games.chicago import Chicago
from rollbook.labs.games.craps import Craps
from rollbook.labs.games.game import Game
from rollbook.labs.games.one_roll import OneRollGame
from rollbook.labs.games.play import play
from rollbook.labs.hypotheses import Claim, parse_claim
from rollbook.rolls import Rolls, RollSession

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class SessionAnalysis:
    """One session against theory. Each part is worked out when it is first asked for."""

    session: RollSession
    game: Game | None
    claims: tuple[tuple[Claim, Status], ...]
    distinct_dice: bool
    warnings: tuple[str, ...]

    @property
    def table(self) -> "DataFrame":
        rows = ({"total": row.values[0]} | records.outcome(row) for row in self.totals)
        return frame(rows, ["total", *records.OUTCOME_COLUMNS])

    @property
    def group_table(self) -> "DataFrame":
        return frame(
            ({"group": row.name} | records.outcome(row) for row in self.groups), ["group", *records.OUTCOME_COLUMNS]
        )

    @property
    def face_table(self) -> "DataFrame":
        rows = (
            {"die": kind.die, "face": row.values[0]} | records.outcome(row) for kind in self.faces for row in kind.rows
        )
        return frame(rows, ["die", "face", *records.OUTCOME_COLUMNS], index=2)

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.session.id,
            "name": self.session.name,
            "student": self.session.student,
            "dice": str(self.dice),
            "n": self.n,
            "counts": {str(total): count for total, count in self.rolls.counts.items()},
            "totals": {row.name: records.outcome(row) for row in self.totals},
            "fit": records.fit(self.fit),
            "fairness": records.fairness(self.fairness),
            "hypotheses": [records.verdict(verdict) for verdict in self.hypotheses],
            "game": self.game and records.game(self.game, self.groups, self.group_fit, self.replay),
        }

    @property
    def rolls(self) -> Rolls:
        return self.session.rolls

    @property
    def dice(self) -> Dice:
        return self.session.dice

    @property
    def n(self) -> int:
        return self.session.n

    @property
    def mean(self) -> float:
        return mean_total(self.rolls.counts)

    @property
    def theory(self) -> Theory:
        return theory_of(self.game or self.dice)

    @cached_property
    def totals(self) -> tuple[OutcomeRow, ...]:
        return value_rows(self.dice.distribution, self.rolls.counts)

    def row(self, total: int) -> OutcomeRow:
        return self.totals[self.dice.distribution.totals.index(total)]

    @cached_property
    def bins(self) -> tuple[OutcomeRow, ...]:
        """The totals, or runs of them where there are too many for a chart."""
        runs = bins_of(self.dice.distribution)
        return (
            self.totals
            if len(runs) == len(self.totals)
            else group_rows(self.dice.distribution, self.rolls.counts, runs)
        )

    @cached_property
    def groups(self) -> tuple[OutcomeRow, ...]:
        """Every roll is sorted into these as if it were a game's first."""
        groups = self.game.groups if self.game else ()
        return group_rows(self.dice.distribution, self.rolls.counts, groups) if groups else ()

    @property
    def most_frequent(self) -> tuple[OutcomeRow, ...]:
        most = max(self.rolls.counts.values())
        return tuple(row for row in self.totals if row.count == most)

    @property
    def likeliest(self) -> tuple[OutcomeRow, ...]:
        return likeliest_of(self.totals)

    @property
    def furthest(self) -> OutcomeRow:
        return max(self.totals, key=lambda row: abs(row.residual))

    @cached_property
    def fit(self) -> Fit:
        return fit_of(self.dice.distribution, self.rolls.counts)

    @cached_property
    def group_fit(self) -> Fit | None:
        """Exploratory: the fit of the totals is the one test fixed beforehand."""
        return fit_rows(self.groups) if self.groups else None

    @property
    def luck(self) -> Luck:
        return luck_of(self.dice.distribution, self.n)

    @cached_property
    def watched(self) -> OutcomeRow:
        """The outcome to follow from roll to roll: the hypothesis's, or else theory's likeliest."""
        claimed = (verdict.row for verdict in self.hypotheses if verdict.row and verdict.row.values)
        return next(claimed, None) or likeliest_of(self.groups or self.bins)[-1]

    @cached_property
    def running(self) -> Running | None:
        totals = self.rolls.in_order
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
        return fairness_of(self.rolls, self.totals, self.fit, self.faces, distinct_dice=self.distinct_dice)

    @cached_property
    def hypotheses(self) -> tuple[Verdict, ...]:
        return tuple(
            judge_fairness(claim, status, self.fairness)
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
        if outcome == DOUBLES:
            faces, ways = self.rolls.all_faces, event_ways(DOUBLES, self.dice)
            assert faces is not None
            count = int((faces[:, 0] == faces[:, 1]).sum())
            others = Outcome("unlike", "Different faces", (), distribution.denominator - ways, self.n - count)
            return outcome_rows(
                [Outcome(DOUBLES, "Doubles", (), ways, count), others], distribution.denominator, self.n
            )
        return (
            group_rows(distribution, self.rolls.counts, parity_groups(self.dice)) if outcome in EVENTS else self.totals
        )

    @property
    def is_about_winnings(self) -> bool:
        """A game with no hypothesis of its own, or of the user's, asks what a player can expect to win."""
        return self.game is not None and self.claims == ((Claim("fair"), "default"),)

    @cached_property
    def replay(self) -> GameReplay | ChicagoReplay | None:
        """None without a game, or without the order of the rolls."""
        game, totals = self.game, self.rolls.in_order
        if game is None or totals is None:
            return None
        if isinstance(game, Craps):
            return replay_craps(game, totals)
        return replay_chicago(game, totals) if isinstance(game, Chicago) else replay_game(game, play(game, totals))

    @property
    def winnings(self) -> Winnings | None:
        return tally_winnings(self.game, self.rolls.counts) if isinstance(self.game, OneRollGame) else None


def analyze_session(
    session: RollSession, game: Game | None = None, claims: Sequence[str | Claim] = (), *, distinct_dice: bool = False
) -> SessionAnalysis:
    """With no game or claims given, the session's own are used. `distinct_dice`: each die has its own column."""
    if not session.n:
        raise RollbookError(f'"{name_of(session)}" has no rolls yet, so there is nothing to analyse.')
    if game is None and session.game:
        game = lab_from_stored(session.game)
    if game and game.dice != session.dice:
        raise RollbookError(
            f'{game.title} is played with {game.dice}, but "{name_of(session)}" was rolled with {session.dice}. '
            "Check --game, and for a file --dice."
        )
    chosen, warnings = _choose_claims(session, game, claims)
    if distinct_dice and session.dice.count > 1 and (obstacle := _why_not_distinct(session.rolls)):
        warnings.append(f'The dice of "{name_of(session)}" were not tested one by one, because {obstacle}.')
        distinct_dice = False
    return SessionAnalysis(session, game, chosen, distinct_dice, tuple(warnings))


def name_of(session: RollSession) -> str:
    return session.student or session.name


def lacks_faces(claim: Claim, rolls: Rolls, game: Game | None) -> bool:
    """Whether the claim is about doubles, which the totals alone do not show."""
    is_group = game is not None and any(group.name == DOUBLES for group in game.groups)
    return DOUBLES in (claim.outcome, claim.rival) and not is_group and rolls.all_faces is None


def _choose_claims(
    session: RollSession, game: Game | None, asked: Sequence[str | Claim]
) -> tuple[tuple[tuple[Claim, Status], ...], list[str]]:
    predicted, warnings = [], []
    for text in session.predictions:
        try:
            predicted.append(parse_claim(text, session.dice, game))
        except UsageError:
            warnings.append(
                f'The prediction {text} of "{name_of(session)}" is about another game, so it was not tested.'
            )
    claims = dict.fromkeys([parse_claim(str(claim), session.dice, game) for claim in asked] or predicted)
    for claim in [claim for claim in claims if lacks_faces(claim, session.rolls, game)]:
        warnings.append(f'{claim} was not tested for "{name_of(session)}": it needs both faces of every roll.')
        del claims[claim]
    if not claims:
        return ((parse_claim(game.default_claim if game else "fair", session.dice, game), "default"),), warnings
    return tuple((claim, "predicted" if claim in predicted else "exploratory") for claim in claims), warnings


def _why_not_distinct(rolls: Rolls) -> str | None:
    faces = rolls.all_faces
    if faces is None:
        return "their faces were not all recorded"
    if len(set(rolls.dice.faces)) == 1 and looks_sorted(faces):
        return "each roll's faces were written in order of size, which hides which die showed which"
    return None
