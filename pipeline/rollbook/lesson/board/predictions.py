"""What the class predicted, and the two separate verdicts on each prediction."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from math import isfinite

from sqlalchemy import Connection

from rollbook.analysis.claims import lacks_faces
from rollbook.analysis.decay import DecayAnalysis
from rollbook.analysis.session import AnyAnalysis, analyze_session
from rollbook.analysis.verdicts import Verdict
from rollbook.classes.counting.count import ClassCount
from rollbook.errors import UsageError
from rollbook.ingest.virtual import roll_virtual
from rollbook.labs.hypotheses import Claim, parse_claim
from rollbook.labs.lab import USUAL_TRIALS, Lab
from rollbook.lesson.board.part import Part, Shown
from rollbook.lesson.board.runs import Runs, state_of
from rollbook.report.terms import claim_sentence, hypothesis_choices
from rollbook.report.wording import percent_range, points_at_most
from rollbook.rolls import Rolls, RollSession
from rollbook.store import sessions

THEORY = {"true": "True", "false": "False", "not-a-theory-question": "Cannot say"}
DATA = {
    "support": "Support it",
    "against": "Go against it",
    "cannot-tell": "Cannot tell",
    "unusual": "Do not fit it",
}
NO_FACES = {"code": "cannot-tell", "text": "Need every face"}


def made(count: ClassCount, part: Part, claims: Mapping[int, list[str]]) -> dict[int, str]:
    """Each student's first prediction for this part. It is theirs even if their rolls do not count."""
    notation, found = str(part.dice), {}
    for stored in reversed(count.sessions):
        if stored.id in claims and count.part_of(stored) == notation:
            found[stored.student_id or -stored.id] = claims[stored.id][0]
    return found


def tallied(lab: Lab, made: Iterable[str]) -> dict[Claim, int]:
    """How many students made each prediction. Those on offer come first, in the order in which phones list them."""
    votes: Counter[Claim] = Counter()
    for text, students in (_offered(lab) | Counter(made)).items():
        with suppress(UsageError):  # the class's lab has changed since
            votes[_claim(lab, text)] += students
    return dict(votes)


def view(
    connection: Connection, part: Part, votes: dict[Claim, int], runs: Runs, *, revealed: bool, done: bool
) -> list[Shown]:
    """The data's verdict is an ordinary test, so it waits until the rolling is done."""
    rows = {claim: {"text": _sentence(part.lab, claim), "students": students} for claim, students in votes.items()}
    if revealed:
        settled = [
            claim for claim, students in votes.items() if students or _theory(part.lab, claim)["code"] != "false"
        ]
        data = _data(connection, part, settled, runs) if done and part.counts and settled else None
        for claim in settled:
            rows[claim] |= {"theory": _theory(part.lab, claim)}
            if data is not None:
                rows[claim] |= {"data": data.get(claim, NO_FACES)}
    return list(rows.values())


@lru_cache(maxsize=64)
def _offered(lab: Lab) -> dict[str, int]:
    return {text: 0 for text, _ in hypothesis_choices(lab.dice, lab)}


@lru_cache(maxsize=1024)
def _claim(lab: Lab, text: str) -> Claim:
    return parse_claim(text, lab.dice, lab)


@lru_cache(maxsize=1024)
def _sentence(lab: Lab, claim: Claim) -> str:
    return claim_sentence(str(claim), lab.dice, lab)


@lru_cache(maxsize=1024)
def _theory(lab: Lab, claim: Claim) -> Shown:
    """No rolls can change theory's verdict, so any will do. It is wanted before the class has any."""
    if claim.kind == "fair":
        return {"code": "not-a-theory-question", "text": "Cannot say"}
    any_rolls = RollSession("", roll_virtual(lab.dice, USUAL_TRIALS, 0), "virtual")
    (verdict,) = analyze_session(any_rolls, lab, [claim]).hypotheses
    if tied := len(verdict.tied_with):
        is_even = tied + 1 == len(lab.groups or lab.dice.distribution.totals)
        return (
            {"code": "false", "text": "False (equally likely)"} if is_even else {"code": "tie", "text": "Joint first"}
        )
    return {"code": verdict.theory, "text": THEORY[verdict.theory]}


def _data(connection: Connection, part: Part, claims: Sequence[Claim], runs: Runs) -> dict[Claim, Shown]:
    """As the class's report judges them, faces and all. That reads every roll, so it is kept until one changes."""
    state = (part.lab, claims, [(state_of(run.stored), run.n) for run in part.recorded])
    kept = runs.verdicts.get(part.dice)
    if not kept or kept[0] != state:
        loaded = (sessions.load_rolls(connection, run.stored) for run in part.runs if run.n)
        pooled = Rolls.pooled([rolls.as_trials(part.dice)[0] for rolls in loaded])
        testable = [claim for claim in claims if not lacks_faces(claim, pooled, part.lab)]
        analysis = analyze_session(RollSession("", pooled, "browser"), part.lab, testable)
        said = {each.claim: {"code": each.data, "text": _in_words(each, analysis)} for each in analysis.hypotheses}
        kept = runs.verdicts[part.dice] = (state, said)
    return dict(kept[1])


def _in_words(verdict: Verdict, analysis: AnyAnalysis) -> str:
    """Data that do not rule a claim out say what else they allow."""
    if verdict.data != "consistent":
        return DATA[verdict.data]
    if isinstance(analysis, DecayAnalysis):
        low, high = analysis.half_life_interval
        allowed = f"any half-life from {low:.1f} " + (f"to {high:.1f}" if isfinite(high) else "up")
    elif verdict.row:
        allowed = "any chance from " + percent_range(verdict.row.interval, 1)
    else:
        allowed = f"a bias of up to {points_at_most(analysis.fairness.bias_ruled_out)} percentage points"
    return f"Fit it, and {allowed}"
