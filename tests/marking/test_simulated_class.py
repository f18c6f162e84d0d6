import runpy
from pathlib import Path

from rollbook import Rollbook
from tests.marking.lab import ROOT

script = runpy.run_path(str(ROOT / "data/make_simulated_class.py"))


def test_from_hand_ins_to_a_gradebook():
    script["hand_ins"](Path("class"))
    with Rollbook("class.db") as book:
        book.create_class("Simulated", n=100, game="craps", roster="class/roster.csv")
        imported = book.import_files("class/hand-ins", classroom="Simulated")
        assert [(file.error, file.warnings) for file in imported.files] == [(None, ())] * 11
        assert [student.n for student in book.show_class("Simulated").students] == [100] * 10 + [60, 0]
        book.worksheet("Simulated", formats=["xlsx"])
        script["answers"](book, Path("reports"), Path("filled"))
        marks = book.check("filled")
    assert marks.failures == ()
    assert marks.warnings == ("No worksheet was marked for Lena Simulated.",)
    assert 70 < marks.table["percent"].min() < marks.table["percent"].max() == 100


def test_a_class_with_virtual_rolls_has_each_part_of_its_lab():
    with Rollbook("class.db") as book:
        script["rolls"](book, "de-mere", "8B", students=2)
        assert [list(student.parts.values()) for student in book.show_class("8B").students] == [[20, 20]] * 2
