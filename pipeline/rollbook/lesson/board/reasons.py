"""Why theory says what it does: the equally likely ways, as a grid and in a few sentences."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from rollbook.analysis.theory import theory_of
from rollbook.dice import Dice
from rollbook.dice.decay import Decay
from rollbook.dice.repeats import Bet, Race, Until, Wait
from rollbook.dice.rules import Sum
from rollbook.dice.throw import Throw
from rollbook.labs.games.chicago import Chicago
from rollbook.labs.games.game import Game
from rollbook.labs.games.solver import solve
from rollbook.labs.lab import Lab
from rollbook.lesson.board.colours import GAINS, LOSSES, PLAIN, total_colours
from rollbook.lesson.board.part import Shown
from rollbook.report.terms import Terms
from rollbook.report.wording import percent
from rollbook.words import capital

MOST_SIDES = 12  # of each of two dice
MOST_CELLS = 100
MOST_WAYS_SHOWN = 10**7
MOST_LISTED = 6
_QUIET = "#e4e1d8"


@lru_cache(maxsize=64)
def view(lab: Lab) -> Shown:
    throw, colours, lines = _BY_SHAPE[lab.dice.shape](lab.dice, lab)
    return {"grid": _grid(throw, colours), "lines": lines, "apart": _apart(lab)}


def _apart(lab: Lab) -> str | None:
    gaps = theory_of(lab).gaps if len(lab.all_dice) == 2 else ()
    if not (gaps and gaps[0].trials):
        return None
    return f"Telling the two apart takes about {float(f'{gaps[0].trials:.2g}'):,.0f} {lab.dice.trials} of each."


Reason = tuple[Dice, dict[int, str], list[str]]  # the throw behind a trial, the colours of its totals, and sentences


def _throw(dice: Dice, lab: Lab) -> Reason:
    distribution, terms = dice.distribution, Terms(dice, lab)
    ways, whole = distribution.ways, distribution.denominator
    colours = total_colours(lab)
    if lab.groups:
        named = [(group.label, group.totals) for group in lab.groups]
    elif dice.names:
        named = [(dice.label(total), (total,)) for total in ways]
    elif distribution.is_uniform:
        named = [(f"Each {dice.word}", distribution.totals[:1])]
    else:
        ends = (max(ways, key=ways.__getitem__), min(ways, key=ways.__getitem__))
        named = [(capital(terms.total_outcome(total)), (total,)) for total in ends]
        colours = dict.fromkeys(ways, _QUIET) | {ends[0]: PLAIN, ends[1]: "#f0a93b"}

    def line(label: str, totals: tuple[int, ...]) -> str:
        chance = distribution.probability(*totals)
        counted = f"{int(chance * whole):,} of {whole:,}, or " if whole <= MOST_WAYS_SHOWN else ""
        return f"{label}: {counted}{percent(chance)}."

    number = f"{whole:,}" if whole <= MOST_WAYS_SHOWN else "many"
    lines = [f"There are {number} equally likely ways for {terms.the_dice} to land."]
    lines += [line(*each) for each in named[:MOST_LISTED]]
    return dice, colours, lines + (_game(lab.game) if lab.game else [])


def _game(game: Game) -> list[str]:
    solution, lines = solve(game), []
    if solution.rolls_variance and not solution.pays_early:
        return [f"Played to its end, {percent(solution.win)} of games are won."]
    if isinstance(game, Chicago):
        lines.append("Each sum is the target once, and their chances add up to 1. So expect 1 hit and 10 misses.")
    if not solution.net:
        return [*lines, "On average, a player breaks even."]
    amount = f"{float(f'{float(abs(solution.net)):.3g}'):,g}"
    return [*lines, f"On average, a player {'gains' if solution.net > 0 else 'loses'} {amount} a game."]


def _one_roll(dice: Until) -> tuple[dict[int, str], str]:
    colours = dict.fromkeys(dice.throw.distribution.totals, _QUIET) | {dice.target: GAINS[0]}
    return colours, f"The chance of {dice.success} is {dice.chance} on each {dice.throw.trial}."


def _wait(dice: Wait, _lab: Lab) -> Reason:
    colours, first = _one_roll(dice)
    second = dice.chance * (1 - dice.chance)
    lines = [
        first,
        f"A wait of 2 needs a miss first: {1 - dice.chance} × {dice.chance}, or {percent(second)}.",
        "Each longer wait needs one more miss, so 1 is the likeliest.",
        f"A few long waits pull the mean up to {float(dice.mean):.3g}.",
    ]
    return dice.throw, colours, lines


def _bet(dice: Bet, _lab: Lab) -> Reason:
    colours, first = _one_roll(dice)
    miss, power = 1 - dice.chance, str(dice.within).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    lose = miss**dice.within
    return (
        dice.throw,
        colours,
        [first, f"To lose, all must miss: ({miss}){power}, or {percent(lose)}.", f"So {percent(1 - lose)} win."],
    )


def _race(dice: Race, lab: Lab) -> Reason:
    steps = dice.throw.distribution
    best = max(steps.ways, key=steps.ways.__getitem__)
    name, wins = Terms(dice, lab).total_name(best), percent(dice.distribution.probability(best))
    if steps.is_uniform:
        return dice.throw, {}, ["Every horse is as likely to move as any other.", f"So each wins {wins} of races."]
    lines = [
        f"{capital(name)} moves on {steps.ways[best]:,} of {steps.denominator:,} equally likely {dice.throw.trials}, "
        f"or {percent(steps.probability(best))}.",
        f"Over a race to {dice.length} it wins {wins} of the time.",
        "The longer the race, the more a small lead in each move counts.",
    ]
    return dice.throw, dict.fromkeys(steps.totals, _QUIET) | {best: PLAIN}, lines


def _decay(dice: Decay, _lab: Lab) -> Reason:
    stays = 1 - dice.chance
    lines = [
        f"At each throw, a {dice.die.noun(1)} stays with a chance of {stays}.",
        f"So the number left is multiplied by about {stays} each time: "
        + ", ".join(f"{float(dice.start * stays**throws):,.0f}" for throws in range(4))
        + " and so on.",
        f"It halves every {dice.half_life:.2f} throws, however many there were.",
    ]
    return Throw((Sum((dice.die,)),)), dict.fromkeys(dice.die.faces, _QUIET) | {dice.removed_face: LOSSES[0]}, lines


_BY_SHAPE: dict[str, Callable[[Any, Lab], Reason]] = {
    "throw": _throw,
    "wait": _wait,
    "bet": _bet,
    "race": _race,
    "decay": _decay,
}


def _grid(throw: Dice, colours: dict[int, str]) -> Shown | None:
    """A cell for each way that one or two dice can land. None for more, or for very large ones."""

    def cell(*faces: int) -> list[str]:
        total = throw.total_of(faces)
        return [throw.label(total), colours.get(total, PLAIN)]

    if throw.count == 1 and len(sides := throw.faces[0]) <= MOST_CELLS:
        across = 3 if len(sides) <= 9 else 5 if len(sides) <= 25 else 10
        return {"cells": [[cell(face) for face in sides[at : at + across]] for at in range(0, len(sides), across)]}
    if throw.count == 2 and max(map(len, throw.faces)) <= MOST_SIDES:
        first, second = throw.thrown
        return {
            "down": [first.name(face) for face in first.faces],
            "across": [second.name(face) for face in second.faces],
            "cells": [[cell(down, across) for across in second.faces] for down in first.faces],
        }
    return None
