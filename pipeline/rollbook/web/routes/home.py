"""The teacher's way in and out, and first page."""

from flask import Blueprint, Response, jsonify, make_response, redirect, render_template, request, url_for

from rollbook.classes import giving, names
from rollbook.errors import UsageError
from rollbook.labs.catalog import builtin_labs
from rollbook.lesson import access, joining
from rollbook.lesson.recording import USUAL_DICE, USUAL_ROLLS
from rollbook.web import asking, forms, guards
from rollbook.web.routes.classes import class_name
from rollbook.web.services import services

SAMPLE_CLASS = "Sample class (simulated)"
SAMPLE_STUDENTS = 12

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
    return render_template("teacher/home.html", sample=SAMPLE_CLASS, **_classless())


@routes.get("/classless")
def classless() -> str:
    return render_template("teacher/classless.html", **_classless())


def _classless() -> dict[str, object]:
    book = services().book
    return {
        "classes": sorted(book.list_classes(), key=lambda info: names.sort_key(info.name)),
        "sessions": [session for session in book.list_sessions() if not session.classroom],
        "removed": [session for session in book.list_sessions(deleted=True) if not session.classroom],
    }


@routes.post("/give")
def give_to_class() -> dict[str, str]:
    book, context = services().book, services().context
    if not (ids := forms.numbers("session")):
        raise UsageError("Tick the sessions to give to the class.")
    classroom = class_name(code := forms.text("class"))
    given = giving.still_classless(context, ids)
    if warning := giving.warning_about(context, given, classroom):
        asking.confirm(warning)
    for session in given:
        book.edit(session.id, classroom=classroom, student=giving.student_for(context, session, classroom))
    giving.forget_those_moved(context)
    return {"go": url_for("teacher.classes.page", code=code)}


@routes.post("/sample")
def sample() -> dict[str, str]:
    book = services().book
    made = next((info for info in book.list_classes() if info.name == SAMPLE_CLASS), None)
    if not made:
        made = book.create_class(SAMPLE_CLASS, lab=next(iter(builtin_labs().values())))
        for number in range(1, SAMPLE_STUDENTS + 1):
            book.roll(classroom=SAMPLE_CLASS, student=f"Simulated student {number}", seed=number)
    return {"go": url_for("teacher.classes.page", code=made.code)}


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
