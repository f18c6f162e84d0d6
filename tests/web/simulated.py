"""A simulated class, stored as its phones would store it."""

import random

from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.ingest.virtual import roll_virtual
from rollbook.report.terms import hypothesis_choices
from rollbook.rolls import RollSession
from rollbook.store import classrooms, sessions, students
from rollbook.store.class_labs import class_lab, class_parts

FIRST = ["Ann", "Émile", "Maximilian", "Zoë", "Oluwaseun", "Ben", "Priyanka", "Wei"]
LAST = ["Lee", "Featherstonehaugh", "O'Neil", "Nguyen", "Kowalczyk-Brown"]
NAMES = [f"{first} {last}" for last in LAST for first in FIRST]


def play(book, name, joined=30, absent=0, share=1.0, rolled_with=None, **settings):
    """Make a class in which `joined` students have predicted, and made this share of their trials. Gives its code."""
    code = book.create_class(name, **settings).code
    context, choose = Context(book.location), random.Random(0)
    with context.database.writing() as connection:
        classroom = classrooms.named(connection, name)
        lab, n = class_lab(classroom.game, classroom.dice), round(share * (classroom.planned_rolls or 100))
        for number, student in enumerate(NAMES[: joined + absent]):
            student_id = students.add(connection, classroom.id, student).id
            for place, dice in enumerate(class_parts(classroom.game, classroom.dice) if number < joined else ()):
                offered = [text for text, _ in hypothesis_choices(dice, lab and lab.on(dice))]
                claims = tuple(choose.choices(offered)) if offered else ()
                thrown, trials = (dice.step, 45 * n) if dice.shape == "race" and number % 2 else (dice, n)
                rolls = roll_virtual(Dice.parse(rolled_with or str(thrown)), max(trials, 1), 10 * number + place)
                rolls = rolls.from_totals(thrown, rolls.totals[:trials], faces=rolls.faces if trials else None)
                session = RollSession("recorded", rolls, "browser", predictions=claims)
                sessions.add(connection, session, classroom.id, student_id)
    context.close()
    return code
