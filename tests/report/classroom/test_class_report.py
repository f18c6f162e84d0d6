from dataclasses import replace

import pytest

from rollbook.dice import Dice
from rollbook.document import Chart, DataTable, Table
from rollbook.render.terminal import to_text
from rollbook.render.values import shown
from rollbook.report.classroom.class_report import class_reports
from rollbook.report.options import LEVELS, ReportOptions
from rollbook.rolls import Rolls
from tests.report.classroom.classes import student, study

AS_THEORY = {total: 6 - abs(total - 7) for total in range(2, 13)}  # 36 rolls, 24 of them points
ODD = AS_THEORY | {7: 16, 6: 3, 8: 3, 5: 2, 9: 2, 4: 2, 10: 2}  # χ² = 20.9 on 10 degrees of freedom: p is near 0.02
BY_HAND = [student("Ana", AS_THEORY), student("Ben", AS_THEORY | {7: 3, 8: 8}), student("Cai", {7: 36})]


def reports(*sessions, game="craps", level="standard"):
    return class_reports(study(*sessions, game=game), "8B", ReportOptions(level))


def words(document):
    return " ".join(to_text(document, 200).split())


def figure(document, caption):
    return next(block for block in document.blocks if caption in getattr(block, "caption", ""))


def rows(table):
    return {shown(row.cells[0]): [shown(cell) for cell in row.cells[1:]] for row in table.rows}


def test_figures_1_to_3_are_of_the_pooled_rolls():
    for report in reports(*BY_HAND):
        labelled = {block.label: block for block in report.blocks if isinstance(block, Table | Chart)}
        assert rows(labelled["Figure 1"])["8"][-1] == "5/36"
        assert list(labelled["Figure 2"].series[0].values) == [2, 4, 6, 8, 10, 45, 13, 8, 6, 4, 2]
        assert rows(labelled["Figure 3"])["Point"][:2] == ["24/36", "51/108"]


def test_the_spread_between_students():
    named, _ = reports(*BY_HAND, level="advanced")
    assert rows(figure(named, "how it varied"))["Point"] == ["66.7%", "47.2%", "0.0%", "66.7%", "75.0%", "1"]
    histogram = figure(named, "to the nearest")
    assert {x: count for x, count in zip(histogram.x, histogram.series[0].values, strict=True) if count} == {
        0: 1,
        66.7: 1,
        75: 1,
    }
    assert rows(figure(named, "Each result"))["Ben"][:3] == ["36", "7.08", "75.0%"]


def test_it_says_how_many_results_would_look_unusual_by_chance():
    fair = [student(f"Fair {at}", AS_THEORY) for at in range(17)]
    odd = [student(name, ODD) for name in "ABCDE"]
    text = words(reports(*fair, *BY_HAND[:2], odd[0])[1])
    assert "1 of the 20 students had unusual rolls. Luck alone does that to about 1 student in 20" in text
    assert "5 of the 22 students had unusual rolls. That is more than luck usually" in words(reports(*fair, *odd)[1])


def test_a_loaded_die_among_fair_ones_is_not_put_down_to_luck():
    fair = [student(f"Fair {at}", AS_THEORY) for at in range(17)]
    named, nameless = reports(*fair, student("Odd", ODD), student("Loaded", {7: 36}))
    summary, rest = words(nameless).split("What theory expects")
    assert "the rolls of 1 student are very unusual" in summary
    assert "no reason to doubt" not in rest
    results = rows(figure(named, "Each result"))
    assert [results[name][-1] for name in ("Fair 0", "Odd", "Loaded")] == ["no", "yes", "very"]


@pytest.mark.parametrize("n", [3, 12, 30, 60, 100, 110])
def test_students_spread_evenly_give_bars_of_one_height(n):
    points = range(min(n, 24) + 1)
    chart = figure(reports(*(student(f"S{k}", {4: k, 7: n - k}) for k in points))[1], "to the nearest")
    heights = [each for each in chart.series[0].values if each]
    assert (sum(heights), len(set(heights[1:-1]))) == (len(points), 1)
    assert max(chart.x) <= 100


def test_the_pool_grows_to_the_whole_classs_share():
    chart = figure(reports(*BY_HAND)[1], "The share of the rolls that gave")
    assert list(chart.x) == [36, 72, 108]
    assert chart.series[-1].values[-1] == pytest.approx(51 / 108)


def test_the_version_to_project_has_no_names_and_no_list_of_rolls():
    names = ["Anastasia", "Benedict", "Caiomhe"]
    named, nameless = reports(*(student(name, 30, rolled_with="Benedict's dice") for name in names))
    assert all(name in words(named) for name in names)
    assert not any(name in repr(nameless) for name in names)
    assert not any(isinstance(block, DataTable) for block in nameless.blocks)


def test_other_dice_stay_out_of_the_pool():
    odd = replace(student("Dev", 5), rolls=Rolls.from_tally(Dice.parse("d20"), {7: 50}))
    text = words(reports(*BY_HAND, odd, game=None)[0])
    assert "pools 108 rolls" in text
    assert "1 session used other dice, and is not in the pool" in text


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("game", [None, "craps", "chicago"])
def test_every_game_and_level_has_a_report(game, level):
    text = words(reports(student("Ana", 1), student("Ben", 33), student("Cai", 44), game=game, level=level)[0])
    assert "from 1 to 44 rolls each, and 78 in all" in text
    assert ("Playing the game" in text) == bool(game)
