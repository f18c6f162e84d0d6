"""Labs at the command line: listing, rolling, typing and correcting every shape of trial."""

from pathlib import Path

import pytest

from rollbook.labs.catalog import builtin_texts, load_lab
from tests.cli.running import run, run_json

LARGER_DIE = Path(__file__).parents[2] / "data/labs/larger-die.toml"


def stored(session=1):
    return run_json(f"show {session}")["sessions"][0]


def test_a_listed_lab_can_be_copied_and_changed():
    listed = {lab["name"]: lab for lab in run_json("labs")["labs"]}
    assert listed["de-mere"]["parts"] == ["until:1d6=6in4", "until:2d6=12in24"]
    assert all(lab["question"] in run("labs").stdout and lab["ages"] and lab["equipment"] for lab in listed.values())
    Path("mine.toml").write_text(run("labs horse-race").stdout.replace("to10", "to4"), encoding="utf-8")
    assert [(each["dice"], each["n"]) for each in run_json("roll --lab mine.toml")["sessions"]] == [("race:2d6to4", 3)]
    assert "horse-race" in run("labs horses", status=2).stderr


@pytest.mark.parametrize(
    "command", ["roll", "record", "analyze 1", "report 1", "class create 7B", "worksheet --class A"]
)
def test_lab_and_its_older_name_do_not_go_together(command):
    assert "older name" in run(f"{command} --lab craps --game craps", status=2).stderr


def test_each_part_gets_a_session_that_its_own_seed_makes_again():
    parts = run_json("roll --lab sample-means --seed 7")["sessions"]
    assert [(each["dice"], each["n"]) for each in parts] == [(f"mean:{size}d6", 30) for size in (1, 2, 5, 10)]
    neighbours = run_json("roll --lab sample-means --seed 8")["sessions"]
    assert len({each["seed"] for each in parts + neighbours}) == 8
    (again,) = run_json(f"roll mean:5d6 -n 30 --seed {parts[2]['seed']}")["sessions"]
    assert stored(again["id"])["faces"] == stored(3)["faces"]


def test_a_prediction_goes_to_the_parts_that_it_is_about():
    run("roll --lab dice-duel --hypothesis most-likely:a")
    assert [stored(part)["predictions"] for part in (1, 2, 3)] == [["most-likely:a"], [], ["most-likely:a"]]
    run("roll --lab dice-duel --hypothesis most-likely:z", status=2)
    assert len(run_json("list")["sessions"]) == 3


@pytest.mark.parametrize("seed", range(3))
def test_games_of_craps_are_played_to_their_end(seed):
    run(f"roll --lab craps --games 20 --seed {seed}")
    point, games = None, 0
    for total in stored()["totals"]:
        is_over = total in (7, point) if point else total in (2, 3, 7, 11, 12)
        point, games = None if is_over else point or total, games + is_over
    assert (games, point) == (20, None)


def test_games_need_a_game():
    assert run_json("roll --lab chicago --games 3")["sessions"][0]["n"] == 33
    for flags in ("--games 2", "--lab coins --games 2", "--lab craps --games 0", "--lab craps --games 2 -n 5"):
        assert "--games" in run(f"roll {flags}", status=2).stderr


@pytest.mark.parametrize(
    ("dice", "lines", "outcomes"),
    [
        ("coin", "h|Tails|T", ["heads", "tails", "tails"]),
        ("4coins", "HTTH|h h h t|0|heads, tails, tails, tails", [2, 3, 0, 1]),
        ("spinner:red=3,blue=2,black=1", "r|blu|Black", ["red", "blue", "black"]),
        ("spinner:up,quay", "u|q|u|undo|quit|u", ["up", "quay"]),
        ("mean:5d6", "3.4|3,4|1 2 3 4 6|17/5|4|1 1 1 1 2 = 1.2", [3.4, 3.4, 3.2, 3.4, 4, 1.2]),
        ("mean:2d6", "3.5|3 5|3,4", [3.5, 4, 3.5]),
        ("product:2d6", "3x4|12|1 2", [12, 12, 2]),
        ("until:d6=6", "1|250", [1, 250]),
        ("until:d6=6in4", "w|Lose", ["win", "lose"]),
        ("duel:a=2,4,9/b=1,6,8", "9 8|b|A wins", ["a", "b", "a"]),
        ("race:2d6to10", "7|12", [7, 12]),
        ("decay:10d6", "8|8|3|u|4|0", [8, 8, 4, 0]),
    ],
)
def test_every_shape_is_typed_and_shown_by_its_own_names(dice, lines, outcomes):
    run(f"record {dice}", stdin=lines.replace("|", "\n"))
    assert stored()["totals"] == outcomes
    assert stored()["counts"] == {str(each): outcomes.count(each) for each in outcomes}
    assert str(outcomes[0]) in run("show 1").stdout.lower()


