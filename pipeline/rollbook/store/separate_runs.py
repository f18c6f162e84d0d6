"""Pairs of sessions that look alike, and that a teacher has said are different runs."""

from sqlalchemy import Connection, insert, select

from rollbook.store.schema import separate_runs


def are_separate(connection: Connection, first: int, second: int) -> bool:
    query = select(separate_runs).filter_by(session_id=min(first, second), other_id=max(first, second))
    return connection.execute(query).first() is not None


def declare(connection: Connection, first: int, second: int) -> None:
    if not are_separate(connection, first, second):
        connection.execute(insert(separate_runs), {"session_id": min(first, second), "other_id": max(first, second)})
