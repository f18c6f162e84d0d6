"""Analysis, theory and screening, as the user asks for them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rollbook.analysis.study import Analysis, analyze_sessions
from rollbook.analysis.theory import Theory, theory_of
from rollbook.classes.sources import Gathered
from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.labs.catalog import Amount, lab_from_stored, load_lab
from rollbook.labs.games.game import Game
from rollbook.labs.hypotheses import check_form, parse_claim

if TYPE_CHECKING:
    from rollbook.analysis.screening import Screening


class Stakes(NamedTuple):
    players: int = 1
    per_point: Amount | None = None
    penalty: Amount | None = None

    def applied_to(self, game: str | Path | Game | None) -> Game | None:
        if game:
            return load_lab(game, per_point=self.per_point, penalty=self.penalty, players=self.players)
        if self != Stakes():
            raise UsageError("--players, --per-point and --penalty are for Chicago. Add --game chicago.")
        return None


@dataclass(frozen=True)
class Study:
    """The questions to put to some rolls."""

    game: Game | None
    hypotheses: tuple[str, ...]
    distinct_dice: bool
    stakes: Stakes

    @classmethod
    def of(
        cls,
        game: str | Path | None,
        hypotheses: tuple[str, ...],
        players: int,
        per_point: Amount | None,
        penalty: Amount | None,
        distinct_dice: bool,
    ) -> "Study":
        stakes = Stakes(players, per_point, penalty)
        chosen = stakes.applied_to(game) if game else None
        for text in hypotheses:  # now, so that a mistyped one stores nothing
            if chosen:
                parse_claim(text, chosen.dice, chosen)
            else:
                check_form(text)
        return cls(chosen, hypotheses, distinct_dice, stakes)

    def reading(self, flags: Mapping[str, Any]) -> ReadOptions:
        """A game names its dice, which settles how to read a file that does not."""
        return ReadOptions(**flags, usual_dice=str(self.game.dice) if self.game else None)

    def analyze(self, found: Gathered) -> Analysis:
        game = self.game
        if game is None and self.stakes != Stakes():
            stored, *others = {session.game for session in found.sessions} or {None}
            game = self.stakes.applied_to(lab_from_stored(stored) if stored and not others else None)
        analysis = analyze_sessions(found.sessions, game, self.hypotheses, distinct_dice=self.distinct_dice)
        return replace(analysis, unread=tuple(str(file.error) for file in found.failed))


def theory(
    subject: str | Path,
    players: int,
    per_point: Amount | None,
    penalty: Amount | None,
    point: int,
    throws: tuple[int, ...],
) -> Theory:
    is_dice = (
        isinstance(subject, str)
        and re.match(r"\s*\d*d(\d|[:%]|f\b|f[kg])", subject, re.I)
        and not Path(subject).is_file()
    )
    game = Stakes(players, per_point, penalty).applied_to(None if is_dice else subject)
    return theory_of(game or Dice.parse(str(subject)), point=point, throws=throws)


def screen(found: Gathered, rate: float) -> "Screening":
    from rollbook.analysis import screening

    return screening.screen(found.sessions, rate)
