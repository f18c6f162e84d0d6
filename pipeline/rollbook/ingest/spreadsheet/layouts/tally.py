"""A tally: outcomes down the side or along the top, and one or more lines of counts."""

from collections import Counter

import numpy as np

from rollbook.ingest.spreadsheet.audit.draft import Draft, Hints, Proposal
from rollbook.ingest.spreadsheet.audit.ledger import Claim, Role
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP
from rollbook.ingest.spreadsheet.cells.grid import Cells
from rollbook.ingest.spreadsheet.cells.series import share
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.cells.words import (
    COUNT,
    NAMES_A_RESULT,
    NOT_ROLLS,
    OBSERVED,
    OUTCOME,
    TOTAL,
    Words,
    are_people,
    odd_headings,
    says_count,
)
from rollbook.ingest.spreadsheet.cells.words import THEORY as THEORY_WORDS
from rollbook.ingest.spreadsheet.layouts.counts import Counts, Line, sort_counts
from rollbook.ingest.spreadsheet.layouts.groups import Group, groups_by_name, name_columns
from rollbook.ingest.spreadsheet.layouts.outcomes import Outcomes, find_outcomes
from rollbook.ingest.spreadsheet.layouts.table import Column
from rollbook.notices import Notice

_NOT_COUNTS = NOT_ROLLS | OUTCOME | Words("all everyone combined pooled overall")
_SHORTEST_EXPERIMENT = 9  # fewer numbered rows are as likely a tally as a list, whatever their headings


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    if hints.insist and hints.layout not in ("tally", "pairs"):
        return []
    found = [(outcomes, _proposal(outcomes, hints)) for outcomes in find_outcomes(block, hints)]
    listed = [proposal for outcomes, proposal in found if proposal and outcomes.columns]
    return listed or [proposal for _, proposal in found if proposal]


def _proposal(outcomes: Outcomes, hints: Hints) -> Proposal | None:
    if outcomes.support < 0 and len(outcomes.rows) > 100 and not any(map(says_count, outcomes.headings[0])):
        return None
    groups, naming = _groups(outcomes)
    counts = sort_counts(outcomes, hints)
    lines = [line for line in counts.lines if line.column not in naming]
    layout = "pairs" if outcomes.faces else "tally"
    options = {"layout": hints.layout if hints.layout in ("tally", "pairs") else layout}
    margins = [Claim(Role.TEXT, outcomes.cells[outcomes.rows, column]) for column in naming]
    claims = [*margins, *counts.claims]
    if not lines:
        is_empty = counts.evidence or (outcomes.support > 0 and outcomes.is_complete) or bool(outcomes.faces)
        role = Role.THEORY if outcomes.faces else Role.OUTCOME
        listing = [Claim(role, outcomes.cells[outcomes.rows, column]) for column in outcomes.columns]
        proved = is_empty and outcomes.columns and len(groups) == 1
        return (
            Proposal("Theory", options, [], [*claims, *listing], support=7 if outcomes.faces else 1 + counts.evidence)
            if proved
            else None
        )
    support = _support(outcomes, lines, counts)
    if not hints.insist and (support < -1 or (support < 1 and (len(groups) > 1 or len(outcomes.rows) < 4))):
        return None
    drafts = _drafts(outcomes, lines, layout)
    if len(groups) > 1:
        drafts = [group.naming(draft.take(group.rows)) for group in groups for draft in drafts]
    else:
        drafts = [groups[0].naming(draft) for draft in _checked_against_totals(drafts, outcomes, lines, claims)]
    name = f'A tally of "{outcomes.heading[:30]}"' if counts.numbering and outcomes.heading else "A tally"
    without = counts.numbering.series.cells if counts.numbering else None
    return Proposal(
        name if outcomes.columns else "A count for each total, in order", options, drafts, claims, support, without
    )


def _support(outcomes: Outcomes, lines: list[Line], counts: Counts) -> int:
    if outcomes.faces or not outcomes.columns:
        return 6 if outcomes.faces else 0
    listed, support = outcomes.values[np.isfinite(outcomes.values)], outcomes.support
    marked = any(line.series.cells.is_a(Kind.MARKS).any() or _is_fractions(line) for line in lines[:5])
    worded = [line.says_count and (says_count(line.heading) or not NAMES_A_RESULT(line.heading)) for line in lines]
    counted = sum(worded) * 3 >= len(lines) and not lines[0].of_student
    like_a_numbering = not outcomes.is_complete and (listed.min() == 1 or (listed.min() > 8 and support < 1))
    if like_a_numbering and listed.max() > 20 and share(np.diff(listed) == 1) > 0.9:
        return 1 if counted and (support >= 0 or listed.max() <= 30) else -2
    if counts.evidence or marked or counted or _have_one_total(lines):
        return 3 + (support > 0) - (support < 0)
    support -= all(NAMES_A_RESULT(line.heading) and not line.says_count for line in lines)
    # Rolls are not numbered from 2, but the rounds of Chicago are.
    could_be_rolls = np.isin(np.concatenate([line.values for line in lines]), listed).all()
    support += bool(listed.min() > 1 and outcomes.is_complete and not could_be_rolls and support > -2)
    if len(outcomes.rows) < _SHORTEST_EXPERIMENT and outcomes.is_complete and len(lines) == 1:
        return max(support, 0)
    return support - bool(
        support <= 0 and (like_a_numbering or (listed.min() <= 1 and (len(listed) > 20 or len(lines) > 1)))
    )


