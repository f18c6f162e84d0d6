"""Prove what each cell is, or reject the reading. Nothing here knows of layouts."""

from rollbook.ingest.spreadsheet.audit.common_dice import Spread
from rollbook.ingest.spreadsheet.audit.draft import Draft, Hints, Proposal, Support
from rollbook.ingest.spreadsheet.audit.ledger import Claim, Ledger, Role

__all__ = ["Claim", "Draft", "Hints", "Ledger", "Proposal", "Role", "Spread", "Support"]
