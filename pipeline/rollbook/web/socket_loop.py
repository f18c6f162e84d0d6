"""Waitress's main loop, at a cost that follows the busy connections and not all of them.

Its own asks every connection what it waits for, on every turn. Each phone holds one that is nearly always idle, so
with a thousand phones that takes more time than their rolls. Waitress does not document these classes, so the tests
go through a real server.
"""

import selectors
import threading
import time
from typing import Any

from waitress import wasyncore
from waitress.channel import HTTPChannel


def install(server: Any) -> None:
    server.channel_class, server.asyncore = _Channel, _Loop()


class _Channel(HTTPChannel):  # type: ignore[misc]
    def add_channel(self, map: object = None) -> None:
        super().add_channel(map)
        self.server.asyncore.busy.add(self._fileno)

    def del_channel(self, map: object = None) -> None:
        """Waitress calls this before it closes the socket, whose number the next connection may take."""
        self.server.asyncore.wait_for(self._fileno, 0)
        super().del_channel(map)

    def handle_close(self) -> None:
        """Only the loop's thread may close a socket that it watches."""
        if threading.current_thread() is self.server.asyncore.thread:
            super().handle_close()
        else:
            self.will_close = True

    def writable(self) -> bool:
        """Leaves sending to the request's own thread until that thread is done, or needs help.

        Otherwise the loop spins for as long as any thread is sending, and starves it of the interpreter. A thread
        with more than the watermark unsent sleeps until the loop has brought that below the watermark.
        """
        if self.requests and not self.will_close and self.total_outbufs_len < self.adj.outbuf_high_watermark:
            return False
        return bool(super().writable())


class _Loop:
    def __init__(self) -> None:
        self.busy: set[int] = set()  # the sockets whose wants may have changed
        self.thread: threading.Thread | None = None
        self._waits: dict[int, int] = {}
        self._selector = selectors.DefaultSelector()

    def loop(self, timeout: float, map: dict[int, Any], **_unused: object) -> None:
        """Serves the sockets in `map` until none is left."""
        self.thread, next_sweep = threading.current_thread(), 0.0
        with self._selector:
            while map:
                if (now := time.monotonic()) >= next_sweep:  # finds those that waitress has timed out
                    self.busy, next_sweep = set(map), now + timeout
                self.busy = {number for number in self.busy if number in map and self._watch(number, map[number])}
                for key, events in self._selector.select(timeout):
                    self.busy.add(key.fd)
                    if events & selectors.EVENT_READ and key.fd in map:
                        wasyncore.read(map[key.fd])
                    if events & selectors.EVENT_WRITE and key.fd in map:
                        wasyncore.write(map[key.fd])

    def _watch(self, number: int, socket: Any) -> bool:
        """Wait for what the socket now wants. Returns whether that may change with no event on it."""
        # Read first: a request's thread settles what comes next before it clears `requests`.
        is_busy = not isinstance(socket, _Channel) or bool(socket.requests)
        reads, writes = bool(socket.readable()), bool(socket.writable())
        self.wait_for(number, reads * selectors.EVENT_READ | writes * selectors.EVENT_WRITE)
        return is_busy

    def wait_for(self, number: int, events: int) -> None:
        if events == self._waits.get(number, 0):
            return
        if self._waits.pop(number, 0):
            self._selector.unregister(number)
        if events:
            self._selector.register(number, events)
            self._waits[number] = events
