"""Files coming in, as a teacher and a student meet them."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

from tests.book.files import some_totals, write, write_totals
from tests.web.browser.conftest import check_accessible

CLASS = ["Ann Lee", "Ben Cho", "Cy Day", "Di Fox", "Ed Gray", "Flo Hall", "Gus Imre", "Hal Jay"]


def cell(page, address):
    return page.locator(f"[data-address={address}]")


def totals(room, classroom):
    (session,) = [each for each in room.book.list_sessions(classroom) if each.n]
    return room.book.show(session.id).to_dict()["totals"]


def test_a_zips_unsettled_files_outlast_a_reload_and_a_failed_upload(room):
    code = room.book.create_class("zip", dice="2d6", roster=write("roster.csv", "\n".join(["Name", *CLASS]))).code
    for number, name in enumerate(["Ann Lee", "Speedy", "Visitor"], 7701):
        write_totals(f"moodle/{name}_{number}_assignsubmission_file/Book1.csv", some_totals(name))
    teacher = room.teacher(f"/teacher/classes/{code}")
    summary = teacher.locator(".upload-summary")
    teacher.get_by_label("Drop spreadsheets").set_input_files(shutil.make_archive("download", "zip", "moodle"))
    expect(summary).to_have_text("1 of 3 files stored; 2 to settle.")
    check_accessible(teacher)
    teacher.reload()
    expect(summary).to_have_text("0 of 2 files stored; 2 to settle.")
    teacher.locator(".upload", has_text="Visitor").get_by_role("button", name="Leave this file out").click()
    teacher.route("**/teacher/import", lambda route: route.abort(), times=1)
    teacher.get_by_label("All the choices").select_option(label="Hal Jay")
    teacher.get_by_role("button", name="Choose", exact=True).click()
    teacher.get_by_role("button", name="Try again").click()
    expect(summary).to_have_text("1 of 1 file stored.")
    assert {each.student: each.n for each in room.book.list_sessions("zip")} == {"Ann Lee": 30, "Hal Jay": 30}
    assert teacher.evaluate("sessionStorage.length") == 0


def test_a_teacher_selects_the_rolls_with_the_mouse_or_the_keyboard(room):
    first, second = some_totals("first"), some_totals("second")
    write("two.csv", "".join(f"{one},{other}\n" for one, other in zip(first, second, strict=True)))
    teacher = room.teacher(f"/teacher/classes/{room.book.create_class('select', dice='2d6').code}")
    teacher.get_by_label("Drop spreadsheets").set_input_files("two.csv")
    apply = teacher.get_by_role("button", name="as the rolls")
    cell(teacher, "A2").drag_to(cell(teacher, "B5"))
    expect(apply).to_have_text("Read A2:B5 as the rolls")
    cell(teacher, "A7").click(modifiers=["Shift"])
    expect(apply).to_have_text("Read A2:A7 as the rolls")
    for key in ("Control+Home", "ArrowRight", "Control+Shift+ArrowDown"):
        teacher.keyboard.press(key)
    expect(apply).to_have_text("Read B1:B30 as the rolls")
    check_accessible(teacher)
    teacher.keyboard.press("Enter")
    expect(teacher.locator(".upload [name=range]")).to_have_value("B1:B30")
    replace = teacher.get_by_role("button", name="Replace")
    expect(replace.or_(teacher.locator("[data-state=stored]"))).to_be_visible()
    if replace.is_visible():  # both columns were stored at first
        replace.click()
    expect(teacher.locator("td[data-role=roll]")).to_have_text(list(map(str, second)))
    expect(teacher.locator(".upload-summary")).to_have_text("1 of 1 file stored.")
    assert totals(room, "select") == second


def test_a_student_mends_bad_cells_far_down_on_a_phone(room):
    rolled = some_totals("phone", 400)
    write_totals("mine.csv", [*rolled[:248], 77, *rolled[249:298], "1O", *rolled[299:]])
    phone = room.student(room.book.create_class("mend", dice="2d6").code, "Ann")
    phone.get_by_label("Upload it instead").set_input_files("mine.csv")
    expect(phone.locator("td[data-role=bad]")).to_have_count(2)
    assert "--" not in phone.locator(".upload").inner_text()
    check_accessible(phone)
    phone.get_by_label("Cell A250").tap()
    for typed in (rolled[248], rolled[298]):
        phone.keyboard.type(str(typed))
        phone.keyboard.press("Enter")
    expect(phone.locator(".upload-summary")).to_have_text("1 of 1 file stored.")
    assert totals(room, "mend") == rolled


def test_a_student_picks_the_rolls_by_their_corners_on_a_phone(room):
    Path("mine.csv").write_text("Total\n7\n12\n2\n5\n99\n", encoding="utf-8")
    phone = room.student(room.book.create_class("corners", dice="2d6").code, "Ann")
    phone.get_by_label("Upload it instead").set_input_files("mine.csv")
    phone.get_by_role("button", name="Select the rolls").tap()
    cell(phone, "A2").tap()
    cell(phone, "A5").tap()
    phone.get_by_role("button", name="Read A2:A5 as the rolls").tap()
    expect(phone.locator(".upload-summary")).to_have_text("1 of 1 file stored.")
    assert totals(room, "corners") == [7, 12, 2, 5]


def test_a_typed_roster_is_saved_as_it_is_shown(room):
    teacher = room.teacher("/teacher/classes/new?lab=craps")
    teacher.get_by_label("Class name").fill("typed")
    teacher.get_by_text("Roster", exact=True).click()
    teacher.get_by_label("Students, one on each line").fill("Period 3\nAnn List, Ben Grade, Ms Day, Cy Period")
    expect(teacher.locator(".roster-said")).to_contain_text("3 students, and 2 lines left out")
    check_accessible(teacher)
    teacher.get_by_role("checkbox", name="Ben Grade").uncheck()
    teacher.get_by_role("checkbox", name="Ms Day").check()
    teacher.get_by_role("button", name="Create class").click()
    expect(teacher.get_by_role("heading", level=1)).to_have_text("typed")
    assert {each.name for each in room.book.show_class("typed").students} == {"Ann List", "Ms Day", "Cy Period"}
