import json
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rollbook.dice import Dice
from rollbook.errors import RollbookError
from rollbook.ingest.manual import parse_roll
from rollbook.lesson.dice_spec import dice_spec
from rollbook.lesson.offline_recorder import recorder_page
from tests.web.browser.conftest import PHONE, check_accessible, downloaded, expect_saved, tap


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
    room.book.roll(classroom="keys", student="Ben")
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
    expect(teacher.locator("#names li")).to_have_text(["Ben 100", "Ann 1"])
    check_accessible(teacher)
    with teacher.expect_navigation():
        press(teacher, "Back to the class")
    with teacher.expect_navigation():
        press(teacher, "Ann")
    press(teacher, "Make a personal code")
    expect(teacher.locator(".pass")).to_be_visible()
    open_everything(teacher)
    check_accessible(teacher)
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


def test_a_doubtful_die_is_typed_in(room):
    page = room.teacher()
    page.get_by_label("Die or dice").fill("d20")
    page.get_by_role("button", name="Record here").click()
    expect_saved(page, 0)
    page.keyboard.type("17\n21\n")
    expect(page.locator("#typed-error")).to_contain_text("not a roll of 1d20")
    page.keyboard.type("2\n19\n")
    expect_saved(page, 3)
    page.keyboard.press("Backspace")
    expect_saved(page, 2)
    page.keyboard.type("5")
    for _ in range(2):  # once too often, which must not undo the 2
        page.keyboard.press("Backspace")
    expect_saved(page, 2)
    (session,) = [session for session in room.book.list_sessions() if not session.classroom]
    assert room.book.show(session.id).counts == {2: 1, 17: 1}
    page.route("**/api/**", lambda route: route.abort())
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#saved")).to_have_text("Offline: undo not saved yet")
    page.get_by_role("link", name="Back to the first page").click()
    expect(page.get_by_role("heading", name="Test a doubtful die")).to_be_visible()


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


def test_virtual_dice_show_what_the_server_rolled(room):
    code = room.book.create_class("virtual").code
    phone = room.student(code, "Ann")
    room.teacher(f"/teacher/classes/{code}").get_by_label("Virtual dice are allowed").check()
    for _ in range(3):
        phone.get_by_role("button", name="Roll virtual dice").tap()
    expect_saved(phone, 3)
    expect(phone.locator("#latest b")).to_have_text([str(total) for total in room.stored("virtual")["totals"]])
    expect(phone.locator("#pad")).to_be_hidden()


def totals_on_page(page, dice, typed):
    script = """async (sent) => {
        const [dice, typed] = JSON.parse(sent), { parseRoll } = await import("/static/dice.js");
        return typed.map((text) => parseRoll(dice, text)?.total ?? null);
    }"""
    return page.evaluate(script, json.dumps([dice_spec(Dice.parse(dice)), typed]))


def test_the_pages_arithmetic(room):
    page = room.device(PHONE)
    page.goto(room.url)
    cases = [
        ("4d6kh3", "1 6 2 5", 13),
        ("2d20kl1", "19,3", 3),
        ("3d6ge5", "5-4-6", 2),
        ("2d6+1", "3+4", 8),
        ("4dF", "-1 −1 0 1", -1),
        ("d6+d8", "2 8", 10),
        ("d6+d8", "8 2", None),
        ("2d6", "13", None),
        ("2d6", "", None),
        ("2d6", "3+4=7", 7),
        ("2d6", "3+4=8", None),
        ("2d6+1", "5+1", None),
        ("4dF", "+ - 0 +", 1),
        ("4dF", "1-1 0 0", None),
        ("2d10", "0 3", 13),
        ("d100", "00", 100),
        ("d100", "0", None),
    ]
    for dice, typed, total in cases:
        assert totals_on_page(page, dice, [typed]) == [total], (dice, typed)


def test_the_page_reads_a_typed_roll_as_the_terminal_does(room):
    page = room.device(PHONE)
    page.goto(room.url)
    words, between = ["", "0", "00", "1", "-1", "3", "10", "+", "-"], [" ", "", "-", "+", ",", "=", " -"]
    typed = sorted({"".join(parts) for parts in product(words, between, words)} | {"(3, 1)", "３ １", "3 1=4", "1=1=1"})
    for dice in ("d6", "d6+1", "2d6", "2d6+1", "2d6-1", "d10", "2d10kh1", "d100", "dF", "2dF", "d6+dF", "d6ge3"):
        in_terminal = dict.fromkeys(typed)
        for text in typed:
            with suppress(RollbookError):
                in_terminal[text] = parse_roll(text, Dice.parse(dice)).total
        assert dict(zip(typed, totals_on_page(page, dice, typed), strict=True)) == in_terminal, dice


def test_the_offline_recorder_saves_a_file_that_imports_with_no_flags(room):
    Path("recorder.html").write_bytes(recorder_page("2d6", 10, "</script>7B"))
    page = room.device(PHONE)
    page.context.set_offline(True)
    page.goto(Path("recorder.html").resolve().as_uri())
    tap(page, 3, 4, 1, 1)
    page.get_by_role("button", name="Undo").tap()
    page.get_by_label("Your name").fill('=Zoë, "Z"')
    page.reload()
    page.get_by_label("Record totals only").check()
    tap(page, 11)
    check_accessible(page)
    (session,) = room.book.import_files(downloaded(page, "Save my rolls"), classroom="offline").sessions
    stored = room.stored("offline")
    assert (session.student, stored["totals"], stored["faces"]) == ('=Zoë, "Z"', [7, 11], [[3, 4], None])
    assert stored["ordered"]
