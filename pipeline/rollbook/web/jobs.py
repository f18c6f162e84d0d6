"""Long work. It runs in other processes, so that it never holds up recording.

A job lives as long as its request. The answer is a stream of JSON lines: progress, then the outcome with any
file in it. So the server keeps no upload and no download, and any server process can take any request.
"""

import contextlib
import json
import logging
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from pathlib import Path
from typing import Literal

from flask import Response

from rollbook.lesson.refusals import TooManyError
from rollbook.web.wording import UNEXPECTED
from rollbook.web.work import PROGRESS_FILE, Outcome, Task, run_task

WORKERS = 2
# Each waiting job holds one of the server's threads, and most must stay free for rolls.
MOST_WAITING = {"teacher": 6, "student": 6}
FOLDER_PREFIX = "rollbook-job-"
ABANDONED_SECONDS = 60
_PROGRESS_SECONDS = 0.3


def worker_processes() -> Executor:
    return ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn"), _become_worker)


def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    if hasattr(os, "nice"):
        os.nice(5)  # behind the rolls, but not starved by other programs: it may hold the database's lock
    threading.Thread(target=_end_with_server, daemon=True).start()


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


class Jobs:
    def __init__(self, location: str | Path, workers: Callable[[], Executor]) -> None:
        self._location = location
        self._new_workers = workers
        self._workers = workers()
        self._places = {role: threading.Semaphore(most) for role, most in MOST_WAITING.items()}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._keep_sweeping, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._workers.shutdown(cancel_futures=True)

    def start(self, role: Literal["teacher", "student"], prepare: Callable[[Path], Task]) -> Response:
        """`prepare` puts any uploads in the job's folder, and says what to do with them."""
        if not self._places[role].acquire(blocking=False):
            raise TooManyError("The server is busy with other work. Try again in a moment.")
        with contextlib.ExitStack() as undo:
            undo.callback(self._places[role].release)
            folder = Path(tempfile.mkdtemp(prefix=FOLDER_PREFIX)).resolve()
            undo.callback(shutil.rmtree, folder, ignore_errors=True)
            future = self._submit(prepare(folder), folder)
            tidy_up = undo.pop_all().close

        def finish() -> None:
            future.cancel()  # if the browser left before its turn came
            future.add_done_callback(lambda _: tidy_up())

        # The header asks nginx to pass progress on as it comes.
        response = Response(
            _lines(future, folder), mimetype="application/x-ndjson", headers={"X-Accel-Buffering": "no"}
        )
        response.call_on_close(finish)
        return response

    def _submit(self, task: Task, folder: Path) -> Future[Outcome]:
        with self._lock:
            try:
                return self._workers.submit(run_task, task, self._location, folder)
            except BrokenExecutor:  # an earlier job brought its worker down
                self._workers = self._new_workers()
                return self._workers.submit(run_task, task, self._location, folder)

    def _keep_sweeping(self) -> None:
        sweep()
        while not self._closed.wait(ABANDONED_SECONDS):
            sweep()


def sweep() -> None:
    """Remove the folders of jobs whose server was killed. A live job's folder is touched all the time."""
    for folder in Path(tempfile.gettempdir()).glob(f"{FOLDER_PREFIX}*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(folder)


def _lines(future: Future[Outcome], folder: Path) -> Iterator[str]:
    while wait([future], _PROGRESS_SECONDS).not_done:
        progress = "Waiting for a turn"
        with contextlib.suppress(OSError):
            os.utime(folder)
            progress = (folder / PROGRESS_FILE).read_text(encoding="utf-8", errors="replace")
        yield json.dumps({"progress": progress}) + "\n"
    try:
        outcome = future.result()
    except Exception:
        logging.getLogger(__name__).exception("A job failed")
        outcome = {"error": UNEXPECTED}
    yield json.dumps(outcome) + "\n"
