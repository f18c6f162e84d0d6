"""A lab's hypothesis about one outcome or event: what theory says of it, and what the student's trials do."""

from dataclasses import dataclass
from fractions import Fraction

from rollbook.document import Blank, Table
from rollbook.labs.hypotheses import Claim, parse_claim
from rollbook.marking.questions import Values
from rollbook.marking.sheet.experiment import Experiment, Outcome, Tested
from rollbook.marking.sheet.paper import Paper, largest, question_table
from rollbook.marking.sheet.verdict import FAIRNESS, FALSE, RANKING, TRUE, chance_in_words
from rollbook.render.values import shown

TABLE = "hypothesis"


@dataclass(frozen=True)
class Contender:
    label: str
    outcome: Outcome
    chance: str  # the name of the question that asks for its probability


@dataclass(frozen=True)
class Hypothesis:
    """`rivals` is empty if it gives a probability."""

    sentence: str
    claimed: Contender
    rivals: tuple[Contender, ...]
    value: Fraction | None

    @property
    def rival(self) -> Contender:
        return max(self.rivals, key=lambda each: (each.outcome.count, each.outcome.ways))


def about(experiment: Experiment, text: str) -> Hypothesis | None:
    """None unless the sheet has a row for each outcome that the hypothesis is about."""
    dice = experiment.dice
    claim: Claim = parse_claim(text, dice, experiment.lab)
    groups = {
        each.group.name: Contender(f'"{each.group.label}"', each.whole, each.chance) for each in experiment.groups
    }
    outcomes = {
        dice.key(row.totals[0]): Contender(f'"{row.label}"', row, f"chance_{row.key}")
        for row in (experiment.compared if experiment.has_row_for_each_total else ())
        if len(row.totals) == 1 and not experiment.compares_only_groups
    }
    named = outcomes | groups
    if dice.shape != "throw" or claim.outcome not in named or claim.rival not in (None, *named):
        return None
    claimed = named[claim.outcome]
    if claim.value is not None:
        return Hypothesis(f"The probability of {claimed.label} is {shown(claim.value)}", claimed, (), claim.value)
    if claim.rival:
        rival = named[claim.rival]
        return Hypothesis(f"{claimed.label} is more likely than {rival.label}", claimed, (rival,), None)
    rivals = tuple(each for each in (groups if claim.outcome in groups else outcomes).values() if each != claimed)
    among = "group" if claim.outcome in groups else dice.word
    return Hypothesis(f"{claimed.label} is the most likely {among}", claimed, rivals, None)


def table(paper: Paper, experiment: Experiment, hypothesis: Hypothesis, tested: Tested) -> Table:
    claimed = hypothesis.claimed

    def in_theory(values: Values) -> list[str]:
        if hypothesis.value is not None:
            return [TRUE if values[claimed.chance] == hypothesis.value else FALSE]
        chances = {each.chance: values[each.chance] for each in (claimed, *hypothesis.rivals)}
        return [TRUE if largest(chances) == [claimed.chance] else FALSE]

    theory = paper.select(
        "claim_in_theory",
        "The lab's hypothesis, in theory",
        [TRUE, FALSE],
        in_theory,
        how=f"Look at the probability of {claimed.label}. Your {experiment.dice.trials} cannot change that.",
    )
    questions = [("Using only theory, is this hypothesis true or false?", theory)]
    if not experiment.is_basic:
        questions.append(_in_trials(paper, experiment, hypothesis, tested))
    return question_table(*questions)


def _in_trials(paper: Paper, experiment: Experiment, hypothesis: Hypothesis, tested: Tested) -> tuple[str, Blank]:
    trials, luck = experiment.dice.trials, chance_in_words(tested.p_value)
    if hypothesis.rivals:
        question, verdicts = f"Do your {trials} support the hypothesis, or point against it?", RANKING
        how = f"The chance of so wide a gap is {luck}. The bigger count settles it only if that is 5% or less."
    else:
        question, verdicts = "If the hypothesis were true, would your count be unusual?", FAIRNESS
        how = f"For your count the chance is {luck}. It is unusual only if that is 5% or less."
    label = f"The lab's hypothesis, from your {trials}"
    return question, paper.select("claim_in_trials", label, list(verdicts.values()), verdicts[tested.verdict], how=how)
