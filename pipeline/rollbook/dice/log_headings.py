"""The columns of a blank log. The log is written with them, and known by them when it is read back."""

from rollbook.dice.trial import Dice
from rollbook.words import capital


def outcome_word(dice: Dice) -> str:
    return "total" if dice.word in ("sum", "face") else dice.word


def log_headings(dice: Dice) -> list[str]:
    """The numbering, any faces, and the outcome."""
    first = "Trial" if dice.trial == dice.word else capital(dice.trial)
    last = "Face" if dice.total_is_face and dice.word == "face" else capital(outcome_word(dice))
    faces = [
        f"{capital(dice.key(number))}'s die" if dice.names else f"{capital(die.kind)} {number}"
        for number, die in enumerate(() if dice.total_is_face else dice.thrown, 1)
    ]
    return [first, *faces, last]
