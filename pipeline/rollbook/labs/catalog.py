"""Find a lab by its name, its file, or the text stored with a session."""

from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

from rollbook.errors import DataError, Problem, UsageError
from rollbook.labs.amounts import exact_number
from rollbook.labs.file import LONGEST_FILE, parse_lab
from rollbook.labs.games.chicago import Chicago
from rollbook.labs.lab import Lab

MOST_PLAYERS = 100

Amount = Fraction | float | str


@cache
def builtin_texts() -> dict[str, str]:
    """The built-in lab files by name, in the order of the numbers that start their file names."""
    found = sorted(files("rollbook.labs").joinpath("builtin").iterdir(), key=lambda file: file.name)
    return {file.name[3:-5]: file.read_text(encoding="utf-8") for file in found if file.name.endswith(".toml")}


def builtin_labs() -> dict[str, Lab]:
    return {name: lab_from_stored(name) for name in builtin_texts()}


def load_lab(
    spec: str | Path | Lab, *, per_point: Amount | None = None, penalty: Amount | None = None, players: int = 1
) -> Lab:
    """The lab with this name or in this file. Stakes and players are for Chicago alone."""
    if isinstance(spec, Lab):
        lab = spec
    else:
        name = str(spec).strip().lower()
        lab = lab_from_stored(name) if name in builtin_texts() else _read(Path(spec))
    if per_point is None and penalty is None and players == 1:
        return lab
    if not isinstance(lab, Chicago):
        raise UsageError(f"--per-point, --penalty and --players are for Chicago. Leave them out for {lab.title}.")
    if not 1 <= players <= MOST_PLAYERS:
        raise UsageError(f"--players must be from 1 to {MOST_PLAYERS}.")
    return replace(
        lab,
        per_point=lab.per_point if per_point is None else _stake(per_point, "--per-point"),
        penalty=lab.penalty if penalty is None else _stake(penalty, "--penalty"),
        players=players,
    )


@lru_cache(maxsize=64)
def lab_from_stored(text: str) -> Lab:
    """The opposite of `Lab.stored`, at the lab's first part. It never opens a user's file."""
    if text in builtin_texts():
        return replace(parse_lab(builtin_texts()[text]), name=text, text=None)
    return parse_lab(text)


def _stake(amount: Amount, flag: str) -> Fraction:
    stake = exact_number(amount)
    if stake is None or stake < 0:
        raise UsageError(f'{flag} cannot be "{amount}". Give an amount from 0 to a billion, such as 3, 0.5 or 7/10.')
    return stake


def _read(path: Path) -> Lab:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(LONGEST_FILE + 1)
    except UnicodeDecodeError:
        raise DataError([Problem("A lab file must be plain text.", "Save it as UTF-8.", path.name)]) from None
    except (OSError, ValueError) as error:
        if path.suffix.lower() == ".toml":
            if isinstance(error, FileNotFoundError):
                raise UsageError(f'There is no file "{path}". Check the lab file\'s name and folder.') from None
            raise UsageError(f'Cannot open the lab file "{path}". Check that it is a file that you may read.') from None
        names = ", ".join(builtin_texts())
        raise UsageError(f'Cannot find the lab "{path}". Give {names}, or the path of a lab file (TOML).') from None
    return parse_lab(text, path.name)
