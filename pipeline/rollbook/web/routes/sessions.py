"""The teacher's page about one session."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, render_template, request

from rollbook.lesson import joining, session_page
from rollbook.web import forms, work_result
from rollbook.web.invitation import invitation
from rollbook.web.services import services

routes = Blueprint("sessions", __name__, url_prefix="/sessions/<int:session_id>")


@routes.get("")
def page(session_id: int) -> str:
    facts, classes = _facts(session_id), services().book.list_classes()
    info = next((info for info in classes if info.name == facts["details"].info.classroom), None)
    return render_template("teacher/session.html", classes=classes, info=info, **facts)


@routes.get("/rolls")
def rolls(session_id: int) -> str:
    return render_template("teacher/session_rolls.html", **_facts(session_id))


def _facts(session_id: int) -> dict[str, Any]:
    details = services().book.show(session_id)
    shown = session_page.page_of(services().context, details, request.args.get("page", 1, int))
    return {"details": details, "shown": shown}


@routes.post("/verdict")
def verdict(session_id: int) -> Response:
    return services().jobs.start("teacher", lambda _: partial(work_result.result, sources=[session_id]))


@routes.post("/roll")
def correct_roll(session_id: int) -> dict[str, str]:
    remove = forms.ticked("remove")
    services().book.edit(session_id, roll=forms.number("roll"), to=None if remove else forms.text("to"), remove=remove)
    return {}


@routes.post("/add")
def add_roll(session_id: int) -> dict[str, str]:
    services().book.edit(session_id, roll=forms.number("roll"), add=forms.text("add"))
    return {}


@routes.post("/count")
def correct_count(session_id: int) -> dict[str, str]:
    services().book.edit(session_id, total=forms.text("total") or None, count=forms.number("count"))
    return {}


@routes.post("/revert")
def revert(session_id: int) -> dict[str, str]:
    services().book.edit(session_id, revert=forms.number("correction"))
    return {}


@routes.post("/labels")
def relabel(session_id: int) -> dict[str, str]:
    book = services().book
    info = book.show(session_id).info
    # An unchanged name is not looked up again, since a classmate may share it.
    student = None if forms.text("student") == (info.student or "") else forms.text("student")
    name, classroom, rolled_with = map(forms.text, ("name", "classroom", "rolled_with"))
    book.edit(session_id, name=name, student=student, classroom=classroom, rolled_with=rolled_with)
    return {}


@routes.post("/remove")
def remove(session_id: int) -> dict[str, str]:
    services().book.delete(session_id)
    return {}


@routes.post("/restore")
def restore(session_id: int) -> dict[str, str]:
    services().book.restore(session_id)
    return {}


@routes.post("/let-in")
def let_in(session_id: int) -> dict[str, str]:
    personal = joining.pass_for_session(services().context, session_id)
    return {"html": render_template("teacher/pass.html", invitation=invitation(personal))}
