"""Start the app, or open the one that is running.

Only the standard library is imported at the top, so that a broken installation is shown like any other failure.
"""

import contextlib
import html
import os
import sys
import tempfile
import traceback
import webbrowser
from collections.abc import Callable
from pathlib import Path

from rollbook.errors import RollbookError

FAILURE_SHOWN = 3  # as an exit status, it tells the Windows launcher not to show it again
_FAILURE_PAGE = """<!doctype html>
<html lang="en-GB"><meta charset="utf-8"><title>Rollbook could not start</title>
<body style="font: 1.1rem/1.5 system-ui, sans-serif; max-width: 42rem; margin: 3rem auto; padding: 0 1rem">
<main><h1>Rollbook could not start</h1><p style="white-space: pre-line; overflow-wrap: anywhere">{reason}</p>
<details><summary>Details, for whoever looks after this computer</summary>
<pre style="white-space: pre-wrap">{details}</pre></details></main></body></html>
"""
_UNFORESEEN = "Something went wrong that Rollbook did not expect. Installing it again may help, and keeps your data."


def main() -> int:
    """The entry point where there may be no console, as under pythonw.exe. Returns the exit status."""
    browser = "--no-browser" not in sys.argv[1:]
    try:
        run(browser=browser)
    except Exception:
        if sys.stderr:
            traceback.print_exc()
        return FAILURE_SHOWN if browser else 1
    return 0


def run(*, browser: bool = True, announce: Callable[[str], None] = print) -> None:
    """Serve until Quit is pressed. A failure is raised, and with `browser` it is shown in a page too."""

    def show(link: str, about: str) -> None:
        announce(f"Teacher's link (keep it to yourself): {link}\n{about}")
        sys.stdout.flush()
        if browser and not webbrowser.open(link):
            _message_box(f"Rollbook is running, but could not open a browser. Open one, and go to {link}")

    try:
        from rollbook.desktop.folder import DataFolder

        folder = DataFolder.of_user()
        if sys.stdout is None or sys.stderr is None:
            sys.stderr = folder.open_log()
            sys.stdout = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115 (the link stays out of the log)

        from rollbook.desktop.running import open_or_serve

        open_or_serve(folder, show)
    except Exception as error:
        if browser:
            _show_failure(error)
        raise


def _show_failure(error: Exception) -> None:
    reason = str(error) if isinstance(error, RollbookError) else _UNFORESEEN
    details = "".join(traceback.format_exception(error))
    with contextlib.suppress(OSError, webbrowser.Error):
        # Not in the data folder, which may be what failed.
        with tempfile.NamedTemporaryFile("wb", prefix="rollbook-failure-", suffix=".html", delete=False) as page:
            text = _FAILURE_PAGE.format(reason=html.escape(reason), details=html.escape(details))
            page.write(text.encode(errors="replace"))
        if webbrowser.open(Path(page.name).as_uri()):
            return
    _message_box(f"Rollbook could not start. {reason}\n\n{details[-600:]}")


def _message_box(text: str) -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, text, "Rollbook", 0)
