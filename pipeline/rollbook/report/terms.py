"""What a report calls the outcomes of its dice and lab, and how it states a hypothesis."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from rollbook.analysis.fairness import OffOutcome
from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.verdicts import Verdict
from rollbook.dice import Dice
from rollbook.dice.decay import Decay
from rollbook.dice.die import Die
from rollbook.errors import UsageError
from rollbook.labs.events import DOUBLES, EVENTS, HALF_LIFE, event_ways, has_parity
from rollbook.labs.hypotheses import Claim, parse_claim
from rollbook.labs.lab import Group, Lab
from rollbook.render.values import shown
from rollbook.report.dice_words import fair_ones, first_die
from rollbook.report.figures.cells import total_cell
from rollbook.report.games.catalog import write_up_of
from rollbook.report.wording import a_or_an, came_up, came_up_against, capital, spelt

MOST_OFFERED = 12  # outcomes, in a list of predictions
MOST_FACES_OFFERED = 20
WAITS_OFFERED = 8
MOST_TOTALS_TO_TEST = 20
_VERBS = {"die": ("rolled", "rolling"), "coin": ("tossed", "tossing"), "spinner": ("spun", "spinning")}
_OF_FACES = {DOUBLES: "a double", "unlike": "a pair of different faces"}


@dataclass(frozen=True)
class Terms:
    dice: Dice
    lab: Lab | None

    @property
    def total(self) -> str:
        """`sum`, `face`, `colour` or `number of heads`."""
        return self.dice.word

    @property
    def totals(self) -> str:
        return self.dice.words

    @property
    def group(self) -> str:
        return write_up_of(self.lab).outcome

    @property
    def die(self) -> Die:
        return first_die(self.dice)

    @property
    def is_one(self) -> bool:
        """Whether one die, coin or spinner is all that is used."""
        return (self.dice.step or self.dice).count == 1

    @property
    def things(self) -> str:
        """`dice`, `coins` or `spinners`."""
        return self.die.noun(2)

    @property
    def the_dice(self) -> str:
        return f"the {self.die.kind if self.is_one else self.things}"

    @property
    def fair_dice(self) -> str:
        return f"a fair {self.die.kind}" if self.is_one else f"fair {self.things}"

    def fair_dice_do(self, verb: str) -> str:
        """`a fair die gives` or `fair dice give`."""
        return f"{self.fair_dice} {verb}{'s' if self.is_one else ''}"

    @property
    def fair_ones(self) -> str:
        return fair_ones(self.dice)

    @property
    def rolled(self) -> str:
        return _VERBS[self.die.kind][0]

    @property
    def rolling(self) -> str:
        return _VERBS[self.die.kind][1]

    def unit(self, basis: str) -> str:
        """What a bias would favour: a face, if the verdict's `basis` is the faces, and otherwise an outcome."""
        if basis == "faces" and self.die.kind != "spinner":
            return "side" if self.die.kind == "coin" else "face"
        return "horse" if self.dice.shape == "race" else "result" if " " in self.total else self.total

    def came_up(self, count: int) -> str:
        return self._verb(came_up(count))

    def came_up_against(self, count: int, expected: float) -> str:
        return self._verb(came_up_against(count, expected))

    def _verb(self, text: str) -> str:
        return text.replace("came up", "won").replace("come up", "win") if self.dice.shape == "race" else text

    def kind(self, row: OutcomeRow) -> str:
        return self._kind(row.name)

    def is_either_or(self, row: OutcomeRow) -> bool:
        """Whether its only rival is its not happening."""
        return self._is_either_or(row.name)

    def _is_either_or(self, name: str) -> bool:
        return self._kind(name) == "result" and bool(self._event(name) or len(self.rivals) == 2)

    def name(self, row: OutcomeRow) -> str:
        """`7`, `41 to 50`, `Red`, `horse 7` or `a point`."""
        return self._event(row.name) or self._named(self._label(row))

    def outcome(self, row: OutcomeRow) -> str:
        """`a sum of 7`, `the face 6`, `5 heads` or `a point`."""
        is_range = len(row.values) > 1 and self.dice.open_total not in row.values and not self.dice.names
        if is_range and not self._event(row.name) and self.dice.shape != "race":
            return f"{a_or_an(self.total)} from {self._label(row)}"
        return self._event(row.name) or self._outcome(self._label(row))

    def named(self, key: str) -> str:
        """Like `name`, for an outcome or an event as a hypothesis names it."""
        return self._event(key) or self._named(self._key_label(key))

    def all_named(self, keys: Iterable[str]) -> list[str]:
        return list(map(self.named, keys))

    def total_name(self, total: int) -> str:
        return self._named(shown(total_cell([total], self.dice)))

    def total_outcome(self, total: int) -> str:
        return self._outcome(shown(total_cell([total], self.dice)))

    def off(self, off: OffOutcome) -> str:
        """`the face 6 of die 1`, `the face 6 of the d6` or `a sum of 7`."""
        if off.die is None:
            return self.outcome(off.row)
        if self.die.names:
            face = capital(self.die.name(off.row.values[0]))
        else:
            face = f"the face {shown(total_cell(off.row.values))}"
        if len(set(self.dice.faces)) <= 1 and " " not in off.die:
            return face
        return f"{face} of {'' if ' ' in off.die else 'the '}{off.die}"

    def claim(self, verdict: Verdict | Claim) -> str:
        """The hypothesis as a clause, to follow "that"."""
        return " is ".join(self._sides(verdict))

    def question(self, verdict: Verdict) -> str:
        if verdict.claim.kind == "fair":
            return f"Is this {self.die.kind} fair?" if self.is_one else f"Are these {self.things} fair?"
        return f"Is {' '.join(self._sides(verdict))}?"

    def _sides(self, verdict: Verdict | Claim) -> tuple[str, str]:
        """What stands before and after "is"."""
        claim = verdict if isinstance(verdict, Claim) else verdict.claim
        if claim.outcome is None:
            if self.die.kind == "spinner":
                return f"each {(self.dice.step or self.dice).word}", "as likely as its size says"
            return self.the_dice if self.is_one else f"each {self.die.kind}", (
                f"equally likely to land on {'either' if self.die.kind == 'coin' else 'any'} of its sides"
            )
        if self.dice.shape == "decay" and claim.value is not None:
            if claim.outcome == HALF_LIFE:
                return (
                    "the half-life",
                    f"{float(claim.value):g} {self.dice.trial if claim.value == 1 else self.dice.trials}",
                )
            return f"one {self.die.kind}'s chance of being removed at a throw", f"equal to {shown(claim.value)}"
        outcome = self._keyed(claim.outcome)
        if claim.value == Fraction(1, 2) and len(both := self.rivals) == 2 and claim.outcome in both:
            return outcome, f"as likely as {self._keyed(both[claim.outcome == both[0]])}"
        if claim.value is not None:
            return f"the chance of {outcome}", f"equal to {shown(claim.value)}"
        if claim.rival is not None:
            return outcome, f"more likely than {self._keyed(claim.rival)}"
        if self._is_either_or(claim.outcome):
            return outcome, "more likely than not"
        return self.named(claim.outcome), f"the most likely {self._kind(claim.outcome)}"

    @property
    def rivals(self) -> list[str]:
        """The lab's events or, failing those, the outcomes, as a hypothesis names them."""
        return [group.name for group in self._groups] or list(map(self.dice.key, self.dice.distribution.totals))

    @property
    def _groups(self) -> tuple[Group, ...]:
        return self.lab.groups if self.lab else ()

    def _kind(self, name: str) -> str:
        if any(group.name == name for group in self._groups):
            return self.group
        return "result" if self._event(name) else self.total

    def _event(self, name: str) -> str | None:
        """The words for a lab's event or an everyday one. None for a single outcome, or a range of them."""
        label = next((group.label for group in self._groups if group.name == name), None)
        if label and not (name in EVENTS and label.casefold() == name):
            return write_up_of(self.lab).group_names.get(name, f"“{label}”")
        if (name in EVENTS or name in _OF_FACES) and (label or not self.dice.names):
            return _OF_FACES.get(name, f"an {name} {self.total}")
        return None

    def _label(self, row: OutcomeRow) -> str:
        is_one_wait = self.dice.shape == "wait" and row.label.isdigit()  # it may be the first of the open bin
        return row.label if is_one_wait else shown(total_cell(row.values, self.dice))

    def _key_label(self, key: str) -> str:
        total = None if self.dice.shape == "wait" else self.dice.total_named(key)
        return key if total is None else shown(total_cell([total], self.dice))

    def _keyed(self, key: str) -> str:
        return self._event(key) or self._outcome(self._key_label(key))

    def _named(self, label: str) -> str:
        if self.dice.shape == "race":
            return label if self.dice.names else f"horse {label}"
        if self.dice.shape == "bet":
            return "a win" if label == self.dice.label(self.dice.limits[0]) else "a loss"
        return f"“{label}”" if self.dice.names and self.total == "result" else label

    def _outcome(self, label: str) -> str:
        if self.dice.names or self.dice.shape == "race":
            return self._named(label)
        if self.total.startswith("number of ") and label.isdigit():
            things = self.total.removeprefix("number of ")
            number = label if things[0].isalpha() else spelt(int(label))  # not "2 6s"
            return f"{number} {things.removesuffix('s') if label == '1' else things}"
        return f"the face {label}" if self.total == "face" else f"{a_or_an(self.total)} of {label}"


