"""Many requests, one wait for the disk."""

import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class GroupCommit(Generic[Item, Result]):
    """One thread hands `commit` all that arrived while it was busy. `commit` gives each item's result or error."""

    def __init__(self, commit: Callable[[Sequence[Item]], Sequence[Result | Exception]]) -> None:
        self._commit = commit
        self._waiting: SimpleQueue[tuple[Item, SimpleQueue[Result | Exception]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="group commit", daemon=True)
        self._thread.start()

    def submit(self, item: Item) -> Result:
        """Returns only once the item's group is committed."""
        reply: SimpleQueue[Result | Exception] = SimpleQueue()  # a Future costs several times as much
        self._waiting.put((item, reply))
        outcome = reply.get()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join()

    def _run(self) -> None:
        while True:
            arrived = [self._waiting.get()]
            arrived += [self._waiting.get() for _ in range(self._waiting.qsize())]
            if group := [waiting for waiting in arrived if waiting]:
                self._settle(group)
            if None in arrived:
                return

    def _settle(self, group: Sequence[tuple[Item, SimpleQueue[Result | Exception]]]) -> None:
        try:
            outcomes = self._commit([item for item, _ in group])
        except Exception as error:  # raised again in each waiting thread
            outcomes = [error] * len(group)
        for (_, reply), outcome in zip(group, outcomes, strict=True):
            reply.put(outcome)
