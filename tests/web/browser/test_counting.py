"""The pages keep one count, and take one click for one action."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.book.files import some_totals, write_totals
from tests.web.browser.conftest import check_accessible, downloaded, expect_saved, tap
from tests.web.browser.test_queue import cut_off, reconnect

RUN = some_totals(1, 100)


def upload(page, path):
    page.locator("#upload input[type=file]").first.set_input_files(path)


def test_a_replaced_phone_says_how_to_save_its_rolls_and_they_count_once(room):
    code = room.book.create_class("replaced", dice="2d6").code
    old, teacher = room.student(code, "Ann"), room.teacher(f"/teacher/classes/{code}")
    tap(old, 1, 2)
    expect_saved(old, 1)
    cut_off(old)
    tap(old, 3, 4, 5, 6)
    teacher.get_by_role("link", name="Ann").click()
    teacher.get_by_role("button", name="Make a personal code").click()
    new = room.device({})
    new.goto(f"{room.url}/#{teacher.locator('.pass .code').inner_text().replace(' ', '')}")
    expect_saved(new, 1)
    new.keyboard.type("66")
    expect_saved(new, 2)
    reconnect(old)
    expect(old.locator("#notice")).to_contain_text("2 rolls cannot be sent from here")
    check_accessible(old)
    upload(new, downloaded(old, "Save the unsent rolls"))
    expect_saved(new, 4)
    assert room.stored("replaced")["totals"] == [3, 12, 7, 11]


def test_a_double_click_is_one_action(room):
    code = room.book.create_class("clicks", dice="2d6").code
    session = room.book.roll(n=10, student="Ann", classroom="clicks").id
    teacher = room.teacher(f"/teacher/sessions/{session}")

    def double_click(name, answer):
        """With the second click after the answer to the first, as a quick server makes it."""
        box = teacher.get_by_role("button", name=name, exact=True).bounding_box()
        teacher.mouse.move(box["x"] + 9, box["y"] + 9)
        with teacher.expect_response(answer):
            teacher.mouse.down(), teacher.mouse.up()
        teacher.mouse.down(click_count=2), teacher.mouse.up(click_count=2)

    posts = []
    teacher.on("request", lambda request: request.method == "POST" and posts.append(request.url.rpartition("/")[2]))
    teacher.get_by_label("Roll number").fill("3")
    double_click("Remove roll", "**/roll")
    expect(teacher.locator(".rolls li")).to_have_count(9)
    teacher.goto(f"{room.url}/teacher/classes/{code}")
    teacher.get_by_text("Add a student").click()
    teacher.get_by_label("Name", exact=True).fill("Ben")
    double_click("Add", "**/students")
    expect(teacher.get_by_role("link", name="Ben")).to_have_count(1)
    teacher.goto(f"{room.url}/teacher/classes/{code}/board")
    double_click("Close recording", "**/switches")
    expect(teacher.get_by_role("button", name="Open recording")).to_be_visible()
    assert posts == ["roll", "students", "switches"]


def test_the_teacher_pairs_copiers_and_settles_an_overlap(room):
    code = room.book.create_class("settling", dice="2d6").code
    for name, file, totals in [("Ann", "a", RUN), ("Ben", "b", RUN), ("Cy", "c", some_totals(2, 100)[:70])]:
        room.book.import_files(write_totals(f"{file}.csv", totals), classroom="settling", student=name)
    teacher = room.teacher(f"/teacher/classes/{code}")
    room.book.import_files(write_totals("d.csv", some_totals(2, 100)[40:]), classroom="settling", student="Cy")
    expect(teacher.get_by_label("Needs attention")).to_be_visible()
    check_accessible(teacher)
    teacher.get_by_role("button", name="the other 30 rolls").click()
    expect(teacher.get_by_label("Needs attention")).to_have_count(0)
    teacher.get_by_role("button", name="Screen the class").click()
    teacher.get_by_role("button", name="as partners").click()
    expect(teacher.get_by_text("are partners, so their rolls count once")).to_be_visible()
    students = room.book.show_class("settling").students
    assert [(each.n, each.partners) for each in students] == [(100, ("Ben",)), (100, ("Ann",)), (100, ())]


def test_what_is_done_before_the_pages_script_has_come_waits_for_it(room):
    code, teacher, held = room.book.create_class("slow").code, room.teacher(), []
    teacher.route("**/static/uploads.js", lambda route: held.append(route), times=1)
    with teacher.expect_request("**/static/uploads.js"):
        teacher.goto(f"{room.url}/teacher/classes/{code}", wait_until="commit")
    teacher.get_by_label("Virtual dice are allowed").check()
    Path("log.csv").write_text("Die 1,Die 2\n3,4\n1,6\n", encoding="utf-8")
    teacher.get_by_label("Drop spreadsheets").set_input_files("log.csv")
    teacher.get_by_role("button", name="Download blank logs").click()
    with teacher.expect_download():
        held[0].continue_()
    expect(teacher.locator(".upload-summary")).to_have_text("1 of 1 file stored.")
    expect(teacher.locator("#switched-on")).to_have_attribute("data-state-of", re.compile("allows_virtual"))
