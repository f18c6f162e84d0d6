import re

from playwright.sync_api import expect

from tests.marking.lab import fill
from tests.web.browser.conftest import check_accessible

ANSWERS = {"Ann": "Luck.", "Ben": "<b>Magic</b>", "Cy": "Chance.", "Di": None}


def test_marking_by_keyboard_through_a_lost_connection_and_a_reload(room):
    code = room.book.create_class("Marking", dice="d6", n=12, level="basic").code
    for seed, name in enumerate(ANSWERS):
        room.book.roll(student=name, classroom="Marking", seed=seed)
    room.book.worksheet("Marking", formats="xlsx")
    files = [
        fill(f"reports/worksheets/Marking - {name}.xlsx", f"in/{name}.xlsx", {"rolls": 6, "written_1": text})
        for name, text in ANSWERS.items()
    ]
    page = room.teacher(f"/teacher/classes/{code}")
    page.get_by_role("link", name="Marks").click()
    page.get_by_label("Filled worksheets").set_input_files(files)
    page.get_by_role("button", name="Mark them").click()
    expect(page.get_by_text("The marks are kept.")).to_be_visible()
    check_accessible(page)
    page.get_by_role("link", name="Why are your counts").click()
    cards = page.locator(".answers li")
    expect(cards.first).to_be_focused()
    expect(cards.nth(1)).to_contain_text("<b>Magic</b>")
    check_accessible(page)

    page.keyboard.type("72")  # 7 is no mark here
    expect(page.locator("#saved")).to_have_text("All saved")
    page.route("**/answer", lambda route: route.abort())
    page.keyboard.type("cSee 1 and 2.\n1")
    expect(page.locator("#saved")).to_have_text("Not all saved")
    page.reload()
    expect(cards.nth(2)).to_be_focused()
    expect(cards.nth(1).get_by_label("Comment")).to_have_value("See 1 and 2.")
    page.unroute("**/answer")
    cards.nth(2).get_by_role("button", name="2").dblclick()
    expect(page.locator("#left")).to_have_text("Nothing left to mark")
    expect(page.locator("#saved")).to_have_text("All saved")
    assert room.book.gradebook("Marking").table["marks"].tolist() == [3, 2, 3, 1]

    room.book.check(fill(files[0], "late/Ann.xlsx", {"written_1": "Fate."}))
    cards.first.press("1")
    expect(page.get_by_role("alert")).to_have_text(re.compile("for Ann was not saved.*has changed"))
    page.reload()
    expect(cards.first).to_contain_text("you gave 2 to “Luck.”")
