"""A server on a thread of its own, which can be stopped while the program goes on."""

import contextlib
import socket
import threading
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore

from rollbook.errors import RollbookError
from rollbook.web import server


def free_socket(host: str, preferred: int) -> socket.socket:
    """A browser keeps a student's seat and unsent rolls under the address, so the last port is tried first."""
    with contextlib.suppress(OSError, OverflowError):
        return socket.create_server((host, preferred))
    try:
        return socket.create_server((host, 0))
    except OSError as error:
        raise RollbookError(
            f"This computer does not let Rollbook take connections: {error.strerror}. "
            "Its security software may be stopping it."
        ) from error


class Listener:
    def __init__(self, app: WSGIApplication, listening: socket.socket) -> None:
        self._connections: dict[int, Any] = {}
        self._server = server.http_server(app, listening, self._connections)
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Ends the connections that are open, too. Only the server's own thread may touch them."""
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._connections, ignore_all=True))
        self._thread.join()
        self._server.task_dispatcher.shutdown()
