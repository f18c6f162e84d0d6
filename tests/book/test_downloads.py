"""Hand-ins as school systems name them. Every name here is made up."""

from pathlib import Path

import pytest

from rollbook import ChoiceNeededError, Rollbook
from tests.book.files import some_totals, totals_of, write, write_totals

ROSTER = """ID,Name
4101,Ben Okafor
4102,Zoë O'Neil
4103,José García López
4105,Sam Lee
4106,Sam Lee
4107,李明
4108,Emma Stone
4109,Emma Strong
4110,An Na
4111,"King, Martin, Jr."
4112,Martin King
"""


@pytest.fixture
def school(sqlite_db):
    with Rollbook(sqlite_db) as book:
        book.create_class("7B", n=30, game="craps", roster=write("roster.csv", ROSTER))
        yield book


def hand_in(path, inside=None):
    file = write_totals(f"in/{path}.csv", some_totals(path))
    if inside:
        write(file, f"Name:,{inside}\n{file.read_text()}")


def handed_in(book, **flags):
    """The school id of each session's student, and the question about each file that was left out."""
    result = book.import_files("in", classroom="7B", on_error=lambda error: None, **flags)
    ids = [each.school_id for each in book.show_class("7B").students for _ in each.sessions]
    return ids, [file.error for file in result.failed]


def question(book):
    with pytest.raises(ChoiceNeededError) as raised:
        book.import_files("in", classroom="7B")
    return raised.value


@pytest.mark.parametrize(
    ("path", "inside", "school_id"),
    [
        ("okaforben_4101_558801_Book1", None, "4101"),
        ("garcialopezjose_LATE_4103_558803_rolls-1", None, "4103"),
        ("oneilzoe_4101_558802_dice", None, "4102"),  # Canvas's number is not always the roster's
        ("leesam_4106_558806_dice lab", None, "4106"),
        ("leesam_4106_558806_dice lab", "Sam Lee", "4106"),
        ("naan_4110_558810_like Ben Okafor's", None, "4110"),
        ("strongemma_4109_558809_log", "Emma", "4109"),
        ("李明_7707_assignsubmission_file_/Book1", None, "4107"),
        ("Emma Stone_4109_assignsubmission_file_Book1", None, "4108"),
        ("kingmartinjr_4111_558811_dice", None, "4111"),
        ("kingjrmartin_9999_558811_dice", None, "4111"),
        ("kingmartin_4112_558812_dice", None, "4112"),
        ("Submitted files/Ben Okafor/Dice lab/Version 1/Book1", None, "4101"),
        ("Dice lab - 李明", None, "4107"),
        ("Dice lab - Emma Stone", "emma s.", "4108"),
        ("late/Ben Okafor", None, "4101"),
        ("Ben Okafor/week 2/Book1", None, "4101"),
        ("Sam Lee 4105", None, "4105"),
        ("Book1", "Ben Okafor", "4101"),
    ],
)
def test_a_download_is_matched_with_no_question(school, path, inside, school_id):
    hand_in(path, inside)
    assert handed_in(school) == ([school_id], [])


@pytest.mark.parametrize(
    ("path", "inside", "choices"),
    [
        ("leesam_9999_558806_dice", None, ["Sam Lee (4105)", "Sam Lee (4106)", "A new student"]),
        ("Sam Lee_4105_assignsubmission_file/Book1", None, ["Sam Lee (4105)", "Sam Lee (4106)", "A new student"]),
        ("okaforbenji_9999_558801_dice", None, ["Ben Okafor", "A new student"]),
        ("okaforben_4101_558801_dice", "Emma Stone", ["Ben Okafor", "Emma Stone"]),
        ("okaforben_4101_558801_dice", "Zoe", ["Ben Okafor", "Zoë O'Neil", "A new student"]),
        ("Ben Okafor/from/Zoe/Book1", None, ["Ben Okafor", "Zoë O'Neil", "A new student"]),
        ("Anna Whitlock - lab", None, ["A new student"]),
        ("4101 rolls", None, ["A new student"]),
    ],
)
def test_a_doubt_is_asked_about(school, path, inside, choices):
    hand_in(path, inside)
    labels = [choice.label for choice in question(school).choices]
    likely = [label for label in choices if label != "A new student"]
    assert labels[: len(likely)] == likely
    assert labels[len(school.show_class("7B").students) :] == choices[len(likely) :]


def test_an_answer_for_one_file_is_not_taken_for_a_namesakes(school):
    hand_in("first", "Sam Lee")
    hand_in("second", "Sam Lee")
    _, (first, second) = handed_in(school)
    answers = [first.choices[0].options["match"], second.choices[1].options["match"]]
    assert handed_in(school, match=answers) == (["4105", "4106"], [])


@pytest.mark.parametrize(
    ("path", "inside"),
    [("Ben Okafor and Emma Stone", None), ("log", "Ben Okafor & Emma Stone"), ("Ben Okafor", "Emma Stone")],
)
def test_partners_hand_in_for_each_other(school, path, inside):
    hand_in(path, inside)
    assert {"Ben Okafor", "Emma Stone"} <= {choice.label for choice in question(school).choices}
    school.set_partners("7B", "Ben Okafor", "Emma Stone")
    assert handed_in(school) == (["4101", "4108"], [])


def test_only_the_last_attempt_in_teams_counts(book):
    for version in (1, 2, 10):
        write_totals(f"in/Ben Okafor/Dice lab/Version {version}/log.csv", some_totals(version))
    [session] = book.import_files("in", classroom="7B").sessions
    assert (session.student, totals_of(book, session.id)) == ("Ben Okafor", some_totals(10))


