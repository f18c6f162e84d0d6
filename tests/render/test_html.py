import re
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from rollbook.document import Column, Document, Heading, Items, Link, Paragraph, Prompt, Row, Table, Working
from rollbook.errors import DataError, UsageError
from rollbook.render.formats import render
from tests.programs import chromium
from tests.render.samples import packet, pictures, survey


def page_of(document, templates=None):
    return render(document, "html", templates).decode()


def test_the_page_holds_its_figures_and_fetches_nothing():
    page = page_of(survey())
    assert "<b>Figure 1.</b> Days by cups of tea" in page
    assert "<td>4/8</td><td>50.0%</td>" in page
    assert 'alt="Three cups is the most common."' in page
    assert len(pictures(page)) == 3
    assert all(address.startswith("data:") for address in re.findall(r'(?:src|href)="([^"]*)"', page))
    assert not re.search(r"<script|@import|url\(", page)


def test_text_is_never_markup():
    text = '<b onclick="x">&amp; {{ 1 + 1 }} <!-- articles -->'
    table = Table([Column(text)], [Row([text]), Row([Link(text, 'a "b" #1.html')])], text, text, note=text)
    blocks = [Heading(text), Paragraph(text, text), Items([text]), Working([text]), Prompt(text), table]
    page = page_of(Document(text, blocks, [text]))
    assert "<b onclick" not in page
    assert unescape(page).count(text) == 15
    assert 'href="a%20%22b%22%20%231.html"' in page


def test_workings_for_the_spreadsheet_stay_off_the_page():
    assert "Secret" not in page_of(Document("Title", [Table([Column("Secret")], [], spreadsheet_only=True)]))


def test_a_teacher_can_add_to_the_style_sheet_or_replace_a_template(tmp_path):
    (tmp_path / "page").mkdir()
    (tmp_path / "style.css").write_text("@media print{#top{color:teal}}", encoding="utf-8-sig")
    (tmp_path / "page/article.html").write_text("<p>École: {{ document.title }}</p>", encoding="utf-8")
    page = page_of(Document("A < B", []), tmp_path)
    assert page.index("--accent") < page.index("\n@media print{#top{color:teal}}")
    assert "<p>École: A &lt; B</p>" in page


@pytest.mark.parametrize("mistake", ["{% if %}", "{{ nonsense }}", "{{ 1 / 0 }}"])
def test_a_mistake_in_a_teachers_template_is_named_with_its_line(mistake, tmp_path):
    folder = Path(tmp_path.name)  # relative, as it is typed
    (folder / "page").mkdir(parents=True)
    (folder / "page/article.html").write_text(f"<p>\n{mistake}", encoding="utf-8")
    with pytest.raises(DataError, match=r"article\.html, line 2: This template cannot be used"):
        page_of(Document("Title", []), folder)


def test_a_missing_folder_and_an_unknown_format_are_usage_errors(tmp_path):
    with pytest.raises(UsageError, match="no folder of templates"):
        page_of(survey(), tmp_path / "absent")
    with pytest.raises(UsageError, match=r"Choose from html .* xlsx .* docx"):
        render(survey(), "odt")


def test_a_browser_fits_the_page_to_a_phone_and_prints_each_article_from_a_new_page():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium()) as browser:
        page = browser.new_page(viewport={"width": 360, "height": 640})
        wide = Table([Column(f"Heading{at}") for at in range(9)], [Row(range(100, 109))])
        page.set_content(page_of(replace(survey(), blocks=[*survey().blocks, wide])))
        assert not page.evaluate("[...document.querySelectorAll('.scroll')].some(e => e.scrollWidth > e.clientWidth)")
        seen = page.inner_text("main")
        assert [seen.count(str(number)) for number in range(101, 109)] == [1] * 8
        # A picture's text is 10 of its points high, and the browser takes a point for 4/3 pixels.
        assert min(page.evaluate("[...document.images].map(each => 40 / 3 * each.width / each.naturalWidth)")) >= 12
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
        page.set_content(packet([Document(name, [Paragraph("Short.")]) for name in "ABC"], "html").decode())
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 3


def test_a_statistic_stays_on_one_line_and_the_rest_stays_text():
    page = render(Document("Title", [Paragraph("<b>Odd</b> (χ² = 1,015.71, p < 0.001).")]), "html").decode()
    spans = '<span class="statistic">χ² = 1,015.71</span>, <span class="statistic">p &lt; 0.001</span>'
    assert f"<p>&lt;b&gt;Odd&lt;/b&gt; ({spans}).</p>" in page
