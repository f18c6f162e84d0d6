import runpy
from pathlib import Path

import pytest

from rollbook import Rollbook
from rollbook.labs.catalog import builtin_labs
from tests.marking.lab import ROOT

script = runpy.run_path(str(ROOT / "data/make_simulated_class.py"))


def test_from_hand_ins_to_a_gradebook():
    script["hand_ins"](Path("class"))
    with Rollbook("class.db") as book:
        book.create_class("Simulated", n=100, game="craps", roster="class/roster.csv")
        imported = book.import_files("class/hand-ins", classroom="Simulated")
        assert [(file.error, file.warnings) for file in imported.files] == [(None, ())] * 11
        assert [student.n for student in book.show_class("Simulated").students] == [100] * 10 + [60, 0]
        book.worksheet("Simulated")
        script["answers"](book, Path("reports"), Path("filled"))
        marks = book.check("filled")
    assert marks.failures == ()
    assert marks.warnings == ("No worksheet was marked for Lena Simulated.",)
    assert 70 < marks.table["percent"].min() < marks.table["percent"].max() == 100


@pytest.mark.parametrize("lab", builtin_labs())
def test_every_lab_goes_from_virtual_rolls_to_marks(lab):
    with Rollbook("class.db") as book:
        script["rolls"](book, lab, "8B", students=2)
        reports = book.report(classroom="8B", formats=["html"])
        sheets = book.worksheet("8B", formats=["xlsx"])
        script["answers"](book, Path("reports/worksheets"), Path("filled"))
        marks = book.check("filled")
    assert (reports.failures, sheets.failures, sheets.notes, marks.failures, marks.warnings) == ((),) * 5
    assert [path.stem for path in reports.paths] == [
        *("8B-index", "8B-class-report", "8B-class-report-no-names", "8B-packet"),
        *("Ada A Simulated", "Ben A Simulated"),
    ]
    named, nameless = (path.read_text(encoding="utf-8") for path in reports.paths[1:3])
    assert ("Ben A Simulated" in named, "Ben A" in nameless) == (True, False)
    assert list(marks.table["worksheet"]) == [builtin_labs()[lab].title] * 2
    assert marks.table["percent"].min() > 60
