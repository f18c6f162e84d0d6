"""A student's way through a lab, on a small phone."""

from playwright.sync_api import expect

from rollbook.labs.catalog import builtin_labs
from rollbook.lesson.switches import set_switches
from tests.book.files import some_totals, write_totals
from tests.web.browser.conftest import check_accessible, downloaded, expect_saved
from tests.web.browser.small_phone import SMALL, begin, check_in_sight, join, press, start
from tests.web.browser.test_queue import cut_off, reconnect


def totals(room, classroom):
    listed = room.book.list_sessions(classroom)
    return {info.dice: room.book.show(info.id)._rolls.totals.tolist() for info in listed if info.n}


def class_with_virtual_dice(room, name, **settings):
    code = room.book.create_class(name, **settings).code
    set_switches(room.book._context, code, {"allows_virtual": True})
    return code


def test_every_labs_first_screen_and_controls_fit(room):
    phone = join(room, class_with_virtual_dice(room, "fitting", dice="10d6"), "Ann")
    for lab in [None, *builtin_labs().values()]:
        if lab:
            room.book.edit_class("fitting", lab=lab)
            phone.evaluate("dispatchEvent(new Event('online'))")  # or it would ask only in a few seconds
            expect(phone.locator("#experiment")).to_have_text(f"fitting · {lab.title}")
            phone.evaluate("document.getElementById('dismiss').click()")
        expect(phone.locator("#use-virtual")).to_be_visible()
        check_in_sight(phone)
        begin(phone)
        check_in_sight(phone)


def test_predictions_close_while_theory_is_on_the_board(room):
    code = room.book.create_class("revealed", lab="sum").code
    phone = join(room, code, "Ann")
    with phone.expect_response("**/api/prediction"):
        phone.locator('#claims input[value="most-likely:12"]').check()

    def reveal(is_on):
        set_switches(room.book._context, code, {"theory_revealed": is_on})
        phone.evaluate("dispatchEvent(new Event('online'))")

    reveal(True)
    expect(phone.locator("#too-late")).to_contain_text("closed. You said: 12 is the most likely sum.")
    expect(phone.locator("#predict")).to_be_hidden()
    reveal(False)
    expect(phone.locator("#predict")).to_be_visible()
    expect(phone.locator("#too-late")).to_be_hidden()


def test_every_face_of_a_d20_can_be_predicted(room):
    phone = join(room, class_with_virtual_dice(room, "twenty", lab="fair-die", dice="d20"), "Ann")
    expect(phone.locator("#claims span")).to_have_text(["The die is fair", *map(str, range(1, 21))])
    check_in_sight(phone)


def test_chicago_says_the_target_and_how_the_game_stands(room):
    phone = start(room, room.book.create_class("chicago", lab="chicago").code, "Ann")
    line = phone.locator("#groups")
    expect(line).to_have_text("Target: 2")
    phone.keyboard.type("11")
    expect(line).to_have_text("Target: 3 This game: 1 hit, 2 up")
    check_in_sight(phone)
    phone.keyboard.type("66" * 10)  # nine misses at 3 each, and the 12
    expect(line).to_have_text("Target: 2 Last game: 2 hits, 13 down")
    phone.keyboard.type("34")
    expect(line).to_have_text("Target: 3 This game: 0 hits, 3 down")
    press(phone, "Undo", "Undo")
    expect(line).to_have_text("Target: 12 This game: 1 hit, 25 down")


def test_a_race_from_the_prediction_to_the_report(room):
    phone = join(room, room.book.create_class("race", lab="horse-race", n=1).code, "Ann")
    expect(phone.locator("#task")).to_have_text("Roll your two dice, then tap what you got.")
    expect(phone.locator("#pad")).to_be_hidden()
    expect(phone.locator("#claims .gap")).to_have_text("Horse ____ is the most likely winner")
    expect(phone.locator("#claims span")).to_have_text([str(horse) for horse in range(2, 13)])
    check_accessible(phone)
    begin(phone, "most-likely:7")
    phone.keyboard.type("11" + "34" * 9)
    expect(phone.get_by_role("img", name="out of 10. 2: 1, 7: 9.")).to_be_visible()
    check_in_sight(phone)
    check_accessible(phone)
    phone.keyboard.type("52" + "66")  # the last comes after the finish
    expect(phone.locator("#latest")).to_contain_text("Horse 7 wins!")
    expect(phone.locator("#result")).to_contain_text("Your prediction was right")
    check_accessible(phone)
    assert totals(room, "race") == {"2d6": [2] + [7] * 10}
    press(phone, "Add extra races", 6, 6)
    expect(phone.get_by_role("img", name="out of 10. 12: 1.")).to_be_visible()
    expect_saved(phone, 1)
    press(phone, "Read my report")
    report = phone.frame_locator("#report-frame")
    expect(report.locator("main")).to_contain_text("Ann")
    assert report.locator("article").evaluate("(node) => getComputedStyle(node).maxWidth") != "none"


