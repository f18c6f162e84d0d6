"""Settle each draft's dice: the flag, then the file's own word, then the class's dice, then common use."""

import numpy as np

from rollbook.dice import Dice
from rollbook.dice.notation import MOST_DICE
from rollbook.ingest.spreadsheet.audit.common_dice import (
    USUAL_SIDES,
    Spread,
    dice_for_totals,
    dice_mentioned,
    dice_to_offer,
    parse_dice,
    sides_for_faces,
)
from rollbook.ingest.spreadsheet.audit.draft import Draft, Hints
from rollbook.ingest.spreadsheet.cells import Floats, Series, is_whole
from rollbook.ingest.spreadsheet.cells.headings import counts_something
from rollbook.ingest.spreadsheet.cells.words import TOTAL, Words
from rollbook.ingest.spreadsheet.limits import check_limit

_ENOUGH_ALONE = 15  # a shorter session takes the dice of the others in its file
_KEEPING = {"kh1": Words("advantage adv"), "kl1": Words("disadvantage disadv dis")}


def choose_dice(drafts: list[Draft], hints: Hints) -> list[Dice | None]:
    """None where nothing settles them."""
    if hints.dice and hints.dice_from_flag:
        return [hints.dice] * len(drafts)
    spreads = [[_spread(series, draft) for series in _telling(draft)] for draft in drafts]
    chosen = [_stated(draft, own, hints.usual_dice) for draft, own in zip(drafts, spreads, strict=True)]
    open_drafts = [place for place, dice in enumerate(chosen) if dice is None]
    for shape in dict.fromkeys(_shape(drafts[place]) for place in open_drafts):
        alike = [place for place in open_drafts if _shape(drafts[place]) == shape]
        pooled = [Spread.of_all(list(parts)) for parts in zip(*(spreads[place] for place in alike), strict=True)]
        shared = _by_common_use(drafts[alike[0]], pooled)
        for place in alike:
            chosen[place] = _own_or_shared(drafts[place], spreads[place], shared)
    return [_with_advantage(draft, dice) for draft, dice in zip(drafts, chosen, strict=True)]


def spread_of(draft: Draft) -> Spread:
    """Of the faces if any are written, and otherwise of the totals."""
    return Spread.of_all([_spread(series, draft) for series in _telling(draft)])


def fits(draft: Draft, dice: Dice, slips: float = 0) -> bool:
    """Whether all but a slip or two, or all but this share of the rolls, are possible."""
    spreads = [_spread(series, draft) for series in _telling(draft)]
    if not slips or (_has_faces(draft) and dice.count != len(spreads)):
        return _fits(draft, spreads, dice)
    possible = dice.faces if _has_faces(draft) else [dice.limits]
    return all(own.outside(ends[0], ends[-1]) <= slips * own.n for own, ends in zip(spreads, possible, strict=True))


def choices_of_dice(draft: Draft) -> list[str]:
    spread = spread_of(draft)
    if not _has_faces(draft):
        return dice_to_offer(spread, Spread(draft.totals.whole) if draft.counts and draft.totals else spread)
    count = len(draft.faces)
    check_limit(count, MOST_DICE, "dice in a roll")
    sides = [*[sides for sides in USUAL_SIDES if sides >= spread.high][:2], 6]
    own = [next((f"1d{each}" for each in USUAL_SIDES if each >= face.whole.max(initial=0)), "") for face in draft.faces]
    mixed = ["+".join(own)] if all(own) and len(set(own)) > 1 and not draft.rule else []
    return [*mixed, *(f"{count}d{each}{draft.rule}" for each in dict.fromkeys(sides))]


def _with_advantage(draft: Draft, dice: Dice | None) -> Dice | None:
    """A d20 rolled with advantage is the higher of two."""
    said = " ".join([draft.label, *draft.headings])
    rules = [rule for rule, words in _KEEPING.items() if words(said)]
    return Dice.parse(f"2d20{rules[0]}") if str(dice) == "1d20" and len(rules) == 1 else dice


def _telling(draft: Draft) -> list[Series]:
    """The faces if any are written, and otherwise the totals."""
    if draft.totals is None or any(len(face.whole) for face in draft.faces):
        return list(draft.faces)
    return [draft.totals]


def _has_faces(draft: Draft) -> bool:
    return _telling(draft)[0] is not draft.totals


def _shape(draft: Draft) -> tuple[int, str]:
    return (len(draft.faces) if _has_faces(draft) else 0), draft.rule


def _spread(series: Series, draft: Draft) -> Spread:
    if draft.counts is None:
        return Spread(series.whole)
    known = is_whole(series.values) & is_whole(draft.counts.values)
    return Spread(series.values[known], draft.counts.values[known])


def _fits(draft: Draft, spreads: list[Spread], dice: Dice) -> bool:
    if not _has_faces(draft):
        return spreads[0].nearly_fits(dice)
    return dice.count == len(spreads) and all(
        spread.nearly_within(sides[0], sides[-1]) for spread, sides in zip(spreads, dice.faces, strict=True)
    )


