"""Which hypotheses are put to a session, and the standing of each."""

from collections.abc import Sequence

from rollbook.analysis.verdicts import Status
from rollbook.errors import UsageError
from rollbook.labs.events import DOUBLES
from rollbook.labs.hypotheses import Claim, claim_at_part, parse_claim
from rollbook.labs.lab import Lab
from rollbook.rolls import Rolls, RollSession


def name_of(session: RollSession) -> str:
    return session.student or session.name


def lacks_faces(claim: Claim, rolls: Rolls, lab: Lab | None) -> bool:
    """Whether the claim is about doubles, which the totals alone do not show."""
    is_named = any(group.name == DOUBLES for group in (lab.groups if lab else ())) or bool(rolls.dice.names)
    return DOUBLES in (claim.outcome, claim.rival) and not is_named and rolls.all_faces is None


def own_claims(
    session: RollSession, lab: Lab | None, asked: Sequence[str | Claim], warnings: list[str]
) -> tuple[tuple[Claim, Status], ...]:
    """Those asked, or else those predicted, that suit this session. Says in `warnings` why any was dropped."""
    predicted = []
    for text in session.predictions:
        try:
            predicted.append(claim_at_part(text, session.dice, lab))
        except UsageError:
            warnings.append(
                f'The prediction {text} of "{name_of(session)}" is about another game, so it was not tested.'
            )
    suited = [claim for each in asked if (claim := claim_at_part(str(each), session.dice, lab))]
    claims = dict.fromkeys(suited or filter(None, predicted))
    for claim in [claim for claim in claims if lacks_faces(claim, session.rolls, lab)]:
        warnings.append(f'{claim} was not tested for "{name_of(session)}": it needs both faces of every roll.')
        del claims[claim]
    fixed = lab and default_claim(session, lab)
    return tuple(
        (claim, "predicted" if claim in predicted else "default" if claim == fixed else "exploratory")
        for claim in claims
    )


def default_claim(session: RollSession, lab: Lab | None) -> Claim:
    claim = parse_claim(lab.default_claim if lab else "fair", session.dice, lab)
    return Claim("fair") if lacks_faces(claim, session.rolls, lab) else claim
