"""What a report calls the outcomes of its dice and game, and how it states a hypothesis."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from rollbook.analysis.fairness import OffOutcome
from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.verdicts import Verdict
from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.labs.events import DOUBLES, EVENTS, event_ways
from rollbook.labs.games.game import Game
from rollbook.labs.hypotheses import Claim, parse_claim
from rollbook.render.values import shown
from rollbook.report.figures.cells import total_cell
from rollbook.report.games.catalog import write_up_of
from rollbook.report.wording import capital

MOST_TOTALS_OFFERED = 20


@dataclass(frozen=True)
class Terms:
    dice: Dice
    game: Game | None

    @property
    def total(self) -> str:
        """`sum`, `face` or `total`."""
        return self.dice.word

    @property
    def group(self) -> str:
        return write_up_of(self.game).outcome

    @property
    def the_dice(self) -> str:
        return "the die" if self.dice.count == 1 else "the dice"

    @property
    def fair_dice(self) -> str:
        return "a fair die" if self.dice.count == 1 else "fair dice"

    def fair_dice_do(self, verb: str) -> str:
        """`a fair die gives` or `fair dice give`."""
        return f"{self.fair_dice} {verb}{'s' if self.dice.count == 1 else ''}"

    def kind(self, row: OutcomeRow) -> str:
        return self._kind(row.name)

    def name(self, row: OutcomeRow) -> str:
        """`7`, `41 to 50` or `a point`."""
        return self._name(row.name) if row.name[0].isalpha() else shown(total_cell(row.values))

    def outcome(self, row: OutcomeRow) -> str:
        """`a sum of 7`, `the face 6` or `a point`."""
        if len(row.values) > 1 and not row.name[0].isalpha():
            return f"a {self.total} from {self.name(row)}"
        return self._outcome(row.name)

    def off(self, off: OffOutcome) -> str:
        """`the face 6 of die 1`, `the face 6 of the d6` or `a sum of 7`."""
        if off.die is None:
            return self.outcome(off.row)
        if len(set(self.dice.faces)) == 1 and " " not in off.die:
            return f"the face {self.name(off.row)}"
        return f"the face {self.name(off.row)} of {'' if ' ' in off.die else 'the '}{off.die}"

    def claim(self, verdict: Verdict | Claim) -> str:
        """The hypothesis as a clause, to follow "that"."""
        return " is ".join(self._sides(verdict))

    def question(self, verdict: Verdict) -> str:
        if verdict.claim.kind == "fair":
            return "Is this die fair?" if self.dice.count == 1 else "Are these dice fair?"
        return f"Is {' '.join(self._sides(verdict))}?"

    def _sides(self, verdict: Verdict | Claim) -> tuple[str, str]:
        """What stands before and after "is"."""
        claim = verdict if isinstance(verdict, Claim) else verdict.claim
        if claim.outcome is None:
            return "the die" if self.dice.count == 1 else "each die", "equally likely to land on any of its sides"
        if claim.value is not None:
            return f"the chance of {self._outcome(claim.outcome)}", f"equal to {shown(claim.value)}"
        if claim.rival is not None:
            return self._outcome(claim.outcome), f"more likely than {self._outcome(claim.rival)}"
        if self._kind(claim.outcome) == "result":
            return self._name(claim.outcome), "more likely than not"
        return self._name(claim.outcome), f"the most likely {self._kind(claim.outcome)}"

    def _label(self, name: str) -> str | None:
        return next((group.label for group in (self.game.groups if self.game else ()) if group.name == name), None)

    def _kind(self, name: str) -> str:
        # A group's or an event's name starts with a letter, and a total's never does.
        return self.group if self._label(name) else "result" if name[0].isalpha() else self.total

    def _name(self, name: str) -> str:
        if label := self._label(name):
            return write_up_of(self.game).group_names.get(name, f"“{label}”")
        if name[0].isalpha():
            return {DOUBLES: "a double", "unlike": "a pair of different faces"}.get(name, f"an {name} {self.total}")
        return shown(int(name))

    def _outcome(self, name: str) -> str:
        if name[0].isalpha():
            return self._name(name)
        return f"the face {self._name(name)}" if self.total == "face" else f"a {self.total} of {self._name(name)}"


def claim_sentence(text: str, dice: Dice, game: Game | None) -> str:
    """A hypothesis as a page shows it. One that does not suit these dice is shown as it was typed."""
    try:
        claim = parse_claim(text, dice, game)
    except UsageError:
        return text
    if claim.kind == "fair":
        return "The die is fair" if dice.count == 1 else "The dice are fair"
    return capital(Terms(dice, game).claim(claim))


def hypothesis_choices(dice: Dice, game: Game | None) -> list[tuple[str, str]]:
    """Hypotheses for a page to offer, the default first: each as it is typed, and as a sentence."""
    distribution = dice.distribution
    ranked = sorted(distribution.totals, key=lambda total: (-distribution.ways[total], -total))
    top = ranked[0]
    runner_up = top - 1 if top - 1 in distribution.ways else ranked[1]
    texts = [game.default_claim if game else "fair", "fair"]
    texts += [f"most-likely:{group.name}" for group in (game.groups if game else ())]
    texts += [f"{top}>{runner_up}", f"{top}={distribution.probability(top)}"]
    for event in EVENTS if dice.count == 2 else EVENTS[:2]:
        texts.append(f"{event}={Fraction(event_ways(event, dice), distribution.denominator)}")
    texts += [f"most-likely:{total}" for total in sorted(ranked[:MOST_TOTALS_OFFERED])]
    choices = {}
    for text in texts:
        with suppress(UsageError):  # such as even=1 for dice that give nothing else
            choices[str(parse_claim(text, dice, game))] = claim_sentence(text, dice, game)
    return list(choices.items())
