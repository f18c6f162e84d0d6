"""Several sessions: each alone, pooled, and side by side."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from rollbook.analysis.claims import lacks_faces, name_of
from rollbook.analysis.comparison import Comparison, compare
from rollbook.analysis.frames import frame
from rollbook.analysis.parts import AcrossParts, across_parts
from rollbook.analysis.replay.classroom import ClassReplay, replay_across
from rollbook.analysis.session import AnyAnalysis, SessionAnalysis, analyze_session
from rollbook.analysis.spread import ClassSpread, spread_of
from rollbook.errors import RollbookError, UsageError
from rollbook.labs.games.game import Game
from rollbook.labs.hypotheses import Claim, claim_at_part
from rollbook.labs.lab import Lab
from rollbook.rolls import Rolls, RollSession

if TYPE_CHECKING:
    import typing_extensions
    from pandas import DataFrame

    Each = typing_extensions.TypeVar("Each", bound=AnyAnalysis, default=SessionAnalysis, covariant=True)
else:
    Each = TypeVar("Each")

COMPARED = ("name", "dice", "n", "mean", "chi_square", "p_fit", "p_value", "p_holm", "unusual")

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Generic[Each]):
    """With sessions of several of a lab's parts there is no one pool: each of `parts` has its own."""

    sessions: tuple[Each, ...]
    pooled: Each | None
    cautions: tuple[str, ...]  # about the sessions that were analysed
    members: tuple[Each, ...]  # those in the pool
    left_out: tuple[tuple[RollSession, str], ...]  # sessions that could not be analysed, and why
    unread: tuple[str, ...] = ()  # why each file could not be read
    parts: tuple["Analysis[Each]", ...] = ()  # in the lab's order; empty unless several have sessions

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
            "parts": [part.whole.to_dict() for part in self.parts],
            "across_parts": self.across and self.across.to_dict(),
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
    def whole(self) -> Each:
        """The pool, or else the first session that counts: all that one of `parts` has to show."""
        return self.pooled or min(self.sessions, key=lambda each: bool(each.session.not_pooled))

    @property
    def lab(self) -> Lab | None:
        """The pool's, or the one that all the sessions share, at the first part that has any."""
        if self.parts:
            return self.parts[0].lab
        return self.pooled.lab if self.pooled else _shared([each.lab for each in self.sessions])

    @property
    def game(self) -> Game | None:
        return self.lab.game if self.lab else None

    @cached_property
    def across(self) -> AcrossParts | None:
        return across_parts([part.whole for part in self.parts])

    @cached_property
    def comparison(self) -> Comparison | None:
        return compare(self.sessions) if len(self.sessions) > 1 else None

    @cached_property
    def spread(self) -> ClassSpread | None:
        """None without a pool of independent trials."""
        return spread_of(self._counted, self.pooled) if isinstance(self.pooled, SessionAnalysis) else None

    @cached_property
    def class_replay(self) -> ClassReplay | None:
        return replay_across(self.game, [each.replay for each in self._counted]) if self.game else None

    @property
    def _counted(self) -> list[SessionAnalysis]:
        return [each for each in self.members if isinstance(each, SessionAnalysis)]


