"""A finished experiment as a page shows it: a few sentences and one chart for each part."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from rollbook.analysis.decay import DecayAnalysis
from rollbook.analysis.session import AnyAnalysis, SessionAnalysis
from rollbook.analysis.study import Analysis
from rollbook.document import Block, Paragraph
from rollbook.lesson.dice_spec import bar_colours
from rollbook.report.facts import session_facts
from rollbook.report.parts import parts_summary
from rollbook.report.prose import Prose
from rollbook.report.terms import claim_sentence

Shown = dict[str, object]


def result_of(analysis: Analysis[Any]) -> Shown:
    if not (parts := [part.whole for part in analysis.parts]):
        return {"said": [], "parts": [_part(analysis.whole, is_alone=True)]}
    # Several parts give luck several chances, so bias is told of once, allowing for them all.
    answer = takewhile(lambda block: isinstance(block, Paragraph), parts_summary(parts, "basic"))
    return {"said": _said(answer), "parts": [_part(each, is_alone=False) for each in parts]}


def _said(blocks: Iterable[Block]) -> list[Shown]:
    return [{"lead": block.lead, "text": block.text} for block in blocks if isinstance(block, Paragraph)]


def _part(analysis: AnyAnalysis, *, is_alone: bool) -> Shown:
    predicted = next((verdict for verdict in analysis.hypotheses if verdict.status == "predicted"), None)
    sentence = predicted and claim_sentence(str(predicted.claim), analysis.session.dice, analysis.lab)
    facts: dict[str, Any]
    if isinstance(analysis, DecayAnalysis):
        template, facts, chart = "web/decay_result.txt", {"analysis": analysis}, _dice_left(analysis)
    else:
        template, facts, chart = "web/own_result.txt", session_facts(analysis), _counts(analysis)
    prose = Prose(None, "basic", {}, **facts)
    blocks = prose.blocks(template, verdict=predicted, predicted=sentence, is_alone=is_alone)
    return {"title": analysis.dice.title, "said": _said(blocks), "chart": chart}


def _counts(analysis: SessionAnalysis) -> Shown:
    dice, rows, colours = analysis.dice, analysis.totals, bar_colours(analysis.dice, analysis.lab)
    return {
        "caption": f"How often each {dice.word} came up",
        "totals": [row.values[0] for row in rows],
        "labels": [row.label.replace(" or more", "+") if dice.open_total else row.label for row in rows],
        "colours": [colours.get(row.values[0]) if len(row.values) == 1 else None for row in rows],
        "counts": [row.count for row in rows],
        "expected": [float(row.n * row.probability) for row in rows],
    }


def _dice_left(analysis: DecayAnalysis) -> Shown:
    rows = analysis.throws
    return {
        "caption": f"The {analysis.dice.word} after each throw",
        "totals": list(range(len(rows) + 1)),
        "counts": [rows[0].start, *(row.left for row in rows)],
        "expected": [rows[0].start, *(row.expected for row in rows)],
    }
