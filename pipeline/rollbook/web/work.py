"""What a worker does for a job, and how its outcome is put for the browser."""

import base64
import contextlib
import io
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from rollbook.book.rollbook import Rollbook
from rollbook.errors import RollbookError
from rollbook.web.wording import for_browser, without_place

PROGRESS_FILE = "progress"
UPLOADS = "in"
DOWNLOADS = "out"

Outcome = dict[str, Any]
Task = Callable[[Rollbook, Path], Outcome]  # given the job's folder; it must pickle


def run_task(task: Task, location: str | Path, folder: Path) -> Outcome:
    def show_progress(text: str) -> None:
        with contextlib.suppress(OSError):
            (folder / PROGRESS_FILE).write_text(plainly(text, folder), encoding="utf-8", errors="replace")

    show_progress("Starting")
    # Someone is there to be asked, so a change that needs their word is refused, and comes back as a question.
    with Rollbook(location, progress=show_progress, confirm=lambda _: False) as book:
        try:
            return task(book, folder)
        except RollbookError as error:
            return {"error": plainly(without_place(error, book.location), folder)}


def plainly(message: object, folder: Path) -> str:
    """A message without the server's own paths."""
    separator = re.escape(os.sep)
    own_paths = rf"{re.escape(str(folder))}(?:{separator}(?:{UPLOADS}|{DOWNLOADS}))?{separator}?"
    return for_browser(re.sub(own_paths, "", str(message)))


def write_files(
    book: Rollbook,
    folder: Path,
    *,
    method: str,
    title: str,
    sources: Sequence[Any],
    to_read: bool = False,
    **options: Any,
) -> Outcome:
    """Call one of the book's methods that write to `out`."""
    written = getattr(book, method)(*sources, out=folder / DOWNLOADS, **options)
    notes = [*written.failures, *written.notes]
    return _pages(folder, written.paths, notes) if to_read else _download(folder, title, written.paths, notes)


def write_theory(book: Rollbook, folder: Path, *, subject: str, to_read: bool = False, **options: Any) -> Outcome:
    written = book.write_theory(book.theory(subject), out=folder / DOWNLOADS, **options)
    return _pages(folder, written.paths) if to_read else _download(folder, "theory", written.paths)


def export(book: Rollbook, folder: Path, *, name: str, sources: Sequence[int], **options: Any) -> Outcome:
    return _download(folder, name, [book.export(*sources, to=folder / DOWNLOADS / name, **options)])


def back_up(book: Rollbook, folder: Path, *, name: str) -> Outcome:
    return _download(folder, name, [Path(book.backup(folder / DOWNLOADS / name))])


def screen(book: Rollbook, folder: Path, *, classroom: str) -> Outcome:
    screening = book.screen(classroom=classroom)
    rows = [[" and ".join(flag.students), flag.reason] for flag in screening.flags]
    return {
        "message": "Worth a second look:" if rows else "Nothing stands out.",
        "table": {"columns": ["Who", "Why"], "rows": rows} if rows else None,
        "copiers": [
            {"names": list(flag.students), "ids": list(flag.student_ids)}
            for flag in screening.flags
            if flag.shared and len(flag.student_ids) > 1
        ],
        "notes": [screening.caveat, *(plainly(warning, folder) for warning in screening.warnings)],
    }


def _pages(folder: Path, paths: Sequence[Path], notes: Iterable[object] = ()) -> Outcome:
    """Web pages to read in the browser, by name. A class's index is the first."""
    said = [plainly(note, folder) for note in notes]
    pages = [[path.name, path.read_text(encoding="utf-8")] for path in paths if path.suffix == ".html"]
    return {"pages": pages, "notes": said} if pages else {"error": "\n".join(said) or "There was nothing to write."}


def _download(folder: Path, title: str, paths: Sequence[Path], notes: Iterable[object] = ()) -> Outcome:
    """One file as it is, or several in a zip."""
    said = [plainly(note, folder) for note in notes]
    if not paths:
        return {"error": "\n".join(said) or "There was nothing to write."}
    if len(paths) == 1:
        name, content = paths[0].name, paths[0].read_bytes()
    else:
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for path in paths:
                archive.write(path, path.relative_to(folder / DOWNLOADS))
        name, content = f"{title}.zip", packed.getvalue()
    return {"file": {"name": name, "base64": base64.b64encode(content).decode()}, "notes": said}