@pytest.mark.parametrize(
    ("dice", "line", "why"),
    [
        ("mean:2d6", "3,5", "could be the faces 3 5 or a mean of 3.5"),
        ("mean:5d6", "17", "not a possible mean"),
        ("mean:5d6", "3.3", "not a possible mean"),
        ("coin", "1", "h for Heads"),
        ("coin", "HT", "not a possible side"),
        ("4coins", "HTT", "3 of the 4 coins"),
        ("4coins", "1 2 1 2", "not a toss"),
        ("spinner:blue,black", "b", "blu for Blue"),
        ("duel:a=2,4,9/b=1,6,8", "1", "not a possible result"),
        ("duel:a=2,4,9/c=3,5,7", "b", "not a possible result"),
        ("race:2d6to10", "1", "not a possible winner"),
        ("2d6", "2x3", "not a roll"),
        ("until:d6=6", "0", "from 1 up"),
        ("race:2d6to10", "3 4", "not one winner"),
        ("decay:100d6", "100", "how many you start with"),
    ],
)
def test_what_is_doubtful_is_refused(dice, line, why):
    assert why in run(f"record {dice}", stdin=line, status=1).stderr
    assert stored()["n"] == 0


def test_the_dice_left_never_rise():
    assert "Only 80 were left" in run("record --lab decay", stdin="80\n81", status=1).stderr
    run("record --resume 1", stdin="60\n0\n0", status=1)
    for change in ("--roll 2 --to 90", "--roll 1 --to 50", "--add 0", "--roll 1 --add 70"):
        assert "Nothing was changed" in run(f"edit 1 {change}", status=1).stderr
    run("edit 1 --roll 2 --to 70")
    run("edit 1 --roll 1 --to 75")
    run("edit 1 --roll 2 --to 40")
    run("edit 1 --roll 1 --to 50")
    run("edit 1 --revert 1", status=1)
    assert stored()["totals"] == [50, 40, 0]


@pytest.mark.parametrize(
    ("dice", "typed", "to", "shown"),
    [
        ("coin", "h", "t", ("Heads", "Tails")),
        ("3coins", "hht", "1", ("HHT", "1")),
        ("mean:5d6", "1.2", "5", ("1.2", "5")),
        ("duel:a=2,4,9/b=1,6,8", "b", "9 1", ("B wins", "9 1")),
    ],
)
def test_a_correction_is_named_and_can_be_reverted(dice, typed, to, shown):
    run(f"record {dice}", stdin=typed)
    before = stored()
    run(f"edit 1 --roll 1 --to '{to}'")
    assert [(each["old"], each["new"]) for each in stored()["corrections"]] == [shown]
    run("edit 1 --revert 1")
    assert (stored()["totals"], stored()["faces"]) == (before["totals"], before["faces"])


def test_parts_are_typed_one_after_another_and_resumed():
    run("record --lab sample-means -n 2 --student A", stdin="1\n2\n>\nu\n3\n1.5")
    run("record --resume 2", stdin="2.5\n1.2\n>\n3.1\n3.2\n3.3")
    assert [stored(part)["totals"] for part in (1, 2, 3, 4)] == [[1, 3], [1.5, 2.5], [1.2], [3.1, 3.2, 3.3]]
    assert {each["student"] for each in run_json("list")["sessions"]} == {"A"}


def test_a_bad_piped_line_cannot_shift_trials_into_another_part():
    run("record --lab de-mere -n 2", stdin="w\nx\nl\nl", status=1)
    assert [each["n"] for each in run_json("list")["sessions"]] == [1]


def test_a_class_takes_the_labs_numbers_or_other_dice_where_they_fit():
    def experiment(line):
        info = run_json(f"class {line}")
        return info["lab"], info["dice"], info["n"]

    assert experiment("create A --lab fair-die --dice d20") == ("fair-die", "1d20", 120)
    assert experiment("edit A --lab fair-die") == ("fair-die", "1d20", 120)
    assert run_json("roll --class A")["sessions"][0]["dice"] == "1d20"
    assert experiment("edit A --lab craps -n 50") == ("craps", "2d6", 50)
    assert experiment("edit A --lab sum") == ("sum", "2d6", 50)
    assert experiment("edit A --lab horse-race") == ("horse-race", "race:2d6to10", 3)
    assert "rollbook labs product >" in run("class create B --lab product --dice product:2d8", status=2).stderr
    assert '--lab ""' in run("class edit A --dice d6", status=2).stderr


@pytest.mark.parametrize("lab", builtin_texts())
def test_every_lab_is_rolled_and_summed_up_alone_and_for_a_class(lab):
    for student in ("Ann", "Ben"):
        rolled = run_json(f"roll --lab {lab} -n 12 --seed {ord(student[0])} --class 7B --student {student}")["sessions"]
    own = " ".join(str(each["id"]) for each in rolled)
    answer = {"craps": "244/495", "chicago": "−$23", "fair-die": "bias"}.get(lab) or load_lab(lab).question
    for line in (f"analyze {own} --level basic", f"analyze {own} --level advanced", "analyze --class 7B"):
        assert answer in " ".join(run(line).stdout.split())


@pytest.mark.parametrize("lab", ["decay", "until-six", "horse-race", "spinner"])
def test_two_runs_with_no_students_are_compared(lab):
    for seed in (1, 2):
        run(f"roll --lab {lab} --seed {seed}")
    first, *own = run_json("report 1 2 --format html,xlsx --level advanced")["files"][::2]
    assert "A comparison" in Path(first).read_text(encoding="utf-8") and len(own) == 2


