"""Choosing a class's lab, changing its numbers, and building one's own."""

import base64
from typing import Any

from flask import Blueprint, render_template, request

from rollbook.labs.file import MOST_PARTS
from rollbook.labs.lab import Lab
from rollbook.lesson import switches as lesson
from rollbook.web import chances, forms, lab_form, trial_kinds
from rollbook.web.routes.classes import class_name
from rollbook.web.services import services

OWN, PRESENT = "own", "present"

routes = Blueprint("labs", __name__)


@routes.before_request
def allow_a_whole_lab_file() -> None:
    request.max_content_length = forms.LARGEST_STUDENT_UPLOAD


@routes.get("/classes/new")
@routes.get("/classes/<code>/lab")
def choose(code: str | None = None) -> str:
    classroom = lesson.open_class(services().context, code) if code else None
    like = services().book.show_class(class_name(request.args["like"])) if "like" in request.args else None
    chosen = request.args.get("lab")
    if not chosen:
        return render_template("teacher/gallery.html", classroom=classroom, like=like)
    if classroom and chosen == PRESENT:
        lab, n = lab_form.class_lab_as_own(classroom.game, classroom.dice), classroom.planned_rolls
    else:
        lab, n = lab_form.plain_lab("2d6") if chosen == OWN else forms.builtin_lab(chosen), None
    return render_template("teacher/set_up.html", classroom=classroom, like=like, n=n or lab.trials, **_form(lab))


@routes.post("/labs/chances")
def preview() -> dict[str, object]:
    lab = _lab()
    return {
        "html": render_template("teacher/chances.html", **_chances(lab)),
        "words": lab_form.words_of(lab),
        "trials": lab.dice.trials,
    }


@routes.post("/labs/open")
def open_file() -> dict[str, object]:
    lab = forms.uploaded_lab("lab_file")
    return {"html": render_template("teacher/lab_form.html", **_form(lab)), "n": lab.trials}


@routes.post("/labs/file")
def download() -> dict[str, object]:
    lab = _lab()
    name = forms.safe_name(f"{lab.title.replace('/', '-')}.toml")
    return {"file": {"name": name, "base64": base64.b64encode(lab_form.file_of(lab).encode()).decode()}}


def _lab() -> Lab:
    return lab_form.lab_in_form() or forms.builtin_lab("")


def _form(lab: Lab) -> dict[str, Any]:
    return _chances(lab) | {
        "filled": lab_form.filled_from(lab),
        "usual": lab_form.words_of(lab),
        "fields": lab_form.WORDS,
        "kinds": trial_kinds,
        "most_parts": MOST_PARTS,
        "has_rules": lab_form.has_rules(lab),
    }


def _chances(lab: Lab) -> dict[str, Any]:
    return {"lab": lab, "events": chances.of_events(lab), "parts": [chances.of_outcomes(dice) for dice in lab.all_dice]}
