"""The app, in this process where that will do, and as a real one where it is about processes."""

import hmac
import http.client
import json
import re
import subprocess
import sys
import webbrowser
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import psutil
import pytest
from werkzeug.test import Client

from rollbook import Rollbook, desktop
from rollbook.desktop.folder import DataFolder
from rollbook.desktop.running import App
from rollbook.store import dated_copies
from tests.web.conftest import Visitor

# What pythonw.exe gives a program. The "browser" tells this test the link.
WITHOUT_CONSOLE = """
import os, sys, webbrowser
webbrowser.open = lambda link: os.write(1, link.encode() + b"\\n")
sys.stdout = sys.stderr = None
from rollbook.desktop import main
sys.exit(main())
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLBOOK_DATA", str(tmp_path / "Zoë's data"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return DataFolder.of_user()


@pytest.fixture
def app(folder):
    with closing(App(folder)) as running:
        yield running


def csrf(key):
    return {"X-CSRF-Token": hmac.new(key.encode(), b"csrf", "sha256").hexdigest()}


def teacher_of(app):
    key = app.link.rpartition("=")[2]
    teacher = Visitor(app.web, csrf(key))
    teacher.get(f"/teacher?key={key}")
    return teacher


def call(port, path, key="", method="GET"):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=100)) as connection:
        connection.request(method, path, headers={"Cookie": f"rollbook_teacher={key}", **csrf(key)})
        response = connection.getresponse()
        return response.status, response.read().decode()


def listening():
    return {each.laddr for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN}


@contextmanager
def started():
    with subprocess.Popen([sys.executable, "-c", WITHOUT_CONSOLE], stdout=subprocess.PIPE, text=True) as process:
        try:
            link = urlsplit(process.stdout.readline().strip())
            yield process, link.port, link.query.removeprefix("key=")
        finally:
            process.kill()


def test_with_no_console_a_second_start_opens_the_first_and_a_killed_one_is_no_bar(folder):
    with started() as (_killed, port, old_key):
        with started() as (second, same_port, key):
            assert (second.wait(100), same_port) == (0, port)
        assert "Quit" in call(port, "/teacher/", key)[1]
    with started() as (process, port, key):
        assert call(port, "/teacher/", old_key)[0] == 401
        with Rollbook(folder.database) as book:
            book.create_class("7B")
        assert "has stopped" in json.loads(call(port, "/teacher/app/quit", key, "POST")[1])["page"]
        assert process.wait(100) == 0
    assert dated_copies.listed(folder.database)
    assert (folder.path / "log.txt").read_text(encoding="utf-8") == ""


def test_a_failure_to_start_is_shown_in_a_page(folder, monkeypatch):
    shown = []
    monkeypatch.setattr(webbrowser, "open", lambda link: shown.append(link) or True)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    folder.database.write_text("<b>not a database</b>" * 100, encoding="utf-8")
    assert desktop.main() == 3
    page = Path(url2pathname(urlsplit(shown[0]).path)).read_text(encoding="utf-8")
    reason = page.partition("<details>")[0]
    assert "is not a Rollbook database" in reason
    assert "--db" not in reason
    assert "“Db”" not in reason


def test_nothing_listens_beyond_this_computer_until_phones_are_let_in(app):
    teacher, key, before = teacher_of(app), app.link.rpartition("=")[2], listening()
    assert {address.ip for address in before} == {"127.0.0.1"}
    for _ in range(2):
        teacher.do("/teacher/app/phones", on="on")
    ((host, port),) = listening() - before
    assert (host, urlsplit(app.shared.addresses.for_students).port) == ("0.0.0.0", port)
    assert [call(port, path, key)[0] for path in ("/", "/teacher/")] == [200, 404]
    assert "device got through" not in teacher.get("/teacher/app/phones").text
    Client(app.phones).get("/", environ_base={"REMOTE_ADDR": "203.0.113.9"})  # made here; it crosses no network
    assert "1 device got through" in teacher.get("/teacher/app/phones").text
    teacher.do("/teacher/app/phones")
    assert listening() == before
    assert app.shared.addresses.is_local_only


def test_a_backup_is_restored_and_that_can_be_undone(app):
    def restore(place):
        teacher.do("/teacher/app/restore", backup=list(app.backups.values())[place].name)
        teacher.headers = csrf(teacher.client.get_cookie("rollbook_teacher", path="/teacher").value)
        return re.findall(r"Year \d", teacher.get("/teacher/").text)

    teacher = teacher_of(app)
    assert "nothing to back up" in teacher.do("/teacher/app/back-up")["message"]
    app.shared.book.create_class("Year 7")
    app.back_up_daily()
    app.shared.book.create_class("Year 8")
    assert set(restore(0)) == {"Year 7"}
    assert teacher.get("/teacher/data").text.count("Before a restore") == 1
    assert set(restore(0)) == {"Year 7", "Year 8"}
    assert teacher.post("/teacher/app/restore", backup="../rollbook.db").status_code == 400
    for damage in (b"", b"damaged" * 1000):
        (oldest := list(app.backups.values())[-1]).write_bytes(damage)
        assert "nothing was changed" in teacher.post("/teacher/app/restore", backup=oldest.name).json["error"]
        assert len(app.shared.book.list_classes()) == 2


def test_trying_backups_in_turn_loses_nothing(app):
    app.shared.book.create_class("Year 7")
    app.back_up()
    (old,) = app.backups.values()
    app.shared.book.create_class("Year 8")
    for _ in range(4):
        app.restore(old)
    app.back_up()
    assert old.exists()
    assert sum(b"Year 8" in path.read_bytes() for path in app.backups.values()) == 1
    assert sum(map(app.is_before_restore, app.backups.values())) == 4


def test_a_downloaded_backup_is_restored_and_no_other_file_is(app):
    teacher = teacher_of(app)
    app.shared.book.create_class("Year 7")
    saved = Path(app.shared.book.backup("saved.db")).read_bytes()
    app.shared.book.create_class("Year 8")
    for content, why in [
        (b"", "is empty"),
        (b"Total\n7\n", "is not a Rollbook database"),
        (saved[:9000], "is damaged"),
    ]:
        assert teacher.post("/teacher/app/restore", file=("x.db", content)).json["error"].startswith(f"x.db {why}")
    assert len(app.shared.book.list_classes()) == 2
    teacher.do("/teacher/app/restore", file=("saved.db", saved))
    assert [info.name for info in app.shared.book.list_classes()] == ["Year 7"]
    assert any(b"Year 8" in path.read_bytes() for path in app.backups.values())


def test_an_erased_name_is_in_no_backup(app):
    book = app.shared.book
    book.create_class("7B")
    book.roll(classroom="7B", student="Quintessa")
    app.back_up()
    book.erase(classroom="7B", student="Quintessa")
    app.back_up()
    files = [path for path in app.folder.path.rglob("*.db*") if path.is_file() and not path.name.endswith("-shm")]
    assert len(app.backups) == 1
    assert [path for path in files if b"Quintessa" in path.read_bytes()] == []


def test_the_newest_backups_are_kept_and_the_last_of_each_recent_day(folder):
    with Rollbook(folder.database) as book:
        book.create_class("7B")
    for day, hours in [(1, [9]), (2, [9]), (3, [9]), (4, [9, 15]), (20, [9]), (21, [8, 9, 10, 11])]:
        for hour in hours:
            dated_copies.keep(folder.database, datetime(2026, 3, day) + timedelta(hours=hour))
            dated_copies.thin_out(folder.database)
    kept = [(made.day, made.hour) for made in dated_copies.listed(folder.database)]
    assert kept == [(21, 11), (21, 10), (21, 9), (20, 9), (4, 15), (3, 9), (2, 9)]
    assert len(list(dated_copies.folder_of(folder.database).iterdir())) == 7
