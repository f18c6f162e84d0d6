"""Where a chart's values lie, and round limits for its axes. Round limits let many charts share one frame."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rollbook.document import Band, Bars, Chart, Mark

Floats = NDArray[np.float64]
MOST_STEPS = 6
MOST_SEPARATE_BARS = 24


def has_categories(chart: Chart) -> bool:
    return len(chart.x) > 0 and isinstance(chart.x[0], str)


def has_bars(chart: Chart) -> bool:
    return any(isinstance(series, Bars) for series in chart.series)


def is_histogram(chart: Chart) -> bool:
    """Whether its bars touch."""
    return not has_categories(chart) and len(chart.x) > MOST_SEPARATE_BARS


def positions(chart: Chart) -> Floats:
    return np.arange(len(chart.x), dtype=float) if has_categories(chart) else np.asarray(chart.x, dtype=float)


def spacing(x: Floats) -> float:
    return float((x[1:] - x[:-1]).min()) if len(x) > 1 else 1.0


def heights_of(bars: Bars) -> Floats:
    values = np.asarray(bars.values, dtype=float)
    return np.where(np.isnan(values), 0.0, values)


def is_counts(chart: Chart) -> bool:
    """Whether its bars are all whole numbers, so that halves on the axis would make no sense."""
    bars = [series for series in chart.series if isinstance(series, Bars)]
    return bool(bars) and not chart.y_percent and all(isinstance(value, int) for value in bars[0].values)


def y_limits(chart: Chart) -> tuple[float, float]:
    """From zero, unless that would leave most of the chart empty."""
    heights = np.concatenate([chart.y_range or [], *_heights(chart)])
    heights = heights[np.isfinite(heights)]
    if not heights.size:
        return 0.0, 1.0
    low, high = float(heights.min()), float(heights.max())
    if (low, high) == chart.y_range:
        return low, high
    low = 0.0 if 0 < low < high / 2 or low == high > 0 else low
    return _round_outward(low, high if chart.y_percent else high + (high - low) * 0.02)


def _round_outward(low: float, high: float) -> tuple[float, float]:
    if high <= low:
        return math.floor(low), math.floor(low) + 1
    power = 10.0 ** math.floor(math.log10((high - low) / MOST_STEPS))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power * MOST_STEPS >= high - low)
    return min(low, math.floor(low / step + 1e-9) * step), max(high, math.ceil(high / step - 1e-9) * step)


def _heights(chart: Chart) -> Iterator[Floats]:
    stack = np.zeros(len(chart.x))
    for series in chart.series:
        if isinstance(series, Bars):
            stack = heights_of(series) + (stack if series.stacked else 0)
            yield np.append(stack, 0.0)
        elif isinstance(series, Band):
            yield np.asarray(series.low, dtype=float)
            yield np.asarray(series.high, dtype=float)
        elif not isinstance(series, Mark):
            yield np.asarray(series.values, dtype=float)
