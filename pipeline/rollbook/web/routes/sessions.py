"""The teacher's page about one session."""

from flask import Blueprint, render_template, request

from rollbook.lesson import joining, session_page
from rollbook.web import forms
from rollbook.web.invitation import invitation
from rollbook.web.services import services

routes = Blueprint("sessions", __name__, url_prefix="/sessions/<int:session_id>")


@routes.get("")
def page(session_id: int) -> str:
    book = services().book
    details, classes = book.show(session_id), book.list_classes()
    return render_template(
        "teacher/session.html",
        details=details,
        shown=session_page.page_of(details, request.args.get("page", 1, int)),
        classes=classes,
        info=next((info for info in classes if info.name == details.info.classroom), None),
    )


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
    services().book.edit(session_id, total=forms.number("total"), count=forms.number("count"))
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
