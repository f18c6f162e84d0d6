"""Commands that copy data out of the database, or remove it for good."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from rollbook.cli import options
from rollbook.cli.terminal import Terminal, is_interactive, with_book
from rollbook.errors import RollbookError

if TYPE_CHECKING:
    from rollbook import Rollbook


@click.command()
@options.sources
@options.classroom
@options.lab
@click.option("--to", type=options.PATH, required=True, metavar="FILE", help="A name that ends in .csv or .xlsx.")
@options.pseudonyms
@click.option("--overwrite", is_flag=True, help="Replace that file if it exists.")
@options.reading
@with_book
def export(book: Rollbook, terminal: Terminal, source: tuple[str, ...], **flags: Any) -> None:
    """Write rolls as CSV or xlsx, which import reads back the same.

    \b
    Example:
      rollbook export --class 7B --to 7B.xlsx
    """
    path = book.export(*source, **flags)
    terminal.result(lambda: {"files": [str(path)]}, lambda: f"Wrote {path}")


@click.command()
@click.option("--to", type=options.PATH, required=True, metavar="PATH_OR_URL", help="A new file, or an empty database.")
@with_book
def backup(book: Rollbook, terminal: Terminal, to: str) -> None:
    """Copy the whole database, even while it is in use.

    The copy is a database itself: open it with --db. Copying to a postgresql:// address moves a school there.

    \b
    Example:
      rollbook backup --to backups/monday.db
    """
    copy = book.backup(to)
    terminal.result(lambda: {"backup": copy}, lambda: f"Copied {book.location} to {copy}.")


@click.command()
@options.classroom
@click.option("--student", metavar="STUDENT", help="Erase this student alone.")
@click.option("--finish", is_flag=True, help="Wipe the files, if an erasure was cut short.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@with_book
def erase(
    book: Rollbook, terminal: Terminal, classroom: str | None, student: str | None, finish: bool, yes: bool
) -> None:
    """Remove a student or a class for good.

    Their names and rolls are wiped from the database's files, and any copy kept from before an upgrade is deleted,
    as are the app's own backups. Reports, exports and backups that you made yourself are not touched.

    \b
    Example:
      rollbook erase --class 7B --student "Sample Student"
    """
    if finish and (classroom, student) == (None, None):
        book.erase(finish=True)
        terminal.result(lambda: {"erased": True}, lambda: f"No erased name is left in the files of {book.location}.")
        return
    whom = f'the student "{student}"' if student is not None else f'the whole class "{classroom}"'
    if not yes and (classroom, student) != (None, None):
        if not is_interactive():
            raise RollbookError(f"Erasing {whom} cannot be undone. Pass --yes to go ahead.")
        click.confirm(f"Erase {whom} for good?", abort=True, err=True)
    book.erase(classroom=classroom, student=student)
    terminal.result(
        lambda: {"erased": True},
        lambda: f"Erased {whom} from {book.location}. Delete any reports, exports and backups that you made.",
    )
