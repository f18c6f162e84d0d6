"""No page shows words that are meant for the command line."""

import ast
import html
import json
import re
from pathlib import Path

import pytest

import rollbook
from rollbook import Rollbook, StorageError
from rollbook.web.addresses import Addresses
from rollbook.web.wording import for_browser

FOR_A_TERMINAL = re.compile(r"(?<![\w-])--[a-z]|rollbook [a-z]|\bcp125|[Ee]ncoding|from None|\.db\b|in a terminal")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (
            "Check the dice, or pick the cells with --range.",
            "Check the dice, or pick the cells with “Select the rolls”.",
        ),
        (
            "It is damaged. Go back to a backup, or choose another database with --db.",
            "It is damaged. Go back to a backup.",
        ),
        ('No "a. --b". Try --brand-new 3. Or ask.', 'No "a. --b". Or ask.'),
        ("Choose --replace or --new, not both.", "That cannot be done from this page."),
        ("--final.csv is empty.\nb.csv too. `rollbook list` shows them.", "--final.csv is empty.\nb.csv too."),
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


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("5 spins of spinner:dark red=3,blue=2, as a list.", "5 spins of a spinner (dark red 3, blue 2), as a list."),
        ("Not 2d6, but decay:100d6.", "Not 2d6, but 100 six-sided dice (number of dice left)."),
        ("A log (diff:2d6) of 10coins.", "A log (two six-sided dice (difference)) of ten coins."),
        ("If so, pass --dice mean:5d6.", "If so, put mean:5d6 in “Dice”, under “Read it another way”."),
        ('10coins.csv says "decay:100d6" and note:this.', '10coins.csv says "decay:100d6" and note:this.'),
    ],
)
def test_notation_becomes_words_unless_it_is_quoted_or_to_be_typed(message, shown):
    assert for_browser(message) == shown


def test_every_labs_dice_have_words_of_their_own():
    notations = {part for lab in Rollbook(":memory:").labs() for part in lab.parts}
    shown = {for_browser(f"Rolls of {each}, stored.") for each in notations}
    assert len(shown) == len(notations)
    assert [text for text in shown if re.search(r"[:=]|\dcoins|eq\d", text)] == []


def messages_in(file):
    """Each text in the source but for docstrings, with X for what an f-string fills in."""
    inner = set()
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Expr):
            inner.add(node.value)
        elif isinstance(node, ast.JoinedStr):
            inner.update(node.values)
            yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in inner:
            yield node.value


def test_no_message_in_the_source_keeps_a_flag_or_a_command():
    package = Path(rollbook.__file__).parent
    files = [file for file in package.rglob("*.py") if file.parent.name != "cli" and file.stem != "wording"]
    sentences = [
        text for file in files for text in messages_in(file) if text.endswith(".") and FOR_A_TERMINAL.search(text)
    ]
    assert len(sentences) > 50
    shown = [for_browser(text) for text in sentences if "\n" not in text]
    assert [text for text in shown if re.search(r"(?<![\w-])--[a-z]|`rollbook|cp125", text)] == []


def words_on(response):
    if response.mimetype != "text/html":
        answer = json.loads(response.text.splitlines()[-1])
        return str([answer.get(key) or "" for key in ("error", "problem", "question", "notes", "message", "sessions")])
    labels = re.findall(r'(?:placeholder|aria-label)="([^"]*)"', response.text)
    return html.unescape(" ".join([re.sub(r"<[^>]*>", " ", response.text), *labels]))


def test_no_page_or_refusal_speaks_of_the_command_line(sqlite_site):
    site, teacher, seen = sqlite_site, sqlite_site.teacher, {}
    site.shared.addresses = Addresses()  # phones cannot connect
    ann = site.join("Ann")
    ann.roll_faces([3, 4], [1, 1])
    site.book.delete(site.book.roll(classroom="7B", student="Ann").id)
    for name, content in [
        ("k.csv", "Name,Total\nЖеня,7\nЖеня,8\n".encode("cp1251")),
        ("bad.csv", "Total\n7\n13\n"),
        ("x.txt", "?"),
    ]:
        seen[name] = words_on(teacher.post("/teacher/import", file=(name, content), class_=site.code))
        seen[f"Ann's {name}"] = words_on(ann.post("/api/upload", file=(name, content)))

    waiting, forms = ["/teacher/", "/", "/record", "/nowhere", "/teacher/sessions/99", "/teacher/classes/NONE"], set()
    while waiting:
        if (path := waiting.pop()) not in seen:
            page = teacher.get(path, headers={"Accept": "text/html"})
            assert page.status_code < 500, path
            seen[path] = words_on(page)
            waiting += map(html.unescape, re.findall(r'href="(/teacher/[^"#]*)', page.text))
            forms |= set(re.findall(r'action="([^"]*)"', page.text))
    assert len(seen) > 18
    for action in sorted(forms):
        if not action.endswith(("sign-out", "new-link", "sample", "remove", "backup")):
            for sent in (
                {},
                {"name": "7B", "dice": "x", "roll": "99", "to": "1 1", "session": "99", "correction": "99"},
            ):
                answer = teacher.post(action, **sent)
                assert answer.status_code < 500, action
                seen[f"{action} {sent}"] = words_on(answer)
    seen["stranger"] = words_on(site.visitor().get("/teacher/", headers={"Accept": "text/html"}))
    seen["other host"] = words_on(site.visitor().get("/", headers={"Host": "other.test"}))
    assert {where: found[0] for where, words in seen.items() if (found := FOR_A_TERMINAL.search(words))} == {}


def test_no_page_says_where_the_database_is(sqlite_site, monkeypatch):
    def refuse(database, **_):
        raise StorageError(f"{database} is damaged. Go back to a backup, or choose another database with --db.")

    teacher, ann = sqlite_site.teacher, sqlite_site.join("Ann")
    ann.roll_faces([3, 4])
    monkeypatch.setattr(Rollbook, "report", lambda book, *_, **__: refuse(book.location))
    monkeypatch.setattr(Rollbook, "list_classes", lambda book: refuse(book.location))
    for answer in (
        teacher.get("/teacher/"),
        teacher.post("/teacher/reports", class_=sqlite_site.code, format="html"),
        ann.post("/api/report", format="html"),
    ):
        assert (
            json.loads(answer.text.splitlines()[-1])["error"] == "Rollbook's database is damaged. Go back to a backup."
        )
