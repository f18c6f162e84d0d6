"""Which of a lab's trials each list holds. Its numbers or its words prove that, or the user is asked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from rollbook.dice import Dice
from rollbook.dice.repeats import Race
from rollbook.errors import UsageError
from rollbook.ingest.spreadsheet.audit.common_dice import gives_each
from rollbook.ingest.spreadsheet.audit.draft import Draft, Hints, Way
from rollbook.ingest.spreadsheet.cells import Series, share
from rollbook.ingest.spreadsheet.cells.headings import are_people, counts_something, other_experiment, suggests_no_rolls
from rollbook.ingest.spreadsheet.cells.outcomes import as_sides, as_totals, name_in, names_of
from rollbook.ingest.spreadsheet.cells.words import DIE, THEORY, TOTAL, Words, tokens
from rollbook.words import NUMBER_NAMES

MEAN = Words("mean means average averages avg mittelwert moyenne media promedio")
_NUMBERS = {name: str(number) for number, name in enumerate(NUMBER_NAMES, 1)} | {"single": "1 die", "double": "2 dice"}
_DICE = re.compile(r"\b([0-9]+) (?:dice|die|d [0-9]+|coins?|wurfel|des?|dados?)\b")
_SIZE = re.compile(
    r"\b(?:n|size|dice|in|(?:mean|means|average|avg|sum|total|samples?) of) ([0-9]+)\b|\b([0-9]+) (?:rolls?|throws?)\b"
)
_OUTCOMES = Words("winner winners winning won wins wait waits waiting until needed took taken tries")
_TRIALS = re.compile(r"(?i)\b(number|no\.?|#) of\b|\b(rolls|throws) (to|before|for)\b|\bhow many\b|^races?$")
_ONE_RACE = re.compile(r"(?i)\brace ?#?[0-9]")
_MOVES = Words("moves moved steps spaces squares position distance")
_OTHER_SIZE = re.compile(r"\b([0-9]{1,2}) (?:dice|d 6)\b|\b(?:(?:means?|averages?|size) of|size|dice) ([0-9]{1,2})\b")
_COINS = re.compile(r"(?i)\bheads? \(?(?:out of|in) ([0-9]{1,3})\b|\b([2-9]|[1-9][0-9]) coins\b")
_BARE_SIZE = re.compile(r"n ([0-9]{1,2})")
_WINS = Words("win wins won winner winners races")
_FACE = Words("face faces")
_ROLLS = Words("rolls throws tosses spins turns")
_SLIPS = 0.15  # of a list may be bad cells, and it still fits
_NO_LONG_WAIT = 50  # so many waits are never all within the die's faces
_BEYOND_LUCK = 12  # means in a row that all fit a smaller sample


def parts_named(text: str, trials: Sequence[Dice]) -> list[Dice]:
    """The trials that `n = 5`, `Two dice`, `A six in 4` or `A v B` could stand for, if not all of them."""
    if len(trials) < 2:
        return []
    said = _in_digits(text)
    counts, sizes = set(map(int, _DICE.findall(said))), {int(a or b) for a, b in _SIZE.findall(said)}
    letters = set(re.sub(r"\b(\w)vs?(\w)\b", r"\1 \2", said).split()) | set(said if len(said) == 2 else "")

    def is_named(dice: Dice) -> bool:
        if dice.names and dice.count:
            return set(names_of(dice)) - {"tie"} <= letters
        return (dice.step or dice).count in counts or getattr(dice, "within", dice.count) in sizes

    found = [dice for dice in trials if is_named(dice) or text.casefold() in (str(dice), dice.title.casefold())]
    return found if len(found) < len(trials) else []


def _in_digits(text: str) -> str:
    said = " ".join(_NUMBERS.get(word, word) for word in tokens(text))
    return re.sub(r"\btwenty(?: ([1-9])\b)?", lambda found: f"2{found[1] or 0}", said)


def other_sizes(text: str, trials: Sequence[Dice]) -> list[Dice]:
    """What `Mean of 4 dice` stands for in a lab of other samples. `n = 4` may also count the trials of any of them."""
    bare = _BARE_SIZE.fullmatch(_in_digits(text))
    found = None if parts_named(text, trials) else bare or _OTHER_SIZE.search(_in_digits(text))
    sample = sample_of(int(found[found.lastindex or 1]), trials) if found else None
    return [sample, *(trials if bare else ())] if sample else []


def sample_of(size: int, trials: Sequence[Dice]) -> Dice | None:
    """The mean of so many dice, in a lab that compares sample sizes."""
    if len(trials) < 2 or trials[0].word != "mean":
        return None
    return _parsed(f"mean:{trials[0].thrown[0].several(size)}")


def _other_coins(draft: Draft, dice: Dice) -> Dice | None:
    """`Heads out of 5`, or a title such as `Tossing 5 coins`."""
    if draft.faces or side_counted("H", dice) is None:
        return None
    found = next(filter(None, map(_COINS.search, (*draft.headings[:1], *draft.titles))), None)
    return _parsed(dice.thrown[0].several(int(found[1] or found[2]))) if found else None


def _parsed(notation: str) -> Dice | None:
    try:
        return Dice.parse(notation)
    except UsageError:
        return None


def side_counted(heading: str, dice: Dice) -> int | None:
    """0 for `Heads` or `H` over a count of coins, and 1 for `Tails` or `T`."""
    sides = [] if dice.names else list(names_of(dice))
    said = {name_in(word, sides) for word in tokens(heading) if len(word) > 1 or len(tokens(heading)) == 1} - {None}
    return sides.index(said.pop() or "") if len(sides) == 2 and len(said) == 1 else None


def names_the_outcome(heading: str, trials: Sequence[Dice]) -> bool:
    """`Difference` or `Number of sixes`, which head no rolls but in their own lab."""
    return any(
        bool(re.search(rf"\b{re.escape(dice.word)}s?\b", heading.casefold()))
        or (other_experiment(heading) or "") == other_experiment(dice.words)
        or side_counted(heading, dice) == 0
        or (dice.word.startswith("number") and _is_counted(heading, dice))
        or (counts_something(heading) and bool(dice.open_total) and _ROLLS(heading))
        for dice in trials
    ) and not (THEORY(heading) or "tails" in tokens(heading))


def _is_counted(heading: str, dice: Dice) -> bool:
    """`Sixes`, `6s` or `Matches`, where the outcome is the number of 6s."""
    said = "".join(_NUMBERS.get(re.sub("(?<=x)es$|s$", "", word), word) for word in tokens(heading)[-2:])
    counted = tokens(dice.word)[2]
    named = f"(?:{counted}s?|matches)$" if counted.isdecimal() else f"{counted}s?$"
    return bool(re.search(named, said)) and heading.casefold().endswith("s")


def suggests_no_trials(heading: str, trials: Sequence[Dice]) -> bool:
    return suggests_no_rolls(heading) and not heads_trials(heading, trials)


def heads_trials(heading: str, trials: Sequence[Dice]) -> bool:
    return (
        names_the_outcome(heading, trials)
        or bool(parts_named(heading, trials) or other_sizes(heading, trials))
        or any(side_counted(heading, dice) for dice in trials)
    )


def are_students(headings: Sequence[str], trials: Sequence[Dice]) -> bool:
    return are_people(headings) and not any(heads_trials(text, trials) for text in headings)


def with_trials(drafts: list[Draft], hints: Hints, answers: str | None, *, told: bool) -> list[Draft]:
    """Each draft with its dice stated and its cells as totals, or else with the `ways` to choose from.

    Lists that are headed alike share an answer. `told` is whether a flag gave the dice.
    """
    left = [answer.strip().casefold() for answer in answers.split(",")] if answers else []
    given: dict[object, str] = {}
    settled = []
    for draft in drafts:
        ways = draft.ways or _ways(draft, hints, told)
        if len(ways) > 1:
            key = (_words_of(draft), draft.label.removeprefix(draft.student or ""))
            if key not in given and left:
                given[key] = left.pop(0)
            if key in given and not (ways := tuple(way for way in ways if way.answer == given[key])):
                raise UsageError(
                    f'{draft.range} cannot be read as "{given[key][:40]}". Leave out --read-as to be asked.'
                )
        settled.append(replace(draft, ways=ways) if len(ways) > 1 else _read_as(draft, ways[0]))
    return settled


def _read_as(draft: Draft, way: Way) -> Draft:
    counts = way.counts or draft.counts
    return replace(draft, totals=way.totals, faces=way.faces, counts=counts, stated_dice=way.dice, ways=(), rule="")


def _words_of(draft: Draft) -> tuple[str, ...]:
    """Nearest first. A student's name says nothing of the trial."""
    return tuple(text for text in (*draft.headings, *draft.titles, draft.grid.sheet) if text and text != draft.student)


