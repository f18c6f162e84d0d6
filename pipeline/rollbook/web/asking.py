"""How the book's questions reach a person at a browser."""

from pathlib import Path

from flask import has_request_context

from rollbook.book.rollbook import Rollbook
from rollbook.errors import RollbookError
from rollbook.web import forms
from rollbook.web.work import Outcome, Task


class UnconfirmedError(RollbookError):
    """Nothing was changed. The page shows this warning, and sends the form again without `ask` if it is accepted."""


def confirm(warning: str) -> bool:
    if has_request_context() and forms.ticked("ask"):
        raise UnconfirmedError(warning)
    return True


def as_student(task: Task, book: Rollbook, folder: Path) -> Outcome:
    """Run a job for a student, who is asked more and may change less than a teacher."""
    book._context.confirm, book._context.by_student = confirm, True
    return task(book, folder)
