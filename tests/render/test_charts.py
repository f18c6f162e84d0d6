import io
import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor

from rollbook.document import Band, Bars, Chart, Line, Mark, Markers
from rollbook.render import palette, scales
from rollbook.render.charts.frame import NARROW, Frame
from rollbook.render.charts.picture import png, svg, wide_and_narrow
from tests.render.samples import AWKWARD_NAMES, bar_chart, bar_heights


def test_charts_that_share_a_frame_each_show_their_own_values():
    first, second = bar_chart((2, 4, 2)), bar_chart((5, 1, 3))
    assert Frame.of(first) == Frame.of(second)
    assert bar_heights(svg(first)) == pytest.approx([2, 4, 2], abs=0.02)
    assert bar_heights(svg(second)) == pytest.approx([5, 1, 3], abs=0.02)


def test_stacked_and_negative_bars_have_their_own_heights():
    chart = Chart(["a", "b"], [Bars("Low", [-2, 3]), Bars("High", [0, 4], stacked=True)], "x", "y", "alt")
    assert bar_heights(svg(chart)) == pytest.approx([-2, 3], abs=0.02)
    assert scales.y_limits(chart)[1] >= 7


def test_a_picture_for_word_keeps_nothing_of_the_chart_before():
    def bar_pixels(values):
        pixels = np.asarray(Image.open(io.BytesIO(png(bar_chart(values)))))
        return (pixels == ImageColor.getrgb(palette.BARS[0].fill)).all(axis=2).sum()

    tall, short = bar_pixels((4, 4, 4)), bar_pixels((1, 1, 1))
    assert tall / short == pytest.approx(4, rel=0.1)


def test_names_stay_text():
    chart = Chart(AWKWARD_NAMES, [Bars("_$x^$ <i>", range(7)), Markers("", range(7))], "$x^$", "a & b", "alt")
    texts = {text.text for text in ElementTree.fromstring(svg(chart)).findall(".//{*}text")}
    assert texts >= {*AWKWARD_NAMES, "_$x^$ <i>", "a & b"}
    assert png(chart).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "chart",
    [
        Chart([1], [Line("One point", [1.0]), Band("Band", [0], [1])], "x", "y", "alt", x_log=True),
        Chart(["a"], [Bars("Nothing", [0])], "x", "y", "alt"),
        Chart([1, 2], [Markers("Gaps", [np.nan, np.nan])], "x", "y", "alt"),
    ],
)
def test_a_chart_with_almost_nothing_in_it_is_still_a_picture(chart):
    picture = svg(chart)
    assert ElementTree.fromstring(picture).tag.endswith("svg")
    assert not re.search(r"\b(nan|inf)\b", picture)


def test_the_axis_reaches_a_mark_beyond_the_data():
    low, high = Frame.of(Chart([1, 2, 3], [Bars("", [1, 2, 1]), Mark("Ours", 40)], "x", "y", "alt")).x_limits
    assert low < 1 < 40 < high


@given(st.lists(st.floats(-1e9, 1e9).map(lambda value: round(value, 6)), min_size=1, max_size=8))
def test_the_axis_holds_every_bar_and_zero(values):
    low, high = scales.y_limits(Chart(range(len(values)), [Bars("", values)], "x", "y", "alt"))
    assert low <= min(0, *values) <= max(0, *values) <= high
    assert low < high


def test_a_notebooks_style_neither_leaks_in_nor_is_changed():
    with mpl.rc_context({"text.color": "#123456", "text.usetex": True}):
        assert "#123456" not in svg(bar_chart(label="Styled"))
        assert mpl.rcParams["text.color"] == "#123456"


def test_threads_get_the_same_bytes_as_one_caller():
    charts = [bar_chart((1, 2, count)) for count in range(5)] * 4
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(svg, charts)) == list(map(svg, charts))


def test_bars_differ_in_greyscale():
    greys = sorted(ImageColor.getcolor(look.fill, "L") for look in palette.BARS)
    assert min(np.diff(greys)) > 35


def test_theory_is_wider_than_its_bar_and_its_range_lies_behind():
    def widths(look):
        at, path = [(at, path) for at, path in enumerate(paths) if look.stroke in path.get("style")][-1]
        xs = [float(x) for x in re.findall(r"[ML] (\S+)", path.get("d").split("M")[1].join("M "))]
        return at, max(xs) - min(xs)

    paths = ElementTree.fromstring(svg(bar_chart())).findall("{*}path")
    box, bar, level = map(widths, [palette.BOXES[0], palette.BARS[0], palette.LEVELS[0]])
    assert box[0] < bar[0] < level[0]
    assert min(box[1], level[1]) > 1.5 * bar[1]


@pytest.mark.parametrize("x", [("2", "3", "4"), ("A rather long name", "And another like it", "And a third as well")])
def test_squeezed_marks_lie_where_they_would_be_drawn(x):
    def points(paths):
        return np.array([point for path in paths for point in re.findall(r"[ML] (\S+) (\S+)", path.get("d"))], float)

    chart = bar_chart(x=x, label="A label that makes the legend wrap")
    wide, narrow = wide_and_narrow(chart)
    group = ElementTree.fromstring(narrow).findall("{*}g")[-1]
    across, _, _, _, right, down = map(float, group.get("transform")[7:-1].split())
    drawn = ElementTree.fromstring(svg(chart, NARROW)).findall("{*}path")[-len(group) :]
    assert points(group) * [across, 1] + [right, down] == pytest.approx(points(drawn), abs=0.15)
    assert wide == svg(chart)
