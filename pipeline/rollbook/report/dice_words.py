"""Dice in plain words."""

from rollbook.dice import Dice


def describe_dice(dice: Dice) -> str:
    return dice.materials


def dice_title(dice: Dice) -> str:
    """`two six-sided dice (2d6)`. Dice with odd faces have brackets of their own already."""
    words = dice.materials
    return f"{words}, written {dice}" if words.endswith(")") else f"{words} ({dice})"


def total_word(dice: Dice) -> str:
    return dice.word


def describe_total(dice: Dice) -> str:
    return dice.scoring
