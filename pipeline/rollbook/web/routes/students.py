"""The teacher's page about one student."""

from flask import Blueprint, render_template, request, url_for

from rollbook.classes import names, overview
from rollbook.lesson import joining
from rollbook.lesson import switches as lesson
from rollbook.lesson.refusals import NotFoundError
from rollbook.results import ClassInfo, StudentInfo
from rollbook.web import asking, forms
from rollbook.web.invitation import invitation
from rollbook.web.routes.classes import class_name, confirm_erasing
from rollbook.web.services import services

routes = Blueprint("students", __name__, url_prefix="/classes/<code>/students")


@routes.post("")
def add(code: str) -> dict[str, str]:
    services().book.add_student(class_name(code), forms.text("name"), school_id=forms.text("school_id") or None)
    return {}


@routes.get("/<int:student_id>")
def page(code: str, student_id: int) -> str:
    info, student = _find(code, student_id)
    book = services().book
    theirs = {*student.sessions, *overview.handed_in(services().context, student_id)}
    standing, removed = (
        [session for session in book.list_sessions(info.name, deleted=deleted) if session.id in theirs]
        for deleted in (False, True)
    )
    sessions = [session for session in standing if session.n] or standing[:1]
    return render_template("teacher/student.html", info=info, student=student, sessions=sessions, removed=removed)


@routes.post("/<int:student_id>/let-in")
def let_in(code: str, student_id: int) -> dict[str, str]:
    context = services().context
    personal = joining.pass_for_student(context, lesson.open_class(context, code), student_id)
    return {"html": render_template("teacher/pass.html", invitation=invitation(personal))}


@routes.post("/<int:student_id>/rename")
def rename(code: str, student_id: int) -> dict[str, str]:
    (info, student), name = _find(code, student_id), forms.text("name")
    if any(other != student and names.words(other.name) == names.words(name) for other in info.students):
        asking.confirm(f"The class will have two students called {name}. If they are one, use “Listed twice?” instead.")
    services().book.rename_student(info.name, f"id:{student_id}", name)
    return {}


@routes.post("/<int:student_id>/merge")
def merge(code: str, student_id: int) -> dict[str, str]:
    services().book.merge_students(class_name(code), f"id:{student_id}", forms.text("into"))
    return {"go": url_for("teacher.classes.page", code=code)}


@routes.post("/<int:student_id>/partners")
def partners(code: str, student_id: int) -> dict[str, str]:
    services().book.set_partners(class_name(code), f"id:{student_id}", *request.form.getlist("partner"), only=True)
    return {}


@routes.post("/<int:student_id>/erase")
def erase(code: str, student_id: int) -> dict[str, str]:
    info, student = _find(code, student_id)
    confirm_erasing(student.name)
    services().book.erase(classroom=info.name, student=f"id:{student_id}")
    return {"go": url_for("teacher.classes.page", code=code, erased=1)}


def _find(code: str, student_id: int) -> tuple[ClassInfo, StudentInfo]:
    info = services().book.show_class(class_name(code))
    for student in info.students:
        if student.id == student_id:
            return info, student
    raise NotFoundError("There is no such student in this class.")
