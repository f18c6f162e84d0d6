"""What the analysis of a session offers, whatever the shape of its trial."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rollbook.analysis import records
from rollbook.analysis.faces import FaceTable
from rollbook.analysis.frames import frame
from rollbook.analysis.methods.binomial import ALPHA
from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.theory import Theory, theory_of
from rollbook.analysis.verdicts import Status, Verdict
from rollbook.dice import Dice
from rollbook.labs.games.game import Game
from rollbook.labs.hypotheses import Claim
from rollbook.labs.lab import Lab
from rollbook.rolls import Rolls, RollSession

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class BaseAnalysis(ABC):
    """Each result is worked out when it is first asked for."""

    session: RollSession  # as the lab counts it: races, say, and not the rolls that ran them
    lab: Lab | None  # at this session's part
    claims: tuple[tuple[Claim, Status], ...]
    distinct_dice: bool
    warnings: tuple[str, ...]
    has_own_claims: bool  # whether they were asked or predicted

    @property
    @abstractmethod
    def hypotheses(self) -> tuple[Verdict, ...]: ...

    @property
    @abstractmethod
    def p_value(self) -> float:
        """Of the verdict on `fair`."""

    @property
    @abstractmethod
    def p_is_bound(self) -> bool: ...

    @property
    @abstractmethod
    def table(self) -> "DataFrame": ...

    @property
    def groups(self) -> tuple[OutcomeRow, ...]:
        return ()

    @property
    def faces(self) -> tuple[FaceTable, ...]:
        return ()

    @property
    def group_table(self) -> "DataFrame":
        return frame(
            ({"group": row.name} | records.outcome(row) for row in self.groups), ["group", *records.OUTCOME_COLUMNS]
        )

    @property
    def face_table(self) -> "DataFrame":
        rows = (
            {"die": kind.die, "face": row.name if row.name.isalpha() else row.values[0]} | records.outcome(row)
            for kind in self.faces
            for row in kind.rows
        )
        return frame(rows, ["die", "face", *records.OUTCOME_COLUMNS], index=2)

    @property
    def unusual(self) -> bool:
        return self.p_value <= ALPHA

    @property
    def game(self) -> Game | None:
        return self.lab.game if self.lab else None

    @cached_property
    def rolls(self) -> Rolls:
        """As they are tested. Long waits share an open last bin here, and are whole in `session`."""
        return self.session.rolls.binned()

    @property
    def dice(self) -> Dice:
        return self.rolls.dice

    @property
    def n(self) -> int:
        return self.session.n

    @property
    def theory(self) -> Theory:
        return theory_of(self.lab or self.session.dice, n=self.n)

    def to_dict(self) -> dict[str, Any]:
        session = self.session
        return {
            "id": session.id,
            "name": session.name,
            "student": session.student,
            "dice": str(self.dice),
            "lab": self.lab and self.lab.name,
            "n": self.n,
            "counts": {session.dice.key(total): count for total, count in session.rolls.counts.items()},
            "p_value": self.p_value,
            "hypotheses": [records.verdict(verdict) for verdict in self.hypotheses],
        }
