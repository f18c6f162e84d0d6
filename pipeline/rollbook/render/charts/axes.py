"""A chart as an ordinary matplotlib figure, which a notebook's user can go on to change."""

import io
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rollbook.document import Band, Bars, Chart, Line, Mark, Markers, Series
from rollbook.render import scales
from rollbook.render.charts.frame import Frame
from rollbook.render.charts.marks import BAR_BEFORE_THEORY, THEORY
from rollbook.render.palette import Look, looks_of


class NotebookFigure(Figure):
    """Shows itself once in a notebook, and leaves pyplot's state alone."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def figure_of(chart: Chart) -> Figure:
    """For observation beside theory, which has at most one series of bars."""
    frame = Frame.of(chart)
    figure = NotebookFigure(figsize=(7.5, 4), layout="constrained")
    axes = figure.subplots()
    for series, look in zip(chart.series, looks_of(chart), strict=True):
        _draw(axes, chart, series, look)
    axes.set(xlabel=frame.x_label, ylabel=frame.y_label, xlim=frame.x_limits, ylim=frame.y_limits)
    axes.set_xticks(frame.x_ticks.values, frame.x_ticks.labels, rotation=60 if frame.x_ticks.slanted else 0)
    axes.set_yticks(frame.y_ticks.values, frame.y_ticks.labels)
    axes.set_title(chart.caption, fontsize="medium", wrap=True)
    axes.spines[["top", "right"]].set_visible(False)
    legend = figure.legend(loc="outside lower center", ncols=4, frameon=False)
    for text in [axes.title, axes.xaxis.label, *axes.get_xticklabels(), *legend.get_texts()]:
        text.set_parse_math(False)  # a teacher's "$1 or $2" is no formula
    return figure


def _draw(axes: Axes, chart: Chart, series: Series, look: Look) -> None:
    x, label = scales.positions(chart), series.label
    step, has_bars = scales.spacing(x), scales.has_bars(chart)
    filled: dict[str, Any] = {"facecolor": look.fill, "edgecolor": look.stroke, "linewidth": look.width, "label": label}
    lined: dict[str, Any] = {"color": look.stroke, "lw": look.width, "ls": "--" if look.dashed else "-", "label": label}
    match series:
        case Bars():
            axes.bar(x, scales.heights_of(series), step * BAR_BEFORE_THEORY, zorder=2, **filled)
        case Band() if has_bars:
            axes.bar(x, np.subtract(series.high, series.low), step * THEORY, series.low, zorder=1, **filled)
        case Band():
            axes.fill_between(x, series.low, series.high, **filled)
        case Markers() if has_bars:
            axes.hlines(series.values, x - step * THEORY / 2, x + step * THEORY / 2, zorder=3, **lined)
        case Markers():
            axes.scatter(x, series.values, 20, zorder=3, **filled)
        case Line():
            axes.plot(x, series.values, **lined)
        case Mark():
            axes.axvline(series.x, **lined)