def students_of(book):
    return {each.name: each.n for each in book.show_class("7B").students}


def test_with_no_roster_canvas_ids_keep_namesakes_apart(book):
    for path in ("leesam_7705_558801_a", "leesam_7706_558802_b"):
        hand_in(path)
    assert handed_in(book) == handed_in(book) == (["7705", "7706"], [])


@pytest.mark.parametrize("form", ["{}_{}_assignsubmission_file/Book1", "{}_{}_assignsubmission_file_Book1"])
def test_a_second_moodle_assignment_has_other_numbers_and_the_same_students(book, form):
    for first in (7705, 8811):
        for number, name in enumerate(["Ann Lee", "Ben Ray"], first):
            write_totals(f"{first}/{form.format(name, number)}.csv", some_totals(number))
        book.import_files(str(first), classroom="7B")
    assert students_of(book) == {"Ann Lee": 60, "Ben Ray": 60}
    assert [each.school_id for each in book.show_class("7B").students] == [None, None]


@pytest.mark.parametrize("name", ["Sam Lee", "Participant"])
def test_moodles_namesakes_are_kept_apart_and_asked_about_in_the_next_assignment(book, name):
    for number in (7705, 7706):
        hand_in(f"{name}_{number}_assignsubmission_file/Book1")
        write_totals(f"next/{name}_{number + 50}_assignsubmission_file/Book1.csv", some_totals(number))
    assert handed_in(book) == handed_in(book) == ([None, None], [])
    first, second = book.import_files("next", classroom="7B", on_error=lambda error: None).failed
    assert students_of(book) == {f"{name} (7705)": 30, f"{name} (7706)": 30}
    answers = [first.error.choices[0].options["match"], second.error.choices[1].options["match"]]
    book.import_files("next", classroom="7B", match=answers)
    assert students_of(book) == {f"{name} (7705)": 60, f"{name} (7706)": 60}


@pytest.mark.parametrize(
    ("working", "submitted"), [("Working files", "Submitted files"), ("Arbeitsdateien", "Übermittelte Dateien")]
)
def test_drafts_in_teams_do_not_count_and_whoever_has_only_a_draft_is_named(sqlite_db, working, submitted):
    for name in ("Ann Lee", "Ben Ray"):
        hand_in(f"Student Work/{working}/{name}/Dice lab/log")
    write_totals(f"in/Student Work/{submitted}/Ann Lee/Dice lab/Version 1/log.csv", some_totals(1, 40))
    said = []
    with Rollbook(sqlite_db, notify=said.append) as book:
        book.import_files("in", classroom="7B")
        assert students_of(book) == {"Ann Lee": 40}
    assert said[0].endswith("they were not read. Nothing else was handed in by Ben Ray.")


@pytest.mark.parametrize(
    ("folder", "paths"),
    [
        ("in", ["Working files/Ann Lee/Cubes/log", "Working files/Ben Ray/Week 2/log"]),
        ("in/Working files", ["Working files/Ann Lee/Cubes/log", "Working files/Ben Ray/Week 2/log"]),
        ("in", ["Ann Lee/Fun with cubes/log", "Ben Ray/Fun with cubes/log"]),
        ("in", ["Ann Lee/Dice lab/log", "Ben Ray/log"]),
        ("in", ["Week 1/Ann Lee/log", "Week 2/Ben Ray/log"]),
    ],
)
def test_an_assignments_folder_is_no_student(book, folder, paths):
    for path in paths:
        hand_in(path)
    book.import_files(folder, classroom="7B")
    assert students_of(book) == {"Ann Lee": 30, "Ben Ray": 30}


def test_erasing_leaves_no_trace_of_a_download_name(school, sqlite_db):
    hand_in("okaforben_4101_558801_Book1")
    handed_in(school)
    school.erase(classroom="7B", student="4101")
    files = list(Path(sqlite_db).parent.glob(f"{Path(sqlite_db).name}*"))
    assert files
    assert not any(b"okafor" in file.read_bytes().lower() for file in files)


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["Ann Lee - Dice lab", "Ben Ray - Dice lab (1)"], ["Ann Lee", "Ben Ray"]),
        (["Unit 4 - Ann Lee - 2d6 rolls", "Street craps - Ben Ray"], ["Ann Lee", "Ben Ray"]),
        (["Ann Lee - Lab 1", "Ann Lee - Lab 2"], ["Ann Lee"]),
        (["Fun with cubes - Ann rolls", "Fun with cubes - Ben rolls"], None),
        (["Blue group - 1", "Blue group - 2"], None),
        (["Student - Log 1", "Student - Log 2"], None),
    ],
)
def test_with_no_roster_an_assignments_title_is_not_part_of_a_name(book, paths, students):
    for path in paths:
        hand_in(path)
    assert handed_in(book) == handed_in(book) == ([None, None], [])
    assert sorted(student.name for student in book.show_class("7B").students) == (students or paths)


def test_a_roster_that_comes_after_the_hand_ins_adds_nobody_twice(book):
    hand_in("Ben Okafor - Dice lab")
    handed_in(book)
    book.edit_class("7B", roster=write("roster.csv", ROSTER))
    assert len(book.show_class("7B").students) == len(ROSTER.splitlines()) - 1
    assert handed_in(book) == (["4101"], [])
