"""Rolls as someone types them."""

import re
from collections.abc import Sequence

from rollbook.dice import PLAIN_KEYS, Dice
from rollbook.dice.die import FATE_FACES
from rollbook.errors import RollbookError
from rollbook.rolls import Roll

_FATE_SIGNS = {"-": -1, "0": 0, "+": 1}
_NUMBER = re.compile(r"-?\d{1,9}")
_PRINTED_AS_ZEROS = {tuple(range(1, 11)): "0", tuple(range(1, 101)): "00"}  # the top face of a real d10 and d100


def parse_roll(typed: str, dice: Dice) -> Roll:
    """Read each die's face (`3 4`, `3,4`, `3+4`, `3-4`), the total (`7`), or both (`3+4=7`)."""
    entry, equals, total = typed.translate(PLAIN_KEYS).partition("=")
    words = _words(entry.strip().strip("()[]"), dice)
    try:
        if not words or not all(map(_NUMBER.fullmatch, [*words, total.strip()] if equals else words)):
            raise RollbookError(f'"{printable(typed)}" is not a roll.')
        if len(words) == 1 and not equals and not (dice.count == 1 and dice.is_plain_sum):
            return _of_total(dice, words[0])
        roll = _of_faces(dice, words)
        if equals and roll.total != int(total):
            raise RollbookError(f"Those faces make {roll.total}, not {int(total)}.")
    except RollbookError as error:
        raise RollbookError(f"{error} {how_to_type(dice)}") from None
    return roll


def _words(text: str, dice: Dice) -> list[str]:
    """Split at separators. A sign that could be read two ways is left in place, and so makes no number."""
    signs = re.sub(r"[\s,;]", "", text)
    is_face_alone = dice.count == 1 and not dice.is_plain_sum
    if set(dice.faces) == {FATE_FACES} and not is_face_alone and len(signs) == dice.count and not signs.strip("+0-"):
        return [str(_FATE_SIGNS[sign]) for sign in signs]
    if min(sides[0] for sides in dice.faces) >= 0:
        if dice.modifier and signs.endswith(f"{dice.modifier:+}") and signs != f"{dice.modifier:+}":
            return []  # is 5+1, on 2d6+1, two faces or a sum and the bonus?
        text = re.sub(r"(?<=\d)\s*-", " ", text)
    return [word for word in re.split(r"[\s,;+/]", text) if word]


def _of_total(dice: Dice, word: str) -> Roll:
    try:
        return Roll.of_total(dice, int(word))
    except RollbookError as error:
        # Never taken as faces, because 11 and 12 would then be read wrongly.
        is_faces = 1 < len(word) == dice.count and word.isdecimal()
        hint = f" For faces, put a space between them: {' '.join(word)}." if is_faces else ""
        raise RollbookError(f"{error}{hint}") from None


def _of_faces(dice: Dice, words: Sequence[str]) -> Roll:
    faces = [int(word) for word in words]
    for die, (word, sides) in enumerate(zip(words, dice.faces, strict=False)):
        if _PRINTED_AS_ZEROS.get(sides) == word:
            faces[die] = sides[-1]
    return Roll.of_faces(dice, faces)


def printable(typed: str, longest: int = 40) -> str:
    """Safe to show again: an arrow key's codes would move the cursor."""
    return "".join(letter if letter.isprintable() else "?" for letter in " ".join(typed.split())[:longest])


def how_to_type(dice: Dice) -> str:
    faces = [sides[(len(sides) // 2 - 1 + die) % len(sides)] for die, sides in enumerate(dice.faces)]
    example = Roll.of_faces(dice, faces)
    if dice.count == 1:
        return f"Type the {'face' if dice.is_plain_sum else 'total'}, such as {example.total}."
    if dice.count > 6:
        return f"Type all {dice.count} faces with spaces between them, or the total, such as {example.total}."
    return f"Type the faces, such as {example}, or the total, such as {example.total}."
