"""The teacher's long work: what is uploaded and what is downloaded."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, request

from rollbook.classes.hand_ins import name_from_file
from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.ingest.folder import MOST_ZIP_ENTRIES, name_within
from rollbook.labs.catalog import builtin_labs
from rollbook.lesson import switches as lesson
from rollbook.lesson.recording import USUAL_DICE
from rollbook.web import forms, lab_form, work
from rollbook.web.routes import roster
from rollbook.web.routes.classes import class_name
from rollbook.web.services import services
from rollbook.web.work_import import choose_in_folder, import_upload, unpack

_LONGEST_SOURCE = 1000

routes = Blueprint("files", __name__)
routes.register_blueprint(roster.routes)


def job(path: str) -> Callable[[Callable[[Path], work.Task]], None]:
    """Make a route of a function that turns the request into a task."""

    def register(prepare: Callable[[Path], work.Task]) -> None:
        def start() -> Response:
            request.max_content_length = forms.LARGEST_TEACHER_UPLOAD
            return services().jobs.start("teacher", prepare)

        routes.add_url_rule(path, prepare.__name__, start, methods=["POST"])

    return register


@job("/import")
def import_file(folder: Path) -> work.Task:
    classroom = _classroom()
    whose = {"classroom": classroom, "student": forms.text("student") or None, "match": request.form.getlist("match")}
    path = forms.save_one_upload("file", folder)
    # In a pile of hand-ins, a file's name or its folder can name its student.
    author = forms.text("author") or (path.stem if classroom and forms.ticked("several") else "")
    source = name_within(forms.text("source")[-_LONGEST_SOURCE:])
    return partial(
        import_upload,
        path=path,
        options=forms.import_options() | whose,
        source=source.as_posix() if source.parts else None,
        author=name_from_file(author) if author else None,
    )


@job("/pile")
def pile(folder: Path) -> work.Task:
    if forms.uploaded("file"):
        return partial(unpack, path=forms.save_one_upload("file", folder))
    paths = request.form.get("paths", "").replace("\r", "").split("\n")
    if len(paths) > MOST_ZIP_ENTRIES:
        raise UsageError(f"This folder holds more than {MOST_ZIP_ENTRIES:,} files. Drop one class's folder.")
    return partial(choose_in_folder, title=forms.text("title"), paths=[path[-_LONGEST_SOURCE:] for path in paths])


@job("/reports")
def reports(_folder: Path) -> work.Task:
    players = forms.number("players")
    return partial(
        work.write_files,
        to_read=forms.ticked("to_read"),
        method="report",
        title=f"{_classroom() or 'dice'} reports",
        formats=_formats(),
        level=forms.text("level") or None,
        student=forms.text("student") or None,
        lab=forms.lab() or None,
        paper=forms.paper(),
        hypotheses=[each.strip() for each in ";".join(request.form.getlist("hypotheses")).split(";") if each.strip()],
        players=1 if players is None else players,
        per_point=forms.text("per_point") or None,
        penalty=forms.text("penalty") or None,
        prompts=forms.ticked("prompts"),
        pseudonyms=forms.ticked("pseudonyms"),
        distinct_dice=forms.ticked("distinct_dice"),
        **_subject(),
    )


@job("/export")
def export(_folder: Path) -> work.Task:
    suffix = "xlsx" if forms.text("format") == "xlsx" else "csv"
    name = forms.safe_name(f"{(_classroom() or 'session').replace('/', '-')} rolls.{suffix}")
    return partial(work.export, name=name, pseudonyms=forms.ticked("pseudonyms"), **_subject())


@job("/screen")
def screen(_folder: Path) -> work.Task:
    return partial(work.screen, classroom=class_name(forms.text("class")))


@job("/worksheets")
def worksheets(_folder: Path) -> work.Task:
    classroom = class_name(forms.text("class"))
    options: dict[str, Any] = {
        "formats": ["xlsx", forms.text("format") or "html"],
        "paper": forms.paper(),
    }
    return partial(
        work.write_files, method="worksheet", title=f"{classroom} worksheets", sources=[classroom], **options
    )


@job("/blank-logs")
def blank_logs(_folder: Path) -> work.Task:
    options: dict[str, Any] = {"dice": forms.text("dice") or None, "n": forms.number("n"), "classroom": _classroom()}
    return partial(work.write_files, method="template", title="blank logs", sources=[], **options)


@job("/theory")
def theory(folder: Path) -> work.Task:
    lab, typed = forms.lab(), forms.text("subject").lower()
    if forms.text("class"):
        classroom = lesson.open_class(services().context, forms.text("class"))
        lab = lab_form.class_lab_as_own(classroom.game, classroom.dice) if classroom.game else None
        typed = "" if lab else classroom.dice or USUAL_DICE
    if typed or not lab:
        # The book would take anything else for a path.
        subject = typed if typed in builtin_labs() else str(Dice.parse(typed))
    elif lab.text:
        (path := folder / "lab.toml").write_text(lab.text, encoding="utf-8")
        subject = str(path)
    else:
        subject = lab.name
    options: dict[str, Any] = {
        "formats": _formats(),
        "paper": forms.paper(),
        "level": forms.text("level") or "standard",
    }
    return partial(work.write_theory, subject=subject, to_read=forms.ticked("to_read"), **options)


@job("/backup")
def backup(_folder: Path) -> work.Task:
    return partial(work.back_up, name=f"rollbook-{date.today()}.db")


def _classroom() -> str | None:
    return class_name(forms.text("class")) if forms.text("class") else None


def _formats() -> list[str]:
    return ["html"] if forms.ticked("to_read") else forms.formats()


def _subject() -> dict[str, Any]:
    """A class, or some sessions."""
    ids, classroom = forms.numbers("session"), _classroom()
    if bool(ids) == bool(classroom):
        raise UsageError("Choose a class or a session.")
    return {"sources": ids, "classroom": classroom}
