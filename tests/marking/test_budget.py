"""The work on one workbook is bounded. It is counted here, not timed."""

from fractions import Fraction

import pytest

from rollbook.marking.answers import workbook
from rollbook.marking.answers.formula import UnreadableError, evaluate
from rollbook.marking.answers.numbers import last_place
from rollbook.marking.answers.saved import Cell, Place, Saved


def column(number, value):
    return {Place("s", row, number): Cell(value, "", str(value).startswith("=")) for row in range(1, 501)}


def entries(cells, **answers):
    boxes = {Place("w", row, 1): Cell(each, "", each.startswith("=")) for row, each in enumerate(answers.values(), 1)}
    return workbook.entries_of(
        Saved(cells | boxes, {}, {f"rb_{name}": f"w!A{row}" for row, name in enumerate(answers, 1)})
    )


def test_sums_of_sums_are_left_to_the_teacher_and_the_rest_is_read(monkeypatch):
    looked, entry = [], workbook._Book.entry
    monkeypatch.setattr(workbook._Book, "entry", lambda book, place: looked.append(place) or entry(book, place))
    cells = column(1, "=SUM(B1:B500)") | column(2, "=SUM(C1:C500)") | column(3, "1/7")
    found = entries(cells, slow="=SUM(s!A1:A500)", typed="1/6", ratio="=5/36")
    assert found["slow"].readings == ()
    assert [found[name].readings[0].value for name in ("typed", "ratio")] == [Fraction(1, 6), Fraction(5, 36)]
    assert len(looked) <= workbook.BUDGET


def test_honest_work_is_well_within_it():
    found = entries(column(1, 2), **{f"sum{at}": f"=SUM(s!A1:A100)/{at}" for at in range(1, 131)})
    assert [float(each.readings[0].value) for each in found.values()] == pytest.approx(
        [200 / at for at in range(1, 131)]
    )


@pytest.mark.parametrize("function", ["SUM", "AVERAGE", "PRODUCT"])
def test_a_fraction_cannot_grow_inside_a_function(function):
    with pytest.raises(UnreadableError):
        evaluate(f"0*{function}(A1:A500)", lambda _: [Fraction(1, (2**4000) + at) for at in range(500)])


def test_the_last_place_of_a_decimal():
    for denominator in range(1, 700):
        places = next((places for places in range(12) if 10**places % denominator == 0), None)
        assert last_place(Fraction(1, denominator)) == (None if places is None else Fraction(1, 10**places))
    assert last_place(Fraction(3, 5**4000)) == Fraction(1, 10**4000)
