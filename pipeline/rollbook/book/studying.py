"""Analysis, theory and screening, as the user asks for them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rollbook.analysis.hypotheses import check_form, parse_claim
from rollbook.analysis.study import Analysis, analyze_sessions
from rollbook.analysis.theory import Theory, theory_of
from rollbook.classes.sources import Gathered
from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.games.catalog import Amount, load_game
from rollbook.games.game import Game
from rollbook.ingest.spreadsheet.options import ReadOptions

if TYPE_CHECKING:
    from rollbook.analysis.screening import Screening


@dataclass(frozen=True)
class Study:
    """The questions to put to some rolls."""

    game: Game | None
    hypotheses: tuple[str, ...]
    distinct_dice: bool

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
        chosen = _game(game, players, per_point, penalty)
        for text in hypotheses:  # now, so that a mistyped one stores nothing
            if chosen:
                parse_claim(text, chosen.dice, chosen)
            else:
                check_form(text)
        return cls(chosen, hypotheses, distinct_dice)

    def reading(self, flags: Mapping[str, Any]) -> ReadOptions:
        """A game names its dice, which settles how to read a file that does not."""
        return ReadOptions(**flags, usual_dice=str(self.game.dice) if self.game else None)

    def analyze(self, found: Gathered) -> Analysis:
        analysis = analyze_sessions(found.sessions, self.game, self.hypotheses, distinct_dice=self.distinct_dice)
        unread = tuple(f"Left out: {file.error}" for file in found.failed)
        return replace(analysis, warnings=(*unread, *analysis.warnings))


def _game(game: str | Path | None, players: int, per_point: Amount | None, penalty: Amount | None) -> Game | None:
    if game:
        return load_game(game, per_point=per_point, penalty=penalty, players=players)
    if (players, per_point, penalty) != (1, None, None):
        raise UsageError("--players, --per-point and --penalty are for Chicago. Add --game chicago.")
    return None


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
    game = _game(None if is_dice else subject, players, per_point, penalty)
    return theory_of(game or Dice.parse(str(subject)), point=point, throws=throws)


def screen(found: Gathered, rate: float) -> "Screening":
    from rollbook.analysis import screening

    return screening.screen(found.sessions, rate)
