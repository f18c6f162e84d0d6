from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web import simulated
from tests.web.board_layout import LAYOUT_FAULTS, SCREENS, STAGES
from tests.web.browser.conftest import check_accessible


def open_board(room, code, stage=""):
    page = room.teacher(f"/teacher/classes/{code}/board{stage and '#'}{stage}")
    expect(page.locator("#view > *").first).to_be_visible()
    return page


def expect_stage(page, stage):
    expect(page.locator("#board")).to_have_attribute("data-stage", stage)


def check_fits(page):
    for screen in sorted(SCREENS, key=lambda each: each != page.viewport_size):
        page.set_viewport_size(screen)
        page.evaluate("dispatchEvent(new Event('resize'))")
        assert page.evaluate(LAYOUT_FAULTS) == [], (page.url, screen)


# One lab for each layout. The d100 has the longest labels.
@pytest.mark.parametrize("lab", ["craps", "horse-race", "sample-means", "decay", "de-mere", "fair-die"])
def test_a_clicker_steps_through_a_lesson_that_fits_the_screen(room, lab):
    dice = "d100" if lab == "fair-die" else None
    page = open_board(room, simulated.play(room.book, f"board {lab}", joined=6, lab=lab, dice=dice), "join")
    for stage in STAGES:
        expect_stage(page, stage)
        if stage == "compare":
            page.keyboard.press("v")
            expect(page.locator("h2.virtual").first).to_contain_text("Virtual")
        check_fits(page)
        if lab == "craps":
            check_accessible(page)
        page.keyboard.press("PageDown")
    page.reload()
    expect_stage(page, "closing")
    expect(page.locator(".virtual")).to_have_count(0)
    assert len(room.book.list_sessions(f"board {lab}")) == {"sample-means": 24, "de-mere": 12}.get(lab, 6)
    page.keyboard.press("3")
    expect_stage(page, "roll")
    expect(page.locator(".theory")).to_have_count(0)


def test_a_d20_keeps_every_number_and_forty_names_fit(room):
    loaded = "d:" + ",".join(map(str, [*range(1, 21), 20]))
    code = simulated.play(room.book, "board d20", 36, 4, rolled_with=loaded, lab="fair-die", dice="d20", n=100)
    page = open_board(room, code)
    page.get_by_role("button", name="Reveal theory").click()
    expect_stage(page, "reveal")
    expect(page.locator("#signal")).to_contain_text("Signal: These rolls are hard to explain")
    counts = room.book.analyze(classroom="board d20").pooled.counts
    assert page.locator("text.count:not(.scale)").all_text_contents() == [str(counts[face]) for face in range(1, 21)]
    assert page.locator("svg text[class='']").all_text_contents() == [str(face) for face in range(1, 21)]
    check_fits(page)
    page.keyboard.press("1")
    expect_stage(page, "join")
    page.set_viewport_size(SCREENS[0])
    page.evaluate("dispatchEvent(new Event('resize'))")
    qr = page.locator("#invitation svg").bounding_box()
    page.keyboard.press("n")
    expect(page.locator("#names li")).to_have_count(40)
    expect(page.locator("#names .absent")).to_have_count(4)
    assert page.locator("#invitation svg").bounding_box() == qr
    check_fits(page)
    check_accessible(page)


def test_every_prediction_is_settled_however_many_there_are(room):
    code = simulated.play(room.book, "board votes", joined=3, share=0, lab="sample-means")
    page = open_board(room, code, "predict")
    chosen = [int(text) for text in page.locator(".vote").all_text_contents()]
    assert sum(chosen) == 3 * 4 and 0 not in chosen
    page.keyboard.press("4")
    expect(page.locator(".settled")).to_contain_text(["Something elseTheory: False"])
    assert sum(map(int, page.locator(".settled .students").all_text_contents())) == 3 * 4
    assert page.locator(".settled li:not(:has(.verdict))").count() == 0


def test_two_bets_are_drawn_to_one_scale(room):
    page = open_board(room, simulated.play(room.book, "board bets", joined=3, lab="de-mere"), "roll")
    counts = [int(text) for text in page.locator("text.count:not(.scale)").all_text_contents() if "%" not in text]
    heights = [float(bar.get_attribute("height")) for bar in page.locator(".plot rect.bar").all()]
    assert max(counts[:2]) != max(counts[2:])
    assert [height / count for height, count in zip(heights, counts, strict=True)] == pytest.approx(
        [heights[0] / counts[0]] * 4, rel=0.01
    )


def test_the_board_says_when_it_is_stale_and_still_hides_names(room):
    code = simulated.play(room.book, "board stale", joined=1, lab="sum")
    page = open_board(room, code)
    room.book.edit_class("board stale", new_name="board renamed")
    expect(page.locator("#class-name")).to_have_text("board renamed")
    page.get_by_role("button", name="Show names").click()
    expect(page.locator("#names li")).to_have_count(1)
    page.context.set_offline(True)
    page.get_by_role("button", name="Hide names").click()
    expect(page.locator("#names")).to_have_count(0)
    page.get_by_role("button", name="Reveal theory").click()
    expect(page.locator("#refusal")).to_contain_text("That did not work")
    expect(page.locator("#trouble")).to_contain_text("Not updating")
    expect(page.get_by_role("button", name="Roll", exact=True)).to_have_attribute("aria-current", "step")
    check_fits(page)
    page.context.set_offline(False)
    expect(page.locator("#trouble")).to_be_empty()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#refusal")).to_be_hidden()


def test_the_join_panel_gives_way_and_rolls_are_seen_to_arrive(room):
    Path("roster.csv").write_text("Name\nAnn Lee\nBen Cho\n", encoding="utf-8")
    code = room.book.create_class("board arrivals", lab="sum", roster="roster.csv").code
    token = room.server.join(code, "Ann Lee")
    page = open_board(room, code)
    expect(page.locator("#invitation")).to_be_visible()
    room.server.join(code, "Ben Cho")
    expect_stage(page, "predict")
    expect(page.locator("#latecomers")).to_contain_text(code)
    page.keyboard.press(" ")
    room.server.call("/api/rolls", {"rolls": [{"key": "a", "faces": [3, 4]}]}, token)
    expect(page.locator(".arrival")).to_have_css("animation-name", "arrive")
    page.emulate_media(reduced_motion="reduce")
    expect(page.locator(".arrival")).to_have_css("display", "none")
