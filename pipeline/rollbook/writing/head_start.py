"""A worker takes as long to get ready as a class takes to import, so for a likely class it starts first."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from rollbook.workers import Team

BYTES_OF_A_CLASS = 16_000  # about twenty students' rolls, as CSV


def report_workers(sources: Sequence[object] = (), classroom: str | None = None) -> Team:
    """A wrong guess changes no report. It only starts a worker late, or for nothing."""
    workers = Team(warm_up="rollbook.writing.student:warm_up")
    if (classroom and not sources) or sum(map(_size, sources)) >= BYTES_OF_A_CLASS:
        workers.start(1)
    return workers


def _size(source: object) -> int:
    if not isinstance(source, str | Path):
        return 0
    path = Path(source)
    with contextlib.suppress(OSError, ValueError):
        return sum(file.stat().st_size for file in path.iterdir()) if path.is_dir() else path.stat().st_size
    return 0
