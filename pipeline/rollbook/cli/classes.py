"""Commands for classes and their students."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from rollbook.cli import options
from rollbook.cli.terminal import Terminal, counted, table, trials, with_book
from rollbook.errors import UsageError

if TYPE_CHECKING:
    from rollbook import ClassInfo, Rollbook
    from rollbook.results import Attention

_settings = options.together(
    click.argument("name"),
    click.option("--dice", metavar="DICE", help="The dice that the class rolls."),
    click.option("-n", type=int, help="How many trials each student makes.  [default: the lab's number]"),
    options.lab_or_game,
    click.option("--roster", type=options.PATH, metavar="FILE", help="A spreadsheet of the students' names."),
    options.encoding,
    click.option(
        "--level",
        type=click.Choice(["basic", "standard", "advanced"], case_sensitive=False),
        help="How much statistics the class's reports and worksheets show.",
    ),
)
_in_class = click.option("--class", "classroom", metavar="NAME", required=True, help="The student's class.")


@click.group("class")
def class_() -> None:
    """Set up classes, and see who has handed in.

    \b
    Example:
      rollbook class show 7B
    """


@class_.command()
@_settings
@with_book
def create(book: Rollbook, terminal: Terminal, **flags: Any) -> None:
    """Set up a class.

    \b
    Example:
      rollbook class create 7B --lab craps --roster roster.csv
    """
    _saved(book, terminal, book.create_class(**flags))


@class_.command()
@_settings
@click.option("--name", "new_name", metavar="NAME", help="A new name for the class.")
@with_book
def edit(book: Rollbook, terminal: Terminal, **flags: Any) -> None:
    """Change a class, or add a roster's new students.

    \b
    Example:
      rollbook class edit 7B -n 200
    """
    if not options.was_given(*flags.keys() - {"name"}):
        raise UsageError("Say what to change, such as -n 200 or --roster FILE.")
    _saved(book, terminal, book.edit_class(**flags))


@class_.command("list")
@with_book
def list_(book: Rollbook, terminal: Terminal) -> None:
    """List the classes.

    \b
    Example:
      rollbook class list
    """
    found = book.list_classes()
    if not found:
        terminal.say(f"There are no classes in {book.location}.")
    terminal.result(lambda: {"classes": [info.to_dict() for info in found]}, lambda: list(map(_headline, found)))


@class_.command()
@click.argument("name")
@with_book
def show(book: Rollbook, terminal: Terminal, name: str) -> None:
    """Show each student's rolls, and what needs attention.

    \b
    Example:
      rollbook class show 7B
    """
    info = book.show_class(name)
    terminal.result(info.to_dict, lambda: list(_register(info)))


@click.group()
def student() -> None:
    """Add, rename, merge and pair students.

    A STUDENT is a name, a school id, or an id such as id:7, which `rollbook class show` lists.

    \b
    Example:
      rollbook student add "Sample Student" --class 7B
    """


@student.command()
@click.argument("name")
@_in_class
@click.option("--school-id", metavar="ID", help="The school's own number for the student.")
@with_book
def add(book: Rollbook, terminal: Terminal, classroom: str, name: str, school_id: str | None) -> None:
    """Add a student to a class.

    \b
    Example:
      rollbook student add "Sample Student" --class 7B
    """
    book.add_student(classroom, name, school_id=school_id)
    _changed(book, terminal, classroom, f"Added {name}.")


@student.command()
@click.argument("old", metavar="STUDENT")
@click.argument("new_name")
@_in_class
@with_book
def rename(book: Rollbook, terminal: Terminal, classroom: str, old: str, new_name: str) -> None:
    """Rename a student.

    \b
    Example:
      rollbook student rename "Smaple Student" "Sample Student" --class 7B
    """
    book.rename_student(classroom, old, new_name)
    _changed(book, terminal, classroom, f"Renamed {old} to {new_name}.")


@student.command()
@click.argument("duplicate")
@click.argument("into", metavar="STUDENT")
@_in_class
@with_book
def merge(book: Rollbook, terminal: Terminal, classroom: str, duplicate: str, into: str) -> None:
    """Give DUPLICATE's sessions to STUDENT, and drop DUPLICATE.

    \b
    Example:
      rollbook student merge "S Student" "Sample Student" --class 7B
    """
    book.merge_students(classroom, duplicate, into)
    _changed(book, terminal, classroom, f"Merged {duplicate} into {into}.")


@student.command()
@click.argument("students", nargs=-1, required=True, metavar="STUDENT...")
@_in_class
@with_book
def partners(book: Rollbook, terminal: Terminal, classroom: str, students: tuple[str, ...]) -> None:
    """Declare that students work together.

    They share one log, with any partners that they have already. Naming one student alone ends their partnership.

    \b
    Example:
      rollbook student partners "Student A" "Student B" --class 7B
    """
    book.set_partners(classroom, *students)
    change = f"{' and '.join(students)} are partners." if len(students) > 1 else f"{students[0]} has no partner."
    _changed(book, terminal, classroom, change)


@click.command()
@click.argument("session", type=int, metavar="KEEP")
@click.argument("other", type=int)
@click.option("--both", is_flag=True, help="They are separate runs, so both count.")
@click.option("--rest", is_flag=True, help="Keep the rolls of OTHER that KEEP lacks, too.")
@with_book
def choose(book: Rollbook, terminal: Terminal, session: int, other: int, both: bool, rest: bool) -> None:
    """Choose between two sessions that overlap.

    KEEP counts, and OTHER is set aside. `rollbook class show` lists the sessions that need a choice.

    \b
    Example:
      rollbook choose 1 2 --both
    """
    book.choose(session, other, both=both, rest=rest)
    counting = [session, other] if both or rest else [session]
    terminal.result(lambda: {"sessions": [book.show(each).info.to_dict() for each in counting]}, list)
    terminal.say(f"Saved in {book.location}.")


def _changed(book: Rollbook, terminal: Terminal, classroom: str, change: str) -> None:
    terminal.result(lambda: book.show_class(classroom).to_dict(), lambda: change)
    terminal.say(f"Saved in {book.location}.")


def _saved(book: Rollbook, terminal: Terminal, info: ClassInfo) -> None:
    terminal.result(info.to_dict, lambda: list(_register(info)))
    terminal.say(f"Saved in {book.location}.")


def _headline(info: ClassInfo) -> str:
    several = len(info.parts) > 1
    each = info.n and f"{trials(info.n, info.dice)} {'each of every part' if several else 'each'}"
    facts = [
        counted(len(info.students), "student"),
        f"{len(info.parts)} parts" if several else info.dice,
        each,
        info.lab,
    ]
    facts.append(None if info.level == "standard" else f"{info.level} level")
    waiting = f" Needs attention: {len(info.attention):,}." if info.attention else ""
    return f"{info.name}: {', '.join(str(fact) for fact in facts if fact)}. Join code {info.code}.{waiting}"


def _register(info: ClassInfo) -> Iterator[str]:
    from rollbook.dice import Dice
    from rollbook.words import capital

    parts = list(map(Dice.parse, info.parts))
    yield _headline(info)
    rows = [
        (
            f"id:{s.id}",
            s.name,
            s.school_id,
            s.pseudonym,
            *([s.parts[part] for part in info.parts] if len(info.parts) > 1 else [s.n]),
            s.status,
            ", ".join(map(str, s.sessions)),
            ", ".join(s.partners),
        )
        for s in info.students
    ]
    if rows:
        made = [dice.title for dice in parts] if len(parts) > 1 else [capital(parts[0].trials) if parts else "Rolls"]
        yield from table(["ID", "Student", "School id", "Pseudonym", *made, "Handed in", "Sessions", "Partners"], rows)
    if info.attention:
        yield from ["", "Needs attention"]
    for item in info.attention:
        yield item.text
        yield from (f"  {label}: rollbook {command}" for label, command in _ways_to_settle(item))


def _ways_to_settle(item: Attention) -> Iterator[tuple[str, str]]:
    if item.kind == "no student":
        yield "Say whose", f"edit {item.sessions[0]} --student NAME"
        return
    first, second = item.sessions
    if item.rest:
        yield f"Count the other {counted(item.rest, 'roll')} too", f"choose {first} {second} --rest"
    yield f"Keep session {first} only", f"choose {first} {second}"
    yield f"Keep session {second} only", f"choose {second} {first}"
    yield "Separate runs", f"choose {first} {second} --both"
