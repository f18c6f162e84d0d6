"""Sessions that Rollbook sees from their first roll: virtual dice, and rolls as they are typed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from rollbook.classes import lookup
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.ingest.manual import parse_roll
from rollbook.ingest.virtual import new_seed, roll_virtual
from rollbook.labs.catalog import lab_from_stored
from rollbook.lesson.experiment import USUAL_DICE as USUAL_DICE
from rollbook.lesson.experiment import USUAL_ROLLS as USUAL_ROLLS
from rollbook.lesson.experiment import Experiment, empty_sessions, session_name, store_new
from rollbook.lesson.virtual_labs import part_seed, roll_games
from rollbook.results import Outcome, SessionInfo, info_of, outcome_of
from rollbook.rolls import Roll, Rolls, RollSession, check_planned
from rollbook.store import corrections, rolls, schema, sessions
from rollbook.store.class_labs import part_for

_TOO_RARE = 1e-4

Typed = str | float | Sequence[int] | Sequence[str]


def roll(context: Context, experiment: Experiment, seed: int | None, games: int | None = None) -> list[SessionInfo]:
    """A session for each part."""
    if games is not None and experiment.n is not None:
        raise UsageError("Give -n for a number of rolls or --games for a number of games, not both.")
    first, rolled = new_seed() if seed is None else seed, []
    for number, session in enumerate(empty_sessions(context, experiment, "virtual")):
        seed = part_seed(first, number)
        if games is not None:
            made = roll_games(session.game, games, seed)
            session = replace(session, planned_rolls=made.n)
        elif part_for(session.game, None, str(session.dice), True) not in (None, str(session.dice)):
            # These are single rolls, while a plan counts races or waits.
            made = roll_virtual(session.dice, experiment.n or USUAL_ROLLS, seed)
            session = replace(session, planned_rolls=None)
        else:
            made = roll_virtual(session.dice, session.planned_rolls or USUAL_ROLLS, seed)
        rolled.append(replace(session, rolls=made, seed=seed))
    return store_new(context, rolled, experiment)


def start_recording(context: Context, experiment: Experiment) -> "Recording":
    first, *later = empty_sessions(context, experiment, "manual")
    (stored,) = store_new(context, [first], experiment)
    assert stored.id is not None
    return Recording(context, stored.id, later)


def resume_recording(context: Context, session_id: int, experiment: Experiment) -> "Recording":
    with context.database.reading() as connection:
        stored = lookup.find_session(connection, session_id)
    if stored.origin not in ("manual", "browser"):
        raise RollbookError(f"Session {session_id} was not recorded by hand, so it cannot be resumed. Start a new one.")
    if experiment.dice and str(Dice.parse(experiment.dice)) != stored.dice:
        raise UsageError(f"Session {session_id} uses {stored.dice}. Leave the dice out, or start a new session.")
    if replace(experiment, dice=None, n=None) != Experiment():
        raise UsageError(
            "--resume keeps a session's labels and predictions, and takes only -n. Change labels with `rollbook edit`."
        )
    if experiment.n is not None:
        with context.database.writing() as connection:
            sessions.change(connection, session_id, planned_rolls=check_planned(experiment.n))
    return Recording(context, session_id, _parts_not_begun(context, session_id))


def _parts_not_begun(context: Context, session_id: int) -> list[RollSession]:
    """The lab's parts after this session's, but for those that its student has begun since."""
    with context.database.reading() as connection:
        stored, columns = lookup.find_session(connection, session_id), schema.sessions.c
        parts = list(map(str, lab_from_stored(stored.game).all_dice)) if stored.game else []
        if stored.dice not in parts[:-1]:
            return []
        same = (columns.student_id == stored.student_id, columns.classroom_id == stored.classroom_id)
        begun = {each.dice for each in sessions.where(connection, sessions.STANDING, columns.id > stored.id, *same)}
    return [
        RollSession(
            session_name("manual", dice),
            Rolls.from_list(dice, []),
            "manual",
            rolled_with=stored.rolled_with,
            planned_rolls=stored.planned_rolls,
            game=stored.game,
        )
        for dice in map(Dice.parse, parts[parts.index(stored.dice) + 1 :])
        if str(dice) not in begun
    ]


class Recording:
    """A session being recorded. Each roll is on disk by the time `add` returns. Made by `Rollbook.record`."""

    def __init__(self, context: Context, session_id: int, later: Sequence[RollSession] = ()) -> None:
        self._context, self._database = context, context.database
        self._later = later
        self._next: Recording | None = None
        self.id = session_id
        with self._database.reading() as connection:
            stored = lookup.find_session(connection, session_id)
            self._counts = Counter(sessions.load_rolls(connection, stored).counts)
        self._dice = Dice.parse(stored.dice)
        self._trial = Dice.parse(stored.trial)  # a race, if these are its single rolls
        self.planned = stored.planned_rolls or USUAL_ROLLS

    def __repr__(self) -> str:
        return f"<Recording of session {self.id}: {self._progress()} of {self._trial}>"

    @property
    def dice(self) -> str:
        return str(self._dice)

    @property
    def n(self) -> int:
        return self._counts.total()

    @property
    def counts(self) -> dict[Outcome, int]:
        """How often each outcome has come up."""
        return {outcome_of(self._dice, total): count for total, count in sorted((+self._counts).items())}

    @property
    def is_done(self) -> bool:
        """Whether the trials that were planned have been made, or no dice are left."""
        return self._is_over() or self._trials().n >= self.planned

    def next_part(self) -> "Recording | None":
        """Start a session for the lab's next part, if there is one. Asking again gives the same one."""
        if self._later and not self._next:
            with self._database.writing() as connection:
                stored = lookup.find_session(connection, self.id)
                new = sessions.add(connection, self._later[0], stored.classroom_id, stored.student_id)
            self._next = Recording(self._context, new, self._later[1:])
        return self._next

    def _is_over(self) -> bool:
        return any(map(self._dice.ends_with, +self._counts))

    def _trials(self) -> Rolls:
        if self._trial == self._dice:
            return Rolls.from_tally(self._dice, self._counts)
        return self._recorded().as_trials(self._trial)[0]

    def _recorded(self) -> Rolls:
        with self._database.reading() as connection:
            return rolls.read_listed(connection, self.id, self._dice, ordered=True)

    def _progress(self) -> str:
        return f"{self._trials().n:,} of {self.planned:,} {self._trial.trials}"

    @property
    def info(self) -> SessionInfo:
        with self._database.reading() as connection:
            return info_of(lookup.find_session(connection, self.id, deleted_too=True))

    def add(self, roll: Typed) -> Outcome:
        """Store faces `(3, 4)`, an outcome (`7`, `3.4`, `"red"`), or either as typed. Returns the outcome."""
        parsed = parse_roll(as_typed(roll), self._dice)
        with self._database.writing() as connection:
            self._check_standing(connection)
            self._check_order(connection, parsed.total)
            rolls.append(connection, self.id, [parsed])
        self._counts[parsed.total] += 1
        return outcome_of(self._dice, parsed.total)

    def undo(self) -> Outcome:
        """Take back the last entry, and return its outcome."""
        with self._database.writing() as connection:
            self._check_standing(connection)
            position = rolls.last_standing(connection, self.id)
            undone: Roll | None = corrections.undo_roll(connection, self.id, position) if position else None
        if not undone:
            raise RollbookError("There is no roll to undo.")
        self._counts[undone.total] -= 1
        return outcome_of(self._dice, undone.total)

    def _check_order(self, connection: Connection, total: int) -> None:
        if (dice := self._dice).shape != "decay":
            return
        position = rolls.last_standing(connection, self.id)
        last = rolls.get(connection, self.id, position) if position else None
        if why := dice.why_not_after(last.total if last else None, total):
            raise RollbookError(why)
        if not last and total == dice.limits[1] and dice.distribution.probability(total) < _TOO_RARE:
            raise RollbookError(f"{total:,} is how many you start with. Type how many are left after the first throw.")

    def _check_standing(self, connection: Connection) -> None:
        if not sessions.is_standing(connection, self.id):
            lookup.find_session(connection, self.id)  # says what became of it


def as_typed(roll: Typed) -> str:
    if isinstance(roll, str):
        return roll
    numbers = roll if isinstance(roll, Iterable) else [roll]
    return " ".join(str(number).removesuffix(".0") for number in numbers)  # a column with gaps holds floats
