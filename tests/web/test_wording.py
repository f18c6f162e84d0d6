"""No message reaches a page with a flag in it."""

import ast
import re
from pathlib import Path

import pytest

import rollbook
from rollbook.web.wording import for_browser

FLAG = re.compile(r"(?<![\w-])--[a-z]")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (
            "Check the dice, or pick the cells with --range.",
            "Check the dice, or pick the cells with “Select the rolls”.",
        ),
        ("Give two corners, as in --range A1:C101.", "Give two corners, as in A1:C101."),
        ("If so, pass --dice 2d6+1.", "If so, put 2d6+1 in “Dice”, under “Read it another way”."),
        (
            '"--six" is no roll. Or pass --skip-bad to leave it out.',
            '"--six" is no roll. Or choose “Leave out bad rows”.',
        ),
    ],
)
def test_a_flag_becomes_its_control(message, shown):
    assert for_browser(message) == shown


def test_no_message_about_a_file_keeps_a_flag():
    package = Path(rollbook.__file__).parent
    files = [package / "notices.py", *package.glob("ingest/**/*.py"), *package.glob("classes/*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
    with_flags = [node.value for node in nodes if isinstance(node, ast.Constant) and FLAG.search(str(node.value))]
    assert with_flags
    assert [text for text in with_flags if FLAG.search(for_browser(text.replace('"', "")))] == []
