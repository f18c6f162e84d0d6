from pathlib import Path

from selenium.webdriver.common.keys import Keys

from rollbook import Rollbook
from rollbook.lesson.offline_recorder import recorder_page
from tests.web import simulated
from tests.web.board_layout import LAYOUT_FAULTS, SCREENS, STAGES
from tests.web.other_browsers.window import Window

PHONE = (500, 553)  # Firefox's windows go no narrower


def open_board(driver, server, code):
    board = Window(driver, f"http://lesson.test:{server.port}/teacher?key={server.key}", **SCREENS[0])
    driver.get(f"http://lesson.test:{server.port}/teacher/classes/{code}/board#join")
    board.find("#board[data-stage=join]")
    return board


def faults(board):
    return board.run(f"dispatchEvent(new Event('resize')); return (\n{LAYOUT_FAULTS})()")


def test_a_whole_lesson(driver, server, database):
    with Rollbook(database) as book:
        board = open_board(driver, server, book.create_class(driver.name, lab="craps", n=3).code)
        code = board.find("#invitation .code").text
        phone = Window(driver, f"http://lesson.test:{server.port}/#{code}", *PHONE)
        assert phone.run("return isSecureContext") is False
        phone.find("#name").send_keys("Ann O'Neil", Keys.ENTER)
        board.find("#finished", "1 joined")

        board.key(Keys.PAGE_DOWN)
        phone.find('#claims input[value="most-likely:point"]').click()
        phone.find("#begin").click()
        board.find("#finished", "1 predicted")

        board.key(Keys.PAGE_DOWN)
        phone.press(3, 4, 6, 6, "Undo", 1, 1, 2)
        phone.find("#saved", "All saved")
        phone.driver.refresh()
        phone.press(6)
        phone.find("#result", "A point came up once")
        board.find("#finished", "1 reached 3 rolls")
        assert board.find("#view svg").get_attribute("aria-label") == "Sum. 2: 1, 7: 1, 8: 1."
        (session,) = book.list_sessions(driver.name)
        stored = book.show(session.id).to_dict()
        assert (session.student, stored["faces"]) == ("Ann O'Neil", [[3, 4], [1, 1], [2, 6]])
        assert stored["predictions"] == ["most-likely:point"]

    board.key(Keys.PAGE_DOWN)
    board.find(".settled", "Theory: True")
    board.key("c")
    phone.find("#notice", "Recording is closed")
    phone.press("Read my report")
    driver.switch_to.frame(phone.find("#report-frame"))
    phone.find("body", "244/495")
    driver.switch_to.default_content()


def test_every_step_of_the_board_fits_with_forty_names(driver, server, database):
    with Rollbook(database) as book:
        board = open_board(driver, server, simulated.play(book, f"forty {driver.name}", 36, 4, lab="craps"))
    for screen in SCREENS:
        board.resize(**screen)
        for stage in STAGES:
            board.find(f"#board[data-stage={stage}]")
            if stage == "compare":
                board.key("v")
                board.find("h2.virtual", "Virtual")
            assert faults(board) == [], (stage, screen)
            board.key(Keys.PAGE_DOWN)
        board.key("1n")
        board.find("#names .absent")
        assert (board.run("return document.querySelectorAll('#names li').length"), faults(board)) == (40, [])
        board.key("n")


def test_the_offline_recorder_keeps_its_rolls_and_saves_a_file_that_imports(driver):
    Path("recorder.html").write_bytes(recorder_page("2d6", 10, "7B"))
    phone = Window(driver, Path("recorder.html").resolve().as_uri(), *PHONE)
    phone.press(3, 4, 1, 1, "Undo", 5)
    phone.find("#student").send_keys("Ann Lee")
    driver.refresh()
    phone.press(6)
    Path("rolls.csv").write_bytes(phone.saved_by("Save my rolls"))
    with Rollbook("offline.db") as book:
        (session,) = book.import_files("rolls.csv", classroom="7B").sessions
        assert (session.student, book.show(session.id).to_dict()["faces"]) == ("Ann Lee", [[3, 4], [5, 6]])
