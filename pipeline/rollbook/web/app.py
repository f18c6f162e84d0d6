"""Puts the routes, guards and templates together."""

import mimetypes
from importlib.resources import files

import jinja2
from flask import Blueprint, Flask, request

from rollbook.classes import names
from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.options import LAYOUTS, ORDERS
from rollbook.labs.catalog import builtin_labs
from rollbook.report.options import LEVELS
from rollbook.report.terms import hypothesis_choices
from rollbook.report.wording import counted
from rollbook.web import forms, guards
from rollbook.web.failures import answer_failure
from rollbook.web.roll_route import RollRoute
from rollbook.web.routes import attention, board, classes, home, marking, sessions, student, students
from rollbook.web.routes import files as file_routes
from rollbook.web.services import Services, services
from rollbook.web.wording import for_browser


def create_app(shared: Services, *more: Blueprint) -> Flask:
    """`more` are further routes for the teacher."""
    # Windows may call a script text/plain, and a browser will not run a module of that type.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__, root_path=str(files("rollbook_templates") / "web"), template_folder=".")
    app.extensions["rollbook"] = shared
    app.config["MAX_CONTENT_LENGTH"] = forms.LARGEST_BODY
    app.config["MAX_FORM_PARTS"] = forms.MOST_PARTS
    app.config["MAX_FORM_MEMORY_SIZE"] = None  # the body's limit is the only one on a field
    app.jinja_options = {"undefined": jinja2.StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(games=builtin_labs(), layouts=LAYOUTS, orders=ORDERS, levels=LEVELS, counted=counted)
    app.jinja_env.globals["desktop"] = None  # `rollbook app` puts itself here
    app.jinja_env.filters["by_name"] = names.in_order
    app.jinja_env.filters["for_browser"] = for_browser
    app.jinja_env.globals["hypotheses_for"] = _hypotheses_for
    app.jinja_env.globals["largest_upload"] = {
        "teacher": forms.LARGEST_TEACHER_UPLOAD,
        "student": forms.LARGEST_STUDENT_UPLOAD,
    }
    app.before_request(lambda: guards.check_source(request.environ, services().addresses))
    app.after_request(guards.add_headers)
    app.register_error_handler(Exception, answer_failure)

    teacher = Blueprint("teacher", __name__, url_prefix="/teacher")
    teacher.before_request(guards.require_teacher)
    for module in (home, attention, classes, board, students, sessions, marking, file_routes):
        teacher.register_blueprint(module.routes)
    for blueprint in more:
        teacher.register_blueprint(blueprint)
    for blueprint in (student.routes, home.entrance, teacher):
        app.register_blueprint(blueprint)
    app.wsgi_app = RollRoute(app)  # type: ignore[method-assign]
    return app


def _hypotheses_for(notation: str | None, game_name: str | None) -> list[tuple[str, str]]:
    """What a report on these dice could test, each as it is typed and as a sentence."""
    dice, game = Dice.parse(notation) if notation else None, builtin_labs().get(game_name or "")
    return hypothesis_choices(dice, game if game and game.dice == dice else None) if dice else []
