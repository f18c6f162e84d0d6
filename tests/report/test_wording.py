import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollbook.dice import Dice
from rollbook.report import arithmetic, wording
from rollbook.report.dice_words import describe_dice, describe_total

chances = st.floats(1e-300, 1)


@pytest.mark.parametrize(
    ("p", "is_bound", "text"),
    [
        (0.10722, False, "p = 0.107"),
        (1e-300, False, "p < 0.001"),
        (0.0021, True, "p ≤ 0.003"),
        (0.05, False, "p = 0.050"),
        (0.05002, False, "p = 0.0501"),
        (0.9999, False, "p > 0.999"),
    ],
)
def test_p_values(p, is_bound, text):
    assert wording.p_equals(p, is_bound) == text


@given(chances)
def test_a_p_value_is_never_zero_and_stays_on_its_side_of_the_line(p):
    number = float(wording.p_value(p).lstrip("<> "))
    assert number > 0
    assert (number <= 0.05) == (p <= 0.05)


@pytest.mark.parametrize(
    ("p", "is_bound", "text"),
    [
        (0.10722, False, "in about 1 of every 9 experiments"),
        (0.62, False, "in about 6 of every 10 experiments"),
        (1 / 3, False, "in about 1 of every 3 experiments"),
        (0.75, False, "in about 3 of every 4 experiments"),
        (1 / 385_000, True, "in at most 1 of every 100,000 experiments"),
        (0.0505, False, "in about 1 of every 19 experiments"),
        (0.000123, False, "in about 1 of every 8,100 experiments"),
        (1 / 1999, True, "in at most 1 of every 1,900 experiments"),
        (1e-9, False, "in fewer than 1 of every million experiments"),
        (1.0, False, "in almost every experiment"),
    ],
)
def test_how_often(p, is_bound, text):
    assert wording.how_often(p, is_bound) == text


@given(st.floats(1e-6, 0.94))
def test_one_in_is_close_to_the_chance(p):
    some, of = (int(number.replace(",", "")) for number in re.findall(r"[\d,]+", wording.one_in(p)))
    assert some / of == pytest.approx(p, rel=0.17)


@given(st.fractions(0, 1, max_denominator=10**12))
def test_only_the_impossible_is_0_per_cent_and_only_the_certain_100(share):
    text = wording.percent(share)
    if text[0] not in "<>":
        assert (float(text[:-1]) in (0, 100)) == (share in (0, 1))
        assert float(text[:-1]) == pytest.approx(100 * float(share), abs=0.0501)


@given(st.floats(1e-6, 1))
def test_a_limit_is_rounded_up(share):
    assert 100 * share - 1e-8 <= float(wording.points_at_most(share)) <= 111 * share


def test_lists():
    assert wording.listed([7]) == "7"
    assert wording.listed([2, 3, 12], "or") == "2, 3 or 12"
    assert wording.listed(range(20)).endswith("8, 9 and 10 more")
    assert wording.spans([9, -4, -3, -2, -1, 5, 6]) == "−4 to −1, 5, 6 and 9"


def test_amounts():
    assert [wording.counted(n, "roll") for n in (0, 1, 1000)] == ["0 rolls", "1 roll", "1,000 rolls"]
    amounts = [Fraction(7), Fraction(-23, 11), Fraction(1, 500)]
    assert list(map(wording.money, amounts)) == ["$7", "−$2.09", "$0.002"]
    assert wording.significant(Fraction(25, 36) ** 100) == "1.46 × 10⁻¹⁶"
    assert wording.significant(Fraction(1, 10**400)) == "1.00 × 10⁻⁴⁰⁰"
    assert wording.roughly(1677) == "1,700"


def test_working_tells_equal_from_nearly_equal():
    assert arithmetic.exactly(Fraction(35, 6)) == "= 35/6 ≈ 5.83"
    assert arithmetic.exactly(Fraction(7, 10), 2, "$") == "= 7/10 = $0.70"
    assert arithmetic.as_percent(Fraction(1, 8)) == "= 12.5%"
    assert arithmetic.as_percent(Fraction(2, 9)) == "≈ 22.2%"
    assert [arithmetic.reduced(8, 36), arithmetic.reduced(5, 36)] == ["8/36 = 2/9", "5/36"]
    assert arithmetic.addition([1, -2, 3]) == "1 − 2 + 3"


@pytest.mark.parametrize(
    ("notation", "dice", "word", "total"),
    [
        ("2d6", "two six-sided dice", "sum", "the faces added up"),
        ("d20", "one 20-sided die", "face", "the face that comes up"),
        ("d6+d8-1", "one six-sided die and one eight-sided die", "total", "the faces added up, minus 1"),
        ("4d6kh3", "four six-sided dice", "total", "the highest three faces added up"),
        ("20d20kl1", "20 dice with 20 sides each", "total", "the lowest face"),
        ("12d6ge5", "12 six-sided dice", "total", "the number of dice that show 5 or more"),
        ("d:1,2,2", "one three-sided die (marked 1, 2 and 2)", "face", "the face that comes up"),
    ],
)
def test_dice_in_words(notation, dice, word, total):
    parsed = Dice.parse(notation)
    assert (describe_dice(parsed), parsed.word, describe_total(parsed)) == (dice, word, total)


@pytest.mark.parametrize(
    ("needed", "made", "text"),
    [(148, 50, "about 100 more than"), (978, 1, "far more than"), (1704, 1700, "only a few more than")],
)
def test_the_rolls_still_needed_agree_with_the_rounded_number(needed, made, text):
    assert wording.how_many_more(needed, made) == text
