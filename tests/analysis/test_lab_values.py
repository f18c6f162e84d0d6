"""Each lab's theory, through the public interface, against values worked out elsewhere."""

import json
from fractions import Fraction
from math import log, sqrt

import numpy as np
import pytest
from scipy import integrate, stats

from rollbook import Rollbook
from rollbook.errors import UsageError
from rollbook.labs.catalog import builtin_texts


def theory(subject):
    return json.loads(json.dumps(Rollbook().theory(subject).to_dict(), allow_nan=False))


def chances(shown):
    return {key: Fraction(value) for key, value in shown["distribution"].items()}


@pytest.mark.parametrize(
    ("lab", "ways"),
    [
        ("sum", dict(zip(range(2, 13), [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1], strict=True))),
        ("fair-die", dict.fromkeys(range(1, 7), 1)),
        ("difference", dict(enumerate([6, 10, 8, 6, 4, 2]))),
        ("spinner", {"red": 3, "blue": 2, "green": 1}),
        ("chuck-a-luck", dict(enumerate([125, 75, 15, 1]))),
        ("coin", {"heads": 1, "tails": 1}),
        ("d6-d6", {gap: 6 - abs(gap) for gap in range(-5, 6)}),
        ("mean:2d2", {1: 1, 1.5: 2, 2: 1}),
    ],
)
def test_distributions(lab, ways):
    assert chances(theory(lab)) == {str(key): Fraction(each, sum(ways.values())) for key, each in ways.items()}


@pytest.mark.parametrize(
    ("lab", "table", "values"),
    [
        ("craps", "facts", {"win": "244/495", "house_edge": "7/495", "rolls_per_game": "557/165"}),
        ("difference", "groups", {"a": "2/3", "b": "1/3"}),
        ("product", "groups", {"even": "3/4"}),
        ("product", "distribution", {"6": "1/9", "12": "1/9"}),
        ("coins", "distribution", {"5": "63/256"}),
        ("until-six", "facts", {"mean": "6", "variance": "30", "likeliest": "1", "median": "4"}),
        ("until:coin=heads", "facts", {"mean": "2", "median": "1"}),
        ("chuck-a-luck", "facts", {"net": "-17/216"}),
    ],
)
def test_exact_values(lab, table, values):
    assert values.items() <= theory(lab)[table].items()


def test_there_are_eighteen_products():
    assert len(chances(theory("product"))) == 18


def test_the_last_wait_is_shown_as_open():
    *closed, (key, chance) = chances(theory("until-six")).items()
    assert closed[:2] == [("1", Fraction(1, 6)), ("2", Fraction(5, 36))]
    assert (key, chance) == (f"{len(closed) + 1} or more", Fraction(5, 6) ** len(closed))


def test_de_meres_bets():
    first, second = (chances(part)["win"] for part in theory("de-mere")["parts"])
    assert (first, second) == (Fraction(671, 1296), 1 - Fraction(35, 36) ** 24)
    assert (round(float(first), 5), round(float(second), 5)) == (0.51775, 0.49140)


def test_sample_means():
    parts = theory("sample-means")["parts"]
    assert [part["facts"]["mean"] for part in parts] == ["7/2"] * 4
    assert [part["deviation"] for part in parts] == pytest.approx([sqrt(35 / (12 * n)) for n in (1, 2, 5, 10)])
    assert (round(parts[2]["deviation"], 5), chances(parts[2])["3.4"]) == (0.76376, Fraction(780, 7776))


def test_decay():
    half_life = float(theory("decay")["facts"]["half_life"])
    assert (half_life, round(half_life, 5)) == (pytest.approx(log(2) / log(6 / 5)), 3.80178)


def test_the_horse_race():
    half = [0.000006, 0.001235, 0.016078, 0.073607, 0.201735]
    shown = theory("horse-race")
    assert [round(float(each), 6) for each in chances(shown).values()] == [*half, 0.414677, *half[::-1]]
    assert (list(shown["distribution"]), shown["facts"]) == ([str(horse) for horse in range(2, 13)], {})


def test_another_track_against_the_integral():
    def first(time):
        return stats.gamma.pdf(time, 4, scale=1 / 3) * stats.gamma.sf(time, 4, scale=[1 / 2, 1]).prod()

    red = chances(theory("race:spinner:red=3,blue=2,green=1to4"))["red"]
    assert float(red) == pytest.approx(integrate.quad(first, 0, 30)[0])


def test_the_duel_goes_round():
    first, second, third = map(chances, theory("dice-duel")["parts"])
    assert first["a"] == second["b"] == third["c"] == Fraction(5, 9)


@pytest.mark.parametrize("lab", builtin_texts())
def test_every_labs_chances_add_up(lab):
    shown = theory(lab)
    assert shown["lab"] == lab
    assert {sum(chances(part).values()) for part in shown.get("parts", [shown])} == {1}


def test_a_fraction_too_long_to_write_is_a_decimal():
    ways = np.polynomial.polynomial.polypow([0] + [1] * 6, 10)[22]
    win = 1 - (1 - ways / 6**10) ** 1000
    assert float(theory("until:10d6=22in1000")["distribution"]["win"]) == pytest.approx(win)


def test_mistyped_notation_is_not_taken_for_a_file():
    with pytest.raises(UsageError, match="Cannot use the dice"):
        theory("spinner:" + "red" * 200)
