"""Ordered rolls played as Chicago."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollbook.analysis.fit import Fit, fit_rows
from rollbook.analysis.outcomes import Outcome, OutcomeRow, group_rows, outcome_rows, span
from rollbook.analysis.replay.games import MOST_SHOWN, Rate, Winnings, winnings_of
from rollbook.analysis.working import chicago_scores
from rollbook.distribution import Distribution
from rollbook.labs.games.chicago import Chicago
from rollbook.labs.games.game import Game
from rollbook.labs.games.play import Play, play
from rollbook.labs.lab import Group

BAND_WIDTH = 5
TOP_BAND = 21  # scores from here up share one band


@dataclass(frozen=True)
class ScoreCard:
    game: int  # from 1
    player: int  # from 1
    rolls: tuple[int, ...]
    hits: tuple[int, ...]  # the targets that were hit
    score: int
    net: Fraction


@dataclass(frozen=True)
class ChicagoReplay:
    """Finished games only. With none, the tables are empty and the fit, mean and its p are None."""

    players: int
    games: int
    leftover: int
    scores: tuple[int, ...]  # by game, then by player
    first_cards: tuple[ScoreCard, ...]  # whole games, until there are 50 cards
    rounds: tuple[OutcomeRow, ...]  # hits on each target
    score_bands: tuple[OutcomeRow, ...]  # "0", "2 to 5", ... "21 or more", beside the exact distribution
    score_fit: Fit | None  # of the bands; exploratory
    mean_score: float | None
    expected_score: Fraction
    wins_by_player: tuple[int, ...]  # outright; empty for one player
    ties: int
    winnings: Winnings  # all players together: its `games` is games × players

    def rate(self, game: Game) -> Rate:
        return Rate("score", fmean(self.scores), self.expected_score, sum(game.dice.distribution.totals))

    def to_dict(self) -> dict[str, Any]:
        return {"scores": list(self.scores), "players": self.players, "ties": self.ties}


def replay_chicago(game: Chicago, totals: NDArray[np.int32]) -> ChicagoReplay:
    games, leftover = divmod(len(totals), len(game.targets) * game.players)
    plays = [play(game, totals[player : len(totals) - leftover : game.players]) for player in range(game.players)]
    scores = np.column_stack([played.scores() for played in plays])
    theory, counts = chicago_scores(game), Counter(scores.ravel().tolist())
    bands = group_rows(theory, counts, _bands(theory)) if games else ()
    is_highest = scores == scores.max(axis=1, keepdims=True)
    outright = is_highest[is_highest.sum(axis=1) == 1]
    shown = range(min(games, -(-MOST_SHOWN // game.players)))
    return ChicagoReplay(
        players=game.players,
        games=games,
        leftover=leftover,
        scores=tuple(scores.ravel().tolist()),
        first_cards=tuple(_card(played, index, player) for index in shown for player, played in enumerate(plays, 1)),
        rounds=_rounds(game, plays, scores.size) if games else (),
        score_bands=bands,
        score_fit=fit_rows(bands) if games else None,
        mean_score=float(scores.mean()) if games else None,
        expected_score=theory.mean,
        wins_by_player=tuple(outright.sum(axis=0).tolist()) if game.players > 1 else (),
        ties=games - len(outright),
        winnings=winnings_of(game, scores.size, sum((played.net() for played in plays), Fraction(0))),
    )


def _card(played: Play, index: int, player: int) -> ScoreCard:
    moves = played.game(index)
    hits = tuple(move.total for move in moves if move.step.score)
    net = sum((move.step.payout for move in moves), Fraction(0))
    return ScoreCard(index + 1, player, tuple(move.total for move in moves), hits, sum(hits), net)


def _rounds(game: Chicago, plays: Sequence[Play], turns: int) -> tuple[OutcomeRow, ...]:
    hits: Counter[int] = Counter()
    for played in plays:
        hits.update({move.total: count for move, count in played.times().items() if move.step.score})
    dice = game.dice.distribution
    outcomes = [
        Outcome(str(target), str(target), (target,), dice.ways[target], hits[target]) for target in game.targets
    ]
    return outcome_rows(outcomes, dice.denominator, turns)


def _bands(scores: Distribution) -> list[Group]:
    runs = groupby(scores.totals, key=lambda score: -(-min(score, TOP_BAND) // BAND_WIDTH))
    *lower, top = (span(list(run)) for _, run in runs)
    label = f"{TOP_BAND} or more"
    return [*lower, Group(label, label, top.totals)]
