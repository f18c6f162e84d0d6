"""Read what a browser sent. Nothing here lets it name a path on the server."""

import json
import re
import tempfile
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from flask import request
from pathvalidate import sanitize_filename
from werkzeug.datastructures import FileStorage

from rollbook.classes import names
from rollbook.errors import UsageError
from rollbook.labs.catalog import builtin_labs, lab_from_stored, load_lab
from rollbook.labs.lab import Lab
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
    return _whole(text(name))


def numbers(name: str) -> list[int]:
    return [each for typed in request.form.getlist(name) if (each := _whole(names.one_line(typed))) is not None]


def _whole(typed: str) -> int | None:
    digits = re.sub(r"[, ](?=\d{3}\b)", "", typed)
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


def lab() -> Lab | Literal[""] | None:
    """An uploaded lab file, a built-in lab, "" for no lab, or None to leave it as it is. `game` is the older name."""
    for field in ("lab_file", "game_file"):
        if uploaded(field):
            return uploaded_lab(field)
    if request.form.get("lab_text"):
        return lab_from_text(request.form["lab_text"])
    name = text("lab") or text("game")
    return "" if name == "none" else builtin_lab(name) if name else None


def builtin_lab(name: str) -> Lab:
    if name not in builtin_labs():
        raise UsageError("Choose a lab from the list, or upload a lab file.")
    return builtin_labs()[name]


def lab_from_text(sent: str) -> Lab:
    return lab_from_stored(sent.replace("\r\n", "\n"))  # a browser sends every line break as the two


def uploaded_lab(field: str) -> Lab:
    with tempfile.TemporaryDirectory() as folder:
        return load_lab(save_one_upload(field, Path(folder)))


def import_options() -> dict[str, Any]:
    """The answers that a student, as well as a teacher, may give about a file."""
    given = ("dice", "sheet", "range", "layout", "order", "encoding", "rolled_with")
    options: dict[str, Any] = {name: text(name) or None for name in given}
    options["sheet"] = request.form.get("sheet") or None  # a sheet's name may have spaces at its ends
    options |= {name: request.form[name] for name in ("keep", "leave_out", "read_as") if request.form.get(name)}
    options |= {"lab": builtin_lab(text("lab")).name} if text("lab") else {}
    options["mend"] = request.form.getlist("mend")
    return options | {name: ticked(name) for name in ("skip_bad", "replace", "new")}


def paper() -> str:
    return text("paper") or "a4"


def formats() -> list[str]:
    if chosen := request.form.getlist("format"):
        return chosen
    raise UsageError("Choose at least one format.")
