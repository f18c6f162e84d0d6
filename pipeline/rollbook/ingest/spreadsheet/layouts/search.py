"""Cut each sheet into blocks, and let the layouts compete for each one."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rollbook.ingest.spreadsheet.audit import Claim, Draft, Hints, Proposal, Role
from rollbook.ingest.spreadsheet.audit.common_dice import parse_dice
from rollbook.ingest.spreadsheet.audit.contest import best_of
from rollbook.ingest.spreadsheet.cells import Cells, Grid, Kind
from rollbook.ingest.spreadsheet.cells.headings import are_people
from rollbook.ingest.spreadsheet.cells.labels import Label, label_for
from rollbook.ingest.spreadsheet.layouts import games, lists, pairs, tally, template, ticks
from rollbook.ingest.spreadsheet.layouts.blocks import find_blocks, without_titles
from rollbook.ingest.spreadsheet.layouts.labs import bets, decay, picks, waits
from rollbook.ingest.spreadsheet.layouts.labs import lists as lab_lists
from rollbook.ingest.spreadsheet.layouts.labs import tally as lab_tally
from rollbook.ingest.spreadsheet.limits import MOST_SESSIONS, check_limit

Layout = Callable[[Cells, Hints], list[Proposal]]
LAYOUTS: list[Layout] = [tally.propose, pairs.propose, ticks.propose, games.propose, lists.propose]


@dataclass(frozen=True)
class Contest:
    """`best` has more than one proposal if the user must choose, and none if nothing could be made of the block."""

    block: Cells
    best: list[Proposal]


def search(labels: dict[Grid, list[Label]], hints: Hints) -> list[Contest]:
    blocks = [block for grid, own in labels.items() for block in _blocks(grid.cells(), own, hints)]

    def hold(hints: Hints) -> list[Contest]:
        return [_contest(block, layouts, at, labels[block.grid], hints) for at, (block, layouts) in enumerate(blocks)]

    contests = hold(hints)
    if hints.layout and not any(_has_layout(found, hints.layout) for contest in contests for found in contest.best):
        return hold(replace(hints, insist=True))
    return contests


def _blocks(sheet: Cells, labels: list[Label], hints: Hints) -> list[tuple[Cells, list[Layout]]]:
    """Each block, with the layouts that it could have."""
    said = label_for(labels, "dice", sheet[-1])
    dice = parse_dice(said.value) if said and not hints.layout else None
    known: list[tuple[Cells, list[Layout]]] = []
    if dice and (found := template.find_log(sheet, dice)):
        log, sheet = found
        known.append((log, [template.propose]))
        if (own := template.own_tally(sheet)) is not None:
            known.append((own, [_as_summary]))
            sheet = sheet[:, own.width :]
    return [*known, *((block, _layouts(hints)) for block in find_blocks(sheet, games.holds_games))]


def _layouts(hints: Hints) -> list[Layout]:
    if not hints.trials:
        return LAYOUTS
    if hints.trials[0].shape == "decay":
        return [decay.propose]
    if not hints.in_whole_numbers:
        return [_named_or_means]
    return [tally.propose, pairs.propose, ticks.propose, _sides_or_numbers]


def _named_or_means(block: Cells, hints: Hints) -> list[Proposal]:
    exact = ticks.propose(block, hints) or bets.propose(block, hints)
    return exact or [*lab_tally.propose(block, hints), *lab_lists.propose(block, hints)]


def _sides_or_numbers(block: Cells, hints: Hints) -> list[Proposal]:
    """Coins are written one by one, or as the number of heads, and waits likewise."""
    exact = waits.propose(block, hints) or picks.propose(block, hints)
    return exact or (lab_lists if block.is_a(Kind.NAMED).any() else lists).propose(block, hints)


def _as_summary(block: Cells, _: Hints) -> list[Proposal]:
    return [
        Proposal(
            "Nothing",
            {"layout": "tally"},
            [],
            [Claim(Role.SUMMARY, block[block.is_value], "a tally of the same rolls")],
        )
    ]


def drafts_of(contests: list[Contest]) -> list[Draft]:
    """The sessions, if each block is read in its first way."""
    by_sheet: dict[Grid, list[Draft]] = {}
    for contest in contests:
        by_sheet.setdefault(contest.block.grid, []).extend(contest.best[0].drafts if contest.best else [])
    check_limit(sum(map(len, by_sheet.values())), MOST_SESSIONS, "sessions")
    return [draft for drafts in by_sheet.values() for draft in _called_by_titles(drafts)]


def _has_layout(proposal: Proposal, layout: str) -> bool:
    return proposal.options["layout"] == layout and bool(proposal.drafts)


def _contest(block: Cells, layouts: list[Layout], number: int, labels: list[Label], hints: Hints) -> Contest:
    first_values = block[block.first_row_of_values]
    said = {topic: label_for(labels, topic, first_values) for topic in ("dice", "rolls", "rolled with")}
    dice, rolls = parse_dice(said["dice"].value) if said["dice"] else None, said["rolls"]
    hints = replace(hints, dice=hints.dice or dice, stated_rolls=rolls.number if rolls else None)
    table, titles = without_titles(block)

    def labelled(draft: Draft) -> Draft:
        student = None if draft.student or not labels else label_for(labels, "student", draft.cells[0][:1])
        return replace(
            draft,
            block=number,
            titles=draft.titles + titles,
            student=student.value if student else draft.student,
            stated_dice=draft.stated_dice or dice,
            stated_rolls=rolls,
            rolled_with=said["rolled with"].value if said["rolled with"] else None,
        )

    proposals = [found for propose in layouts for found in propose(table, hints)]
    best = best_of([replace(found, drafts=list(map(labelled, found.drafts))) for found in proposals], hints)
    return Contest(block, [found for found in best if hints.layout and _has_layout(found, hints.layout)] or best)


def _called_by_titles(drafts: list[Draft]) -> list[Draft]:
    """Several like tables on a sheet, each under a heading or title of its own, are called by those."""
    nameless = [draft for draft in drafts if not (draft.label or draft.student or draft.slight)]
    titles = [(*draft.headings, "")[0] for draft in nameless]
    if len(set(titles)) < len(titles):
        titles = [next((title for title in draft.titles if title not in titles), "") for draft in nameless]
        titles = titles if len(set(titles)) == len(titles) else [(*draft.titles[-1:], "")[0] for draft in nameless]
    alike = len({(draft.layout, (draft.numbered or (1,))[0]) for draft in nameless}) == 1
    if not (alike and all(titles) and len(set(titles)) == len(titles) > 1):
        return drafts
    people = are_people(titles)
    called = {
        draft: replace(draft, label=title[:80], student=title if people else None)
        for draft, title in zip(nameless, titles, strict=True)
    }
    return [called.get(draft, draft) for draft in drafts]
