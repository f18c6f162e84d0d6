"""The teacher's controls that only the app has."""

import contextlib
import tempfile
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from flask import Blueprint, Response, abort, current_app, jsonify, render_template, request, url_for

from rollbook.desktop.phones import THROUGH_PHONES_DOOR
from rollbook.errors import StorageError, UsageError
from rollbook.lesson import access
from rollbook.store.database import Database
from rollbook.web import forms, guards
from rollbook.web.jobs import FOLDER_PREFIX

if TYPE_CHECKING:
    from rollbook.desktop.running import App

_SECONDS_TO_ANSWER = 0.3

routes = Blueprint("desktop", __name__, url_prefix="/app")


def _app() -> "App":
    app: App = current_app.extensions["desktop"]
    return app


@routes.before_app_request
def keep_phones_to_students_pages() -> None:
    if request.environ.get(THROUGH_PHONES_DOOR) and request.path.startswith("/teacher"):
        abort(404)


@routes.get("/phones")
def phones_status() -> str:
    return render_template("teacher/phones_status.html")


@routes.post("/phones")
def let_phones_join() -> dict[str, str]:
    _app().let_phones_join(on=forms.ticked("on"))
    return {}


@routes.post("/address")
def choose_address() -> dict[str, str]:
    _app().show_students(forms.text("address"))
    return {}


@routes.post("/back-up")
def back_up() -> dict[str, str]:
    _app().back_up()
    return {} if _app().backups else {"message": "There is nothing to back up yet."}


@routes.post("/restore")
def restore() -> Response:
    request.max_content_length = forms.LARGEST_TEACHER_UPLOAD
    with tempfile.TemporaryDirectory(prefix=FOLDER_PREFIX) as folder:
        chosen = forms.text("backup")
        _app().restore(_app().backup_named(chosen) if chosen else _uploaded_backup(Path(folder)))
    # The keys are in the database, and the backup's are old ones.
    key = access.new_teacher_key(_app().shared.context, cancel_others=True)
    _app().publish(key)
    return guards.remember_teacher(jsonify(go=url_for("teacher.home.data", restored=1)), key)


def _uploaded_backup(folder: Path) -> Path:
    copy = forms.save_one_upload("file", folder)
    try:
        with contextlib.closing(Database(copy)) as database:
            if database.exists():  # which brings an older one up to date
                return copy
    except StorageError as error:
        raise UsageError(str(error).replace(str(copy), copy.name)) from error
    raise UsageError(f"{copy.name} is empty, so nothing was changed.")


@routes.post("/quit")
def quit_app() -> Response:
    answer = jsonify(page=render_template("teacher/stopped.html"))
    answer.call_on_close(threading.Timer(_SECONDS_TO_ANSWER, _app().quitting.set).start)
    return answer
