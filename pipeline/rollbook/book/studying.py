"""Analysis, theory and screening, as the user asks for them."""

import os.path
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rollbook.analysis.study import Analysis, analyze_sessions
from rollbook.analysis.theory import Theory, theory_of
from rollbook.classes.sources import Gathered, for_lab
from rollbook.dice import Dice
from rollbook.dice.notation import is_notation
from rollbook.errors import UsageError
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.labs.catalog import Amount, lab_from_stored, load_lab
from rollbook.labs.hypotheses import check_form, parse_for_lab
from rollbook.labs.lab import Lab

if TYPE_CHECKING:
    from rollbook.analysis.screening import Screening


class Stakes(NamedTuple):
    players: int = 1
    per_point: Amount | None = None
    penalty: Amount | None = None

    def applied_to(self, lab: str | Path | Lab | None) -> Lab | None:
        if lab:
            return load_lab(lab, per_point=self.per_point, penalty=self.penalty, players=self.players)
        if self != Stakes():
            raise UsageError("--players, --per-point and --penalty are for Chicago. Add --lab chicago.")
        return None


@dataclass(frozen=True)
class Study:
    """The questions to put to some rolls."""

    lab: Lab | None
    hypotheses: tuple[str, ...]
    distinct_dice: bool
    stakes: Stakes

    @classmethod
    def of(
        cls,
        lab: str | Path | Lab | None,
        hypotheses: tuple[str, ...],
        players: int,
        per_point: Amount | None,
        penalty: Amount | None,
        distinct_dice: bool,
    ) -> "Study":
        stakes = Stakes(players, per_point, penalty)
        chosen = stakes.applied_to(lab) if lab else None
        for text in hypotheses:  # now, so that a mistyped one stores nothing
            if chosen:
                parse_for_lab(text, chosen)
            else:
                check_form(text)
        return cls(chosen, hypotheses, distinct_dice, stakes)

    def reading(self, flags: Mapping[str, Any]) -> ReadOptions:
        """A lab names its trials, which settles how to read a file that does not."""
        return for_lab(ReadOptions(**flags), self.lab)

    def analyze(self, found: Gathered) -> Analysis[Any]:
        lab = self.lab
        if lab is None and self.stakes != Stakes():
            stored, *others = {session.game for session in found.sessions} or {None}
            lab = self.stakes.applied_to(lab_from_stored(stored) if stored and not others else None)
        analysis = analyze_sessions(found.sessions, lab, self.hypotheses, distinct_dice=self.distinct_dice)
        return replace(analysis, unread=tuple(str(file.error) for file in found.failed))


def with_twins_noted(analysis: Analysis[Any]) -> Analysis[Any]:
    if len(analysis.sessions) < 2:
        return analysis
    from rollbook.writing.twins import twin_warnings

    return replace(analysis, cautions=(*analysis.cautions, *twin_warnings(analysis)))


def theory(
    subject: str | Path,
    players: int,
    per_point: Amount | None,
    penalty: Amount | None,
    point: int,
    throws: tuple[int, ...],
) -> Theory:
    # Long notation is no possible file name, and `Path.is_file` would raise.
    is_file = os.path.isfile(subject) or str(subject).lower().endswith(".toml")  # noqa: PTH113
    is_dice = isinstance(subject, str) and is_notation(subject) and not is_file
    lab = Stakes(players, per_point, penalty).applied_to(None if is_dice else subject)
    return theory_of(lab or Dice.parse(str(subject)), point=point, throws=throws)


def screen(found: Gathered, rate: float) -> "Screening":
    from rollbook.analysis import screening

    return screening.screen(found.sessions, rate)
