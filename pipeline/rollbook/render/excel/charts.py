"""Native Excel charts. A series follows its table's column, or else numbers kept on a hidden sheet."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.chart import Chart as ExcelChart

from rollbook.document import Band, Bars, Chart, Line, Mark, Markers, Numbers, Series
from rollbook.render import scales
from rollbook.render.excel.references import References
from rollbook.render.excel.sheet import Sheet
from rollbook.render.palette import WHITE, Look, looks_of
from rollbook.render.values import printable, title_of

NUMBERS_SHEET = "Chart numbers"
MOST_COPIED_VALUES = 40
MOST_X_LABELS = 12
FONT = {"name": "Arial", "size": 9, "bold": False}
NO_LINE = {"none": True}
BAND, BAND_OVER_BARS = Look("#9aa2ab", width=1.25), Look("#e08a4c", width=1.25, dashed=True)

Options = dict[str, Any]
AXIS: Options = {"name_font": FONT, "num_font": FONT}


class Charts:
    def __init__(self, workbook: Workbook, references: References) -> None:
        self._workbook = workbook
        self._references = references
        self._sheet: Sheet | None = None
        self._next_row = 0
        self._unwritten: list[tuple[str, list[Any]]] = []

    def build(self, chart: Chart) -> ExcelChart:
        by_category = scales.has_categories(chart) or scales.has_bars(chart)
        stacked = any(isinstance(series, Bars) and series.stacked for series in chart.series)
        x = self._source("categories", chart.x_label, chart.x, chart.x_column)
        plots: dict[bool, ExcelChart] = {}  # the bars, and what is drawn over them
        labels = []
        pairs = zip(chart.series, looks_of(chart), strict=True)
        for series, look in sorted(pairs, key=lambda each: not isinstance(each[0], Bars)):
            is_bars = isinstance(series, Bars)
            if is_bars not in plots:
                bars = {"type": "column", "subtype": "stacked" if stacked else None}
                lines = {"type": "line" if by_category else "scatter"}
                plots[is_bars] = self._workbook.add_chart(bars if is_bars else lines)
            for label, options in self._series(chart, series, look):
                plots[is_bars].add_series(x | options | {"name": _as_text(_name(series))})
                labels.append(label)
        self._write_numbers(chart)
        whole, *over = plots.values()
        for plot in over:
            whole.combine(plot)
        whole.set_x_axis(_x_axis(chart, by_category))
        whole.set_y_axis(_y_axis(chart))
        whole.set_title({"none": True})
        whole.set_chartarea({"border": NO_LINE})
        whole.set_legend(_legend(labels))
        return whole

    def _series(self, chart: Chart, series: Series, look: Look) -> list[tuple[str, Options]]:
        """One of Excel's series for each, but two for a band. Each comes with its label in the legend."""
        if isinstance(series, Mark):
            return [(series.label, self._mark(chart, series, look))]
        if isinstance(series, Band):
            edge = _line(BAND_OVER_BARS if scales.has_bars(chart) else BAND)
            if _has_named_bars(chart):
                dash = Look(BAND_OVER_BARS.stroke, fill=BAND_OVER_BARS.stroke)
                edge = {"line": NO_LINE, "marker": {"type": "long_dash", "size": 14} | _paint(dash)}
            return [
                (series.label, edge | self._source("values", f"{series.label}: from", series.low, series.low_column)),
                ("", edge | self._source("values", f"{series.label}: to", series.high, series.high_column)),
            ]
        match series:
            case Bars():
                style = _paint(look) | {"gap": 0 if scales.is_histogram(chart) else 60}
            case Markers() if look.marker:
                style = {"line": NO_LINE, "marker": {"type": look.marker, "size": 6} | _paint(look)}
            case Markers() | Line():
                style = _line(look)
        return [(series.label, style | self._source("values", series.label, series.values, series.column))]

    def _mark(self, chart: Chart, mark: Mark, look: Look) -> Options:
        """Excel has no upright line, so this is a marker at the nearest x, with an error bar down to the axis."""
        x = scales.positions(chart)
        heights = np.full(len(x), np.nan)
        heights[np.abs(x - mark.x).argmin()] = scales.y_limits(chart)[1] * 0.95
        stem = {"color": look.stroke, "width": look.width}
        return self._source("values", mark.label, heights, None) | {
            "line": NO_LINE,
            "marker": {"type": "triangle", "size": 8, "fill": {"color": look.stroke}, "border": {"color": WHITE}},
            "y_error_bars": {"type": "percentage", "value": 100, "direction": "minus", "end_style": 0, "line": stem},
        }

    def _source(self, role: str, heading: str, values: Numbers | Sequence[str], column: str | None) -> Options:
        """Where the values are, and for a short series a copy, for previewers that read no cells."""
        listed = [
            value if isinstance(value, str) or math.isfinite(value) else "" for value in np.asarray(values).tolist()
        ]
        if column:
            area = self._references.area(column)
            cells = [area.sheet, area.first, area.column, area.last, area.column]
        else:
            at, first = len(self._unwritten), self._next_row + 2
            cells = [NUMBERS_SHEET, first, at, first + max(len(listed), 1) - 1, at]
            self._unwritten.append((heading, listed))
        return {role: cells, f"{role}_data": listed if len(listed) <= MOST_COPIED_VALUES else []}

    def _write_numbers(self, chart: Chart) -> None:
        if not self._unwritten:
            return
        if self._sheet is None:
            self._sheet = self._workbook.add_worksheet(NUMBERS_SHEET, Sheet)
            self._sheet.set_column(0, 9, 22)
            self._sheet.hide()
        sheet, first = self._sheet, self._next_row
        rows = [(title_of(chart),), *zip(*([heading, *values] for heading, values in self._unwritten), strict=True)]
        for row, values in enumerate(rows, first):
            sheet.add_row(row, [sheet.cell(row, column, value) for column, value in enumerate(values) if value != ""])
        sheet.set_extent(first + len(rows), len(self._unwritten))
        self._next_row += len(rows) + 1
        self._unwritten = []


