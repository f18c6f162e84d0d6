"""Everything for one class: a report for each student, the class report, the packet and the teacher's index."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from rollbook.analysis.study import Analysis
from rollbook.document import Document
from rollbook.render.formats import join_parts, render, volumes
from rollbook.report.classroom.class_report import class_reports, has_class_report
from rollbook.report.classroom.index import IndexRow, teacher_index
from rollbook.report.classroom.order import in_name_order
from rollbook.report.classroom.privacy import pools_to_share
from rollbook.report.classroom.work import Work, works_of
from rollbook.workers import Team
from rollbook.writing.output import FileInUseError, OutputFolder, explained, safe_stem
from rollbook.writing.packets import packet_formats
from rollbook.writing.plan import WriteOptions, Written, distinct_names, owner_of
from rollbook.writing.student import StudentJob, StudentReport, make_student_report
from rollbook.writing.twins import twins_in

REPORTS_FOR_A_WORKER = 30  # with fewer, the work is done before a new worker is ready
TOO_FEW_TO_SHARE = (
    "Some students' reports leave out the class's rolls: with so few classmates, one of them could be worked out."
)


def write_class(
    analysis: Analysis[Any], out: Path, options: WriteOptions, progress: Callable[[str], None], workers: Team
) -> Written:
    pools, works = pools_to_share(analysis), works_of(analysis.sessions)
    jobs = [
        StudentJob(
            work,
            replace(options.report_for(work[0].session), class_rolls=pools.get(work[0])),
            options.formats,
            options.paper,
        )
        for work in works
    ]
    workers.start(len(jobs) // REPORTS_FOR_A_WORKER)
    reports = workers.share(make_student_report, jobs)
    prefix = f"{safe_stem(options.classroom)[:24]}-" if options.classroom else ""
    with (
        explained(out),
        OutputFolder(out) as folder,
        OutputFolder(out / f"{prefix}students") as students_folder,
        tempfile.TemporaryFile() as parts,  # not in `out`: where Windows forbids that, tempfile tries for hours
    ):
        writer = ClassWriter(analysis, works, options, prefix, folder, students_folder, parts)
        progress("Writing the class report")
        writer.write_class_reports()
        for done, (at, report) in enumerate(reports, 1):
            writer.write_student(at, report)
            progress(f"Writing reports: {done:,} of {len(jobs):,}")
        writer.write_packet(progress)
        writer.write_index()
    withheld = [TOO_FEW_TO_SHARE] if len(pools) < len(analysis.members) else []
    return Written(tuple(writer.paths), tuple(writer.failures), (*folder.notes, *students_folder.notes, *withheld))


class ClassWriter:
    """Its parts wait in a temporary file until the packet is written, so that memory does not grow with the class."""

    def __init__(
        self,
        analysis: Analysis[Any],
        works: Sequence[Work],
        options: WriteOptions,
        prefix: str,
        folder: OutputFolder,
        students_folder: OutputFolder,
        parts: IO[bytes],
    ) -> None:
        self._analysis, self._works, self._options, self._prefix = analysis, works, options, prefix
        self._folder, self._students_folder, self._parts = folder, students_folder, parts
        sessions = [each.session for each in analysis.sessions]
        self._owner = f"class {options.classroom}" if options.classroom else owner_of(*sessions)
        self._twins = twins_in(analysis)
        self._names = distinct_names([work[0].session for work in works])
        self._by_name = sorted(range(len(works)), key=lambda at: in_name_order(self._names[at]))
        self._part_spans: dict[tuple[int, str], tuple[int, int]] = {}
        self._class_files: dict[str, list[Path]] = {}
        self._student_files: dict[int, list[Path]] = {}
        self._index: list[Path] = []
        self.failures = [reason for _, reason in analysis.left_out]

    @property
    def paths(self) -> list[Path]:
        class_files = [path for paths in self._class_files.values() for path in paths]
        return [*self._index, *class_files, *(path for at in self._by_name for path in self._student_files.get(at, []))]

    def write_class_reports(self) -> None:
        if has_class_report(self._analysis):
            twins = len({name for group in self._twins for name in group})
            named, nameless = class_reports(self._analysis, self._options.classroom, self._options.report, twins)
            self._class_files["named"] = self._write_document("class-report", named, self._options.formats)
            self._class_files["nameless"] = self._write_document(
                "class-report-no-names", nameless, self._options.formats
            )

    def write_student(self, at: int, report: StudentReport) -> None:
        if report.problem:
            self.failures.append(f'The report for "{self._names[at]}" could not be made: {report.problem}')
            return
        for format, part in report.parts.items():
            self._part_spans[at, format] = (self._parts.tell(), self._parts.write(part))
        # A report is known by its first session, so that it is replaced when another part comes in.
        owner = owner_of(min((each.session for each in self._works[at]), key=lambda session: session.id or 0))
        self._student_files[at] = self._write(self._students_folder, self._names[at], report.files, owner)

    def write_packet(self, progress: Callable[[str], None]) -> None:
        title = " ".join(filter(None, [self._options.classroom, "Lab reports"]))
        templates, paper = self._options.report.templates, self._options.paper
        for format in packet_formats(self._options.formats):
            spans = [span for at in self._by_name if (span := self._part_spans.get((at, format)))]
            for volume, its_spans in volumes(spans, format).items():
                progress(f"Writing the packet{volume}")
                file = {format: join_parts(self._read_parts(its_spans), title + volume, format, templates, paper)}
                written = self._write(self._folder, f"{self._prefix}packet{volume}", file, self._owner)
                self._class_files.setdefault(f"packet{volume}", []).extend(written)

    def write_index(self) -> None:
        def links(paths: Iterable[Path]) -> list[str]:
            return [path.relative_to(self._folder.path).as_posix() for path in paths]

        rows = [
            IndexRow(self._names[at], self._works[at], links(self._student_files.get(at, []))) for at in self._by_name
        ]
        class_files = {kind: links(paths) for kind, paths in self._class_files.items()}
        failures = (*self._options.hand_ins.failures, *self.failures)
        hand_ins = replace(self._options.hand_ins, failures=failures, twins=self._twins)
        index = teacher_index(
            self._analysis, self._options.classroom, rows, class_files, hand_ins, self._options.report
        )
        self._index = self._write_document("index", index, ["html"])

    def _read_parts(self, spans: Iterable[tuple[int, int]]) -> Iterator[bytes]:
        for start, length in spans:
            self._parts.seek(start)
            yield self._parts.read(length)

    def _write_document(self, stem: str, document: Document, formats: Sequence[str]) -> list[Path]:
        files = {
            format: render(document, format, self._options.report.templates, self._options.paper) for format in formats
        }
        return self._write(self._folder, self._prefix + stem, files, self._owner)

    def _write(
        self, folder: OutputFolder, stem: str, files: Mapping[str, bytes | Iterable[bytes]], owner: str
    ) -> list[Path]:
        paths = []
        for format, data in files.items():
            try:
                paths.append(folder.write(stem, f".{format}", data, owner=owner))
            except FileInUseError as error:
                self.failures.append(str(error))
        return paths
