"""A phone's queue is never lost, and never stuck."""

from playwright.sync_api import expect

from tests.web.browser.conftest import expect_saved, tap
from tests.web.browser.small_phone import begin, check_in_sight, join, start


def cut_off(page):
    page.context.route("**/api/**", lambda route: route.abort())


def reconnect(page):
    page.context.unroute("**/api/**")


def test_a_reload_a_second_tab_and_lost_answers_lose_nothing(room):
    first = start(room, room.book.create_class("tabs").code, "Ann")
    cut_off(first)
    first.keyboard.type("11")
    first.reload()
    second = first.context.new_page()
    second.goto(first.url)
    for count, (tab, keys) in enumerate([(second, "22"), (first, "33"), (second, "44")], 1):
        expect(tab.locator("#count")).to_have_text(str(count))
        tab.keyboard.type(keys)
    expect(first.locator("#count")).to_have_text("4")
    first.keyboard.press("Backspace")

    def lose_the_answer(route):
        sent = route.request
        room.server.call("/api/rolls", sent.post_data_json, sent.headers["authorization"].split()[1])
        route.abort()

    with first.expect_event("requestfailed", lambda _: room.stored("tabs")["n"] == 3):
        first.route("**/api/rolls", lose_the_answer, times=1)
    reconnect(first)
    for tab in (first, second):
        expect_saved(tab, 3)
    assert room.stored("tabs")["faces"] == [[1, 1], [2, 2], [3, 3]]


def test_rolls_wait_out_closed_recording_and_a_new_sign_in(room):
    code = room.book.create_class("closed").code
    phone, teacher = start(room, code, "Ann"), room.teacher(f"/teacher/classes/{code}")
    cut_off(phone)
    tap(phone, 1, 2)
    with teacher.expect_response("**/switches"):
        teacher.get_by_label("Recording is open").uncheck()
    reconnect(phone)
    expect(phone.locator("#notice")).to_contain_text("stays on this device")
    with teacher.expect_response("**/switches"):
        teacher.get_by_label("Recording is open").check()
    expect_saved(phone, 1)

    def personal_code():
        teacher.reload()
        teacher.get_by_role("button", name="Make a personal code").click()
        return teacher.locator(".pass .code").inner_text()

    cut_off(phone)
    tap(phone, 5, 6)
    teacher.get_by_role("link", name="Ann").click()
    room.server.join(personal_code(), "")
    reconnect(phone)
    phone.get_by_role("link", name="Enter a code").tap()
    phone.get_by_label("Code").fill(personal_code())
    phone.get_by_role("button", name="Join").tap()
    expect_saved(phone, 2)
    assert room.stored("closed")["faces"] == [[1, 2], [5, 6]]


def test_a_refused_roll_is_in_sight_until_the_next_good_one(room):
    phone = start(room, room.book.create_class("refused", dice="d6").code, "Ann")
    phone.route(
        "**/api/rolls", lambda route: route.continue_(post_data=route.request.post_data.replace("[6]", "[7]")), times=1
    )
    pad = phone.locator("#pad").bounding_box()
    tap(phone, 6)
    expect(phone.locator("#refused")).to_contain_text("The result 6 was not saved. 7 is not on this die")
    check_in_sight(phone)
    assert phone.locator("#pad").bounding_box() == pad
    tap(phone, 1, 2)
    expect_saved(phone, 2)
    expect(phone.locator("#refused")).to_be_hidden()
    assert room.stored("refused")["totals"] == [1, 2]
    room.book.edit(room.stored("refused")["id"], roll=2, to=4)
    expect(phone.locator("#latest li")).to_have_text(["1", "4"])


def test_rolls_made_offline_are_kept_when_the_class_changes_its_dice(room):
    phone = join(room, room.book.create_class("changed", dice="d6").code, "Ann")
    cut_off(phone)
    begin(phone, "most-likely:6")
    tap(phone, 1, 6, 2)
    room.book.edit_class("changed", dice="d4")
    reconnect(phone)
    expect(phone.locator("#refused")).to_contain_text("changed to 1d4. Your earlier rolls are kept")
    expect_saved(phone, 0)
    assert [(each.dice, each.n) for each in room.book.list_sessions("changed")] == [("1d6", 3), ("1d4", 0)]


def test_a_prediction_made_offline_is_sent_before_the_rolls(room):
    phone = join(room, room.book.create_class("predicted").code, "Ann")
    cut_off(phone)
    begin(phone, "most-likely:7")
    tap(phone, 3, 4)
    phone.reload()
    expect(phone.locator("#prediction-made")).to_have_text("Predicted: 7 is the most likely sum")
    reconnect(phone)
    expect_saved(phone, 1)
    assert room.stored("predicted")["predictions"] == ["most-likely:7"]


def test_a_refused_prediction_is_shown_and_the_rolls_go_on(room):
    phone = join(room, room.book.create_class("mispredicted", dice="d6").code, "Ann")
    cut_off(phone)
    begin(phone, "most-likely:6")
    tap(phone, 3)
    room.book.roll(n=5, student="Ann", classroom="mispredicted")
    reconnect(phone)
    expect(phone.locator("#refused")).to_contain_text("Your prediction was not saved")
    expect_saved(phone, 6)
    assert room.book.show(room.book.list_sessions("mispredicted")[0].id).predictions == ()