def analyze_sessions(
    sessions: Sequence[RollSession],
    lab: Lab | None = None,
    claims: Sequence[str | Claim] = (),
    *,
    distinct_dice: bool = False,
) -> Analysis[Any]:
    """A session that cannot be analysed is left out with a warning, unless none can be."""
    analyses, failures, warnings = [], [], []
    for session in sessions:
        warnings += [f"{name_of(session)}: {each}" if len(sessions) > 1 else each for each in session.warnings]
        try:
            analyses.append(analyze_session(session, lab, claims, distinct_dice=distinct_dice))
            warnings += analyses[-1].warnings
        except RollbookError as error:
            failures.append((session, error))
    if not analyses:
        # An empty session's complaint would hide a mistyped claim or a wrong game.
        errors = [error for session, error in sorted(failures, key=lambda failure: not failure[0].n)]
        raise errors[0] if errors else RollbookError("There are no sessions to analyse.")
    for claim in claims:
        suited = [(own, each) for each in analyses if (own := claim_at_part(str(claim), each.session.dice, each.lab))]
        if not suited:
            warnings.append(f"{claim} was not tested: it is about a part of the lab that has no session here.")
        elif all(lacks_faces(own, each.rolls, each.lab) for own, each in suited):
            raise RollbookError(
                f'Cannot test "{claim}": doubles need both faces of every roll, and this record does not have them. '
                "Record each die, or test something about the totals, such as even=1/2."
            )
    left_out = tuple((session, str(error)) for session, error in failures)
    by_part = _by_part(analyses)
    if len(by_part) < 2:
        return replace(_together(analyses, claims, warnings), left_out=left_out)
    parts = tuple(_together(part, claims, []) for part in by_part)
    warnings += [caution for part in parts for caution in part.cautions]
    inside = {each for part in by_part for each in part}
    if others := ", ".join(f'"{name_of(each.session)}" ({each.dice})' for each in analyses if each not in inside):
        warnings.append(f"Sessions with different dice are never pooled. The lab's parts leave out {others}.")
    return Analysis(tuple(analyses), None, tuple(dict.fromkeys(warnings)), (), left_out, parts=parts)


def _by_part(analyses: Sequence[AnyAnalysis]) -> list[list[AnyAnalysis]]:
    """The sessions of the commonest lab, part by part. Empty unless it has several."""
    labs = [(each.lab and each.lab.stored, each) for each in analyses if each.session.not_pooled != "other dice"]
    commonest = Counter(stored for stored, _ in labs).most_common(1)
    own = [each for stored, each in labs if stored == commonest[0][0]]
    parts = own[0].lab.parts if own and own[0].lab else ()
    return [found for part in parts if (found := [each for each in own if each.session.dice == part.dice])]


def _together(analyses: Sequence[AnyAnalysis], claims: Sequence[str | Claim], warnings: list[str]) -> Analysis[Any]:
    members = _members(analyses, warnings)
    pooled = _pool(members, claims) if members else None
    if sum(bool(each.session.unfinished) for each in members) > 1:
        trials = members[0].dice.trials
        warnings.append(
            f"Unfinished {trials} are left out of the pool, which favours short ones. Finish each last one."
        )
    return Analysis(tuple(analyses), pooled, tuple(warnings), members, ())


def _members(analyses: Sequence[AnyAnalysis], warnings: list[str]) -> tuple[AnyAnalysis, ...]:
    """The sessions to pool, or none. Says in `warnings` why any is kept out."""
    kinds = Counter(each.session.dice for each in analyses if each.session.not_pooled != "other dice")
    dice, most = kinds.most_common(1)[0] if kinds else (None, 0)
    sessions = [each.session for each in analyses]
    if others := ", ".join(f'"{name_of(each)}" ({each.dice})' for each in sessions if each.dice != dice):
        which = f" The pool of {dice} leaves out {others}." if most > 1 else ""
        warnings.append(f"Sessions with different dice are never pooled.{which}")
    for each in sessions:
        if each.not_pooled == "repeat":
            whose = f'"{name_of(each)}" has the same rolls as a partner or another session'
            warnings.append(f"{whose}, so the pool counts them once.")
    members = tuple(each for each in analyses if each.session.dice == dice and not each.session.not_pooled)
    return members if len(members) > 1 else ()


def _pool(members: Sequence[AnyAnalysis], claims: Sequence[str | Claim]) -> AnyAnalysis:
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
        unfinished=sum(each.unfinished for each in sessions),
    )
    lab = _shared([each.lab for each in members])
    asked: list[Claim] = []
    for claim in claims:
        with suppress(UsageError):  # a claim about a group means nothing for sessions that played different games
            asked += filter(None, [claim_at_part(str(claim), session.dice, lab)])
    return analyze_session(session, lab, asked, distinct_dice=all(each.distinct_dice for each in members))


def _shared(values: Sequence[Value]) -> Value | None:
    return values[0] if all(value == values[0] for value in values) else None
