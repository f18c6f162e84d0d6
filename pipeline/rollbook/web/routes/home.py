"""The teacher's way in and out, and first page."""

from flask import Blueprint, Response, jsonify, make_response, redirect, render_template, request, url_for

from rollbook.lesson import access, joining
from rollbook.lesson.recording import USUAL_DICE, USUAL_ROLLS
from rollbook.web import forms, guards
from rollbook.web.services import services

entrance = Blueprint("entrance", __name__)
routes = Blueprint("home", __name__)


@entrance.get("/teacher")
def enter() -> Response:
    """Swap the key in the link for a cookie, so that it does not stay in the address bar on the projector."""
    onward = make_response(redirect(url_for("teacher.home.page")))
    if "key" not in request.args:
        return onward
    guards.check_teacher_key(request.args["key"])
    return guards.remember_teacher(onward, request.args["key"])


@routes.get("/")
def page() -> str:
    book = services().book
    alone = [session for session in book.list_sessions() if not session.classroom]
    removed = [session for session in book.list_sessions(deleted=True) if not session.classroom]
    return render_template("teacher/home.html", classes=book.list_classes(), sessions=alone, removed=removed)


@routes.get("/data")
def data() -> str:
    return render_template("teacher/data.html")


@routes.post("/finish-erasing")
def finish_erasing() -> dict[str, str]:
    services().book.erase(finish=True)
    return {"message": "No erased name is left in Rollbook's files."}


@routes.post("/doubtful-die")
def doubtful_die() -> dict[str, str]:
    context, n = services().context, forms.number("n")
    dice = forms.text("dice") or USUAL_DICE
    session_id = joining.start_alone(context, dice, USUAL_ROLLS if n is None else n, forms.text("name"))
    if forms.text("device") == "phone":
        return {"go": url_for("teacher.sessions.page", session_id=session_id, _anchor="record")}
    return {"go": url_for("student.join_page", _anchor=joining.pass_for_session(context, session_id))}


@routes.post("/new-link")
def new_link() -> Response:
    key = access.new_teacher_key(services().context, cancel_others=True)
    link = services().addresses.for_teacher + url_for("entrance.enter", key=key)
    answer = jsonify(message=f"Every earlier link is cancelled. Keep this one, then reload the page: {link}")
    return guards.remember_teacher(answer, key)


@routes.post("/sign-out")
def sign_out() -> Response:
    answer = jsonify(go=url_for("student.join_page"))
    answer.delete_cookie(guards.TEACHER_COOKIE, path="/teacher")
    return answer
