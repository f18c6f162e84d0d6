"""Keeps each class's summary for a moment, so that boards take little of the time that phones need."""

import threading
import time
from dataclasses import dataclass, field

from rollbook.context import Context
from rollbook.lesson.board.part import Shown
from rollbook.lesson.board.runs import Runs
from rollbook.lesson.board.summary import summarise

FRESH_SECONDS = 0.5
STALEST_SECONDS = 3
REST = 25  # times as long as a summary took, before the next
IDLE_SECONDS = 60


@dataclass
class _Board:
    asked: float = 0
    fresh_until: float = 0
    summary: Shown = field(default_factory=dict)
    runs: Runs = field(default_factory=Runs)


class Boards:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._boards: dict[str, _Board] = {}
        self._lock = threading.Lock()

    def summary(self, code: str, *, with_names: bool = False) -> Shown:
        with self._lock:
            now = time.monotonic()
            self._boards = {key: each for key, each in self._boards.items() if each.asked > now - IDLE_SECONDS}
            board = self._boards.pop(code, None) or _Board()  # a class that was erased leaves nothing here
            if board.fresh_until <= now:
                started = time.thread_time()
                board.summary = summarise(self._context, code, with_names=True, runs=board.runs)
                rest = min(REST * (time.thread_time() - started), STALEST_SECONDS)
                board.fresh_until = time.monotonic() + max(rest, FRESH_SECONDS)
            board.asked, self._boards[code] = now, board
            return board.summary if with_names else board.summary | {"names": None}

    def forget(self) -> None:
        """So that the teacher sees a change at once."""
        with self._lock:
            for board in self._boards.values():
                board.fresh_until, board.summary = 0, {}
