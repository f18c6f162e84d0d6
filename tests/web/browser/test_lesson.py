from pathlib import Path

from playwright.sync_api import expect

from tests.web.browser.conftest import downloaded, expect_saved, tap
from tests.web.browser.small_phone import begin, join


def test_a_whole_lesson(own_room):
    room, teacher = own_room, own_room.teacher()
    teacher.get_by_role("link", name="New class").click()
    teacher.get_by_role("link", name="Which sum is likeliest?").click()
    teacher.get_by_label("Class name").fill("7B")
    teacher.get_by_label("Rolls each").fill("4")
    teacher.get_by_role("button", name="Create class").click()
    teacher.get_by_role("link", name="Show the board").click()
    assert "key=" not in teacher.url

    phone = join(room, teacher.locator("#invitation .code").inner_text(), "Zoë <b>Park")
    teacher.get_by_role("button", name="Roll", exact=True).click()
    assert phone.evaluate("isSecureContext") is False
    begin(phone, "most-likely:7")
    expect(phone.locator("#prediction-made")).to_contain_text("Predicted: 7")
    pad = phone.locator("#pad").bounding_box()
    tap(phone, 3, 4)
    expect_saved(phone, 1)
    assert phone.locator("#pad").bounding_box() == pad and pad["y"] + pad["height"] <= 553
    expect(teacher.locator("#n")).to_have_text("1")

    phone.context.set_offline(True)
    tap(phone, 6, 6, 1, 1)
    phone.get_by_role("button", name="Undo").tap()
    tap(phone, 2, 5)
    expect(phone.locator("#saved")).to_have_text("Offline: 2 not saved yet")
    expect(phone.locator("#latest .waiting")).to_have_count(2)
    phone.context.set_offline(False)
    expect_saved(phone, 3)

    room.server.kill()
    tap(phone, 4, 4)
    expect(teacher.locator("#trouble")).to_contain_text("Not updating")
    room.server.start()
    expect_saved(phone, 4)
    assert room.stored("7B")["faces"] == [[3, 4], [6, 6], [2, 5], [4, 4]]
    assert room.stored("7B")["predictions"] == ["most-likely:7"]

    expect(teacher.locator("#finished")).to_contain_text("1 reached 4 rolls")
    expect(teacher.get_by_role("img", name="Sum. 7: 2, 8: 1, 12: 1.")).to_be_visible()
    expect(teacher.locator("svg .theory")).to_have_count(0)
    teacher.get_by_role("button", name="Reveal theory").click()
    expect(teacher.locator("svg .theory")).to_have_count(11)
    assert "Park" not in teacher.content()
    teacher.get_by_role("button", name="Close recording").click()
    expect(phone.locator("#notice")).to_have_text("Recording is closed.")

    assert "Zoë &lt;b&gt;Park" in Path(downloaded(phone, "Download my report")).read_text(encoding="utf-8")
    teacher.get_by_role("link", name="Back to the class").click()
    assert len(Path(downloaded(teacher, "Export CSV")).read_text(encoding="utf-8").splitlines()) == 5
