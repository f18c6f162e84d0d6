"""The colour of each event, and of each outcome that has a name."""

from functools import lru_cache

from rollbook.dice.die import COLOURS
from rollbook.labs.lab import Lab

PLAIN = "#7db3e3"
GAINS = ("#5cb87a", "#2f9457", "#17683a")
LOSSES = ("#e0665c", "#b93a32", "#85201b")
OTHERS = (PLAIN, "#f0a93b", "#3aa99f", "#d98cb3", "#a5b74a", "#a58a6f", "#8a97a6")
NAMED = COLOURS | {"win": GAINS[0], "lose": LOSSES[0]}


@lru_cache(maxsize=64)
def event_colours(lab: Lab) -> dict[str, str]:
    """By the event's name. Gains are green and losses red, darker as they grow."""
    colours: dict[str, str] = {}
    for shades, sign in ((GAINS, 1), (LOSSES, -1)):
        paid = sorted(
            (sign * group.payout, group.name) for group in lab.groups if group.payout and sign * group.payout > 0
        )
        colours |= {name: shades[min(place, len(shades) - 1)] for place, (_, name) in enumerate(paid)}
    return colours | _in_turn([group.name for group in lab.groups if group.name not in colours])


@lru_cache(maxsize=64)
def total_colours(lab: Lab) -> dict[int, str]:
    """A name keeps its colour through all of a lab's parts. A total that is left out is plain."""
    dice = lab.dice
    colours = {total: event_colours(lab)[group.name] for group in lab.groups for total in group.totals}
    keys = [each.key(total) for each in lab.all_dice if each.names for total in each.distribution.totals]
    named = _in_turn(list(dict.fromkeys(keys)))
    for total in dice.distribution.totals if dice.names else ():
        if dice.key(total) in COLOURS or total not in colours:
            colours[total] = named[dice.key(total)]
    return colours


def _in_turn(names: list[str]) -> dict[str, str]:
    return {name: NAMED.get(name, OTHERS[place % len(OTHERS)]) for place, name in enumerate(names)}
