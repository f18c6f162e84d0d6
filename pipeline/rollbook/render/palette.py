"""Colours for every format. Series differ in lightness or in shape too, so that a chart reads in greyscale."""

from collections import Counter
from dataclasses import dataclass

from rollbook.document import Band, Bars, Chart, Line, Mark, Markers, Series
from rollbook.render.scales import has_bars

INK = "#1b1f24"
ACCENT = "#1f4e79"
MUTED = "#555d66"
RULE = "#c9cfd6"
TINT = "#eef3f8"
INPUT = "#fff8dc"
WHITE = "#ffffff"
RUST = "#a8431a"
SHADES = {1: "#c9dff5", 2: "#fbdcc0"}


@dataclass(frozen=True)
class Look:
    stroke: str
    fill: str | None = None
    width: float = 0.6
    dashed: bool = False
    marker: str | None = None  # "diamond", "circle" or "square"


BARS = [Look(ACCENT, "#9dc0e3"), Look("#6b2a10", RUST), Look(INK, WHITE), Look(INK, "#8a8f96")]
BARS_UNDER_LEVELS = [BARS[0], Look(ACCENT, "#5b6f84"), BARS[2]]
MARKERS = [
    Look(INK, INK, marker="diamond"),
    Look(RUST, WHITE, 1.3, marker="circle"),
    Look(ACCENT, "#9dc0e3", 1, marker="square"),
]
LINES = [Look(ACCENT, width=1.8), Look("#e08a4c", width=2.4), Look(INK, width=0.8)]
DASHED_LINES = [Look(INK, width=1.1, dashed=True), Look("#e08a4c", width=2, dashed=True), Look(ACCENT, dashed=True)]
BANDS = [Look("#b4bac1", "#e4e7ea", 0.5), Look("#8a8f96", "#c4c9cf", 0.5)]
# What bars are set against has a colour of its own and is wider than they are, so that it cannot pass for error bars.
LEVELS = [Look(RUST, width=2), Look(INK, width=1.2, dashed=True)]
BOXES = [Look("#e9b78c", "#fdebd9", 0.5), Look("#b4bac1", "#e4e7ea", 0.5)]
MARKS = [Look(RUST, width=2.2), Look(INK, width=1.2, dashed=True)]


def looks_of(chart: Chart) -> list[Look]:
    """Each series takes the next look of its kind."""
    used: Counter[int] = Counter()
    looks = []
    for choices in (_choices(series, chart) for series in chart.series):
        looks.append(choices[used[id(choices)] % len(choices)])
        used[id(choices)] += 1
    return looks


def _choices(series: Series, chart: Chart) -> list[Look]:
    with_bars = has_bars(chart)
    match series:
        case Bars():
            return BARS_UNDER_LEVELS if any(isinstance(each, Markers) for each in chart.series) else BARS
        case Markers():
            return LEVELS if with_bars else MARKERS
        case Line():
            return DASHED_LINES if series.dashed else LINES
        case Band():
            return BOXES if with_bars else BANDS
        case Mark():
            return MARKS
