"""The recorder that is one file. What it saves must import with no flags."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from rollbook.lesson.offline_recorder import recorder_page
from tests.web.browser.conftest import check_accessible, downloaded
from tests.web.browser.small_phone import SMALL, check_in_sight, press

# The buttons to press, and the totals that they make in each session.
LABS = {
    "spinner": (["Red", "Undo", "Green", "Blue"], [[3, 2]]),
    "coins": ([10, 0], [[10, 0]]),
    "until-six": (["Not yet", "Not yet", "Undo", "Got a 6", "Got a 6"], [[2, 1]]),
    "de-mere": (["Win", "Lose", "Next: A double 6 in 24 rolls", "Lose"], [[1, 2], [2]]),
    "sample-means": ([6, 1, "Next: Mean of 2 dice", 3, 4], [[6, 1], [7]]),
    "decay": (["10 fewer", "5 fewer", "1 more", "Record 86 left", "Record 86 left"], [[86, 86]]),
    "horse-race": ([3, 4, 1, 1], [[7, 2]]),
    "dice-duel": ([9, 8, 2, 6], [[1, 2]]),
}


def opened(page, content):
    Path("recorder.html").write_bytes(content)
    page.context.set_offline(True)
    page.goto(Path("recorder.html").resolve().as_uri())
    return page


def test_a_reload_keeps_the_rolls_the_way_of_entering_them_and_half_a_roll(room):
    page = opened(room.device(SMALL), recorder_page("2d6", 10, "</script>7B"))
    press(page, 3, 4, 1, 1, "Undo", 5)
    page.get_by_label("Your name").fill('=Zoë, "Z"')
    page.reload()
    expect(page.locator("#prompt")).to_have_text("Got 5. Tap die 2 of 2")
    page.get_by_label("Record totals only").check()
    page.reload()
    press(page, 11)
    check_accessible(page)
    (session,) = room.book.import_files(downloaded(page, "Save my rolls"), classroom="offline").sessions
    stored = room.stored("offline")
    assert (session.student, stored["totals"], stored["faces"]) == ('=Zoë, "Z"', [7, 11], [[3, 4], None])
    assert stored["ordered"]


@pytest.mark.parametrize("name", LABS)
def test_each_kind_of_lab_has_controls_that_fit_and_a_file_that_imports(room, name):
    labels, totals = LABS[name]
    room.book.create_class(f"offline {name}", lab=name, n=2)
    (recorder,) = [path for path in room.book.template(classroom=f"offline {name}").paths if "recorder" in path.name]
    page = opened(room.device(SMALL), recorder.read_bytes())
    check_in_sight(page)
    press(page, *labels)
    check_in_sight(page)
    page.get_by_label("Your name").fill("Ann")
    for _ in range(2):  # a later save takes the earlier one's place
        room.book.import_files(downloaded(page, "Save my rolls"), classroom=f"offline {name}")
    sessions = room.book.list_sessions(f"offline {name}")
    assert [room.book.show(each.id)._rolls.totals.tolist() for each in sessions] == totals
