"""One of a browser's windows. Each action waits until it can be done, as a person would."""

import pytest
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 120  # seconds. It ends a hang; it is no measure of speed

# WebDriver cannot answer a dialog that asks where to save, so the file is taken as the page offers it.
_CATCH_FILE = """
URL.createObjectURL = (file) => {
  file.arrayBuffer().then((bytes) => (window.caughtFile = [...new Uint8Array(bytes)]));
  HTMLAnchorElement.prototype.click = () => {};
};
"""


class Window:
    def __init__(self, driver, address, width, height):
        driver.switch_to.new_window("window")
        self._driver, self._handle = driver, driver.current_window_handle
        driver.get(address)
        self.resize(width, height)

    @property
    def driver(self):
        if self._driver.current_window_handle != self._handle:
            self._driver.switch_to.window(self._handle)
        return self._driver

    def run(self, script):
        return self.driver.execute_script(script)

    def until(self, condition, what):
        waiting = WebDriverWait(self.driver, PATIENCE, 0.05, [StaleElementReferenceException])
        try:
            return waiting.until(lambda _: condition())
        except TimeoutException:
            pytest.fail(f"Waited for {what}. The page says:\n{self.run('return document.body.innerText')}")

    def resize(self, width, height):
        """Sets the size of the page itself, whatever the browser puts around it."""

        def has_size():
            inner, outer = self.run("return [innerWidth, innerHeight]"), self.driver.get_window_size()
            if inner != [width, height]:
                self.driver.set_window_size(outer["width"] + width - inner[0], outer["height"] + height - inner[1])
            return inner == [width, height]

        self.until(has_size, f"a page of {width} × {height}")

    def find(self, selector, text="", by=By.CSS_SELECTOR):
        """The first such element that is in view, and holds this text."""

        def found():
            elements = self.driver.find_elements(by, selector)
            return next((each for each in elements if each.is_displayed() and text in each.text), None)

        return self.until(found, f"{selector} {text}")

    def press(self, *labels):
        for label in labels:
            named = f"normalize-space()='{label}' or @aria-label='{label}'"
            self.find(f"//button[not(@disabled) and ({named})]", by=By.XPATH).click()

    def key(self, key):
        ActionChains(self.driver).send_keys(key).perform()

    def saved_by(self, label):
        self.run(_CATCH_FILE)
        self.press(label)
        return bytes(self.until(lambda: self.run("return window.caughtFile"), "a file"))
