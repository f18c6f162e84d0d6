"""Hypotheses, as they are typed and stored."""

import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from rollbook.dice import PLAIN_KEYS, Dice
from rollbook.errors import UsageError
from rollbook.labs.amounts import exact_number
from rollbook.labs.events import DOUBLES, EVENTS, HALF_LIFE, REMOVED, event_ways, has_parity, totals_in
from rollbook.labs.lab import Lab

LONGEST_CLAIM = 400  # characters
LONGEST_CLAIMED_WAIT = 1000  # rolls; its exact chance already has hundreds of digits
HALF_LIVES = (Fraction(1, 10), 10_000)  # throws

Kind = Literal["fair", "most-likely", "more-likely", "value"]

_FORMS = (
    "The valid hypotheses are fair, most-likely:X and X=2/9 (or another chance), or X>Y for X being likelier than Y "
    "(put that in quotes in a terminal). X and Y are even, odd, doubles,"
)
_SPELLINGS: tuple[tuple[Kind, str], ...] = (
    ("fair", r"(?:(?:the |my |our |this |these )?(?:die|dice) (?:is|are) )?fair(?: die| dice)?"),
    ("most-likely", r"most[-_ ]?likely ?[: ] ?(?P<x>.*)"),
    ("most-likely", r"(?P<x>.+) (?:is|are) (?:the )?most likely(?: sum| total| face| outcome)?"),
    ("more-likely", r"(?P<x>[^<>=]+)(?:>| (?:is|are) (?:more likely|likelier) than )(?P<y>[^<>=]+)"),
    ("more-likely", r"(?P<y>[^<>=]+)(?:<| (?:is|are) less likely than )(?P<x>[^<>=]+)"),
    ("value", r"(?:the )?(?P<x>half[-_ ]?life)(?: ?[=:] ?| is | )(?P<y>.*?)(?: throws?| rolls?)?"),
    ("value", r"(?P<x>[^<>=]*)=(?P<y>.*)"),
)
_OTHER_NAMES = {"double": DOUBLES, "evens": "even", "odds": "odd"}


@dataclass(frozen=True)
class Claim:
    kind: Kind
    outcome: str | None = None  # an outcome's key, a group's name or an event's
    value: Fraction | None = None
    rival: str | None = None  # what `outcome` is said to be more likely than

    def __str__(self) -> str:
        if self.value and self.outcome == HALF_LIFE and Fraction(decimal := f"{float(self.value):.12g}") == self.value:
            return f"{HALF_LIFE}={decimal}"
        if self.kind == "value":
            return f"{self.outcome}={self.value}"
        if self.kind == "more-likely":
            return f"{self.outcome}>{self.rival}"
        return "fair" if self.kind == "fair" else f"most-likely:{self.outcome}"


def parse_claim(text: str, dice: Dice, lab: Lab | None = None) -> Claim:
    """`str()` of the result is the one way of writing this claim."""
    try:
        kind, first, second = _parts(text)
        if kind == "fair":
            return Claim(kind)
        if dice.shape == "decay":
            return _decay_claim(kind, first, second)
        outcome = _outcome(first, dice, lab)
        if kind == "more-likely":
            rival = _outcome(second, dice, lab)
            if set(totals_in(outcome, dice, lab)) & set(totals_in(rival, dice, lab)):
                raise ValueError("one roll can give both, so compare two that cannot happen together")
            return Claim(kind, outcome, rival=rival)
        return Claim(kind, outcome, _chance(second) if kind == "value" else None)
    except ValueError as reason:
        raise UsageError(f'Cannot test "{text[:60]}": {reason}. {_valid_claims(dice, lab)}') from None


def claim_at_part(text: str, dice: Dice, lab: Lab | None) -> Claim | None:
    """Like `parse_claim`, but None for a claim that suits only another of the lab's parts."""
    try:
        return parse_claim(text, dice, lab)
    except UsageError:
        for other in lab.all_dice if lab and lab.parts else ():
            with suppress(UsageError):
                parse_claim(text, other, lab)
                return None
        raise


