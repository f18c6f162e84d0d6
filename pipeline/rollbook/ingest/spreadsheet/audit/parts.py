"""Which of a lab's trials each list holds. Its numbers or its words prove that, or the user is asked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.ingest.spreadsheet.audit.common_dice import gives_each
from rollbook.ingest.spreadsheet.audit.draft import Draft, Hints, Way
from rollbook.ingest.spreadsheet.cells import Series, share
from rollbook.ingest.spreadsheet.cells.headings import are_people, counts_something, other_experiment, suggests_no_rolls
from rollbook.ingest.spreadsheet.cells.outcomes import as_sides, as_totals, names_of
from rollbook.ingest.spreadsheet.cells.words import DIE, NUMBER_NAMES, THEORY, TOTAL, Words, tokens

MEAN = Words("mean means average averages avg mittelwert moyenne media promedio")
_NUMBERS = {name: str(number) for number, name in enumerate(NUMBER_NAMES, 1)} | {"single": "1 die", "double": "2 dice"}
_DICE = re.compile(r"\b([0-9]+) (?:dice|die|d [0-9]+|coins?|wurfel|des?|dados?)\b")
_SIZE = re.compile(
    r"\b(?:n|size|dice|in|(?:mean|means|average|avg|sum|total|samples?) of) ([0-9]+)\b|\b([0-9]+) (?:rolls?|throws?)\b"
)
_OUTCOMES = Words("winner winners winning won wins wait waits waiting until needed took taken tries")
_TRIALS = re.compile(r"(?i)\b(number|no\.?|#) of\b|\b(rolls|throws) (to|before|for)\b|\bhow many\b|^races?\b")
_ROLLS = Words("rolls throws tosses spins turns")
_SLIPS = 0.15  # of a list may be bad cells, and it still fits
_BEYOND_LUCK = 12  # means in a row that all fit a smaller sample


def parts_named(text: str, trials: Sequence[Dice]) -> list[Dice]:
    """The trials that `n = 5`, `Two dice`, `A six in 4` or `A v B` could stand for, if not all of them."""
    if len(trials) < 2:
        return []
    said = " ".join(_NUMBERS.get(word, word) for word in tokens(text))
    counts, sizes = set(map(int, _DICE.findall(said))), {int(a or b) for a, b in _SIZE.findall(said)}
    letters = set(re.sub(r"\b(\w)vs?(\w)\b", r"\1 \2", said).split()) | set(said if len(said) == 2 else "")

    def is_named(dice: Dice) -> bool:
        if dice.names and dice.count:
            return set(names_of(dice)) - {"tie"} <= letters
        return (dice.step or dice).count in counts or getattr(dice, "within", dice.count) in sizes

    found = [dice for dice in trials if is_named(dice) or text.casefold() in (str(dice), dice.title.casefold())]
    return found if len(found) < len(trials) else []


def names_the_outcome(heading: str, trials: Sequence[Dice]) -> bool:
    """`Difference` or `Number of sixes`, which head no rolls but in their own lab."""
    return any(
        bool(re.search(rf"\b{re.escape(dice.word)}s?\b", heading.casefold()))
        or (other_experiment(heading) or "") == other_experiment(dice.words)
        or (dice.word.startswith("number") and _is_counted(heading, dice))
        or (counts_something(heading) and bool(dice.open_total) and _ROLLS(heading))
        for dice in trials
    ) and not (THEORY(heading) or "tails" in tokens(heading))


def _is_counted(heading: str, dice: Dice) -> bool:
    """`Sixes`, `6s` or `Matches`, where the outcome is the number of 6s."""
    said = "".join(_NUMBERS.get(re.sub("(?<=x)es$|s$", "", word), word) for word in tokens(heading)[-2:])
    return bool(re.search(f"(?:{tokens(dice.word)[2]}s?|matches)$", said)) and heading.casefold().endswith("s")


def suggests_no_trials(heading: str, trials: Sequence[Dice]) -> bool:
    return suggests_no_rolls(heading) and not (names_the_outcome(heading, trials) or parts_named(heading, trials))


def are_students(headings: Sequence[str], trials: Sequence[Dice]) -> bool:
    return are_people(headings) and not any(
        parts_named(text, trials) or names_the_outcome(text, trials) for text in headings
    )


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
        chosen = ways[0]
        settled.append(
            replace(draft, ways=ways)
            if len(ways) > 1
            else replace(draft, totals=chosen.totals, faces=chosen.faces, stated_dice=chosen.dice, ways=(), rule="")
        )
    return settled


def _words_of(draft: Draft) -> tuple[str, ...]:
    """Nearest first. A student's name says nothing of the trial."""
    return tuple(text for text in (*draft.headings, *draft.titles, draft.grid.sheet) if text and text != draft.student)


def _ways(draft: Draft, hints: Hints, told: bool) -> tuple[Way, ...]:
    trials, stated = hints.trials, draft.stated_dice
    if stated and not told and (stated in trials or draft.is_own_log or (hints.lab and _is_variant(stated, hints))):
        trials = (stated,)
    if len(trials) > 1:
        named = (found for text in (draft.label, *_words_of(draft)) if (found := parts_named(text, trials)))
        trials = tuple(next(named, trials))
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
    answer = str(hints.trials.index(dice) + 1) if dice in hints.trials else ""
    faces = tuple(as_sides(face, dice.thrown[0]) if dice.thrown else face for face in _in_order(draft, dice))
    about = " ".join(draft.titles[:24]) if faces and not draft.is_own_log else heading
    for summed in [False] if dice.divisor == 1 else [False, True] if faces else _may_be_summed(about):
        totals = draft.totals and as_totals(draft.totals, dice, heading, summed=summed)
        yield Way(answer, dice.title, dice, totals, faces)


def _may_be_summed(heading: str) -> list[bool]:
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
    return [outcomes] if len(results) < 8 and dice.open_total else [outcomes, rolls]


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
