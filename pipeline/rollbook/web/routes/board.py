"""The projector's page, and the summary that it keeps asking for."""

from typing import Any

from flask import Blueprint, render_template, request

from rollbook.lesson import switches as lesson
from rollbook.web.invitation import invitation
from rollbook.web.services import services

routes = Blueprint("board", __name__, url_prefix="/classes")


@routes.get("/<code>/board")
def page(code: str) -> str:
    classroom = lesson.show_code(services().context, code)
    return render_template("teacher/board.html", classroom=classroom, invitation=invitation(code))


@routes.get("/<code>/summary")
def summary(code: str) -> dict[str, Any]:
    return services().boards.summary(code, with_names="names" in request.args)
