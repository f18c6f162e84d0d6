"""Joining, recording, and a student's own files. Rolls arrive by `roll_route`."""

from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, render_template, request

from rollbook.lesson import access, joining, student
from rollbook.lesson.refusals import NotFoundError, NotNowError, TooManyError
from rollbook.web import forms, work
from rollbook.web.asking import as_student
from rollbook.web.guards import student_token
from rollbook.web.services import services
from rollbook.web.work_import import MOST_STUDENT_SESSIONS, import_upload

routes = Blueprint("student", __name__)
_OWN_WORDS = ("introduction", "hypothesis", "conclusion")


@routes.get("/")
def join_page() -> str:
    return render_template("join.html")


@routes.get("/record")
def record_page() -> str:
    return render_template("record.html")


@routes.post("/api/join")
def join() -> dict[str, str]:
    sent, wrong_codes, address = forms.json_object(), services().wrong_codes, str(request.remote_addr)
    code, name, attempt = (forms.json_text(sent, field) for field in ("code", "name", "attempt"))
    guessing = wrong_codes.too_many(address)
    try:
        return {"token": joining.join(services().context, code, name, attempt=attempt, lessons_only=guessing)}
    except NotFoundError:
        wrong_codes.note(address)
        if guessing:
            raise TooManyError(
                "Too many wrong codes have been tried. Check yours, and try again in a minute."
            ) from None
        raise


@routes.get("/api/rolls")
def own_rolls() -> dict[str, object]:
    return {"rolls": student.own_rolls(services().context, student_token())}


@routes.get("/api/me")
def status() -> dict[str, object]:
    return student.status(services().context, student_token())


@routes.post("/api/prediction")
def predict() -> dict[str, object]:
    token, sent = student_token(), forms.json_object()
    return student.predict(services().context, token, forms.json_text(sent, "claim"), forms.json_text(sent, "dice"))


@routes.post("/api/withdraw")
def withdraw() -> dict[str, object]:
    session_id = forms.json_object().get("session")
    student.withdraw(services().context, student_token(), session_id if isinstance(session_id, int) else 0)
    return status()


@routes.post("/api/report")
def report() -> Response:
    own = student.own_work(services().context, student_token())
    if not own.sessions:
        raise NotNowError("Record some rolls first.")

    def prepare(folder: Path) -> work.Task:
        words = "".join(f"{part}\n{request.form[part]}\n\n" for part in _OWN_WORDS if forms.text(part))
        path = folder / "your own words.txt"
        path.write_text(words, encoding="utf-8", newline="")
        options: dict[str, Any] = {"formats": forms.formats(), "own_words": path if words else None}
        options |= {"level": forms.text("level") or None, "paper": forms.paper(), "sources": own.sessions}
        if own.classroom and own.student_id:
            options |= {"sources": (), "classroom": own.classroom, "student": f"id:{own.student_id}"}
        return partial(work.write_files, method="report", title="my reports", **options)

    return services().jobs.start("student", prepare, owner=own.student_id or student_token())


@routes.post("/api/upload")
def upload() -> Response:
    own = student.own_work(services().context, student_token())
    access.check_open(own.recording_open)
    if own.student_id is None:
        raise NotNowError("This session has no student. Upload the file on the teacher's page.")
    request.max_content_length = forms.LARGEST_STUDENT_UPLOAD

    def prepare(folder: Path) -> work.Task:
        options = forms.import_options() | {"classroom": own.classroom, "student": f"id:{own.student_id}"}
        options["match"] = request.form.getlist("match")
        room = MOST_STUDENT_SESSIONS - own.ever_stored
        task = partial(import_upload, path=forms.save_one_upload("file", folder), options=options, room=room)
        return partial(as_student, task)

    return services().jobs.start("student", prepare, owner=own.student_id or student_token())
