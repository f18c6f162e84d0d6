"""Runs the web app on waitress."""

import contextlib
import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

import waitress

from rollbook.context import DATABASE_VARIABLE, DEFAULT_DATABASE
from rollbook.errors import RollbookError
from rollbook.lesson import access
from rollbook.web import forms, socket_loop
from rollbook.web.addresses import Addresses, checked_public_url
from rollbook.web.app import create_app
from rollbook.web.services import Services

THREADS = 48  # most of them wait, for a commit or a job
MOST_CONNECTIONS = 2000
IDLE_SECONDS = 30


def serve(
    db: str | Path | None = None,
    host: str = "127.0.0.1",
    port: int = 8000,
    *,
    public_url: str | None = None,
    announce: Callable[[str], None] = print,
) -> None:
    """Run the web app until it is interrupted. `announce` hears the addresses, and the teacher's link."""
    location = db or os.environ.get(DATABASE_VARIABLE) or DEFAULT_DATABASE.absolute()
    public_url = checked_public_url(public_url) if public_url else None
    with _listen(host, port) as listener:
        addresses = Addresses(host, listener.getsockname()[1], public_url)
        with contextlib.closing(Services(location, addresses)) as shared:
            key = access.new_teacher_key(shared.context)
            server = http_server(create_app(shared), listener)
            if threading.current_thread() is threading.main_thread():
                signal.signal(signal.SIGTERM, signal.default_int_handler)
            with contextlib.suppress(KeyboardInterrupt):
                announce(_greeting(addresses, key, shared.book.location))
                sys.stdout.flush()
                server.run()


def http_server(app: WSGIApplication, listener: socket.socket, connections: dict[int, Any] | None = None) -> Any:
    """A waitress server that is ready to `run`. It keeps its sockets in `connections`."""
    # A burst of rolls is meant to queue, so that they share a commit.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(
        app,
        map=connections,
        sockets=[listener],
        threads=THREADS,
        connection_limit=_connection_limit(),
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=IDLE_SECONDS // 3,
        channel_request_lookahead=1,  # else a browser that has left goes unnoticed, and its job runs on
        max_request_body_size=forms.LARGEST_TEACHER_UPLOAD,
        clear_untrusted_proxy_headers=False,  # nothing reads them
        ident="Rollbook",
    )
    socket_loop.install(server)
    return server


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        # On "::" too, students are given an IPv4 address.
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except (OSError, OverflowError, TypeError) as error:
        code = getattr(error, "errno", None) or 0
        reason = os.strerror(code) if code > 0 else "no such address"
        raise RollbookError(
            f"Cannot listen on {host}, port {port}: {reason}. "
            "If Rollbook is running already, use that one. Otherwise choose another --port or --host."
        ) from error


def _connection_limit() -> int:
    """Each connection is an open file, and systems allow few of those unless asked."""
    if sys.platform == "win32":
        return 500  # select() takes 512
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MOST_CONNECTIONS if most == resource.RLIM_INFINITY else min(2 * MOST_CONNECTIONS, most)
    if allowed != resource.RLIM_INFINITY and allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
    return wanted // 2


def _greeting(addresses: Addresses, key: str, location: str) -> str:
    lines = [
        f"Teacher's link (keep it to yourself): {addresses.for_teacher}/teacher?key={key}",
        f"Students join at: {addresses.for_students}",
        f"Rolls are stored in {location}",
    ]
    if others := addresses.all_for_students[1:]:
        lines.insert(2, f"If phones cannot reach that, start again with --public-url and one of: {', '.join(others)}")
    if addresses.is_local_only:
        lines.append("Only this computer can connect. To let phones in, start again with --host 0.0.0.0")
    return "\n".join([*lines, "Press Ctrl-C to stop."])
