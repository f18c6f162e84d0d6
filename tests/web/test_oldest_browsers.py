"""No page needs what Safari on iOS 15.0 lacks. These are lists of the likely slips, not of every newer feature."""

import re
from importlib.resources import files
from pathlib import Path

import pytest

WEB = Path(str(files("rollbook_templates") / "web"))

SELECTORS = r":has\(|:focus-visible|:modal"
NEWER = {
    ".js": [
        r"\.(at|findLast|findLastIndex|toSorted|toReversed|toSpliced|with|isWellFormed|bytes|toBase64|toHex)\(",
        r"\.(randomUUID|withResolvers|groupBy|fromAsync|fromBase64|hasOwn|canParse|union|intersection|difference)\(",
        r"\.(showModal|showPicker|showPopover|checkVisibility|startViewTransition|setHTMLUnsafe|throwIfAborted)\(",
        r"\b(requestSubmit|structuredClone|BroadcastChannel|adoptedStyleSheets|reportError|requestIdleCallback)\b",
        r"\b(AbortSignal\.(timeout|any)|navigator\.(locks|storage|wakeLock)|RegExp\.escape|Promise\.try)\b",
        r"\b(OffscreenCanvas|CompressionStream|DecompressionStream|Iterator\.|Temporal\.)",
        r"\.(keys|values|entries)\(\)\.(map|filter|some|every|find|reduce|toArray)\(",
        r"\(\?<[=!]|\bstatic\s*\{|^(const .* = )?await |^import .* with \{|\bfor await\b",
        SELECTORS,  # in a script, one that is not known throws
    ],
    ".css": [
        r"\d[dsl]v[hwib]\b|\dcq[whib]\b|\dr?lh\b",
        r"@(container|layer|property|scope|starting-style)\b|@media[^{]*[<>]",
        r"\b(color-mix|oklch|oklab|light-dark|round|mod)\(|\bsubgrid\b|overflow(-[xy])?: clip",
        r"&|\{[^{}]*;[^{}]*\{",  # nesting
        # A selector that is not known voids its whole rule, so it may not share one with a selector that is.
        rf"^(?=[^{{\n]*({SELECTORS}))([^{{\n]*,)?((?!{SELECTORS})[^,{{\n])+[,{{]",
    ],
    ".html": [r'<dialog\b|\spopover(target)?[\s=>]|type="importmap"'],
}


def too_new(suffix, text):
    code = re.sub(r"/\*.*?\*/|(?<!\S)// [^\n]*", "", text, flags=re.S)
    return [found[0] for pattern in NEWER[suffix] for found in re.finditer(pattern, code, re.M)]


@pytest.mark.parametrize("suffix", NEWER)
def test_nothing_is_newer_than_ios_15(suffix):
    found = {path.name: too_new(suffix, path.read_text(encoding="utf-8")) for path in WEB.rglob(f"*{suffix}")}
    assert len(found) > 5
    assert {name: uses for name, uses in found.items() if uses} == {}


@pytest.mark.parametrize(
    ("suffix", "slip"),
    [
        (".js", "rolls.at(-1)"),
        (".js", "form.requestSubmit()"),
        (".js", "/(?<=a)b/"),
        (".js", 'const lab = await ask("/");'),
        (".js", 'node.closest("label:has(input)")'),
        (".css", "a { height: 100dvh; }"),
        (".css", "a { color: red; b { color: blue; } }"),
        (".css", "a, b:has(i) { color: red; }"),
        (".html", "<dialog open>"),
    ],
)
def test_a_slip_is_caught(suffix, slip):
    assert too_new(suffix, slip)
