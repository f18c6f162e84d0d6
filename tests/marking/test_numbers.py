from contextlib import suppress
from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook.marking import rounding
from rollbook.marking.answers.formula import UnreadableError, evaluate
from rollbook.marking.answers.numbers import from_date, from_float, from_text


def values(readings):
    return [reading.value for reading in readings]


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        ("1/6", ["6/36", " 1 / 6 ", "=6/36", "⅙", "1⁄6", "1 in 6", "6 out of 36", "1 ÷ 6", "1-5/6", "１/６", "'1/6"]),
        ("1/6", ["P(7) = 6/36 = 1/6", "1/6 ≈ 0.17", "1/6 (16.7%)", "0.167 or 1/6", "6 ways out of 36", "¹⁄₆"]),
        ("0.167", ["0.167", ".167", "0,167", "16.7%", "16,7 %", "16.7 per cent", "about 0.167", "0.167…", "~0.167."]),
        ("0.167", ["approx. 0.167", "1.67e-1", "1,67E-01", "1.67 × 10⁻¹", "1.67 x 10^-1"]),
        ("36", ["36", "6x6", "6 × 6 = 36", "6²", "36 ways", "6*6", "+36", "\u200b36", "six times six"]),
        ("1/6", ["one in six", "One out of six"]),
        ("1599/8", ["1599/8 (200)", "1599/8 = 200"]),
        ("4", ["4 throws", "throw 4", "4th", "after 4 throws", "4 dice", "Horse 4", "√16", "sqrt(16)", "log 10000"]),
        ("2/3", ["2 wins in 3 races", "still 2/3", "2 out of 3 tosses"]),
        ("12", ["6 × 6 = 12"]),
        ("-23", ["-23", "−$23", "$-23", "– 23", "-23 dollars", "7 - 30"]),
        ("-23/11", ["-2 1/11", "-23/11 ≈ -2.09"]),
        ("5/2", ["2½", "2 1/2", "2,5"]),
        ("1234.5", ["1,234.5", "1.234,5", "1 234,5"]),
    ],
)
def test_spellings_of_one_number(value, spellings):
    assert {text: values(from_text(text)) for text in spellings} == {text: [Fraction(value)] for text in spellings}


def test_a_comma_that_may_be_either_gives_both():
    assert values(from_text("1,296")) == [1296, Fraction("1.296")]


@pytest.mark.parametrize(
    "text",
    [
        *["", "=", "?", "dunno", "1/0", "1/6 or 1/5", "6(1/36)", "1:6", "6 36", "1,2,3", "1..2", "nan", "inf", "B3"],
        *["√-1", "ln 0", "ln(1)/ln(1)", "sqrt(9^999)", "a 6th", "throws"],
        *["9^9^9^9^9", "1e999999999", "(" * 150, ")", '"', "2^0.5", "__import__('os')", "1" * 5000, "0^-1", "{1}"],
    ],
)
def test_what_is_no_number_is_not_guessed(text):
    assert from_text(text) == ()


@pytest.mark.parametrize(
    ("day", "number_format", "ratios"),
    [
        (date(2025, 1, 6), "d-mmm", {(1, 6)}),
        (date(2025, 6, 1), "dd-mmm", {(1, 6)}),
        (date(2025, 11, 5), "yyyy-mm-dd", {(5, 11), (11, 5)}),
        (date(1936, 6, 1), "mmm-yy", {(6, 36)}),
        (date(2018, 1, 1), "[$-en-GB]mmm\\-yy", {(1, 18)}),
        (date(2036, 3, 1), "yyyy-mm-dd", {(3, 36)}),  # and not 1/3, which is the chance of making a 4
        (date(2025, 3, 1), "mmm-yy", {(3, 25)}),
    ],
)
def test_fractions_that_became_dates(day, number_format, ratios):
    assert {reading.ratio for reading in from_date(day, number_format)} - {None} == ratios


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1+2*3-4/8", "13/2"),
        ("-2^2", "4"),
        ("2^3^2", "64"),
        ("8/4/2", "1"),
        ("50%*3", "3/2"),
        ("ROUND(-5/2,0)", "-3"),
        ("round(1/6, 3)", "0.167"),
        ("ROUND(LN(2)/LN(6/5),5)", "3.80178"),
        ("ROUND(SQRT(35/12/5),5)+LOG(8,2)+LOG(100)", "5.76376"),
        ("SUM(A1:A3,4)", "7"),
        ("AVERAGE(A1:A3)", "3/2"),
        ("PRODUCT(A1:A3,3)+POWER(2,-1)+ABS(-1)+MAX(A1:A3)+MIN(A1:A3)", "21/2"),
    ],
)
def test_formulas_follow_a_spreadsheet(formula, value):
    assert evaluate(formula, lambda _: [Fraction(1), None, Fraction(2)]) == Fraction(value)


