"""A student with the smallest phone that the pages are made for."""

from playwright.sync_api import expect

SMALL = {"viewport": {"width": 375, "height": 553}, "is_mobile": True, "has_touch": True}

_OUT_OF_SIGHT = """(selector) => [...document.querySelectorAll(selector)].filter((node) => {
    const box = node.getBoundingClientRect();
    if (!box.width) return false;
    const chart = node.closest("#histogram")?.getBoundingClientRect();
    if (chart) return box.left < chart.left - 1 || box.right > chart.right + 1;
    const isCut = node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 2;
    const onTop = document.elementFromPoint(box.left + box.width / 2, box.bottom - 2);
    const isCovered = node.matches("#claims span") && !node.parentNode.contains(onTop);
    return box.top < 0 || box.left < 0 || box.bottom > innerHeight || box.right > innerWidth || isCut || isCovered;
}).map((node) => node.outerHTML.slice(0, 120))"""
_ALWAYS = (
    "#pad button, #undo, #prompt, #instruction, #refused, #notice, #totals-choice, #parts button, #latest b, #begin, "
    "#task, .choices span, #groups, #histogram text, #typed-in-sight input, #typed-in-sight .error, #throw, #next-part"
)


def join(room, code, name, page=None, own=False):
    page = page or room.device(SMALL)
    page.goto(f"{room.url}/#{code}")
    page.locator("#name").fill(name)
    page.locator("#own").set_checked(own)
    page.get_by_role("button", name="Join").tap()
    expect(page.locator("#who")).to_have_text(name)
    return page


def press(page, *labels):
    """Clicks, since two taps at a test's speed on one spot make a double tap, whose second half the page drops."""
    for label in labels:
        page.get_by_role("button", name=str(label), exact=True).click()


def begin(page, claim=None):
    if claim:
        page.locator(f'#claims input[value="{claim}"]').check()
    page.locator("#begin").click()


def start(room, code, name):
    begin(page := join(room, code, name))
    return page


def check_in_sight(page):
    assert page.evaluate(_OUT_OF_SIGHT, _ALWAYS) == []
    assert page.evaluate("[document.documentElement.scrollWidth, innerHeight]") == [375, 553]
