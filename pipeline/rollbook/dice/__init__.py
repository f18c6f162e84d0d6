"""Trials: what is thrown, and the one outcome that it gives. There are three shapes, each a kind of `Dice`.

`throw` scores one throw by a rule, `repeats` rolls until something happens, and `decay` is a pool that shrinks.
"""

from rollbook.dice.trial import PLAIN_KEYS, Dice

__all__ = ["PLAIN_KEYS", "Dice"]
