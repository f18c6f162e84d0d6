"""One die, coin or spinner."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from rollbook.words import describe_values, joined, numeral, spelt

FATE_FACES = (-1, 0, 1)
COLOURS = {
    "red": "#c62828",
    "orange": "#ef7c00",
    "yellow": "#f9cc1b",
    "green": "#2e7d32",
    "blue": "#1565c0",
    "purple": "#6a1b9a",
    "pink": "#f48fb1",
    "brown": "#6d4c41",
    "black": "#212121",
    "white": "#ffffff",
    "grey": "#757575",
    "gray": "#757575",
}


@dataclass(frozen=True)
class Die:
    """`faces` lists its equally likely sides, rising. If it has `names`, a face is a place among them, from 1."""

    faces: tuple[int, ...]
    kind: Literal["die", "coin", "spinner"] = "die"
    names: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.kind == "coin":
            return "coin"
        if self.kind == "spinner":
            return "spinner:" + ",".join(f"{name}={size}" for name, size in self.sizes.items())
        if self.is_plain:
            return f"d{len(self.faces)}"
        return "dF" if self.faces == FATE_FACES else "d:" + ",".join(map(str, self.faces))

    @property
    def is_plain(self) -> bool:
        return self.faces == tuple(range(1, len(self.faces) + 1))

    @property
    def sizes(self) -> dict[str, int]:
        return {self.name(face): sides for face, sides in Counter(self.faces).items()}

    @property
    def possible(self) -> str:
        return joined(self.names, "or") if self.names else describe_values(self.faces)

    def name(self, face: int) -> str:
        return self.names[face - 1] if self.names else str(face)

    def noun(self, count: int) -> str:
        return self.kind if count == 1 else "dice" if self.kind == "die" else f"{self.kind}s"

    def several(self, count: int) -> str:
        """In notation: `2d6`, `10coins`."""
        return f"{count}{self}" if self.kind == "die" else str(self) if count == 1 else f"{count}{self}s"

    def describe(self, count: int) -> str:
        """`two six-sided dice`."""
        number, noun, sides = spelt(count), self.noun(count), len(self.faces)
        if self.kind == "spinner":
            return f"a spinner (marked {joined(self.names)})"
        if self.kind == "coin":
            return f"{number} {noun}"
        if self.faces == FATE_FACES:
            return f"{number} Fate {noun} (marked −1, 0 and +1)"
        marks = "" if self.is_plain else f" (marked {joined(map(numeral, self.faces))})"
        if count > 10 and sides > 10:  # not "20 20-sided dice"
            return f"{number} dice with {sides:,} sides each{marks}"
        return f"{number} {spelt(sides)}-sided {noun}{marks}"


HEADS = 1
COIN = Die((HEADS, 2), "coin", ("heads", "tails"))
