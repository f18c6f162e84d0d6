"""A class's level, what tells sessions apart, and kept marks. It only adds: no stored row changes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("classrooms", sa.Column("level", sa.Text()))
    op.add_column("sessions", sa.Column("identity", sa.Text()))
    op.add_column("sessions", sa.Column("by_student", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.create_table(
        "separate_runs",
        sa.Column("session_id", sa.Integer(), nullable=False),
        sa.Column("other_id", sa.Integer(), nullable=False),
        _belongs_to("separate_runs", "session_id", "sessions.id"),
        _belongs_to("separate_runs", "other_id", "sessions.id"),
        sa.PrimaryKeyConstraint("session_id", "other_id", name=op.f("pk_separate_runs")),
    )
    _keep_marks()


def _keep_marks() -> None:
    op.add_column("worksheets", sa.Column("level", sa.Text()))
    op.add_column("worksheets", sa.Column("wording", sa.JSON()))
    op.create_table(
        "scripts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("counts_changed", sa.Boolean(), nullable=False),
        sa.Column("superseded", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("checked_at", sa.DateTime(), nullable=False),
        _belongs_to("scripts", "code", "worksheets.code"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_scripts")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_scripts_code"), "scripts", ["code"])
    op.create_table(
        "answers",
        sa.Column("script_id", sa.Integer(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("wrote", sa.Text(), nullable=False),
        sa.Column("right_answer", sa.Text()),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("hint", sa.Text(), nullable=False),
        sa.Column("given", sa.Integer()),
        sa.Column("comment", sa.Text(), server_default="", nullable=False),
        sa.CheckConstraint("given >= 0", name=op.f("ck_answers_given")),
        _belongs_to("answers", "script_id", "scripts.id"),
        sa.PrimaryKeyConstraint("script_id", "question", name=op.f("pk_answers")),
    )
    op.create_table(
        "prose_questions",
        sa.Column("classroom_id", sa.Integer(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("out_of", sa.Integer(), nullable=False),
        sa.CheckConstraint("out_of >= 0", name=op.f("ck_prose_questions_out_of")),
        _belongs_to("prose_questions", "classroom_id", "classrooms.id"),
        sa.PrimaryKeyConstraint("classroom_id", "topic", "question", name=op.f("pk_prose_questions")),
    )


def _belongs_to(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=op.f(f"fk_{table}_{column}"), ondelete="CASCADE")
