"""A document with every kind of block, about a made-up survey, since rendering knows nothing of dice."""

import base64
import re
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np

from rollbook.document import (
    Band,
    Bars,
    Cell,
    Chart,
    Column,
    DataColumn,
    DataTable,
    Document,
    Heading,
    Items,
    Line,
    Mark,
    Markers,
    Number,
    Paragraph,
    Percent,
    Prompt,
    Ratio,
    Row,
    Table,
    Working,
)
from rollbook.render import palette
from rollbook.render.formats import join_parts, packet_part
from rollbook.render.paper import A4

AWKWARD_NAMES = ["=1+1", "<b>", "../x", "$x^$", "CON", "李明", "Zoë O'Neil"]
MISSING = -1
MORNING = np.array([1, 2, 1, MISSING, 2, 1, 1, 2])
EVENING = np.array([1, 2, 2, MISSING, 1, 2, 1, 1])
CUPS = np.array([2, 4, 3, 4, 3, 3, 2, 3])


def tally():
    columns = [
        Column("Cups", "cups"),
        Column("Days", "days", "COUNTIF({log.cups},{cups})"),
        Column("Share", "share", "{days}/{n}"),
        Column("Per cent", "percent", "{share}"),
        Column("Guess", "guess"),
    ]
    rows = [
        Row([2, 2, Ratio(2, 8), Percent(0.25), Number(2.25)], "2"),
        Row([3, 4, Ratio(4, 8), Percent(0.5), Number(3.5)], "3"),
        Row([4, 2, Ratio(2, 8), Percent(0.25), Number(2.25)], "4"),
        Row(
            ["All", Cell(8, "SUM({tally.days})", "n"), Cell(Ratio(8, 8), "SUM({share@2:4})"), None, None], kind="total"
        ),
    ]
    return Table(columns, rows, "Days by cups of tea", "Figure 1", "tally", "A note.", follows_data=True)


def bar_chart(values=(2, 4, 2), label="Days", x=("2", "3", "4")):
    series = [
        Bars(label, values, "tally.days"),
        Markers("Guess", [2.25, 3.5, 2.25], "tally.guess"),
        Band("Usual range", [1, 2, 1], [4, 5, 4]),
    ]
    return Chart(x, series, "Cups", "Days", "Three cups is the most common.", "Days as bars", "Figure 2")


def log(morning=MORNING, evening=EVENING, cups=CUPS):
    columns = [
        DataColumn("Day", "day", np.arange(1, len(cups) + 1)),
        DataColumn("Morning", "morning", morning, missing=MISSING, limits=(1, 2)),
        DataColumn("Evening", "evening", evening, missing=MISSING, limits=(1, 2)),
        DataColumn("Cups", "cups", cups, "{morning}+{evening}"),
    ]
    return DataTable(columns, "log", "The log")


def survey():
    days = np.arange(1, 101)
    heights = np.exp(-(((np.arange(30) - 9) / 6) ** 2)) / 10
    early = np.arange(30) < 16
    running = [
        Band("Usual", 3 - 2 / days**0.5, 3 + 2 / days**0.5),
        Line("Mean", 3 + np.sin(days) / days**0.5),
        Line("Guess", np.full(100, 3), dashed=True),
    ]
    spread = [Bars("Nearer", heights * early), Bars("Further", heights * ~early, stacked=True), Mark("Ours", 15.7)]
    halves = Table(
        [Column("Kind"), Column("Which days"), Column("Days", "days"), Column("Cost")],
        [
            Row(["Few", "The days with two cups, which were mostly at the weekend", Cell(2, "{tally.days@2}"), None]),
            Row(["Many", "The rest", Cell(6, "SUM({tally.days@3:4})"), Number(Fraction(-23, 11), 2, unit="$")]),
            Row(["Both", None, 8, Fraction(244, 495)], kind="subtotal"),
        ],
        "Few and many",
    )
    blocks = [
        Paragraph("Three cups came up most. " * 12, "Result:", "key"),
        Heading("Method"),
        Paragraph("We counted the cups of tea that were drunk each morning and each evening. " * 6),
        Items(["Boil the water.", "Count the cups."], numbered=True),
        Items(["A kettle", "A pencil"]),
        Heading("Results"),
        tally(),
        bar_chart(),
        Heading("Sums", 2),
        Working(["2/8 + 4/8 = 6/8", "6/8 = 3/4"]),
        halves,
        Chart(days, running, "Day", "Mean", "The mean settles at 3.", "The running mean", "Figure 3"),
        Chart(np.arange(30) + 0.5, spread, "Distance", "Share", "Ours is in the tail.", "Luck", y_percent=True),
        Prompt("What would you change?", 3, "change"),
        Heading("Appendix", new_page=True),
        log(),
    ]
    return Document("Cups of tea", blocks, ["A. Student", "Class 8B"], "A. Student")


def packet(documents, format):
    return b"".join(join_parts((packet_part(each, format, None) for each in documents), "Packet", format, None, A4))


def pictures(page):
    """The SVG of each chart in a page."""
    return [base64.b64decode(data).decode() for data in re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', page)]


def bar_heights(svg):
    """The first series of bars, measured against the picture's own grid lines and their labels."""
    root = ElementTree.fromstring(svg)

    def ys(path):
        return [float(y) for y in re.findall(r"[ML] \S+ (\S+)", path.get("d"))]

    grid, *paths = root.findall("{*}path")
    labels = [text.text for text in root.findall("{*}text") if "anchor: end" in text.get("style")]
    levels = ys(grid)[::2]
    low, high = (float(labels[at].replace("−", "-").replace(",", "").rstrip("%")) for at in (0, len(levels) - 1))
    corners = ys([path for path in paths if palette.BARS[0].fill in path.get("style")][-1])
    scale = (high - low) / (levels[-1] - levels[0])
    return [(top - foot) * scale for foot, top in zip(corners[::4], corners[1::4], strict=True)]
