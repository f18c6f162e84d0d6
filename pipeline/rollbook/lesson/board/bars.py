"""Independent trials: a bar for each outcome, a tile for each event, and what theory says of both."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollbook.analysis.methods.binomial import usual_range
from rollbook.analysis.outcomes import bins_of
from rollbook.dice import Dice
from rollbook.labs.games.play import play
from rollbook.labs.games.solver import solve
from rollbook.labs.lab import Group, Lab
from rollbook.lesson.board import closing
from rollbook.lesson.board.colours import PLAIN, event_colours, total_colours
from rollbook.lesson.board.part import Part, Shown, counts_of, figure
from rollbook.lesson.board.runs import Run
from rollbook.report.terms import Terms
from rollbook.words import capital

MOST_BARS = 61


def view(part: Part, revealed: bool) -> Shown:
    dice, lab, bars = part.dice, part.lab, bars_of(part.dice)
    colours = [{total_colours(lab).get(total, PLAIN) for total in bar.totals} for bar in bars]
    events = _series(part, lab.groups, part.counts, revealed)
    grouped = ", in groups" if len(bars) < len(dice.distribution.totals) else ""
    shown = {
        "chart": "bars",
        "axis": capital(dice.word) + grouped + (f" ({bars[-1].label} means that or more)" if dice.open_total else ""),
        "labels": [bar.label for bar in bars],
        **_shared_axis(lab),
        "colours": [each.pop() if len(each) == 1 else PLAIN for each in colours],
        "ours": _series(part, bars, part.counts, revealed),
        "events": events
        | {
            "labels": [group.label for group in lab.groups],
            "colours": [event_colours(lab)[group.name] for group in lab.groups],
        },
        "figures": [*_winnings(part, revealed), *_moments(part, revealed)],
    }
    if revealed:
        shown |= {"one": _series(part, bars, counts_of(part.one_student), True), "closing": _closing(part, bars)}
    return shown


@lru_cache(maxsize=64)
def bars_of(dice: Dice) -> tuple[Group, ...]:
    totals = dice.distribution.totals
    runs = [(total,) for total in totals] if len(totals) <= MOST_BARS else [b.totals for b in bins_of(dice)]

    def label(run: tuple[int, ...]) -> str:
        if run[-1] == dice.open_total:
            return f"{run[0]}+"
        return dice.label(run[0]) if len(run) == 1 else f"{dice.label(run[0])} to {dice.label(run[-1])}"

    return tuple(Group(dice.key(run[0]), label(run), run) for run in runs)


@lru_cache(maxsize=128)
def _chances(dice: Dice, groups: tuple[Group, ...]) -> list[float]:
    return [float(dice.distribution.probability(*group.totals)) for group in groups]


def _series(part: Part, groups: tuple[Group, ...], counts: Mapping[int, int], revealed: bool) -> Shown:
    """Before the first roll, theory is for as many trials as one student will make."""
    n = sum(counts.values())
    if last := part.dice.open_total:
        counts = {**counts, last: sum(count for total, count in counts.items() if total >= last)}
    shown: Shown = {"n": n, "values": [sum(counts.get(total, 0) for total in group.totals) for group in groups]}
    if revealed and groups:
        chances, size = _chances(part.dice, groups), n or part.planned
        low, high = usual_range(size, chances)
        expected = [size * chance for chance in chances]
        shown["theory"] = {
            "n": size,
            "chances": chances,
            "expected": expected,
            "low": low.tolist(),
            "high": high.tolist(),
        }
    return shown


def _shared_axis(lab: Lab) -> Shown:
    """Where each bar stands, if the parts' outcomes are all numbers. `span` has the ends and the widest bar."""

    def places(dice: Dice) -> list[float]:
        return [total / dice.divisor for total in dice.distribution.totals]

    parts = lab.all_dice
    if len(parts) == 1 or any(each.mean is None or each.open_total or len(places(each)) > MOST_BARS for each in parts):
        return {}
    every = [places(each) for each in parts]
    widest = max(float(np.diff(each).min()) for each in every)
    return {"places": places(lab.dice), "span": [min(map(min, every)), max(map(max, every)), widest]}


def _moments(part: Part, revealed: bool) -> list[Shown]:
    dice, n = part.dice, part.counts.total()
    if dice.mean is None or dice.variance is None or part.lab.groups or part.lab.game:
        return []
    values, times = np.array(list(part.counts)) / dice.divisor, list(part.counts.values())
    mean = float(np.average(values, weights=times)) if n else None
    spread = sqrt(np.dot((values - mean) ** 2, times) / (n - 1)) if n > 1 else None
    figures = [figure("Mean" if dice.word == "mean" else f"Mean {dice.word}", mean, dice.mean if revealed else None)]
    if len(part.lab.all_dice) > 1:
        figures.append(figure("Spread (SD)", spread, sqrt(dice.variance) if revealed else None))
    return figures


def _winnings(part: Part, revealed: bool) -> list[Shown]:
    """Only for games of a fixed length. Otherwise the games that have finished are the short ones."""
    game = part.lab.game
    if not game or (solution := solve(game)).rolls_variance:
        return []
    if solution.rolls == 1:
        games = part.counts.total()
        net = sum(game.step(game.start, total).payout * count for total, count in part.counts.items())
    else:
        length = int(solution.rolls)
        whole = [run.totals[: len(run.totals) // length * length] for run in part.runs if run.stored.ordered]
        games = sum(map(len, whole)) // length
        net = play(game, np.concatenate(whole)).net() if games else 0
    return [figure("Mean gain in a game", float(net / games) if games else None, solution.net if revealed else None)]


def _closing(part: Part, bars: Sequence[Group]) -> Shown:
    """Follows the outcome that the lab's hypothesis names, or else the likeliest. It is made of whole bars."""
    dice, lab = part.dice, part.lab
    choices = (lab.groups if len(bars) == len(dice.distribution.totals) else ()) or tuple(bars)
    choices = tuple(each for each in choices if each.totals[-1] != dice.open_total) or choices
    chances = _chances(dice, choices)
    claimed = lab.default_claim.removeprefix("most-likely:").partition("=")[0].partition(">")[0]
    chance, watched = max(
        reversed(list(zip(chances, choices, strict=True))), key=lambda each: (each[1].name == claimed, each[0])
    )
    is_one_total = watched not in lab.groups and len(watched.totals) == 1

    def path(runs: Sequence[Run]) -> list[list[float]]:
        def hits(totals: ArrayLike) -> NDArray[np.bool_]:
            return np.isin(np.minimum(totals, dice.open_total or dice.limits[1]), watched.totals)

        listed = closing.turn_about([run.totals for run in runs if run.stored.ordered])
        rest = counts_of([run for run in runs if not run.stored.ordered])
        found, tried = hits(listed).astype(np.int64), np.ones(len(listed), np.int64)
        if rest:  # rolls with no order come in one step
            found = np.append(found, np.dot(hits(list(rest)), list(rest.values())))
            tried = np.append(tried, rest.total())
        return closing.path(found, tried)

    return {
        "label": capital(Terms(dice, lab).total_outcome(watched.totals[0])) if is_one_total else watched.label,
        "unit": dice.trials,
        "bars": [place for place, bar in enumerate(bars) if bar.totals[0] in watched.totals],
        "chance": chance,
        "band": closing.band(chance),
        "ours": path(part.runs),
        "one": path(part.one_student),
    }
