"""What a reading did not use, and what the file says of itself, written from the ledger."""

from rollbook.ingest.spreadsheet.account import Account
from rollbook.ingest.spreadsheet.audit import Claim, Draft, Role
from rollbook.ingest.spreadsheet.audit.checks import Checked
from rollbook.ingest.spreadsheet.cells import Grid
from rollbook.ingest.spreadsheet.cells.selection import as_selection
from rollbook.ingest.spreadsheet.steering import AS_ASKED, HIDDEN, STRUCK
from rollbook.notices import Notice

_UNUSED = (Role.OTHER, Role.DERIVED, Role.SUMMARY, Role.THEORY)
_MOST_NAMED = 8


def left_out(account: Account, first: Grid) -> tuple[str, ...]:
    """Numbers with no proof come first, so that they are named even in a long list."""
    claims = [claim for claim in account.ledger.claims if claim.role in _UNUSED and claim.cells.is_value.any()]
    claims = [*account.set_aside, *sorted(claims, key=lambda claim: claim.role != Role.OTHER)]
    named = [_described(claim, first) for claim in claims[:_MOST_NAMED]]
    return (*named, *([f"{len(claims) - _MOST_NAMED:,} more"] if len(claims) > _MOST_NAMED else []))


def _described(claim: Claim, first: Grid) -> str:
    sheet = claim.cells.grid.sheet
    place = claim.place if claim.reason not in (STRUCK, AS_ASKED) else ", ".join(_ranges(claim))
    about = ", ".join(filter(None, [claim.title, claim.reason]))
    return place + (f' of sheet "{sheet}"' if sheet != first.sheet else "") + (f" ({about})" if about else "")


def _ranges(claim: Claim) -> tuple[str, ...]:
    if claim.reason == STRUCK and len(rows := sorted(set(claim.cells.rows.tolist()))) < len(claim.cells):
        ranges = [f"row {row}" for row in rows]
    else:
        ranges = as_selection([claim.cells], with_sheet=False).split(",")
    return (*ranges[:5], *(["..."] if len(ranges) > 5 else []))


def notices_about_the_file(account: Account, made: list[tuple[Draft, Checked]]) -> list[Notice]:
    notices = [Notice("struck", _ranges(claim)) for claim in account.set_aside if claim.reason == STRUCK]
    notices += [
        Notice("hidden-sheet", name=claim.cells.grid.sheet) for claim in account.set_aside if claim.reason == HIDDEN
    ]
    notices += [
        Notice("mended", (cell.address,), old=cell.old[:40], new=cell.new[:40])
        for grid in account.grids
        for cell in grid.mended
    ]
    doubtful = [
        draft.student for draft, _ in made if draft.grid.assumed_western and not (draft.student or "").isascii()
    ]
    notices += [Notice("encoding", name=name) for name in doubtful[:1]]
    stated = {(draft.grid, draft.stated_rolls) for draft, _ in made if draft.stated_rolls} | set(account.stated_rolls)
    for grid, label in sorted(stated, key=lambda pair: pair[1].address)[:_MOST_NAMED]:
        own = [result for draft, result in made if draft.grid is grid and draft.stated_rolls in (None, label)]
        sizes = [result.rolls.n + result.skipped for result in own]
        if sizes and label.number and label.number not in (sum(sizes), *sizes):
            notices.append(Notice("stated-rolls", (label.address,), said=f"{label.number:,}", found=f"{sum(sizes):,}"))
    return notices
