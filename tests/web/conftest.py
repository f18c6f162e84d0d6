"""The web app in this process, with its long work on a thread."""

import base64
import hmac
import io
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache

import pytest

from rollbook.lesson import access
from rollbook.web.addresses import Addresses
from rollbook.web.app import create_app
from rollbook.web.services import Services


class Visitor:
    """Someone with a browser of their own."""

    def __init__(self, app, headers=None):
        self.client = app.test_client()
        self.headers = headers or {}

    def get(self, path, **options):
        return self.client.get(path, **{"headers": self.headers, **options})

    def send(self, path, body):
        return self.client.post(path, json=body, headers=self.headers)

    def post(self, path, **form):
        """A form. A field given as (name, content) is a file."""

        def as_sent(value):
            if isinstance(value, list):
                return [as_sent(each) for each in value]
            if isinstance(value, tuple):
                return io.BytesIO(value[1] if isinstance(value[1], bytes) else value[1].encode()), value[0]
            return value

        data = {name.rstrip("_"): as_sent(value) for name, value in form.items()}
        return self.client.post(path, data=data, headers=self.headers, buffered=True)

    def do(self, path, **form):
        response = self.post(path, **form)
        assert response.status_code == 200, response.text
        return json.loads(response.text.splitlines()[-1])

    def download(self, path, **form):
        outcome = self.do(path, **form)
        assert "file" in outcome, outcome
        return outcome["file"]["name"], base64.b64decode(outcome["file"]["base64"])

    def roll(self, *entries):
        return self.send("/api/rolls", {"rolls": list(entries)})

    def roll_faces(self, *rolls):
        first = len(self.rolls)
        response = self.roll(*({"key": f"k{first + count}", "faces": faces} for count, faces in enumerate(rolls)))
        assert response.status_code == 200, response.text

    @property
    def rolls(self):
        return [roll["faces"] or roll["total"] for roll in self.get("/api/rolls").json["rolls"]]


@cache
def _one_app():
    """Compiling routes and templates takes longer than most tests, and all of an app's state is in its services."""
    return create_app(None)


class Site:
    """An app with a signed-in teacher and the class 7B, which rolls 2d6 ten times each."""

    def __init__(self, shared):
        self.shared = shared
        self.book = shared.book
        self.app = _one_app()
        self.app.extensions["rollbook"] = shared
        self.key = access.new_teacher_key(shared.context)
        self.code = self.book.create_class("7B", dice="2d6", n=10).code
        self.class_page = f"/teacher/classes/{self.code}"
        self.teacher = self.visitor()
        self.teacher.get(f"/teacher?key={self.key}")
        self.teacher.headers["X-CSRF-Token"] = hmac.new(self.key.encode(), b"csrf", "sha256").hexdigest()

    def visitor(self, token=None):
        return Visitor(self.app, {"Authorization": f"Bearer {token}"} if token else {})

    def try_joining(self, name, code=None, **more):
        return self.visitor().send("/api/join", {"code": code or self.code, "name": name, **more})

    def join(self, name, code=None):
        response = self.try_joining(name, code)
        assert response.status_code == 200, response.text
        return self.visitor(response.json["token"])

    def switch(self, **switches):
        self.teacher.do(f"{self.class_page}/switches", **{name: json.dumps(on) for name, on in switches.items()})

    def student_page(self, name):
        (student,) = [student for student in self.book.show_class("7B").students if student.name == name]
        return f"{self.class_page}/students/{student.id}"


@pytest.fixture
def server_files(tmp_path, monkeypatch):
    """The folder in which the server keeps whatever it writes outside the database."""
    (folder := tmp_path / "server files").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def site(db, server_files):
    with closing(Services(db, Addresses(), lambda: ThreadPoolExecutor(1))) as shared:
        yield Site(shared)


@pytest.fixture
def sqlite_site(sqlite_db, server_files):
    """For what no database has a part in."""
    addresses = Addresses(public_url="https://dice.school.test")
    with closing(Services(sqlite_db, addresses, lambda: ThreadPoolExecutor(1))) as shared:
        yield Site(shared)