def test_parts_are_done_in_turn_offline_and_a_saved_file_adds_nothing_twice(room):
    phone = start(room, room.book.create_class("means", lab="sample-means", n=1).code, "Ann")
    cut_off(phone)
    press(phone, 4)
    phone.locator("#next-part").dblclick()  # Start comes up under the thumb
    expect(phone.locator("#predict")).to_be_visible()
    begin(phone)
    press(phone, 1, 2, "Undo the last one", 5, 6, "Part 4: Mean of 10 dice")
    begin(phone)
    phone.keyboard.type("123456")
    phone.reload()
    expect(phone.locator("#prompt")).to_contain_text("die 7 of 10")
    phone.get_by_label("Record just the mean").check()
    phone.locator("#typed").fill("35")
    press(phone, "Add")
    expect(phone.locator("#typed-error")).to_contain_text("not a possible mean")
    check_in_sight(phone)
    phone.locator("#typed").fill("3.5")
    press(phone, "Add")
    room.book.import_files(downloaded(phone, "Save my rolls as a file"), classroom="means")
    reconnect(phone)
    expect_saved(phone, 1)
    assert totals(room, "means") == {"mean:1d6": [4], "mean:2d6": [11], "mean:10d6": [35]}
    expect(phone.locator("#next-part")).to_have_text("Next: Mean of 5 dice")
    press(phone, "Read my report")
    expect(phone.frame_locator("#report-frame").locator("h1")).to_have_text("What happens to the mean of more dice?")


def test_a_decay_refuses_more_than_were_left_and_ends_at_none(room):
    phone = start(room, room.book.create_class("decay", lab="decay").code, "Ann")
    press(phone, "10 fewer")
    phone.locator("#enter").dblclick()
    expect_saved(phone, 1)
    phone.keyboard.type("80\n81\n")
    expect(phone.locator("#typed-error")).to_contain_text("Only 80 were left")
    expect(phone.locator("#typed-error")).to_be_in_viewport()
    phone.keyboard.type("0\n")
    expect(phone.locator("#result")).to_contain_text("Your half-life")
    expect(phone.locator("#extra")).to_be_hidden()


def test_virtual_dice_are_a_choice_that_can_be_taken_back_and_stop_at_the_number_planned(room):
    phone = join(room, class_with_virtual_dice(room, "virtual", n=12), "Ann")
    phone.locator("#use-virtual").check()
    begin(phone)
    press(phone, "Back to the start")
    expect(phone.locator("#use-real")).to_be_visible()
    begin(phone)
    check_in_sight(phone)
    press(phone, "Roll 10 times", "Roll 2 times")
    expect(phone.locator("#finish")).to_be_visible()
    expect(phone.locator("#latest b")).to_have_text([str(total) for total in room.stored("virtual")["totals"][7:]])


def test_virtual_dice_stop_at_the_end_of_a_race(room):
    phone = join(room, class_with_virtual_dice(room, "virtual race", lab="horse-race", n=1), "Ann")
    phone.locator("#use-virtual").check()
    begin(phone)
    phone.wait_for_function("""() => {
        ["throw-ten", "throw"].forEach((id) => document.getElementById(id).click());
        return !document.getElementById("finish").hidden;
    }""")
    rolls = totals(room, "virtual race")["2d6"]
    assert [horse for horse in set(rolls) if rolls.count(horse) >= 10] == rolls[-1:] and rolls.count(rolls[-1]) == 10


