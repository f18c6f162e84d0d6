"""Sessions that are not partners', but whose trials are the same. The pool counts each, so the reports say so."""

from collections import defaultdict
from typing import Any

from rollbook.analysis.session import AnyAnalysis, name_of
from rollbook.analysis.study import Analysis
from rollbook.classes.counting import overlap
from rollbook.report.classroom.order import in_name_order
from rollbook.words import joined


def twins_in(study: Analysis[Any]) -> tuple[tuple[str, ...], ...]:
    """The names in each group that has one record between them, of any part."""
    groups = (group for pool in study.parts or [study] for group in _by_record(pool) if len(group) > 1)
    return tuple(dict.fromkeys(tuple(sorted((name_of(each.session) for each in g), key=in_name_order)) for g in groups))


def twin_warnings(study: Analysis[Any]) -> tuple[str, ...]:
    """For where there is no class report to say so."""
    return tuple(
        f"{joined(f'“{name}”' for name in names)} have the same results, and each is counted. If they are one record, "
        "give it once: counted again, it can make fair dice look biased."
        for names in twins_in(study)
    )


def _by_record(pool: Analysis[Any]) -> list[list[AnyAnalysis]]:
    by_tally: dict[object, list[list[AnyAnalysis]]] = defaultdict(list)
    for member in pool.members:
        rolls = member.session.rolls
        groups = by_tally[frozenset(rolls.counts.items())]
        for group in groups:
            if (found := overlap.between(group[0].session.rolls, rolls)) and found.sure:
                group.append(member)
                break
        else:
            groups.append([member])
    return [group for groups in by_tally.values() for group in groups]
