"""What a lab is."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Self

from rollbook.dice import Dice
from rollbook.rolls import RollSession

if TYPE_CHECKING:
    from rollbook.labs.games.game import Game

USUAL_TRIALS = 100


@dataclass(frozen=True)
class Group:
    """An event: totals that a lab treats alike. `payout` is None if nothing is staked, or the game goes on."""

    name: str  # as typed in a hypothesis: "lose"
    label: str  # as shown in a report: "Craps"
    totals: tuple[int, ...]
    payout: Fraction | None = None


@dataclass(frozen=True)
class Part:
    """One of the trials that a lab compares. Each has sessions of its own, which are never pooled with another's."""

    dice: Dice
    claim: str = "fair"


@dataclass(frozen=True, kw_only=True)
class Lab:
    """A lab, at one of its parts: `dice` is that part's. `groups` is empty, or holds every total exactly once."""

    name: str
    title: str
    dice: Dice
    question: str = ""
    description: str = ""
    instructions: tuple[str, ...] = ()
    ages: str = ""
    equipment: str = ""
    trials: int = USUAL_TRIALS  # of each part
    groups: tuple[Group, ...] = ()
    default_claim: str = "fair"
    parts: tuple[Part, ...] = ()  # empty if there is only one
    text: str | None = None  # a teacher's own file

    @property
    def stored(self) -> str:
        """The text from which `lab_from_stored` makes this lab again."""
        return self.text or self.name

    @property
    def game(self) -> "Game | None":
        """This lab, if it is played for stakes."""
        return None

    @property
    def all_dice(self) -> tuple[Dice, ...]:
        return tuple(part.dice for part in self.parts) or (self.dice,)

    def on(self, dice: Dice) -> Self | None:
        """This lab at the part that a session of these dice belongs to, or None if there is none.

        Rolls of the throw that a trial repeats belong to that trial. A built-in lab with one part and no events takes
        any dice of its own kind, and then drops the words that were written for its usual ones.
        """
        for part in self.parts or (Part(self.dice, self.default_claim),):
            if dice == part.dice or (dice == part.dice.step and [each.step for each in self.all_dice].count(dice) == 1):
                return self if part.dice == self.dice else replace(self, dice=part.dice, default_claim=part.claim)
        if self.text or self.parts or self.groups or self.game or _kind(dice) != _kind(self.dice):
            return None
        question = self.question if dice.word in ("face", "sum", self.dice.word) and dice.total_is_face else ""
        return replace(
            self,
            title=self.title if question or dice.shape in ("throw", "race", "decay") else dice.title,
            dice=dice,
            question=question or usual_question(dice),
            description="",
            instructions=(),
            equipment=dice.materials,
            default_claim="fair",
        )

    def trials_of(self, session: RollSession) -> RollSession:
        """The session as this lab counts it: rolls of 2d6 become the winners of races. Any other stays as it is."""
        part = self.on(session.dice)
        if part is None or part.dice == session.dice:
            return session
        rolls, unfinished = session.rolls.as_trials(part.dice)
        return replace(session, rolls=rolls, recorded=session.rolls, unfinished=unfinished)


def usual_question(dice: Dice) -> str:
    own = {"decay": "What is the half-life?", "race": "Which horse is likeliest to win?"}
    return own.get(dice.shape, f"Which {dice.word} is likeliest?")


def _kind(dice: Dice) -> object:
    return dice.shape, {(type(pool), pool.dice[0].kind) for pool in dice.pools}, dice.total_is_face
