"""Read a roll log: account for every cell, ask what is left open, and make the sessions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from rollbook.errors import Choice, ChoiceNeededError, DataError, Problem, UsageError
from rollbook.ingest.own_files.recognise import read_own
from rollbook.ingest.spreadsheet.account import Account, account_for
from rollbook.ingest.spreadsheet.cells import Grid
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.offers import labs_like, may_be_a_lab
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.questions import Question, no_rolls, open_question
from rollbook.ingest.spreadsheet.reading import Reading
from rollbook.ingest.spreadsheet.sessions.making import make_reading
from rollbook.workbooks.faults import UnreadableError

_MOST_QUESTIONS = 3  # in a row, that an answer may lead to
_MOST_TRIES = 6  # for each answer
_MOST_BAD = 0.1  # the share of bad rolls that an answer may lead to


def read_log(path: Path, options: ReadOptions, progress: Callable[[str], None] | None = None) -> Reading:
    """Every session in the file. Raises DataError, or ChoiceNeededError if more than one reading fits."""
    grids = [grid for grid in read_grids(path, options, progress) if grid.kinds.size]
    if not grids:
        raise DataError([Problem("This file is empty, so it holds no rolls.", "Check that it was saved.", path.name)])
    try:
        return read_own(grids, options) or _read(grids, options)
    except UnreadableError as error:
        raise DataError([Problem(error.what, error.mend, path.name)]) from None


def _read(grids: list[Grid], options: ReadOptions) -> Reading:
    account = account_for(grids, options)
    question = open_question(account, options)
    if not (options.dice or account.hints.trials or account.hints.lab) and may_be_a_lab(account, asks=bool(question)):
        _offer_labs(account, question, grids, options)
    if question:
        raise _asked(question, grids, options)
    if not account.drafts:
        raise DataError([no_rolls(account, options)])
    return make_reading(account)


def _offer_labs(account: Account, question: Question | None, grids: list[Grid], options: ReadOptions) -> None:
    """Asks, if any lab would read the log. The answers to the question that it would otherwise bring follow."""
    likely = list(labs_like(account))
    if not (offers := _tried(likely, "", grids, options)):
        return
    offers = [offer for offer in offers if offer not in likely] or offers  # those that need no further answer
    if question:
        others = _tried(question.choices, question.text, grids, options)
    else:
        others = _tried([Choice("", {"dice": str(dice)}) for dice in account.dice[:1]], "", grids, options)
    text = question.text if question and not question.choices else "This looks like the log of a lab."
    raise ChoiceNeededError(str(grids[0].problem(text, "Which is it?")), offers + others)


def _asked(question: Question, grids: list[Grid], options: ReadOptions) -> ChoiceNeededError | DataError:
    if not (choices := _tried(question.choices, question.text, grids, options)):
        return DataError([question.grid.problem(question.text, question.mend)])
    return ChoiceNeededError(str(question.grid.problem(question.text, question.ask)), choices)


def _tried(choices: Iterable[Choice], asked: str, grids: list[Grid], options: ReadOptions) -> list[Choice]:
    """Each answer is tried first, so that none is offered that would be refused."""
    working = []
    for choice in choices:
        outcomes = islice(_outcomes(grids, options, choice, [asked]), _MOST_TRIES)
        if (outcome := next((found for found in outcomes if found is not None), None)) is not None:
            label = outcome if set(choice.options) == {"dice"} else f"{choice.label}: {outcome}"
            working.append(Choice(label if outcome else choice.label, choice.options))
    return working


def _outcomes(grids: list[Grid], options: ReadOptions, choice: Choice, asked: list[str]) -> Iterator[str | None]:
    """What each chain of answers from this one would give: None for nothing, and "" if it takes more answers."""
    flags: dict[str, Any] = dict(choice.options)
    try:
        options = replace(options, **flags)
        account = account_for(grids, options)
        question = open_question(account, options)
    except (UnreadableError, UsageError):
        yield None
        return
    if any(draft.ways for draft in account.drafts):  # each of which fits its cells, and there may be many to ask about
        yield ""
    yield None if question else _in_brief(account)
    if question and question.text not in asked and len(asked) < _MOST_QUESTIONS:
        for answer in question.choices:
            yield from (found and "" for found in _outcomes(grids, options, answer, [*asked, question.text]))


def _in_brief(account: Account) -> str | None:
    results = [result for result in account.checked if result]
    n, bad = sum(result.rolls.n for result in results), sum(result.skipped for result in results)
    if not n or len(results) < len(account.checked) or bad > max(n > 4, _MOST_BAD * (n + bad)):
        return None
    kinds = list(dict.fromkeys(result.rolls.dice for result in results))
    dice = " and ".join(map(str, kinds[:4]))
    sessions = f" in {len(results):,} sessions" if len(results) > 1 else ""
    trials = kinds[0].trial if n + bad == 1 else kinds[0].trials
    return f"{n + bad:,} {trials} of {dice}{sessions}" + (f", with {bad:,} to mend" if bad else "")
