"""The one table of what each kind of game adds to an analysis: its working, and its replay."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollbook.analysis.replay.chicago import ChicagoReplay, replay_chicago
from rollbook.analysis.replay.craps import replay_craps
from rollbook.analysis.replay.games import GameReplay, Winnings, replay_game, tally_winnings
from rollbook.analysis.working import ChicagoWorking, CrapsWorking, chicago_working, craps_working
from rollbook.labs.games.game import Game
from rollbook.labs.games.play import play

Replay = GameReplay | ChicagoReplay
Working = CrapsWorking | ChicagoWorking


@dataclass(frozen=True)
class GameMethods:
    """Each takes the game first. The defaults need nothing but its rules."""

    replay: Callable[[Any, NDArray[np.int32]], Replay] = lambda game, totals: replay_game(game, play(game, totals))
    working: Callable[[Any, int, Sequence[int]], Working | None] = lambda *_: None
    tally_winnings: Callable[[Any, Mapping[int, int]], Winnings | None] = lambda *_: None


_METHODS: dict[str, GameMethods] = {
    "craps": GameMethods(replay_craps, craps_working),
    "chicago": GameMethods(replay_chicago, lambda game, *_: chicago_working(game)),
    "payouts": GameMethods(tally_winnings=tally_winnings),
}


def methods_of(game: Game) -> GameMethods:
    return _METHODS.get(game.rules, GameMethods())
