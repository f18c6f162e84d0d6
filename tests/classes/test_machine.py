"""Long random sequences of a teacher's and students' actions, against a model that knows every roll's true identity.

For a longer run, set ROLLBOOK_MACHINE_RUNS.
"""

import os
import random
import sqlite3
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from rollbook import ChoiceNeededError, Rollbook
from rollbook.classes import register, sources
from rollbook.lesson import board, joining, student
from rollbook.lesson import switches as lesson
from rollbook.lesson.intake import Intake
from rollbook.lesson.refusals import NotNowError, NotSignedInError
from tests.book.files import write, write_totals

pytestmark = pytest.mark.slow

FEWEST = 24  # in a run, so that chance has no part
HEAD = "Session,Session name,Student,Dice,Rolled with,Order,Count,Total,Die 1,Die 2,Roll key\n"
picks = st.integers(0, 59)


@dataclass
class Held:
    """A stored session. `rolls` maps each true roll's key to its total; the keys of one run share `run`."""

    owner: str
    run: int | None = None
    rolls: dict[str, int] = field(default_factory=dict)
    standing: bool = True
    successor: int | None = None


@dataclass
class File:
    run: int
    rolls: dict[str, int]
    seat: str | None = None


def one_of(things, pick):
    return list(things)[pick % len(things)]


