"""What an account leaves open, as a question with the flags that would answer it."""

from collections.abc import Iterable
from dataclasses import dataclass

from rollbook.errors import Choice, Problem
from rollbook.ingest.spreadsheet.account import Account
from rollbook.ingest.spreadsheet.audit import Claim, Role
from rollbook.ingest.spreadsheet.audit.checks import MEND_FORMULAS
from rollbook.ingest.spreadsheet.audit.dice_choice import choices_of_dice, spread_of
from rollbook.ingest.spreadsheet.cells import Cells, Grid, Kind, span
from rollbook.ingest.spreadsheet.cells.selection import as_selection
from rollbook.ingest.spreadsheet.options import ReadOptions

_MOST_NAMED = 4
NAME_THE_LAB = "Name its lab with --lab or, if these are ordinary rolls, their dice with --dice."
_POINT_TO_THEM = "If it does hold rolls, point to them with --range and --dice."


@dataclass(frozen=True)
class Question:
    """`mend` says what to do if none of the choices works."""

    grid: Grid
    text: str
    ask: str
    choices: list[Choice]
    mend: str = "Choose the rolls with --range, and name their dice with --dice."


def open_question(account: Account, options: ReadOptions) -> Question | None:
    answers = _Answers(options, with_sheet=len(account.grids) > 1)
    return (
        _which_layout(account, answers)
        or _which_way(account, options)
        or _which_cells(account, answers)
        or _which_dice(account)
    )


class _Answers:
    """Each adds to the cells that earlier answers kept or left out."""

    def __init__(self, options: ReadOptions, with_sheet: bool) -> None:
        self.options, self.with_sheet = options, with_sheet

    def __call__(self, keep: Iterable[Cells] = (), leave_out: Iterable[Cells] = ()) -> dict[str, str]:
        given = {"keep": (self.options.keep, keep), "leave_out": (self.options.leave_out, leave_out)}
        return {
            flag: f"{old},{new}" if old else new for flag, (old, cells) in given.items() if (new := self._text(cells))
        }

    def _text(self, parts: Iterable[Cells]) -> str:
        by_sheet: dict[Grid, list[Cells]] = {}
        for cells in parts:
            if cells.is_filled.any():
                by_sheet.setdefault(cells.grid, []).append(cells)
        return ",".join(as_selection(own, with_sheet=self.with_sheet) for own in by_sheet.values())


def _which_layout(account: Account, answers: _Answers) -> Question | None:
    """A block need not be settled if one of its readings proves to be a tally of rolls listed elsewhere."""
    read = {draft.block for draft in account.drafts}
    for number, contest in enumerate(account.contests):
        if len(contest.best) > 1 and number in read:
            layouts = [proposal.options["layout"] for proposal in contest.best]
            choices = []
            for proposal, layout in zip(contest.best, layouts, strict=True):
                without = [proposal.without] if proposal.without is not None and layouts.count(layout) > 1 else []
                choices.append(Choice(proposal.name, {**proposal.options, **answers(leave_out=without)}))
            apart = next((own.drafts for own in contest.best if own.options["layout"] == "columns"), [])
            for draft in apart if len(apart) == 2 else []:
                others = [other.as_doubted().cells for other in apart if other is not draft]
                choices.append(Choice(f"Only {_named(draft.as_doubted())}", answers(leave_out=others)))
            values = contest.block[contest.block.is_value]
            if len(read) > 1:
                choices.append(Choice("They are not rolls", answers(leave_out=[values])))
            return Question(values.grid, f"{span([values])} can be read in more than one way.", "Which is it?", choices)
    return None


def _which_way(account: Account, options: ReadOptions) -> Question | None:
    if not (draft := next((draft for draft in account.drafts if draft.ways), None)):
        return None
    choices = [
        Choice(way.name, {"read_as": ",".join(filter(None, [options.read_as, way.answer]))}) for way in draft.ways
    ]
    text = f"Nothing shows what {_named(draft.as_doubted())} holds."
    return Question(draft.grid, text, "Which is it?", choices, "Give it a heading that says so.")


