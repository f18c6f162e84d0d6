import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollbook.classes.counting.overlap import Overlap, between, repeated
from rollbook.dice import Dice
from rollbook.rolls import Rolls
from tests.book.files import some_totals

RUN = some_totals(1, 100)
D6 = [3, 1, 6, 6, 2, 5, 4, 1, 3, 5, 2, 6]


def listed(totals, dice="2d6"):
    return Rolls.from_totals(Dice.parse(dice), totals)


def tallied(totals, dice="2d6"):
    return Rolls.from_tally(Dice.parse(dice), Counter(totals))


def changed(totals, places):
    return [(2 if total != 2 else 3) if at in places else total for at, total in enumerate(totals)]


@pytest.mark.parametrize(
    ("other", "kind", "shared"),
    [
        (listed(RUN), "whole", 100),
        (listed(RUN[:12]), "whole", 12),
        (listed(RUN[30:70]), "whole", 40),
        (listed(changed(RUN, [50])), "edited", 99),
        (listed(changed(RUN, range(0, 100, 5))), "edited", 80),
        (listed(RUN[:40] + RUN[41:]), "edited", 99),
        (listed(changed(RUN[:12], [6])), "edited", 11),
        (listed(RUN[70:] + some_totals(2, 40)), "stretch", 30),
        (tallied(RUN), "counts", 100),
        (tallied(RUN[:50]), "counts", 50),
        (listed(sorted(RUN)), "counts", 100),
        (tallied(changed(RUN, [3])), "near counts", 99),
    ],
)
def test_each_way_to_hand_in_a_run_again_is_known(other, kind, shared):
    assert between(listed(RUN), other) == between(other, listed(RUN)) == Overlap(kind, shared)


# The manual's figures: the fewest n for which (chance of a match) ** n is at most 1 in 10,000.
@pytest.mark.parametrize(("dice", "run"), [("d6", D6[:6]), ("2d6", [7, 4, 9, 8, 5]), ("d20", [7, 20, 3, 11])])
def test_equal_runs_too_short_to_be_sure_of_are_only_alike(dice, run):
    assert between(listed(run, dice), listed(run, dice)).sure
    assert not between(listed(run[:-1], dice), listed(run[:-1], dice)).sure


def test_equal_tallies_are_one_run_only_where_chance_would_hardly_do_it():
    assert not between(tallied(D6, "d6"), tallied(D6, "d6")).sure
    assert between(tallied(D6 * 8, "d6"), tallied(D6 * 8, "d6")).sure
    assert between(listed(D6, "d6"), listed(D6[::2] + D6[1::2], "d6")) is None
    assert not between(listed(RUN), listed(random.Random(1).sample(RUN, 100))).sure


def test_other_dice_and_no_rolls_overlap_nothing():
    assert between(listed(D6, "d6"), listed(D6, "d8")) is None
    assert between(listed([]), listed([])) is None


@pytest.mark.parametrize(
    ("dice", "weights", "n"),
    [("d6", [1] * 6, 5), ("d6", [1] * 6, 12), ("d6", [1] * 6, 100), ("d2", [1, 1], 40), ("d6", [1] * 5 + [20], 100)],
)
@pytest.mark.parametrize("form", [listed, tallied, lambda totals, dice: listed(sorted(totals), dice)])
def test_real_runs_are_not_taken_for_one(dice, weights, n, form):
    chance = random.Random(n)
    runs = [form(chance.choices(range(1, len(weights) + 1), weights, k=n), dice) for _ in range(30)]
    found = [between(first, second) for at, first in enumerate(runs) for second in runs[:at]]
    assert [each for each in found if each and each.sure] == []


@given(st.integers(), st.integers(20, 60), st.integers(1, 30), st.integers(1, 30))
def test_the_stretch_that_two_runs_share_is_found_exactly(seed, shared, before, after):
    run = some_totals(seed, before + shared + after)
    first, second = listed(run[: before + shared]), listed(run[before:])
    assert repeated(second, first).tolist() == [True] * shared + [False] * after
    assert between(first, second).sure
