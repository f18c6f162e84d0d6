"""Commands for running and marking a lesson."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rollbook.cli import options
from rollbook.cli.terminal import Terminal, counted, table, with_book, wrote
from rollbook.errors import UsageError

if TYPE_CHECKING:
    from rollbook import Marks, Rollbook, Screening


def _formats(default: str, of: str) -> options.Decorator:
    kinds = "html (a web page), xlsx (Excel), docx (Word) and pdf"
    return options.together(
        click.option(
            "--format",
            "formats",
            multiple=True,
            default=[default],
            shell_complete=options.completing("html", "xlsx", "docx", "pdf"),
            metavar="LIST",
            help=f"For {of}: any of {kinds}.  [default: {default}]",
        ),
        options.paper,
    )


@click.command()
@click.argument("name", required=False, shell_complete=options.labs)
@with_book
def labs(book: Rollbook, terminal: Terminal, name: str | None) -> None:
    """List the labs, or print one's file to copy and change.

    \b
    Examples:
      rollbook labs
      rollbook labs spinner > my-spinner.toml
    """
    found = [lab for lab in book.labs() if name is None or lab.name == name.strip().lower()]
    if not found:
        raise UsageError(f'There is no lab "{name}". The labs are {", ".join(lab.name for lab in book.labs())}.')
    lines = [f"{lab.name:<14}{lab.question}\n{'':<14}Ages {lab.ages}. Needs {lab.equipment}." for lab in found]
    terminal.result(
        lambda: {"labs": [lab.to_dict() for lab in found]}, lambda: found[0].text.rstrip() if name else lines
    )
    if not name:
        terminal.say("\nTry one with `rollbook roll --lab NAME`, or set it with `rollbook class create 7B --lab NAME`.")


@click.command()
@click.option("--dice", metavar="DICE", help="The dice.  [default: the class's or the lab's, or 2d6]")
@click.option("-n", type=int, help="How many trials.  [default: the class's or the lab's number, or 100]")
@options.classroom
@options.lab
@_formats("html", "the tally sheet")
@options.out
@with_book
def template(book: Rollbook, terminal: Terminal, **flags: Any) -> None:
    """Write blank logs to hand out.

    You get an Excel log, a printable tally sheet, and a recorder that works in a browser with no server.

    \b
    Example:
      rollbook template --dice 2d6 -n 100
    """
    terminal.written(book.template(**flags))


@click.command()
@click.option("--class", "classroom", metavar="NAME", required=True, help="The class.")
@options.lab_or_game
@click.option(
    "--level",
    type=click.Choice(["basic", "standard", "advanced"], case_sensitive=False),
    help="How much statistics to ask for.  [default: the class's]",
)
@_formats("xlsx,html", "the worksheets")
@options.out
@options.templates
@with_book
def worksheet(book: Rollbook, terminal: Terminal, **flags: Any) -> None:
    """Make each student a worksheet from their own rolls.

    The teacher gets the key.

    \b
    Example:
      rollbook worksheet --class 7B
    """
    terminal.written(written := book.worksheet(**flags))
    out = Path(flags["out"])
    terminal.say(f"Hand out the files in {out / 'worksheets'}. Your key is in {out / 'key'}.")
    if any(path.suffix == ".xlsx" for path in written.paths):
        terminal.say("Mark the filled ones with: rollbook check FOLDER")


@click.command()
@options.files
@_formats("html", "the feedback")
@options.out
@with_book
def check(book: Rollbook, terminal: Terminal, paths: tuple[str, ...], **flags: Any) -> None:
    """Mark filled worksheets, with feedback and a gradebook.

    Marks are kept, so a late or corrected worksheet joins the rest.

    \b
    Example:
      rollbook check filled-worksheets
    """
    _show_marks(terminal, book.check(*paths, **flags))


@click.command()
@click.option("--class", "classroom", metavar="NAME", required=True, help="The class.")
@_formats("html", "the feedback")
@options.pseudonyms
@options.out
@with_book
def gradebook(book: Rollbook, terminal: Terminal, **flags: Any) -> None:
    """Write a class's gradebook and feedback again.

    They include the marks that you gave in the browser.

    \b
    Example:
      rollbook gradebook --class 7B
    """
    _show_marks(terminal, book.gradebook(**flags))


def _show_marks(terminal: Terminal, marks: Marks) -> None:
    for warning in marks.warnings:
        terminal.say(f"Warning: {warning}")
    for failure in marks.failures:
        terminal.fail(failure)
    marked = [row for row in marks.to_dict()["marks"] if row["file"]]
    columns = {"student": "Student", "marks": "Marks", "out_of": "Out of", "unmarked": "To mark"}
    columns |= {"worksheet": "Worksheet"} if len({row["worksheet"] for row in marked}) > 1 else {}
    rows = [[*(row[key] for key in columns), row["note"]] for row in marked]
    terminal.result(marks.to_dict, lambda: [*table([*columns.values(), "Note"], rows), "", *wrote(marks.paths)])
    if waiting := sum(row["unmarked"] for row in marked):
        terminal.say(f"To mark {counted(waiting, 'answer')} yourself, run `rollbook serve` and open the class's Marks.")


@click.command()
@options.sources
@options.classroom
@options.lab
@click.option(
    "--rate", type=float, default=0.05, show_default=True, help="The most that honest classes may be flagged."
)
@options.reading
@with_book
def screen(book: Rollbook, terminal: Terminal, source: tuple[str, ...], **flags: Any) -> None:
    """Find data that is worth a second look.

    A flag is a reason to ask, and never proof.

    \b
    Example:
      rollbook screen --class 7B
    """
    screening = book.screen(*source, on_error=terminal.fail, **flags)
    for warning in screening.warnings:
        terminal.say(f"Warning: {warning}")
    terminal.result(screening.to_dict, lambda: list(_flags(screening)))


def _flags(screening: Screening) -> Iterator[str]:
    from rollbook.report.wording import listed

    among = f"among {counted(screening.students, 'student')}"
    yield f"Worth a second look, {among}:" if screening.flags else f"Nothing stands out {among}."
    yield from (f"- {listed(flag.students)}: {flag.reason}" for flag in screening.flags)
    if any(flag.shared and flag.student_ids for flag in screening.flags):
        yield "If students worked together, `rollbook student partners` makes their rolls count once for the class."
    yield from ["", screening.caveat]


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 so that phones can connect.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="PORT", help="[default: 8000]")
@click.option("--public-url", metavar="URL", help="The address that people use, behind an HTTPS proxy.")
@options.db
def serve(db: str | None, host: str, port: int, public_url: str | None) -> None:
    """Start the web app, for phones, the projector and the teacher.

    \b
    Example:
      rollbook serve --host 0.0.0.0
    """
    from rollbook.web import server

    server.serve(db, host, port, public_url=public_url, announce=click.echo)
