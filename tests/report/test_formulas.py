"""The figures' formulas, recalculated by LibreOffice."""

import io
import re
from contextlib import closing
from dataclasses import replace
from zipfile import ZipFile

import openpyxl
import pytest

from rollbook.analysis.session import analyze_session
from rollbook.labs.file import parse_lab
from rollbook.render.formats import render
from rollbook.rolls import Roll, Rolls
from tests.programs import convert_with_libreoffice
from tests.report.cases import AWKWARD, CRAPS, LAB_COUNTS, TWO_DICE, report, tally, thrown
from tests.report.labs import LABS, analyses_of, written_up

pytestmark = pytest.mark.slow

WIDE_GAME = parse_lab("""
name = "Ends"
dice = "d100"
groups.end = {totals = [1, 2, 50, 100], payout = 5}
groups.middle = {totals = "rest", payout = -1}
""")


def workbook(*arguments, **options):
    return render(report(*arguments, **options), "xlsx")


def without_values(data, path):
    """Save a workbook with its formulas' values left out, so that LibreOffice must work each one out.

    Its charts are left out too, since they are slow to open.
    """
    with ZipFile(io.BytesIO(data)) as book, ZipFile(path, "w") as bare:
        for name in book.namelist():
            bare.writestr(name, re.sub(rb"(?<=</f>)<v>[^<]*</v>|<drawing [^>]*>", b"", book.read(name)))


def cells_in(file, **options):
    with closing(openpyxl.load_workbook(file, read_only=True, **options)) as book:
        return {
            (sheet.title, cell.coordinate): cell.value
            for sheet in book
            for row in sheet
            for cell in row
            if cell.value is not None
        }


def with_a_changed_roll():
    """A workbook with one face edited by hand, and the one that Rollbook writes for the edited rolls."""
    faces = thrown("2d6", 30).faces.copy()
    edited = openpyxl.load_workbook(io.BytesIO(workbook(Rolls.from_faces(TWO_DICE, faces), CRAPS)))
    edited["Data"]["B2"] = faces[0, 0] = faces[0, 0] % 6 + 1
    return edited, workbook(Rolls.from_faces(TWO_DICE, faces), CRAPS)


def test_every_formula_gives_the_number_in_the_report(tmp_path):
    cases = ["lab", "chicago-short", "12d6ge5", "wide-tally"]
    books = {case: workbook(*AWKWARD[case]()) for case in cases}
    books["wide-game"] = workbook(thrown("d100", 60), WIDE_GAME)
    books["some-faces"] = workbook(Rolls.from_list(TWO_DICE, [Roll(7), Roll(5, (1, 4))]), class_rolls=tally(LAB_COUNTS))
    books["basic"] = workbook(thrown("2d6", 30), CRAPS, level="basic")
    books["advanced"] = workbook(*AWKWARD["lab"](), level="advanced")
    books["one-die"] = workbook(thrown("d8", 30), level="advanced")
    books["kept"] = workbook(thrown("3dFkl2+3d4kh2-1", 20))
    check_against_libreoffice(books, {"edited": with_a_changed_roll()}, tmp_path, fewest=40)


def with_a_changed_entry(name, place, entry, total, sheet="Data"):
    """The same for a lab's first trial, or a decay's last. `total` is how Rollbook holds `entry`."""
    first, *others = analyses = analyses_of(name)
    edited = openpyxl.load_workbook(io.BytesIO(render(written_up(analyses), "xlsx")))
    totals = first.session.rolls.totals.copy()
    edited[sheet][place], totals[int(place[1:]) - 2] = entry, total
    session = replace(first.session, rolls=Rolls.from_totals(first.session.dice, totals))
    return edited, render(written_up([analyze_session(session, first.lab), *others]), "xlsx")


def test_the_labs_formulas(tmp_path):
    names = ["prize-wheel", "chuck-a-luck", "mean:8d6", "dice-duel", "sample-means", "two-waits", "until:d100=1"]
    books = {re.sub(r"\W", "", name): render(written_up(analyses_of(name)), "xlsx") for name in names}
    books["races"] = render(written_up(analyses_of("horse-race", 20), "advanced"), "xlsx")
    for name in ("until-six", "spinner", "sample-means"):
        tallied = [replace(each.session, rolls=as_tally(each.session.rolls)) for each in analyses_of(name)]
        books[f"{name}-tally"] = render(written_up([analyze_session(each, LABS[name]) for each in tallied]), "xlsx")
    edits = {
        "spinner": with_a_changed_entry("spinner", "B2", "Green", 3),
        "wait": with_a_changed_entry("until-six", "B2", 14, 14),
        "decay": with_a_changed_entry("decay", "B16", 1, 1),
        "bets": with_a_changed_entry("de-mere", "B2", "Win", 1, "Part 1"),
    }
    check_against_libreoffice(books, edits, tmp_path, fewest=15)


def as_tally(rolls):
    return Rolls.from_tally(rolls.dice, rolls.counts)


def check_against_libreoffice(books, edits, tmp_path, fewest):
    for name, data in books.items():
        without_values(data, f"{name}.xlsx")
    for name, (edited, rewritten) in edits.items():
        books[name] = rewritten
        edited.save(f"{name}.xlsx")

    paths = convert_with_libreoffice([f"{name}.xlsx" for name in books], "xlsx", tmp_path / "recalculated")
    for (name, data), path in zip(books.items(), paths, strict=True):
        places = [place for place, content in cells_in(io.BytesIO(data)).items() if str(content).startswith("=")]
        cached, worked_out = (
            {place: values.get(place) for place in places}
            for values in (cells_in(io.BytesIO(data), data_only=True), cells_in(path, data_only=True))
        )
        assert len(places) > fewest, name
        assert worked_out == pytest.approx(cached, abs=1e-9), name
