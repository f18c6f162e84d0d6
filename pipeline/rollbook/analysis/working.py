"""The textbook working for craps and Chicago, all of it from the solver."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import lcm
from typing import Any

from rollbook.distribution import Distribution
from rollbook.errors import UsageError
from rollbook.labs.games.chicago import Chicago
from rollbook.labs.games.craps import LOSE, POINT, SEVEN_OUT, WIN, Craps
from rollbook.labs.games.solver import Solution, expected, final_sums, is_win, solve, still_going
from rollbook.labs.lab import Group
from rollbook.words import describe_values

MOST_THROWS = 1000  # the exact chance already has over 1,500 digits
USUAL_PLAYERS = (2, 3, 4)


@dataclass(frozen=True)
class Event:
    """Some totals, and their chance on one roll."""

    name: str
    label: str
    totals: tuple[int, ...]
    ways_each: tuple[int, ...]  # for writing the addition out
    denominator: int
    payout: Fraction | None = None

    @property
    def ways(self) -> int:
        return sum(self.ways_each)

    @property
    def probability(self) -> Fraction:
        return Fraction(self.ways, self.denominator)


@dataclass(frozen=True)
class PointWorking:
    """`make` = ways / (ways + seven_ways), and `contribution` = `chance` × `make`."""

    point: int
    ways: int
    seven_ways: int
    chance: Fraction  # that the come-out sets this point
    make: Fraction
    contribution: Fraction  # to the overall chance of winning
    mean_throws: Fraction  # after the come-out


@dataclass(frozen=True)
class NoDecision:
    """`chance` = `per_throw` ** `throws`."""

    point: int
    throws: int
    per_throw: Fraction
    chance: Fraction


@dataclass(frozen=True)
class CrapsWorking:
    first_throw: tuple[Event, ...]  # win, lose and the six points, which add up to 1
    points: tuple[PointWorking, ...]
    best_points: tuple[int, ...]
    worst_points: tuple[int, ...]
    no_decision: tuple[NoDecision, ...]
    win: Fraction
    win_given_point: Fraction
    house_edge: Fraction
    rolls_per_game: Fraction

    def facts(self, solution: Solution) -> dict[str, Fraction]:
        return game_facts(solution)

    def to_dict(self) -> dict[str, Any]:
        return {
            "make_point": {str(each.point): str(each.make) for each in self.points},
            "no_decision": [
                {"point": each.point, "throws": each.throws, "chance": str(each.chance)} for each in self.no_decision
            ],
        }


@dataclass(frozen=True)
class RoundWorking:
    target: int
    ways: int
    hit: Fraction
    miss: Fraction
    expected_win: Fraction
    expected_loss: Fraction  # a positive amount
    net: Fraction


@dataclass(frozen=True)
class Contest:
    """The chances in a game of Chicago between several players."""

    players: int
    win: Fraction  # a given player wins outright
    tie: Fraction  # the highest score is shared
    in_tie: Fraction  # a given player shares it


@dataclass(frozen=True)
class ChicagoWorking:
    per_point: Fraction
    penalty: Fraction
    rounds: tuple[RoundWorking, ...]
    expected_win: Fraction
    expected_loss: Fraction
    net: Fraction
    net_per_turn: Fraction
    net_variance: Fraction
    chance_of_profit: Fraction
    expected_misses: Fraction
    fair_penalty: Fraction  # expected_win / expected_misses
    score: Distribution  # of one player's final score
    contests: tuple[Contest, ...]  # for 2, 3 and 4 players, and the game's own number

    def facts(self, solution: Solution) -> dict[str, Fraction]:
        names = ["expected_win", "expected_loss", "net", "net_per_turn", "fair_penalty", "chance_of_profit"]
        return {name: getattr(self, name) for name in names}

    def to_dict(self) -> dict[str, Any]:
        return {
            "rounds": {
                str(each.target): {name: str(getattr(each, name)) for name in ("expected_win", "expected_loss", "net")}
                for each in self.rounds
            },
            "scores": {str(score): str(self.score.probability(score)) for score in self.score.totals},
            "players": {str(each.players): {"win": str(each.win), "tie": str(each.tie)} for each in self.contests},
        }


def game_facts(solution: Solution) -> dict[str, Fraction]:
    chances = {"win": solution.win, "lose": solution.lose}
    return chances | {"net": solution.net, "house_edge": -solution.net, "rolls_per_game": solution.rolls}


def event_of(group: Group, distribution: Distribution) -> Event:
    ways = tuple(distribution.ways[total] for total in group.totals)
    return Event(group.name, group.label, group.totals, ways, distribution.denominator, group.payout)


@lru_cache(maxsize=4)
def craps_points(game: Craps) -> tuple[PointWorking, ...]:
    dice, make, throws = game.dice.distribution, expected(game, is_win), expected(game, lambda _: 1)
    return tuple(
        PointWorking(
            point=point,
            ways=dice.ways[point],
            seven_ways=dice.ways[SEVEN_OUT],
            chance=dice.probability(point),
            make=make[point],
            contribution=dice.probability(point) * make[point],
            mean_throws=throws[point],
        )
        for point in POINT.totals
    )


def craps_working(game: Craps, point: int, throws: Sequence[int]) -> CrapsWorking:
    if point not in POINT.totals:
        raise UsageError(f"{point} cannot be the point. The points are {describe_values(POINT.totals)}.")
    if not all(1 <= each <= MOST_THROWS for each in throws):
        raise UsageError(f"The number of throws must be from 1 to {MOST_THROWS:,}.")
    dice, points, solution = game.dice.distribution, craps_points(game), solve(game)
    events = [WIN, LOSE, *(Group(str(each), f"Point {each}", (each,)) for each in POINT.totals)]
    makes = [each.make for each in points]
    return CrapsWorking(
        first_throw=tuple(event_of(group, dice) for group in events),
        points=points,
        best_points=tuple(each.point for each in points if each.make == max(makes)),
        worst_points=tuple(each.point for each in points if each.make == min(makes)),
        no_decision=tuple(
            NoDecision(point, each, still_going(game, point, 1), still_going(game, point, each)) for each in throws
        ),
        win=solution.win,
        win_given_point=sum(each.contribution for each in points) / dice.probability(*POINT.totals),
        house_edge=-solution.net,
        rolls_per_game=solution.rolls,
    )


@lru_cache(maxsize=8)
def chicago_scores(game: Chicago) -> Distribution:
    chances = final_sums(game, lambda step: step.score)
    denominator = lcm(*(chance.denominator for chance in chances.values()))
    return Distribution.of({int(score): int(chance * denominator) for score, chance in chances.items()})


def chicago_working(game: Chicago) -> ChicagoWorking:
    rounds = tuple(_round(game, target) for target in game.targets)
    solution, scores, nets = solve(game), chicago_scores(game), final_sums(game, lambda step: step.payout)
    expected_win = sum((each.expected_win for each in rounds), Fraction(0))
    misses = expected(game, lambda step: not step.score)[game.start]
    return ChicagoWorking(
        per_point=game.per_point,
        penalty=game.penalty,
        rounds=rounds,
        expected_win=expected_win,
        expected_loss=expected_win - solution.net,
        net=solution.net,
        net_per_turn=solution.net / solution.rolls,
        net_variance=solution.net_variance,
        chance_of_profit=sum((chance for net, chance in nets.items() if net > 0), Fraction(0)),
        expected_misses=misses,
        fair_penalty=expected_win / misses,
        score=scores,
        contests=tuple(_contest(scores, players) for players in sorted({*USUAL_PLAYERS, game.players} - {1})),
    )


def _round(game: Chicago, target: int) -> RoundWorking:
    dice = game.dice.distribution
    hit = dice.probability(target)
    net = sum((dice.probability(total) * game.step(target, total).payout for total in dice.totals), Fraction(0))
    win = hit * game.step(target, target).payout
    return RoundWorking(target, dice.ways[target], hit, 1 - hit, win, win - net, net)


def _contest(scores: Distribution, players: int) -> Contest:
    """A player wins with a score if all the others score less, and at least ties if none scores more."""
    levels = list(zip(scores.weights, accumulate(scores.weights), strict=True))
    games = scores.denominator**players
    win = Fraction(sum(ways * (up_to - ways) ** (players - 1) for ways, up_to in levels), games)
    unbeaten = Fraction(sum(ways * up_to ** (players - 1) for ways, up_to in levels), games)
    return Contest(players, win, 1 - players * win, unbeaten - win)