def _ways(draft: Draft, hints: Hints, told: bool) -> tuple[Way, ...]:
    trials, stated = hints.trials, draft.stated_dice or _other_coins(draft, hints.trials[0])
    if stated and not told and (stated in trials or draft.is_own_log or (hints.lab and _is_variant(stated, hints))):
        trials = (stated,)
    if len(draft.faces) > 1 and (sample := sample_of(len(draft.faces), trials)):
        trials = (sample,)
    if len(trials) > 1:
        named = (found for text in (draft.label, *_words_of(draft)) if (found := parts_named(text, trials)))
        sized = (found for text in (draft.label, *draft.headings) if (found := other_sizes(text, trials)))
        trials = tuple(next(chain(sized, named), trials))
    ways = [way for dice in trials for way in _ways_for(draft, dice, hints)]
    fits = [_fit(draft, way) for way in ways]
    ways = [way for way, fit in zip(ways, fits, strict=True) if fit >= max(fits) - _slack(draft)]
    return tuple(_finest(draft, list({way.answer: way for way in reversed(ways)}.values())[::-1]))


def _is_variant(dice: Dice, hints: Hints) -> bool:
    return bool(hints.lab and (part := hints.lab.on(dice)) and part.dice == dice)


def _slack(draft: Draft) -> float:
    return 0 if draft.counts is not None else _SLIPS / 3


