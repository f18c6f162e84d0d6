"""A chart as SVG or PNG: its data, drawn over a frame that is kept for the next chart."""

# matplotlib's renderers have no type annotations.
# mypy: disable-error-code="no-untyped-call"

import io
import threading
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from numpy.typing import NDArray
from PIL import Image

from rollbook.document import Chart, Markers
from rollbook.render import scales
from rollbook.render.charts.canvas import TEXT_SETTINGS, Canvas
from rollbook.render.charts.frame import NARROW, WIDE, Frame, draw_frame
from rollbook.render.charts.marks import draw_marks

PNG_DPI = 180
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_settings = threading.Lock()  # matplotlib's settings are global


def svg(chart: Chart, width: int = WIDE) -> str:
    frame, background = _svg_background(Frame.of(chart, width))
    return background + _svg_parts(frame, partial(draw_marks, chart, frame))[1] + "</svg>"


def wide_and_narrow(chart: Chart) -> tuple[str, str]:
    """The data are drawn once and squeezed into the narrow frame, which saves a twentieth of a class's time."""
    if not scales.has_bars(chart) and any(isinstance(series, Markers) for series in chart.series):
        return svg(chart), svg(chart, NARROW)  # squeezing would spoil their shapes
    wide, background = _svg_background(Frame.of(chart))
    narrow, narrow_background = _svg_background(replace(wide, width=NARROW))
    marks = _svg_parts(wide, partial(draw_marks, chart, wide))[1]
    across = narrow.plot_width / wide.plot_width
    down = (narrow.height - narrow.bottom) - (wide.height - wide.bottom)
    squeeze = f"matrix({across:.5f} 0 0 1 {narrow.left - wide.left * across:.2f} {down:.2f})"
    squeezed = marks.replace("<path ", '<path vector-effect="non-scaling-stroke" ')
    return f"{background}{marks}</svg>", f'{narrow_background}<g transform="{squeeze}">{squeezed}</g></svg>'


def png(chart: Chart) -> bytes:
    frame, background = _png_background(Frame.of(chart))
    pixels = _pixels(frame, background, partial(draw_marks, chart, frame))
    file = io.BytesIO()
    Image.fromarray(pixels).convert("RGB").save(file, "png", compress_level=3, dpi=(PNG_DPI, PNG_DPI))
    return file.getvalue()


# These hand back the first of the equal frames too, since it has its measurements worked out.


@lru_cache(maxsize=256)
def _svg_background(frame: Frame) -> tuple[Frame, str]:
    return frame, "".join(_svg_parts(frame, partial(_draw_frame, frame)))


@lru_cache(maxsize=16)
def _png_background(frame: Frame) -> tuple[Frame, NDArray[np.uint8]]:
    return frame, _pixels(frame, 255, partial(_draw_frame, frame))


def _draw_frame(frame: Frame, canvas: Canvas) -> None:
    with _settings, mpl.rc_context(TEXT_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        draw_frame(frame, canvas)


def _svg_parts(frame: Frame, draw: Callable[[Canvas], None]) -> tuple[str, str]:
    """The opening of a picture, and what was drawn in it."""
    file = io.StringIO()
    renderer = RendererSVG(frame.width, frame.height, file, metadata=NO_METADATA)
    start = file.tell()
    draw(Canvas(renderer, 72))
    renderer.finalize()
    text = file.getvalue()
    return text[text.index("<svg") : start], " ".join(text[start : text.rindex("</svg>")].split())


def _pixels(frame: Frame, background: NDArray[np.uint8] | int, draw: Callable[[Canvas], None]) -> NDArray[np.uint8]:
    renderer = RendererAgg(frame.width * PNG_DPI // 72, frame.height * PNG_DPI // 72, PNG_DPI)
    pixels = np.asarray(renderer.buffer_rgba())
    pixels[:] = background
    draw(Canvas(renderer, PNG_DPI))
    return pixels.copy()
