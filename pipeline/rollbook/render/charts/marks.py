"""The data of a chart. Each series is one matplotlib path."""

import numpy as np
from matplotlib.path import Path

from rollbook.document import Band, Bars, Chart, Line, Mark, Markers, Series
from rollbook.render import scales
from rollbook.render.charts.canvas import MARKER_RADIUS, Canvas
from rollbook.render.charts.frame import Frame
from rollbook.render.palette import Look, looks_of
from rollbook.render.scales import Floats

MOST_FULL_SIZE_MARKERS = 45
BAR, BAR_BEFORE_THEORY, THEORY = 0.76, 0.5, 0.9  # widths, as shares of the step from one x to the next


def draw_marks(chart: Chart, frame: Frame, canvas: Canvas) -> None:
    x = frame.across(scales.positions(chart))
    step = scales.spacing(x) if len(x) > 1 else frame.plot_width / 3
    bars = _bar_corners(chart, frame, x, step)
    reach = step * (1 if scales.is_histogram(chart) else THEORY) / 2
    for series, look in sorted(zip(chart.series, looks_of(chart), strict=True), key=_depth):
        match series:
            case Bars():
                canvas.polygons(bars[series], look)
            case Band() if bars:
                canvas.polygons(_boxes(x - reach, x + reach, frame.up(series.low), frame.up(series.high)), look)
            case Markers() if bars:
                level = frame.up(series.values)
                canvas.lines(_boxes(x - reach, x + reach, level, level)[:, 1:3], look)
            case Band():
                outline = [_points(x, frame.up(series.low)), _points(x, frame.up(series.high))[::-1]]
                canvas.path(Path(np.concatenate(outline)), look)
            case Line():
                canvas.path(Path(np.column_stack([x, frame.up(series.values)])), look)
            case Markers():
                radius = MARKER_RADIUS if len(x) <= MOST_FULL_SIZE_MARKERS else MARKER_RADIUS * 0.6
                canvas.markers(_points(x, frame.up(series.values)), look, radius)
            case Mark():
                canvas.lines([(float(frame.across(series.x)), y) for y in frame.up(frame.y_limits)], look)


def _depth(layer: tuple[Series, Look]) -> int:
    """Shaded bands lie at the back, and markers in front."""
    return [Band, Bars, Line, Mark, Markers].index(type(layer[0]))


def _bar_corners(chart: Chart, frame: Frame, x: Floats, step: float) -> dict[Bars, Floats]:
    all_bars = [series for series in chart.series if isinstance(series, Bars)]
    places = sum(not bars.stacked for bars in all_bars[1:]) + 1
    group = step * (1 if scales.is_histogram(chart) and places == 1 else BAR)
    if places == 1 and any(isinstance(series, Band | Markers) for series in chart.series):
        group = step * BAR_BEFORE_THEORY
    left, top, width = x - group / 2, np.zeros(len(x)), group / places
    corners = {}
    for index, bars in enumerate(all_bars):
        if index and not bars.stacked:
            left, top = left + width, np.zeros(len(x))
        bottom, top = top, top + scales.heights_of(bars)
        corners[bars] = _boxes(left, left + width, frame.up(bottom), frame.up(top))[top != bottom]
    return corners


def _boxes(left: Floats, right: Floats, foot: Floats, head: Floats) -> Floats:
    corners = np.array([[left, foot], [left, head], [right, head], [right, foot]]).transpose(2, 0, 1)
    return np.asarray(corners[np.isfinite(foot + head)])


def _points(x: Floats, y: Floats) -> Floats:
    return np.column_stack([x, y])[np.isfinite(y)]
