"""A trial and a lab as a page needs them, to draw their controls and score a roll."""

from rollbook.dice import Dice
from rollbook.dice.decay import Decay
from rollbook.dice.die import COLOURS, Die
from rollbook.dice.formula import in_json
from rollbook.dice.repeats import Race, Wait
from rollbook.labs.games.chicago import Chicago
from rollbook.labs.lab import Lab
from rollbook.lesson.board.colours import event_colours, total_colours
from rollbook.lesson.plan import Plan
from rollbook.report.dice_words import first_die
from rollbook.report.terms import hypothesis_choices

Spec = dict[str, object]


def lab_spec(plan: Plan) -> Spec:
    lab = plan.lab
    return {
        "title": lab.title if lab else plan.parts[0].title,
        "question": lab.question if lab else "",
        "rules": list(lab.instructions) if lab else [],
        "parts": [_part_spec(dice, plan.step_of(dice), lab and lab.on(dice)) for dice in plan.parts],
    }


def _part_spec(dice: Dice, step: Dice | None, lab: Lab | None) -> Spec:
    groups, colours = (lab.groups, event_colours(lab)) if lab else ((), {})
    return dice_spec(dice) | {
        "step": step and dice_spec(step),
        "kind": first_die(dice).kind,
        "claims": hypothesis_choices(dice, lab),
        "groups": [{"label": each.label, "totals": each.totals, "colour": colours[each.name]} for each in groups],
        "bar_colours": bar_colours(dice, lab),
        "rounds": _rounds(lab) if isinstance(lab, Chicago) and lab.players == 1 else None,
    }


def _rounds(game: Chicago) -> list[Spec]:
    return [
        {"target": target, "hit": float(game.step(target, target).payout), "miss": float(-game.penalty)}
        for target in game.targets
    ]


def bar_colours(dice: Dice, lab: Lab | None) -> dict[int, str]:
    """As on the board. A total that is left out is plain."""
    if lab and lab.dice == dice:
        return total_colours(lab)
    totals = dice.distribution.totals if dice.names else ()
    return {total: COLOURS[dice.key(total)] for total in totals if dice.key(total) in COLOURS}


def dice_spec(dice: Dice) -> Spec:
    totals = dice.distribution.totals
    wording = ("title", "word", "trial", "trials", "instruction", "scoring", "possible")
    return {name: getattr(dice, name) for name in wording} | {
        "notation": str(dice),
        "shape": dice.shape,
        "thrown": [_die_spec(die) for die in dice.thrown],
        "players": [player for pool in dice.pools for player in getattr(pool, "players", ())],
        "formula": None if dice.formula is None else in_json(dice.formula),
        "modifier": dice.modifier,
        "total_is_face": dice.total_is_face,
        "totals": totals,
        "highest": dice.limits[1],
        "divisor": dice.divisor,
        "named": bool(dice.names),
        "labels": None if dice.is_whole else {total: dice.label(total) for total in totals},
        "keys": {total: dice.key(total) for total in totals} if dice.names else None,
        "colours": {total: COLOURS.get(dice.key(total)) for total in totals} if dice.names else None,
        **_own_to_shape(dice),
    }


def _die_spec(die: Die) -> Spec:
    return {"faces": sorted(set(die.faces)), "kind": die.kind, "names": die.names}


def _own_to_shape(dice: Dice) -> Spec:
    match dice:
        case Wait():
            return {"success": dice.success, "attempt": dice.throw.trial}
        case Race():
            return {"length": dice.length}
        case Decay():
            return {"start": dice.start}
    return {}
