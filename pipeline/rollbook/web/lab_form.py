"""The form that builds a lab. It writes a lab file, which is then read like any other, so its text stays text."""

import json
import re
import tomllib
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from flask import request

from rollbook.classes import names
from rollbook.dice import Dice
from rollbook.errors import DataError, Problem, UsageError
from rollbook.labs.catalog import builtin_texts, lab_from_stored
from rollbook.labs.file import MOST_PARTS, OLDER_KEYS, parse_lab
from rollbook.labs.lab import USUAL_TRIALS, Lab
from rollbook.web import forms, trial_kinds, typed_events
from rollbook.words import capital, joined

WORDS = {
    "name": "The lab's name",
    "question": "Question",
    "instructions": "Instructions, one step on each line",
    "equipment": "Equipment",
    "ages": "Ages",
    "description": "Description",
    "hypothesis": "Hypothesis",
}
_A_NUMBER = re.compile(r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)(?:es|s)?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Event:
    label: str = ""
    outcomes: str = ""
    payout: str = ""


@dataclass(frozen=True)
class Filled:
    """What the form holds. A built-in lab's words are left blank, since they hold only while its numbers do."""

    parts: list[dict[str, str]]
    events: list[Event]
    words: dict[str, str]


def plain_lab(dice: str) -> Lab:
    """Where a teacher's own lab starts."""
    return parse_lab(_as_toml({"name": "Our own lab", "trial": dice}))


def filled_from(lab: Lab) -> Filled:
    table = _table(lab)
    written = _under(table, "events") or {}
    events = [
        Event(
            group.label,
            ", ".join(map(str, _listed(_under(written[group.name], "outcomes")))),
            "" if group.payout is None else str(group.payout),
        )
        for group in lab.groups
        if group.name in written
    ]
    words = {key: _as_typed(key, table.get(key, "")) if lab.text else "" for key in WORDS}
    return Filled([trial_kinds.taken_apart(dice) for dice in lab.all_dice], events, words)


def words_of(lab: Lab) -> dict[str, str]:
    """What stands in each field that is left blank."""
    table = {"question": lab.question, "hypothesis": "fair"} | _table(lab)
    return {key: _as_typed(key, table.get(key, "")) for key in WORDS}


def lab_in_form() -> Lab | None:
    """The lab that the form began with, as the teacher has changed it. None if the request has no such form."""
    if not request.form.get("base"):
        return None
    base = forms.lab_from_text(request.form["base"])
    was, now = filled_from(base), _filled_in_form()
    if not now.parts:
        return base
    all_dice = [_dice(part) for part in now.parts]
    if has_rules(base) or (tuple(all_dice), now.events) == (base.all_dice, was.events):
        if (tuple(all_dice), now.events, now.words) == (base.all_dice, was.events, was.words):
            return base
        kept = {} if base.text else _table(base)
    else:
        kept = {} if base.text else _words_that_hold(base, all_dice)
    table: dict[str, Any] = {"name": base.title} | {key: kept[key] for key in WORDS if key in kept}
    table |= {key: _as_written(key, typed) for key, typed in now.words.items() if typed}
    table.setdefault("equipment", joined(dict.fromkeys(dice.materials for dice in all_dice)))
    table["trial"] = str(all_dice[0]) if len(all_dice) == 1 else [str(dice) for dice in all_dice]
    table["trials"] = forms.number("n") or USUAL_TRIALS
    table |= {key: value for key, value in _table(base).items() if key == "rules"}
    events = _events(now.events, base, all_dice[0])
    try:
        return parse_lab(_as_toml(table, events))
    except DataError as error:
        said = "\n".join(_for_the_form(problem, events) for problem in error.problems)
        raise UsageError(said.replace(f" of {all_dice[0]}.", " of this trial.")) from None


def has_rules(lab: Lab) -> bool:
    """Whether it is a game of several rolls, whose dice and events are fixed."""
    return "rules" in _table(lab)


def file_of(lab: Lab) -> str:
    return lab.text or builtin_texts()[lab.name]


def class_lab_as_own(game: str | None, dice: str | None) -> Lab:
    """A class's lab, written out if the class has none, or gives a built-in one other dice."""
    lab = lab_from_stored(game) if game else None
    if lab and str(lab.dice) == (dice or str(lab.dice)):
        return lab
    changed = lab and dice and lab.on(Dice.parse(dice))
    if not changed:
        return plain_lab(dice or "2d6")
    return parse_lab(_as_toml({"name": changed.title, "question": changed.question, "trial": dice}))


