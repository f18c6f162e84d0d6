"""Set-up that every test shares."""

import gc
import os

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already fill the cores
gc.set_threshold(100_000)  # as the command does
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Run each test in an empty folder, so that default paths never touch the checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ROLLBOOK_DB", raising=False)


@pytest.fixture
def sqlite_db(tmp_path):
    return str(tmp_path / "rollbook.db")


@pytest.fixture(scope="session")
def postgres_server():
    from tests import postgres

    if not postgres.programs_folder():
        pytest.skip("PostgreSQL is not installed")
    with postgres.server(durable=False) as url:
        yield url


@pytest.fixture
def postgresql_db(postgres_server):
    from tests import postgres

    with postgres.empty_database(postgres_server) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request):
    """Where a new database can be made, once for each kind."""
    return request.getfixturevalue(f"{request.param}_db")


@pytest.fixture
def book(db):
    from rollbook import Rollbook

    with Rollbook(db) as opened:
        yield opened


def pytest_make_parametrize_id(val, argname):
    """pytest puts a test's name in the environment, where Windows allows 32,767 characters."""
    return f"long {argname}" if isinstance(val, str | bytes) and len(val) > 500 else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skipped test is a failure in CI: {report.longrepr}"
    return report
