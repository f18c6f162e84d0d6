"""Commands that store, show and correct sessions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from rollbook.cli import options
from rollbook.cli.terminal import Terminal, counted, table, trials, with_book
from rollbook.errors import ChoiceNeededError, RollbookError

if TYPE_CHECKING:
    from rollbook import ImportResult, Rollbook, SessionDetails, SessionInfo

_MOST_ROLLS_SHOWN = 1000


@click.command("import")
@options.files
@options.classroom
@options.lab
@options.storing
@click.option("--dry-run", is_flag=True, help="Show each sheet with its cells' roles, and store nothing.")
@options.reading
@with_book
def import_(book: Rollbook, terminal: Terminal, paths: tuple[str, ...], **flags: Any) -> None:
    """Store the rolls in spreadsheets.

    Reads xlsx, xlsm, xls, ods, csv, tsv and txt, and folders and zips of them. Each file is all or nothing.

    \b
    Example:
      rollbook import hand-ins --class 7B
    """
    if flags["dry_run"] and not terminal.as_json:
        _show_readings(book, terminal, paths, flags)
        return
    result = book.import_files(*paths, on_error=terminal.fail, **flags)
    lines = [line for file in result.files for line in file.lines()] + list(_import_summary(result))
    if result.sessions and not flags["dry_run"]:
        lines.append(f"The rolls are stored in {book.location}.")
    elif result.failed and len(result.files) == 1 and not isinstance(result.failed[0].error, ChoiceNeededError):
        terminal.say("Nothing was imported.")
    if terminal.as_json and lines:
        terminal.say("\n".join(lines))
    terminal.result(result.to_dict, lambda: lines)


def _show_readings(book: Rollbook, terminal: Terminal, paths: tuple[str, ...], flags: dict[str, Any]) -> None:
    """A dry run, file by file, so that each sheet stands beside what is said of it."""
    from rollbook.classes.importing import ImportOptions, each_import
    from rollbook.classes.reading import options_for
    from rollbook.classes.sources import for_lab
    from rollbook.cli.marked_sheet import marked_lines
    from rollbook.results import ImportResult

    storing = ImportOptions(**{each.name: flags[each.name] for each in fields(ImportOptions) if each.name in flags})
    asked = for_lab(options_for(flags | {"lab": None}, None), flags["lab"])
    files = []
    for hand_in, reading, file in each_import(book._context, paths, asked, storing):
        if file.error:
            terminal.fail(file.error)
        lines = file.lines()
        answers: dict[str, Any] = {name: value for each in terminal.answers for name, value in each.options.items()}
        terminal.answers.clear()
        with suppress(RollbookError), hand_in.opened() as path:  # its error has said why it cannot be opened
            sheets = list(marked_lines(path, replace(reading, **answers)))
            lines = [*(lines or [f"{hand_in.source}:"]), *sheets]
        terminal.result(dict, lines.copy)
        files.append(file)
    terminal.result(dict, lambda: list(_import_summary(ImportResult(tuple(files)))))


def _import_summary(result: ImportResult) -> Iterator[str]:
    if len(result.files) > 1:
        yield from (f"{file.path}: NOT imported; see its error above." for file in result.failed)
        yield f"{len(result.files) - len(result.failed)} of {counted(len(result.files), 'file')} read."


@click.command()
@options.experiment
@click.option("--seed", type=int, help="The same seed always gives the same rolls.  [default: a random one]")
@options.student
@options.classroom
@options.match
@options.lab_or_game
@click.option("--games", type=int, metavar="N", help="Play this many whole games of craps, Chicago or the like.")
@options.hypotheses
@with_book
def roll(book: Rollbook, terminal: Terminal, lab: str | None, game: str | None, **flags: Any) -> None:
    """Roll virtual dice and store the session.

    DICE is 2d6, d20, d6+d8, 2d6+1, 4d6kh3, 2d20kl1, 4dF, 12d6ge5, d:1,2,2,3,3,4, diff:2d6, product:2d6, mean:5d6,
    3d6eq5, coin, 10coins, spinner:red=3,blue=2, until:d6=6 or decay:100d6. A lab gives the dice and the number of
    trials, and a session for each of its parts. A hypothesis given here is stored as a prediction.

    \b
    Examples:
      rollbook roll 2d6 -n 100 --seed 7
      rollbook roll --lab craps --games 20
    """
    from rollbook.book.arguments import either

    rolled = book.roll_parts(lab=either(lab, game), **flags)
    tell(terminal, f"Stored in {book.location}, with seed {rolled[0].seed}:", *rolled)
    suggest_write_up(terminal, *rolled)


@click.command("list")
@options.classroom
@click.option("--deleted", is_flag=True, help="List deleted and replaced sessions instead.")
@with_book
def list_(book: Rollbook, terminal: Terminal, classroom: str | None, deleted: bool) -> None:
    """List the stored sessions.

    \b
    Example:
      rollbook list --class 7B
    """
    found = book.list_sessions(classroom, deleted=deleted)
    if not found:
        terminal.say(f"There are no {'deleted ' if deleted else ''}sessions to list in {book.location}.")
    headings = ["ID", "Name", "Student", "Class", "Dice", "Trials", "Stored"]
    rows = [[s.id, s.name, s.student, s.classroom, s.dice, f"{s.n:,}", _local(s.recorded_at)] for s in found]
    terminal.result(
        lambda: {"sessions": [info.to_dict() for info in found]}, lambda: table(headings, rows) if rows else []
    )


@click.command()
@options.session
@with_book
def show(book: Rollbook, terminal: Terminal, session: int) -> None:
    """Show a session's rolls and corrections.

    \b
    Example:
      rollbook show 1
    """
    details = book.show(session)
    terminal.result(lambda: {"sessions": [details.to_dict()]}, lambda: list(_details(details)))


def _details(details: SessionDetails) -> Iterator[str]:
    from rollbook.ingest.manual import faces_shown
    from rollbook.rolls import NO_FACE
    from rollbook.words import capital

    info, rolls = details.info, details._rolls
    dice = rolls.dice
    word = capital(dice.typed_word)
    yield describe(info) + (" It is deleted." if details.deleted else "")
    labels = {
        "Source": info.source or info.origin,
        "Rolled with": info.rolled_with,
        "Seed": info.seed,
        "Stored": _local(info.recorded_at),
        "Order": "as rolled" if details.ordered else "unknown",
        "Predicted": ", ".join(details.predictions) or None,
    }
    yield from (f"{label}: {value}" for label, value in labels.items() if value is not None)
    yield from (f"Warning: {warning}" for warning in details.warnings)
    if rolls.totals is not None and rolls.n:
        numbered = "Entry" if dice.trial == dice.word else capital(dice.trial)
        columns: dict[str, Iterable[object]] = {numbered: range(1, _MOST_ROLLS_SHOWN + 1)}
        if rolls.faces is not None and not dice.total_is_face:
            shown = rolls.faces[:_MOST_ROLLS_SHOWN].tolist()
            columns["Faces"] = [None if row[0] == NO_FACE else faces_shown(row, dice) for row in shown]
        columns[word] = map(dice.label, rolls.totals[:_MOST_ROLLS_SHOWN].tolist())
        yield from ["", *table(list(columns), zip(*columns.values(), strict=False))]
        if rolls.n > _MOST_ROLLS_SHOWN:
            yield f"... and {rolls.n - _MOST_ROLLS_SHOWN:,} more. `rollbook export` and --json give them all."
    if dice.shape != "decay":
        yield from ["", *table([word, "Count"], ((dice.label(total), n) for total, n in rolls.counts.items()))]
    if details.corrections:
        history = [(c.id, c.what, c.old or "(none)", c.new or "(none)", _local(c.made_at)) for c in details.corrections]
        yield from ["", *table(["Correction", "What", "Was", "Became", "When"], history)]


@click.command()
@options.session
@click.option("--roll", type=int, metavar="NUMBER", help="The roll to change, as `show` numbers it.")
@click.option("--to", metavar="ROLL", help='Its right faces, such as "3 4", or its outcome, such as 7 or heads.')
@click.option("--remove", is_flag=True, help="Remove that roll.")
@click.option("--add", metavar="ROLL", help="A missing roll. It goes last, or takes the number given by --roll.")
@click.option("--total", metavar="OUTCOME", help="In a tally: the outcome whose count is wrong.")
@click.option("--count", type=int, help="Its right count.")
@click.option("--revert", type=int, metavar="CORRECTION", help="Put back what a correction changed.")
@click.option("--name", help="The session's name.")
@options.student
@options.classroom
@options.rolled_with
@with_book
def edit(book: Rollbook, terminal: Terminal, **flags: Any) -> None:
    """Correct a roll or a label, keeping the old value.

    \b
    Example:
      rollbook edit 1 --roll 14 --to "3 4"
    """
    tell(terminal, f"Stored in {book.location}:", book.edit(**flags))


@click.command()
@options.session
@with_book
def delete(book: Rollbook, terminal: Terminal, session: int) -> None:
    """Delete a session, in a way that can be undone.

    \b
    Example:
      rollbook delete 1
    """
    tell(terminal, f"Deleted from {book.location}, until `rollbook restore {session}`:", book.delete(session))


@click.command()
@options.session
@with_book
def restore(book: Rollbook, terminal: Terminal, session: int) -> None:
    """Bring back a deleted or replaced session.

    \b
    Example:
      rollbook restore 1
    """
    tell(terminal, f"Restored in {book.location}:", book.restore(session))


def tell(terminal: Terminal, outcome: str, *infos: SessionInfo) -> None:
    lines = "\n".join([outcome, *map(describe, infos)])
    if terminal.as_json:
        terminal.say(lines)
    terminal.result(lambda: {"sessions": [info.to_dict() for info in infos]}, lambda: lines)


def suggest_write_up(terminal: Terminal, *infos: SessionInfo) -> None:
    ids = " ".join(str(info.id) for info in infos)
    terminal.say(f"See the verdict with: rollbook analyze {ids}\nWrite it up with: rollbook report {ids}")


def describe(info: SessionInfo) -> str:
    whose = (f" by {info.student}" if info.student else "") + (f" in {info.classroom}" if info.classroom else "")
    return f'Session {info.id}, "{info.name}": {trials(info.n, info.dice)} of {info.dice}{whose}.'


def _local(time: datetime | None) -> str | None:
    return time.astimezone().strftime("%Y-%m-%d %H:%M") if time else None
