"""Ordinary corrections that once doubled a student's rolls, or gave them to another."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from rollbook import ChoiceNeededError, DataError, Rollbook, RollbookError
from rollbook.cli.app import main
from tests.book.files import some_totals, totals_of, write, write_totals
from tests.promises.make_release import RELEASES

A, B, C = (some_totals(seed, 100) for seed in range(3))
SAVED = "Session,Session name,Student,Dice,Rolled with,Order,Count,Total,Die 1,Die 2\n"


@pytest.fixture
def said():
    return []


@pytest.fixture
def book(sqlite_db, said):
    with Rollbook(sqlite_db, notify=said.append) as opened:
        opened.create_class("7B", dice="2d6", n=100)
        yield opened


def hand_in(book, student, totals, name=None, **flags):
    path = write_totals(name or f"{student}.csv", totals)
    return book.import_files(path, classroom="7B", student=student, **flags).sessions[0].id


def counts(book):
    return {student.name: student.n for student in book.show_class("7B").students}


def pool(book):
    analysis = book.analyze(classroom="7B")
    return (analysis.pooled or analysis.sessions[0]).n


def waiting(book):
    return [(each.kind, set(each.sessions)) for each in book.show_class("7B").attention]


def with_roster(book):
    book.edit_class("7B", roster=write("roster.csv", "Name\nAnn Lee\nBen Cho\nCy Day\n"))


def test_merging_a_student_listed_twice_counts_the_rolls_once(book):
    hand_in(book, "A Lee", A), hand_in(book, "Ann Lee", A)
    book.merge_students("7B", "A Lee", "Ann Lee")
    assert (counts(book), pool(book)) == ({"Ann Lee": 100}, 100)
    assert waiting(book) == [("overlap", {1, 2})]
    book.choose(1, 2)
    assert (counts(book), waiting(book), [each.id for each in book.list_sessions()]) == ({"Ann Lee": 100}, [], [1])


@pytest.mark.parametrize("totals", [A, A[:3]], ids=["long", "too short to tell by its rolls"])
def test_restoring_a_session_that_was_imported_again_counts_it_once(book, totals):
    book.delete(hand_in(book, "Ann", totals))
    hand_in(book, "Ann", totals)
    book.restore(1)
    assert (counts(book), waiting(book)) == ({"Ann": len(totals)}, [("overlap", {1, 2})])


@pytest.mark.parametrize("corrected", [1, 2])
@pytest.mark.parametrize("change", [{"to": 2}, {"remove": True}])
def test_a_correction_to_either_partners_log_counts_for_both(book, corrected, change):
    for name, totals in [("Ann", A), ("Ben", A), ("Cy", B), ("Di", C)]:
        hand_in(book, name, totals)
    book.set_partners("7B", "Ann", "Ben")
    book.edit(corrected, roll=1, **change)
    n = 100 - ("remove" in change)
    assert (counts(book), pool(book)) == ({"Ann": n, "Ben": n, "Cy": 100, "Di": 100}, n + 200)
    twelves = {each.student: each.counts[12] for each in book.analyze(classroom="7B").sessions[:2]}
    assert (twelves, waiting(book)) == ({"Ann": A.count(12) - 1, "Ben": A.count(12) - 1}, [])


def test_no_number_of_corrections_splits_partners(book):
    for name in ("Ann", "Ben"):
        hand_in(book, name, A[:8])
    book.set_partners("7B", "Ann", "Ben")
    for roll in range(1, 9):
        book.edit(1, roll=roll, to=2)
    assert pool(book) == 8
    book.edit(2, roll=1, to=3)
    assert (pool(book), waiting(book), totals_of(book, 1)) == (8, [], [3, *[2] * 7])


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize("marks", [("log-0a1b2c3d-51", "log-0a1b2c3d-104"), ("1", "1")], ids=["now", "release 1"])
def test_two_saves_from_the_offline_recorder_count_once(book, order, marks):
    saves = [[*A[:49], 2], A]
    for at in order:
        rows = "".join(f"{marks[at]},recorded 2d6,Ann,2d6,,as rolled,1,{total},,\n" for total in saves[at])
        book.import_files(write(f"Ann rolls ({at}).csv", SAVED + rows), classroom="7B")
    (ann,) = book.show_class("7B").students
    assert [totals_of(book, each) for each in ann.sessions] == [A]
    assert len(waiting(book)) == (marks[0] == "1")


@pytest.mark.parametrize("whose", [{"student": "Ann", "classroom": "7B"}, {"classroom": "7B"}, {}])
def test_twelve_rolls_under_a_second_file_name_add_nothing(book, whose):
    for name in ("rolls.csv", "rolls (1).csv"):
        book.import_files(write_totals(name, A[:12]), **whose)
    assert [each.n for each in book.list_sessions()] == [12]


def test_a_second_download_of_a_file_makes_no_second_student(book):
    for name in ("in/Ann Lee.csv", "in/Ann Lee (1).csv"):
        write_totals(name, A)
    book.import_files("in", classroom="7B")
    assert list(counts(book).values()) == [100]


def test_a_report_handed_in_as_a_log_is_refused(book):
    (report,) = book.report(hand_in(book, "Ann", A), formats=["xlsx"]).paths
    with pytest.raises(DataError, match="This is a report"):
        book.import_files(report, classroom="7B", student="Ann", skip_bad=True)
    assert counts(book) == {"Ann": 100}


@pytest.mark.parametrize("again", [{"student": "Ben Cho"}, {"match": ["Book1=Ben Cho"]}])
def test_a_hand_in_read_again_as_anothers_moves_once_that_is_agreed(book, again):
    with_roster(book)
    hand_in(book, "Ann Lee", A, "Book1.csv")
    with pytest.raises(ChoiceNeededError, match="stored for Ann Lee") as question:
        book.import_files("Book1.csv", classroom="7B", **again)
    assert counts(book)["Ann Lee"] == 100
    book.import_files("Book1.csv", classroom="7B", **again, **question.value.choices[0].options)
    assert counts(book) == {"Ann Lee": 0, "Ben Cho": 100, "Cy Day": 0}
    assert not any(len(flag.students) > 1 for flag in book.screen(classroom="7B").flags)


def test_each_of_two_files_called_book1_is_asked_about(book):
    with_roster(book)
    for student, totals in [("Ann Lee", A), ("Ben Cho", B)]:
        with pytest.raises(ChoiceNeededError, match="Who is it") as question:
            book.import_files(write_totals("Book1.csv", totals), classroom="7B")
        (choice,) = (each for each in question.value.choices if each.label == student)
        book.import_files("Book1.csv", classroom="7B", **choice.options)
    for totals in (A, B):  # and neither is asked about again
        book.import_files(write_totals("Book1.csv", totals), classroom="7B")
    assert counts(book) == {"Ann Lee": 100, "Ben Cho": 100, "Cy Day": 0}


@pytest.mark.parametrize(
    ("name", "student"),
    [
        *((name, "Ann Lee") for name in ["Ann Lee", "Ann_Lee", "Ann Lee - Dice lab", "Ann Lee rolls (1)"]),
        ("Zoë", "Zoë"),
        *((name, None) for name in ["Book1", "rolls", "street-craps", "Red dice", "Untitled spreadsheet", "Tuesday"]),
    ],
)
def test_a_file_dropped_alone_is_for_the_student_whom_it_names(book, name, student):
    assert book.import_files(write_totals(f"{name}.csv", A), classroom="7B").sessions[0].student == student


def test_a_session_with_no_student_is_shown_and_does_not_double_a_students(book):
    book.import_files(write_totals("Book1.csv", A), write_totals("Book2.csv", B), classroom="7B")
    for session in (1, 2):
        book.edit(session, student="")
    hand_in(book, "Ann", A)
    assert (pool(book), waiting(book)) == (200, [("overlap", {1, 3}), ("no student", {2})])
    book.choose(1, 3)
    assert (counts(book)["Ann"], pool(book)) == (100, 200)


def test_pairing_with_someones_partner_makes_a_trio_and_says_so(book, said):
    hand_in(book, "Ann", A), book.add_student("7B", "Ben"), book.add_student("7B", "Cy")
    book.set_partners("7B", "Ann", "Ben")
    book.set_partners("7B", "Cy", "Ann")
    assert (counts(book), pool(book)) == ({"Ann": 100, "Ben": 100, "Cy": 100}, 100)
    assert "Cy, Ann and Ben will share one log" in said[-1]


def test_erasing_the_partner_who_holds_the_log_leaves_it_with_the_other(book, said, sqlite_db):
    hand_in(book, "Quillon Simulated", A), book.add_student("7B", "Ben")
    book.set_partners("7B", "Quillon Simulated", "Ben")
    book.erase(classroom="7B", student="Quillon Simulated")
    assert (counts(book), "shared with Ben" in said[-1]) == ({"Ben": 100}, True)
    assert b"quillon" not in Path(sqlite_db).read_bytes().lower()


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (lambda book: book.edit(1, student="Cy"), "Ann and Ben will go from 100 to 0 rolls."),
        (lambda book: book.edit(1, classroom="7C"), "Ann and Ben will go from 100 to 0 rolls."),
        (lambda book: book.delete(1), "Ben will go from 100 to 0 rolls."),
        (lambda book: book.set_partners("7B", "Ann"), "Ben will go from 100 to 0 rolls."),
        (lambda book: book.edit_class("7B", dice="d20"), "only rolls of 1d20 will count. Ann and Ben will go from"),
    ],
)
def test_a_change_that_takes_rolls_from_a_student_says_so_first(book, said, sqlite_db, change, warning):
    hand_in(book, "Ann", A), book.add_student("7B", "Ben")
    book.set_partners("7B", "Ann", "Ben")
    before, asked = book.list_classes(), []
    with Rollbook(sqlite_db, confirm=asked.append) as careful, pytest.raises(RollbookError, match="Nothing was"):
        change(careful)
    assert (book.list_classes(), len(asked), warning in asked[0]) == (before, 1, True)
    change(book)
    assert (f"Warning: {asked[0]}" in said, counts(book)["Ben"]) == (True, 0)


def test_two_real_runs_both_count_and_make_one_report(book):
    hand_in(book, "Ann", A[:40], "monday.csv"), hand_in(book, "Ann", B[:60], "tuesday.csv"), hand_in(book, "Ben", C)
    assert (counts(book), pool(book), waiting(book)) == ({"Ann": 100, "Ben": 100}, 200, [])
    written = book.report(classroom="7B", formats=["html"]).paths
    (hers,) = (path for path in written if "Ann" in path.name)
    (alone,) = book.report(classroom="7B", student="Ann", formats=["html"], out="alone").paths
    assert all("100 times" in page or "100 rolls" in page for page in (hers.read_text(), alone.read_text()))


def test_short_equal_runs_both_count_until_the_teacher_says(book):
    for name in ("monday.csv", "tuesday.csv"):
        hand_in(book, "Ann", [7, 4, 9], name)
    assert (counts(book), waiting(book)) == ({"Ann": 6}, [("alike", {1, 2})])
    book.choose(1, 2, both=True)
    assert (counts(book), waiting(book)) == ({"Ann": 6}, [])


def test_runs_that_share_a_stretch_can_be_made_to_count_every_roll_once(book):
    hand_in(book, "Ann", A[:70], "first.csv")
    result = book.import_files(write_totals("second.csv", A[40:]), classroom="7B", student="Ann")
    assert "30 rolls in common" in result.files[0].warnings[-1]
    assert (counts(book), book.show_class("7B").attention[0].rest) == ({"Ann": 70}, 30)
    book.choose(1, 2, rest=True)
    book.import_files("second.csv", classroom="7B", student="Ann")
    assert (totals_of(book, 1) + totals_of(book, 2), counts(book), waiting(book)) == (A, {"Ann": 100}, [])


def test_different_students_sessions_are_no_matter_for_a_choice(book):
    with pytest.raises(RollbookError, match="different students"):
        book.choose(hand_in(book, "Ann", A), hand_in(book, "Ben", A))


def test_a_repeat_is_found_among_more_sessions_than_are_compared_in_pairs(book, monkeypatch):
    monkeypatch.setattr("rollbook.classes.counting.count.MOST_COMPARED", 2)
    for seed in [0, 1, 2, 3, 4, 0, 4]:
        book.roll(n=20, seed=seed, student="Ann", classroom="7B")
    assert (counts(book), waiting(book)) == ({"Ann": 100}, [("overlap", {1, 6}), ("overlap", {5, 7})])


def test_a_missing_roll_can_be_added_anywhere_and_taken_back(book):
    hand_in(book, "Ann", A[:30])
    book.edit(1, roll=20, to=2)
    book.edit(1, add="1 2", roll=5)
    book.edit(1, add=A[30])
    assert totals_of(book, 1) == [*A[:4], 3, *A[4:19], 2, *A[20:31]]
    for correction in book.show(1).corrections[:2]:
        book.edit(1, revert=correction.id)
    hand_in(book, "Ann", A[:32])  # the file now has the roll that was added, and one more
    assert totals_of(book, 1) == A[:32]


def test_doubles_in_release_1s_database_are_shown_and_not_deleted(tmp_path):
    shutil.copyfile(min(RELEASES.glob("*/stored.db")), "old.db")
    with closing(sqlite3.connect("old.db")) as old, old:
        first, (student,) = 100, old.execute("SELECT min(id) FROM students WHERE classroom_id = 1").fetchone()
        for session in (first, first + 1):
            old.execute(
                "INSERT INTO sessions (id, classroom_id, student_id, name, dice, origin, ordered, recorded_at) "
                "SELECT ?, classroom_id, id, 'twice', '2d6', 'spreadsheet', 1, '2026-01-01 00:00:00' "
                "FROM students WHERE id = ?",
                (session, student),
            )
            rows = [(session, at, total) for at, total in enumerate(A, 1)]
            old.executemany("INSERT INTO rolls (session_id, position, total) VALUES (?, ?, ?)", rows)
    with Rollbook("old.db") as book:
        assert ("overlap", {first, first + 1}) in waiting(book)
        assert [totals_of(book, each) for each in (first, first + 1)] == [A, A]


def test_the_command_line_shows_the_choices_and_takes_one(book, sqlite_db):
    hand_in(book, "Ann", A[:70], "first.csv"), hand_in(book, "Ann", A[40:], "second.csv")

    def run(*words):
        result = CliRunner().invoke(main, [*words, "--db", sqlite_db])
        assert result.exit_code == 0, result.output
        return result.output

    offered = re.search(r"Count the other 30 rolls too: rollbook (.*)", run("class", "show", "7B"))
    run(*offered[1].split())
    assert (counts(book), "attention" in run("class", "show", "7B")) == ({"Ann": 100}, False)


@pytest.mark.parametrize("pseudonyms", [False, True])
def test_the_reports_index_lists_an_overlap(book, pseudonyms):
    hand_in(book, "Ann", A[:70], "first.csv"), hand_in(book, "Ann", A[40:], "second.csv"), hand_in(book, "Ben", B)
    index = book.report(classroom="7B", formats=["html"], pseudonyms=pseudonyms).paths[0].read_text()
    assert ("may be stored twice (1)" in index, "second.csv" in index) == (True, not pseudonyms)


def test_corrections_to_either_of_two_partners_copies_all_count(book):
    hand_in(book, "Ann Lee", A), hand_in(book, "Ben Cho", A)
    book.set_partners("7B", "Ann Lee", "Ben Cho")
    book.edit(1, roll=5, to="6 6")
    book.edit(2, roll=9, to="1 1")
    book.edit(1, add="2 2")
    book.edit(2, roll=1, remove=True)
    expected = [*A[1:4], 12, *A[5:8], 2, *A[9:], 4]
    assert (totals_of(book, 1), totals_of(book, 2), pool(book), waiting(book)) == (expected, expected, 100, [])
    book.edit(2, revert=book.show(2).corrections[-1].id)
    assert totals_of(book, 1) == [A[0], *expected]


def test_a_partners_tally_follows_the_list_and_keeps_the_correction_when_they_part(book):
    hand_in(book, "Ann Lee", A)
    tally = "Sum,Count\n" + "".join(f"{total},{A.count(total)}\n" for total in range(2, 13))
    book.import_files(write("tally.csv", tally), classroom="7B", student="Ben Cho")
    book.set_partners("7B", "Ann Lee", "Ben Cho")
    book.edit(1, roll=3, remove=True)
    assert ([student.sessions for student in book.show_class("7B").students], waiting(book)) == ([(1,), (1,)], [])
    book.set_partners("7B", "Ann Lee")
    assert counts(book) == {"Ann Lee": 99, "Ben Cho": 99}


def test_a_file_given_to_the_wrong_student_is_asked_about_when_it_comes_renamed(sqlite_db):
    with Rollbook(sqlite_db, confirm=lambda _: True) as book:
        book.create_class("7B", dice="2d6", roster=write("roster.csv", "Name\nAnn Lee\nBen Cho\n"))
        hand_in(book, "Ann Lee", A, "log.csv")
        with pytest.raises(ChoiceNeededError, match="Move them from Ann Lee to Ben Cho"):
            hand_in(book, None, A, "Ben Cho.csv")
        hand_in(book, None, A, "Ben Cho.csv", replace=True)
        assert counts(book) == {"Ann Lee": 0, "Ben Cho": 100}


def test_the_list_and_the_import_say_what_does_not_count_again(book, said):
    hand_in(book, "A Lee", A), hand_in(book, "Ann Lee", A)
    again = book.import_files(write_totals("rolls (1).csv", A), classroom="7B", student="Ann Lee")
    assert again.files[0].lines()[0].startswith("rolls (1).csv (Ann Lee): already stored")
    book.merge_students("7B", "A Lee", "Ann Lee")
    book.list_sessions("7B")
    assert said[-1].startswith("Session 1 does not count, since session 2")