def _name(series: Series) -> str:
    if isinstance(series, Mark) and series.label:
        place = f"{round(series.x, 2):g}" if abs(series.x) < 1000 else f"{series.x:,.0f}"
        return f"{series.label} ({place})"
    return series.label


def _as_text(label: str) -> str:
    """XlsxWriter reads a label such as `Sheet!A1` as a reference, but not with a full-width mark."""
    return printable(label).replace("!", "\N{FULLWIDTH EXCLAMATION MARK}")


def _line(look: Look) -> Options:
    line = {"color": look.stroke, "width": look.width, "dash_type": "dash" if look.dashed else "solid"}
    return {"line": line, "marker": {"type": "none"}}


def drawable(chart: Chart) -> Chart:
    """Excel cannot shade behind bars, so theory runs from bar to bar as lines.

    Named bars, such as Win and Lose, are no sequence for a line to follow. Each has its level as a bar beside it,
    and a dash at each end of its range.
    """
    if not _has_named_bars(chart):
        return chart
    series = [
        Bars(each.label, each.values, each.column) if isinstance(each, Markers) else each for each in chart.series
    ]
    return replace(chart, series=series)


def _has_named_bars(chart: Chart) -> bool:
    return scales.has_bars(chart) and all(str(name)[:1].isalpha() for name in chart.x)


def _paint(look: Look) -> Options:
    return {"fill": {"color": look.fill}, "border": {"color": look.stroke}}


def _x_axis(chart: Chart, by_category: bool) -> Options:
    x_axis = AXIS | {"name": _as_text(chart.x_label), "label_position": "low"}
    if not by_category and len(chart.x) > 1 and not any(isinstance(series, Markers) for series in chart.series):
        x_axis |= {"min": float(chart.x[0]), "max": float(chart.x[-1])}
    if chart.x_log and not by_category:
        x_axis["log_base"] = 10
    if by_category and not scales.has_categories(chart) and not chart.x_column:
        x_axis["num_format"] = "#,##0" if all(float(x).is_integer() for x in chart.x) else "#,##0.0"
        x_axis["interval_unit"] = math.ceil(len(chart.x) / MOST_X_LABELS)
    return x_axis


def _y_axis(chart: Chart) -> Options:
    y_axis = AXIS | {
        "name": _as_text(chart.y_label),
        "line": NO_LINE,
        "major_gridlines": {"visible": True, "line": {"color": "#dfe3e7"}},
        "num_format": "0%"
        if chart.y_percent and np.ptp(scales.y_limits(chart)) > 0.08
        else "0.0#%"
        if chart.y_percent
        else "General",
    }
    # The limits are left to Excel, so that a changed value is never cut off.
    if scales.is_counts(chart) and scales.y_limits(chart)[1] <= scales.MOST_STEPS:
        y_axis["major_unit"] = 1
    if chart.y_percent and scales.y_limits(chart) == (0, 1):
        y_axis["max"] = 1  # no share goes past it
    return y_axis


def _legend(labels: list[str]) -> Options:
    if len(labels) < 2 or not any(labels):
        return {"none": True}
    return {"position": "top", "font": FONT, "delete_series": [at for at, label in enumerate(labels) if not label]}
