"""Read dice notation. Whatever is past a limit is refused before any long sum is begun."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from rollbook.dice.decay import Decay
from rollbook.dice.die import COIN, FATE_FACES, HEADS, Die
from rollbook.dice.repeats import Bet, Race, Wait
from rollbook.dice.rules import Duel, Rule, Showing, Side, Sum, rules_written
from rollbook.dice.throw import Throw
from rollbook.dice.trial import PLAIN_KEYS, Dice
from rollbook.errors import UsageError

MOST_DICE = 100
MOST_SIDES = 1000
LARGEST_FACE = 10_000
WIDEST_RANGE = 2500  # highest total minus lowest
LONGEST_NOTATION = 10_000  # characters
MOST_SECTORS = 20
LONGEST_NAME = 24
RAREST_SUCCESS = 400  # one roll in so many
LONGEST_BET = 1000  # rolls
RAREST_LOSS = 10**6  # one bet in so many
MOST_TRACK = 250  # horses times moves
RAREST_WINNER = 10**100  # one race in so many
MOST_DECAYING = 1000

EXAMPLES = (
    "Write dice as 2d6, d20, d6+d8, 2d6+1, 4d6kh3, 4dF, 12d6ge5 or d:1,2,2,3,3,4, or another trial as diff:2d6, "
    "product:2d6, mean:5d6, 10coins, spinner:red=3,blue=2, until:d6=6 or decay:100d6."
)
_NOT_NOTATION = "that is not dice notation"

_FACES = r"-?\d{1,9}(?:,-?\d{1,9})*"
_TERM = re.compile(
    rf"(?P<count>\d{{1,9}})?(?:(?P<coin> ?coins?)|d(?:(?P<sides>\d{{1,9}}|%)|(?P<fate>f)|:(?P<listed>{_FACES})))"
    r"(?:(?P<rule>[a-z]+)(?P<limit>-?\d{1,9}))?",
    re.ASCII,
)
_PARTS = re.compile(r"(?P<terms>.*?)(?P<modifier>(?<=[\df%])[+-]\d{1,4})?", re.ASCII | re.DOTALL)
_NAME = re.compile(r"[^\W\d_][^\W_]*(?:[ -][^\W_]+)*")


@lru_cache(maxsize=256)
def parse(notation: str) -> Dice:
    try:
        if len(notation) > LONGEST_NOTATION:
            raise ValueError(f"dice notation can have at most {LONGEST_NOTATION:,} characters")
        # Spaces may stand around a sign or comma, but "2d6 1" must not become 2d61.
        text = re.sub(r" ?([+,:=/-]) ?", r"\1", " ".join(notation.translate(PLAIN_KEYS).lower().split()))
        kind, _, rest = text.partition(":")
        return _SHAPES[kind](rest) if kind in _SHAPES else _throw(text)
    except ValueError as reason:
        raise UsageError(f'Cannot use the dice "{notation[:60]}": {reason}. {EXAMPLES}') from None


def is_notation(text: str) -> bool:
    """Whether the text is meant as dice, rightly written or not, and not as a lab's name or a file's."""
    starts = "|".join([*_SHAPES, *_NAMED, *rules_written("prefix")])
    return bool(re.match(rf"\s*(\d*d(\d|[:%]|f\b|f[kge])|\d+ ?coins?\b|coin\s*$|({starts}) ?:)", text, re.I))


def _throw(text: str) -> Throw:
    kind, _, rest = text.partition(":")
    if kind in _NAMED:
        throw = Throw((_NAMED[kind](rest),))
    elif rule := rules_written("prefix").get(kind):
        thrown = _sum_of_terms(rest)
        if not thrown.is_plain_sum:
            raise ValueError(f"{kind} takes plain dice, as in {kind}:2d6 or {kind}:d6+d8")
        throw = Throw((rule(thrown.thrown),))
    else:
        throw = _sum_of_terms(text)
    for pool in throw.pools:
        pool.check()
    if throw.count > 1 and sum(pool.spread for pool in throw.pools) > WIDEST_RANGE:
        raise ValueError(f"the highest and lowest totals can be at most {WIDEST_RANGE:,} apart")
    is_compared = throw.pools[0].written != "suffix" and not isinstance(throw.pools[0], Sum)
    if is_compared and len(throw.distribution.totals) < 2:
        raise ValueError("every throw would give the same result")
    return throw


def _sum_of_terms(text: str) -> Throw:
    parts = _PARTS.fullmatch(text)
    assert parts
    pools: list[Rule] = []
    for term in re.split(r"\+|(?<=.)(?=-\d*d)", parts["terms"]):
        pool = replace(_term(term.removeprefix("-") if pools else term), negative=term.startswith("-"))
        last = pools[-1] if pools else None
        if last and type(last) is type(pool) is Sum and (last.dice[0], last.negative) == (pool.dice[0], pool.negative):
            pool = replace(pool, dice=pools.pop().dice + pool.dice)  # d6+d6 is 2d6, so that their sessions are pooled
        pools.append(pool)
        if sum(each.count for each in pools) > MOST_DICE:
            raise ValueError(f"one roll can have at most {MOST_DICE} dice")
    throw = Throw(tuple(pools), int(parts["modifier"] or 0))
    if COIN in throw.thrown and (len(pools) > 1 or throw.modifier):
        raise ValueError("coins cannot be added to anything")
    return throw


def _term(term: str) -> Rule:
    found = _TERM.fullmatch(term)
    if not found:
        raise ValueError(_NOT_NOTATION)
    die, count = _die(found), int(found["count"] or 1)
    if count < 1:
        raise ValueError("there must be at least one die")
    dice = (die,) * min(count, MOST_DICE + 1)
    if not found["rule"]:
        return Sum(dice) if die != COIN else Side(dice) if count == 1 else Showing(dice, HEADS)
    rule = rules_written("suffix").get("kh" if found["rule"] == "k" else found["rule"])
    if not rule or die == COIN:
        raise ValueError(_NOT_NOTATION)
    return rule(dice, int(found["limit"]))


def _die(found: re.Match[str]) -> Die:
    if found["coin"]:
        return COIN
    if found["sides"]:
        faces = tuple(range(1, min(int(found["sides"].replace("%", "100")), MOST_SIDES + 1) + 1))
    else:
        faces = FATE_FACES if found["fate"] else tuple(sorted(map(int, found["listed"].split(","))))
    if len(set(faces)) < 2 or len(faces) > MOST_SIDES:
        raise ValueError(f"a die needs at least 2 different faces, and at most {MOST_SIDES:,} sides")
    if max(map(abs, faces)) > LARGEST_FACE:
        raise ValueError(f"a face can be at most {LARGEST_FACE:,}")
    return Die(faces)


def _pairs(entries: list[str], what: str) -> dict[str, str]:
    """`name=value` entries."""
    pairs = {name: value for name, _, value in (entry.partition("=") for entry in entries)}
    if any(len(name) > LONGEST_NAME or not (name[:1].isalpha() and _NAME.fullmatch(name)) for name in pairs):
        raise ValueError(f"a {what}'s name starts with a letter, and has at most {LONGEST_NAME} letters or digits")
    if len({name.casefold() for name in pairs}) < len(entries):
        raise ValueError(f"each {what} needs a name of its own")
    return pairs


def _spinner(text: str) -> Rule:
    sectors = _pairs(text.split(","), "sector")
    if not 2 <= len(sectors) <= MOST_SECTORS:
        raise ValueError(f"a spinner has from 2 to {MOST_SECTORS} sectors")
    sizes = [int(size or 1) if re.fullmatch("[0-9]{0,9}", size) else 0 for size in sectors.values()]
    if min(sizes) < 1 or sum(sizes) > MOST_SIDES:
        raise ValueError(f"the sectors' sizes must be whole numbers from 1, which add up to at most {MOST_SIDES:,}")
    faces = tuple(face for face, size in enumerate(sizes, 1) for _ in range(size))
    return Side((Die(faces, "spinner", tuple(sectors)),))


def _duel(text: str) -> Rule:
    players = _pairs(text.split("/"), "player")
    if len(players) != 2 or "tie" in players:
        raise ValueError("a duel has two players, each with one die, as in duel:a=2,2,4,4,9,9/b=d6")
    pools = [_term(die if "d" in die else f"d:{die}") for die in players.values()]
    if any(type(pool) is not Sum or pool.count > 1 for pool in pools):
        raise ValueError("each player in a duel has one plain die")
    return Duel(tuple(pool.dice[0] for pool in pools), players=tuple(players))


def _until(text: str) -> Dice:
    thrown, equals, wanted = text.rpartition("=")
    if re.search("[<>≤≥]", text):
        raise ValueError("a wait is for one outcome. For 5 or more on a d6, write until:d6ge5=1")
    if not equals:
        raise ValueError("say what to wait for, as in until:d6=6")
    throw = _throw(thrown)
    bet = None if throw.total_named(wanted) is not None else re.fullmatch(r"(.+?) ?in ?([0-9]{1,9})", wanted)
    target = throw.total_named(bet[1] if bet else wanted)
    if target is None:
        raise ValueError(f"{throw} gives {throw.possible}, so wait for one of those")
    chance = throw.distribution.probability(target)
    if chance < Fraction(1, RAREST_SUCCESS):
        raise ValueError(f"what is waited for must come at least once in {RAREST_SUCCESS} rolls")
    if not bet:
        return Wait(throw, target)
    if not 1 <= int(bet[2]) <= LONGEST_BET:
        raise ValueError(f"a bet can last from 1 to {LONGEST_BET:,} rolls")
    if (1 - chance) ** int(bet[2]) < Fraction(1, RAREST_LOSS):
        raise ValueError("that bet would hardly ever be lost")
    return Bet(throw, target, int(bet[2]))


def _race(text: str) -> Dice:
    found = re.fullmatch(r"(.+?) ?to ?([0-9]{1,9})", text)
    if not found:
        raise ValueError("say how long the track is, as in race:2d6to10")
    race = Race(_throw(found[1]), int(found[2]))
    if race.length < 2 or race.length * len(race.throw.distribution.totals) > MOST_TRACK:
        raise ValueError(f"a track has at least 2 moves, and the horses times the moves can be at most {MOST_TRACK}")
    steps = race.throw.distribution
    if (steps.denominator // min(steps.weights)) ** race.length > RAREST_WINNER:
        raise ValueError("the slowest horse would have too small a chance to work with")
    return race


def _decay(text: str) -> Dice:
    found = _TERM.fullmatch(text)
    if not found or found["rule"] or not 2 <= int(found["count"] or 1) <= MOST_DECAYING:
        raise ValueError(f"decay takes from 2 to {MOST_DECAYING:,} dice or coins of one kind, as in decay:100d6")
    return Decay(_die(found), int(found["count"]))


_NAMED: dict[str, Callable[[str], Rule]] = {"spinner": _spinner, "duel": _duel}
_SHAPES: dict[str, Callable[[str], Dice]] = {"until": _until, "race": _race, "decay": _decay}
