"""Rolls as someone types them."""

import re
from collections.abc import Sequence
from math import prod

from rollbook.dice import PLAIN_KEYS, Dice
from rollbook.dice.die import FATE_FACES, Die
from rollbook.errors import RollbookError
from rollbook.rolls import Roll
from rollbook.words import joined

_FATE_SIGNS = {"-": -1, "0": 0, "+": 1}
_NUMBER = re.compile(r"-?\d{1,9}")
_PRINTED_AS_ZEROS = {tuple(range(1, 11)): "0", tuple(range(1, 101)): "00"}  # the top face of a real d10 and d100


def parse_roll(typed: str, dice: Dice) -> Roll:
    """Read each die's face (`3 4`, `3+4`, `HTTH`), the outcome (`7`, `3.4`, `red`, `r`), or both (`3+4=7`)."""
    entry, equals, stated = typed.translate(PLAIN_KEYS).partition("=")
    entry = entry.strip().strip("()[]")
    try:
        if equals and stated.strip():
            roll = _of_faces(dice, entry, typed)
            if roll.total != _total(dice, stated.strip()):
                raise RollbookError(f"Those faces make {dice.label(roll.total)}, not {printable(stated)}.")
            return roll
        return _either(dice, entry + equals, typed)
    except RollbookError as error:
        raise RollbookError(f"{error} {how_to_type(dice)}") from None


def parse_outcome(typed: str, dice: Dice) -> int:
    """An outcome alone, never faces."""
    if (total := _total(dice, typed.translate(PLAIN_KEYS).strip())) is None:
        raise _impossible(dice, typed)
    return total


def _either(dice: Dice, entry: str, typed: str) -> Roll:
    total, words = _total(dice, entry), _words(entry, dice)
    is_one_number = len(words) == 1 and _NUMBER.fullmatch(words[0])
    if is_one_number and dice.is_whole and not (dice.count == 1 and dice.is_plain_sum):
        return _of_total(dice, words[0])
    is_one_outcome = dice.count < 2 or re.fullmatch(r"\d+\.\d+", entry) or (dice.names and entry.isalpha())
    if total is None and (is_one_number or is_one_outcome) and not dice.is_whole:
        raise _impossible(dice, typed)
    try:
        faces = _of_faces(dice, entry, typed)
    except RollbookError:
        if total is None:
            raise
        return Roll.of_total(dice, total)
    if total is not None and total != faces.total:
        raise RollbookError(
            f'"{printable(typed)}" could be the faces {as_shown(faces, dice)} or a {dice.word} of {dice.label(total)}.'
        )
    return faces


def _total(dice: Dice, text: str) -> int | None:
    if dice.is_whole:
        return int(text) if _NUMBER.fullmatch(text) and dice.gives(int(text)) else None
    if dice.divisor > 1 and (over := re.fullmatch(rf"(-?\d{{1,9}}) ?/ ?{dice.divisor}", text)):
        return int(over[1]) if dice.gives(int(over[1])) else None
    return dice.total_named(text)


def _impossible(dice: Dice, typed: str) -> RollbookError:
    return RollbookError(dice.why_impossible(f'"{printable(typed)}"'))


def _words(text: str, dice: Dice) -> list[str]:
    """Split at separators. A sign that could be read two ways is left in place, and so makes no number."""
    signs = re.sub(r"[\s,;]", "", text)
    is_face_alone = dice.count == 1 and not dice.is_plain_sum
    if set(dice.faces) == {FATE_FACES} and not is_face_alone and len(signs) == dice.count and not signs.strip("+0-"):
        return [str(_FATE_SIGNS[sign]) for sign in signs]
    if min((sides[0] for sides in dice.faces), default=0) >= 0:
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


def _of_faces(dice: Dice, entry: str, typed: str) -> Roll:
    refusal = RollbookError(f'"{printable(typed)}" is not {"a " + dice.trial if dice.count else "one " + dice.word}.')
    if dice.count and dice.thrown[0].names:
        return _of_sides(dice, entry, refusal)
    factors = re.split(r" ?[xX×*] ?", entry)
    words = factors if len(factors) > 1 else _words(entry, dice)
    if not (dice.count and words and all(map(_NUMBER.fullmatch, words))):
        raise refusal
    faces = [int(word) for word in words]
    for die, (word, sides) in enumerate(zip(words, dice.faces, strict=False)):
        if _PRINTED_AS_ZEROS.get(sides) == word:
            faces[die] = sides[-1]
    roll = Roll.of_faces(dice, faces)
    if len(factors) > 1 and (dice.is_plain_sum or roll.total != prod(faces)):
        raise refusal  # 2x3 could be two threes
    return roll


def _of_sides(dice: Dice, entry: str, refusal: RollbookError) -> Roll:
    """`HTTH`, `h t t h` or `heads, tails`."""
    words = re.findall(r"[^\s,;/-]+", entry.casefold())
    if dice.count > 1 and not all(_side(dice.thrown[0], word) for word in words):
        words = list("".join(words))
    sides = [side for word in words if (side := _side(dice.thrown[0], word))]
    if not sides or len(sides) < len(words):
        raise refusal
    if len(sides) != dice.count:
        raise RollbookError(f"That is {len(sides):,} of the {dice.count} {dice.thrown[0].noun(dice.count)}.")
    return Roll.of_faces(dice, sides)


def _side(die: Die, word: str) -> int | None:
    found = [face for face, name in enumerate(die.names, 1) if name.startswith(word)]
    return found[0] if len(found) == 1 else None


def faces_shown(faces: Sequence[int], dice: Dice) -> str:
    """`3 4`, or for coins `HTTH`."""
    die = dice.thrown[0]
    return "".join(die.name(face)[0].upper() for face in faces) if die.names else " ".join(map(str, faces))


def as_shown(roll: Roll, dice: Dice) -> str:
    """Text for people, which `parse_roll` reads back as this roll."""
    if roll.faces and dice.count > 1:
        return faces_shown(roll.faces, dice)
    return roll.typed if dice.is_whole else dice.label(roll.total)


def printable(typed: str, longest: int = 40) -> str:
    """Safe to show again: an arrow key's codes would move the cursor."""
    return "".join(letter if letter.isprintable() else "?" for letter in " ".join(typed.split())[:longest])


def how_to_type(dice: Dice) -> str:
    if dice.names and dice.count < 2:
        return f"Type {_names(dice)}."
    if not dice.count:
        return f"Type {dice.scoring}."
    faces = [sides[(len(sides) // 2 - 1 + die) % len(sides)] for die, sides in enumerate(dice.faces)]
    example = Roll.of_faces(dice, faces)
    outcome = _names(dice) if dice.names else f"the {dice.typed_word}, such as {dice.label(example.total)}"
    if dice.count == 1:
        return f"Type the face, such as {example.total}." if dice.total_is_face else f"Type {outcome}."
    if dice.thrown[0].names:
        letters = f", such as {as_shown(example, dice)}" if dice.count <= 12 else ""
        return f"Type a letter for each {dice.thrown[0].kind}{letters}, or {outcome}."
    if dice.count > 6:
        return f"Type all {dice.count} faces with spaces between them, or {outcome}."
    return f"Type the faces, such as {example}, or {outcome}."


def _names(dice: Dice) -> str:
    """`h for heads or t for tails`, each as short as it can be."""

    def offer(total: int) -> str:
        key, label = dice.key(total), dice.label(total)
        short = next((key[:end] for end in range(1, len(key)) if dice.total_named(key[:end]) == total), key)
        return short if short == label.lower() else f"{short} for {label}"

    return joined(map(offer, dice.distribution.totals), "or")
