"""A finished experiment as a page shows it: a few sentences and one chart for each part."""

from rollbook.analysis.decay import DecayAnalysis
from rollbook.analysis.methods.binomial import ALPHA
from rollbook.analysis.session import AnyAnalysis, SessionAnalysis
from rollbook.analysis.study import Analysis
from rollbook.dice.die import COLOURS
from rollbook.document import Paragraph
from rollbook.report.facts import session_facts
from rollbook.report.prose import Prose
from rollbook.report.terms import claim_sentence

Shown = dict[str, object]


def result_of(analysis: Analysis[AnyAnalysis]) -> Shown:
    parts = [part.whole for part in analysis.parts] or [analysis.whole]
    # Several parts give luck several chances, so each is called unusual only allowing for the others.
    excused = {row.analysis for row in analysis.across.rows if row.p_holm > ALPHA} if analysis.across else set()
    return {"parts": [_part(each, tells_bias=each not in excused) for each in parts]}


def _part(analysis: AnyAnalysis, *, tells_bias: bool) -> Shown:
    predicted = next((verdict for verdict in analysis.hypotheses if verdict.status == "predicted"), None)
    sentence = predicted and claim_sentence(str(predicted.claim), analysis.session.dice, analysis.lab)
    if isinstance(analysis, DecayAnalysis):
        template, facts, chart = "web/decay_result.txt", {"analysis": analysis}, _dice_left(analysis)
    else:
        template, facts, chart = "web/own_result.txt", session_facts(analysis), _counts(analysis)
    prose = Prose(None, "basic", {}, **facts)
    blocks = prose.blocks(template, verdict=predicted, predicted=sentence, tells_bias=tells_bias)
    said = [{"lead": block.lead, "text": block.text} for block in blocks if isinstance(block, Paragraph)]
    return {"title": analysis.dice.title, "said": said, "chart": chart}


def _counts(analysis: SessionAnalysis) -> Shown:
    dice, rows = analysis.dice, analysis.totals
    return {
        "caption": f"How often each {dice.word} came up",
        "totals": [row.values[0] for row in rows],
        "labels": [row.label.replace(" or more", "+") if dice.open_total else row.label for row in rows],
        "colours": [COLOURS.get(row.name) for row in rows],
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