def _filled_in_form() -> Filled:
    def rows(prefix: str, fields: list[str]) -> list[dict[str, str]]:
        columns = [map(names.one_line, request.form.getlist(f"{prefix}_{field}")) for field in fields]
        return [dict(zip(fields, row, strict=True)) for row in zip_longest(*columns, fillvalue="")]

    parts = rows("part", ["kind", *trial_kinds.BLANKS])
    if len(parts) > MOST_PARTS:
        raise UsageError(f"A lab can compare at most {MOST_PARTS} trials.")
    events = [Event(**row) for row in rows("event", ["label", "outcomes", "payout"]) if any(row.values())]
    steps = filter(None, map(names.one_line, request.form.get("lab_instructions", "").splitlines()))
    return Filled(parts, events, {key: forms.text(f"lab_{key}") for key in WORDS} | {"instructions": "\n".join(steps)})


def _dice(part: dict[str, str]) -> Dice:
    try:
        return Dice.parse(trial_kinds.notation(part))
    except UsageError as error:
        said = re.sub(r'^Cannot use the dice ".*?": ', "", str(error))  # the teacher has not seen the notation
        raise UsageError(capital(said)) from None


def _words_that_hold(base: Lab, all_dice: list[Dice]) -> dict[str, Any]:
    """Of a built-in lab whose numbers were changed. "First to 10" must not stay on a track of 5."""
    if {_sort_of(dice) for dice in all_dice} != {_sort_of(base.dice)}:
        return {"name": "Our own lab"}
    return {"ages": base.ages} | ({} if _A_NUMBER.search(base.question) else {"question": base.question})


def _sort_of(dice: Dice) -> object:
    return dice.shape, dice.trial, bool(dice.names) or dice.word


def _events(events: list[Event], base: Lab, dice: Dice) -> dict[str, dict[str, Any]]:
    known = {group.label: group.name for group in base.groups}
    tables: dict[str, dict[str, Any]] = {}
    for event in events:
        if not event.label:
            raise UsageError("Give each event a name, such as Win.")
        name = known.get(event.label) or "-".join(re.findall(r"\w+", event.label.casefold()))
        name = name if name[:1].isalpha() else f"event-{name or len(tables) + 1}"
        if name in tables:
            raise UsageError(f'Two events are called "{event.label}". Rename one of them.')
        tables[name] = {"label": event.label, "outcomes": typed_events.outcomes(event.outcomes, dice)}
        if event.payout:
            tables[name]["payout"] = typed_events.payout(event.payout)
    return tables


def _for_the_form(problem: Problem, events: dict[str, dict[str, Any]]) -> str:
    """A lab file's mistakes are placed by its keys, and mended in its syntax."""
    key, _, within = (problem.place or "").removeprefix("key ").partition(".")
    where = events.get(within.partition(".")[0], {}).get("label") or WORDS.get(key, capital(key)).partition(",")[0]
    mend = problem.mend.replace(", in quotes", "").replace('outcomes = "rest"', '"rest"').replace("[7, 11]", "7, 11")
    said = replace(problem, place=where, mend="Add another." if "heading" in mend else mend)
    return str(said)


def _table(lab: Lab) -> dict[str, Any]:
    return tomllib.loads(file_of(lab))


def _under(table: dict[str, Any], key: str) -> Any:
    return table.get(key, table.get(OLDER_KEYS[key]))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _as_typed(key: str, value: object) -> str:
    return ("\n" if key == "instructions" else "; ").join(names.one_line(str(each)) for each in _listed(value))


def _as_written(key: str, typed: str) -> str | list[str]:
    if key == "instructions":
        return typed.splitlines()
    return [each.strip() for each in typed.split(";")] if key == "hypothesis" and ";" in typed else typed


def _as_toml(table: dict[str, Any], events: dict[str, dict[str, Any]] | None = None) -> str:
    """Text, whole numbers and lists of them are written in TOML as they are in JSON."""

    def written(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    text = "".join(f"{key} = {written(value)}\n" for key, value in table.items())
    return text + "".join(f"\n[events.{written(name)}]\n{_as_toml(event)}" for name, event in (events or {}).items())
