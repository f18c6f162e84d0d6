"""Waits, bets, races and decay, against brute force and against plain simulation."""

import itertools
import random
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.ingest.virtual import roll_virtual
from rollbook.rolls import Rolls

D6 = Dice.parse("d6")


def chances(dice):
    return {dice.key(total): dice.distribution.probability(total) for total in dice.distribution.totals}


@pytest.mark.parametrize(("step", "length"), [("2d2", 3), ("2d3", 2), ("d:1,1,1,2", 5), ("spinner:a=3,b=2,c", 4)])
def test_a_race_agrees_with_listing_its_states(step, length):
    moves = chances(Dice.parse(step))

    @cache
    def wins(horse, places):
        if length in places:
            return int(list(moves)[places.index(length)] == horse)
        onward = ((*places[:at], places[at] + 1, *places[at + 1 :]) for at in range(len(places)))
        return sum(chance * wins(horse, after) for chance, after in zip(moves.values(), onward, strict=True))

    assert chances(Dice.parse(f"race:{step}to{length}")) == {horse: wins(horse, (0,) * len(moves)) for horse in moves}


def test_a_bet_agrees_with_listing_its_rolls():
    won = sum(6 in rolls for rolls in itertools.product(range(1, 7), repeat=4))
    assert chances(Dice.parse("until:d6=6in4"))["win"] == Fraction(won, 6**4)


@pytest.mark.parametrize(("n", "last"), [(1, 2), (6, 2), (30, 10), (100, 17), (150, 19), (900, 20)])
def test_the_open_bin_is_the_last_that_expects_five_waits_up_to_20(n, last):
    wait = Dice.parse("until:d6=6").tested_at(n)
    expected = {str(k): pytest.approx(stats.geom.pmf(k, 1 / 6)) for k in range(1, last)}
    assert chances(wait) == expected | {f"{last} or more": Fraction(5, 6) ** (last - 1)}


@given(st.lists(st.integers(1, 5000), min_size=1, max_size=60))
def test_binning_loses_no_wait(waits):
    listed = Rolls.from_totals(Dice.parse("until:d6=6"), waits)
    binned = listed.binned()
    assert binned.counts == Counter(min(wait, binned.dice.open_total) for wait in waits)
    assert binned.counts == Rolls.from_tally(listed.dice, listed.counts).binned().counts


def played_by_hand(rolled, is_over):
    outcomes, so_far = [], []
    for roll in rolled:
        so_far.append(roll)
        if outcome := is_over(so_far):
            outcomes.append(outcome)
            so_far = []
    return outcomes, len(so_far)


ENDS = {
    "until:d6=6": lambda rolls: rolls[-1] == 6 and str(len(rolls)),
    "until:d6=6in4": lambda rolls: "win" if rolls[-1] == 6 else len(rolls) == 4 and "lose",
    "race:d6to3": lambda rolls: rolls.count(rolls[-1]) == 3 and str(rolls[-1]),
}


@given(st.sampled_from(list(ENDS)), st.lists(st.lists(st.integers(1, 6), max_size=30), min_size=1, max_size=3))
def test_rolls_become_trials_run_by_run(notation, runs):
    dice, by_hand = Dice.parse(notation), [played_by_hand(run, ENDS[notation]) for run in runs]
    trials, left = Rolls.joined([Rolls.from_totals(D6, run) for run in runs]).as_trials(dice)
    assert [dice.key(total) for total in trials.totals.tolist()] == [each for run, _ in by_hand for each in run]
    assert left == sum(rest for _, rest in by_hand)


def test_a_tally_gives_no_races():
    with pytest.raises(RollbookError, match="order"):
        Rolls.from_tally(D6, {1: 50}).as_trials(Dice.parse("race:d6to3"))


@pytest.mark.parametrize(
    "notation", ["until:2d6=7", "until:2d6=12in24", "race:2d6to4", "race:spinner:a=2,bto5", "coin"]
)
def test_virtual_trials_follow_theory(notation):
    rolls = roll_virtual(Dice.parse(notation), 4000, seed=5)
    assert roll_virtual(rolls.dice, 7, seed=5).totals.tolist() == rolls.totals[:7].tolist()
    binned = rolls.binned()
    theory = binned.dice.distribution
    seen = [binned.counts.get(total, 0) for total in theory.totals]
    assert stats.chisquare(seen, [4000 * ways / theory.denominator for ways in theory.weights]).pvalue > 0.001


def test_virtual_decay_is_like_a_plain_simulation():
    decay, generator = Dice.parse("decay:20d6"), random.Random(1)
    runs = [roll_virtual(decay, 200, seed).totals.tolist() for seed in range(300)]
    assert all(run == sorted(run, reverse=True) and run.index(0) == len(run) - 1 for run in runs)
    assert roll_virtual(decay, 3, 0).totals.tolist() == runs[0][:3]

    def throws_needed(left=20):
        return left and 1 + throws_needed(sum(generator.randint(1, 6) < 6 for _ in range(left)))

    assert stats.mannwhitneyu(list(map(len, runs)), [throws_needed() for _ in range(300)]).pvalue > 0.001
    assert np.mean([run[3] for run in runs]) == pytest.approx(20 * (5 / 6) ** 4, abs=0.4)


def test_pooled_decays_keep_their_runs_apart():
    decay = Dice.parse("decay:10d6")
    first, second, third = (Rolls.from_totals(decay, run) for run in ([8, 7], [6], [9, 9, 4]))
    pooled = Rolls.pooled([Rolls.joined([first, second]), third])
    assert [run.tolist() for run in pooled.runs] == [[8, 7], [6], [9, 9, 4]]


@pytest.mark.parametrize("notation", ["until:2d20=40", "race:2d6to10", "decay:1000d6"])
def test_too_many_virtual_trials_are_refused(notation):
    with pytest.raises(UsageError, match="must be from 1 to"):
        roll_virtual(Dice.parse(notation), 1_000_000, 1)
