"""The teacher's ways in: a lab of one's own, a file to write up, and a die to test."""

import re
from pathlib import Path

import docx
from playwright.sync_api import expect

from tests.web.browser.conftest import PHONE, check_accessible, downloaded


def test_a_lab_is_built_with_its_chances_in_view_and_used_again(room):
    page = room.teacher()
    page.set_viewport_size(PHONE["viewport"])
    with page.expect_navigation():
        page.get_by_role("link", name="New class").click()
    check_accessible(page)
    with page.expect_navigation():
        page.get_by_role("link", name="A lab of your own").click()
    page.get_by_label("One trial").select_option("max:{dice}")
    page.get_by_label("Dice", exact=True).fill("d8+d6")
    page.get_by_role("button", name="Add an event").click()
    for place, (name, outcomes) in enumerate([("Win", "5 or more"), ("Lose", "the rest")]):
        page.get_by_label("Event", exact=True).nth(place).fill(name)
        page.get_by_label("Its outcomes").nth(place).fill(outcomes)
    expect(page.get_by_role("row", name="Win 2/3")).to_be_visible()
    check_accessible(page)
    saved = downloaded(page, "Download this lab")
    page.get_by_label("Dice", exact=True).fill("2d4")
    expect(page.locator("#lab-trouble")).to_contain_text("Win: 5 or more is not a possible")
    expect(page.locator("#chances")).to_be_hidden()
    page.get_by_label("Open a lab file").set_input_files(saved)
    expect(page.get_by_role("row", name="Win 2/3")).to_be_visible()
    page.get_by_label("Class name").fill("own lab")
    page.get_by_role("button", name="Create class").dblclick()
    expect(page.get_by_role("heading", level=1)).to_have_text("own lab")
    assert room.book.show_class("own lab").dice == "max:1d8+1d6"


def test_a_dropped_file_is_a_report_on_screen_in_three_clicks(room):
    Path("my rolls.csv").write_text("Die 1,Die 2\n" + "3,4\n1,1\n6,2\n5,4\n2,3\n", encoding="utf-8")
    page = room.teacher()
    page.get_by_label("Drop spreadsheets").set_input_files("my rolls.csv")
    expect(page.get_by_role("link", name="See the report")).to_be_visible()
    page.get_by_label("The lab").select_option("craps")
    page.get_by_label("Your name").fill("Priya Shah")
    page.get_by_label("Your name").blur()
    expect(page.locator(".upload[data-state=stored]")).to_contain_text("for Priya Shah")
    page.get_by_role("link", name="See the report").click()
    expect(page.locator("article header")).to_contain_text(re.compile("craps.*Priya Shah", re.DOTALL))
    assert page.locator("article img").first.evaluate("(chart) => chart.decode().then(() => chart.naturalWidth)")
    check_accessible(page)
    page.get_by_label("Format to save").select_option("docx")
    assert "craps" in docx.Document(downloaded(page, "Save")).paragraphs[0].text


def test_only_the_files_just_dropped_are_given_to_a_class(room):
    room.book.create_class("given", dice="2d6")
    for name, log in [("Old Log", "2,2\n1,5"), ("Ann Lee", "3,4\n1,6"), ("Book1", "5,5\n6,1\n1,2")]:
        Path(f"{name}.csv").write_text(f"Die 1,Die 2\n{log}\n", encoding="utf-8")
    room.book.import_files("Old Log.csv")
    page = room.teacher()
    page.get_by_label("Drop spreadsheets").set_input_files(["Ann Lee.csv", "Book1.csv"])
    expect(page.locator(".upload-summary")).to_have_text("2 of 2 files stored.")
    page.get_by_label("Are these hand-ins?").select_option(label="given")
    page.locator("#give button").dblclick()
    page.get_by_label("Book1.csv?").select_option(label="Ann Lee")
    with page.expect_navigation():
        page.get_by_role("button", name="Save whose").click()
    assert [(each.student, each.n) for each in room.book.list_sessions("given")] == [("Ann Lee", 2), ("Ann Lee", 3)]


def test_a_classs_reports_link_to_each_other_in_the_browser(room):
    code = room.book.create_class("reading", lab="craps").code
    for seed, name in enumerate(["Zoë #1", "Ben"]):
        room.book.roll(classroom="reading", student=name, seed=seed)
    page = room.teacher(f"/teacher/classes/{code}")
    page.get_by_role("button", name="Open reports").click()
    page.get_by_role("row", name="Zoë").get_by_role("link").first.click()
    expect(page.locator("article header")).to_contain_text("Zoë #1")
    assert "Zoë #1" in Path(downloaded(page, "Save")).read_text(encoding="utf-8")
    page.go_back()
    expect(page.get_by_role("row", name="Ben")).to_be_visible()
    page.get_by_role("link", name="Back to Rollbook").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("reading")
