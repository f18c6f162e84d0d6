"""The public API: one method for each command. The work itself is in the modules beside this one."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

from rollbook.book import exporting
from rollbook.book.arguments import LabSpec, checked, either
from rollbook.book.findings import AnalysisResult, TheoryResult
from rollbook.book.given import Source, as_files, as_sources
from rollbook.book.lazy import LazyModule
from rollbook.classes import sources
from rollbook.classes.sources import OnError
from rollbook.context import DATABASE_VARIABLE, DEFAULT_DATABASE, Ask, Confirm, Context, Tell, say_nothing
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.labs.catalog import builtin_labs, builtin_texts, load_lab
from rollbook.results import ClassInfo, ImportResult, LabInfo, SessionDetails, SessionInfo
from rollbook.writing import head_start

if TYPE_CHECKING:
    from rollbook.analysis.screening import Screening
    from rollbook.book import editing, marking, studying, writing_up
    from rollbook.classes import importing, members, overview, privacy
    from rollbook.classes import setup as classes
    from rollbook.classes.counting import attention
    from rollbook.lesson import experiment as experiments
    from rollbook.lesson import recording
    from rollbook.marking.marks import Marks
    from rollbook.writing.plan import Written
else:
    experiments = LazyModule("rollbook.lesson.experiment")
    attention, members, overview, classes, editing, importing, marking, privacy, recording, studying, writing_up = (
        LazyModule(f"rollbook.{name}")
        for name in [
            "classes.counting.attention",
            "classes.members",
            "classes.overview",
            "classes.setup",
            "book.editing",
            "classes.importing",
            "book.marking",
            "classes.privacy",
            "lesson.recording",
            "book.studying",
            "book.writing_up",
        ]
    )

REPORTS = "reports"


class ReadFlags(TypedDict, total=False):
    """How to read a file, where it does not speak for itself. Every method that reads files takes these."""

    dice: str | None
    sheet: str | None
    range: str | None
    layout: str | None
    order: str | None
    encoding: str | None
    skip_bad: bool
    mend: Sequence[str]
    keep: str | None
    leave_out: str | None
    read_as: str | None


@checked(ReadFlags)
class Rollbook:
    """A database of dice experiments, and all that can be done with them.

    `db` is a path or a `postgresql://` address: by default `ROLLBOOK_DB`, or else `data/rollbook.db`.
    ":memory:" gives one that lasts only as long as this object.
    `ask` may answer a `ChoiceNeededError` with one of its choices; without it, the error is raised.
    `notify` hears messages, such as how a file was read, and `progress` hears what long work is doing.
    `confirm` may refuse a change that would take rolls from a student; without it, `notify` hears the warning.

    `lab` is a built-in lab's name or the path of a lab file, and `game` is its older name.
    A source is a session or its id, a file, a folder, a DataFrame, a Series, or a mapping of outcome to count.
    With no source, `classroom` means all of that class.
    A method that takes `on_error` passes it each bad file's error and goes on; without it, the error is raised.
    """

    def __init__(
        self,
        db: str | Path | None = None,
        *,
        ask: Ask | None = None,
        notify: Tell | None = None,
        progress: Tell | None = None,
        confirm: Confirm | None = None,
    ) -> None:
        location = db or os.environ.get(DATABASE_VARIABLE) or DEFAULT_DATABASE.absolute()
        self._context = Context(location, ask, notify or say_nothing, progress or say_nothing, confirm)

    def __repr__(self) -> str:
        return f"<Rollbook at {self.location}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the database."""
        self._context.close()

    @property
    def location(self) -> str:
        """Where the database is, without any password."""
        return str(self._context.database)

    def _gather(
        self, given: Sequence[Source], classroom: str | None, reading: ReadOptions, on_error: OnError | None
    ) -> sources.Gathered:
        return sources.gather(
            self._context, as_sources(self._context, given, reading, classroom), classroom, reading, on_error
        )

    def labs(self) -> list[LabInfo]:
        """The built-in labs. `pandas.DataFrame(...)` makes a table of them."""
        texts = builtin_texts()
        return [
            LabInfo(
                name, it.title, it.question, it.ages, it.equipment, (*map(str, it.all_dice),), it.trials, texts[name]
            )
            for name, it in builtin_labs().items()
        ]

    def import_files(
        self,
        *paths: Source,
        classroom: str | None = None,
        lab: LabSpec | None = None,
        student: str | None = None,
        rolled_with: str | None = None,
        match: Sequence[str] = (),
        dry_run: bool = False,
        replace: bool = False,
        new: bool = False,
        on_error: OnError | None = None,
        **reading: Unpack[ReadFlags],
    ) -> ImportResult:
        """Store the sessions in files, folders and tables. Each file is all or nothing, and every file is tried."""
        options = importing.ImportOptions(classroom, student, rolled_with, tuple(match), dry_run, replace, new)
        how = sources.for_lab(ReadOptions(**reading), lab)
        result = importing.import_files(self._context, as_files(self._context, paths, how, classroom), how, options)
        sources.settle(result.failed, on_error)
        return result

    def roll(
        self,
        dice: str | None = None,
        n: int | None = None,
        *,
        seed: int | None = None,
        student: str | None = None,
        classroom: str | None = None,
        lab: LabSpec | None = None,
        game: str | None = None,
        games: int | None = None,
        hypotheses: Sequence[str] = (),
        match: Sequence[str] = (),
    ) -> SessionInfo:
        """Roll virtual dice and store them with their seed. By default, the class's experiment or 100 rolls of 2d6.

        `games` plays that many whole games, in place of `n` rolls. A lab with several parts stores a session for each:
        this returns the first, and `roll_parts` them all.
        """
        lab = either(lab, game)
        experiment = experiments.Experiment(dice, n, student, classroom, lab, tuple(hypotheses), None, tuple(match))
        return recording.roll(self._context, experiment, seed, games)[0]

    def roll_parts(
        self,
        dice: str | None = None,
        n: int | None = None,
        *,
        seed: int | None = None,
        student: str | None = None,
        classroom: str | None = None,
        lab: LabSpec | None = None,
        games: int | None = None,
        hypotheses: Sequence[str] = (),
        match: Sequence[str] = (),
    ) -> list[SessionInfo]:
        """Like `roll`, but returns the session of each of the lab's parts."""
        experiment = experiments.Experiment(dice, n, student, classroom, lab, tuple(hypotheses), None, tuple(match))
        return recording.roll(self._context, experiment, seed, games)

    def record(
        self,
        dice: str | None = None,
        n: int | None = None,
        *,
        student: str | None = None,
        classroom: str | None = None,
        lab: LabSpec | None = None,
        game: str | None = None,
        hypotheses: Sequence[str] = (),
        rolled_with: str | None = None,
        match: Sequence[str] = (),
        resume: int | None = None,
    ) -> recording.Recording:
        """Start a session for physical rolls, or go on with session `resume`. `n` is the number planned."""
        experiment = experiments.Experiment(
            dice, n, student, classroom, either(lab, game), tuple(hypotheses), rolled_with, tuple(match)
        )
        if resume is None:
            return recording.start_recording(self._context, experiment)
        return recording.resume_recording(self._context, resume, experiment)

    def list_sessions(self, classroom: str | None = None, *, deleted: bool = False) -> list[SessionInfo]:
        """The stored sessions, or the deleted ones. `pandas.DataFrame(...)` makes a table of them."""
        return editing.list_sessions(self._context, classroom, deleted=deleted)

    def show(self, session: int) -> SessionDetails:
        """A session with its rolls and its corrections."""
        return editing.show(self._context, session)

    def edit(
        self,
        session: int,
        *,
        roll: int | None = None,
        to: recording.Typed | None = None,
        remove: bool = False,
        total: float | str | None = None,
        count: int | None = None,
        revert: int | None = None,
        name: str | None = None,
        student: str | None = None,
        classroom: str | None = None,
        rolled_with: str | None = None,
        add: recording.Typed | None = None,
    ) -> SessionInfo:
        """Correct, remove or add a roll, set a tally's count, revert a correction, or change a label ("" clears it)."""
        typed, added, of = (None if each is None else recording.as_typed(each) for each in (to, add, total))
        change = editing.Edit(roll, typed, remove, of, count, revert, name, student, classroom, rolled_with, added)
        return editing.edit(self._context, session, change)

    def delete(self, session: int) -> SessionInfo:
        """Set a session aside. `restore` brings it back."""
        return editing.delete(self._context, session)

    def restore(self, session: int) -> SessionInfo:
        """Bring back a deleted or replaced session. One that replaced it is set aside in turn."""
        return editing.restore(self._context, session)

    def choose(self, session: int, other: int, *, both: bool = False, rest: bool = False) -> None:
        """Settle two sessions that overlap: keep `session`, and set `other` aside.

        With `both` they are separate runs. With `rest`, `other` keeps only the rolls that `session` lacks.
        """
        attention.choose(self._context, session, other, both=both, rest=rest)

    def export(
        self,
        *source: Source,
        to: str | Path,
        classroom: str | None = None,
        lab: LabSpec | None = None,
        pseudonyms: bool = False,
        overwrite: bool = False,
        **reading: Unpack[ReadFlags],
    ) -> Path:
        """Write rolls as CSV or xlsx, which `import_files` reads back the same."""
        found = self._gather(source, classroom, sources.for_lab(ReadOptions(**reading), lab), None)
        sessions = [sources.as_recorded(session) for session in found.sessions]
        sessions = list(privacy.with_pseudonyms(self._context, sessions)) if pseudonyms else sessions
        exporting.export(sessions, Path(to), overwrite=overwrite)
        for session in sessions:
            if not session.n:
                self._context.notify(f"Session {session.id} has no rolls, so it is not in the export.")
        return Path(to)

    def backup(self, to: str | Path) -> str:
        """Copy the whole database to a new file or an empty PostgreSQL database, and say where it is."""
        return exporting.backup(self._context, to)

    def analyze(
        self,
        *source: Source,
        classroom: str | None = None,
        lab: LabSpec | None = None,
        game: str | Path | None = None,
        hypotheses: Sequence[str] = (),
        players: int = 1,
        per_point: Fraction | float | str | None = None,
        penalty: Fraction | float | str | None = None,
        distinct_dice: bool = False,
        on_error: OnError | None = None,
        **reading: Unpack[ReadFlags],
    ) -> AnalysisResult:
        """Set observed beside theory. Stores nothing."""
        lab = either(lab, game)
        study = studying.Study.of(lab, tuple(hypotheses), players, per_point, penalty, distinct_dice)
        found = self._gather(source, classroom, study.reading(reading), on_error)
        return AnalysisResult(studying.with_twins_noted(study.analyze(sources.in_lab(found, lab))))

    def report(
        self,
        *source: Source,
        classroom: str | None = None,
        lab: LabSpec | None = None,
        game: str | Path | None = None,
        hypotheses: Sequence[str] = (),
        players: int = 1,
        per_point: Fraction | float | str | None = None,
        penalty: Fraction | float | str | None = None,
        distinct_dice: bool = False,
        out: str | Path = REPORTS,
        formats: Sequence[str] = ("html", "xlsx"),
        paper: str = "a4",
        level: str | None = None,
        own_words: str | Path | None = None,
        prompts: bool = False,
        templates: str | Path | None = None,
        pseudonyms: bool = False,
        student: str | None = None,
        rolled_with: str | None = None,
        match: Sequence[str] = (),
        replace: bool = False,
        new: bool = False,
        on_error: OnError | None = None,
        **reading: Unpack[ReadFlags],
    ) -> Written:
        """Write reports for a session, a class or one `student` in it, at the class's level. Files get imported."""
        lab = either(lab, game)
        given = as_sources(self._context, source, sources.for_lab(ReadOptions(**reading), lab), classroom)
        with head_start.report_workers(given, classroom) as workers:
            study = studying.Study.of(lab, tuple(hypotheses), players, per_point, penalty, distinct_dice)
            level = level or classes.level_of(self._context, classroom, given)
            style = writing_up.style(formats, level, templates, own_words, prompts, paper=paper)
            options = importing.ImportOptions(classroom, student, rolled_with, tuple(match), False, replace, new)
            found = sources.gather_importing(self._context, given, study.reading(reading), options, on_error)
            found = sources.in_lab(found, lab)
            return writing_up.report(self._context, found, study, style, Path(out), workers, pseudonyms=pseudonyms)

    def theory(
        self,
        subject: str | Path,
        *,
        players: int = 1,
        per_point: Fraction | float | str | None = None,
        penalty: Fraction | float | str | None = None,
        point: int = 8,
        throws: Sequence[int] = (10, 100),
    ) -> TheoryResult:
        """The exact theory of some dice, a built-in lab or a lab file. `point` and `throws` are for craps."""
        return TheoryResult(studying.theory(subject, players, per_point, penalty, point, tuple(throws)))

    def write_theory(
        self,
        theory: TheoryResult,
        *,
        out: str | Path = REPORTS,
        formats: Sequence[str] = ("html", "xlsx"),
        paper: str = "a4",
        level: str = "standard",
        templates: str | Path | None = None,
    ) -> Written:
        """Write what `theory` returned as a report, with its working."""
        return writing_up.theory(theory._theory, writing_up.style(formats, level, templates, paper=paper), Path(out))

    def screen(
        self,
        *source: Source,
        classroom: str | None = None,
        lab: LabSpec | None = None,
        rate: float = 0.05,
        on_error: OnError | None = None,
        **reading: Unpack[ReadFlags],
    ) -> Screening:
        """Find data worth a second look. At most `rate` of honest classes get any flag."""
        found = self._gather(source, classroom, sources.for_lab(ReadOptions(**reading), lab), on_error)
        once = tuple(session for session in sources.in_lab(found, lab).sessions if session.not_pooled != "repeat")
        return studying.screen(dataclasses.replace(found, sessions=once), rate)

    def template(
        self,
        dice: str | None = None,
        n: int | None = None,
        *,
        classroom: str | None = None,
        lab: LabSpec | None = None,
        out: str | Path = REPORTS,
        formats: Sequence[str] = ("html",),
        paper: str = "a4",
    ) -> Written:
        """Write blank logs to hand out: an Excel log, a tally sheet in `formats`, and a recorder for a browser."""
        chosen = load_lab(lab) if lab else None
        return marking.write_templates(
            self._context, Path(out), dice=dice, n=n, classroom=classroom, formats=formats, paper=paper, lab=chosen
        )

    def worksheet(
        self,
        classroom: str,
        *,
        lab: LabSpec | None = None,
        game: str | None = None,
        out: str | Path = REPORTS,
        templates: str | Path | None = None,
        level: str | None = None,
        formats: Sequence[str] = ("xlsx", "html"),
        paper: str = "a4",
    ) -> Written:
        """Write each student a worksheet from their own rolls, and the teacher's key. `level` is the class's."""
        folder = writing_up.templates_folder(templates)
        return marking.write_worksheets(
            self._context,
            classroom,
            Path(out),
            game=either(lab, game),
            templates=folder,
            level=level,
            formats=formats,
            paper=paper,
        )

    def check(
        self, *paths: str | Path, out: str | Path = REPORTS, formats: Sequence[str] = ("html",), paper: str = "a4"
    ) -> Marks:
        """Mark filled worksheets and keep the marks. Write their class's gradebook, and feedback in `formats`."""
        return marking.check_worksheets(self._context, paths, Path(out), formats=formats, paper=paper)

    def gradebook(
        self,
        classroom: str,
        *,
        out: str | Path = REPORTS,
        formats: Sequence[str] = ("html",),
        paper: str = "a4",
        pseudonyms: bool = False,
    ) -> Marks:
        """Write the gradebook and feedback from the marks that are kept. With `pseudonyms`, the gradebook alone."""
        return marking.write_gradebook(
            self._context, classroom, Path(out), formats=formats, paper=paper, pseudonyms=pseudonyms
        )

    def create_class(
        self,
        name: str,
        *,
        dice: str | None = None,
        n: int | None = None,
        lab: LabSpec | None = None,
        game: str | None = None,
        roster: str | Path | None = None,
        encoding: str | None = None,
        level: str | None = None,
    ) -> ClassInfo:
        """Set up a class: its experiment, its reports' level and, from a spreadsheet, its students."""
        return classes.create(
            self._context, name, classes.ClassSettings(dice, n, either(lab, game), roster, encoding, level)
        )

    def edit_class(
        self,
        name: str,
        *,
        new_name: str | None = None,
        dice: str | None = None,
        n: int | None = None,
        lab: LabSpec | None = None,
        game: str | None = None,
        roster: str | Path | None = None,
        encoding: str | None = None,
        level: str | None = None,
    ) -> ClassInfo:
        """Change a class. A roster adds the students who are new, and a lab of "" drops the lab."""
        settings = classes.ClassSettings(dice, n, either(lab, game), roster, encoding, level)
        return classes.change(self._context, name, settings, new_name)

    def list_classes(self) -> list[ClassInfo]:
        """Every class."""
        return overview.list_classes(self._context)

    def show_class(self, name: str) -> ClassInfo:
        """A class, with who has handed in nothing and who has too few rolls."""
        return overview.show(self._context, name)

    def add_student(self, classroom: str, name: str, *, school_id: str | None = None) -> None:
        """Add a student, who may share a name with another."""
        members.add_student(self._context, classroom, name, school_id)

    def rename_student(self, classroom: str, student: str, new_name: str) -> None:
        """Rename a student. Here and elsewhere, `student` is a name, a school id, or an id written as `id:7`."""
        members.rename_student(self._context, classroom, student, new_name)

    def merge_students(self, classroom: str, duplicate: str, into: str) -> None:
        """Make two entries one student, who keeps the sessions of both."""
        members.merge_students(self._context, classroom, duplicate, into)

    def set_partners(self, classroom: str, *students: str, only: bool = False) -> None:
        """Declare that these students share one log, with each other and with the partners that they have.

        Naming one alone ends their partnership. With `only`, the first keeps no partner who is not named.
        """
        members.set_partners(self._context, classroom, students, only=only)

    def erase(self, *, classroom: str | None = None, student: str | None = None, finish: bool = False) -> None:
        """Remove a student, or with no `student` a whole class, for good. This cannot be undone.

        `finish` alone wipes the files, after an erasure that was cut short.
        """
        privacy.erase(self._context, classroom, student, finish=finish)
