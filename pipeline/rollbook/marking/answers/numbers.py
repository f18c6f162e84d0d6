"""The numbers that a cell may stand for. Where it could be read in two ways, both are given."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Context
from fractions import Fraction
from math import log

from rollbook.marking.answers.formula import UnreadableError, evaluate, nearest
from rollbook.words import NUMBER_NAMES

ENOUGH_FIGURES = 3
LONGEST_TYPED = 200
FIRST_YEAR_OF_USE = 2020

_RATIO = re.compile(r"\s*([+-]?\d+)\s*/\s*(\d+)\s*", re.ASCII)
_SYMBOLS = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "*", "x": "*", "⁄": "/", "∕": "/", "÷": "/", "≈": "="})
_PHRASES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\b(about|around|roughly|still|approximately|approx\b\.?)|[~$£€'’]|\.+(?= ?%|$)", ""),
        (r"\btimes(?= *\d)", "*"),
        (r"\b((roll|way|outcome|pair|dollar|throw|game|race|spin|move|win)s?|times|toss(es)?|dic?e)\b", ""),
        (r"^ *(after|horse)\b|(?<=\d)(st|nd|rd|th)\b", ""),
        (r"√", "sqrt"),
        (r"\b(sqrt|ln|log) ?(\d[\d.,]*)", r"\1(\2)"),
        (r"\bper ?cent\b", "%"),
        (r"\b(out of|over|in)\b", "/"),
        (r"(?<=\d) (?=\d{3}(?![\d/]))", ""),  # 1 296
        (r"(?<![\d.,/])(\d+) +(\d+/\d+)", r"(\1+\2)"),  # 2 7/9
    ]
]
_NUMBER_WORDS = ("zero", *NUMBER_NAMES)
_NUMBER_WORD = re.compile(rf"(?<!-)\b({'|'.join(_NUMBER_WORDS)})\b(?!-)")
_TWO_FORMS = re.compile(r"(.+?)(?:\s+or\s+(.+)|\s*\(([^()]+)\)\s*)")


@dataclass(frozen=True)
class Reading:
    """`ratio` is the top and bottom of a plain fraction, which is exact and so never a rounding of something else."""

    value: Fraction
    ratio: tuple[int, int] | None = None


def from_float(number: float) -> tuple[Reading, ...]:
    """Without the noise in a float's last digits."""
    with suppress(ValueError, OverflowError):
        return (Reading(Fraction(number) if number == int(number) else Fraction(f"{number:.12g}")),)
    return ()


def from_date(day: date, number_format: str) -> tuple[Reading, ...]:
    """What was typed before a spreadsheet took it for a date, in either order of day and month.

    `6/36` becomes the first of June in '36, shown with no day. `1/6` becomes a day of the year in which it was typed.
    """
    shown = re.sub(r'\[.*?\]|".*?"', "", number_format.lower())
    this_era = FIRST_YEAR_OF_USE <= day.year <= date.today().year + 1
    ratios, decimals = [], []
    if day.day > 1 or "y" not in shown or ("d" in shown and this_era):
        smaller, larger = sorted([day.day, day.month])
        ratios += [(smaller, larger), (larger, smaller)] if smaller > 1 else [(1, larger)]  # nobody types 6/1
        decimals.append(Reading(Fraction(f"{day.day}.{day.month}")))  # 16.7 is a date in German
    if day.day == 1 and "y" in shown:
        ratios.append((day.month, day.year % 100 or 100))
    return (*(Reading(Fraction(*ratio), ratio) for ratio in ratios), *decimals)


def from_text(text: str) -> tuple[Reading, ...]:
    """In a line of working such as `6/36 = 0.17`, the end counts, unless it only rounds what came before."""
    if len(text) > LONGEST_TYPED:
        return ()
    steps = [step for step in _plain(text).split("=") if step.strip()]
    readings = _step(steps.pop()) if steps else ()
    while steps and _agree(earlier := _step(steps.pop()), readings):
        readings = earlier
    return readings


def plain_ratio(text: str) -> tuple[Reading, ...]:
    found = _RATIO.fullmatch(text) if len(text) <= LONGEST_TYPED else None
    if not found or not int(found[2]):
        return ()
    ratio = int(found[1]), int(found[2])
    return (Reading(Fraction(*ratio), ratio),)


def in_digits(text: str) -> str:
    """`six ways` as `6 ways`."""
    return _NUMBER_WORD.sub(lambda found: str(_NUMBER_WORDS.index(found[0])), text)


def last_place(value: Fraction) -> Fraction | None:
    """The place value of a decimal's last digit, such as 1/100. None if the decimal never ends."""
    twos = (value.denominator & -value.denominator).bit_length() - 1
    fives = round(log(value.denominator >> twos, 5))
    return Fraction(1, 10 ** max(twos, fives)) if value.denominator == 5**fives << twos else None


def to_enough_figures(value: Fraction) -> Fraction:
    return Fraction(Context(ENOUGH_FIGURES, ROUND_HALF_UP).divide(value.numerator, value.denominator))


def _plain(text: str) -> str:
    # Unicode's plain forms would turn 6² into 62, and 2½ into 21/2.
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+(?![⁰¹²³⁴⁵⁶⁷⁸⁹⁄/])", r"^\g<0>", re.sub("[¼-¾⅐-⅞]", r" \g<0>", text))
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    text = in_digits("".join(letter for letter in text if unicodedata.category(letter) != "Cf"))
    return re.sub(r"(?<!appro)x|[^\w\s]", lambda found: found[0].translate(_SYMBOLS), text)


def _step(text: str) -> tuple[Reading, ...]:
    if readings := _arithmetic(text):
        return readings
    forms = _TWO_FORMS.fullmatch(text)  # 1/6 (16.7%)
    if forms:
        first, second = _arithmetic(forms[1]), _arithmetic(forms[2] or forms[3])
        return first if _agree(first, second) else second if _agree(second, first) else ()
    return ()


def _arithmetic(text: str) -> tuple[Reading, ...]:
    for phrase, replacement in _PHRASES:
        text = phrase.sub(replacement, text.strip())
    readings: list[Reading] = []
    for thousands, point in (",.", ".,"):
        grouped = rf"(?<![\d.,])[1-9]\d{{0,2}}(\{thousands}\d{{3}})+(?![\d{thousands}])"
        bare = re.sub(grouped, lambda found: re.sub(r"\D", "", found[0]), text)
        if thousands not in bare:
            with suppress(UnreadableError):
                readings += plain_ratio(bare) or [Reading(evaluate(bare.replace(point, ".").upper()))]
    return tuple(dict.fromkeys(readings))


def _agree(exact: tuple[Reading, ...], rounded: tuple[Reading, ...]) -> bool:
    def rounds_to(value: Fraction, other: Reading) -> bool:
        place = None if other.ratio else last_place(other.value)
        if place == 1 and other.value == to_enough_figures(value):
            return True
        return other.value == (nearest(value, place) if place and place < 1 else value)

    return any(rounds_to(first.value, second) for first in exact for second in rounded)
