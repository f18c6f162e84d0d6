import os
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import psutil
import pytest

from rollbook.writing import head_start, workers
from rollbook.writing.workers import Workers

ROOT = Path(__file__).parents[3]


def square_elsewhere(job):
    """The caller's own process dawdles until a worker has had a turn."""
    number, caller, flag = job
    if os.getpid() != caller:
        print("stray output")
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
    with mock.patch.object(workers, "spare_cores", lambda: 1), Workers(warm_up="os:getpid") as team:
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
    with pytest.raises(ValueError, match="seven"), Workers(warm_up="os:getpid") as team:
        team.start(1)
        list(team.share(int, ["1", "seven"]))


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "flags").mkdir()
    Path("script.py").write_text(
        f"import sys, pathlib; sys.path.append({str(ROOT)!r})\n"
        "from tests.writing.test_workers import run, square_elsewhere\n"
        "with open('runs', 'a') as runs: runs.write('x')\n"
        "assert run(square_elsewhere, pathlib.Path('flags')) - {__import__('os').getpid()}\n",
        encoding="utf-8",
    )
    subprocess.run([sys.executable, "script.py"], check=True, timeout=120)
    assert Path("runs").read_text(encoding="utf-8") == "x"


@pytest.mark.parametrize(
    ("sources", "classroom", "early"),
    [([], "8B", True), (["."], None, True), (["big.csv"], None, True), (["small.csv", 3, "absent"], "8B", False)],
)
def test_a_worker_starts_early_only_for_what_may_be_a_class(sources, classroom, early):
    Path("big.csv").write_bytes(b"Ana,3,4\n" * 3000)
    Path("small.csv").write_bytes(b"3,4\n" * 100)
    with mock.patch.object(Workers, "start") as start, head_start.report_workers(sources, classroom):
        assert start.called == early
