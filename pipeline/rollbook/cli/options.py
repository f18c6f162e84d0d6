"""Flags that several commands share. Each one's name is that of the matching `Rollbook` argument."""

import glob
import os
from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

Decorator = Callable[[Any], Any]
PATH = click.Path(readable=False)  # completes in a shell, and leaves a missing file to Rollbook's own message


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def completing(*words: str, or_file: bool = False) -> Callable[[click.Context, click.Parameter, str], list[Any]]:
    def complete(_context: click.Context, _option: click.Parameter, typed: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        found = [CompletionItem(word) for word in words if word.startswith(typed)]
        return found or ([CompletionItem(typed, type="file")] if or_file else [])

    return complete


def labs(context: click.Context, option: click.Parameter, typed: str) -> list[Any]:
    from rollbook.labs.catalog import builtin_texts

    return completing(*builtin_texts(), or_file=True)(context, option, typed)


def _expand_wildcards(_context: click.Context, _argument: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    """Windows shells leave `*.csv` as it is. A file of that very name comes first."""
    paths: list[str] = []
    for path in given:
        is_pattern = ("*" in path or "?" in path) and not os.path.lexists(path)
        paths += (is_pattern and sorted(glob.glob(path.replace("[", "[[]")))) or [path]  # noqa: PTH207
    return tuple(paths)


def was_given(*names: str) -> bool:
    """Whether the user typed any of these flags, even with its default value."""
    context = click.get_current_context()
    return any(context.get_parameter_source(name) is ParameterSource.COMMANDLINE for name in names)


db = click.option(
    "--db",
    metavar="PATH_OR_URL",
    envvar="ROLLBOOK_DB",
    type=PATH,
    help="The database.  [default: ROLLBOOK_DB, or else data/rollbook.db]",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
sources = click.argument("source", nargs=-1, type=PATH, callback=_expand_wildcards, metavar="[SOURCE]...")
files = click.argument(
    "paths", nargs=-1, required=True, type=PATH, callback=_expand_wildcards, metavar="FILE_OR_FOLDER..."
)
session = click.argument("session", type=int, metavar="ID")
classroom = click.option("--class", "classroom", metavar="NAME", help="The class.")
student = click.option("--student", metavar="NAME", help="Whose rolls these are.")
match = click.option(
    "--match", multiple=True, metavar="NAME=STUDENT", help="Say which student a doubtful name means, or NAME=new."
)
rolled_with = click.option("--rolled-with", metavar="TEXT", help='What was rolled, such as "an online dice roller".')
out = click.option("--out", type=PATH, default="reports", metavar="DIR", show_default=True, help="Where to write.")
lab = click.option(
    "--lab", metavar="LAB", shell_complete=labs, help="A lab that `rollbook labs` lists, such as craps, or a lab file."
)
lab_or_game = together(lab, click.option("--game", metavar="LAB", shell_complete=labs, help="The older name of --lab."))
hypotheses = click.option(
    "--hypothesis", "hypotheses", multiple=True, metavar="H", help="fair, most-likely:X or X=2/9. May be repeated."
)
pseudonyms = click.option("--pseudonyms", is_flag=True, help="Put codes in place of students' names.")
encoding = click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1251.")
templates = click.option("--templates", type=PATH, metavar="DIR", help="A folder of your own templates or style sheet.")
level = click.option(
    "--level",
    type=click.Choice(["basic", "standard", "advanced"], case_sensitive=False),
    help="How much statistics to show.  [default: the class's level, or else standard]",
)
formats = click.option(
    "--format",
    "formats",
    multiple=True,
    default=["html,xlsx"],
    shell_complete=completing("html", "xlsx", "docx", "pdf"),
    metavar="LIST",
    help="Any of html (a web page), xlsx (Excel), docx (Word) and pdf.  [default: html,xlsx]",
)
paper = click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="The size of the pages in PDF, Word and Excel.",
)
experiment = together(
    click.argument("dice", required=False),
    click.option("-n", type=int, help="How many trials.  [default: the class's or the lab's number, or 100]"),
)
reading = together(
    click.option("--dice", metavar="DICE", help="The dice in the file, such as 2d6 or d20."),
    click.option("--sheet", metavar="NAME", help="Read this sheet alone."),
    click.option("--range", metavar="A1:C101", help="Read these cells alone."),
    click.option(
        "--layout",
        type=click.Choice(["rolls", "columns", "grid", "tally", "pairs"], case_sensitive=False),
        help="How the file is laid out.",
    ),
    click.option(
        "--order", type=click.Choice(["across", "down"], case_sensitive=False), help="How a grid was filled in."
    ),
    encoding,
    click.option("--skip-bad", is_flag=True, help="Leave out rows with bad cells."),
    click.option("--keep", metavar="CELLS", help="Count these cells as rolls, whatever their headings say: D2:D61."),
    click.option("--leave-out", metavar="CELLS", help="These cells are not rolls: D2:D61,F:F."),
    click.option(
        "--read-as",
        metavar="WHAT",
        help="What a lab's log holds, if it does not say: left, removed, rolls, outcomes, or the parts' numbers (2,1).",
    ),
    click.option("--mend", metavar="C14=7", multiple=True, help="Read this cell as this value; C14= clears it."),
)
storing = together(
    student,
    rolled_with,
    match,
    click.option("--replace", is_flag=True, help="If a file has changed, replace its session."),
    click.option("--new", is_flag=True, help="If a file has changed, keep both versions."),
)
stakes = together(
    click.option("--players", type=int, default=1, help="Chicago: how many play.  [default: 1]"),
    click.option("--per-point", metavar="AMOUNT", help="Chicago: the winnings for each point.  [default: 1]"),
    click.option("--penalty", metavar="AMOUNT", help="Chicago: the loss on a miss.  [default: 3]"),
)
study = together(
    lab_or_game,
    hypotheses,
    stakes,
    click.option("--distinct-dice", is_flag=True, help="The dice can be told apart, and were listed in one order."),
    level,
)
