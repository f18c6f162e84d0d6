"""The one word for the number that a roll gives."""

from rollbook.dice import Dice


def total_word(dice: Dice) -> str:
    """`sum`, or for one die `face`. A `total` is anything else, such as the highest three of four dice."""
    if not dice.is_plain_sum:
        return "total"
    return "face" if dice.count == 1 else "sum"
