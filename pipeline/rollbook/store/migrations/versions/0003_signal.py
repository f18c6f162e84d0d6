"""Which rolls raised the board's signal. It only adds: no stored row changes."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("sessions", sa.Column("rolls_at_signal", sa.Integer()))
