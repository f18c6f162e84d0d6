"""What `make windows-app` built, used under Wine as a teacher would use it."""

import ast
import json
import re
import shutil
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import programs
from tests.promises.make_release import RELEASES
from tests.web.browser.conftest import LAPTOP, PATIENCE, downloaded, expect_saved
from tests.web.browser.small_phone import SMALL, begin, press
from tests.windows.wine import fresh_wine, wait_for

PROJECT = Path(__file__).parents[2]
ROLLS = {"Zoë Simulated": [3, 4, 6, 6, 2, 5], "Ben Simulated": [1, 1, 4, 4, 5, 6]}
pytestmark = pytest.mark.timeout(1500)


def built(ending):
    (found,) = (PROJECT / "dist").glob(f"*windows*{ending}")
    return found


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wine")
    with fresh_wine(folder) as started:
        yield started
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(scope="module")
def portable(wine):
    with zipfile.ZipFile(built(".zip")) as archive:
        archive.extractall(wine.drive / "Zoë Lee" / "Downloads")
    return wine.drive / "Zoë Lee" / "Downloads" / "Rollbook"


@pytest.fixture
def browser():
    flags = ["--no-proxy-server", "--disable-gpu", "--disable-background-networking"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=programs.chromium(), args=flags)


def page_of(browser, screen, address):
    page = browser.new_page(**screen)
    page.set_default_timeout(PATIENCE)
    page.on("dialog", lambda question: question.accept())
    page.goto(address)
    return page


@contextmanager
def double_clicked(wine, browser, folder):
    with wine.start(folder / "Start Rollbook.exe") as app:
        try:
            yield (teacher := page_of(browser, LAPTOP, wine.opened()))
            teacher.get_by_role("button", name="Quit").click()
            expect(teacher.get_by_role("heading", level=1)).to_have_text("Rollbook has stopped")
            assert app.wait(PATIENCE / 1000) == 0
        finally:
            app.kill()


def run_a_lesson(browser, teacher):
    teacher.get_by_role("link", name="New class").click()
    teacher.get_by_role("link", name="Street craps").click()
    teacher.get_by_label("Class name").fill("7B Élèves")
    teacher.get_by_label("Rolls each").fill("3")
    teacher.get_by_role("button", name="Create class").click()
    teacher.get_by_role("switch", name="Let phones join").check()
    invitation = teacher.get_by_text("Students go to")
    address, code = re.search(r"go to (\S+) and type\s+(\S+)", invitation.inner_text()).groups()
    port = urlsplit("//" + address.rpartition("//")[2]).port
    for name, faces in ROLLS.items():
        phone = page_of(browser, SMALL, f"http://127.0.0.1:{port}/#{code}")
        phone.locator("#name").fill(name)
        phone.get_by_role("button", name="Join").tap()
        begin(phone)
        press(phone, *faces)
        expect_saved(phone, 3)
        phone.close()


def check_the_reports(teacher):
    teacher.reload()
    for format_ in ("Word", "PDF"):
        teacher.locator('form[action="/teacher/reports"]').get_by_label(format_, exact=True).check()
    with zipfile.ZipFile(downloaded(teacher, "Download reports")) as reports:
        zoes = {Path(name).suffix: reports.read(name) for name in reports.namelist() if "Zoë" in name}
    assert zoes.keys() == {".html", ".xlsx", ".docx", ".pdf"}
    assert zoes[".pdf"].startswith(b"%PDF") and "244/495" in zoes[".html"].decode()


def test_a_lesson_from_the_zip_outlasts_an_install_an_upgrade_and_an_uninstall(wine, portable, browser):
    with double_clicked(wine, browser, portable) as teacher:
        run_a_lesson(browser, teacher)
        check_the_reports(teacher)
        wine.run(portable / "Start Rollbook.exe")
        assert urlsplit(wine.opened()).port == urlsplit(teacher.url).port

    wine.run("winecfg", "/v", "win10")  # until now it posed as Windows 7, as it does for anyone who tries it
    installed = wine.drive / "Zoë Lee" / "My programs"
    install = [built(".exe"), "/S", *f"/D={wine.path(installed)}".split(" ")]  # NSIS takes no quotation marks
    wine.run(*install)
    (menu_entry,) = wine.drive.glob("users/*/**/Start Menu/Programs/Rollbook.lnk")
    (left_over := installed / "runtime" / "from an older release.txt").touch()
    with double_clicked(wine, browser, installed):
        wine.run(*install, status=2)
        assert left_over.exists()
    wine.run(*install)
    assert not left_over.exists()
    with double_clicked(wine, browser, installed) as teacher:
        teacher.get_by_role("link", name="7B Élèves").click()
        check_the_reports(teacher)

    wine.run(installed / "Uninstall.exe", "/S")
    wait_for(lambda: not installed.exists() and not menu_entry.exists())
    (database,) = wine.drive.glob("users/*/AppData/Local/Rollbook/rollbook.db")
    for session, (name, faces) in enumerate(ROLLS.items(), 1):
        said = command(wine, portable, "show", session, "--json", "--db", wine.path(database))
        (shown,) = json.loads(said)["sessions"]
        assert (shown["student"], [face for roll in shown["faces"] for face in roll]) == (name, faces)


def command(wine, portable, *arguments):
    return wine.run("cmd", "/c", "call", wine.path(portable / "rollbook.cmd"), *arguments)


def test_the_command_line_opens_the_first_releases_database(wine, portable):
    database = shutil.copy(RELEASES / "1.0" / "stored.db", wine.drive / "Zoë Lee" / "old.db")
    said = json.loads(command(wine, portable, "analyze", 3, "--json", "--db", wine.path(database)))
    assert said["sessions"][0]["counts"] == {"5": 2, "6": 1, "7": 1, "8": 1, "9": 1}


def test_a_folder_that_refuses_new_files_is_not_taken_for_writable(wine, portable):
    script = (
        "import os, pathlib, sys; from rollbook.store.engines import is_read_only;"
        "print([(os.access(it.parent, os.W_OK), is_read_only(it)) for it in map(pathlib.Path, sys.argv[1:])])"
    )
    (database := wine.drive / "writable.db").touch()
    said = wine.run(portable / "runtime" / "python.exe", "-c", script, wine.path(database), "Z:/proc/self/comm")
    assert said.strip() == "[(True, False), (True, True)]"  # not even root can make a file in /proc


def test_the_zip_is_small_and_has_each_packages_licence(portable):
    assert built(".zip").stat().st_size < 150_000_000
    licensed = {re.sub("[-.]", "_", each.name.lower()) for each in portable.glob("licences/*/") if any(each.iterdir())}
    bundled = {each.name.split("-")[0].lower() for each in portable.glob("runtime/Lib/site-packages/*.dist-info")}
    assert "python" in licensed and bundled - licensed == {"rollbook"}


def test_the_source_needs_no_part_of_scipy_that_was_left_out(portable):
    needed = set()
    for source in (PROJECT / "pipeline").rglob("*.py"):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [f"{getattr(node, 'module', '')}.{each.name}".strip(".").split(".") for each in node.names]
                needed |= {name[1] for name in names if name[0] == "scipy"}
    assert needed and needed <= {each.name for each in portable.glob("runtime/Lib/site-packages/scipy/*/")}
