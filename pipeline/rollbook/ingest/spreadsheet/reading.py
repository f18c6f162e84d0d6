"""What reading a file gives: its sessions, and an account of how each was read."""

from dataclasses import dataclass

from rollbook.dice import Dice
from rollbook.rolls import RollSession

_LAYOUT_WORDS = {
    "rolls": "a list of rolls",
    "columns": "a column or row for each student or die",
    "grid": "a grid of totals",
    "tally": "a tally",
    "pairs": "a table of pairs",
    "export": "a Rollbook export",
}


@dataclass(frozen=True)
class Description:
    """How one session was read. A text file has no `sheet`."""

    sheet: str | None
    range: str
    layout: str
    dice: str
    n: int
    left_out: tuple[str, ...] = ()

    def __str__(self) -> str:
        where = f'sheet "{self.sheet}", cells {self.range}' if self.sheet else f"cells {self.range}"
        dice = Dice.parse(self.dice)
        rolls = f"{self.n:,} {dice.trial if self.n == 1 else dice.trials} of {self.dice}"
        left_out = "; ".join(self.left_out) or "nothing"
        return f"Read {rolls} from {where}, as {_LAYOUT_WORDS[self.layout]}. Left out: {left_out}."


@dataclass(frozen=True)
class Reading:
    """`descriptions` has one entry for each session. `warnings` has every session's, each naming the file."""

    sessions: tuple[RollSession, ...]
    descriptions: tuple[Description, ...]
    warnings: tuple[str, ...] = ()
