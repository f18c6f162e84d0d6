"""The top of a report: whose it is, which lab, and when."""

from collections.abc import Sequence
from datetime import date

from rollbook.document import Block, Document
from rollbook.labs.lab import Lab
from rollbook.report.options import Pool
from rollbook.report.wording import capital, written_date
from rollbook.rolls import RollSession


def titled(
    title: str, blocks: Sequence[Block], session: RollSession, lab: Lab | None, pool: Pool | None = None
) -> Document:
    """Where the title is the lab's question, the byline names the lab."""
    when = f"Written {written_date(date.today())}"
    if pool:
        name = lab.title if lab else capital(str(session.dice))
        return Document(f"{name}: the class report", blocks, [line for line in (pool.classroom, when) if line])
    if session.recorded_at:
        verb = {"spreadsheet": "imported", "virtual": "made"}.get(session.origin, "recorded")
        when = f"{capital(session.dice.trials)} {verb} {written_date(session.recorded_at.astimezone())}"
    named = lab.title if lab and lab.title not in title else None
    byline = (session.student or f"Session “{session.name}”", session.classroom, named, when)
    return Document(title, blocks, [line for line in byline if line], author=session.student or "")
