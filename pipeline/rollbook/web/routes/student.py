"""Joining, recording, and a student's own files. Rolls arrive by `roll_route`."""

from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, jsonify, make_response, render_template, request

from rollbook.lesson import access, joining, student
from rollbook.lesson.refusals import NotFoundError, NotNowError, NotSignedInError, TooManyError
from rollbook.web import forms, seat_cookie, work, work_result
from rollbook.web.asking import as_student
from rollbook.web.guards import student_token
from rollbook.web.services import services
from rollbook.web.work_import import MOST_STUDENT_SESSIONS, import_upload

routes = Blueprint("student", __name__)
_OWN_WORDS = ("introduction", "hypothesis", "conclusion")
# A report has its styles and charts inside it. The frame that shows one allows those, and no script.
_FRAME_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'self'"


@routes.get("/")
def join_page() -> str:
    return render_template("join.html")


@routes.get("/record")
def record_page() -> str:
    return render_template("record.html")


@routes.get("/report-frame")
def report_frame() -> Response:
    return make_response("<!doctype html><title>Report</title>", {"Content-Security-Policy": _FRAME_POLICY})


@routes.post("/api/join")
def join() -> Response:
    sent, wrong_codes, address = forms.json_object(), services().wrong_codes, str(request.remote_addr)
    fields = ("code", "name", "attempt", "device", "held")
    code, name, attempt, device, in_storage = (forms.json_text(sent, field) for field in fields)
    held = seat_cookie.read().with_tokens(in_storage.split()).tokens if device else ()  # a script gets no cookie
    guessing = wrong_codes.too_many(address)
    try:
        token = joining.join(services().context, code, name, attempt=attempt, held=held, lessons_only=guessing)
    except NotFoundError:
        wrong_codes.note(address)
        if guessing:
            raise TooManyError(
                "Too many wrong codes have been tried. Check yours, and try again in a minute."
            ) from None
        raise
    answer = jsonify(token=token)
    return seat_cookie.Held(device == "own", held).with_tokens([token]).kept_by(answer) if device else answer


@routes.post("/api/resume")
def resume() -> dict[str, object]:
    """The seat of the student whose own phone this is, and whether it is in the class with that code."""
    held = seat_cookie.read()
    if not (held.is_own and held.tokens):
        raise NotSignedInError("Type your class's code and your name.")
    code = forms.json_text(forms.json_object(), "code")
    return {"token": held.tokens[0], "is_in_class": joining.is_seat_in(services().context, held.tokens[0], code)}


@routes.post("/api/leave")
def leave() -> Response:
    """The device is no longer one student's own. It forgets the token that is sent, if one is."""
    token = forms.json_text(forms.json_object(), "forget")
    return seat_cookie.Held(False, tuple(each for each in seat_cookie.read().tokens if each != token)).kept_by(
        jsonify({})
    )


@routes.get("/api/rolls")
def own_rolls() -> dict[str, object]:
    return {"rolls": student.own_rolls(services().context, student_token())}


@routes.get("/api/me")
def status() -> dict[str, object]:
    return student.status(services().context, student_token(), request.args.get("lab"))


@routes.post("/api/prediction")
def predict() -> dict[str, object]:
    token, sent = student_token(), forms.json_object()
    return student.predict(services().context, token, forms.json_text(sent, "claim"), forms.json_text(sent, "dice"))


@routes.post("/api/withdraw")
def withdraw() -> dict[str, object]:
    session_id = forms.json_object().get("session")
    student.withdraw(services().context, student_token(), session_id if isinstance(session_id, int) else 0)
    return status()


def _work_so_far() -> tuple[student.OwnWork, dict[str, Any]]:
    """Also the arguments that name it to the book."""
    own = student.own_work(services().context, student_token())
    if not own.sessions:
        raise NotNowError("Record some rolls first.")
    if own.classroom and own.student_id:
        return own, {"sources": (), "classroom": own.classroom, "student": f"id:{own.student_id}"}
    return own, {"sources": own.sessions}


@routes.post("/api/result")
def result() -> Response:
    own, subject = _work_so_far()
    task = partial(work_result.result, **subject)
    return services().jobs.start("student", lambda _: task, owner=own.student_id or student_token())


@routes.post("/api/report")
def report() -> Response:
    own, subject = _work_so_far()

    def prepare(folder: Path) -> work.Task:
        words = "".join(f"{part}\n{request.form[part]}\n\n" for part in _OWN_WORDS if forms.text(part))
        path = folder / "your own words.txt"
        path.write_text(words, encoding="utf-8", newline="")
        options: dict[str, Any] = {"formats": forms.formats(), "own_words": path if words else None}
        options |= {"level": forms.text("level") or None, "paper": forms.paper(), **subject}
        options["to_read"] = forms.ticked("to_read")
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
