"""A command's dealings with the terminal: results on standard output, and all else on standard error."""

from __future__ import annotations

import functools
import json
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from rollbook.cli import options
from rollbook.errors import Choice, ChoiceNeededError, RollbookError

if TYPE_CHECKING:
    from rich.status import Status

    from rollbook.book.rollbook import Rollbook
    from rollbook.document import Document
    from rollbook.writing.plan import Written

_MOST_PATHS_SHOWN = 12
_WIDTH_OF_A_PIPE = 120


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


class Terminal:
    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.failures = 0
        self.answers: list[Choice] = []
        self._spinner: Status | None = None

    def say(self, message: str) -> None:
        self.stop_progress()
        click.echo(message, err=True)

    def fail(self, error: RollbookError | str) -> None:
        """Report a problem that does not stop the command, but does make its exit status 1."""
        self.failures += 1
        self.say(f"Error: {error}")

    def result(self, data: Callable[[], Mapping[str, Any]], text: Callable[[], str | Iterable[str]]) -> None:
        """Print the result in the form that was asked for. Only that form is built."""
        self.stop_progress()
        if self.as_json:
            click.echo(json.dumps(data(), allow_nan=False))
        elif lines := text():
            click.echo(lines if isinstance(lines, str) else "\n".join(lines))

    def written(self, written: Written) -> None:
        for note in written.notes:
            self.say(note)
        for failure in written.failures:
            self.fail(failure)
        paths = [str(path) for path in written.paths]
        self.result(lambda: {"files": paths, "failures": list(map(str, written.failures))}, lambda: wrote(paths))

    def ask(self, question: ChoiceNeededError) -> Choice | None:
        if not is_interactive():
            return None
        self.say(question.question)
        for number, choice in enumerate(question.choices, 1):
            self.say(f"  {number}. {choice.label}")
        self.say("  0. None of these")
        picked = click.prompt("Choose", type=click.IntRange(0, len(question.choices)), err=True)
        if not picked:
            return None
        self.answers.append(question.choices[picked - 1])
        return self.answers[-1]

    def confirm(self, warning: str) -> bool:
        self.say(warning)
        return click.confirm("Go ahead?", err=True)

    def progress(self, doing: str) -> None:
        if not sys.stderr.isatty():
            return
        from rich.console import Console
        from rich.text import Text

        self._spinner = self._spinner or Console(stderr=True).status("")
        self._spinner.update(Text(doing))
        self._spinner.start()

    def stop_progress(self) -> None:
        if self._spinner:
            self._spinner.stop()
            self._spinner = None


def with_book(command: Callable[..., None]) -> Callable[..., None]:
    """Add --db and --json to a command, and call it with a `Rollbook` and a `Terminal`."""

    @options.db
    @options.as_json
    @functools.wraps(command)
    def run(db: str | None, as_json: bool, **flags: Any) -> None:
        from rollbook.book.rollbook import Rollbook

        terminal = Terminal(as_json=as_json)
        book: Rollbook
        confirm = terminal.confirm if is_interactive() else None
        with Rollbook(db, ask=terminal.ask, notify=terminal.say, progress=terminal.progress, confirm=confirm) as book:
            try:
                command(book, terminal, **flags)
            finally:
                terminal.stop_progress()
        if terminal.failures:
            click.get_current_context().exit(1)

    return run


def wrote(paths: Sequence[object]) -> list[str]:
    shown = paths if len(paths) <= _MOST_PATHS_SHOWN else paths[: _MOST_PATHS_SHOWN - 4]
    more = [f"... and {len(paths) - len(shown):,} more files."] if len(shown) < len(paths) else []
    return [*(f"Wrote {path}" for path in shown), *more]


def as_text(document: Document) -> str:
    from rollbook.render.terminal import to_text

    return to_text(document, shutil.get_terminal_size((_WIDTH_OF_A_PIPE, 24)).columns)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Plain columns that are never cut or wrapped, so that they can be searched and piped."""
    from rich.cells import cell_len, set_cell_size

    cells = [list(headings), *(["" if value is None else str(value) for value in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def trials(number: int, notation: str | None) -> str:
    """`100 rolls`, `3 races`."""
    from rollbook.dice import Dice

    dice = Dice.parse(notation or "2d6")
    return f"{number:,} {dice.trial if number == 1 else dice.trials}"
