"""The teacher's marks: the gradebook, and a page to mark each question on."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from flask import Blueprint, Response, render_template, request
from sqlalchemy import Connection

from rollbook.book.rollbook import Rollbook
from rollbook.classes import marks
from rollbook.errors import UsageError
from rollbook.lesson import switches as lesson
from rollbook.lesson.refusals import NotFoundError
from rollbook.marking.markbook import Markbook
from rollbook.marking.piles import piles
from rollbook.report.wording import counted
from rollbook.web import forms, work
from rollbook.web.routes.classes import class_name
from rollbook.web.services import services

routes = Blueprint("marking", __name__, url_prefix="/classes/<code>/marks")


@routes.get("")
def overview(code: str) -> str:
    with services().context.database.reading() as connection:
        markbook = _markbook(connection, lesson.find(connection, code))
    return render_template("teacher/marks.html", code=code, markbook=markbook, piles=piles(markbook))


@routes.get("/question")
def question(code: str) -> str:
    wanted = request.args.get("topic", ""), request.args.get("name", "")
    with services().context.database.reading() as connection:
        markbook = _markbook(connection, classroom := lesson.find(connection, code))
        every = piles(markbook)
        pile = next((each for each in every if (each.topic, each.question) == wanted), None)
        if not pile:
            raise NotFoundError("There are no answers to mark here.")
        out_of = marks.maximum(connection, classroom, *wanted) if pile.is_prose else 1
    after = every[every.index(pile) + 1 :]
    return render_template(
        "teacher/question.html",
        code=code,
        markbook=markbook,
        pile=pile,
        out_of=out_of,
        next_pile=next((each for each in after if each.needs_teacher or not pile.needs_teacher), None),
        limits={"out_of": marks.MOST_OUT_OF, "comment": marks.LONGEST_COMMENT},
    )


@routes.post("/<int:script_id>/answer")
def give(code: str, script_id: int) -> dict[str, str]:
    sent = forms.json_object()
    change = {name: sent[name] for name in ("given", "comment") if name in sent}
    with _changing(code) as (connection, classroom):
        marks.give(connection, classroom, script_id, forms.json_text(sent, "question"), **change)
    return {}


@routes.post("/out-of")
def set_maximum(code: str) -> dict[str, str]:
    with _changing(code) as (connection, classroom):
        topic = request.form.get("topic", "")
        marks.set_maximum(connection, classroom, topic, forms.text("name"), forms.number("out_of"))
    return {}


@routes.post("/<int:script_id>/choose")
def choose(code: str, script_id: int) -> dict[str, str]:
    with _changing(code) as (connection, classroom):
        marks.choose(connection, classroom, script_id)
    return {}


@routes.post("/<int:script_id>/take-out")
def take_out(code: str, script_id: int) -> dict[str, str]:
    with _changing(code) as (connection, classroom):
        marks.take_out(connection, classroom, script_id)
    return {}


@routes.post("/check")
def check(code: str) -> Response:
    def prepare(folder: Path) -> work.Task:
        if not (paths := forms.save_uploads("file", folder)):
            raise UsageError("Choose the filled worksheets.")
        return partial(_check, paths=paths, classroom=class_name(code))

    request.max_content_length = forms.LARGEST_TEACHER_UPLOAD
    return services().jobs.start("teacher", prepare)


@routes.post("/download")
def download(code: str) -> Response:
    def prepare(_folder: Path) -> work.Task:
        name = class_name(code)
        return partial(
            work.write_files,
            method="gradebook",
            title=f"{name} marks",
            sources=[name],
            formats=forms.formats(),
            paper=forms.paper(),
            pseudonyms=forms.ticked("pseudonyms"),
        )

    return services().jobs.start("teacher", prepare)


def _check(book: Rollbook, folder: Path, *, paths: list[Path], classroom: str) -> work.Outcome:
    checked = book.check(*paths, out=folder / work.DOWNLOADS)
    rows = [row for row in checked.to_dict()["marks"] if row["file"]]
    elsewhere = [
        f"Worksheets from {name} went to that class's marks." for name in {row["class"] for row in rows} - {classroom}
    ]
    left_out = f" {counted(len(checked.failures), 'file')} could not be marked." if checked.failures else ""
    on_the_page = {f"{row['student']} ({row['file']}): {row['note']}" for row in rows}
    notes = [*checked.failures, *sorted(elsewhere), *(each for each in checked.warnings if each not in on_the_page)]
    return {"message": f"The marks are kept.{left_out}", "notes": [work.plainly(note, folder) for note in notes]}


def _markbook(connection: Connection, classroom: lesson.Classroom) -> Markbook:
    markbook = marks.markbook(connection, classroom)
    return markbook.with_pseudonyms() if request.args.get("names") == "hidden" else markbook


@contextmanager
def _changing(code: str) -> Iterator[tuple[Connection, lesson.Classroom]]:
    with services().context.database.changing() as connection:
        yield connection, lesson.find(connection, code)
