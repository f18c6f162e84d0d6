"""The command group, and the one place where errors become messages and exit statuses."""

import atexit
import errno
import gc
import io
import sys
from typing import Any

import click

from rollbook.cli import classes, database, desktop, lessons, record, sessions, studies
from rollbook.errors import RollbookError, UsageError

_SECTIONS: dict[str, list[click.Command]] = {
    "Start here": [desktop.app, lessons.labs],
    "Get rolls in": [sessions.import_, sessions.roll, record.record, lessons.serve],
    "Write them up": [studies.report, studies.analyze, studies.theory],
    "Look and correct": [
        sessions.list_,
        sessions.show,
        sessions.edit,
        sessions.delete,
        sessions.restore,
        classes.choose,
    ],
    "Teach": [
        classes.class_,
        classes.student,
        lessons.template,
        lessons.worksheet,
        lessons.check,
        lessons.gradebook,
        lessons.screen,
    ],
    "Keep and remove": [database.export, database.backup, database.erase],
}


class _Rollbook(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")  # a Windows pipe has no χ by default
        gc.set_threshold(100_000)  # with the big libraries loaded, each full collection takes a fifth of a second
        atexit.register(gc.freeze)  # and so does the last one, on the way out
        # click would expand every argument on Windows, even a name, or a file called "rolls[1].xlsx".
        return super().main(*args, windows_expand_args=False, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RollbookError as error:
            click.echo("\n".join([f"Error: {error}", *getattr(error, "__notes__", [])]), err=True)
            ctx.exit(2 if isinstance(error, UsageError) else 1)
        except OSError as error:
            if error.errno == errno.EPIPE:  # click ends quietly when a reader such as `head` has had enough
                raise
            click.echo(f"Error: {error.strerror or error}. Check the disk and the folder, then try again.", err=True)
            ctx.exit(1)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{each.name:<9}", each.get_short_help_str(66)) for each in commands])


@click.group(
    cls=_Rollbook,
    name="rollbook",
    commands=[command for commands in _SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="rollbook")
def main() -> None:
    """Run a dice experiment and write it up.

    \b
    Example:
      rollbook report my-rolls.xlsx --lab craps
    """
