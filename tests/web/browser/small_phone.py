"""A student with the smallest phone that the pages are made for."""

from playwright.sync_api import expect

SMALL = {"viewport": {"width": 375, "height": 553}, "is_mobile": True, "has_touch": True}

_OUT_OF_SIGHT = """(selector) => [...document.querySelectorAll(selector)].filter((node) => {
    const box = node.getBoundingClientRect();
    if (!box.width) return false;
    const isCut = node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 2;
    return box.top < 0 || box.left < 0 || box.bottom > innerHeight || box.right > innerWidth || isCut;
}).map((node) => node.outerHTML.slice(0, 120))"""
_ALWAYS = "#pad button, #undo, #prompt, #instruction, #refused, #totals-choice, #parts button, #latest b, #begin"


def join(room, code, name, page=None, own=False):
    page = page or room.device(SMALL)
    page.goto(f"{room.url}/#{code}")
    page.locator("#name").fill(name)
    page.locator("#own").set_checked(own)
    page.get_by_role("button", name="Join").tap()
    expect(page.locator("#who")).to_have_text(name)
    return page


def press(page, *labels):
    for label in labels:
        page.get_by_role("button", name=str(label), exact=True).tap()


def begin(page, claim=None):
    if claim:
        page.locator(f'#claims input[value="{claim}"]').check()
    page.locator("#begin").tap()


def start(room, code, name):
    begin(page := join(room, code, name))
    return page


def check_in_sight(page):
    assert page.evaluate(_OUT_OF_SIGHT, f"{_ALWAYS}, #typed-in-sight input, #typed-in-sight .error, #throw") == []
    assert page.evaluate("[document.documentElement.scrollWidth, innerHeight]") == [375, 553]