def parse_for_lab(text: str, lab: Lab) -> Claim:
    """The claim at the first of the lab's parts that it suits."""
    return next(claim for dice in lab.all_dice if (claim := claim_at_part(text, dice, lab)))


def check_form(text: str) -> None:
    """Refuses what is no hypothesis for any dice or game, so that it can be done before any rolls are read."""
    try:
        _parts(text)
    except ValueError as reason:
        where = "a total of the dice, or one of a game's groups, such as win, lose or point"
        raise UsageError(f'Cannot test "{text[:60]}": {reason}. {_FORMS} {where}.') from None


def _parts(text: str) -> tuple[Kind, str, str]:
    words = " ".join(text.translate(PLAIN_KEYS).casefold().split()).rstrip(".!")
    words = re.sub(r"^i (think|predict) (that )?", "", words)
    for kind, spelling in _SPELLINGS if len(words) <= LONGEST_CLAIM else ():
        if found := re.fullmatch(spelling, words):
            return kind, found.groupdict().get("x", "").strip(), found.groupdict().get("y", "").strip()
    raise ValueError("that is not a hypothesis")


def _decay_claim(kind: Kind, name: str, value: str) -> Claim:
    if kind == "value" and name == REMOVED:
        return Claim(kind, REMOVED, _chance(value))
    if kind != "value" or re.sub("[-_ ]", "", name) != "halflife":
        raise ValueError("the numbers left are not independent trials")
    throws, (shortest, longest) = exact_number(value.replace(",", ".")), HALF_LIVES
    if throws is None or not shortest <= throws <= longest:
        raise ValueError(f"a half-life is a number of throws from {float(shortest)} to {longest:,}")
    return Claim(kind, HALF_LIFE, throws)


def _outcome(name: str, dice: Dice, lab: Lab | None) -> str:
    groups = lab.groups if lab else ()
    bare = re.sub(r"^p ?\( ?(.*?) ?\)$|^(?:an?|the) ", r"\1", name)  # P(7), a point
    for spelt in (name, bare):
        named = [group for group in groups if spelt == group.name.casefold()]
        labelled = [group for group in groups if spelt == group.label.casefold() and exact_number(spelt) is None]
        if len(named or labelled) == 1:
            return (named or labelled)[0].name
    if (total := dice.total_named(bare)) is not None:
        if dice.shape == "wait" and total > LONGEST_CLAIMED_WAIT:
            raise ValueError(f"the longest wait that can be tested is {LONGEST_CLAIMED_WAIT:,}")
        return dice.key(total)
    if (event := _OTHER_NAMES.get(bare, bare)) in EVENTS:
        if event != DOUBLES and not has_parity(dice):
            raise ValueError(f"{dice} has no odd and even outcomes to test")
        if event == DOUBLES and (dice.count != 2 or dice.names or dice.thrown[0].names):
            raise ValueError(f"doubles need two dice, and these are {dice}")
        if not 0 < event_ways(event, dice) < dice.distribution.denominator:
            raise ValueError(f"with {dice}, chance plays no part in that")
        return event
    if exact_number(bare) is None:
        raise ValueError(f'there is no outcome or group called "{name[:60]}"')
    raise ValueError(f"{bare} is not a possible {dice.typed_word} of {dice}")


def _chance(text: str) -> Fraction:
    number = exact_number(text.removesuffix("%").replace(",", ".").replace(" in ", "/"))
    if number is not None and text.endswith("%"):
        number /= 100
    if number is None or not 0 < number < 1:
        raise ValueError("a chance must be above 0 and below 1, such as 2/9, 0.25 or 25%")
    return number


def _valid_claims(dice: Dice, lab: Lab | None) -> str:
    if dice.shape == "decay":
        return f"The valid hypotheses are fair, {HALF_LIFE}=3 (in throws) and {REMOVED}=1/6 (one die's chance)."
    totals = f"an outcome of {dice} ({dice.possible})"
    if lab and lab.groups:
        return f"{_FORMS} {totals} or a group ({', '.join(group.name for group in lab.groups)})."
    return f"{_FORMS} or {totals}. Groups such as win, lose and point need a lab that has them, such as --lab craps."
