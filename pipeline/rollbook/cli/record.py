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
    from rollbook.results import Outcome

_COMMANDS = {"u": "undo", "undo": "undo", ">": "next", "next": "next"} | dict.fromkeys(
    ["q", "quit", "done", "exit"], "quit"
)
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

    Type the faces (3 4, HTTH) or the outcome (7, 3.4, h, red, the dice left); u undoes an entry and q stops. Each is
    stored as you type it. A lab's parts come one after another, and > moves on early. Piped lines work too.

    \b
    Examples:
      rollbook record 2d6 -n 100 --student "Sample Student"
      rollbook record --lab horse-race       (type each winner)
      rollbook record 2d6 --lab horse-race   (type each roll)
    """
    parts = _Parts(book.record(**flags))
    at_keyboard = is_interactive()
    with contextlib.suppress(KeyboardInterrupt, EOFError):
        if at_keyboard:
            try:
                _from_keyboard(parts)
            finally:
                terminal.say("")  # Ctrl-C leaves the cursor on the prompt's line
        else:
            _from_pipe(parts, terminal)
    infos = [recording.info for recording in parts.begun]
    # A prediction is worth keeping with no rolls, and so is a session whose refused lines will be sent again.
    if not (
        any(info.n for info in infos) or at_keyboard or flags["resume"] or flags["hypotheses"] or terminal.failures
    ):
        for recording in parts.begun:
            book.delete(recording.id)
        terminal.say("No rolls were piped in, so no session was kept. To type rolls, run this in a terminal.")
        terminal.result(lambda: {"sessions": []}, lambda: "")
        return
    tell(terminal, f"Stored in {book.location}:", *infos)
    unfinished = [recording for recording in parts.begun if not recording.is_done]
    for recording in unfinished:
        planned = f"{recording.planned:,} {recording._trial.trials} were planned"
        terminal.say(f"{planned}. Go on with: rollbook record --resume {recording.id}")
    if not unfinished:
        suggest_write_up(terminal, *infos)


class _Parts:
    """The sessions of a lab's parts, one of which is being typed."""

    def __init__(self, first: Recording) -> None:
        self.begun = [first]
        self.now = first
        self._wants_more = first if first.is_done else None  # someone resumed a finished session

    @property
    def is_full(self) -> bool:
        return self.now._is_over() or (self.now is not self._wants_more and self.now.is_done)

    def move_on(self) -> bool:
        following = self.now.next_part()
        if following and following not in self.begun:
            self.begun.append(following)
        self.now = following or self.now
        return bool(following)

    def skip(self) -> None:
        if not self.move_on():
            raise RollbookError("There is no other part to move on to.")

    def undo(self) -> Outcome:
        """The last entry of one part can be taken back from the start of the next."""
        if not self.now.n and self.now is not self.begun[0]:
            self.now = self.begun[self.begun.index(self.now) - 1]
        return self.now.undo()


def _from_keyboard(parts: _Parts) -> None:
    from rollbook.cli.live_view import LiveView

    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # rubbing out an accented letter can leave half of it
    view = LiveView(parts.now)
    while not parts.is_full or parts.move_on():
        view.show(parts.now)
        typed = view.prompt().strip()
        if (command := _command(typed, parts.now)) == "quit":
            return
        try:
            if command == "undo":
                undone = parts.undo()
                view.show(parts.now)
                view.undone(undone)
            elif command == "next":
                parts.skip()
            elif typed:
                view.stored(typed, parts.now.add(typed))
        except RollbookError as error:  # a locked or full disk too: the roll can be typed again
            view.refused(typed, error)
    view.draw()


def _from_pipe(parts: _Parts, terminal: Terminal) -> None:
    """The last part keeps every line, however many were planned."""
    for number, line in enumerate(_piped_lines(), 1):
        typed = line.strip(_BLANK)
        if (command := _command(typed, parts.now)) == "quit":
            return
        try:
            if command == "undo":
                parts.undo()
            elif command == "next":
                parts.skip()
            elif typed and not typed.startswith("#"):
                if parts.now._later and parts.is_full:
                    parts.move_on()
                parts.now.add(typed)
        except StorageError as error:
            terminal.fail(f"line {number} and those after it were not stored: {error}")
            return
        except RollbookError as error:
            terminal.fail(f"line {number} was left out: {error}")
            if parts.now._later:  # the next part's first line would take its place
                terminal.fail("The lines after it were not stored, since they could go to the wrong part.")
                return
            if parts.now._dice.shape == "decay":  # the next line would pass for one throw, and is two
                terminal.fail("The lines after it were not stored, since a run cannot skip a throw.")
                return


def _command(typed: str, recording: Recording) -> str | None:
    """An outcome comes first: u may stand for a spinner's "up", and then only "undo" undoes."""
    return None if typed and recording._dice.total_named(typed) is not None else _COMMANDS.get(typed.lower())


def _piped_lines() -> Iterable[str]:
    """Each line as it arrives."""
    from rollbook.decoding import decoded

    if not sys.stdin:
        return []
    piped = io.BufferedReader(cast("io.RawIOBase", getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)))
    start = decoded(piped.peek())
    return io.TextIOWrapper(piped, start.encoding if start else "utf-8", errors="replace")