def claim_sentence(text: str, dice: Dice, lab: Lab | None) -> str:
    """A hypothesis as a page shows it. One that does not suit these dice is shown as it was typed."""
    try:
        claim = parse_claim(text, dice, lab)
    except UsageError:
        return text
    terms = Terms(dice, lab)
    if claim.kind == "fair" and terms.die.kind != "spinner":
        return f"{capital(terms.the_dice)} {'is' if terms.is_one else 'are'} fair"
    return capital(terms.claim(claim))


def hypothesis_choices(dice: Dice, lab: Lab | None) -> list[tuple[str, str]]:
    """Rival answers to the lab's question, for a student to predict: each as it is typed, and as a sentence.

    They stand in the outcomes' own order, and quote no chance from theory, so the list gives nothing away.
    """
    if isinstance(dice, Decay):
        return _sentences([f"{HALF_LIFE}={throws}" for throws in _half_lives(dice)], dice, lab)
    rivals = Terms(dice, lab).rivals
    texts = [f"most-likely:{name}" for name in (rivals if lab and lab.groups else map(dice.key, _offered(dice)))]
    if dice.total_is_face and not (lab and lab.groups):
        texts.insert(0, "fair")
    elif len(rivals) == 2 and dice.shape != "wait":
        texts.append(f"{rivals[0]}=1/2")
    return _sentences(texts[: _most_offered(dice) + 1], dice, lab)


