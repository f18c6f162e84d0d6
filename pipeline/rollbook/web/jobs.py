"""Long work. It runs in other processes, so that it never holds up recording.

A job lives as long as its request. The answer is a stream of JSON lines: progress, then the outcome with any
file in it. So the server keeps no upload and no download, and any server process can take any request.
"""

import contextlib
import json
import logging
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Literal

from flask import Response

from rollbook.lesson.refusals import TooManyError
from rollbook.web.wording import UNEXPECTED
from rollbook.web.work import PROGRESS_FILE, Outcome, Task, run_task
from rollbook.workers import Worker

Role = Literal["teacher", "student"]

# Teachers and students never share a worker, so no student can keep a teacher waiting.
WORKERS = {"teacher": 2, "student": 1}
# Each waiting job holds one of the server's threads, and most must stay free for rolls.
MOST_WAITING = {"teacher": 6, "student": 6}
MOST_SECONDS = {"teacher": 30 * 60, "student": 30}
TOO_LONG = {
    "teacher": "This was stopped, since it took too long. Try fewer files or formats at a time.",
    "student": "This was stopped, since it took too long. If it is a large file, give it to your teacher.",
}
STOPPED = "This was stopped before it had finished. Try again."
FOLDER_PREFIX = "rollbook-job-"
ABANDONED_SECONDS = 60
_PROGRESS_SECONDS = 0.3


def worker_processes() -> Executor:
    return Worker(niceness=5)  # behind the rolls, but not starved by other programs: it may hold the database's lock


@dataclass(frozen=True)
class Job:
    task: Task
    folder: Path
    abandoned: threading.Event = field(default_factory=threading.Event)


class Lane:
    """One role's queue and workers. A worker starts when it is first needed, and is ended to stop its job."""

    def __init__(self, role: Role, location: str | Path, new_worker: Callable[[], Executor]) -> None:
        self._role, self._location, self._new_worker = role, location, new_worker
        self._turns = ThreadPoolExecutor(WORKERS[role])
        self._idle: LifoQueue[Executor] = LifoQueue()
        self._owners: set[Hashable] = set()
        self._lock = threading.Lock()
        self._closed = False

    def close(self) -> None:
        self._closed = True
        self._turns.shutdown()
        while not self._idle.empty():
            self._idle.get().shutdown()

    @contextlib.contextmanager
    def place(self, owner: Hashable) -> Iterator[None]:
        with self._lock:
            if owner in self._owners:
                raise TooManyError("Your last upload or report is not finished yet. Try again when it is.")
            if len(self._owners) >= MOST_WAITING[self._role]:
                raise TooManyError("The server is busy with other work. Try again in a moment.")
            self._owners.add(owner)
        try:
            yield
        finally:
            self._owners.remove(owner)

    def submit(self, job: Job) -> Future[Outcome]:
        return self._turns.submit(self._run, job)

    def _run(self, job: Job) -> Outcome:
        if self._closed:
            return {"error": STOPPED}
        deadline = time.monotonic() + MOST_SECONDS[self._role]
        worker, running = self._hand_over(job)
        while wait([running], _PROGRESS_SECONDS).not_done:
            if (late := time.monotonic() > deadline) or job.abandoned.is_set() or self._closed:
                worker.shutdown()  # the database drops whatever it had half stored
                return {"error": TOO_LONG[self._role] if late else STOPPED}
        self._idle.put(worker)
        return running.result()

    def _hand_over(self, job: Job) -> tuple[Executor, Future[Outcome]]:
        with contextlib.suppress(Empty, BrokenExecutor):  # none is idle, or that one has died
            worker = self._idle.get_nowait()
            return worker, worker.submit(run_task, job.task, self._location, job.folder)
        worker = self._new_worker()
        return worker, worker.submit(run_task, job.task, self._location, job.folder)


class Jobs:
    def __init__(self, location: str | Path, workers: Callable[[], Executor]) -> None:
        self._lanes = {"teacher": Lane("teacher", location, workers), "student": Lane("student", location, workers)}
        self._closed = threading.Event()
        threading.Thread(target=self._keep_sweeping, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        for lane in self._lanes.values():
            lane.close()

    def start(self, role: Role, prepare: Callable[[Path], Task], owner: Hashable = None) -> Response:
        """`prepare` puts any uploads in the job's folder, and says what to do with them.

        An `owner`, such as a student's id, has one job at a time.
        """
        lane = self._lanes[role]
        with contextlib.ExitStack() as undo:
            undo.enter_context(lane.place(object() if owner is None else owner))
            folder = Path(tempfile.mkdtemp(prefix=FOLDER_PREFIX)).resolve()
            undo.callback(shutil.rmtree, folder, ignore_errors=True)
            job = Job(prepare(folder), folder)
            future = lane.submit(job)
            tidy_up = undo.pop_all().close
        # The outcome is sent only after this, so that its owner's next request finds their place free.
        tidied = threading.Event()
        future.add_done_callback(lambda _: tidy_up())
        future.add_done_callback(lambda _: tidied.set())

        # The header asks nginx to pass progress on as it comes.
        response = Response(
            _lines(future, tidied, folder), mimetype="application/x-ndjson", headers={"X-Accel-Buffering": "no"}
        )
        response.call_on_close(job.abandoned.set)
        response.call_on_close(future.cancel)  # if the browser left before its turn came
        return response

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


def _lines(future: Future[Outcome], tidied: threading.Event, folder: Path) -> Iterator[str]:
    while not tidied.wait(_PROGRESS_SECONDS):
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
