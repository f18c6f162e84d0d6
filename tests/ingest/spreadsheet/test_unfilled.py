"""A log that was ruled and numbered, and never filled in."""

from pathlib import Path

import pytest

from rollbook import DataError, Rollbook


@pytest.mark.parametrize("lab", [lab.name for lab in Rollbook().labs()])
def test_the_rows_numbers_are_not_taken_for_trials(lab):
    for heading in ("Throw,Dice left", "Trial,Result"):
        for numbers in (range(7), range(1, 4), range(1, 16)):
            Path("log.csv").write_text(f"{heading}\n" + "".join(f"{each},\n" for each in numbers), encoding="utf-8")
            with pytest.raises(DataError, match="holds no"):
                Rollbook().analyze("log.csv", lab=lab)


def test_a_few_dice_removed_may_happen_to_count_up():
    Path("log.csv").write_text("Removed\n1\n2\n3\n", encoding="utf-8")
    assert Rollbook().analyze("log.csv", dice="decay:12d6").sessions[0].counts == {11: 1, 9: 1, 6: 1}
