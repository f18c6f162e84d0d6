"""The job that puts a verdict on a page. `static/result.js` draws it."""

from collections.abc import Sequence
from pathlib import Path

from rollbook.book.rollbook import Rollbook
from rollbook.classes.sources import load, load_student
from rollbook.web.work import Outcome


def result(book: Rollbook, _: Path, *, sources: Sequence[int], classroom: str = "", student: str = "") -> Outcome:
    """Of these sessions, or of all that counts for a student."""
    # The server itself never loads the statistics libraries.
    from rollbook.analysis.study import analyze_sessions
    from rollbook.lesson.result import result_of

    context = book._context
    sessions = load_student(context, classroom, student) if student else load(context, list(sources))
    return result_of(analyze_sessions(sessions, None, ()))
