"""Real server processes."""

import http.client
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from rollbook.errors import RollbookError, UsageError
from rollbook.web import addresses
from rollbook.web.addresses import Addresses, checked_public_url
from rollbook.web.server import _listen, serve
from tests.web.running import Server

ROLLS = [{"key": str(count), "faces": [1 + count % 6, 1 + count // 6 % 6]} for count in range(30)]
FACES = [roll["faces"] for roll in ROLLS]


def test_no_acknowledged_roll_is_lost_when_the_server_is_killed(db, book):
    code, restart_allowed, over = book.create_class("7B").code, threading.Event(), threading.Event()
    with Server(db) as server, ThreadPoolExecutor(6) as phones, ExitStack() as afterwards:
        afterwards.callback(restart_allowed.set)
        afterwards.callback(over.set)  # so that a failure does not leave the phones trying for ever
        first_key, acknowledged = server.key, {server.join(code, f"Student {n}"): 0 for n in range(6)}

        def record(token):
            while (n := acknowledged[token]) < len(ROLLS) and not over.is_set():
                if n == len(ROLLS) - 1:
                    restart_allowed.wait()  # so that the kill is always in mid-lesson
                try:
                    assert server.call("/api/rolls", {"rolls": [ROLLS[n]]}, token) == (200, {"n": n + 1})
                    acknowledged[token] += 1
                except (OSError, http.client.HTTPException, ValueError):
                    time.sleep(0.1)

        recording = [phones.submit(record, token) for token in acknowledged]
        while sum(acknowledged.values()) < 60 and not any(phone.done() for phone in recording):
            time.sleep(0.002)
        server.kill()
        restart_allowed.set()
        stored = [session.n for session in book.list_sessions()]
        assert all(n - told in (0, 1) for n, told in zip(stored, acknowledged.values(), strict=True))
        server.start()
        for phone in recording:
            phone.result()
        assert server.call(f"/teacher/classes/{code}/summary", teacher_key=first_key)[1]["n"] == 180
    assert [book.show(session.id).to_dict()["faces"] for session in book.list_sessions()] == [FACES] * 6


def test_two_servers_and_commands_share_one_database(db, book):
    code = book.create_class("7B").code
    with Server(db) as one, Server(db) as two, ThreadPoolExecutor(4) as pool:
        joins = list(pool.map(lambda server: server.call("/api/join", {"code": code, "name": "Ann"}), [one, two]))
        assert sorted(status for status, _ in joins) == [200, 409]
        token = min(joins, key=lambda join: join[0])[1]["token"]
        sending = [
            pool.submit(
                lambda server: [server.call("/api/rolls", {"rolls": [roll]}, token)[0] for roll in ROLLS], server
            )
            for server in (one, two, one, two)
        ]
        book.roll(n=5, student="Ben", classroom="7B")
        assert [sender.result() for sender in sending] == [[200] * 30] * 4
        assert book.show(1).to_dict()["faces"] == FACES
        assert two.call(f"/teacher/classes/{code}/summary", teacher_key=one.key)[1]["n"] == 35
        book.erase(classroom="7B", student="Ann")
        assert one.call("/api/me", token=token)[0] == 401
        assert "Only this computer can connect" in one.greeting and one.teacher_link.startswith("http://127.0.0.1:")
        one.process.terminate()
        one.process.wait()
        assert one.errors() == two.errors() == ""


@pytest.mark.parametrize(("host", "takes_ipv4_too"), [("::", True), ("::1", False), ("127.0.0.1", False)])
def test_listening_on_every_ipv6_address_takes_in_ipv4(monkeypatch, host, takes_ipv4_too):
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: True)
    monkeypatch.setattr(socket, "create_server", lambda _address, **options: options)
    assert _listen(host, 8000)["dualstack_ipv6"] is takes_ipv4_too


def test_a_port_in_use_is_explained(sqlite_db, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(RollbookError, match="another --port"):
        serve(sqlite_db, port=taken.getsockname()[1])
    assert not list(tmp_path.iterdir())


def test_students_are_given_a_real_network_before_a_virtual_one(monkeypatch):
    adapters = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.9", "wlan0": "192.168.1.20"}
    listed = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in adapters.items()}
    monkeypatch.setattr(addresses.psutil, "net_if_addrs", lambda: listed)
    monkeypatch.setattr(
        addresses.psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "eth0") for n in adapters}
    )
    everywhere = Addresses("0.0.0.0", 8000)
    assert everywhere.all_for_students == ["http://192.168.1.20:8000", "http://172.17.0.1:8000"]
    assert (everywhere.for_teacher, everywhere.is_local_only) == ("http://127.0.0.1:8000", False)


def test_a_public_url_is_an_origin():
    assert checked_public_url("HTTPS://Dice.School.test:443/") == "https://dice.school.test"
    for wrong in (
        "dice.school.test",
        "https://school.test/dice",
        "ftp://school.test",
        "http://a:b",
        "http://[",
        "https://",
    ):
        with pytest.raises(UsageError):
            checked_public_url(wrong)
