"""A class: its set-up, its lesson and its board."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Blueprint, render_template, request, url_for

from rollbook.classes import names
from rollbook.errors import RollbookError, UsageError
from rollbook.lesson import switches as lesson
from rollbook.store.class_labs import class_lab
from rollbook.web import forms, lab_form
from rollbook.web.invitation import invitation
from rollbook.web.jobs import FOLDER_PREFIX
from rollbook.web.routes.roster import roster_file
from rollbook.web.services import services
from rollbook.web.work import plainly

routes = Blueprint("classes", __name__, url_prefix="/classes")


def class_name(code: str) -> str:
    return lesson.open_class(services().context, code).name


def confirm_erasing(name: str) -> None:
    if names.words(forms.text("confirm")) != names.words(name):
        raise UsageError(f'Nothing was erased. To erase for good, type "{name}".')


@routes.post("")
def create() -> dict[str, str]:
    with _settings() as settings:
        return {"go": url_for(".page", code=services().book.create_class(forms.text("name"), **settings).code)}


@routes.get("/<code>")
def page(code: str) -> str:
    classroom, book = lesson.show_code(services().context, code), services().book
    return render_template(
        "teacher/class.html",
        invitation=invitation(code),
        removed=book.list_sessions(classroom.name, deleted=True),
        **_class_facts(classroom),
    )


@routes.get("/<code>/progress")
def progress(code: str) -> str:
    return render_template("teacher/progress.html", **_class_facts(lesson.open_class(services().context, code)))


@routes.post("/<code>/settings")
def edit(code: str) -> dict[str, str]:
    name = class_name(code)
    with _settings() as settings:
        services().book.edit_class(name, new_name=forms.text("name") or None, **settings)
    services().boards.forget()
    return {"go": url_for(".page", code=code)} if "base" in request.form else {}


@routes.post("/<code>/switches")
def switch(code: str) -> dict[str, str]:
    switches = {name: forms.ticked(name) for name in lesson.SWITCHES if name in request.form}
    lesson.set_switches(services().context, code, switches)
    services().boards.forget()
    return {}


@routes.post("/<code>/erase")
def erase(code: str) -> dict[str, str]:
    confirm_erasing(name := class_name(code))
    services().book.erase(classroom=name)
    services().boards.forget()
    return {"go": url_for("teacher.home.page", erased=1)}


def _class_facts(classroom: lesson.Classroom) -> dict[str, object]:
    book = services().book
    return {
        "classroom": classroom,
        "lab": class_lab(classroom.game, classroom.dice),
        "switches": lesson.SWITCHES,
        "info": book.show_class(classroom.name),
        "sessions": [session for session in book.list_sessions(classroom.name) if session.n],
    }


@contextmanager
def _settings() -> Iterator[dict[str, Any]]:
    """The class form as keyword arguments. Its files last as long as the block."""
    request.max_content_length = forms.LARGEST_STUDENT_UPLOAD
    with tempfile.TemporaryDirectory(prefix=FOLDER_PREFIX) as name:
        folder = Path(name)
        try:
            yield {
                "dice": forms.text("dice") or None,
                "n": forms.number("n"),
                "level": forms.text("level") or None,
                "lab": lab_form.lab_in_form() or forms.lab(),
                "roster": roster_file(folder),
            }
        except RollbookError as error:
            if name in str(error):
                raise RollbookError(plainly(error, folder)) from error
            raise
