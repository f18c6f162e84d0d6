"""Dice in plain words."""

from rollbook.dice import Dice
from rollbook.dice.decay import Decay
from rollbook.dice.die import Die
from rollbook.report.wording import counted


def first_die(dice: Dice) -> Die:
    """The first of the things that are thrown."""
    return dice.die if isinstance(dice, Decay) else (dice.step or dice).thrown[0]


def fair_ones(dice: Dice) -> str:
    """For a sentence about them in general: `fair dice`, `fair coins`."""
    return f"fair {first_die(dice).noun(2)}"


def trials_counted(n: int, dice: Dice) -> str:
    """`1 roll`, `40 tosses`."""
    return counted(n, dice.trial, dice.trials)


def describe_dice(dice: Dice) -> str:
    return dice.materials


def dice_title(dice: Dice) -> str:
    """`two six-sided dice (2d6)`. Dice with odd faces have brackets of their own already."""
    words = dice.materials
    return f"{words}, written {dice}" if words.endswith(")") else f"{words} ({dice})"


def dice_name(dice: Dice) -> str:
    """`2d6`, `the wait for a 6` or `ten coins`: notation only where people use it."""
    if dice.title != str(dice):
        return dice.title if dice.names and dice.count else dice.title[0].lower() + dice.title[1:]
    return str(dice) if first_die(dice).kind == "die" else dice.materials


def total_word(dice: Dice) -> str:
    """For a teacher's copy of an earlier template."""
    return dice.word


def describe_total(dice: Dice) -> str:
    return dice.scoring
