"""Everyday events that a hypothesis can name with any game or none. A game's group of the same name comes first."""

from rollbook.dice import Dice
from rollbook.games.game import Game, Group

DOUBLES = "doubles"
EVENTS = ("even", "odd", DOUBLES)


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


def totals_in(outcome: str, dice: Dice, game: Game | None) -> tuple[int, ...]:
    """The totals that a group, an event or a total can come with."""
    for group in (*(game.groups if game else ()), *parity_groups(dice)):
        if group.name == outcome:
            return group.totals
    if outcome == DOUBLES:
        return tuple(dice.total_of((face, face)) for face in set(dice.faces[0]) & set(dice.faces[1]))
    return (int(outcome),)
