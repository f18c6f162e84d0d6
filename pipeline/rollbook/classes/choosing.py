"""Fit the dice that the user named to the lab that they named."""

from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.labs.lab import Lab
from rollbook.words import joined


def lab_on(lab: Lab, dice: Dice | None, otherwise: str = "Leave out the dice or the lab.") -> Lab:
    """The lab with these dice, or a message that says how to get such a lab."""
    if found := lab.on(dice) if dice else lab:
        return found
    how = "edit its file" if lab.text else f"run `rollbook labs {lab.name} > my-lab.toml`, edit that file"
    raise UsageError(
        f"That lab is played with {joined(map(str, lab.all_dice), 'and')}, not {dice}. {otherwise} "
        f"To give the lab other dice, {how}, and pass it as --lab."
    )
