"""What a class's `game` and `dice` columns mean together: its lab, its parts, and which sessions belong to them."""

from functools import lru_cache

from rollbook.dice import Dice
from rollbook.labs.catalog import lab_from_stored
from rollbook.labs.lab import Lab


@lru_cache(maxsize=256)
def class_lab(game: str | None, dice: str | None) -> Lab | None:
    """The class's lab, with the class's dice."""
    if not game:
        return None
    lab = lab_from_stored(game)
    return lab.on(Dice.parse(dice)) if dice else lab


@lru_cache(maxsize=256)
def class_parts(game: str | None, dice: str | None) -> tuple[Dice, ...]:
    """The trials that each student makes. None, if the class has not set any."""
    lab = class_lab(game, dice)
    return lab.all_dice if lab else (Dice.parse(dice),) if dice else ()


@lru_cache(maxsize=1024)
def part_for(game: str | None, dice: str | None, rolled: str, ordered: bool) -> str | None:
    """The part that a session of `rolled` counts for. Single rolls make races or waits only if their order is known."""
    parts = class_parts(game, dice)
    found = [part for part in parts if str(part) == rolled] or [
        part for part in parts if ordered and part.step and str(part.step) == rolled
    ]
    return str(found[0]) if len(found) == 1 else None