def _have_one_total(lines: list[Line]) -> bool:
    """Everyone rolled equally often. Lists of rolls hardly ever add up alike."""
    sums = [line.values.sum() for line in lines if line is lines[0] or (line.values != lines[0].values).any()]
    alike = max(Counter(sums).values())
    return alike >= max(3, len(lines) * 0.6) or (
        alike == len(lines) == 2 and sums[0] % 10 == 0 and len(lines[0].values) < 12
    )


def _is_fractions(line: Line) -> bool:
    return share(line.series.cells.is_a(Kind.NUMBER)) < 0.5 and "/" in line.series.cells[0].text


def _groups(outcomes: Outcomes) -> tuple[list[Group], list[int]]:
    """The rows of each tally, where they stand one below another, and the columns that name them."""
    cells, (headings, _) = outcomes.cells[outcomes.rows], outcomes.headings
    others = {
        Column(cells[:, at], headings[at]): at for at in range(min(cells.width, 12)) if at not in outcomes.columns
    }
    restarts = np.flatnonzero(np.diff(outcomes.values) <= 0) + 1
    repeats = len(outcomes.rows) - len(np.unique(outcomes.values))
    naming = name_columns([column for column in others if column.holds_words or repeats > 1])
    if outcomes.faces or repeats <= 1:
        alone = [column for column in naming if len(column.cells.distinct()[0]) == 1]
        return groups_by_name(alone, np.ones(len(cells), bool)) if alone else [Group(slice(None))], []
    steady = [
        c for c in others if c.filled and np.array_equal(np.flatnonzero(np.diff(c.cells.distinct()[1])) + 1, restarts)
    ]
    if naming := list(dict.fromkeys([*naming, *steady])):
        return groups_by_name(naming, np.ones(len(cells), bool)), [others[column] for column in naming]
    return [Group(rows) for rows in np.split(np.arange(len(cells)), restarts)], []


def _drafts(outcomes: Outcomes, lines: list[Line], layout: str) -> list[Draft]:
    headings, several = [line.heading for line in lines], len(lines) > 1
    people = lines[0].of_student or (several and are_people([line.name for line in lines]))
    doubts = odd_headings(headings, COUNT | OBSERVED, _NOT_COUNTS | TOTAL if several else NOT_ROLLS)
    sums = [line.values.sum() for line in lines]
    usual = float(np.median(sums)) if len(lines) > 2 else sums[0]
    listed = outcomes.values[np.isfinite(outcomes.values)]
    drafts = []
    for line, doubt, n in zip(lines, doubts, sums, strict=True):
        odd = abs(n - usual) > usual / 4 and not any(map(str.isdigit, line.heading))
        is_no_share = not several and COUNT(line.heading) and abs(n - 100) > 3 and not THEORY_WORDS(line.heading)
        doubt = "" if is_no_share or _is_fractions(line) or (line.of_student and not TOTAL(line.name)) else doubt
        doubt = line.doubt or doubt or _runs_one_way(line, outcomes)
        if odd and len(lines) == 2 and not line.of_student:
            doubt = doubt or f"they add up to {n:,.0f}, and those beside them to {usual:,.0f}"
        draft = Draft(
            layout, outcomes.totals, outcomes.faces, line.series, ordered=False, label=line.name if several else "",
            student=line.name if people and line.name else None, doubt=doubt,
            headings=(outcomes.heading, "" if line.of_student else line.heading),
            numbered=(int(listed.min()), int(listed.max())),
        )  # fmt: skip
        notice = Notice(
            "odd-total", (Claim(Role.COUNT, line.series.cells).place,), added=f"{n:,.0f}", usual=f"{usual:,.0f}"
        )
        drafts.append(draft.noting(notice) if odd and not doubt else draft)
    return drafts


def _runs_one_way(line: Line, outcomes: Outcomes) -> str:
    if len(line.values) < 6 or not (np.diff(outcomes.values) > 0).all():
        return ""
    steps = np.diff(line.values)
    if (steps >= 0).all() and np.count_nonzero(steps) >= 5:
        return "they only rise, as running totals do"
    falls = (steps <= 0).all() and np.count_nonzero(steps) >= 5 and line.values[0] > 2 * line.values[-1]
    return "they only fall, as waiting times or dice left after each throw do" if falls else ""


def _checked_against_totals(
    drafts: list[Draft], outcomes: Outcomes, lines: list[Line], claims: list[Claim]
) -> list[Draft]:
    """Claim the rows that add up the counts, and note one that says that it does and does not."""
    cells, rows = outcomes.cells, outcomes.rows
    columns = [line.column for line in lines]
    counts = np.stack([line.values for line in lines], axis=1)
    for row in np.setdiff1d(np.arange(max(0, rows[0] - 1), min(len(cells), rows[-1] + 4)), rows).tolist()[:50]:
        said, labels = cells[row, columns].numbers, cells[row][cells[row].is_word][:1].texts()
        running = np.vstack([np.cumsum(counts[rows < row][::-1], axis=0)[1:], counts.sum(axis=0)])
        running = running[-1:] if row > rows[-1] and any(map(TOTAL, labels)) and (np.diff(rows) == 1).all() else running
        if (running == said).any(axis=0).all():
            claims.append(Claim(Role.SUMMARY, cells[row], SUMS_UP, "".join(labels)))
        elif row > rows[-1] and labels and TOTAL(labels[0]) and len(labels[0]) < 15:
            claims.append(Claim(Role.OTHER, cells[row], "", labels[0]))
            for at in np.flatnonzero(np.isfinite(said) & (said != running[-1])).tolist():
                cell = cells[row, columns[at]]
                drafts[at] = drafts[at].noting(
                    Notice("wrong-total", (cell.address,), said=cell.text, added=f"{running[-1, at]:,.0f}")
                )
    return drafts
