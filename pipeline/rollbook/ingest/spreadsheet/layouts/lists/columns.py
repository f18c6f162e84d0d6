"""Lists that run down the columns of a table: one list, or one for each student or die."""

from dataclasses import replace

import numpy as np

from rollbook.ingest.spreadsheet.audit import Claim, Draft, Hints, Proposal, Role, Spread
from rollbook.ingest.spreadsheet.audit.common_dice import look_like_rolls, parse_dice, sides_for_faces
from rollbook.ingest.spreadsheet.audit.parts import are_students, heads_trials, side_counted, suggests_no_trials
from rollbook.ingest.spreadsheet.cells import headings, share, words
from rollbook.ingest.spreadsheet.layouts.groups import find_groups
from rollbook.ingest.spreadsheet.layouts.lists.lines import Lines
from rollbook.ingest.spreadsheet.layouts.lists.throws import Throw
from rollbook.ingest.spreadsheet.layouts.table import pooled

FEWEST_SURE_ROLLS = 5


def one_list(lines: Lines, throw: Throw, hints: Hints) -> Proposal:
    said = () if throw.faces else words.tokens(throw.heading)
    of_a_lab = heads_trials(throw.heading, hints.trials)
    doubt = headings.SOMETHING_ELSE if said and all(map(words.NOT_ROLLS, said)) and not of_a_lab else ""
    named = bool(throw.faces) or throw.first.is_named_as_rolls or of_a_lab
    few = throw.draft.size < FEWEST_SURE_ROLLS and not (named and lines.numbering)
    slight = few or not (named or throw.first.looks_like_rolls or hints.trials)
    is_a_guess = len(throw.face_columns) > 1 and not throw.proved and not hints.dice
    name = f"One roll of {len(throw.faces)} dice each time" if is_a_guess else "A list of rolls"
    drafts, claims = _grouped(lines, [replace(throw.draft, doubt=doubt, slight=slight)])
    return Proposal(name, {"layout": "rolls"}, drafts, claims, _support(throw))


def _support(throw: Throw) -> int:
    """Faces that make their total are some evidence, but two tallies also make a third."""
    if not throw.proved:
        return 0
    are_faces = sides_for_faces(Spread(np.concatenate([face.whole[:500] for face in throw.faces]))) is not None
    return are_faces + (all(map(words.DIE, throw.draft.headings)) or len(throw.faces[0]) > 20)


def column_each(lines: Lines) -> Proposal:
    throws = lines.throws
    names = [throw.heading for throw in throws]
    if len(set(names)) < len(names):
        names = [throw.first.upper or throw.heading for throw in throws]
    people = are_students(names, lines.trials) or words.STUDENT(throws[0].first.upper)
    spread = pooled([throw.columns[-1] for throw in throws])
    sure = any(throw.faces or throw.first.is_named_as_rolls or throw.first.looks_like_rolls for throw in throws)
    slight = (spread.n < FEWEST_SURE_ROLLS and not throws[0].faces) or not (sure or look_like_rolls(spread))
    drafts = []
    for throw, name, doubt in zip(throws, names, _doubts(lines, people), strict=True):
        if (
            throw.first.keeps_still
            and not lines.trials
            and len(throw.first.sample) >= 8
            and not (people and headings.are_people([name]))
        ):
            doubt = doubt or "they do not vary as rolls do"
        student = name if people and name else None
        drafts.append(replace(throw.draft, layout="columns", label=name, student=student, doubt=doubt, slight=slight))
    return Proposal("Separate students or dice", {"layout": "columns"}, *_grouped(lines, drafts))


def _doubts(lines: Lines, people: bool) -> list[str]:
    """For each line, why it may be something other than one more session."""
    texts = [throw.heading for throw in lines.throws]
    if lines.trials and all(heads_trials(text, lines.trials) for text in texts):
        sides = [side_counted(text, lines.trials[0]) for text in texts]
        return ["they may be the same tosses as the heads" if side and 0 in sides else "" for side in sides]
    if any(doubts := headings.odd_ones(texts, words.NAMES_A_RESULT, lambda own: suggests_no_trials(own, lines.trials))):
        return doubts
    if len(set(map(words.TOTAL, texts))) > 1 and not people:
        return ["" if words.TOTAL(text) else "a total stands beside them" for text in texts]
    why = ""
    if lines.are_unlike and not all(map(parse_dice, texts)):
        why = "they are unlike the numbers beside them"
    elif people and any(headings.says_student(column.heading) and column.filled for column in lines.rest):
        why = "each row already has a roll and a name"
    return ["", *[why] * (len(texts) - 1)]


def _grouped(lines: Lines, drafts: list[Draft]) -> tuple[list[Draft], list[Claim]]:
    rolled = np.any([~np.isnan(series.values) for draft in drafts for series in draft.series], axis=0)
    groups, naming = find_groups(lines.rest, lines.numbering, drafts[0].results, rolled, lines.trials)
    if lines.numbering and len(groups) == 1:
        numbers = lines.numbering.series.whole
        newest_first = numbers[0] > numbers[-1] and share(np.diff(numbers[:100]) == -1) > 0.8
        drafts = [draft.take(slice(None, None, -1)) if newest_first else draft for draft in drafts]
        drafts = [replace(draft, numbered=(int(numbers.min()), int(numbers.max()))) for draft in drafts]
    drafts = [replace(draft, numbered_as=lines.numbering.heading) for draft in drafts] if lines.numbering else drafts
    if naming or len(groups) > 1:
        drafts = [group.naming(draft.take(group.rows)) for group in groups for draft in drafts]
    return drafts, [*(column.claimed_as(Role.TEXT) for column in naming), *lines.claims]
