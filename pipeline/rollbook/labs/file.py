"""Read a lab file. It is data alone: nothing in it is run, or filled in as a template."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rollbook.dice import Dice
from rollbook.errors import DataError, Problem, UsageError
from rollbook.labs.amounts import exact_number
from rollbook.labs.events import has_parity, parity_groups
from rollbook.labs.games.chicago import Chicago
from rollbook.labs.games.craps import Craps
from rollbook.labs.games.one_roll import OneRollGame
from rollbook.labs.hypotheses import parse_claim
from rollbook.labs.lab import USUAL_TRIALS, Group, Lab, Part, usual_question
from rollbook.rolls import MOST_ROLLS
from rollbook.words import capital, describe_values, joined

LONGEST_FILE = 100_000  # characters
LONGEST_NAME = 80
LONGEST_SENTENCE = 300
LONGEST_DESCRIPTION = 2000
MOST_INSTRUCTIONS = 12
MOST_PARTS = 6
THE_REST = "rest"

TEXTS = {
    "question": LONGEST_SENTENCE,
    "description": LONGEST_DESCRIPTION,
    "ages": LONGEST_NAME,
    "equipment": LONGEST_SENTENCE,
}
LAB_KEYS = ("name", "trial", "trials", *TEXTS, "instructions", "hypothesis", "events", "rules")
EVENT_KEYS = ("outcomes", "payout", "label")
OLDER_KEYS = {"trial": "dice", "events": "groups", "outcomes": "totals"}
RULES: dict[str, type[Lab]] = {"craps": Craps, "chicago": Chicago}  # games of several rolls of 2d6

_EVENT_NAME = re.compile(r"[\w-]+( [\w-]+)*")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_RANGE = re.compile(r"(?P<low>\S+) (?:or more|to (?P<top>\S+))|(?P<high>\S+) or (?:less|fewer)")


def parse_lab(text: str, file: str | None = None) -> Lab:
    """Raises one DataError that names every mistake by its key."""
    if len(text) > LONGEST_FILE:
        what = f"A lab file can hold at most {LONGEST_FILE:,} characters."
        raise DataError([Problem(what, "Check that this is the right file.", file)])
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        mend = 'Each line is a [heading] or key = value, with text in quotes: trial = "2d6".'
        if re.search(r"[=\[,]\s*[“”‘’„]", text):
            mend = 'Change the curly quotes round each text to straight ones, as in trial = "2d6".'
        raise DataError([Problem(f"This is not a TOML lab file: {error}.", mend, file)]) from None
    reader = _Reader(file)
    lab = reader.lab(table)
    if reader.problems or lab is None:
        raise DataError(reader.problems)
    return replace(lab, text=text)


def _key(table: Mapping[str, Any], name: str) -> str:
    """As this file spells it."""
    return OLDER_KEYS[name] if name not in table and OLDER_KEYS[name] in table else name


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


@dataclass
class _Reader:
    """Checks each value, and collects the mistakes in place of stopping at the first."""

    file: str | None
    problems: list[Problem] = field(default_factory=list)
    taken: dict[int, str] = field(default_factory=dict)  # total -> its event

    def lab(self, table: Mapping[str, Any]) -> Lab | None:
        self.refuse_unknown(table, LAB_KEYS, "")
        name = self.words(table.get("name"), "name", LONGEST_NAME)
        given: dict[str, Any] = {
            key: self.words(table[key], key, most) for key, most in TEXTS.items() if table.get(key)
        }
        given |= {"instructions": self.instructions(table.get("instructions", [])), "trials": self.trials(table)}
        all_dice = self.all_dice(table)
        kind = self.rules(table, all_dice)
        if (key := _key(table, "events")) in table:
            given["groups"] = groups = self.events(key, table[key], all_dice)
            kind = OneRollGame if any(group.payout is not None for group in groups) else kind
        if self.problems:
            return None
        given.setdefault("question", "" if kind is not Lab else usual_question(all_dice[0]))
        lab = kind(name=name, title=name, dice=all_dice[0], **given)
        parts = self.parts(lab, all_dice, table.get("hypothesis", "fair"))
        return replace(lab, default_claim=parts[0].claim, parts=parts if len(parts) > 1 else ()) if parts else None

    def refuse(self, key: str, what: str, mend: str) -> None:
        self.problems.append(Problem(what, mend, self.file, place=f"key {key[: 2 * LONGEST_NAME]}"))

    def refuse_unknown(self, table: Mapping[str, Any], known: tuple[str, ...], prefix: str) -> None:
        for key in table.keys() - {_key(table, name) if name in OLDER_KEYS else name for name in known}:
            self.refuse(prefix + key, "A lab has no such key.", f"The keys here are {', '.join(known)}.")

    def words(self, value: object, key: str, longest: int) -> str:
        words = " ".join(value.split()) if isinstance(value, str) else ""
        if not 0 < len(words) <= longest or _CONTROL.search(words):
            what = "This key is missing." if value is None else "This is not usable text."
            self.refuse(key, what, f"Give up to {longest:,} characters, in quotes.")
        return words

    def instructions(self, value: object) -> tuple[str, ...]:
        if len(steps := _as_list(value)) > MOST_INSTRUCTIONS:
            self.refuse("instructions", "There are too many steps.", f"Give at most {MOST_INSTRUCTIONS}.")
        return tuple(self.words(step, "instructions", LONGEST_SENTENCE) for step in steps[:MOST_INSTRUCTIONS])

    def trials(self, table: Mapping[str, Any]) -> object:
        trials = table.get("trials", USUAL_TRIALS)
        if type(trials) is not int or not 1 <= trials <= MOST_ROLLS:
            mend = f"Give a whole number from 1 to {MOST_ROLLS:,}{', with no quotes' * isinstance(trials, str)}."
            self.refuse("trials", "This is not a number of trials.", mend)
        return trials

    def all_dice(self, table: Mapping[str, Any]) -> list[Dice]:
        key = _key(table, "trial")
        written = _as_list(table.get(key))
        if not 1 <= len(written) <= MOST_PARTS or not all(isinstance(each, str) for each in written):
            mend = f'Write, for example, trial = "2d6", or a list of up to {MOST_PARTS} trials to compare.'
            self.refuse(key, "The lab does not name its dice.", mend)
            return []
        try:
            all_dice = [Dice.parse(each) for each in written]
        except UsageError as error:
            self.refuse(key, str(error), "Correct the dice.")
            return []
        if len(set(all_dice)) < len(all_dice):
            self.refuse(key, "A trial is listed twice.", "List each once.")
        elif len(all_dice) > 1 and any(dice.shape == "decay" for dice in all_dice):
            self.refuse(key, "A decay cannot be one of several trials.", "Give it a lab of its own.")
        return all_dice

    def rules(self, table: Mapping[str, Any], all_dice: list[Dice]) -> type[Lab]:
        kind = RULES.get(str(table.get("rules")).lower())
        if "rules" in table and not (kind and all_dice == [Dice.parse("2d6")] and _key(table, "events") not in table):
            mend = f'Give {joined(RULES, "or")}, with trial = "2d6" and no events; or leave this key out.'
            self.refuse("rules", "These rules cannot be used here.", mend)
        return kind or Lab

    def parts(self, lab: Lab, all_dice: list[Dice], value: object) -> tuple[Part, ...]:
        claims = value if isinstance(value, list) else [value] * len(all_dice)
        if len(claims) != len(all_dice):
            self.refuse("hypothesis", "The list does not match the trials.", "Give one hypothesis, or one for each.")
            return ()
        try:
            return tuple(
                Part(dice, str(parse_claim(str(claim), dice, lab)))
                for dice, claim in zip(all_dice, claims, strict=True)
            )
        except UsageError as error:
            self.refuse("hypothesis", str(error), "Correct it, or leave it out.")
            return ()

    def events(self, key: str, tables: object, all_dice: list[Dice]) -> tuple[Group, ...]:
        if not isinstance(tables, dict) or len(tables) < 2:
            mend = f"Give each a heading such as [{key}.win], with its outcomes and any payout below."
            self.refuse(key, "A lab with events needs at least two.", mend)
            return ()
        if len(all_dice) > 1 or any(dice.shape in ("wait", "decay") for dice in all_dice):
            mend = "Leave them out. For a bet on a wait, write the trial as until:d6=6in4."
            self.refuse(key, "A wait, a decay or a list of trials cannot have events.", mend)
            return ()
        before, dice = len(self.problems), next(iter(all_dice), None)
        is_paid = any(isinstance(table, dict) and "payout" in table for table in tables.values())
        groups: dict[str, Group] = {}
        # The event that takes the rest is read last, wherever it stands.
        for name in sorted(tables, key=lambda name: _takes_the_rest(tables[name])):
            if name.casefold() in groups:
                self.refuse(f"{key}.{name}", "Another event has this name.", "Rename one of them.")
            groups[name.casefold()] = self.event(f"{key}.{name}", name, tables[name], dice, is_paid)
        if dice and len(self.problems) == before and (left := self.left_over(dice)):
            named = describe_values(left) if dice.is_whole else joined(map(dice.key, left))
            mend = f'Put every outcome in an event; outcomes = "{THE_REST}" takes all that are left.'
            self.refuse(key, f"No event has {named}.", mend)
        return tuple(groups[name.casefold()] for name in tables)

    def event(self, key: str, name: str, table: object, dice: Dice | None, is_paid: bool) -> Group:
        # A name starts with a letter, so that a hypothesis cannot mistake it for a total.
        if not (name[:1].isalpha() and _EVENT_NAME.fullmatch(name)) or len(name) > LONGEST_NAME:
            self.refuse(key, "An event cannot have this name.", "Start with a letter; then use letters, digits or -.")
        if not isinstance(table, dict):
            self.refuse(key, "This is not an event.", f"Write [{key}] on a line, with its outcomes below it.")
            return Group(name, name, ())
        self.refuse_unknown(table, EVENT_KEYS, f"{key}.")
        label = capital(name).replace("_", " ")
        if "label" in table:
            label = self.words(table["label"], f"{key}.label", LONGEST_NAME)
        payout = exact_number(table.get("payout"))
        if payout is None and is_paid:
            mend = 'Give what the player gains, up to a billion: 2, 0.5 or "7/2", or -1 for a loss.'
            self.refuse(f"{key}.payout", "The payout is missing, or is not a number.", mend)
        totals = self.totals(f"{key}.{_key(table, 'outcomes')}", name, table, dice) if dice else ()
        if dice and any(own == name.casefold() and (total,) != totals for total, (own, _) in dice.names.items()):
            self.refuse(key, "One of the trial's outcomes has this name.", "Rename the event.")
        return Group(name, label, totals, payout)

    def totals(self, key: str, name: str, table: Mapping[str, Any], dice: Dice) -> tuple[int, ...]:
        totals = self.left_over(dice) if _takes_the_rest(table) else []
        for written in () if _takes_the_rest(table) else _as_list(table.get(_key(table, "outcomes"), [])):
            if not (found := _totals_named(written, dice)):
                self.refuse(
                    key, f"{written!s:.60} is not a possible {dice.typed_word} of {dice}.", f"It gives {dice.possible}."
                )
                return ()
            totals += found
            if len(totals) > len(dice.distribution.totals):
                break  # one is there twice
        if not totals:
            mend = f'List them, as in [7, 11], or write "5 or more", or "{THE_REST}" for those that no other event has.'
            self.refuse(key, "This event has no outcomes.", mend)
        for total in totals:
            if total in self.taken:
                self.refuse(key, f"{dice.key(total)} is already in the event {self.taken[total]}.", "List each once.")
                break
            self.taken[total] = name
        return tuple(totals)

    def left_over(self, dice: Dice) -> list[int]:
        return [total for total in dice.distribution.totals if total not in self.taken]


def _takes_the_rest(table: object) -> bool:
    return isinstance(table, dict) and str(table.get(_key(table, "outcomes"))).strip().lower() == THE_REST


def _totals_named(written: object, dice: Dice) -> list[int]:
    """One outcome, or `even`, `odd`, `5 or more`, `3 or less`, `2 to 4`."""
    text = " ".join(str(written).lower().split())
    if (total := dice.total_named(text)) is not None:
        return [total]
    if has_parity(dice) and text in ("even", "odd"):
        return list(parity_groups(dice)[text == "odd"].totals)
    if dice.names or not (span := _RANGE.fullmatch(text)):
        return []
    lowest, highest = dice.limits
    low, high = exact_number(span["low"] or lowest), exact_number(span["top"] or span["high"] or highest)
    if low is None or high is None:
        return []
    low, high = low * (dice.divisor if span["low"] else 1), high * (dice.divisor if span["top"] or span["high"] else 1)
    return [total for total in dice.distribution.totals if low <= total <= high]