def _ways_for(draft: Draft, dice: Dice, hints: Hints) -> Iterator[Way]:
    heading = " ".join([draft.label, *draft.headings])
    if dice.step and not dice.names and draft.counts is None and not draft.is_own_log:
        yield from _outcomes_or_rolls(draft, dice, dice.step)
        return
    if isinstance(dice, Race) and draft.counts is not None and not dice.names:
        yield from _wins_or_moves(draft, draft.counts, dice)
        return
    answer = str(hints.trials.index(dice) + 1 if dice in hints.trials else dice)
    faces = tuple(as_sides(face, dice.thrown[0]) if dice.thrown else face for face in _in_order(draft, dice))
    about = " ".join(draft.titles[:24]) if faces and not draft.is_own_log else heading
    for summed in [False] if dice.divisor == 1 else [False, True] if faces else _may_be_summed(about, draft):
        totals = draft.totals and as_totals(draft.totals, dice, heading, summed=summed)
        if totals and not faces and side_counted("".join(draft.headings[:1]), dice):  # tails, so the rest are heads
            totals = Series(
                totals.cells, np.where(np.isfinite(totals.values), dice.count - totals.values, totals.values)
            )
        yield Way(answer, dice.title, dice, totals, faces)


def _may_be_summed(heading: str, draft: Draft) -> list[bool]:
    if share(draft.results[np.isfinite(draft.results)] % 1 > 0) > _SLIPS:
        return [False]
    return [False, True] if MEAN(heading) == TOTAL(heading) else [TOTAL(heading)]


