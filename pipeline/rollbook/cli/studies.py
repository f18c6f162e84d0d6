"""Commands that set rolls beside theory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import click

from rollbook.cli import options
from rollbook.cli.terminal import Terminal, as_text, with_book, wrote
from rollbook.errors import UsageError

if TYPE_CHECKING:
    from rollbook import Rollbook
    from rollbook.report.options import Level


@click.command()
@options.sources
@options.classroom
@options.study
@options.formats
@options.paper
@options.out
@click.option(
    "--own-words",
    type=options.PATH,
    metavar="FILE_OR_FOLDER",
    help="Your introduction, hypothesis and conclusion; for a class, a folder of files named for the students.",
)
@click.option("--prompts", is_flag=True, help="Leave questions and space in place of that prose.")
@options.templates
@options.pseudonyms
@options.storing
@options.reading
@with_book
def report(book: Rollbook, terminal: Terminal, source: tuple[str, ...], **flags: Any) -> None:
    """Write lab reports, for one student or a whole class.

    A SOURCE is a session's id, a file or a folder; files are imported first. With no SOURCE, --class means the
    whole class, or with --student that one student.

    \b
    Example:
      rollbook report my-rolls.xlsx --lab craps --student "Sample Student"
    """
    written = book.report(*source, on_error=terminal.fail, **flags)
    terminal.written(written)
    is_class = len({path.parent for path in written.paths}) > 1  # students' reports have a folder of their own
    if is_class and written.paths[0].stem.endswith("index"):
        terminal.say(f"Open {written.paths[0]} first. It says what needs attention, and leads to every report.")


@click.command()
@options.sources
@options.classroom
@options.study
@options.reading
@with_book
def analyze(book: Rollbook, terminal: Terminal, source: tuple[str, ...], level: Level | None, **flags: Any) -> None:
    """Print observed beside theory. Stores nothing.

    A SOURCE is a session's id, a file or a folder. With no SOURCE, --class means the whole class.

    \b
    Example:
      rollbook analyze my-rolls.xlsx --lab craps --hypothesis win=2/9
    """
    analysis = book.analyze(*source, on_error=terminal.fail, **flags)

    def text() -> str:
        from rollbook.classes.setup import level_of
        from rollbook.report.summary import summary

        chosen = level or cast("Level", level_of(book._context, flags["classroom"], source))
        return as_text(summary(analysis._analysis, chosen))

    terminal.result(analysis.to_dict, text)


@click.command()
@click.argument("subject", metavar="DICE_OR_LAB", shell_complete=options.labs)
@options.stakes
@click.option("--point", type=int, default=8, show_default=True, help="Craps: the point to work through.")
@click.option(
    "--throws", type=int, multiple=True, default=[10, 100], help="Craps: throws with no decision.  [default: 10, 100]"
)
@options.level
@click.option("--out", type=options.PATH, metavar="DIR", help="Write a report here instead of printing.")
@options.formats
@options.paper
@options.templates
@with_book
def theory(
    book: Rollbook,
    terminal: Terminal,
    out: str | None,
    formats: tuple[str, ...],
    paper: str,
    level: Level | None,
    templates: str | None,
    **flags: Any,
) -> None:
    """Print exact tables, with the working.

    \b
    Examples:
      rollbook theory 4d6kh3
      rollbook theory craps --point 6 --out reports
    """
    worked, level = book.theory(**flags), level or "standard"
    if options.was_given("point", "throws") and "win" not in worked.facts:
        raise UsageError("--point and --throws are for craps. Leave them out, or run `rollbook theory craps`.")
    if options.was_given("out", "formats", "paper"):
        written = book.write_theory(
            worked, out=out or "reports", formats=formats, paper=paper, level=level, templates=templates
        )
        for note in written.notes:
            terminal.say(note)
        terminal.result(
            lambda: worked.to_dict() | {"files": list(map(str, written.paths))}, lambda: wrote(written.paths)
        )
        return

    def text() -> str:
        from rollbook.book.writing_up import templates_folder
        from rollbook.report.theory import theory_report

        return as_text(theory_report(worked._theory, level, templates_folder(templates), charts=False))

    terminal.result(worked.to_dict, text)
