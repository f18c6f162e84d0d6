"""The teacher's answers to what needs attention."""

from flask import Blueprint, request

from rollbook.errors import UsageError
from rollbook.web import forms
from rollbook.web.routes.classes import class_name
from rollbook.web.services import services

routes = Blueprint("attention", __name__)


@routes.post("/sessions/<int:session_id>/choose")
def choose(session_id: int) -> dict[str, str]:
    keep, second = forms.text("keep"), forms.number("other")
    if second is None or keep not in ("first", "second", "both", "rest"):
        raise UsageError("Choose which session counts.")
    kept, other = (second, session_id) if keep == "second" else (session_id, second)
    services().book.choose(kept, other, both=keep == "both", rest=keep == "rest")
    return {}


@routes.post("/sessions/<int:session_id>/whose")
def whose(session_id: int) -> dict[str, str]:
    if not forms.text("student"):
        raise UsageError("Choose the student.")
    services().book.edit(session_id, student=forms.text("student"))
    return {}


@routes.post("/classes/<code>/partners")
def partners(code: str) -> dict[str, str]:
    services().book.set_partners(class_name(code), *request.form.getlist("partner"))
    return {}
