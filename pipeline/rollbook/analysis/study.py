"""Several sessions: each alone, pooled, and side by side."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from rollbook.analysis.comparison import Comparison, compare
from rollbook.analysis.frames import frame
from rollbook.analysis.replay.classroom import ClassReplay, replay_across
from rollbook.analysis.session import SessionAnalysis, analyze_session, lacks_faces, name_of
from rollbook.analysis.spread import ClassSpread, spread_of
from rollbook.errors import RollbookError, UsageError
from rollbook.labs.games.game import Game
from rollbook.labs.hypotheses import Claim, parse_claim
from rollbook.rolls import Rolls, RollSession

if TYPE_CHECKING:
    from pandas import DataFrame

COMPARED = ("name", "dice", "n", "mean", "chi_square", "p_fit", "p_value", "p_holm", "unusual")

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    sessions: tuple[SessionAnalysis, ...]
    pooled: SessionAnalysis | None
    cautions: tuple[str, ...]  # about the sessions that were analysed
    members: tuple[SessionAnalysis, ...]  # those in the pool
    left_out: tuple[tuple[RollSession, str], ...]  # sessions that could not be analysed, and why
    unread: tuple[str, ...] = ()  # why each file could not be read

    @property
    def warnings(self) -> tuple[str, ...]:
        left_out = (f'Left out "{name_of(session)}". {why}' for session, why in self.left_out)
        return (*(f"Left out: {why}" for why in self.unread), *left_out, *self.cautions)

    @property
    def table(self) -> "DataFrame":
        return frame(map(vars, compare(self.sessions).rows), COMPARED)

    def to_dict(self) -> dict[str, Any]:
        compared = self.comparison and [{key: getattr(row, key) for key in COMPARED} for row in self.comparison.rows]
        replay = self.class_replay
        return {
            "sessions": [each.to_dict() for each in self.sessions],
            "pooled": self.pooled and self.pooled.to_dict(),
            "comparison": compared,
            "class_replay": replay
            and {
                "measure": replay.measure,
                "students": replay.students,
                "mean": replay.mean,
                "interval": replay.interval and list(replay.interval),
                "theory": str(replay.theory),
            },
            "warnings": list(self.warnings),
        }

    @property
    def game(self) -> Game | None:
        return self.pooled.game if self.pooled else _shared([each.game for each in self.sessions])

    @cached_property
    def comparison(self) -> Comparison | None:
        return compare(self.sessions) if len(self.sessions) > 1 else None

    @cached_property
    def spread(self) -> ClassSpread | None:
        return spread_of(self.members, self.pooled) if self.pooled else None

    @cached_property
    def class_replay(self) -> ClassReplay | None:
        return replay_across(self.game, [each.replay for each in self.members]) if self.game else None


def analyze_sessions(
    sessions: Sequence[RollSession],
    game: Game | None = None,
    claims: Sequence[str | Claim] = (),
    *,
    distinct_dice: bool = False,
) -> Analysis:
    """A session that cannot be analysed is left out with a warning, unless none can be."""
    analyses, failures, warnings = [], [], []
    for session in sessions:
        warnings += [f"{name_of(session)}: {each}" if len(sessions) > 1 else each for each in session.warnings]
        try:
            analyses.append(analyze_session(session, game, claims, distinct_dice=distinct_dice))
            warnings += analyses[-1].warnings
        except RollbookError as error:
            failures.append((session, error))
    if not analyses:
        # An empty session's complaint would hide a mistyped claim or a wrong game.
        errors = [error for session, error in sorted(failures, key=lambda failure: not failure[0].n)]
        raise errors[0] if errors else RollbookError("There are no sessions to analyse.")
    for claim in claims:
        if all(lacks_faces(parse_claim(str(claim), each.dice, each.game), each.rolls, each.game) for each in analyses):
            raise RollbookError(
                f'Cannot test "{claim}": doubles need both faces of every roll, and this record does not have them. '
                "Record each die, or test something about the totals, such as even=1/2."
            )
    members = _members(analyses, warnings)
    pooled = _pool(members, claims) if members else None
    left_out = tuple((session, str(error)) for session, error in failures)
    return Analysis(tuple(analyses), pooled, tuple(warnings), members, left_out)


def _members(analyses: Sequence[SessionAnalysis], warnings: list[str]) -> tuple[SessionAnalysis, ...]:
    """The sessions to pool, or none. Says in `warnings` why any is kept out."""
    kinds = Counter(each.dice for each in analyses if each.session.not_pooled != "other dice")
    dice, most = kinds.most_common(1)[0] if kinds else (None, 0)
    if others := ", ".join(f'"{name_of(each.session)}" ({each.dice})' for each in analyses if each.dice != dice):
        which = f" The pool of {dice} leaves out {others}." if most > 1 else ""
        warnings.append(f"Sessions with different dice are never pooled.{which}")
    for each in analyses:
        if each.session.not_pooled == "repeat":
            whose = f'"{name_of(each.session)}" has the same rolls as a partner or another session'
            warnings.append(f"{whose}, so the pool counts them once.")
    members = tuple(each for each in analyses if each.dice == dice and not each.session.not_pooled)
    return members if len(members) > 1 else ()


def _pool(members: Sequence[SessionAnalysis], claims: Sequence[str | Claim]) -> SessionAnalysis:
    sessions = [each.session for each in members]
    session = RollSession(
        name="pooled",
        rolls=Rolls.pooled([each.rolls for each in sessions]),
        origin=_shared([each.origin for each in sessions]) or "spreadsheet",
        classroom=_shared([each.classroom for each in sessions]),
        rolled_with=_shared([each.rolled_with for each in sessions]),
        predictions=_shared([each.predictions for each in sessions]) or (),
        skipped=sum(each.skipped for each in sessions),
        corrections=sum(each.corrections for each in sessions),
    )
    game = _shared([each.game for each in members])
    asked = []
    for claim in claims:
        with suppress(UsageError):  # a claim about a group means nothing for sessions that played different games
            asked.append(parse_claim(str(claim), session.dice, game))
    return analyze_session(session, game, asked, distinct_dice=all(each.distinct_dice for each in members))


def _shared(values: Sequence[Value]) -> Value | None:
    return values[0] if all(value == values[0] for value in values) else None
