"""Folders and zips, and what must not stop the rest of one."""

import os
import shutil
import tempfile
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest

from rollbook import DataError, Rollbook
from rollbook.classes.hand_ins import hand_ins
from rollbook.ingest import folder
from tests.book.files import some_totals, totals_of, write, write_totals
from tests.ingest.spreadsheet.sheets import write as write_sheet

LOG = "Total\n7\n12\n2\n"


def zipped(files, name="in.zip"):
    with zipfile.ZipFile(name, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return Path(name)


def tried(book, *paths):
    result = book.import_files(*paths, classroom="7B", on_error=lambda error: None)
    return [session.student for session in result.sessions], [str(file.error) for file in result.failed]


@pytest.fixture
def book(sqlite_db):
    with Rollbook(sqlite_db) as opened:
        yield opened


def test_a_folder_lists_its_logs_and_names_what_else_was_handed_in():
    wanted = ["ann.CSV", "Bob.xlsx", "cy.numbers", "late/dev.ods"]
    for name in [*wanted, "~$Bob.xlsx", ".~lock.ann.csv#", "__MACOSX/ann.csv", ".old/eve.csv", "photo.jpg", "fay.zip"]:
        write(f"in/{name}", "")
    for path in ("in", shutil.make_archive("packed", "zip", "in")):
        said = []
        assert [each.source for each in hand_ins([path, path], notify=said.append)] == wanted
        assert said[0] == "Not spreadsheets, so not read: fay.zip, photo.jpg."


@pytest.mark.parametrize("with_its_folder", [False, True])
def test_a_zip_reads_as_its_folder_does_and_leaves_nothing_behind(book, with_its_folder, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(Path("scratch").resolve()))
    Path("scratch").mkdir()
    for name in ("Ann Lee", "Zoë Ray"):
        write_totals(f"in/{name}/Book1.csv", some_totals(name))
    packed = shutil.make_archive("in", "zip", *([".", "in"] if with_its_folder else ["in"]))
    sessions = book.import_files(packed, classroom="7B").sessions
    assert [(each.student, each.source, totals_of(book, each.id)) for each in sessions] == [
        (name, f"{name}/Book1.csv", some_totals(name)) for name in ("Ann Lee", "Zoë Ray")
    ]
    assert [file.sessions[0].status for file in book.import_files("in", classroom="7B").files] == ["unchanged"] * 2
    assert not list(Path("scratch").iterdir())


def test_names_in_a_zip_are_never_paths(book, tmp_path):
    zipped({"../../Ann.csv": LOG, "/etc/Ben.csv": LOG, "Cy\\log.csv": LOG, "Di/" + "é" * 400 + ".csv": LOG})
    assert tried(book, "in.zip") == (["Ann", "Cy", "Di", "etc"], [])
    assert not list(tmp_path.rglob("*.csv"))


@pytest.mark.parametrize(("stand_in", "encoding"), [("Zo__", "utf-8"), ("Zo_", "cp437")])
def test_a_zip_that_does_not_say_how_its_names_are_spelt(book, stand_in, encoding):
    path = zipped({f"{stand_in}.csv": LOG})
    path.write_bytes(path.read_bytes().replace(stand_in.encode(), "Zoë".encode(encoding)))
    assert tried(book, path) == (["Zoë"], [])


def test_one_files_fault_is_told_by_its_place_in_the_zip(book):
    path = zipped({"Ann/Book1.csv": LOG, "Ben/Book1.csv": "Total\n5\n6\n", "Cy/Book1.csv": ""})
    path.write_bytes(path.read_bytes().replace(b"5\n6", b"5\n7"))
    students, (damaged, empty) = tried(book, path)
    assert students == ["Ann"]
    assert damaged.startswith(f"{Path('in.zip/Ben/Book1.csv')}: This file cannot be taken out")
    assert empty.startswith("Cy/Book1.csv: This file is empty")


def test_a_zip_that_cannot_be_read_stops_no_other_file(book):
    write("cut.zip", "PK")
    students, errors = tried(book, "cut.zip", "gone.zip", write("Ann.csv", LOG))
    assert students == ["Ann"]
    assert ["damaged" in errors[0], "no such file" in errors[1]] == [True, True]


@pytest.mark.parametrize(("limit", "fits"), [("MOST_ZIP_ENTRIES", 3), ("MOST_UNZIPPED_BYTES", 2 * len(LOG))])
def test_a_zips_limits(book, monkeypatch, limit, fits):
    zipped({"Ann.csv": LOG, "Ben.csv": LOG, "photo.jpg": "x" * 1000})
    monkeypatch.setattr(folder, limit, fits - 1)
    with pytest.raises(DataError, match=r"more than .* Unzip it"):
        book.import_files("in.zip", classroom="7B")
    assert book.list_classes() == []
    monkeypatch.setattr(folder, limit, fits)
    assert tried(book, "in.zip") == (["Ann", "Ben"], [])


def test_a_workbook_called_zip_is_still_a_workbook(book):
    path = write_sheet([["Total"], [7], [12], [2]], "log.xlsx").rename("log.zip")
    assert [session.n for session in book.import_files(path).sessions] == [3]


def test_an_overlong_path_stops_no_other_file(book):
    write("in/Ann.csv", LOG)
    with chdir("in"):
        for _ in range(18):
            Path("x" * 240).mkdir()
            os.chdir("x" * 240)
        write("Ben.csv", LOG)
    students, errors = tried(book, "in", "y" * 300 + ".csv")
    assert students == ["Ann"]
    assert ["shorten it" in error and len(error) < 400 for error in errors] == [True, True]


@pytest.mark.parametrize(
    "parts",
    [
        ("Mean of 1 die", "Mean of 10 dice"),
        ("A 6 in 4 rolls", "second bet"),
        ("A against B", "B vs C", "a_v_c"),
        ("part1", "Part two"),
        ("run 1", "run 2"),
    ],
)
def test_files_named_for_the_parts_of_a_lab_are_one_students(parts):
    for name in [*(f"Bo Chan/{part}" for part in parts), "late/Bet Smith", "late/In Park"]:
        write(f"in/{name}.csv", LOG)
    assert [each.author for each in hand_ins(["in"])] == [*["Bo Chan"] * len(parts), "Bet Smith", "In Park"]


def test_a_student_whose_parts_come_in_several_files_counts_once(book):
    book.create_class("7B", lab="sample-means", n=2)
    for name in ("Ann Lee - Mean of {}", "Bo Chan/Mean of {}"):
        for size, means in [("2 dice", "3.5\n2.5"), ("5 dice", "3.4\n4.2")]:
            write(f"in/{name.format(size)}.csv", f"Mean of {size}\n{means}\n")
    book.import_files("in", classroom="7B")
    assert [(each.name, each.n) for each in book.show_class("7B").students] == [("Ann Lee", 4), ("Bo Chan", 4)]
