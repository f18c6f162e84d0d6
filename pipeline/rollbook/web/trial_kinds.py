"""Dice notation as a sentence with blanks, for a teacher who has never seen the notation.

Any trial that fits no pattern here can still be typed whole, under the last.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from rollbook.dice import Dice
from rollbook.dice.rules import rules_written
from rollbook.errors import UsageError


@dataclass(frozen=True)
class Blank:
    label: str
    example: str
    form: str = r"\d+"


BLANKS = {
    "dice": Blank("Dice", "2d6", ".+"),
    "coins": Blank("Coins", "10"),
    "face": Blank("Face", "6"),
    "keep": Blank("Dice kept", "1"),
    "target": Blank("Until you get", "6", ".+"),
    "within": Blank("Rolls allowed", "4"),
    "track": Blank("Length of the track", "10"),
    "sectors": Blank("Sectors, and their sizes", "red=3, blue=2, green=1", ".+"),
    "first": Blank("First die: its name and faces", "a=2,2,4,4,9,9", ".+"),
    "second": Blank("Second die: its name and faces", "b=1,1,6,6,8,8", ".+"),
}
PLAIN = "{dice}"
KINDS = {
    PLAIN: "Roll dice, and add them",
    **{
        f"{rule}:{{dice}}": f"Roll dice, and take {Dice.parse(f'{rule}:2d6').scoring}"
        for rule in rules_written("prefix")
    },
    "{dice}eq{face}": "Count the dice that show a face",
    "{dice}ge{face}": "Count the dice that show a face or more",
    "{dice}kh{keep}": "Add the highest dice",
    "{coins}coins": "Toss coins, and count the heads",
    "spinner:{sectors}": "Spin a spinner",
    "until:{dice}={target}in{within}": "Bet on a result within some rolls",
    "until:{dice}={target}": "Count the rolls until a result",
    "race:{dice}to{track}": "Race a horse for each sum",
    "decay:{dice}": "Throw many dice, and remove those on the highest face",
    "duel:{first}/{second}": "Roll two dice against each other",
}


def blanks_in(kind: str) -> list[str]:
    return re.findall(r"{(\w+)}", kind)


def taken_apart(dice: Dice) -> dict[str, str]:
    """Its `kind`, and what fills each blank."""
    # A shape's own prefix comes first: `until:3d6eq6=1` is a wait, not a count.
    for kind in sorted(KINDS, key=lambda kind: (kind == PLAIN, kind.startswith("{"))):
        pattern = kind.format(**{name: f"(?P<{name}>{blank.form})" for name, blank in BLANKS.items()})
        if found := re.fullmatch(pattern, str(dice)):
            break
    return {"kind": kind, **(found.groupdict() if found else {})}


def notation(filled: Mapping[str, str]) -> str:
    if (kind := filled["kind"]) not in KINDS:
        raise UsageError("Choose what happens in one trial.")
    for name in blanks_in(kind):
        if not filled.get(name):
            raise UsageError(f"Fill in “{BLANKS[name].label}”, such as {BLANKS[name].example}.")
    return kind.format_map({**filled, "sectors": _sectors(filled["sectors"])} if "{sectors}" in kind else filled)


def _sectors(typed: str) -> str:
    """In the notation, `red 3` is a name. Taken so, it would give equal chances to a teacher who meant a size."""
    sectors = [each.strip() for each in typed.split(",")]
    for sector in sectors:
        if found := re.fullmatch(r"(?P<name>[^=]*\w)[ :]+(?P<size>\d+)%?|(?P<first>\d+)%? (?P<last>[^=]+)", sector):
            name, size = found["name"] or found["last"], found["size"] or found["first"]
            raise UsageError(
                f"If {size} is its size, write {name}={size}. If it is part of its name, write {sector}=1."
            )
    return (
        ",".join(each.removesuffix("%") for each in sectors) if all(each.endswith("%") for each in sectors) else typed
    )