def _which_cells(account: Account, answers: _Answers) -> Question | None:
    doubted = [draft for draft in account.drafts if draft.doubt]
    lines = [claim for claim in account.ledger.claims if claim.role == Role.UNEXPLAINED]
    if not lines or not account.drafts:
        return None
    sure = [draft for draft in account.drafts if not draft.doubt]
    everything = [line.cells for line in lines]
    if not sure and len(lines) <= len(doubted) and all(draft.experiment for draft in doubted):
        text = f"{lines[0].place} is not a log of sums: {lines[0].reason}."
        return Question(everything[0].grid, text, "", [], NAME_THE_LAB)
    choices = [Choice("Leave them out", answers(leave_out=everything)), Choice("Count them", answers(keep=everything))]
    if 1 < len(lines) <= _MOST_NAMED:
        for line in lines:
            rest = [other.cells for other in lines if other is not line]
            choices.append(Choice(f"Count only {_named(line)} of them", answers(keep=[line.cells], leave_out=rest)))
    if len(lines) == 1 and 0 < len(sure) <= 2 and len(lines[0].cells) * 2 > len(sure[0].series[0]):
        others = [draft.as_doubted().cells for draft in sure]
        instead = answers(keep=everything, leave_out=others)
        choices.append(Choice(f"Count them in place of {span(others[:1])}", instead))
    same_sheet = [line for line in lines if line.cells.grid is lines[0].cells.grid][:_MOST_NAMED]
    more = f" and {len(lines) - len(same_sheet):,} more" if len(lines) > len(same_sheet) else ""
    why = lines[0].reason or f"Rollbook cannot tell what they are beside the rolls in {account.drafts[0].range}"
    text = f"The numbers in {', '.join(map(_named, same_sheet))}{more} could be counted, but {why}."
    return Question(everything[0].grid, text, "Are they rolls?", choices)


def _named(line: Claim) -> str:
    return f"{line.place} ({line.title})" if line.heading else line.place


def _which_dice(account: Account) -> Question | None:
    draft = next((draft for draft, dice in zip(account.drafts, account.dice, strict=True) if not dice), None)
    if draft is None:
        return None
    spread = spread_of(draft)
    if not spread.n:
        problem = no_rolls(account, ReadOptions())
        return Question(draft.grid, problem.what, "", [], problem.mend)
    text = f"The numbers in {draft.range} run from {spread.low} to {spread.high}, which does not say what was rolled."
    choices = [Choice(name, {"dice": name}) for name in choices_of_dice(draft)]
    ask = "Which dice were rolled? Choose only if these are sums or faces. Otherwise pass --dice or --lab."
    return Question(draft.grid, text, ask, choices, "If they are totals of dice, name the dice with --dice.")


def no_rolls(account: Account, options: ReadOptions) -> Problem:
    """Says what was found instead."""
    file = account.grids[0].file
    if any((grid.kinds == Kind.UNSAVED).any() for grid in account.grids):
        mend = f"Type the rolls in. If they come from formulas, no results were saved. {MEND_FORMULAS}"
    else:
        mend = "Check that flag, or try without it." if options.range or options.layout else _POINT_TO_THEM
    where = (
        f" in {options.range}" if options.range else f" laid out as --layout {options.layout}" if options.layout else ""
    )
    kinds = {
        Role.THEORY: "theory",
        Role.INDEX: "numbering",
        Role.OUTCOME: "outcomes with no counts",
        Role.SUMMARY: "totals",
    }
    found: dict[str, list[str]] = {}
    for claim in [*account.set_aside, *account.ledger.claims]:
        if claim.role != Role.TEXT and claim.cells.is_value.any():
            what = f"numbers {claim.reason}" if claim in account.set_aside else kinds.get(claim.role, "other numbers")
            sheet = f' of sheet "{claim.cells.grid.sheet}"' if len(account.grids) > 1 else ""
            found.setdefault(what, []).append(claim.place + sheet)
    said = "; ".join(
        f"{what} in {', '.join(places[:2])}{', ...' * (len(places) > 2)}" for what, places in found.items()
    )
    if "theory" in found and not where:
        mend = "If those are counts that you rolled, pass --layout tally."
    return Problem(f"This file holds no rolls{where}. Rollbook found {said or 'no numbers'}.", mend, file)
