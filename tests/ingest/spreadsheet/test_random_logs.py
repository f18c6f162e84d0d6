"""Right or refused, never misread; and never a crash."""

from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rollbook.errors import RollbookError
from rollbook.ingest.roster import read_roster
from rollbook.ingest.spreadsheet.options import LAYOUTS
from tests.ingest.spreadsheet.random_logs import try_one
from tests.ingest.spreadsheet.sheets import read, write

pytestmark = pytest.mark.slow

WORDS = ["Roll", "Die 1", "Die 2", "Total", "Count", "Name", "Name:", "Dice: 2d6", "Ann", "# note", "Expected", "10+"]
CELLS = st.one_of(
    st.integers(1, 6),
    st.integers(-1, 14),
    st.none(),
    st.sampled_from([*WORDS, "3,4", "8/100", "|||", "4-Mar", "2024-01-02", 2.5, 1e30, "1 2 3 4 5 6 7 8"]),
    st.text(st.characters(exclude_categories=["Cs"]), max_size=4),
)
FLAGS = st.fixed_dictionaries(
    {}, optional={"layout": st.sampled_from(LAYOUTS), "dice": st.sampled_from(["d6", "2d6"]), "skip_bad": st.booleans()}
)
# A tally sorted by count beside as many rolls; a title over one die's column; a form's column that counts down.
ONCE_MISREAD = [7_000_103, 7_000_129, 7_000_401, 8_002_242]


def test_random_logs_are_never_misread():
    outcomes = {seed: try_one(seed)[1] for seed in [*range(150), *ONCE_MISREAD]}
    assert {seed: outcome for seed, outcome in outcomes.items() if outcome not in ("right", "asked")} == {}
    assert Counter(outcomes.values())["right"] >= 135


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(CELLS, max_size=7), max_size=14), FLAGS)
def test_any_cells_give_rolls_or_a_refusal(rows, flags):
    path = write(rows)
    with suppress(RollbookError):
        assert all(entry.name for entry in read_roster(path))
    with suppress(RollbookError):
        reading = read(path, **flags)
        assert [session.n for session in reading.sessions] == [found.n for found in reading.descriptions]
        assert all(session.n for session in reading.sessions)
