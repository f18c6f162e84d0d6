import gc
import itertools
from collections import Counter
from fractions import Fraction
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollbook.dice import Dice, notation
from rollbook.dice.rules import Rule, rules_written
from rollbook.errors import UsageError

# Each rule that takes all the dice of a throw, as anyone would write it.
BY_HAND = {
    "diff": lambda roll: max(roll) - min(roll),
    "product": prod,
    "mean": lambda roll: Fraction(sum(roll), len(roll)),
    "max": max,
    "min": min,
}
faces = st.lists(st.integers(-3, 6), min_size=2, max_size=4).filter(lambda faces: len(set(faces)) > 1)


def written(die):
    return "d:" + ",".join(map(str, die))


def agrees(dice, thrown, score):
    rolls = list(itertools.product(*thrown))
    scores = [score(roll) * dice.divisor for roll in rolls]
    return dice.distribution.ways == Counter(scores) and dice.totals_of(rolls).tolist() == scores


def test_every_rule_is_tried_by_hand():
    assert set(rules_written("prefix")) == set(BY_HAND)


@given(st.sampled_from(list(BY_HAND)), st.lists(faces, min_size=2, max_size=4))
def test_a_rule_agrees_with_brute_force(rule, thrown):
    typed = f"{rule}:" + "+".join(map(written, thrown))
    if len(set(map(BY_HAND[rule], itertools.product(*thrown)))) == 1:
        with pytest.raises(UsageError, match="the same result"):
            Dice.parse(typed)
    else:
        assert agrees(Dice.parse(typed), thrown, BY_HAND[rule])


@given(faces, faces, st.integers(1, 3))
def test_counts_and_subtractions_agree_with_brute_force(first, second, count):
    showing = Dice.parse(f"{count}{written(first)}eq{first[0]}")
    assert agrees(showing, [first] * count, lambda roll: roll.count(first[0]))
    minus = Dice.parse(f"{written(first)}-{count}{written(second)}kl1-2")
    assert agrees(minus, [first, *[second] * count], lambda roll: roll[0] - min(roll[1:]) - 2)


def test_a_duel_may_be_tied():
    duel = Dice.parse("duel:ann=d4/bo=d6")
    assert {duel.label(total): ways for total, ways in duel.distribution.ways.items()} == {
        "Ann wins": 3 + 2 + 1,
        "Bo wins": 5 + 4 + 3 + 2,
        "Tie": 4,
    }
    assert [duel.key(total) for total in duel.totals_of([(4, 3), (1, 6), (2, 2)])] == ["ann", "bo", "tie"]


@pytest.mark.parametrize(
    ("dice", "typed", "shown"),
    [
        ("coin", " H", "Heads"),
        ("spinner:green,grey", "GREY", "Grey"),
        ("spinner:green,grey", "gre", None),
        ("spinner:red,reddish", "red", "Red"),
        ("coin", "1", None),
        ("coin", "", None),
        ("mean:5d6", "3,4", "3.4"),
        ("mean:5d6", "3", "3"),
        ("mean:5d6", "3.5", None),
        ("mean:5d6", "17", None),
        ("mean:3d6", "3.3", "3.33"),
        ("mean:3d6", "3.3333333333333335", "3.33"),
        ("mean:4d6", "3.3", "3.25"),
        ("mean:30d6", "3.41", None),
        ("2d6", "7.0", "7"),
        ("2d6", "7.4", None),
        ("until:d6=6", "1,000", None),
        ("until:d6=6", "500", "500"),
    ],
)
def test_an_outcome_as_it_is_typed(dice, typed, shown):
    dice = Dice.parse(dice)
    total = dice.total_named(typed)
    assert (None if total is None else dice.label(total)) == shown


@pytest.fixture
def middle_rule():
    """All that a new rule takes."""

    class Middle(Rule):
        rule, noun, fewest = "middle", "middle", 3

        def formula(self, faces):
            return ("-", ("-", ("SUM", faces), ("HIGHEST", faces, 1)), ("LOWEST", faces, 1))

        def distribution(self):
            return self._from(self._pool()[1:-1].sum())

        def describe(self):
            return "the faces added up, without the highest and the lowest"

    yield
    Middle.written = "otherwise"
    notation.parse.cache_clear()
    gc.collect()


def test_a_new_rule_takes_one_class(middle_rule, book, tmp_path):
    dice = Dice.parse("middle:3d6")
    assert agrees(dice, [range(1, 7)] * 3, lambda roll: sorted(roll)[1])
    session = book.roll("middle:3d6", 60, seed=1)
    book.report(session.id, out=tmp_path, formats=["html", "xlsx"])
    (page,) = tmp_path.glob("*.html")
    assert "without the highest and the lowest" in page.read_text(encoding="utf-8")
