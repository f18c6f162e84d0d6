"""Replay for any game, from its rules alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from typing import Any, Literal, NamedTuple

from rollbook.analysis.outcomes import Outcome, OutcomeRow, outcome_rows
from rollbook.labs.games.game import Game
from rollbook.labs.games.one_roll import OneRollGame
from rollbook.labs.games.play import Play
from rollbook.labs.games.solver import is_loss, is_win, solve

MOST_SHOWN = 50  # games listed roll by roll


@dataclass(frozen=True)
class Winnings:
    """One player's money over `games` finished games, beside theory."""

    games: int
    net: Fraction
    expected: Fraction
    spread: float  # the standard deviation of the net over this many games


class Rate(NamedTuple):
    """The one figure by which a class compares its students' finished games."""

    measure: Literal["win-rate", "score"]
    value: float
    theory: Fraction
    highest: int


@dataclass(frozen=True)
class GameReplay:
    """A game is won if its last roll pays, and lost if its last roll costs."""

    games: int  # finished
    won: int
    lost: int
    leftover: int  # rolls of the unfinished game
    wins: (
        OutcomeRow | None
    )  # games won beside theory's chance; None if none finished, or a win is certain or impossible
    winnings: Winnings

    def rate(self, game: Game) -> Rate:
        return Rate("win-rate", self.won / self.games, solve(game).win, 1)

    def to_dict(self) -> dict[str, Any]:
        return {"won": self.won, "lost": self.lost, "unfinished": int(self.leftover > 0)}


def replay_game(game: Game, played: Play) -> GameReplay:
    games, chance = len(played.ends), solve(game).win
    times = played.times().items()
    won = sum(count for move, count in times if is_win(move.step))
    lost = sum(count for move, count in times if is_loss(move.step))
    wins = None
    if games and 0 < chance < 1:
        (wins,) = outcome_rows([Outcome("won", "Games won", (), chance.numerator, won)], chance.denominator, games)
    leftover = len(played.made) - played.finished_rolls
    return GameReplay(games, won, lost, leftover, wins, winnings_of(game, games, played.net()))


def winnings_of(game: Game, games: int, net: Fraction) -> Winnings:
    solution = solve(game)
    return Winnings(games, net, games * solution.net, sqrt(games * solution.net_variance))


def tally_winnings(game: OneRollGame, counts: Mapping[int, int]) -> Winnings:
    """A game of one roll pays the same in any order, so a tally will do."""
    net = sum((game.payouts[total] * count for total, count in counts.items()), Fraction(0))
    return winnings_of(game, sum(counts.values()), net)
