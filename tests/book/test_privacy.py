from pathlib import Path

import openpyxl

from rollbook import Rollbook
from tests.book.files import some_totals, totals_of, write, write_totals


def traces(*words):
    content = b"".join(path.read_bytes() for path in Path().glob("rollbook.db*")).lower()
    return [word for word in words if word.encode() in content]


def two_students(book):
    rows = [f'"{name}",{total}\n' for name in ("Quixley, Zébulon", "Student B") for total in some_totals(name)]
    book.import_files(write("zebulon_quixley and b.csv", "Student,Total\n" + "".join(rows)), classroom="Year Xyzzy")


def test_an_erased_student_leaves_no_trace_while_the_database_is_still_open(sqlite_db):
    with Rollbook(sqlite_db) as book:
        two_students(book)
        book.delete(book.roll(student="Zebulon Quixley", classroom="Year Xyzzy").id)
        book.edit(book.roll(student="Zebulon Quixley", classroom="Year Xyzzy").id, student="Student B")
        assert traces("quixley", "bulon") == ["quixley", "bulon"]
        book.erase(classroom="Year Xyzzy", student="Zébulon Quixley")
        assert traces("quixley", "bulon") == []
        assert totals_of(book, 2) == some_totals("Student B")
        assert book.import_files(write_totals("b.csv", some_totals(0))).sessions[0].id == 5


def test_an_erased_class_takes_its_students_and_no_others(book):
    two_students(book)
    book.roll(student="Student B", classroom="8C")
    book.erase(classroom="Year Xyzzy")
    assert [(info.student, info.classroom) for info in book.list_sessions()] == [("Student B", "8C")]
    assert traces("quixley", "xyzzy") == []


def test_pseudonyms_hide_names_and_stay_the_same(book):
    two_students(book)
    text = book.export(classroom="Year Xyzzy", to="out.csv", pseudonyms=True).read_text(encoding="utf-8-sig")
    assert "quixley" not in text.lower()
    assert all(student.pseudonym in text for student in book.show_class("Year Xyzzy").students)


def test_a_name_is_erased_from_the_warnings_of_a_classmates_file(book):
    shared = openpyxl.Workbook()
    for row in [("Die 1", "Die 2"), (3, 4), (1, 2), (6, 5)]:
        shared.active.append(row)
        (shared["Quintessa"] if "Quintessa" in shared else shared.create_sheet("Quintessa")).append(row[::-1])
    shared["Quintessa"].sheet_state = "hidden"
    shared.save("Book1.xlsx")
    book.roll(classroom="7B", student="Quintessa")
    (session,) = book.import_files("Book1.xlsx", classroom="7B", student="Ben", dice="2d6").sessions
    assert "Quintessa" in book.show(session.id).warnings[0]
    book.erase(classroom="7B", student="Quintessa")
    (warning,) = book.show(session.id).warnings
    assert "it is hidden" in warning
    assert "Quintessa" not in warning
