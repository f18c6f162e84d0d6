import os
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import psutil
import pytest

from rollbook import workers
from rollbook.workers import Team

ROOT = Path(__file__).parents[1]


def square_elsewhere(job):
    """The caller's own process dawdles until a worker has had a turn."""
    number, caller, flag = job
    if os.getpid() != caller:
        (flag / str(number)).touch()
    deadline = time.monotonic() + 60
    while os.getpid() == caller and len(list(flag.iterdir())) < 3 and time.monotonic() < deadline:
        time.sleep(0.01)
    return number**2, os.getpid()


def crash_in_a_worker(job):
    if os.getpid() != job[1]:
        for name in "abc":
            (job[2] / name).touch()
        os._exit(1)
    return square_elsewhere(job)


def run(function, folder):
    jobs = [(number, os.getpid(), folder) for number in range(12)]
    with mock.patch.object(workers, "spare_cores", lambda: 1), Team(warm_up="os:getpid") as team:
        team.start(5)
        results = sorted(team.share(function, jobs))
    assert [(at, square) for at, (square, _) in results] == [(number, number**2) for number in range(12)]
    return {process for _, (_, process) in results}


def test_a_worker_shares_the_jobs_and_is_gone_afterwards(tmp_path):
    (worker,) = run(square_elsewhere, tmp_path) - {os.getpid()}
    assert not psutil.pid_exists(worker)


def test_the_jobs_of_a_crashed_worker_are_still_done(tmp_path):
    assert run(crash_in_a_worker, tmp_path) == {os.getpid()}


def test_an_error_in_a_job_reaches_the_caller():
    with pytest.raises(ValueError, match="seven"), Team(warm_up="os:getpid") as team:
        team.start(1)
        list(team.share(int, ["1", "seven"]))


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "flags").mkdir()
    Path("script.py").write_text(
        f"import sys, pathlib; sys.path.append({str(ROOT)!r})\n"
        "from tests.test_workers import run, square_elsewhere\n"
        "with open('runs', 'a') as runs: runs.write('x')\n"
        "assert run(square_elsewhere, pathlib.Path('flags')) - {__import__('os').getpid()}\n",
        encoding="utf-8",
    )
    assert subprocess.run([sys.executable, "script.py"], capture_output=True, check=True).stderr == b""
    assert Path("runs").read_text(encoding="utf-8") == "x"


SCRIPT = """
import os, time
from rollbook.workers import Worker
worker = Worker()
print(worker.submit(os.getpid).result(), flush=True)
"""


def test_a_hand_in_named_like_a_module_is_not_run():
    for name in ("random", "signal", "loky"):
        Path(f"{name}.py").write_text("open('ran', 'w')", encoding="utf-8")
    subprocess.run([sys.executable, "-P", "-c", SCRIPT + "worker.shutdown()"], capture_output=True, check=True)
    assert not Path("ran").exists()


def test_a_worker_ends_when_its_parent_is_killed():
    command = [sys.executable, "-c", SCRIPT + "worker.submit(time.sleep, 600).result()"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        parent.wait()
        assert parent.stdout.read() == b""  # which returns once no process has the pipe open
