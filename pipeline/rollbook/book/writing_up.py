"""From gathered sessions to written reports."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from rollbook.analysis.theory import Theory
from rollbook.book.studying import Study
from rollbook.classes import privacy
from rollbook.classes.sources import Gathered
from rollbook.context import Context, say_nothing
from rollbook.errors import UsageError
from rollbook.render.formats import checked_formats
from rollbook.render.paper import paper_named
from rollbook.render.templating import environment
from rollbook.report.options import Level, ReportOptions
from rollbook.report.own_words import OwnWords, read_own_words
from rollbook.workers import Team
from rollbook.writing.plan import WriteOptions, Written
from rollbook.writing.writer import write_documents, write_reports


def style(
    formats: Sequence[str],
    level: str,
    templates: str | Path | None,
    own_words: str | Path | None = None,
    prompts: bool = False,
    paper: str = "a4",
) -> WriteOptions:
    """How reports are to look, checked before anything is imported."""
    folder = Path(own_words) if own_words and Path(own_words).is_dir() else None
    words = read_own_words(Path(own_words)) if own_words and not folder else OwnWords()
    options = ReportOptions(cast(Level, level), words, prompts, templates_folder(templates))
    return WriteOptions(checked_formats(formats), options, paper_named(paper), words_folder=folder)


def templates_folder(templates: str | Path | None) -> Path | None:
    folder = Path(templates).absolute() if templates else None
    environment(folder)  # refuses a folder that is not there
    return folder


def report(
    context: Context,
    found: Gathered,
    study: Study,
    options: WriteOptions,
    out: Path,
    workers: Team,
    *,
    pseudonyms: bool,
) -> Written:
    from rollbook.classes import register
    from rollbook.writing import class_words

    if options.report.own_words != OwnWords() and len({session.student_id for session in found.sessions}) > 1:
        raise UsageError(
            "That file holds one student's words. For a class, give --own-words a folder with a file each."
        )
    hand_ins = register.hand_ins(context, found, pseudonyms=pseudonyms)
    words = class_words.read_class_words(context, options.words_folder, found.sessions[0].classroom)
    if not pseudonyms:
        hand_ins = replace(hand_ins, failures=(*hand_ins.failures, *words.failures))
    sessions = register.with_partners(context, found)
    sessions = privacy.with_pseudonyms(context, sessions) if pseudonyms else sessions
    classroom = sessions[0].classroom if found.classroom else None
    options = replace(options, classroom=classroom, hand_ins=hand_ins, words=words.by_student)
    written = write_reports(study.analyze(Gathered(tuple(sessions))), out, options, context.progress, workers)
    return replace(written, failures=(*written.failures, *words.failures))


def theory(worked: Theory, options: WriteOptions, out: Path) -> Written:
    from rollbook.report.theory import theory_report

    document = theory_report(worked, options.report.level, options.report.templates)
    subject = worked.game.name if worked.game else str(worked.dice)
    # Other stakes make another report, which must not take this one's place.
    owner = f"theory of {subject}: {sorted(worked.facts.items())}"
    return write_documents([(document, f"theory-{subject}", owner)], out, options, say_nothing)
