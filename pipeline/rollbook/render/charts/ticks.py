"""Which places on an axis get a label, and what it says."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.ticker import MaxNLocator

from rollbook.render.scales import MOST_STEPS
from rollbook.render.values import MINUS, printable

LETTER = 5.4  # points; the width of an average letter
LONGEST_LABEL = 18  # unless there is room for more
MOST_SLANTED_LABELS = 32
MOST_NUMBERED_ONE_BY_ONE = 22


@dataclass(frozen=True)
class Ticks:
    values: Sequence[float]
    labels: Sequence[str]
    slanted: bool = False


def for_y_axis(low: float, high: float, *, whole: bool, percent: bool) -> Ticks:
    values = _round_numbers(low, high, MOST_STEPS + 1, whole)
    return Ticks(values, [_text(value * 100) + "%" if percent else _text(value) for value in values])


def for_x_axis(low: float, high: float, width: float, *, whole: bool) -> Ticks:
    fitting = int(width / (LETTER * (len(_text(round(high))) + 1.5)))
    fitting += whole and high - low <= fitting + 1  # every whole number, if it is a near thing
    steps = min(fitting, MOST_NUMBERED_ONE_BY_ONE if whole and high - low < MOST_NUMBERED_ONE_BY_ONE else 7)
    values = _round_numbers(low, high, steps, whole)
    return Ticks(values, list(map(_text, values)))


def for_log_axis(low: float, high: float) -> Ticks:
    steps = (1, 2, 5) if high < 100 * low else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = [step * 10.0**power for power in powers for step in steps if low <= step * 10.0**power <= high]
    return Ticks(values or [low, high], list(map(_text, values or [low, high])))


def for_categories(categories: Sequence[str], width: float) -> Ticks:
    """Every name, slanted if need be. Labels that are numbers, or too many, are thinned out instead."""
    longest = max(LONGEST_LABEL, int(width / (LETTER * len(categories))) - 2)
    labels = [printable(name if len(name) <= longest else name[: longest - 1] + "…") for name in categories]
    fitting = max(1, int(width / (LETTER * (max(map(len, labels)) + 1))))
    slanted = len(labels) > fitting and any(letter.isalpha() for letter in "".join(labels[1:-1] or labels))
    every = math.ceil(len(labels) / (MOST_SLANTED_LABELS if slanted else fitting))
    first = (len(labels) - 1) % every  # the highest face is the one that people look for
    return Ticks(range(first, len(labels), every), labels[first::every], slanted)


def _round_numbers(low: float, high: float, steps: int, whole: bool) -> list[float]:
    locator = MaxNLocator(steps, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1)
    slack = (high - low) * 1e-9
    return [float(value) for value in locator.tick_values(low, high) if low - slack <= value <= high + slack] or [low]


def _text(value: float) -> str:
    return f"{round(value, 10) + 0.0:,.12g}".replace("-", MINUS)
