"""Exact answers for any game, worked out from its `step` alone."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from rollbook.labs.games.game import Game, Step

MOST_STATES = 10_000

Moves = Mapping[Hashable, Mapping[Step, Fraction]]  # state -> each step from it -> its chance
Gain = Callable[[Step], Fraction | int]


@dataclass(frozen=True)
class Solution:
    """One whole game. It is won if its last roll pays, and lost if its last roll costs."""

    win: Fraction
    lose: Fraction
    net: Fraction
    net_variance: Fraction
    rolls: Fraction
    rolls_variance: Fraction
    pays_early: bool  # before its last roll, so that a game won need not end with a gain


def is_win(step: Step) -> bool:
    return step.state is None and step.payout.numerator > 0


def is_loss(step: Step) -> bool:
    return step.state is None and step.payout.numerator < 0


@lru_cache(maxsize=32)
def solve(game: Game) -> Solution:
    net, net_variance = _mean_and_variance(game, lambda step: step.payout)
    rolls, rolls_variance = _mean_and_variance(game, lambda _: 1)
    win, lose = expected(game, is_win)[game.start], expected(game, is_loss)[game.start]
    pays_early = any(step.payout and step.state is not None for steps in moves_of(game).values() for step in steps)
    return Solution(win, lose, net, net_variance, rolls, rolls_variance, pays_early)


@lru_cache(maxsize=32)
def moves_of(game: Game) -> Moves:
    """Every state that the game can reach, the start first."""
    distribution = game.dice.distribution
    moves: dict[Hashable, dict[Step, Fraction]] = {}
    waiting = [game.start]
    while waiting:
        state = waiting.pop()
        if state is None or state in moves:
            continue
        if len(moves) == MOST_STATES:
            raise ValueError(f"{game.title} has more than {MOST_STATES:,} states. Does its state grow without end?")
        ways: Counter[Step] = Counter()
        for total, weight in distribution.ways.items():
            ways[game.step(state, total)] += weight
        moves[state] = {step: Fraction(weight, distribution.denominator) for step, weight in ways.items()}
        waiting.extend(step.state for step in ways)
    return moves


def expected(game: Game, gain: Gain) -> dict[Hashable, Fraction]:
    """From each state, the expected sum of `gain` over the rest of the game.

    Each state's value is its next gain plus the values of the states it leads to.
    That is a set of linear equations, solved here by eliminating one state at a time.
    """
    moves = moves_of(game)
    values = {
        state: sum((chance * gain(step) for step, chance in steps.items()), Fraction(0))
        for state, steps in moves.items()
    }
    links = {state: _onward(steps) for state, steps in moves.items()}
    for state in reversed(list(moves)):
        leaves = 1 - links[state].pop(state, Fraction(0))
        if not leaves:
            raise ValueError(f"{game.title} can never end from the state {state!r}.")
        values[state] /= leaves
        links[state] = {onward: chance / leaves for onward, chance in links[state].items()}
        for other, other_links in links.items():
            if share := other_links.pop(state, None):
                values[other] += share * values[state]
                for onward, chance in links[state].items():
                    other_links[onward] = other_links.get(onward, 0) + share * chance
    return values


def still_going(game: Game, state: Hashable, rolls: int) -> Fraction:
    """The chance that a game in this state is not over after so many more rolls."""
    links = {each: _onward(steps) for each, steps in moves_of(game).items()}
    chances = {state: Fraction(1)}
    for _ in range(rolls):
        following: dict[Hashable, Fraction] = {}
        for current, chance in chances.items():
            for onward, link in links[current].items():
                following[onward] = following.get(onward, 0) + chance * link
        chances = following
    return sum(chances.values(), Fraction(0))


def final_sums(game: Game, gain: Gain) -> dict[Fraction, Fraction]:
    """The chance of each sum of `gain` over a whole game. The game must have a longest length."""
    moves = moves_of(game)
    going: dict[tuple[Hashable, Fraction], Fraction] = {(game.start, Fraction(0)): Fraction(1)}
    finished: dict[Fraction, Fraction] = {}
    while going:
        before, going = going, {}
        for (state, so_far), chance in before.items():
            for step, link in moves[state].items():
                reached = so_far + gain(step)
                if step.state is None:
                    finished[reached] = finished.get(reached, 0) + chance * link
                else:
                    going[step.state, reached] = going.get((step.state, reached), 0) + chance * link
    return finished


def _onward(steps: Mapping[Step, Fraction]) -> dict[Hashable, Fraction]:
    links: dict[Hashable, Fraction] = {}
    for step, chance in steps.items():
        if step.state is not None:
            links[step.state] = links.get(step.state, 0) + chance
    return links


def _mean_and_variance(game: Game, gain: Gain) -> tuple[Fraction, Fraction]:
    means = expected(game, gain)
    # (gain + rest)² = gain² + 2·gain·rest + rest², and rest² is the same question one step on.
    squares = expected(game, lambda step: gain(step) * (gain(step) + 2 * means.get(step.state, 0)))
    return means[game.start], squares[game.start] - means[game.start] ** 2
