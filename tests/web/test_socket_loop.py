"""The loop that stands in for waitress's own, under a real server."""

import http.client
import socket
import threading
from collections import Counter
from contextlib import ExitStack, closing, contextmanager

import waitress
from waitress import wasyncore
from waitress.channel import HTTPChannel

from rollbook.web import socket_loop

PIECES = [bytes([count]) * 4_000_000 for count in range(3)]


def app(environ, start_response):
    path = environ["PATH_INFO"].encode()
    if path == b"/large":
        start_response("200 OK", [])
        return iter(PIECES)
    start_response("200 OK", [("Content-Length", str(len(path)))])
    return [path]


@contextmanager
def serving(**settings):
    sockets = {}
    server = waitress.create_server(app, sockets, host="127.0.0.1", port=0, channel_request_lookahead=1, **settings)
    socket_loop.install(server)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield "127.0.0.1", int(server.effective_port)
    finally:
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        thread.join()
        server.task_dispatcher.shutdown()


# With no sweep to come to the rescue, a connection that the loop lost sight of would hang.
NO_SWEEP = {"asyncore_loop_timeout": 100_000}


def get(connection, path):
    connection.request("GET", path)
    return connection.getresponse().read()


def test_a_download_larger_than_waitresss_buffers_arrives_whole():
    with serving(outbuf_high_watermark=100_000, **NO_SWEEP) as at, closing(http.client.HTTPConnection(*at)) as browser:
        assert get(browser, "/large") == b"".join(PIECES)


def test_connections_that_come_and_go_each_get_their_own_answers():
    with serving(**NO_SWEEP) as at, closing(http.client.HTTPConnection(*at)) as staying:
        for count in range(100):
            with socket.create_connection(at) as leaving:
                leaving.sendall(b"GET /left HTTP/1.1\r\n\r\n"[: count % 24])
            with closing(http.client.HTTPConnection(*at)) as passing:
                assert [get(each, f"/{count}") for each in (passing, staying)] == [b"/%d" % count] * 2


def test_requests_sent_together_are_answered_in_order_and_the_connection_closed():
    with serving(**NO_SWEEP) as at, socket.create_connection(at) as browser, browser.makefile("rb") as answers:
        browser.sendall(b"GET /a HTTP/1.1\r\n\r\nGET /b HTTP/1.1\r\n\r\nGET /c HTTP/1.1\r\nConnection: close\r\n\r\n")
        assert [part[:2] for part in answers.read().split(b"\r\n\r\n")[1:]] == [b"/a", b"/b", b"/c"]


def test_an_idle_connection_is_closed_in_the_end():
    with serving(channel_timeout=0, cleanup_interval=0) as at, socket.create_connection(at) as idle:
        assert idle.recv(1) == b""


def test_idle_connections_cost_nothing_while_another_is_busy(monkeypatch):
    asked, readable = Counter(), HTTPChannel.readable
    monkeypatch.setattr(HTTPChannel, "readable", lambda channel: asked.update([channel.addr]) or readable(channel))
    with serving(**NO_SWEEP) as at, ExitStack() as opened:
        idle = [opened.enter_context(socket.create_connection(at)).getsockname() for _ in range(5)]
        busy = opened.enter_context(closing(http.client.HTTPConnection(*at)))
        for _ in range(20):
            get(busy, "/")
        assert [asked[each] for each in idle] == [1] * 5