def test_waits_are_listed_with_the_numbers_that_edit_takes():
    run("record --lab until-six", stdin="30\n4")
    assert "Entry  Wait\n1      30\n2      4" in run("show 1").stdout


@pytest.mark.parametrize("command", ["analyze", "report --format html", "import"])
def test_naming_a_classs_lab_keeps_the_classs_own_numbers(command):
    run("class create 7B --lab horse-race --dice race:2d6to5")
    Path("Ann.csv").write_text("Race,Winner\n1,7\n2,6\n3,7\n", encoding="utf-8")
    shown = run_json(f"{command} Ann.csv --class 7B --lab horse-race").get("sessions") or run_json("list")["sessions"]
    assert [each["dice"] for each in shown] == ["race:2d6to5"]


def test_a_teachers_own_lab_takes_one_file():
    (session,) = run_json(f"roll --lab '{LARGER_DIE}' --seed 1")["sessions"]
    wins = sum(max(faces) >= 5 for faces in stored()["faces"])
    assert session["dice"] == "max:1d8+1d6"
    assert run_json("analyze 1")["sessions"][0]["game"]["groups"] == {"win": wins, "lose": 60 - wins}
    assert run_json(f"theory '{LARGER_DIE}'")["facts"]["net"] == "1/3"  # 16 of 48 throws lose


def test_a_piped_decay_stops_at_a_bad_line_so_that_two_throws_never_count_as_one():
    assert "cannot skip a throw" in run("record --lab decay", stdin="83\n70\n75\n49\n", status=1).stderr
    assert stored()["totals"] == [83, 70]


def test_the_runs_in_one_log_get_a_report_on_the_labs_question():
    Path("runs.csv").write_text("Throw,Trial 1,Trial 2\n0,100,100\n1,85,80\n2,68,69\n3,58,55\n", encoding="utf-8")
    own, compared = map(Path, run_json("report runs.csv --lab decay --student Ana --format html")["files"])
    assert own.name == "Ana - runs.html" and "87 ÷ 502" in own.read_text(encoding="utf-8")  # 42 + 45, 253 + 249
    assert "Ana: Trial 2" in compared.read_text(encoding="utf-8")


def test_single_races_in_one_log_are_added_up_and_not_compared():
    rows = zip(range(2, 13), [1, 3, 4, 6, 8, 10, 7, 5, 4, 2, 1], [2, 2, 5, 7, 10, 8, 7, 6, 3, 3, 0], strict=True)
    Path("races.csv").write_text("Horse,Race 1,Race 2\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows), "utf-8")
    (only,) = run_json("report races.csv --lab horse-race --format html")["files"]
    text = Path(only).read_text(encoding="utf-8")
    assert "Which is first to 10?" in text and "In 2 races" in text


def test_several_dice_in_one_log_are_never_pooled_to_ask_whether_they_are_fair():
    Path("dice.csv").write_text("Red die,Blue die\n1,6\n5,2\n3,3\n6,4\n2,1\n", encoding="utf-8")
    (only,) = run_json("report dice.csv --lab fair-die --layout columns --format html")["files"]
    assert only.endswith("dice-comparison.html")


def test_the_index_names_every_part_that_is_short():
    run("class create 7B --lab sample-means")
    run("roll mean:1d6 --class 7B --student Ana")
    run("roll mean:5d6 -n 12 --class 7B --student Ana")
    run("report --class 7B --format html")
    index = Path("reports/7B-index.html").read_text(encoding="utf-8")
    assert "12 for Mean of 5 dice; fewest for Mean of 2 dice and Mean of 10 dice): 0 rolls" in index


def test_the_index_judges_nobodys_dice_from_three_races():
    run("class create 7B --lab horse-race --dice race:2d6to5")
    run("record --class 7B --student Ana", stdin="2\n12\n2\n")
    run("report --class 7B --format html")
    index = Path("reports/7B-index.html").read_text(encoding="utf-8")
    assert "Which horse is likeliest to win?" in index and "poor fit" not in index


def test_a_warning_about_other_dice_gives_all_that_the_class_rolls():
    run("class create 7B --lab de-mere")
    Path("Ann Lee.csv").write_text("d20\n3\n17\n20\n9\n", encoding="utf-8")
    warned = run("import 'Ann Lee.csv' --class 7B --dice d20").output
    assert "The class rolls until:1d6=6in4 and until:2d6=12in24, so these rolls of 1d20" in warned


def test_rolls_of_other_dice_with_no_student_are_not_said_to_count_for_the_class():
    run("class create 7B --lab craps")
    run("roll --class 7B --student Ana")
    Path("log.csv").write_text("d20\n3\n17\n20\n9\n", encoding="utf-8")
    run("import log.csv --dice d20")
    run("edit 2 --class 7B")
    assert "of other dice, count for nobody" in run("class show 7B").stdout
    run("roll --class 7B")
    assert "count only for the class. Those of other dice" in run("class show 7B").stdout