def _stated(draft: Draft, spreads: list[Spread], usual: Dice | None) -> Dice | None:
    if not _has_faces(draft) and spreads[0].are_tens:  # whose heading is often "d100"
        return None
    if draft.stated_dice:
        return _for_each_face(draft, draft.stated_dice)
    each = [parse_dice(heading) for heading in draft.headings]
    if _has_faces(draft) and len(each) == len(spreads) > 1 and all(d and d.count == 1 for d in each):
        named = parse_dice("+".join(map(str, each)))
        if named and not draft.rule and _fits(draft, spreads, named) and _is_believable(draft, spreads, named):
            return named
    for text in (draft.label, *draft.headings, *draft.titles, draft.grid.sheet or ""):
        mentions = dice_mentioned(text)
        if len(set(mentions)) == 1 and (named := parse_dice(mentions[0])):
            named = _for_each_face(draft, named)
            if _fits(draft, spreads, named) and _is_believable(draft, spreads, named):
                return named
    if (
        usual
        and _fits(draft, spreads, usual)
        and _lists_outcomes_of(draft, usual)
        and not (draft.rule and draft.rule not in str(usual))
    ):
        return usual
    if usual and not _has_faces(draft) and 4 <= spreads[0].n < 10:  # too short for a slip to show by itself
        totals = usual.distribution.totals
        return usual if spreads[0].outside(totals[0], totals[-1]) == 1 else None
    return None


def _for_each_face(draft: Draft, dice: Dice) -> Dice:
    """`d6` above two columns of faces means 2d6."""
    if dice.count == 1 and len(draft.faces) > 1:
        return parse_dice(f"{len(draft.faces)}{dice.pools[0].die}{draft.rule}") or dice
    return dice


def _is_believable(draft: Draft, spreads: list[Spread], dice: Dice) -> bool:
    """`D8` may be the eighth die, and `two 6-sided dice` is not one, so a die named in passing must be well used."""
    if not dice.count or any(len(sides) not in USUAL_SIDES for sides in dice.faces):
        return False
    if dice.count > 1 and not _has_faces(draft):  # "Roll three dice" may stand over a list of single faces
        return not dice.is_plain_sum or spreads[0].n < 10 or spreads[0].high > len(dice.faces[0])
    pairs = zip(spreads, dice.faces, strict=True)
    return all(sides[0] != 1 or (spread.covers(len(sides)) and spread.high <= len(sides)) for spread, sides in pairs)


def _by_common_use(draft: Draft, spreads: list[Spread]) -> Dice | None:
    if _has_faces(draft):
        together = sides_for_faces(Spread.of_all(spreads))
        own = [sides_for_faces(spread) if spread.n >= 30 else together for spread in spreads]
        sides = own if all(own) and not draft.rule else [together] * len(spreads)
        if not all(sides):
            return None
        if len(set(sides)) > 1 and any(spread.low > 1 for spread in spreads):
            return None  # 14 + 3 may be a roll and its modifier
        return parse_dice(f"{len(sides)}{sides[0]}{draft.rule}" if len(set(sides)) == 1 else "+".join(map(str, sides)))
    spread = spreads[0]
    if draft.counts is not None and draft.totals is not None:
        return _for_tally(draft, np.unique(draft.totals.whole), spread)
    if any(map(counts_something, draft.headings)):
        return None
    named_two = len(draft.faces) == 2 or (spread.n < 10 and any(map(TOTAL, draft.headings)))
    return Dice.parse("2d6") if named_two and not spread.outside(2, 12) else dice_for_totals(spread)


def _for_tally(draft: Draft, listed: Floats, spread: Spread) -> Dice | None:
    sides = len(listed)
    one_die = sides in USUAL_SIDES and np.array_equal(listed, np.arange(1, sides + 1))
    if one_die and (sides != 12 or spread.outside(2, 12) > 1):
        return Dice.parse(f"d{sides}") if spread.covers(sides) or sides <= 6 else None
    dice = Dice.parse("2d6") if sides >= 10 and listed[0] >= 2 and listed[-1] == 12 else dice_for_totals(spread)
    return dice if dice and _lists_outcomes_of(draft, dice) else None


def _lists_outcomes_of(draft: Draft, dice: Dice) -> bool:
    """A row for an impossible total rules the dice out even with a count of 0, unless every total has its row too."""
    if draft.counts is None or draft.totals is None or draft.faces:
        return True
    empty = set(draft.totals.values[np.nan_to_num(draft.counts.values) == 0]) & set(draft.totals.whole)
    return empty <= set(dice.distribution.totals) or set(draft.totals.whole) >= set(dice.distribution.totals)


def _own_or_shared(draft: Draft, spreads: list[Spread], shared: Dice | None) -> Dice | None:
    """One file may hold a d6 and a d20, so a session that is long enough speaks for itself."""
    own = _by_common_use(draft, spreads)
    spread = Spread.of_all(spreads)
    if shared is None or spreads[0].n == 0:
        return own or shared
    if spreads[0].n < _ENOUGH_ALONE and draft.counts is None:
        return shared if _fits(draft, spreads, shared) or own is None else own
    if own and own != shared and _fits(draft, spreads, shared) and spread.low == spread.high:
        return shared
    if own is None and shared.count == 1 and not spread.covers(len(shared.faces[0])) and spread.high > 6:
        return None
    return own or shared
