"""The part of a chart that holds no data: its size, axes and legend. Charts with equal frames share one drawing."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rollbook.document import Band, Chart, Line, Mark
from rollbook.render import scales
from rollbook.render.charts import ticks
from rollbook.render.charts.canvas import FONT_SIZE, Canvas
from rollbook.render.charts.ticks import LETTER, Ticks
from rollbook.render.columns import width_of
from rollbook.render.palette import MUTED, Look, looks_of
from rollbook.render.scales import Floats
from rollbook.render.values import printable

# In points.
WIDE, NARROW = 480, 270  # a narrow picture fills a phone, or half a page, with text of the same size
LOWEST_PLOT, RIGHT_MARGIN = 120, 14
LEGEND_ROW, SWATCH, KEY_GAP = 14, 20, 11
SLANT = 60  # degrees
GRID, AXIS = Look("#dfe3e7"), Look(MUTED, width=0.8)


@dataclass(frozen=True)
class Key:
    """One entry of the legend."""

    label: str
    look: Look
    upright: bool


@dataclass(frozen=True)
class Frame:
    x_label: str
    y_label: str
    x_limits: tuple[float, float]
    y_limits: tuple[float, float]
    categories: tuple[str, ...]
    whole_x: bool
    whole_y: bool
    x_log: bool
    y_percent: bool
    legend: tuple[Key, ...]
    width: int
    low: bool = False

    @classmethod
    def of(cls, chart: Chart, width: int = WIDE) -> "Frame":
        x = scales.positions(chart)
        legend = tuple(
            Key(printable(series.label), look, isinstance(series, Mark))
            for series, look in zip(chart.series, looks_of(chart), strict=True)
            if series.label and len(chart.series) > 1
        )
        return cls(
            printable(chart.x_label),
            printable(chart.y_label),
            chart.x_range or _x_limits(chart, x),
            scales.y_limits(chart),
            tuple(map(str, chart.x)) if scales.has_categories(chart) else (),
            bool(np.all(x == np.round(x))) and not chart.x_range,
            scales.is_counts(chart),
            chart.x_log,
            chart.y_percent,
            legend,
            width,
            chart.low,
        )

    @cached_property
    def x_ticks(self) -> Ticks:
        if self.categories:
            return ticks.for_categories(self.categories, self.plot_width)
        if self.x_log:
            return ticks.for_log_axis(*self.x_limits)
        return ticks.for_x_axis(*self.x_limits, self.plot_width, whole=self.whole_x)

    @cached_property
    def y_ticks(self) -> Ticks:
        return ticks.for_y_axis(*self.y_limits, whole=self.whole_y, percent=self.y_percent)

    @cached_property
    def left(self) -> float:
        return 25 + LETTER * max(2, *map(len, self.y_ticks.labels))

    @cached_property
    def bottom(self) -> float:
        return 31 + (LETTER * 0.85 * max(map(len, self.x_ticks.labels)) if self.x_ticks.slanted else 0)

    @property
    def plot_width(self) -> float:
        return self.width - self.left - RIGHT_MARGIN

    @property
    def plot_height(self) -> float:
        """Tall enough for the label of its axis."""
        return max(LOWEST_PLOT / 2 if self.low else LOWEST_PLOT, LETTER * 0.9 * len(self.y_label) - 16)

    @cached_property
    def legend_rows(self) -> list[list[Key]]:
        rows: list[list[Key]] = []
        room = 0.0
        for key in self.legend:
            width = SWATCH + FONT_SIZE * width_of(key.label) + KEY_GAP
            if width > room:
                rows.append([])
                room = self.width + KEY_GAP
            rows[-1].append(key)
            room -= width
        return rows

    @cached_property
    def height(self) -> int:
        return math.ceil(self.bottom + self.plot_height + 9 + LEGEND_ROW * len(self.legend_rows))

    def across(self, x: ArrayLike) -> Floats:
        """Where these values of x lie in the picture."""
        scale = np.log if self.x_log else np.asarray
        low, high = scale(self.x_limits)
        return np.asarray(self.left + (scale(x) - low) / (high - low) * self.plot_width)

    def up(self, y: ArrayLike) -> Floats:
        low, high = self.y_limits
        return np.asarray(self.bottom + (np.asarray(y, dtype=float) - low) / (high - low) * self.plot_height)


def _x_limits(chart: Chart, x: Floats) -> tuple[float, float]:
    if not x.size:
        return 0.0, 1.0
    low, high = float(x[0]), float(x[-1])
    continuous = all(isinstance(series, Line | Band | Mark) for series in chart.series) and low < high
    if chart.x_log:
        return (low, high) if continuous else (low / 1.3, high * 1.3)
    if not continuous:
        margin = max(scales.spacing(x) * 0.6, (high - low) * 0.015)
        low, high = low - margin, high + margin
    for mark in (series for series in chart.series if isinstance(series, Mark)):
        margin = (max(high, mark.x) - min(low, mark.x)) * 0.02
        low, high = mark.x - margin if mark.x < low else low, mark.x + margin if mark.x > high else high
    return low, high


def draw_frame(frame: Frame, canvas: Canvas) -> None:
    left, bottom, right = frame.left, frame.bottom, frame.left + frame.plot_width
    levels, places = frame.up(frame.y_ticks.values), frame.across(frame.x_ticks.values)
    canvas.lines([[(left, y), (right, y)] for y in levels], GRID)
    for y, label in zip(levels, frame.y_ticks.labels, strict=True):
        canvas.text(left - 5, y - 3.5, label, "right")
    baselines = [bottom, *([float(frame.up(0))] if frame.y_limits[0] < 0 < frame.y_limits[1] else [])]
    marks = [[(x, bottom), (x, bottom - 3.5)] for x in places]
    canvas.lines([*([(left, y), (right, y)] for y in baselines), *marks], AXIS)
    for x, label in zip(places, frame.x_ticks.labels, strict=True):
        if frame.x_ticks.slanted:
            canvas.text(x + 3, bottom - 8, label, "right", SLANT)
        else:
            canvas.text(x, bottom - 14, label, "center")
    canvas.text(min((left + right) / 2, frame.width - canvas.width_of(frame.x_label) / 2), 4, frame.x_label, "center")
    canvas.text(10, bottom + frame.plot_height / 2, frame.y_label, "center", 90)
    for row, keys in enumerate(frame.legend_rows):
        _draw_keys(keys, frame.width, frame.height - 7 - row * LEGEND_ROW, canvas)


def _draw_keys(keys: list[Key], room: float, y: float, canvas: Canvas) -> None:
    widths = [SWATCH + canvas.width_of(key.label) + KEY_GAP for key in keys]
    x = max(0, (room + KEY_GAP - sum(widths)) / 2)
    for key, width in zip(keys, widths, strict=True):
        if key.look.marker:
            canvas.markers([x + 11, y], key.look)
        elif key.upright:
            canvas.lines([(x + 11, y - 5), (x + 11, y + 5)], key.look)
        elif key.look.fill:
            canvas.polygons([[(x, y - 3.5), (x, y + 3.5), (x + 16, y + 3.5), (x + 16, y - 3.5)]], key.look)
        else:
            canvas.lines([(x, y), (x + 16, y)], key.look)
        canvas.text(x + SWATCH, y - 3.5, key.label, "left")
        x += width
