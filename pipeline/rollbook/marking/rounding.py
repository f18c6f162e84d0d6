"""When a written number counts as equal to the right one."""

from dataclasses import dataclass
from fractions import Fraction
from math import trunc

from rollbook.marking.answers.formula import nearest
from rollbook.marking.answers.numbers import ENOUGH_FIGURES, Reading, last_place, to_enough_figures

_NOISE = Fraction(1, 10**9)  # what a spreadsheet's arithmetic may be off by
_HUNDREDTH = Fraction(1, 100)


@dataclass(frozen=True)
class Scale:
    """How exact an answer must be.

    Three significant figures always do. So does rounding to `step`, unless the answer goes in parts of `1/out_of`
    and the next part up or down would round to the same. With no `step`, the answer must be exact.
    """

    step: Fraction | None = None
    out_of: int | None = None
    is_chance: bool = False
    may_round_to_zero: bool = False

    def accepts(self, reading: Reading, right: Fraction) -> bool:
        value = reading.value
        if value == right or reading.ratio or self.step is None:
            return value == right
        if abs(value - right) <= _NOISE * (abs(right) or 1):
            return True
        if value == to_enough_figures(right) and abs(right) >= 10**ENOUGH_FIGURES:  # 1,540 for 1,543.1
            return True
        place = last_place(value)
        if place is None or not (value or self.may_round_to_zero):
            return False
        if _has_enough_figures(right, place) and trunc(right / place) * place == value:  # 0.166 for 1/6
            return nearest(right, place) == value or not self._fits_a_neighbour(value, place, right)
        # A spreadsheet drops zeros from the end, so 0.1 may have been typed as 0.10 or 0.100.
        return any(
            _has_enough_figures(right, unit) or (unit <= self.step and not self._fits_a_neighbour(value, unit, right))
            for unit in (place, place / 10, place / 100)
            if nearest(right, unit) == value
        )

    def _fits_a_neighbour(self, value: Fraction, unit: Fraction, right: Fraction) -> bool:
        parts = [Fraction(side, self.out_of) for side in (-1, 1)] if self.out_of else []
        return any(nearest(right + part, unit) == value for part in parts)


WHOLE = Scale()
TENTHS = Scale(Fraction(1, 10), may_round_to_zero=True)
TENTHS_OR_CLOSER = Scale(Fraction(1, 10))  # a key gives it to three figures
UNITS = Scale(Fraction(1), may_round_to_zero=True)
TWO_PLACES = Scale(_HUNDREDTH, may_round_to_zero=True)


def chance(out_of: int | None = None) -> Scale:
    return Scale(_HUNDREDTH, out_of, is_chance=True)


def hundredths(out_of: int | None = None) -> Scale:
    return Scale(_HUNDREDTH, out_of)


def is_rough(reading: Reading, right: Fraction) -> bool:
    """Whether this is the right number, rounded up or down by however much."""
    place = None if reading.ratio else last_place(reading.value)
    if place is None:
        return False
    return nearest(right, place) == reading.value if place == 1 else abs(reading.value - right) < place


def _has_enough_figures(value: Fraction, place: Fraction) -> bool:
    return abs(value / place) >= int(10 ** (ENOUGH_FIGURES - 1))
