from pathlib import Path
from unittest import mock

import pytest

from rollbook.workers import Team
from rollbook.writing import head_start


@pytest.mark.parametrize(
    ("sources", "classroom", "early"),
    [([], "8B", True), (["."], None, True), (["big.csv"], None, True), (["small.csv", 3, "absent"], "8B", False)],
)
def test_a_worker_starts_early_only_for_what_may_be_a_class(sources, classroom, early):
    Path("big.csv").write_bytes(b"Ana,3,4\n" * 3000)
    Path("small.csv").write_bytes(b"3,4\n" * 100)
    with mock.patch.object(Team, "start") as start, head_start.report_workers(sources, classroom):
        assert start.called == early
