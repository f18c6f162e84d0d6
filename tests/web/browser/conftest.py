"""Chromium, talking to a real server under a name that is not a secure context, as a phone in a classroom does."""

import re
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from rollbook import Rollbook
from tests import programs
from tests.web.running import Server, free_port

PHONE = {"viewport": {"width": 360, "height": 660}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PATIENCE = 200_000  # ends a hang; it is no measure of speed
# Each new window would load the address bar's own pages, which take more CPU than the page under test.
# This list replaces Playwright's, so its later lines repeat those that matter here.
UNWANTED_FEATURES = [
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("MediaRouter", "OptimizationHints", "AimEnabled", "PreconnectToSearch", "NetworkTimeServiceQuerying"),
]
# Only the faults leave the browser: the whole result takes longer to send than to find.
SERIOUS_FAULTS = """axe.run({ resultTypes: ["violations"], selectors: false }).then(({ violations }) =>
    violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => [id, nodes[0].html]))"""
expect.set_options(timeout=PATIENCE)


class Room:
    """A server, and the devices in front of it."""

    def __init__(self, browser, server, book):
        self.browser, self.server, self.book = browser, server, book
        self.url = f"http://lesson.test:{server.port}"
        self.devices, self.faults = [], []

    def device(self, screen):
        context = self.browser.new_context(**screen)
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda fault: self.faults.append(str(fault.error)))
        context.on("console", lambda said: "Security Policy" in said.text and self.faults.append(said.text))
        self.devices.append(context)
        return context.new_page()

    def teacher(self, path=None):
        page = self.device(LAPTOP)
        page.goto(self.server.teacher_link)
        if path:
            page.goto(self.url + path)
        return page

    def student(self, code, name, begin=True):
        page = self.device(PHONE)
        page.goto(f"{self.url}/#{code}")
        expect(page.locator("#name")).to_be_focused()
        page.keyboard.type(name)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        if begin and page.locator("#begin").count():
            page.locator("#begin").click()
        return page

    def stored(self, classroom):
        (session,) = self.book.list_sessions(classroom)
        return self.book.show(session.id).to_dict()

    def empty(self):
        while self.devices:
            self.devices.pop().close()
        faults, self.faults = self.faults, []
        assert faults == []


def tap(page, *faces):
    for face in faces:
        page.get_by_role("button", name=str(face), exact=True).tap()


def expect_saved(page, n):
    expect(page.locator("#count")).to_have_text(str(n))
    expect(page.locator("#saved")).to_have_text(re.compile("^All saved"))


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(download.value.suggested_filename)
    return download.value.suggested_filename


def check_accessible(page):
    """axe-core finds nothing serious, and nothing makes the page scroll sideways."""
    page.wait_for_load_state()  # its words can show before its styles and scripts have come
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    assert page.evaluate(SERIOUS_FAULTS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.fixture(scope="package")
def browser():
    flags = ["--host-resolver-rules=MAP lesson.test 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
    flags += ["--disable-gpu", "--disable-software-rasterizer", f"--disable-features={','.join(UNWANTED_FEATURES)}"]
    path = programs.chromium()
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=flags) as launched:
        yield launched


@contextmanager
def open_room(browser, db):
    port = free_port()
    with Server(db, "--public-url", f"http://lesson.test:{port}", port=port) as server, Rollbook(db) as book:
        yield Room(browser, server, book)
        assert "Traceback" not in server.errors()


@pytest.fixture(scope="package")
def shared_room(browser, tmp_path_factory):
    with open_room(browser, tmp_path_factory.mktemp("room") / "rollbook.db") as opened:
        yield opened


@pytest.fixture
def room(shared_room):
    """Tests share a server, so each makes a class of its own."""
    yield shared_room
    shared_room.empty()


@pytest.fixture
def own_room(browser, db):
    with open_room(browser, db) as opened:
        yield opened
        opened.empty()
