"""Read what a browser sent. Nothing here lets it name a path on the server."""

import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

from flask import request
from pathvalidate import sanitize_filename
from werkzeug.datastructures import FileStorage

from rollbook.classes import names
from rollbook.errors import UsageError
from rollbook.labs.catalog import builtin_labs
from rollbook.web.work import UPLOADS

LARGEST_BODY = 250_000
LARGEST_STUDENT_UPLOAD = 5_000_000
LARGEST_TEACHER_UPLOAD = 100_000_000
MOST_PARTS = 2000  # files and fields. Flask's own 1,000 would refuse the worksheets of the largest class
_LONGEST_STEM = 120  # bytes


def json_object() -> dict[str, object]:
    return parse_object(request.get_data())


def parse_object(body: bytes) -> dict[str, object]:
    try:
        sent = json.loads(body)
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, dict):
        raise UsageError("Send a JSON object.")
    return sent


def json_text(sent: dict[str, object], name: str) -> str:
    value = sent.get(name, "")
    if not isinstance(value, str):
        raise UsageError(f'"{name}" must be text.')
    return value


def text(name: str) -> str:
    return names.one_line(request.form.get(name, ""))


def ticked(name: str) -> bool:
    return text(name) in ("on", "true")


def number(name: str) -> int | None:
    digits = re.sub(r"[, ](?=\d{3}\b)", "", text(name))
    if digits and not re.fullmatch("-?[0-9]{1,10}", digits):
        raise UsageError(f'"{digits[:40]}" is not a whole number.')
    return int(digits) if digits else None


def safe_name(name: str) -> str:
    """A file's name that is valid on every system, and keeps its ending."""
    path = PurePosixPath(name.replace("\\", "/"))
    stem, suffix = (sanitize_filename(part, max_len=_LONGEST_STEM) for part in (path.stem, path.suffix))
    return (stem.lstrip(".") or "file") + suffix


def uploaded(field: str) -> list[FileStorage]:
    return [file for file in request.files.getlist(field) if file.filename]


def save_uploads(field: str, folder: Path) -> list[Path]:
    (folder / UPLOADS).mkdir(exist_ok=True)
    paths = []
    for count, file in enumerate(uploaded(field), 1):
        path = folder / UPLOADS / safe_name(str(file.filename))
        while path.exists():
            path = path.with_stem(f"{path.stem} ({count})")
        file.save(path)
        paths.append(path)
    return paths


def save_one_upload(field: str, folder: Path) -> Path:
    if len(uploaded(field)) != 1:
        raise UsageError("Choose one file.")
    return save_uploads(field, folder)[0]


def game(folder: Path) -> str | None:
    """An uploaded game file, a built-in game's name, "" for no game, or None to leave it as it is."""
    if uploaded("game_file"):
        return str(save_one_upload("game_file", folder))
    name = text("game")
    if name not in ("", "none", *builtin_labs()):
        raise UsageError("Choose a game from the list, or upload a game file.")
    return "" if name == "none" else name or None


def import_options() -> dict[str, Any]:
    """The answers that a student, as well as a teacher, may give about a file."""
    given = ("dice", "sheet", "range", "layout", "order", "encoding", "rolled_with")
    options: dict[str, Any] = {name: text(name) or None for name in given}
    options["sheet"] = request.form.get("sheet") or None  # a sheet's name may have spaces at its ends
    options |= {name: request.form[name] for name in ("keep", "leave_out") if request.form.get(name)}
    options["mend"] = request.form.getlist("mend")
    return options | {name: ticked(name) for name in ("skip_bad", "replace", "new")}


def paper() -> str:
    return text("paper") or "a4"


def formats() -> list[str]:
    if chosen := request.form.getlist("format"):
        return chosen
    raise UsageError("Choose at least one format.")