def hypotheses_to_test(dice: Dice, lab: Lab | None) -> list[tuple[str, str]]:
    """A teacher's longer list, with the lab's own hypothesis first, and theory's chances."""
    texts = [lab.default_claim if lab else "fair", "fair"]
    if dice.shape != "decay":
        distribution, key = dice.distribution, dice.key
        totals = [total for total in distribution.totals if total != dice.open_total]
        top, *rest = ranked = sorted(totals, key=lambda total: (-distribution.ways[total], -total))
        texts += [f"most-likely:{group.name}" for group in (lab.groups if lab else ())]
        texts += [f"{key(top)}>{key(other)}" for other in ([top - 1] if top - 1 in rest else rest[:1])]
        texts += [f"{key(top)}={distribution.probability(top)}"]
        for event in (EVENTS if dice.count == 2 else EVENTS[:2]) if has_parity(dice) else ():
            texts.append(f"{event}={Fraction(event_ways(event, dice), distribution.denominator)}")
        texts += [f"most-likely:{key(total)}" for total in sorted(ranked[:MOST_TOTALS_TO_TEST])]
    return _sentences(texts, dice, lab)


def _most_offered(dice: Dice) -> int:
    """Every face of one die is somebody's lucky number."""
    return MOST_FACES_OFFERED if dice.total_is_face and len(dice.faces[0]) <= MOST_FACES_OFFERED else MOST_OFFERED


def _offered(dice: Dice) -> list[int]:
    """Every outcome or, if there are too many, evenly spaced ones with the likeliest among them."""
    if dice.shape == "wait":
        step = ceil((dice.mean or 1) / 6)  # students expect the mean, so it must be on offer
        return sorted({1, *range(step, step * WAITS_OFFERED + 1, step)})[:WAITS_OFFERED]
    totals, weights = dice.distribution.totals, dice.distribution.weights
    step = ceil(len(totals) / _most_offered(dice))
    likeliest = len(totals) - 1 - weights[::-1].index(max(weights))
    return list(totals[likeliest % step :: step])


def _half_lives(dice: Decay) -> range:
    """Whole numbers of throws, up to the mean life and a little past it."""
    step = ceil(1 / dice.chance / 6)
    return range(step, step * WAITS_OFFERED + 1, step)


def _sentences(texts: list[str], dice: Dice, lab: Lab | None) -> list[tuple[str, str]]:
    choices = {}
    for text in texts:
        with suppress(UsageError):  # such as even=1 for dice that give nothing else
            choices[str(parse_claim(text, dice, lab))] = claim_sentence(text, dice, lab)
    return list(choices.items())
