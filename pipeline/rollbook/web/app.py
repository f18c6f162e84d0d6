"""Puts the routes, guards and templates together."""

import mimetypes
from importlib.resources import files

import jinja2
from flask import Blueprint, Flask, request

from rollbook.classes import names
from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.options import LAYOUTS, ORDERS
from rollbook.labs.catalog import builtin_labs
from rollbook.labs.lab import Lab
from rollbook.report.options import LEVELS
from rollbook.report.terms import claim_sentence, hypotheses_to_test
from rollbook.report.wording import counted
from rollbook.web import forms, guards
from rollbook.web.failures import answer_failure
from rollbook.web.roll_route import RollRoute
from rollbook.web.routes import attention, board, classes, home, labs, marking, reading, sessions, student, students
from rollbook.web.routes import files as file_routes
from rollbook.web.services import Services, services
from rollbook.web.wording import dice_in_words, for_browser
from rollbook.words import capital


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
    app.jinja_env.globals.update(labs=builtin_labs(), layouts=LAYOUTS, orders=ORDERS, levels=LEVELS, counted=counted)
    app.jinja_env.globals["desktop"] = None  # `rollbook app` puts itself here
    app.jinja_env.filters.update(by_name=names.in_order, as_dice=Dice.parse, capital=capital)
    app.jinja_env.filters.update(for_browser=for_browser, dice_in_words=dice_in_words)
    app.jinja_env.globals.update(hypotheses_for=_hypotheses_for, trials=_trials, claim_sentence=claim_sentence)
    app.jinja_env.globals["largest_upload"] = {
        "teacher": forms.LARGEST_TEACHER_UPLOAD,
        "student": forms.LARGEST_STUDENT_UPLOAD,
    }
    app.before_request(lambda: guards.check_source(request.environ, services().addresses))
    app.after_request(guards.add_headers)
    app.register_error_handler(Exception, answer_failure)

    teacher = Blueprint("teacher", __name__, url_prefix="/teacher")
    teacher.before_request(guards.require_teacher)
    for module in (home, attention, classes, labs, board, reading, students, sessions, marking, file_routes):
        teacher.register_blueprint(module.routes)
    for blueprint in more:
        teacher.register_blueprint(blueprint)
    for blueprint in (student.routes, home.entrance, teacher):
        app.register_blueprint(blueprint)
    app.wsgi_app = RollRoute(app)  # type: ignore[method-assign]
    return app


def _hypotheses_for(dice: Dice | None, lab: Lab | None) -> list[tuple[str, str]]:
    """What a report could test, each as it is typed and as a sentence. None suits all of a lab's several parts."""
    return hypotheses_to_test(lab.dice if lab else dice, lab) if dice and not (lab and lab.parts) else []


def _trials(n: int, dice: Dice | str | None) -> str:
    """`1 roll`, `40 tosses`."""
    dice = Dice.parse(dice or "2d6") if not isinstance(dice, Dice) else dice
    return f"{n:,} {dice.trial if n == 1 else dice.trials}"
