"""Other processes to work in, for a class's reports and for the server's long jobs.

They come from loky, which starts fresh interpreters on every system. `multiprocessing` either forks, which is unsafe
in a web server's thread, or runs the caller's script again.
"""

import contextlib
import gc
import os
import pickle
import pkgutil
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from queue import SimpleQueue
from typing import ParamSpec, Self, TypeVar

MOST_WORKERS = 3  # each holds its own copy of the libraries
JOBS_IN_HAND = 3  # so that a worker never waits for its next one
SWITCH_SECONDS = 0.0005
SAFE_PATH = "PYTHONSAFEPATH"
ENVIRONMENT = {SAFE_PATH: "1", "OPENBLAS_NUM_THREADS": "1"}

Arguments = ParamSpec("Arguments")
Job = TypeVar("Job")
Result = TypeVar("Result")
_starting = threading.Lock()


class Worker(Executor):
    """One process, with a pool to itself so that it can be stopped in mid-job with no harm to other jobs.

    `warm_up` names a function, as `module:name`, for it to call first.
    """

    def __init__(self, warm_up: str | None = None, niceness: int = 0) -> None:
        import loky  # slow to import, and most commands need no worker

        # loky replaces a worker that has grown by 300 MB, as one does that sets a packet in PDF. That is no fault.
        warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
        if sys.platform == "win32" and sys.getwindowsversion().major < 10:
            # Wine 8 poses as Windows 7, and then loses the empty message with which loky wakes itself.
            loky.process_executor._ThreadWakeup.wakeup = lambda self: self._closed or self._writer.send_bytes(b"!")
        with _safe_path():
            self._pool = loky.ProcessPoolExecutor(
                1, initializer=_become_worker, initargs=(os.getpid(), warm_up, niceness), env=ENVIRONMENT
            )
            self.ready = self.submit(int)  # the first job starts the process

    def submit(
        self, function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        future: Future[Result] = self._pool.submit(function, *args, **kwargs)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Ends the process at once, with any that it started. Its unfinished jobs fail."""
        self._pool.shutdown(wait, kill_workers=True)


@contextlib.contextmanager
def _safe_path() -> Iterator[None]:
    """Else the interpreters that loky starts for itself would import a hand-in called random.py from this folder."""
    with _starting, contextlib.ExitStack() as afterwards:
        if SAFE_PATH not in os.environ:
            os.environ[SAFE_PATH] = "1"
            afterwards.callback(os.environ.pop, SAFE_PATH)
        yield


def _become_worker(parent: int, warm_up: str | None, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends this
    gc.set_threshold(100_000)  # with the big libraries loaded, each full collection takes a fifth of a second
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    if warm_up:
        pkgutil.resolve_name(warm_up)()
        gc.freeze()  # what the libraries have loaded lasts for ever


def _end_with(parent: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    os._exit(1)


def spare_cores() -> int:
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1) - 1


class Team:
    """Workers that share jobs with this process. Use as a context manager."""

    def __init__(self, warm_up: str) -> None:
        self._warm_up = warm_up
        self._workers: list[Worker] = []
        self._afterwards = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._afterwards.close()

    def start(self, wanted: int) -> None:
        """Have this many running, as far as there are spare cores and the system allows."""
        with contextlib.suppress(OSError, NotImplementedError):
            while len(self._workers) < min(wanted, spare_cores(), MOST_WORKERS):
                self._workers.append(self._afterwards.enter_context(Worker(self._warm_up)))

    def share(self, function: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[tuple[int, Result]]:
        """Set the workers going. Iterating gives each job's position and result once, in no set order.

        Nothing waits for a worker: whatever one has not finished, through slowness, an error or a crash, is done here.
        """
        waiting = deque(range(len(jobs)))
        finished: SimpleQueue[tuple[int, Result]] = SimpleQueue()
        # Packed now, since this thread may fill a job's caches while another is sending it.
        packed = [pickle.dumps(job) for job in jobs] if self._workers else []

        def feed(worker: Worker) -> None:
            with contextlib.suppress(Exception):  # it has stopped, or the jobs have run out
                worker.ready.result()
                while True:
                    at = waiting.popleft()
                    finished.put((at, worker.submit(_call_packed, function, packed[at]).result()))

        def results() -> Iterator[tuple[int, Result]]:
            unfinished = set(range(len(jobs)))
            while unfinished:
                if finished.empty():
                    at = max(unfinished)
                    with contextlib.suppress(IndexError):
                        at = waiting.popleft()
                    finished.put((at, function(jobs[at])))
                at, result = finished.get()
                if at in unfinished:
                    unfinished.remove(at)
                    yield at, result

        if self._workers:
            # A worker stands idle until a thread here has read its result, and by default that waits 5 ms a turn.
            self._afterwards.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(SWITCH_SECONDS)
        for worker in self._workers * JOBS_IN_HAND:
            threading.Thread(target=feed, args=(worker,), daemon=True).start()
        return results()


def _call_packed(function: Callable[[Job], Result], job: bytes) -> Result:
    return function(pickle.loads(job))
