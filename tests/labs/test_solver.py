from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

from rollbook.analysis.session import analyze_session
from rollbook.analysis.theory import theory_of
from rollbook.dice import Dice
from rollbook.labs.catalog import load_lab
from rollbook.labs.games.craps import Craps
from rollbook.labs.games.game import Game, Step
from rollbook.labs.games.play import play
from rollbook.labs.games.solver import solve, still_going
from tests.analysis.helpers import REFERENCE, close, exact, listed

CRAPS, TWO_DICE = REFERENCE["craps"], Dice.parse("2d6")


@dataclass(frozen=True, kw_only=True)
class Ruin(Game):
    """Gain 1 on a 5 or 6 and lose 1 otherwise, until the purse holds 0 or 4."""

    def step(self, state, total):
        gain = 1 if total >= 5 else -1
        return Step(state + gain if 0 < state + gain < 4 else None, Fraction(gain))


class DontPass(Craps):
    def step(self, state, total):
        step = super().step(state, total)
        return Step(step.state, Fraction(0) if (state, total) == (self.start, 12) else -step.payout)


class Hand(Craps):
    """The shooter keeps the dice until a seven-out."""

    def step(self, state, total):
        step = super().step(state, total)
        return step if step.state or (state != self.start and total == 7) else Step(self.start)


RUIN = Ruin(name="ruin", title="Gambler's ruin", dice=Dice.parse("d6"), start=2)


def test_a_new_game_gets_theory_and_replay_from_its_step_alone():
    # With odds of 2 to 1 against each step, the textbook chance is (2² − 1)/(2⁴ − 1).
    assert theory_of(RUIN).facts.items() >= {"win": Fraction(1, 5), "rolls_per_game": Fraction(18, 5)}.items()
    replay = analyze_session(listed("d6", [5, 1, 6, 6, 1, 1, 2]), RUIN).replay
    assert (replay.won, replay.lost, replay.leftover, replay.winnings.net) == (1, 1, 1, 0)


def test_the_dont_pass_bet():
    solution, reference = solve(DontPass(name="d", title="d", dice=TWO_DICE)), CRAPS["dont_pass_bar12"]
    expected = [exact(reference[name]) for name in ("win", "lose", "edge_per_bet_made")]
    assert [solution.win, solution.lose, -solution.net] == expected
    assert 1 - solution.win - solution.lose == exact(reference["push"])
    assert -solution.net / (solution.win + solution.lose) == exact(reference["edge_per_bet_resolved"])


def test_the_length_of_a_hand():
    solution = solve(Hand(name="h", title="h", dice=TWO_DICE))
    assert solution.rolls == exact(CRAPS["hand_length"]["mean"])
    assert solution.rolls_variance == close(CRAPS["hand_length"]["variance"])
    hand = Hand(name="h", title="h", dice=TWO_DICE)
    assert float(still_going(hand, hand.start, 153)) == close(CRAPS["hand_at_least_154"]["value"])


@pytest.mark.parametrize(("following", "message"), [(lambda _: 0, "can never end"), (lambda at: at + 1, "states")])
def test_rules_that_never_end_are_refused(following, message):
    class Endless(Game):
        def step(self, state, total):
            return Step(following(state))

    with pytest.raises(ValueError, match=message):
        solve(Endless(name="e", title="Endless", dice=Dice.parse("d2"), start=0))


def test_play_ends_each_game_where_the_rules_do():
    played = play(load_lab("craps"), np.array([7, 4, 5, 4, 2, 6], dtype=np.int32))
    assert (played.ends.tolist(), played.net()) == ([1, 4, 5], 1)


def test_play_adds_fractions_of_money_exactly():
    game = load_lab("chicago", per_point="1/3", penalty="0.7")
    assert play(game, np.full(11, 7, dtype=np.int32)).net() == Fraction(7, 3) - 7