class Classroom(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.warnings = []
        self.book = Rollbook(Path(self.folder.name, "rollbook.db"), confirm=self.agree)
        self.context = self.book._context
        self.intake = Intake(self.context)
        self.code = self.book.create_class("7B", dice="2d6", n=50).code
        self.watcher, self.checked = sqlite3.connect(Path(self.folder.name, "rollbook.db")), None
        self.teams = {}  # each student's set of partners, themselves included
        self.held, self.files, self.phones, self.taken_back = {}, [], {}, set()
        self.serial = 0
        self.before, self.may_lose = {}, set()

    def teardown(self):
        self.watcher.close()
        self.intake.close()
        self.book.close()
        self.folder.cleanup()

    def agree(self, warning):
        self.warnings.append(warning)
        return True

    def number(self):
        self.serial += 1
        return self.serial

    def throw(self, n):
        return {f"k{self.number()}": self.dice.randint(1, 6) + self.dice.randint(1, 6) for _ in range(n)}

    def sessions(self, standing=True):
        return [key for key, held in self.held.items() if held.standing == standing and held.rolls]

    def seat(self, token):
        """The session that a phone adds to, or None if it is shut out."""
        with suppress(NotNowError, NotSignedInError):
            return int(student.status(self.context, token)["seat"].split("-")[0])
        return None

    def set_aside(self, key, successor):
        self.held[key].standing, self.held[key].successor = False, successor
        self.may_lose |= self.teams[self.held[key].owner]
        for info in self.book.list_sessions():  # the empty recording in which a phone goes on
            if info.id not in self.held:
                assert (info.n, info.student) == (0, self.held[key].owner)
                self.held[info.id] = Held(info.student)

    @initialize(seed=st.integers())
    def begin(self, seed):
        self.dice = random.Random(seed)
        for _ in range(4):
            self.enrol()
        self.roll_on_paper(30)

    @precondition(lambda self: len(self.teams) < 4)
    @rule()
    def enrol(self):
        name = f"Student{self.number()}"
        self.book.add_student("7B", name)
        self.teams[name] = {name}

    @rule(n=st.integers(FEWEST, 40))
    def roll_on_paper(self, n):
        self.files.append(File(self.number(), self.throw(n)))

    @rule(pick=picks, more=st.integers(1, 30))
    def roll_more_on_paper(self, pick, more):
        file = one_of(self.files, pick)
        self.files.append(File(file.run, file.rolls | self.throw(more)))

    @rule(
        pick=picks,
        who=picks,
        name=st.sampled_from(["Book1", "rolls", "rolls (1)", None]),
        by_student=st.booleans(),
        answer=st.sampled_from([0, 1]),
    )
    def hand_in(self, pick, who, name, by_student, answer):
        file, owner = one_of(self.files, pick), one_of(self.teams, who)
        path = Path(self.folder.name, f"{name or f'log {self.number()}'}.csv")
        if file.seat:
            rows = (
                f"seat-{file.seat},recorded,,2d6,,as rolled,1,{total},,,key-{key}\n"
                for key, total in file.rolls.items()
            )
            write(path, HEAD + "".join(rows))
        else:
            write_totals(path, file.rolls.values())
        self.context.by_student = by_student
        try:
            result = self.book.import_files(path, classroom="7B", student=owner)
        except ChoiceNeededError as question:
            self.may_lose |= set(self.teams)  # it has asked first
            result = self.book.import_files(path, classroom="7B", student=owner, **question.choices[answer].options)
        self.context.by_student = False
        (session,) = result.files[0].sessions
        held = self.held.setdefault(session.info.id, Held(owner, file.run, dict(file.rolls)))
        assert held.run == file.run
        held.owner = owner
        if session.status == "extended":
            held.rolls |= {
                key: total for key, total in file.rolls.items() if key not in held.rolls.keys() | self.taken_back
            }
        assert self.rolls_of(file.rolls) <= self.rolls_of(held.rolls)
        if session.status == "replaced":
            for info in self.book.list_sessions(deleted=True):
                if self.held[info.id].standing:
                    assert self.held[info.id].owner == owner
                    self.set_aside(info.id, session.info.id)

    def rolls_of(self, rolls):
        return rolls.keys() - self.taken_back

    @rule(who=picks)
    def take_a_phone(self, who):
        name = one_of(self.teams, who)
        (number,) = (each.id for each in self.book.show_class("7B").students if each.name == name)
        code = joining.pass_for_student(self.context, lesson.open_class(self.context, self.code), number)
        token = self.phones[name] = joining.join(self.context, code, "")
        self.held.setdefault(self.seat(token), Held(name))
        self.record(list(self.phones).index(name), 1, save=False)

    @precondition(lambda self: self.phones)
    @rule(pick=picks, n=st.integers(1, 20), save=st.booleans())
    def record(self, pick, n, save):
        token = one_of(self.phones.values(), pick)
        if held := self.held.get(self.seat(token)):
            thrown = self.throw(n if held.rolls else FEWEST + n)
            held.run, held.rolls = held.run or self.number(), held.rolls | thrown
            self.intake.record(token, [{"key": key, "total": total} for key, total in thrown.items()])
            if save:
                self.files.append(File(held.run, dict(held.rolls), student.status(self.context, token)["seat"]))

    @precondition(lambda self: self.phones)
    @rule(pick=picks)
    def undo(self, pick):
        token = one_of(self.phones.values(), pick)
        if (held := self.held.get(self.seat(token))) and len(held.rolls) > FEWEST:
            key, _ = held.rolls.popitem()
            self.intake.record(token, [{"key": f"undo {self.number()}", "undo": key}])
            self.taken_back.add(key)
            self.may_lose |= self.teams[held.owner]

    @precondition(lambda self: self.sessions())
    @rule(pick=picks, roll=picks, remove=st.booleans())
    def correct(self, pick, roll, remove):
        held = self.held[session := one_of(self.sessions(), pick)]
        key = one_of(held.rolls, roll)
        number = list(held.rolls).index(key) + 1
        partners = [
            self.held[each]
            for each in self.sessions()
            if self.held[each].owner in self.teams[held.owner] - {held.owner}
        ]
        copies = [each for each in partners if list(each.rolls.values()) == list(held.rolls.values())]
        to = None if remove and len(held.rolls) > FEWEST else 14 - held.rolls[key] if held.rolls[key] != 7 else 2
        self.book.edit(session, roll=number, to=to, remove=to is None)
        for each in (held, *copies):
            if to is None:
                self.taken_back.add(list(each.rolls)[number - 1])
                del each.rolls[list(each.rolls)[number - 1]]
            else:
                each.rolls[list(each.rolls)[number - 1]] = to
        self.may_lose |= self.teams[held.owner]

    @precondition(lambda self: len(self.teams) > 2)
    @rule(first=picks, second=picks)
    def merge(self, first, second):
        gone = one_of(self.teams, first)
        kept = one_of([name for name in self.teams if name != gone], second)
        self.book.merge_students("7B", gone, kept)
        self.join_teams(gone, kept)
        self.leave(gone, heir=kept)

    def join_teams(self, first, second):
        team = self.teams[first] | self.teams[second]
        self.teams |= dict.fromkeys(team, team)

    def leave(self, name, heir):
        self.teams.pop(name).discard(name)
        for held in self.held.values():
            held.owner = heir if held.owner == name else held.owner

    @precondition(lambda self: self.sessions())
    @rule(pick=picks, who=picks)
    def move(self, pick, who):
        session, owner = one_of(self.sessions(), pick), one_of(self.teams, who)
        self.book.edit(session, student=owner)
        self.held[session].owner = owner

    @rule(first=picks, second=picks)
    def pair_or_part(self, first, second):
        first, second = one_of(self.teams, first), one_of(self.teams, second)
        self.book.set_partners("7B", first, second)
        if first != second:
            self.join_teams(first, second)
        else:
            self.teams[first].discard(first)
            self.teams[first] = {first}

    @precondition(lambda self: self.sessions())
    @rule(pick=picks)
    def remove(self, pick):
        held = self.held[session := one_of(self.sessions(), pick)]
        self.book.delete(session)
        held.standing = False
        self.may_lose.add(held.owner)

    @precondition(lambda self: self.sessions(standing=False))
    @rule(pick=picks)
    def restore(self, pick):
        held = latest = self.held[session := one_of(self.sessions(standing=False), pick)]
        key = session
        while latest.successor in self.held:
            latest = self.held[key := latest.successor]
        self.book.restore(session)
        swapped = latest.standing and latest.owner in self.teams[held.owner]
        held.standing, held.successor = True, None
        if swapped:
            self.set_aside(key, session)

    @rule(pick=picks, flip=st.booleans())
    def choose(self, pick, flip):
        if waiting := self.book.show_class("7B").attention:
            kept, other = one_of(waiting, pick).sessions[:: -1 if flip else 1]
            self.book.choose(kept, other)
            self.set_aside(other, kept)

    @precondition(lambda self: len(self.teams) > 2)
    @rule(who=picks)
    def erase(self, who):
        name = one_of(self.teams, who)
        partners = self.teams[name] - {name}
        self.book.erase(classroom="7B", student=name)
        left = {info.id: info.student for deleted in (True, False) for info in self.book.list_sessions(deleted=deleted)}
        for key in [key for key, held in self.held.items() if held.owner == name]:
            if key in left:
                assert left[key] in partners
                self.held[key].owner = left[key]
            else:
                del self.held[key]
        self.leave(name, heir=None)

    @invariant()
    def every_true_roll_counts_once_or_waits_on_a_choice(self):
        stored = self.watcher.execute("PRAGMA data_version").fetchall()
        state = repr((stored, self.teams, self.held, self.phones, self.taken_back))
        if state != self.checked:  # many steps change neither the database nor the model
            self.check_counts()
        self.checked, self.may_lose, self.warnings = state, set(), []

    def check_counts(self):
        info = self.book.show_class("7B")
        waiting = {each.sessions[1] for each in info.attention}
        assert {each.kind for each in info.attention} <= {"overlap"}
        counts, pool = {}, {}
        for each in info.students:
            assert {each.name, *each.partners} == self.teams[each.name]
            theirs = {key: self.held[key] for key in self.sessions() if self.held[key].owner in self.teams[each.name]}
            counting = {key: held for key, held in theirs.items() if key in each.sessions}
            assert sorted(held.run for held in counting.values()) == sorted({held.run for held in theirs.values()})
            counted = {key for held in counting.values() for key in held.rolls}
            assert all(key in waiting or self.rolls_of(held.rolls) <= counted for key, held in theirs.items())
            counts[each.name] = Counter(total for held in counting.values() for total in held.rolls.values())
            assert each.n == counts[each.name].total()
            pool |= counting
        losers = {name for name, n in self.before.items() if name in counts and counts[name].total() < n}
        assert all(name in self.may_lose or name in " ".join(self.warnings) for name in losers)
        self.before = {name: each.total() for name, each in counts.items()}
        self.check_views(counts, Counter(total for held in pool.values() for total in held.rolls.values()))

    def check_views(self, counts, pool):
        shown = board.summarise(self.context, self.code, with_names=True)
        (bars,) = shown["parts"]
        assert +Counter(dict(zip(map(int, bars["labels"]), bars["ours"]["values"], strict=True))) == pool
        assert {each["name"]: each["n"] for each in shown["names"] if each["n"]} == +Counter(self.before)
        for token in self.phones.values():
            with suppress(NotNowError, NotSignedInError):
                status = student.status(self.context, token)
                assert status["counted"] == counts[status["student"]].total()
        if pool:
            found = sources.Gathered(sources.load_class(self.context, "7B"), classroom="7B")
            reported = register.with_partners(self.context, found)  # worksheets are made from these too
            assert [(each.student, each.rolls.counts) for each in reported] == [
                pair for pair in counts.items() if pair[1]
            ]
            for sessions in (found.sessions, reported):  # as analysis and screening take them, and as reports do
                assert sum((Counter(each.rolls.counts) for each in sessions if not each.not_pooled), Counter()) == pool


TestClassroom = Classroom.TestCase
TestClassroom.settings = settings(
    max_examples=int(os.environ.get("ROLLBOOK_MACHINE_RUNS", "15")),
    stateful_step_count=60,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # shrinking a failure would take many minutes
)
