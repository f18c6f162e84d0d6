"""From what the user asked for, their lab and their class, to new sessions in the database."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rollbook.classes import lookup, names
from rollbook.classes.choosing import lab_on
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import ChoiceNeededError, UsageError
from rollbook.labs.catalog import load_lab
from rollbook.labs.hypotheses import parse_claim
from rollbook.labs.lab import Lab
from rollbook.results import SessionInfo, info_of
from rollbook.rolls import Origin, Rolls, RollSession, check_planned
from rollbook.store import sessions
from rollbook.store.class_labs import class_lab, class_parts, part_for

USUAL_DICE = "2d6"
USUAL_ROLLS = 100


@dataclass(frozen=True)
class Experiment:
    """What the user asked for. Whatever is None comes from the lab or the class, or is the usual."""

    dice: str | None = None
    n: int | None = None
    student: str | None = None
    classroom: str | None = None
    lab: str | Path | Lab | None = None
    hypotheses: tuple[str, ...] = ()
    rolled_with: str | None = None
    match: tuple[str, ...] = ()


def empty_sessions(context: Context, experiment: Experiment, origin: Origin) -> list[RollSession]:
    """One for each part of the lab, or one alone for the dice that were named."""
    classroom = lookup.peek_classroom(context.database, experiment.classroom)
    game, usual = (classroom.game, classroom.dice) if classroom else (None, None)
    named = Dice.parse(experiment.dice) if experiment.dice else None
    lab = load_lab(experiment.lab) if experiment.lab else None
    if lab and (named or lab.stored != game):
        lab = lab_on(lab, named)
    elif not named or part_for(game, usual, str(named), True):
        lab = class_lab(game, usual)
    parts = (named,) if named else lab.all_dice if lab else class_parts(game, usual) or (Dice.parse(USUAL_DICE),)
    at_parts = [lab and lab.on(dice) for dice in parts]
    predictions = _predictions(experiment.hypotheses, parts, at_parts)

    def planned(dice: Dice, part: Lab | None) -> int:
        if experiment.n is not None:
            return check_planned(experiment.n)
        is_for_class = not (experiment.lab and usual) or part_for(game, usual, str(dice), True)
        return (classroom and is_for_class and classroom.planned_rolls) or (part.trials if part else USUAL_ROLLS)

    return [
        RollSession(
            name=session_name(origin, dice),
            rolls=Rolls.from_list(dice, []),
            origin=origin,
            rolled_with=names.tidy_note(experiment.rolled_with),
            planned_rolls=planned(dice, part),
            predictions=tuple(dict.fromkeys(claims)),
            game=part.stored if part else None,
        )
        for dice, part, claims in zip(parts, at_parts, predictions, strict=True)
    ]


def session_name(origin: Origin, dice: Dice) -> str:
    return f"{'virtual' if origin == 'virtual' else 'recorded'} {dice}"[: names.LONGEST_NAME]


def _predictions(typed: Sequence[str], parts: Sequence[Dice], labs: Sequence[Lab | None]) -> list[list[str]]:
    """Each hypothesis goes to the parts that it is about: "a wins" says nothing of B against C."""
    claims: list[list[str]] = [[] for _ in parts]
    for text in typed:
        refusals = []
        for dice, lab, found in zip(parts, labs, claims, strict=True):
            try:
                found.append(str(parse_claim(text, lab.dice if lab else dice, lab)))
            except UsageError as error:
                refusals.append(error)
        if len(refusals) == len(parts):
            raise refusals[0]
    return claims


def store_new(context: Context, new: Sequence[RollSession], experiment: Experiment) -> list[SessionInfo]:
    answers = experiment.match
    while True:
        notes: list[str] = []
        try:
            with context.database.writing() as connection:
                classroom = lookup.ensure_classroom(connection, experiment.classroom, notes)
                student = (
                    Roster(connection, classroom).match(experiment.student, answers) if experiment.student else None
                )
                classroom_id, student_id = classroom.id if classroom else None, student.id if student else None
                ids = [sessions.add(connection, session, classroom_id, student_id) for session in new]
                stored = [lookup.find_session(connection, session_id) for session_id in ids]
            break
        except ChoiceNeededError as question:
            answers = (*answers, str(context.choose(question).options["match"]))
    for note in notes:
        context.notify(note)
    return list(map(info_of, stored))
