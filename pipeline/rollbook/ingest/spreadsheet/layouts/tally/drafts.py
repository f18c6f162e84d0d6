"""A session for each line of counts, with any doubt about it, checked against the tally's own totals."""

from collections.abc import Sequence

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit import Claim, Draft, Role
from rollbook.ingest.spreadsheet.audit.parts import are_students, parts_named
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP
from rollbook.ingest.spreadsheet.cells import headings, span, words
from rollbook.ingest.spreadsheet.layouts.groups import Group, groups_by_name, name_columns
from rollbook.ingest.spreadsheet.layouts.table import Column
from rollbook.ingest.spreadsheet.layouts.tally.counts import Line
from rollbook.ingest.spreadsheet.layouts.tally.outcomes import Outcomes
from rollbook.notices import Notice

_WINS = words.Words("wins won")
_NOT_COUNTS = words.NOT_ROLLS | words.OUTCOME | words.TOTAL | words.Words("all everyone combined pooled overall")


def stacked_tallies(outcomes: Outcomes) -> tuple[list[Group], list[int]]:
    """The rows of each tally, where they stand one below another, and the columns that name them."""
    cells, texts = outcomes.cells[outcomes.rows], outcomes.headings[0]
    others = {Column(cells[:, at], texts[at]): at for at in range(min(cells.width, 12)) if at not in outcomes.columns}
    every_row, restarts = np.ones(len(cells), bool), np.flatnonzero(np.diff(outcomes.values) <= 0) + 1
    is_stacked = not outcomes.faces and len(outcomes.rows) - len(np.unique(outcomes.values)) > 1
    naming = name_columns([column for column in others if column.holds_words or is_stacked])
    if not is_stacked:
        said = [own for own in naming if headings.says_student(own.heading) or (words.DIE | words.GROUP)(own.heading)]
        alone = [column for column in said if len(column.cells.distinct()[0]) == 1]
        return groups_by_name(alone, every_row) if alone else [Group(slice(None))], []
    if outcomes.keys:
        keys = [column for column, at in others.items() if at in outcomes.keys]
        return groups_by_name(keys, every_row), list(outcomes.keys)
    changes = {column: np.flatnonzero(np.diff(column.cells.distinct()[1])) + 1 for column in others}
    if naming := list(dict.fromkeys([*naming, *(own for own in others if np.array_equal(changes[own], restarts))])):
        return groups_by_name(naming, every_row), [others[column] for column in naming]
    return [Group(rows) for rows in np.split(np.arange(len(cells)), restarts)], []


def drafts_for(
    outcomes: Outcomes, lines: list[Line], groups: list[Group], trials: Sequence[Dice]
) -> tuple[list[Draft], list[Claim]]:
    """The drafts, and claims on the rows that add them up."""
    several = len(lines) > 1
    people = lines[0].of_student or (several and are_students([line.name for line in lines], trials))
    suggest_other = _NOT_COUNTS if several else words.NOT_ROLLS
    texts = ["" if trials and (_WINS(own.heading) or parts_named(own.name, trials)) else own.heading for own in lines]
    doubts = headings.odd_ones(texts, words.COUNT | words.OBSERVED, suggest_other)
    usual = float(np.median([line.n for line in lines])) if len(lines) > 2 else lines[0].n
    claims, wrong = _totals(outcomes, lines) if len(groups) == 1 else ([], {})
    drafts = []
    for line, doubt in zip(lines, doubts, strict=True):
        doubt = line.doubt or ("" if _is_plainly_counts(line, several) else doubt)
        doubt = doubt or ("" if trials else _runs_one_way(line, outcomes))
        notices = wrong.get(line, [])
        if abs(line.n - usual) > usual / 4 and not any(map(str.isdigit, line.heading)) and not doubt:
            if len(lines) == 2 and not line.of_student:
                doubt = f"they add up to {line.n:,.0f}, and those beside them to {usual:,.0f}"
            else:
                notices.append(
                    Notice("odd-total", (span([line.series.cells]),), added=f"{line.n:,.0f}", usual=f"{usual:,.0f}")
                )
        draft = Draft(
            outcomes.layout, outcomes.totals, outcomes.faces, line.series, ordered=False, doubt=doubt,
            label=line.name if several else "", student=line.name if people and line.name else None,
            headings=(outcomes.heading, "" if line.of_student else line.heading),
            numbered=(int(outcomes.listed.min()), int(outcomes.listed.max())),
        )  # fmt: skip
        drafts.append(draft.noting(*notices))
    return [group.naming(draft.take(group.rows)) for group in groups for draft in drafts], claims


def _is_plainly_counts(line: Line, several: bool) -> bool:
    """Whatever else its heading says, as `Count (%)` or `Probability` over 8/100 does."""
    is_no_share = not several and words.COUNT(line.heading) and abs(line.n - 100) > 3 and not words.THEORY(line.heading)
    return is_no_share or line.is_fractions or (line.of_student and not words.TOTAL(line.name))


def _runs_one_way(line: Line, outcomes: Outcomes) -> str:
    steps = np.diff(line.values)
    if np.count_nonzero(steps) < 5 or not (np.diff(outcomes.values) > 0).all():
        return ""
    if (steps >= 0).all():
        return "they only rise, as running totals do"
    falls = (steps <= 0).all() and line.values[0] > 2 * line.values[-1]
    return "they only fall, as waiting times or dice left after each throw do" if falls else ""


def _totals(outcomes: Outcomes, lines: list[Line]) -> tuple[list[Claim], dict[Line, list[Notice]]]:
    """Claims on the rows that add up the counts, and notices of one that says that it does and does not."""
    cells, rows = outcomes.cells, outcomes.rows
    counts = np.stack([line.values for line in lines], axis=1)
    claims, wrong = [], {}
    for row in np.setdiff1d(np.arange(max(0, rows[0] - 1), min(len(cells), rows[-1] + 4)), rows).tolist()[:50]:
        said, label = cells[row, [line.column for line in lines]], "".join(cells[row][cells[row].is_word][:1].texts())
        is_total = row > rows[-1] and words.TOTAL(label) and len(label) < 15
        partial = counts[:0] if is_total and (np.diff(rows) == 1).all() else counts[rows < row]
        sums = np.vstack([np.cumsum(partial[::-1], axis=0)[1:], counts.sum(axis=0)])
        if (sums == said.numbers).any(axis=0).all():
            claims.append(Claim(Role.SUMMARY, cells[row], SUMS_UP, label))
        elif is_total:
            claims.append(Claim(Role.OTHER, cells[row], "", label))
            for at in np.flatnonzero(abs(said.numbers - sums[-1]) > 0).tolist():
                wrong[lines[at]] = [
                    Notice("wrong-total", (said[at].address,), said=said[at].text, added=f"{lines[at].n:,.0f}")
                ]
    return claims, wrong
