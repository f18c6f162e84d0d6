"""The figures' formulas, recalculated by LibreOffice."""

import io
from contextlib import closing

import openpyxl
import pytest

from rollbook.labs.file import parse_lab
from rollbook.render.formats import render
from rollbook.rolls import Roll, Rolls
from tests.programs import convert_with_libreoffice
from tests.report.cases import AWKWARD, CRAPS, LAB_COUNTS, TWO_DICE, report, tally, thrown

WIDE_GAME = parse_lab("""
name = "Ends"
dice = "d100"
groups.end = {totals = [1, 2, 50, 100], payout = 5}
groups.middle = {totals = "rest", payout = -1}
""")


def workbook(*arguments, **options):
    return render(report(*arguments, **options), "xlsx")


def formula_values(data, values):
    """The value of each cell of `data` that has a formula, as `values` holds it."""
    formulas, numbers = cells_in(io.BytesIO(data)), cells_in(values, data_only=True)
    return {place: numbers.get(place) for place, content in formulas.items() if str(content).startswith("=")}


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
    for name, data in books.items():
        # Saving with openpyxl drops the cached values, so LibreOffice must work each one out.
        openpyxl.load_workbook(io.BytesIO(data)).save(f"{name}.xlsx")
    edited, books["edited"] = with_a_changed_roll()
    edited.save("edited.xlsx")

    paths = convert_with_libreoffice([f"{name}.xlsx" for name in books], "xlsx", tmp_path / "recalculated")
    for (name, data), path in zip(books.items(), paths, strict=True):
        cached = formula_values(data, io.BytesIO(data))
        assert len(cached) > 40, name
        assert formula_values(data, path) == pytest.approx(cached, abs=1e-9), name
