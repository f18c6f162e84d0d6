"""`release_1/` holds that release's worksheet template, and simulated answers with the marks that it gave them."""

import json

import pytest

from rollbook.document import Heading, Prompt
from rollbook.marking.sheet.worksheet import Worksheet
from tests.marking.lab import OWNER, ROOT, not_right, worksheet

RELEASE_1 = ROOT / "tests/marking/release_1"
MARKED = json.loads((RELEASE_1 / "marked.json").read_text(encoding="utf-8"))


def sheet_for(case, level="standard"):
    game = ROOT / "data/games" / case["game"] if "." in (case["game"] or "") else case["game"]
    counts = {int(total): count for total, count in case["counts"].items()}
    return worksheet(game, case["dice"], counts, case["verdict"], level=level)


@pytest.mark.parametrize("case", MARKED, ids=lambda case: case["game"] or case["dice"])
def test_the_same_questions_get_the_same_marks(case):
    sheet = sheet_for(case)
    assert list(sheet.paper.questions) == list(case["typed"])
    assert not_right(case["typed"], sheet) == case["not_right"]


@pytest.mark.parametrize("level", ["basic", "standard", "advanced"])
def test_a_copy_of_its_template_works_at_every_level(level):
    for case in MARKED:
        sheet = Worksheet(sheet_for(case, level).parts, RELEASE_1)
        assert set(sheet.wording.numbers) == {*sheet.paper.questions, "written_1", "written_2"}
        blocks = sheet.blank(OWNER).blocks
        assert [block.text for block in blocks if isinstance(block, Heading)][-1] == "In your own words"
        assert "what could have gone wrong" in [block.text for block in blocks if isinstance(block, Prompt)][-1]
        assert sheet.key(OWNER).blocks
