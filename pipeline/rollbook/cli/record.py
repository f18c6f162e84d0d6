"""`record`: type physical rolls as they fall."""

from __future__ import annotations

import contextlib
import io
import string
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

import click

from rollbook.cli import options
from rollbook.cli.sessions import suggest_write_up, tell
from rollbook.cli.terminal import Terminal, is_interactive, with_book
from rollbook.errors import RollbookError, StorageError

if TYPE_CHECKING:
    from rollbook import Recording, Rollbook

_UNDO = {"u", "undo"}
_QUIT = {"q", "quit", "done", "exit"}
_BLANK = string.whitespace + "\xa0\ufeff\x1a"  # with a byte-order mark, and the Ctrl-Z that ends a Windows file


@click.command()
@options.experiment
@options.student
@options.classroom
@options.match
@click.option("--resume", type=int, metavar="ID", help="Go on with this session.")
@options.rolled_with
@options.lab_or_game
@options.hypotheses
@with_book
def record(book: Rollbook, terminal: Terminal, **flags: Any) -> None:
    """Type physical rolls, one a line.

    Type the faces (3 4) or the total (7); u undoes a roll and q stops. Each roll is stored as you type it.
    Piped lines work too, and are all kept, however many were planned.

    \b
    Example:
      rollbook record 2d6 -n 100 --student "Sample Student"
    """
    recording = book.record(**flags)
    at_keyboard = is_interactive()
    with contextlib.suppress(KeyboardInterrupt, EOFError):
        if at_keyboard:
            try:
                _from_keyboard(recording)
            finally:
                terminal.say("")  # Ctrl-C leaves the cursor on the prompt's line
        else:
            _from_pipe(recording, terminal)
    info = recording.info
    # A prediction is worth keeping with no rolls, and so is a session whose refused lines will be sent again.
    if not (info.n or at_keyboard or flags["resume"] or flags["hypotheses"] or terminal.failures):
        book.delete(recording.id)
        terminal.say("No rolls were piped in, so no session was kept. To type rolls, run this in a terminal.")
        terminal.result(lambda: {"sessions": []}, lambda: "")
        return
    tell(terminal, f"Stored in {book.location}:", info)
    if info.n < recording.planned:
        terminal.say(f"{recording.planned:,} rolls were planned. Go on with: rollbook record --resume {info.id}")
    else:
        suggest_write_up(terminal, info)


def _from_keyboard(recording: Recording) -> None:
    from rollbook.cli.live_view import LiveView

    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # rubbing out an accented letter can leave half of it
    view = LiveView(recording)
    past_plan = recording.n >= recording.planned  # someone who resumes a finished session wants more rolls
    while past_plan or recording.n < recording.planned:
        typed = view.prompt().strip()
        if typed.lower() in _QUIT:
            return
        try:
            if typed.lower() in _UNDO:
                view.undone(recording.undo())
            elif typed:
                view.stored(typed, recording.add(typed))
        except RollbookError as error:  # a locked or full disk too: the roll can be typed again
            view.refused(typed, error)
    view.draw()


def _from_pipe(recording: Recording, terminal: Terminal) -> None:
    for number, line in enumerate(_piped_lines(), 1):
        typed = line.strip(_BLANK)
        if typed.lower() in _QUIT:
            return
        try:
            if typed.lower() in _UNDO:
                recording.undo()
            elif typed and not typed.startswith("#"):
                recording.add(typed)
        except StorageError as error:
            terminal.fail(f"line {number} and those after it were not stored: {error}")
            return
        except RollbookError as error:
            terminal.fail(f"line {number} was left out: {error}")


def _piped_lines() -> Iterable[str]:
    """Each line as it arrives."""
    from rollbook.decoding import decoded

    if not sys.stdin:
        return []
    piped = io.BufferedReader(cast("io.RawIOBase", getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)))
    start = decoded(piped.peek())
    return io.TextIOWrapper(piped, start.encoding if start else "utf-8", errors="replace")
