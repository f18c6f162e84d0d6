"""From a student's session to what their worksheet is made from."""

from dataclasses import replace

from rollbook.analysis.session import SessionAnalysis, analyze_session
from rollbook.labs.lab import Lab
from rollbook.marking.sheet import hypothesis
from rollbook.marking.sheet.experiment import EDITION, Experiment, Tested, check_size
from rollbook.marking.sheet.shapes.decay import MOST_THROWS
from rollbook.marking.sheet.shapes.means import are_sample_sizes
from rollbook.marking.sheet.verdict import claimed_group
from rollbook.report.options import Level
from rollbook.rolls import Rolls, RollSession


def experiment_from(session: RollSession, lab: Lab | None, level: Level) -> Experiment:
    """A class marks one hypothesis, the lab's, whatever each student predicted."""
    analysis = analyze_session(replace(session, predictions=(), game=None), lab)
    session, lab, left = analysis.session, analysis.lab, list[int]()
    if not (lab and lab.parts and are_sample_sizes(lab.all_dice)):  # that sheet counts no ways
        check_size(session.dice)
    if session.dice.shape == "decay":
        left = max(session.rolls.runs, key=len)[:MOST_THROWS].tolist()
        session = replace(session, rolls=Rolls.from_totals(session.dice, left))
        analysis = analyze_session(session, lab)
    own = analysis.hypotheses[0]
    made = Experiment(session.dice, lab, session.rolls.counts, own.data, own.p_value, level, None, left, EDITION)
    if claimed_group(made):
        return made
    p_value = analysis.p_value
    # The sheet shows only the totals, so it gives their own chance, unless another test decided the verdict.
    if isinstance(analysis, SessionAnalysis) and analysis.fit.unusual == analysis.unusual:
        p_value = analysis.fit.p_value
    tested = Tested(str(own.claim), own.data, own.p_value) if hypothesis.about(made, str(own.claim)) else None
    return replace(made, verdict="unusual" if analysis.unusual else "consistent", p_value=p_value, tested=tested)
