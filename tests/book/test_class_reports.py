"""Reports for a class with partners, faulty hand-ins and their own words. Every name here is made up."""

import re
from html import unescape
from pathlib import Path

import pytest

from rollbook import Rollbook
from tests.book.files import some_totals, write, write_totals

ROSTER = (
    "ID,Name\n301,Ann Archer\n302,Ben Baker\n303,Cy Cooper\n304,Di Draper\n305,Sam Lee\n306,Sam Lee\n307,Eve Ellis\n"
)


@pytest.fixture
def school(sqlite_db):
    with Rollbook(sqlite_db) as book:
        book.create_class("7B", n=30, roster=write("roster.csv", ROSTER))
        for name in ("Ann Archer", "Cy Cooper", "Di Draper"):
            write_totals(f"in/{name}.csv", some_totals(name))
        book.set_partners("7B", "Ann Archer", "Ben Baker")
        yield book


def report(book, **flags):
    return book.report("in", classroom="7B", formats=["html"], level="basic", on_error=lambda error: None, **flags)


def text_of(name):
    return unescape(re.sub("<[^>]+>", "", Path(f"reports/7B-{name}.html").read_text(encoding="utf-8")))


def test_a_partner_gets_a_report_of_their_own_and_the_pool_counts_the_rolls_once(school):
    report(school)
    own = text_of("students/Ben Baker")
    assert "Ben Baker" in own
    assert "Archer" not in own
    assert "Ben Baker" in text_of("packet")
    assert "pools 90 rolls" in text_of("class-report")
    assert not re.search("Archer|Baker", text_of("class-report-no-names"))


def test_the_index_tells_a_faulty_file_from_none_and_namesakes_apart(school):
    write("in/Eve Ellis.csv", "")
    report(school)
    index = text_of("index")
    assert "Handed in nothing (2): Sam Lee (305); Sam Lee (306)" in index
    assert "Handed in a file that was left out (1): Eve Ellis" in index


def test_a_folder_gives_each_student_their_own_words(school):
    write("words/Ann Archer and Ben Baker.txt", "Conclusion\nWe expected more sevens.")
    write("words/coopercy_3003_558803_lab.txt", "Introduction\nMy dice were green.")
    write("words/Di Draper.txt", "No headings at all.")
    write("words/Sam Lee.txt", "Conclusion\nWhose is this?")
    doubtful, unread = report(school, own_words="words").failures
    assert "Sam Lee (305) and Sam Lee (306)" in doubtful
    assert "Di Draper" in unread
    pages = {name: text_of(f"students/{name}") for name in ("Ann Archer", "Ben Baker", "Cy Cooper", "Di Draper")}
    assert [name for name, page in pages.items() if "We expected more sevens." in page] == ["Ann Archer", "Ben Baker"]
    assert [name for name, page in pages.items() if "My dice were green." in page] == ["Cy Cooper"]


def test_one_record_from_two_who_are_not_partners_brings_a_caution_until_they_are(school):
    write_totals("in/Eve Ellis.csv", some_totals("Cy Cooper"))
    report(school)
    assert "Cy Cooper; Eve Ellis" in text_of("index")
    assert "2 students have the same results as a classmate" in text_of("class-report-no-names")
    school.set_partners("7B", "Cy Cooper", "Eve Ellis")
    report(school)
    assert "not partners" not in text_of("index")
    assert "same results" not in text_of("class-report-no-names")
