from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.browser.conftest import PHONE, check_accessible, expect_saved


def press(page, label):
    """Reach a control with Tab alone, and press Enter."""
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.innerText.trim()") == label:
            return page.keyboard.press("Enter")
    pytest.fail(f"Tab never reaches {label}")


def open_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")


def test_every_page_is_accessible_and_works_by_keyboard(room):
    code = room.book.create_class("keys", game="craps").code
    room.book.roll(classroom="keys", student="Ben", seed=1)
    phone = room.student(code, "Ann")
    open_everything(phone)
    check_accessible(phone)
    phone.keyboard.type("3456")
    expect_saved(phone, 2)
    press(phone, "Undo")
    expect_saved(phone, 1)
    for path in ("/", "/teacher/"):
        phone.goto(room.url + path)
        check_accessible(phone)

    teacher = room.teacher()
    teacher.set_viewport_size(PHONE["viewport"])
    open_everything(teacher)
    check_accessible(teacher)
    teacher.goto(f"{room.url}/teacher/classes/{code}/board")
    press(teacher, "Reveal theory")
    press(teacher, "Show names")
    expect(teacher.locator("#names li")).to_have_text(["Ann 1", "Ben 100 ✓"])
    check_accessible(teacher)
    with teacher.expect_navigation():
        press(teacher, "Back to the class")
    with teacher.expect_navigation():
        press(teacher, "Ann")
    press(teacher, "Make a personal code")
    expect(teacher.locator(".pass")).to_be_visible()
    open_everything(teacher)
    check_accessible(teacher)
    with teacher.expect_navigation():
        teacher.get_by_role("link", name="recorded 2d6").press("Enter")
    teacher.get_by_label("Roll number").fill("1")
    teacher.keyboard.press("Tab")
    teacher.keyboard.type("6 7\n")
    expect(teacher.locator(".error")).to_contain_text("7 is not on this die")
    teacher.keyboard.press("Backspace")
    teacher.keyboard.type("6\n")
    expect(teacher.get_by_role("row", name="roll 1 3 4 6 6")).to_be_visible()
    open_everything(teacher)
    check_accessible(teacher)


def test_dropped_files_are_settled_with_a_click(room):
    Path("roster.csv").write_text("Name\nAnn Lee\nBen Cho\nCy Day\n", encoding="utf-8")
    code = room.book.create_class("files", dice="2d6", roster="roster.csv").code
    logs = {
        "Ann Lee": "Total\n7\n8\n",
        "Benn Cho": "Total\n5\n6\n9\n",
        "Cy Day": "Die 1,Die 2\n1,3\n3,4\n6,9\n2,5\n5,6\n",
    }
    for name, log in logs.items():
        Path(f"{name}.csv").write_text(log, encoding="utf-8")
    teacher = room.teacher(f"/teacher/classes/{code}")
    teacher.get_by_label("Drop spreadsheets").set_input_files([f"{name}.csv" for name in logs])
    expect(teacher.locator(".upload-summary")).to_have_text("1 of 3 files stored; 2 to settle.")
    expect(teacher.locator(".upload h3")).to_have_text(["Benn Cho.csv", "Cy Day.csv", "Ann Lee.csv"])
    open_everything(teacher)
    expect(teacher.locator(".upload", has_text="Ann Lee.csv").locator("td[data-role=roll]")).to_have_text(["7", "8"])
    check_accessible(teacher)
    teacher.get_by_role("button", name="Ben Cho").click()
    teacher.get_by_role("button", name="Leave out bad rows").click()
    expect(teacher.locator(".upload-summary")).to_have_text("3 of 3 files stored.")
    assert {each.student: each.n for each in room.book.list_sessions("files")} == {
        "Ann Lee": 2,
        "Ben Cho": 3,
        "Cy Day": 4,
    }


def test_the_class_page_follows_the_board_and_has_room_for_a_long_name(room):
    code = room.book.create_class("switches").code
    room.server.join(code, "W" * 100)
    page = room.teacher(f"/teacher/classes/{code}")
    page.set_viewport_size(PHONE["viewport"])
    assert page.get_by_role("group", name="Students").evaluate("(box) => box.scrollWidth === box.clientWidth")
    board = page.context.new_page()
    board.goto(f"{page.url}/board")
    board.get_by_role("button", name="Reveal theory").click()
    board.get_by_role("button", name="Close recording").click()
    expect(page.get_by_label("Theory is on the board")).to_be_checked()
    expect(page.get_by_label("Recording is open")).not_to_be_checked()


def test_a_file_that_is_too_large_is_refused_before_it_is_sent(room):
    phone = room.student(room.book.create_class("large").code, "Ann")
    phone.route("**/api/upload", lambda route: route.abort())
    Path("large.csv").write_bytes(b"7\n" * 2_500_001)
    phone.get_by_label("Upload it instead").set_input_files("large.csv")
    expect(phone.locator(".upload .error")).to_have_text("This file is too large. The limit is 5 MB.")