def test_an_own_phone_carries_on_even_with_its_storage_wiped_and_a_shared_one_asks_the_name(room):
    code = room.book.create_class("seats", dice="d6").code
    phone = join(room, code, "Ann", own=True)
    begin(phone)
    press(phone, 3)
    expect_saved(phone, 1)
    anns_page = phone.url
    phone.evaluate("localStorage.clear()")
    phone.goto(f"{room.url}/#{code}")
    expect_saved(phone, 1)
    phone.route("**/api/rolls", lambda route: route.abort())
    press(phone, 4, "Pass to another student")
    expect(phone.locator("#join")).to_be_visible()
    phone.unroute("**/api/rolls")
    with phone.expect_response(lambda answer: answer.url.endswith("/rolls") and answer.request.method == "POST"):
        join(room, code, "Ben", phone)
    assert totals(room, "seats") == {"1d6": [3, 4]}
    # The page redraws at the worst moment: after the address has changed, and before it hears of that.
    phone.evaluate("(page) => { location.href = page; dispatchEvent(new Event('storage')); }", anns_page)
    expect(phone.locator("#join")).to_be_visible()
    assert "Ann" not in phone.content()
    phone.evaluate("localStorage.clear()")
    expect_saved(join(room, code, "Ann", phone), 2)


def test_the_phone_counts_an_upload_withdraws_it_and_follows_new_dice(room):
    phone = join(room, room.book.create_class("own uploads", dice="2d6", n=30).code, "Ann")
    phone.on("dialog", lambda dialog: dialog.accept())
    phone.locator("#upload input[type=file]").first.set_input_files(write_totals("log.csv", some_totals(1, 30)))
    expect(phone.locator(".count-line")).to_contain_text("30 of 30 rolls")
    press(phone, "Add extra rolls", 1, 2)
    expect_saved(phone, 31)
    press(phone, "Withdraw log.csv")
    expect_saved(phone, 1)
    room.book.edit_class("own uploads", dice="d20")
    expect(phone.locator("#refused")).to_contain_text("Your class has changed to 1d20")
    phone.reload()
    begin(phone)
    check_in_sight(phone)
    press(phone, 18)
    expect_saved(phone, 1)
    assert room.book.show_class("own uploads").students[0].n == 1


def test_a_doubtful_die_is_typed_in_and_has_its_verdict_at_the_last_roll(room):
    page = room.teacher()
    form = page.locator("form[action$='doubtful-die']")
    form.locator("[name=dice]").fill("d20")
    form.locator("[name=n]").fill("12")
    form.get_by_role("button", name="Record here").click()
    expect_saved(page, 0)
    page.keyboard.type("17\n21\n")
    expect(page.locator("#typed-error")).to_contain_text("not a possible face")
    page.keyboard.type("2\n19\n")
    expect_saved(page, 3)
    page.keyboard.press("Backspace")
    expect_saved(page, 2)
    page.keyboard.type("5")
    for _ in range(2):  # once too often, which must not undo the 2
        page.keyboard.press("Backspace")
    page.keyboard.type("20\n" * 10)
    expect(page.locator("#result")).to_contain_text("The face 20 came up")
    expect(page.get_by_role("img", name="2: 1, 17: 1, 20: 10.")).to_have_count(1)
    page.route("**/api/**", lambda route: route.abort())
    page.get_by_role("button", name="Undo the last one").click()
    expect(page.locator("#saved")).to_have_text("Offline: undo not saved yet")
    page.get_by_role("link", name="Back to the first page").click()
    expect(form).to_be_visible()


def test_the_laptop_follows_a_doubtful_die_that_a_phone_records(room):
    laptop, phone = room.teacher(), room.device(SMALL)
    form = laptop.locator("form[action$='doubtful-die']")
    form.locator("[name=dice]").fill("d6")
    form.locator("[name=n]").fill("12")
    form.get_by_role("button", name="Record on a phone").click()
    link = f"{room.url}/#{laptop.locator('.pass .code').inner_text().replace(' ', '')}"
    phone.goto(link)
    press(phone, 1)
    expect(laptop.locator("#so-far")).to_have_text("1 of 12 rolls")
    expect(laptop.locator("#verdict")).to_be_hidden()
    phone.goto(link)  # scanned again
    expect_saved(phone, 1)
    phone.keyboard.type("4" * 11)
    for verdict in (phone.locator("#result"), laptop.locator("#verdict")):
        expect(verdict).to_contain_text("The face 4 came up 11 times")
    expect(laptop.get_by_role("img", name="How often")).to_have_count(1)
    check_accessible(laptop)
    press(phone, "Undo the last one")
    expect(laptop.locator("#verdict")).to_be_hidden()
