import pytest

from rollbook import ChoiceNeededError, Rollbook, RollbookError, UsageError
from tests.book.files import some_totals, write, write_totals

# Every name in these tests is made up.
ROSTER = "Student ID,Last name,First name\n10001,O'Neil,Zoë\n10002,Kim,Alex\n10003,Kim,Alex\n10004,Sørli,Jon\n"


@pytest.fixture
def school(sqlite_db):
    with Rollbook(sqlite_db) as book:
        book.create_class("7B", n=30, game="craps", roster=write("roster.csv", ROSTER))
        yield book


def hand_in(book, name, n=30, **flags):
    return book.import_files(write_totals(f"in/{name}.csv", some_totals(name, n)), classroom="7B", **flags).sessions[0]


@pytest.mark.parametrize(
    "written", ["zoe oneil", "O’NEIL, Zoe", "oneil_zoe", "ZoeONeil", "Zoë O'Neil - dice lab (2)", "lab 10001"]
)
def test_hand_ins_match_despite_case_accents_and_order(school, written):
    assert hand_in(school, written).student == "Zoë O'Neil"


@pytest.mark.parametrize("written", ["Jon", "John Sorli", "jsorli", "J Sørli"])
def test_an_uncertain_match_is_asked_about_once(school, written):
    with pytest.raises(ChoiceNeededError) as raised:
        hand_in(school, written)
    assert school.list_sessions() == []
    labels = [choice.label for choice in raised.value.choices]
    assert labels == ["Jon Sørli", "Alex Kim (10002)", "Alex Kim (10003)", "Zoë O'Neil", "A new student"]
    assert hand_in(school, written, **raised.value.choices[0].options).student == "Jon Sørli"
    assert hand_in(school, written).id == 1


def test_two_students_may_share_a_name(school):
    with pytest.raises(ChoiceNeededError, match=r"(?s)Alex Kim \(10002\).*Alex Kim \(10003\)"):
        hand_in(school, "Alex Kim")
    hand_in(school, "Alex Kim", student="10003")
    hand_in(school, "Zoe ONeil", n=12)
    assert [student.status for student in school.show_class("7B").students] == ["too few", "nothing", "done", "nothing"]


def test_a_roster_read_again_adds_only_the_new(school):
    info = school.edit_class("7B", roster=write("roster.csv", ROSTER + "10005,Kim,Alex\n"))
    assert [student.school_id for student in info.students] == ["10001", "10002", "10003", "10004", "10005"]


def test_renaming_and_merging_keep_sessions_known(book):
    for name in ("Student A", "Studnet A"):
        write_totals(f"in/{name}.csv", some_totals(name))
    book.import_files("in", classroom="7B")
    book.merge_students("7B", "Studnet A", "Student A")
    book.rename_student("7B", "student a", "Student Z")
    book.import_files("in", classroom="7B")
    assert [(student.name, student.sessions) for student in book.show_class("7B").students] == [("Student Z", (1, 2))]


def test_partners_may_hand_in_one_log(school):
    school.set_partners("7B", "Zoe ONeil", "10002")
    hand_in(school, "Zoe ONeil")
    partner = school.show_class("7B").students[1]
    assert (partner.status, partner.partners) == ("done", ("Zoë O'Neil",))
    school.set_partners("7B", "10002")
    assert school.show_class("7B").students[1].status == "nothing"


def test_a_class_lends_its_experiment(book):
    book.create_class("8C", dice="d20", n=12)
    info = book.roll(classroom="8c")
    assert (info.dice, info.n, info.classroom) == ("1d20", 12, "8C")
    with pytest.raises(RollbookError, match="exists already"):
        book.create_class("8c")
    with pytest.raises(UsageError, match="played with 2d6"):
        book.edit_class("8C", dice="d20", game="craps")


def test_invisible_characters_make_no_new_student(book):
    for written in ("Ann Lee", "\ufeffAnn Lee\u200b", "\u200eAnn\u200d Lee"):
        book.roll("2d6", n=1, classroom="7B", student=written)
    assert [student.name for student in book.show_class("7B").students] == ["Ann Lee"]
    with pytest.raises(UsageError, match="from 1 to 100 characters"):
        book.add_student("7B", "\u200b\u200d")


def test_a_file_with_no_name_is_offered_first_to_those_yet_to_hand_in(school):
    hand_in(school, "Zoe ONeil")
    with pytest.raises(ChoiceNeededError) as raised:
        hand_in(school, "rolls")
    labels = [choice.label for choice in raised.value.choices]
    assert labels == ["Alex Kim (10002)", "Alex Kim (10003)", "Jon Sørli", "Zoë O'Neil", "A new student"]


def test_reports_follow_the_class_level_unless_another_is_asked_for(book, tmp_path):
    assert book.create_class("7B").level == "standard"
    assert book.edit_class("7B", level="basic").level == "basic"
    assert book.edit_class("7B", n=50).level == "basic"
    session = book.roll(seed=1, student="Ann", classroom="7B").id

    def page(level):
        book.report(session, out=tmp_path / str(level), formats=["html"], level=level)
        return next((tmp_path / str(level)).glob("*.html")).read_text()

    assert page(None) == page("basic") != page("standard")
    with pytest.raises(RollbookError, match="no level"):
        book.edit_class("7B", level="hard")
