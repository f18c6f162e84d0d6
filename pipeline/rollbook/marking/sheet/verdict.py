"""The two separate verdicts on the hypothesis: theory's, and the data's."""

from rollbook.dice.decay import Decay
from rollbook.document import Blank, Table
from rollbook.marking.questions import Values
from rollbook.marking.sheet.experiment import Experiment, GroupRows
from rollbook.marking.sheet.paper import Paper, largest, question_table
from rollbook.report.wording import UNUSUAL, percent

TRUE, FALSE, NOT_FOR_THEORY = "true", "false", "theory cannot say"
RANKING = {"support": "support it", "against": "point against it", "cannot-tell": "cannot tell"}
FAIRNESS = {"consistent": "not unusual", "unusual": "unusual"}

_THEORY = "Using only theory, is the hypothesis true or false?"


def claimed_group(experiment: Experiment) -> GroupRows | None:
    """The group that the lab's hypothesis calls the most likely. None for any other hypothesis."""
    claim = experiment.lab.default_claim if experiment.lab else "fair"
    return next((each for each in experiment.groups if claim == f"most-likely:{each.group.name}"), None)


def facts(experiment: Experiment) -> dict[str, object]:
    claimed = claimed_group(experiment)
    return {"claimed": claimed and claimed.group, "luck": luck(experiment), "fair": _fair(experiment)}


def verdicts(paper: Paper, experiment: Experiment) -> Table:
    claimed = claimed_group(experiment)
    if not claimed:
        return _variation(paper, experiment) if experiment.is_basic else _fairness(paper, experiment)
    theory = _ranking_in_theory(paper, experiment, claimed)
    data = _most_rolled(paper, experiment) if experiment.is_basic else _ranking_in_rolls(paper, experiment, claimed)
    return question_table(theory, data)


def luck(experiment: Experiment) -> str:
    """How often luck does as much. The student compares this with 5%, so it must fall on the verdict's side."""
    p = experiment.p_value
    if experiment.verdict == "cannot-tell" and p <= UNUSUAL:
        p *= len(experiment.groups) - 1  # any of the other groups might have been the one ahead
    return chance_in_words(p)


def chance_in_words(p: float) -> str:
    if p < 0.001:
        return "less than 0.1%"
    if p > 0.99:
        return "more than 99%"
    return "just over 5%" if UNUSUAL < p < 0.0505 else f"about {percent(p)}"


def _ranking_in_theory(paper: Paper, experiment: Experiment, claimed: GroupRows) -> tuple[str, Blank]:
    trials = experiment.dice.trials

    def in_theory(values: Values) -> list[str]:
        likeliest = largest({each.group.name: values[each.chance] for each in experiment.groups})
        return [TRUE if likeliest == [claimed.group.name] else FALSE]

    return _THEORY, paper.select(
        "theory_verdict",
        "The hypothesis, in theory",
        [TRUE, FALSE] if experiment.is_basic else [TRUE, FALSE, NOT_FOR_THEORY],
        in_theory,
        how=f'Does "{claimed.group.label}" have the largest probability? Your {trials} cannot change what theory says.',
    )


def _ranking_in_rolls(paper: Paper, experiment: Experiment, claimed: GroupRows) -> tuple[str, Blank]:
    rival = max((each for each in experiment.groups if each != claimed), key=lambda each: each.whole.count)
    counts = " and ".join(f'{each.whole.count:,} for "{each.group.label}"' for each in (claimed, rival))
    gap = "That gap could be luck" if experiment.verdict == "cannot-tell" else "Luck rarely makes so wide a gap"
    return f"Do your {experiment.dice.trials} support the hypothesis, or point against it?", paper.select(
        "data_verdict",
        f"The hypothesis, from your {experiment.dice.trials}",
        list(RANKING.values()),
        RANKING[experiment.verdict],
        how=f"You have {counts}. {gap}. Compare whole groups, not single {experiment.dice.words}.",
    )


def _most_rolled(paper: Paper, experiment: Experiment) -> tuple[str, Blank]:
    return f"Which group did you {experiment.verb} most often? If there is a tie, pick one.", paper.select(
        "group_most_rolled",
        f"The group that you {experiment.done} most",
        [each.group.label for each in experiment.groups],
        lambda values: largest({each.group.label: values[f"count_{each.whole.key}"] for each in experiment.groups}),
        how=f"Compare the groups in the {experiment.times} column of {experiment.figure_3}.",
    )


def _fair(experiment: Experiment) -> str:
    """`fair dice`, `a fair coin`."""
    dice = experiment.dice
    thrown = (dice.die,) * dice.start if isinstance(dice, Decay) else (dice.step or dice).thrown
    return f"{'a ' if len(thrown) == 1 else ''}fair {thrown[0].noun(len(thrown))}"


def _variation(paper: Paper, experiment: Experiment) -> Table:
    """The idea behind a test of fairness, without the test."""
    exact = paper.select(
        "always_expected",
        "Whether counts always match theory",
        ["yes", "no"],
        "no",
        how="Luck moves every count up or down, so small differences are normal.",
    )
    return question_table((f"With {_fair(experiment)}, will your counts always match the expected counts?", exact))


def _fairness(paper: Paper, experiment: Experiment) -> Table:
    trials, questions = experiment.dice.trials, []
    if experiment.dice.shape == "throw" and not experiment.tested:  # no other sheet calls fairness its hypothesis
        things, verb = experiment.dice.thrown[0].noun(2), experiment.verb
        how = f"Theory assumes that {things} are fair. To find out about real {things}, you have to {verb} them."
        choices = [TRUE, FALSE, NOT_FOR_THEORY]
        blank = paper.select("theory_verdict", "The hypothesis, in theory", choices, NOT_FOR_THEORY, how=how)
        questions.append((_THEORY, blank))
    data = paper.select(
        "data_verdict",
        f"Whether your {trials} are unusual",
        list(FAIRNESS.values()),
        FAIRNESS[experiment.verdict],
        how=f"For your {trials} the chance is {luck(experiment)}. They are unusual only if it is 5% or less.",
    )
    return question_table(*questions, (f"Are your {trials} unusual?", data))
