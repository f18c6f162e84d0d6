"""Dice as a page needs them, to draw its buttons and add up a roll."""

from rollbook.dice import Dice


def dice_spec(dice: Dice) -> dict[str, object]:
    return {
        "notation": str(dice),
        "pools": [
            {"count": pool.count, "faces": sorted(set(pool.faces)), "rule": pool.rule, "limit": pool.limit}
            for pool in dice.pools
        ],
        "modifier": dice.modifier,
        "totals": dice.distribution.totals,
    }