PIECES = [*"0123456789+-*/^%(),.=e $x²⁻½\"'{};![]#", "SUM(", "ROUND(", "POWER(", " in ", " or ", "A1", "999"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_any_text_gives_numbers_or_nothing(text):
    for reading in from_text(text):
        assert isinstance(reading.value, Fraction)
        assert rounding.chance(36).accepts(reading, reading.value)
    with suppress(UnreadableError):
        assert isinstance(evaluate(text), Fraction)


@pytest.mark.parametrize(
    ("scale", "right", "accepted", "refused"),
    [
        (rounding.chance(36), "1/6", "0.17 17% 0.167 0.166 16.6% 0.1666666667", "0.2 0.16 0.168 17/100 5/36 0 16.7"),
        (rounding.chance(36), "1/36", "0.03 0.028 0.0277 2.8%", "0 0.02 0.027 0.0279 3/100"),
        (rounding.chance(216), "27/216", "0.125 12.5%", "0.12 0.1"),
        (rounding.chance(216), "21/216", "0.097", "0.1"),
        (rounding.chance(1000), "166/1000", "0.166", "0.17 0.167 0.165"),
        (rounding.chance(2000), "333/2000", "0.1665 0.167", "0.166"),
        (rounding.chance(), "244/495", "0.49 0.493 49.29%", "0.5 1/2 0.48 243/495"),
        (rounding.chance(), "1001/10000", "0.1", "0.11"),
        (rounding.chance(), Fraction(25, 36) ** 100, "1.46e-16 1.5e-16", "0 1.46e-15 1.3e-16"),
        (rounding.TENTHS, "50/3", "16.7 16.67 50/3", "17 16 16.5 16.8"),
        (rounding.TENTHS, "12345/8", "1543.1 1543 1540 1.54E+3", "1500 1550 1541"),
        (rounding.TENTHS, "-9/4", "-2.3 -2.25", "2.3 -2 -2.2"),
        (rounding.TENTHS, "1/36", "0 0.03", "0.1"),
        (rounding.WHOLE, "1296", "1296 6^4", "1300 1295.9"),
    ],
)
def test_rounding(scale, right, accepted, refused):
    texts = f"{accepted} {refused}".split()
    passed = [text for text in texts if scale.accepts(from_text(text)[0], Fraction(right))]
    assert passed == accepted.split()


@pytest.mark.parametrize("out_of", [6, 20, 36, 60, 100, 216])
def test_no_rounding_of_a_neighbour_is_accepted(out_of):
    scale = rounding.chance(out_of)
    for ways in range(1, out_of):
        right = Fraction(ways, out_of)
        assert scale.accepts(from_float(ways / out_of)[0], right)
        assert scale.accepts(from_float(float(f"{ways / out_of + 1e-12:.3g}"))[0], right)
        for neighbour in (ways - 1, ways + 1):
            for places in range(1, 6):
                written = round(neighbour / out_of + 1e-12, places)
                # 0.1 is a poor rounding of 9/100, but it is exactly 10/100.
                typed_in_full = written == round(ways / out_of + 1e-12, places + 1)
                exact = Fraction(str(written)) == right or written == float(f"{ways / out_of:.3g}")
                assert typed_in_full or exact or not scale.accepts(from_float(written)[0], right)