def _in_order(draft: Draft, dice: Dice) -> tuple[Series, ...]:
    """A duel's columns may be in either order."""
    keys = [set(tokens(heading)) for heading in draft.headings]
    players = list(names_of(dice))
    swapped = len(keys) == dice.count == 2 <= len(players) and players[0] in keys[1] and players[1] in keys[0]
    return draft.faces[::-1] if swapped else draft.faces


def _outcomes_or_rolls(draft: Draft, dice: Dice, step: Dice) -> list[Way]:
    """Winners or waits, or the single rolls that give them."""
    outcomes = Way("outcomes", f"Each is {dice.scoring}", dice, draft.totals, draft.faces)
    rolls = Way("rolls", f"Each is one {step.trial} of {step}", step, draft.totals, draft.faces)
    results = draft.results[np.isfinite(draft.results)]
    if draft.faces:
        return [rolls]
    possible = gives_each(results, step)
    if share(possible) < 1 - _SLIPS / 3 or not len(dice.outcomes_in(results[possible].astype(np.int32))[0]):
        return [outcomes]
    if any(_OUTCOMES(text) or _TRIALS.search(text) for text in draft.headings) or _TRIALS.search(draft.numbered_as):
        return [outcomes]
    if any((TOTAL | DIE)(text) for text in draft.headings) and step.count > 1:
        return [rolls]
    if dice.open_total and (len(results) >= _NO_LONG_WAIT or any(map(_FACE, draft.headings))):
        return [rolls]
    finished, left_over = dice.outcomes_in(results[possible].astype(np.int32))
    if len(finished) == 1 and not left_over and any(map(says_moves, draft.headings)):
        return [rolls]
    return [outcomes] if len(results) < 8 and dice.open_total else [outcomes, rolls]


def says_moves(heading: str) -> bool:
    """Whether it heads what happened within one race."""
    return (bool(_ONE_RACE.search(heading)) or _MOVES(heading)) and not _WINS(heading)


def _wins_or_moves(draft: Draft, counts: Series, dice: Race) -> list[Way]:
    """How often each horse won, or how far each got in one race."""
    wins = Way("outcomes", "The races that each horse won", dice, draft.totals)
    home = counts.values == dice.length
    if home.sum() != 1 or np.nanmax(counts.values) > dice.length or _WINS(draft.headings[-1] if draft.headings else ""):
        return [wins]
    winner = Series(counts.cells, np.where(np.isfinite(counts.values), home, counts.values))
    moves = Way("moves", "The moves that each horse made in one race", dice, draft.totals, counts=winner)
    return [moves] if any(map(says_moves, (draft.label, *draft.headings))) else [moves, wins]


def _fit(draft: Draft, way: Way) -> float:
    """The share of entries that these dice could give."""
    if way.faces and len(way.faces) != way.dice.count:
        return 0
    filled = np.any([~np.isnan(series.values) for series in draft.series], axis=0)
    if draft.counts is not None:
        filled = np.nan_to_num(draft.counts.values) > 0
    good = np.ones(len(filled), bool)
    for face, sides in zip(way.faces, way.dice.faces, strict=False):
        good &= np.isin(face.values, sides) | np.isnan(face.values)
    if way.totals:
        good &= gives_each(way.totals.values, way.dice) | np.isnan(way.totals.values)
    if way.totals and way.faces:
        faces = np.stack([face.values for face in way.faces], axis=1)
        both = np.isfinite(faces).all(axis=1) & ~np.isnan(way.totals.values)
        good[both] &= way.dice.totals_of(faces[both].astype(np.int64)) == way.totals.values[both]
    return share(good[filled])


def _finest(draft: Draft, ways: list[Way]) -> list[Way]:
    """Means of ten dice could all be fifths, as those of five are, but not many in a row."""
    if draft.faces or draft.counts is not None or draft.size < _BEYOND_LUCK:
        return ways

    def is_coarse(way: Way) -> bool:
        totals: list[int] = way.totals.whole.astype(np.int64).tolist() if way.totals else []
        return way.dice.divisor > 1 and np.gcd.reduce([way.dice.divisor, *totals]) > 1

    return [way for way in ways if not is_coarse(way)] or ways
