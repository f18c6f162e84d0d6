"""Spread jobs over the cores, with this process working too.

`multiprocessing` either forks, which is unsafe in a web server's thread, or runs the caller's script again.
These workers are fresh interpreters that run this module alone, and they stop when their input closes.
"""

import contextlib
import gc
import os
import pickle
import pkgutil
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from threading import Thread
from typing import IO, Generic, Self, TypeVar

MOST_WORKERS = 3  # each holds its own copy of the libraries
JOBS_IN_HAND = 2  # so that a worker never waits for its next one

Job = TypeVar("Job")
Result = TypeVar("Result")


class Workers:
    """Use as a context manager. `warm_up` names a function, as `module:name`, for each worker to call first."""

    def __init__(self, warm_up: str) -> None:
        self._warm_up = warm_up
        self._processes: list[subprocess.Popen[bytes]] = []
        self._feeders: list[Thread] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
        for feeder in self._feeders:
            feeder.join()
        for process in self._processes:
            with contextlib.suppress(OSError), process:
                pass  # closes its pipes, and waits for it

    def start(self, wanted: int) -> None:
        """Have this many running, as far as there are spare cores and the system allows."""
        path = os.pathsep.join(map(str, filter(None, sys.path)))
        environment = os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"}
        command, pipe = [sys.executable, "-P", "-m", __name__, self._warm_up], subprocess.PIPE
        with contextlib.suppress(OSError):
            while len(self._processes) < min(wanted, spare_cores(), MOST_WORKERS):
                process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)
                self._processes.append(process)

    def share(self, function: Callable[[Job], Result], jobs: Sequence[Job]) -> "SharedWork[Job, Result]":
        """Set the workers going. They serve one list of jobs only."""
        work = SharedWork(function, jobs)
        # Packed now, since this thread may fill a job's caches while another is sending it.
        packed = [pickle.dumps((function, job)) for job in jobs] if self._processes else []
        for process in self._processes:
            self._feeders.append(Thread(target=work.feed, args=(process.stdin, process.stdout, packed), daemon=True))
            self._feeders[-1].start()
        return work


def spare_cores() -> int:
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1) - 1


class SharedWork(Generic[Job, Result]):
    """Iterating gives each job's position and result once, in no set order.

    Nothing waits for a worker: whatever one has not finished, through slowness or a crash, is done here.
    """

    def __init__(self, function: Callable[[Job], Result], jobs: Sequence[Job]) -> None:
        self._function, self._jobs = function, jobs
        self._waiting = deque(range(len(jobs)))
        self._finished: SimpleQueue[tuple[int, Result]] = SimpleQueue()

    def __iter__(self) -> Iterator[tuple[int, Result]]:
        unfinished = set(range(len(self._jobs)))
        while unfinished:
            if self._finished.empty():
                at = self._take()
                at = max(unfinished) if at is None else at
                result = self._function(self._jobs[at])
            else:
                at, result = self._finished.get()
            if at in unfinished:
                unfinished.remove(at)
                yield at, result

    def feed(self, requests: IO[bytes], answers: IO[bytes], packed: Sequence[bytes]) -> None:
        """Keep one worker busy until the jobs run out or it stops."""
        sent: deque[int] = deque()
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            while True:
                while len(sent) < JOBS_IN_HAND and (at := self._take()) is not None:
                    sent.append(at)
                    requests.write(packed[at])
                    requests.flush()
                if not sent:
                    return
                self._finished.put((sent.popleft(), pickle.load(answers)))

    def _take(self) -> int | None:
        try:
            return self._waiting.popleft()
        except IndexError:
            return None


def _serve(warm_up: str, requests: IO[bytes], answers: IO[bytes]) -> None:
    def send(answer: bytes) -> None:
        answers.write(answer)
        answers.flush()

    # What the libraries load lasts for ever, so the collector need never look at it.
    gc.disable()
    pkgutil.resolve_name(warm_up)()
    gc.freeze()
    gc.enable()
    with ThreadPoolExecutor(1) as sender, contextlib.suppress(EOFError):
        while True:
            function, job = pickle.load(requests)
            sender.submit(send, pickle.dumps(function(job)))


if __name__ == "__main__":
    _answers = sys.stdout.buffer
    with contextlib.redirect_stdout(sys.stderr):
        _serve(sys.argv[1], sys.stdin.buffer, _answers)
