"""The terminal's summary, and the comparison of several dice."""

import pytest
from scipy import stats

from rollbook.analysis.study import analyze_sessions
from rollbook.document import Table
from rollbook.errors import UsageError
from rollbook.render.terminal import to_text
from rollbook.report.comparison import comparison_report
from rollbook.report.options import LEVELS, ReportOptions
from rollbook.report.summary import summary
from rollbook.rolls import RollSession
from tests.report.cases import AWKWARD, CRAPS, LAB_COUNTS, cells_of, figure, prose_of, section, tally, thrown

EVEN = dict.fromkeys(range(1, 7), 20)
LEANING = {1: 10, 2: 20, 3: 20, 4: 20, 5: 18, 6: 32}  # χ² = 12.4: unusual alone, but not among ten
LOADED = EVEN | {6: 70}


def study(*tallies):
    return analyze_sessions(
        [RollSession(f"die {number}", tally(counts, "d6"), "spreadsheet") for number, counts in enumerate(tallies, 1)]
    )


def table_of(document):
    return next(block for block in document.blocks if isinstance(block, Table))


def test_the_summary_has_the_table_the_fit_and_both_verdicts():
    document = summary(analyze_sessions([RollSession("lab", tally(LAB_COUNTS), "spreadsheet")], CRAPS), "standard")
    assert cells_of(table_of(document))[2] == ["Win", "8/36", "22.2%", "11/100", "22.2", "−11.2", "5.6% to 18.8%"]
    for words in ("χ² = 15.71, p = 0.107", "p = 0.023", "Theory: true.", "the rolls support it", "244/495"):
        assert words in prose_of(document)
    assert max(map(len, to_text(document, 80).splitlines())) <= 80


@pytest.mark.parametrize("case", [case for case in AWKWARD if case != "million"])
def test_every_summary_gives_both_verdicts(case):
    rolls, game, claims = AWKWARD[case]()
    analysis = analyze_sessions([RollSession(case, rolls, "manual")], game, claims)
    for level in LEVELS:
        text = prose_of(summary(analysis, level))
        assert (
            text.count("Theory: ")
            == text.count("Data: ")
            == sum(bool(each.row) for each in analysis.sessions[0].hypotheses)
        )
        assert ("χ²" in text) == (level != "basic")


def test_many_sessions_are_one_table_and_the_pool():
    document = summary(study(EVEN, LOADED, EVEN), "standard")
    assert [row[-1] for row in cells_of(table_of(document))] == ["no sign of bias", "unusual", "no sign of bias"]
    assert "3 sessions pooled: 410 rolls of 1d6" in prose_of(document)


@pytest.mark.parametrize("level", LEVELS)
def test_the_comparison_allows_for_the_number_of_dice(level):
    document = comparison_report(study(LEANING, LOADED, *[EVEN] * 8), ReportOptions(level))
    abstract = section(document, "Abstract")
    assert "1 of the 10 sessions is unusual for fair dice: die 2." in abstract
    assert "unclear" in cells_of(figure(document, "side by side"))[0]
    assert "One more is marked “unclear”" in abstract
    assert "The face 6 came up too often: 70 against 28.3 expected." in prose_of(document)
    assert list(figure(document, "die 2").series[0].values) == list(LOADED.values())


def test_the_furthest_of_several_ordinary_dice_is_not_called_biased():
    text = prose_of(comparison_report(study(LEANING, *[EVEN] * 9), ReportOptions()))
    assert "None of the 10 sessions shows a clear sign of bias" in text
    assert "too often" not in text


def test_one_session_cannot_be_compared():
    with pytest.raises(UsageError, match="at least two"):
        comparison_report(study(EVEN), ReportOptions())


def test_a_chi_square_stands_beside_its_own_p_value():
    sessions = [RollSession(str(seed), thrown("2d6", 50, seed), "manual") for seed in (1, 2)]
    analysis = analyze_sessions(sessions)
    for row in analysis.to_dict()["comparison"]:
        assert row["p_fit"] == pytest.approx(stats.chi2.sf(row["chi_square"], 10), abs=0.02)
    assert "χ² is one check for bias" in prose_of(comparison_report(analysis, ReportOptions("advanced")))
