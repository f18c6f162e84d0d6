"""Everything that a program can rely on, as one line for each thing. `python -m tests.promises.surface` prints it."""

import contextlib
import inspect
import re
import shutil
import tempfile
from pathlib import Path

import click
import pandas as pd

import rollbook
from rollbook.book.rollbook import ReadFlags
from tests.cli.running import run_json
from tests.cli.test_commands import all_commands

DATA = Path(__file__).parents[2] / "data"
# Between them, these reach every key of every command's JSON.
COMMANDS = [
    "class create 7B -n 40 --game craps",
    "student add A --class 7B",
    "roll --class 7B --student A --seed 1 --hypothesis win=2/9",
    "roll --class 7B --student B --seed 1",
    "import street-craps.xlsx",
    "record -n 1",
    "edit 1 --roll 1 --to 7",
    "show 1",
    "delete 3",
    "restore 3",
    "list",
    "class edit 7B -n 30",
    "class show 7B",
    "class list",
    "analyze --class 7B --hypothesis fair --hypothesis most-likely:7 --hypothesis win=2/9",
    "analyze 2 --game chicago --players 2",
    "analyze 2 --game field-bet.toml",
    "analyze loaded.csv",
    "analyze loaded.csv --dice 5d6-4",
    "theory craps",
    "theory chicago --players 2",
    "labs",
    "theory decay",
    "theory horse-race",
    "theory chuck-a-luck",
    "theory 2d6 --out reports --format html",
    "report 3 --format html",
    "screen --class 7B",
    "template --class 7B",
    "worksheet --class 7B",
    "check reports/worksheets",
    "export 1 --to rolls.csv",
    "backup --to copy.db",
    "erase --class 7B --student B --yes",
]
KEYED_BY_GROUP = re.compile(r"(groups)\.\w+")


def surface():
    """Call it in an empty folder."""
    for name in ("street-craps.xlsx", "games/field-bet.toml"):
        shutil.copy(DATA / name, ".")
    Path("loaded.csv").write_text("Face,Count\n1,1\n2,1\n3,1\n4,1\n5,1\n6,20\n", encoding="utf-8")
    return sorted({*flags(), *signatures(), *json_keys(), *result_parts()})


def flags():
    for name, command in all_commands():
        yield f"command {name}"
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        yield from (f"command {name}: argument {at} is {each.name}" for at, each in enumerate(arguments, 1))
        for option in (each for each in command.params if isinstance(each, click.Option)):
            yield from (f"command {name} {flag}" for flag in option.opts)
            yield from (f"command {name} {option.opts[0]} {choice}" for choice in getattr(option.type, "choices", ()))


def signatures():
    yield from (f"python reading flag {flag}" for flag in ReadFlags.__annotations__)
    for name in rollbook.__all__:
        value = getattr(rollbook, name)
        is_error = inspect.isclass(value) and issubclass(value, Exception)
        yield f"python {name}" + (f" is a {value.__base__.__name__}" if is_error else "")
    yield from parameters("Rollbook", rollbook.Rollbook)
    yield from parameters("serve", rollbook.serve)
    for owner in (rollbook.Rollbook, rollbook.Recording):
        for name, member in vars(owner).items():
            if not name.startswith("_"):
                yield f"python {owner.__name__}.{name}"
                yield from parameters(f"{owner.__name__}.{name}", member) if callable(member) else ()


def parameters(name, function):
    listed = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for at, each in enumerate(listed, 1):
        bare = each.replace(annotation=each.empty, **({"default": "print"} if each.default is print else {}))
        yield f"python {name}({bare})" + (f" at {at}" if each.kind is each.POSITIONAL_OR_KEYWORD else "")


def json_keys():
    for line in COMMANDS:
        command = " ".join(line.split()[: 2 if line.startswith(("class", "student")) else 1])
        paths = key_paths(run_json(line, stdin="3 4\n"))
        # `pooled` has a session's shape.
        yield from (f"json {command} {path}" for path in paths if not path.startswith(".pooled."))


def key_paths(value, path=""):
    if isinstance(value, list):
        for each in value:
            yield from key_paths(each, f"{path}[]")
    elif isinstance(value, dict):
        for key, each in value.items():
            inner = KEYED_BY_GROUP.sub(r"\1.GROUP", f"{path}.{'N' if key.lstrip('-').isdigit() else key}")
            yield inner
            yield from key_paths(each, inner)


def result_parts():
    with rollbook.Rollbook("copy.db") as book:
        results = [book.show(1), book.show_class("7B"), book.import_files("street-craps.xlsx"), book.record()]
        results += [book.analyze(1), book.theory("2d6"), book.screen(classroom="7B"), book.check("reports/worksheets")]
        results += [book.template(out="blank"), book.labs()]
    problem, choice = rollbook.Problem("what", "mend"), rollbook.Choice("label")
    for result in [*results, rollbook.DataError([problem]), rollbook.ChoiceNeededError("question", [choice])]:
        yield from parts_of(result)


def parts_of(value):
    if isinstance(value, list | tuple):
        for each in value:
            yield from parts_of(each)
    elif type(value).__module__.startswith("rollbook."):
        for name in {name for name in dir(value) if not name.startswith("_")} - set(dir(Exception)):
            part, path = getattr(value, name), f"python {type(value).__name__}.{name}"
            yield path
            if isinstance(part, pd.DataFrame):
                yield from (f"{path} has {column}" for column in [*part.index.names, *part.columns] if column)
            yield from parts_of(part)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        print("\n".join(surface()))
