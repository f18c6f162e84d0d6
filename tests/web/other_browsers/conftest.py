"""Firefox and WebKitGTK, driven through WebDriver, and a real server for them to talk to."""

import os
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from tests import programs
from tests.web.running import Server, free_port


@pytest.fixture(scope="package")
def database(tmp_path_factory):
    return tmp_path_factory.mktemp("room") / "rollbook.db"


@pytest.fixture(scope="package")
def server(database):
    """Its name is not a secure context, as in a classroom."""
    port = free_port()
    with Server(database, "--public-url", f"http://lesson.test:{port}", port=port) as running:
        yield running
        assert "Traceback" not in running.errors()


@contextmanager
def firefox(proxy, environment):
    options = webdriver.FirefoxOptions()
    options.binary_location = programs.need("Firefox", "firefox-esr", "firefox")
    options.add_argument("-headless")
    options.proxy = proxy
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.proxy.allow_bypass", False)
    service = webdriver.FirefoxService(programs.need("geckodriver", "geckodriver"), env=environment)
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit(proxy, environment):
    options = webdriver.WebKitGTKOptions()
    options.proxy = proxy
    path = programs.need("WebKitWebDriver", "WebKitWebDriver")
    with virtual_screen() as display:
        service = WebKitService(path, env=environment | {"DISPLAY": display, "GDK_BACKEND": "x11"})
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


@contextmanager
def virtual_screen():
    command = [programs.need("Xvfb", "Xvfb"), "-displayfd", "1", "-screen", "0", "2048x1280x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


@pytest.fixture(scope="package", params=[firefox, webkit])
def browser(request, server, tmp_path_factory):
    """The server is the browser's proxy too. So its name needs no look-up, and nothing leaves this computer."""
    address = f"127.0.0.1:{server.port}"
    proxy = Proxy({"proxyType": "manual", "httpProxy": address, "sslProxy": address})
    environment = os.environ | {"HOME": str(tmp_path_factory.mktemp("home")), "NO_AT_BRIDGE": "1"}
    with request.param(proxy, environment) as started:
        yield started


@pytest.fixture
def driver(browser):
    """Tests share a browser, and open windows of their own."""
    first = browser.current_window_handle
    yield browser
    for handle in set(browser.window_handles) - {first}:
        browser.switch_to.window(handle)
        browser.close()
    browser.switch_to.window(first)
