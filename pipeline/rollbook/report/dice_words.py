"""Dice in plain words."""

from rollbook.analysis.naming import total_word as total_word
from rollbook.dice import FATE_FACES, Dice, Pool
from rollbook.render.values import shown
from rollbook.report.wording import listed, spelt


def describe_dice(dice: Dice) -> str:
    """`two six-sided dice`."""
    return listed(map(_describe_pool, dice.pools))


def dice_title(dice: Dice) -> str:
    """`two six-sided dice (2d6)`. Dice with odd faces have brackets of their own already."""
    words = describe_dice(dice)
    return f"{words}, written {dice}" if words.endswith(")") else f"{words} ({dice})"


def describe_total(dice: Dice) -> str:
    """How the faces make the total: `the highest three faces added up`."""
    if len(dice.pools) == 1 or all(pool.rule == "sum" for pool in dice.pools):
        text = _describe_score(dice.pools[0], dice.count)
    else:
        text = ", plus ".join(f"{_describe_score(pool, pool.count)} ({pool})" for pool in dice.pools)
    if dice.modifier:
        text += f", {'plus' if dice.modifier > 0 else 'minus'} {abs(dice.modifier)}"
    return text


def _describe_pool(pool: Pool) -> str:
    count, noun, sides = spelt(pool.count), "die" if pool.count == 1 else "dice", len(pool.faces)
    if pool.faces == FATE_FACES:
        return f"{count} Fate {noun} (marked −1, 0 and +1)"
    marks = "" if pool.faces == tuple(range(1, sides + 1)) else f" (marked {listed(pool.faces)})"
    if pool.count > 10 and sides > 10:  # not "20 20-sided dice"
        return f"{count} dice with {sides:,} sides each{marks}"
    return f"{count} {spelt(sides)}-sided {noun}{marks}"


def _describe_score(pool: Pool, count: int) -> str:
    if pool.rule == "ge":
        return f"the number of dice that show {shown(pool.limit)} or more"
    if pool.rule == "sum":
        return "the face that comes up" if count == 1 else "the faces added up"
    end = "highest" if pool.rule == "kh" else "lowest"
    return f"the {end} face" if pool.limit == 1 else f"the {end} {spelt(pool.limit)} faces added up"
