"""Everyday events that a hypothesis can name with any lab or none. A lab's group of the same name comes first."""

from rollbook.dice import Dice
from rollbook.labs.lab import Group, Lab

DOUBLES = "doubles"
EVENTS = ("even", "odd", DOUBLES)
HALF_LIFE, REMOVED = "half-life", "removed"  # what can be claimed of a decay


def has_parity(dice: Dice) -> bool:
    """An open last bin holds odd and even outcomes alike."""
    return dice.is_whole and dice.shape in ("throw", "race")


def parity_groups(dice: Dice) -> list[Group]:
    return [
        Group(name, name.title(), tuple(total for total in dice.distribution.totals if total % 2 == rest))
        for rest, name in enumerate(EVENTS[:2])
    ]


def event_ways(event: str, dice: Dice) -> int:
    if event == DOUBLES:
        first, second = dice.faces
        return sum(map(second.count, first))
    return sum(dice.distribution.ways[total] for total in totals_in(event, dice, None))


def totals_in(outcome: str, dice: Dice, lab: Lab | None) -> tuple[int, ...]:
    """The totals that a group, an event or a total can come with."""
    for group in (*(lab.groups if lab else ()), *(parity_groups(dice) if has_parity(dice) else ())):
        if group.name == outcome:
            return group.totals
    if outcome == DOUBLES and not dice.names:
        return tuple(dice.total_of((face, face)) for face in set(dice.faces[0]) & set(dice.faces[1]))
    total = dice.total_named(outcome)
    return () if total is None else (total,)
