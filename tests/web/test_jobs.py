"""Jobs in real worker processes."""

import http.client
import io
import json
import os
import time
from contextlib import closing
from functools import partial

import psutil
import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from rollbook import Rollbook
from rollbook.lesson.refusals import TooManyError
from rollbook.web import jobs
from tests.web.running import Server


@pytest.fixture
def pool(sqlite_db):
    with closing(jobs.Jobs(sqlite_db, jobs.worker_processes)) as pool:
        yield pool


def hang(book, _folder):
    book._context.progress(str(os.getpid()))
    time.sleep(600)


def quick(_book, _folder):
    return {"message": "Done"}


def start(pool, role, task, owner=None):
    return pool.start(role, lambda _folder: partial(task), owner)


def outcome(response):
    with response:
        return json.loads(response.get_data().splitlines()[-1])


def worker_of(response):
    return int(next(said for line in response.response if (said := json.loads(line)["progress"]).isdigit()))


def test_a_stuck_upload_holds_up_no_teacher_and_ends_when_its_browser_leaves(pool):
    stuck = start(pool, "student", hang, owner=1)
    worker = worker_of(stuck)
    with pytest.raises(TooManyError, match="not finished yet"):
        start(pool, "student", hang, owner=1)
    start(pool, "student", hang, owner=2).close()  # leaves before its turn
    classmate = start(pool, "student", quick, owner=2)
    assert outcome(start(pool, "teacher", quick)) == {"message": "Done"}
    assert psutil.pid_exists(worker)
    stuck.close()
    assert outcome(classmate) == {"message": "Done"}
    assert not psutil.pid_exists(worker)
    for _ in range(20):  # a place is free as soon as its outcome is sent
        assert outcome(start(pool, "student", quick, owner=1)) == {"message": "Done"}


def test_a_job_is_stopped_at_its_limit(pool, monkeypatch):
    monkeypatch.setitem(jobs.MOST_SECONDS, "student", 0)
    assert "took too long" in outcome(start(pool, "student", hang))["error"]


def test_closing_the_server_ends_a_running_job(pool):
    with start(pool, "teacher", hang) as response:
        worker = worker_of(response)
        pool.close()
        assert not psutil.pid_exists(worker)
        assert "stopped" in json.loads(list(response.response)[-1])["error"]


def test_a_real_server_ends_the_job_of_a_browser_that_has_left(sqlite_db):
    with Rollbook(sqlite_db) as book:
        code = book.create_class("7B").code
    with Server(sqlite_db) as server:
        headers = {"Authorization": f"Bearer {server.join(code, 'Ann')}"}
        boundary, body = encode_multipart({"file": FileStorage(io.BytesIO(b"Roll: 3 + 4 = 7\n" * 300_000), "log.csv")})
        headers["Content-Type"] = f"multipart/form-data; boundary={boundary}"
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        connection.request("POST", "/api/upload", body, headers)
        with closing(connection), connection.getresponse() as answer:
            next(line for line in answer if b"Waiting for a turn" not in line)
            children = psutil.Process(server.process.pid).children()
            (worker,) = [child for child in children if "resource_tracker" not in " ".join(child.cmdline())]
        worker.wait(25)  # a worker that finishes its job lives on
