"""The one place where an error becomes an answer."""

from flask import Response, current_app, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from rollbook.errors import RollbookError, StorageError
from rollbook.lesson.refusals import (
    BadEntryError,
    ClosedError,
    NotFoundError,
    NotNowError,
    NotSignedInError,
    TooManyError,
)
from rollbook.web.asking import UnconfirmedError
from rollbook.web.services import services
from rollbook.web.wording import NO_STORAGE, UNEXPECTED, for_browser, without_place

_KINDS: dict[type, str] = {UnconfirmedError: "confirm", ClosedError: "closed"}  # so that no page need read the words
_STATUSES = {
    ClosedError: 409,
    UnconfirmedError: 409,
    NotSignedInError: 401,
    NotFoundError: 404,
    NotNowError: 409,
    TooManyError: 429,
    StorageError: 503,
}


def answer_failure(error: Exception) -> Response:
    status, message = _explain(error)
    if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
        response = make_response(render_template("error.html", message=message, status=status))
    else:
        more = {"key": error.key if isinstance(error, BadEntryError) else None, "kind": _KINDS.get(type(error))}
        response = jsonify(error=message, **{name: value for name, value in more.items() if value})
    response.status_code = status
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestEntityTooLarge):
        largest = request.max_content_length or 0
        is_too_many = request.mimetype == "multipart/form-data" and (request.content_length or 0) <= largest
        limit = f"{request.max_form_parts:,} files" if is_too_many else f"{largest / 1e6:g} MB"
        return 413, f"That is too much to send at once. The limit is {limit}."
    if isinstance(error, HTTPException):
        return error.code or 400, "There is no such page." if error.code == 404 else for_browser(error.description)
    if not isinstance(error, RollbookError):
        current_app.logger.error("%s failed", request.endpoint, exc_info=error)
        return 500, UNEXPECTED
    if isinstance(error, StorageError):
        current_app.logger.error("%s", error)
        if not request.path.startswith("/teacher/"):  # a student can do nothing about it
            return 503, NO_STORAGE
    return _STATUSES.get(type(error), 400), for_browser(without_place(error, services().book.location))
