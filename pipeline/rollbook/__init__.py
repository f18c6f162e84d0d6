"""Run a dice experiment and write it up. Start with `Rollbook`.

The names in `__all__` are the whole public API. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rollbook.errors import Choice, ChoiceNeededError, DataError, Problem, RollbookError, StorageError, UsageError

if TYPE_CHECKING:
    from rollbook.analysis.screening import Screening
    from rollbook.book.findings import AnalysisResult, SessionResult, TheoryResult
    from rollbook.book.rollbook import Rollbook
    from rollbook.lesson.recording import Recording
    from rollbook.marking.marks import Marks
    from rollbook.results import ClassInfo, ImportResult, SessionDetails, SessionInfo
    from rollbook.web.server import serve
    from rollbook.writing.plan import Written

__all__ = [
    "AnalysisResult",
    "Choice",
    "ChoiceNeededError",
    "ClassInfo",
    "DataError",
    "ImportResult",
    "Marks",
    "Problem",
    "Recording",
    "Rollbook",
    "RollbookError",
    "Screening",
    "SessionDetails",
    "SessionInfo",
    "SessionResult",
    "StorageError",
    "TheoryResult",
    "UsageError",
    "Written",
    "serve",
]

# Loaded on first use, so that `rollbook --help` waits for no numerical library.
_HOMES = {
    "AnalysisResult": "book.findings",
    "ClassInfo": "results",
    "ImportResult": "results",
    "Marks": "marking.marks",
    "Recording": "lesson.recording",
    "Rollbook": "book.rollbook",
    "Screening": "analysis.screening",
    "SessionDetails": "results",
    "SessionInfo": "results",
    "SessionResult": "book.findings",
    "TheoryResult": "book.findings",
    "Written": "writing.plan",
    "serve": "web.server",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'rollbook' has no attribute {name!r}")
    return getattr(import_module(f"rollbook.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
