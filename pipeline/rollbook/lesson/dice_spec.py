"""A trial and a lab as a page needs them, to draw their controls and score a roll."""

from rollbook.dice import Dice
from rollbook.dice.decay import Decay
from rollbook.dice.die import COLOURS, Die
from rollbook.dice.formula import in_json
from rollbook.dice.repeats import Race, Wait
from rollbook.lesson.plan import Plan
from rollbook.report.terms import hypothesis_choices

Spec = dict[str, object]


def lab_spec(plan: Plan) -> Spec:
    lab = plan.lab
    return {
        "title": lab.title if lab else plan.parts[0].title,
        "question": lab.question if lab else "",
        "rules": list(lab.instructions) if lab else [],
        "parts": [
            dice_spec(dice)
            | {
                "step": dice_spec(step) if (step := plan.step_of(dice)) else None,
                "claims": hypothesis_choices(dice, lab and lab.on(dice)),
                "groups": [{"label": group.label, "totals": group.totals} for group in (lab.groups if lab else ())],
            }
            for dice in plan.parts
        ],
    }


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
