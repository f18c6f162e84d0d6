"""The built-in labs that a log looks like, for a question that offers them. Each is tried before it is offered."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from rollbook.dice import Dice
from rollbook.errors import Choice, UsageError
from rollbook.ingest.spreadsheet.account import Account
from rollbook.ingest.spreadsheet.audit import Claim, Role
from rollbook.ingest.spreadsheet.audit.parts import MEAN, names_the_outcome, parts_named
from rollbook.ingest.spreadsheet.cells import Grid, Kind
from rollbook.ingest.spreadsheet.cells.headings import other_experiment
from rollbook.ingest.spreadsheet.cells.outcomes import all_names, name_in, run_in
from rollbook.ingest.spreadsheet.cells.words import NAMES_A_RESULT, tokens
from rollbook.labs.catalog import builtin_labs
from rollbook.labs.lab import Lab

_MOST_TEXTS = 2000
_SHORT = 12  # so few numbers may be counts, though they could be rolls
_SO_MANY = re.compile(r"(?i)\b([0-9]{1,3}) (?:coins|tosses|flips)\b")
_A_SAMPLE = re.compile(r"(?i)\b(?:n ?= ?|of )[0-9]|(?:[0-9]|two|five|ten) dice\b")
_CLUES = {
    "coins": re.compile(r"(?i)^[0-9]+ ?h\b|^% ?heads"),
    "difference": re.compile(r"^[1-6] ?[-–] ?[1-6] ?= ?[0-5]$"),
    "product": re.compile(r"^[1-6] ?[x×*] ?[1-6]\b"),
    "until-six": re.compile(r"(?i)\btook\b|\bfirst (?:six|6)\b|\b(?:get|for) a (?:six|6)\b"),
    "de-mere": re.compile(r"(?i)\bdouble (?:six|6)|\b(?:six|6) in (?:4|four)\b|m[eé]r[eé]\b"),
    "decay": re.compile(r"(?i)\btaken out\b|half.?life|\bnuclei\b|\batoms\b|\bat (?:the )?start\b|^ln ?\(?n"),
    "horse-race": re.compile(r"(?i)\braces?\b"),
    "chuck-a-luck": re.compile(r"(?i)\bchuck.a|\bbet on\b|^number of (?:sixes|6s)$"),
}


def may_be_a_lab(account: Account, *, asks: bool) -> bool:
    """A quick look, which spares an ordinary log the loading of every lab."""
    if any(draft.is_own_log for draft in account.drafts):
        return False
    if any(map(_are_means, account.ledger.claims)):
        return True
    read = [
        (draft, str(dice))
        for draft, dice in zip(account.drafts, account.dice, strict=True)
        if not draft.doubt or (draft.counts and not draft.experiment)
    ]
    plainly_rolls = any(draft.faces or any(map(NAMES_A_RESULT, draft.headings[:1])) for draft, _ in read)
    if not plainly_rolls and _clued(account):
        return True
    if any(dice == "2d6" and draft.size > 3 for draft, dice in read):
        return False
    return asks or all(dice != "1d6" and draft.size <= _SHORT for draft, dice in read)


def _clued(account: Account) -> set[str]:
    """The labs that a sheet's first words speak of."""
    texts = [text.strip() for grid in account.grids[:12] for text in grid.texts[:40] if len(text) < 80]
    sides = {"coins"} if {text for text in texts if len(text) == 1} == {"H", "T"} else set()
    return sides | {name for name, clue in _CLUES.items() if any(map(clue.search, texts))}


def _are_means(claim: Claim) -> bool:
    """Numbers that were left out, and are headed as the means of samples."""
    if (
        claim.role != Role.OTHER
        or len(claim.cells) < 8
        or not (_A_SAMPLE.search(claim.heading) or tokens(claim.heading) == ("mean",))
    ):
        return False
    numbers = claim.cells[:200].numbers
    return bool((numbers % 1 > 0).any() and np.nanmin(numbers) >= 1 and np.nanstd(numbers[len(numbers) // 2 :]) > 0.3)


def labs_like(account: Account) -> Iterator[Choice]:
    texts = [text for grid in account.grids[:12] for text in grid.texts[:_MOST_TEXTS]]
    shown = {draft.experiment for draft in account.drafts if draft.experiment}
    suggested = shown or {other_experiment(text) or "" for text in texts if len(text) < 60}
    clued = _clued(account)
    for name, lab in builtin_labs().items():
        dice = lab.dice
        if (
            name in clued
            or (other_experiment(dice.words) or "no") in suggested
            or any(_has_names(grid, lab) for grid in account.grids[:12])
            or (dice.word == "mean" and any(MEAN(text) for text in texts))
            or len({part for text in texts for part in parts_named(text[:60], lab.all_dice)}) > 1
            or (
                not (shown or dice.is_plain_sum or dice.names)
                and any(names_the_outcome(own[:60], [dice]) for own in texts)
            )
        ):
            yield Choice(lab.title, {"lab": name})
            for other in _variants(lab, account, texts):
                yield Choice(lab.title, {"lab": name, "dice": str(other)})
            if dice.count and dice.thrown[0].names and not dice.names and _has_names(account.grids[0], lab):
                yield Choice("One coin", {"dice": dice.thrown[0].several(1)})


def _has_names(grid: Grid, lab: Lab) -> bool:
    names = all_names(lab.all_dice)
    found = [
        at
        for at, text in enumerate(grid.texts[:_MOST_TEXTS])
        if names and (name_in(text, names) or run_in(text, names))
    ]
    return int(np.count_nonzero(np.isin(grid.text_ids, found) & (grid.kinds >= Kind.WORD))) >= 2


def _variants(lab: Lab, account: Account, texts: list[str]) -> Iterator[Dice]:
    """Another number of coins: as the log says, as its rows or cells hold, or as far as its tally goes."""
    if not (names := all_names([lab.dice])) or lab.dice.names:
        return
    counts = [int(found[1]) for text in texts if (found := _SO_MANY.search(text))]
    counts += [len(run_in(text, names)) for text in texts[-1:]]
    counts += [
        int(own.results.max())
        for own in account.drafts[:1]
        if own.counts and own.results.min() == 0 and np.isfinite(own.results).all()
    ]
    grid = account.grids[0]
    sides = np.isin(grid.text_ids, [at for at, text in enumerate(grid.texts[:_MOST_TEXTS]) if name_in(text, names)])
    in_a_row = int(np.median(sides.sum(axis=1)))
    for count in dict.fromkeys([*counts, in_a_row if in_a_row > 2 else 0]):
        with suppress(UsageError):
            if count > 1 and (dice := Dice.parse(lab.dice.thrown[0].several(count))) != lab.dice:
                yield dice
