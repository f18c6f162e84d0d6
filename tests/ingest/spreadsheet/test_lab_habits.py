"""The ways in which students keep a lab's log. Each is a whole file, with `;` between its lines."""

from collections import Counter

import pytest

from rollbook.errors import DataError
from tests.ingest.spreadsheet.lab_logs import DOUBLE_SIX, ONE_SIX
from tests.ingest.spreadsheet.sheets import asked, read

SPINNER = "spinner:red=3,blue=2,green=1"
A_V_B, B_V_C = "duel:a=2,2,4,4,9,9/b=1,1,6,6,8,8", "duel:b=1,1,6,6,8,8/c=3,3,5,5,7,7"
WAIT, DECAY, RACE, SIXES = "until:1d6=6", "decay:100d6", "race:2d6to10", "3d6eq6"
ONE_RACE = [6, 7, 8, 7, 5, 7, 9, 7, 6, 7, 8, 7, 4, 7, 10, 7, 6, 7, 8, 7]
MOVES = [0, 1, 3, 4, 10, 8, 7, 5, 2, 1, 0]


def lines(text):
    return text.replace(";", "\n") + "\n"


def outcomes(reading):
    """Each session's outcomes by their own names, in order if it has one."""
    found = []
    for rolls in (session.rolls for session in reading.sessions):
        totals = rolls.totals.tolist() if rolls.ordered else sorted(Counter(rolls.counts).elements())
        found.append((str(rolls.dice), " ".join(rolls.dice.key(total) for total in totals)))
    return found


READ = {
    "worked differences": ("difference", "Turn,Working;1,6-2=4;2,3-3=0;3,5-4=1;4,6-1=5", {"diff:2d6": "4 0 1 5"}),
    "worked products": ("product", "Go,Sum;1,3 x 4 = 12;2,1 x 5 = 5;3,6x6=36;4,2 x 2", {"product:2d6": "12 5 36 4"}),
    "odd and even apart": ("product", "Odd,Even;3,8;15,20;9,6;,12;,4;,30", {"product:2d6": "3 4 6 8 9 12 15 20 30"}),
    "tails before heads": ("coins", "Set,T,H;1,3,7;2,6,4;3,5,5;4,2,8;5,7,3", {"10coins": "7 4 5 8 3"}),
    "tails alone": ("coins", "Trial,Number of tails;1,3;2,6;3,5;4,2;5,7", {"10coins": "7 4 5 8 3"}),
    "heads out of ten": ("coins", "Trial,Heads;1,7/10;2,4/10;3,5H 5T;4,8/10;5,3/10", {"10coins": "7 4 5 8 3"}),
    "five coins by heading": ("coins", "Trial,Heads out of 5;1,3;2,1;3,4;4,2;5,2", {"5coins": "3 1 4 2 2"}),
    "five coins by their sum": ("coins", "Trial,Heads,Tails;1,3,2;2,1,4;3,4,1;4,2,3;5,2,3", {"5coins": "3 1 4 2 2"}),
    "ticks under colours": (
        "spinner",
        "Spin,Red,Blue,Green;"
        + ";".join(f"{n},{['x,,', ',x,', ',,x'][at]}" for n, at in enumerate([0, 1, 0, 2] * 3, 1)),
        {SPINNER: " ".join(["red blue red green"] * 3)},
    ),
    "marks, their total and a fraction": (
        "spinner",
        "Colour,Tally,Total,Fraction;Red,||||,4,4/7;Blue,||,2,2/7;Green,|,1,1/7",
        {SPINNER: "red red red red blue blue green"},
    ),
    "counts away from their colours": (
        "spinner",
        "Colour,,Frequency;Red,,3;Blue,,1;Green,,2",
        {SPINNER: "red red red blue green green"},
    ),
    "no number for the first spin": (
        "spinner",
        "Spin,Colour;n/a,Red;2,Blue;3,Red;4,Red;5,Green",
        {SPINNER: "red blue red red green"},
    ),
    "odd and even tallies": (
        "product",
        "Odd products,Frequency,,Even products,Frequency;1,1,,2,0;3,0,,4,2;5,1,,6,1;9,0,,8,1;,,,10,0;,,,12,1",
        {"product:2d6": "1 4 4 5 6 8 12"},
    ),
    "twenty-four in words": (
        "de-mere",
        "Try,Four rolls,Twenty-four rolls;1,success,fail;2,fail,fail;3,success,success",
        {ONE_SIX: "win lose win", DOUBLE_SIX: "lose lose win"},
    ),
    "a column for each winner": (
        "difference",
        "Roll,Player A,Player B;" + ";".join(f"{n},{['1,', ',3', '0,', '2,', ',4'][n % 5]}" for n in range(1, 21)),
        {"diff:2d6": " ".join("00001111222233334444")},
    ),
    "rolls run together": ("until-six", "Trial,Rolls,Count;1,3146,4;2,6,1;3,226,3;4,5516,4", {WAIT: "4 1 3 4"}),
    "a column for each wait": (
        "until-six",
        "Trial 1,Trial 2,Trial 3,Trial 4;3,6,2,5;1,,6,5;6,,,4;,,,6",
        {WAIT: "3 1 2 4"},
    ),
    "faces in a class that waits": ("until-six", "Roll,Face;1,3;2,6;3,1;4,1;5,6", {"1d6": "3 6 1 1 6"}),
    "Y and N": (
        "de-mere",
        "Game,Six in 4?,Double six?;1,N,Y;2,Y,N;3,N,N;4,Y,Y;5,N,Y",
        {ONE_SIX: "lose win lose win lose", DOUBLE_SIX: "win lose lose win win"},
    ),
    "1 for a win": ("de-mere", "Game,Six in 4;1,1;2,0;3,0;4,1;5,1", {ONE_SIX: "win lose lose win win"}),
    "1 for a loss": ("de-mere", "Game,Six in 4 (1 = lose);1,1;2,0;3,0;4,1;5,1", {ONE_SIX: "lose win win lose lose"}),
    "a bet's rolls tell its part": (
        "de-mere",
        "Game,Rolls,Result;1,1 4 2 2,L;2,3 6,W;3,5 5 6 1,W;4,2 3 4 5,L",
        {ONE_SIX: "lose win win lose"},
    ),
    "games played beside wins": (
        "de-mere",
        "Bet,Won,Lost,Games;4 rolls,2,1,3;24 rolls,1,2,3",
        {ONE_SIX: "win win lose", DOUBLE_SIX: "win lose lose"},
    ),
    "a sample size of one's own": (
        "sample-means",
        "Trial,Mean of 4 dice;1,3.5;2,2.8;3,4.0;4,3.3",
        {"mean:4d6": "3.5 2.75 4 3.25"},
    ),
    "sizes as bare numbers, and a mean below": (
        "sample-means",
        "Sample size,2,5;Trial 1,3.5,3.4;Trial 2,2,4.2;Trial 3,5.5,2.8;Trial 4,4,3.6;Trial 5,1.5,3;;Mean,3.3,3.4",
        {"mean:2d6": "3.5 2 5.5 4 1.5", "mean:5d6": "3.4 4.2 2.8 3.6 3"},
    ),
    "dice thrown and removed": ("decay", "Throw,Dice,Sixes;1,100,17;2,83,12;3,71,14;4,57,8", {DECAY: "83 71 57 49"}),
    "parents and daughters": (
        "decay",
        "Throw,Parent,Daughter;0,100,0;1,60,40;2,41,59;3,30,70;4,12,88;5,9,91",
        {DECAY: "60 41 30 12 9"},
    ),
    "a start that the first row shows": (
        "decay",
        "Throw,Removed,Left;1,13,67;2,12,55;3,8,47;4,9,38",
        {"decay:80d6": "67 55 47 38"},
    ),
    "a start in the title": ("decay", "We started with 60 dice;Throw,Removed;1,11;2,7;3,8", {"decay:60d6": "49 42 34"}),
    "a start in a label": ("decay", "Number of dice:,60;;Throw,Removed;1,11;2,7;3,8", {"decay:60d6": "49 42 34"}),
    "two minutes a throw": (
        "decay",
        "Time (min),Left;0,100;2,85;4,66;6,59;8,44;10,41;12,30;14,28",
        {DECAY: "85 66 59 44 41 30 28"},
    ),
    "a row for a group": (
        "decay",
        "Group,Throw 0,Throw 1,Throw 2,Throw 3,Throw 4;Group 1,100,85,66,59,44;Group 2,50,42,33,30,21",
        {DECAY: "85 66 59 44", "decay:50d6": "42 33 30 21"},
    ),
    "the rolls of race 1": (
        "horse-race",
        "Race 1;" + ";".join(map(str, ONE_RACE)),
        {"2d6": " ".join(map(str, ONE_RACE))},
    ),
    "how far each horse got": (
        "horse-race",
        "Horse,Moves;" + ";".join(f"{n},{m}" for n, m in enumerate(MOVES, 2)),
        {RACE: "6"},
    ),
    "a race's length": ("horse-race", "Race,Winning horse,Number of rolls;1,6,48;2,7,39;3,8,52", {RACE: "6 7 8"}),
    "a pick for each game": (
        "chuck-a-luck",
        "Game,My number,Die 1,Die 2,Die 3;1,4,4,6,4;2,1,6,6,3;3,,2,1,5;4,5,5,5,5",
        {SIXES: "2 0 1 3"},
    ),
    "a pick in the title": ("chuck-a-luck", "I bet on 3;Game,Red,White,Blue;1,3,6,3;2,6,6,1;3,2,3,5", {SIXES: "2 0 1"}),
    "payouts in a tally": (
        "chuck-a-luck",
        "Number of sixes,Payout,Frequency;0,-1,4;1,1,1;2,2,2;3,3,0",
        {SIXES: "0 0 0 0 1 2 2"},
    ),
    "duels side by side": (
        "dice-duel",
        "Round,A,B,Winner,B,C,Winner;1,9,6,A,1,3,C;2,2,8,B,8,7,B;3,4,1,A,6,5,B;4,4,6,B,6,7,C",
        {A_V_B: "a b a b", B_V_C: "c b b c"},
    ),
    "a duel as a question": ("dice-duel", "Game,B beats A?;1,y;2,n;3,n;4,y;5,n", {A_V_B: "b a a b a"}),
}


@pytest.mark.parametrize("habit", READ)
def test_it_is_read_with_no_question(habit):
    lab, text, expected = READ[habit]
    assert outcomes(read(lines(text), lab=lab)) == list(expected.items())


def test_a_class_total_is_not_one_more_student():
    text = "Name,Red,Blue,Green;Ann,5,3,2;Bob,4,5,1;Cy,7,2,1;Whole lot,16,10,4"
    assert [own.student for own in read(lines(text), lab="spinner").sessions] == ["Ann", "Bob", "Cy"]


def test_two_bets_under_spanning_headings_stay_apart():
    text = ",Six in 4 rolls,,Double six in 24,;Name,Win,Lose,Win,Lose;Ann,2,1,1,2;Bob,3,0,0,3"
    assert sorted(outcomes(read(lines(text), lab="de-mere"))) == [
        (ONE_SIX, "win win lose"),
        (ONE_SIX, "win win win"),
        (DOUBLE_SIX, "lose lose lose"),
        (DOUBLE_SIX, "win lose lose"),
    ]


CONTRADICTED = {
    "B26": ("coins", "Flip,Result;" + ";".join(f"{flip},{'HHT'[flip % 3]}" for flip in range(1, 26))),
    "B4": ("coins", "Trial,Heads,Tails;1,7,3;2,4,6;3,5,4;4,8,2;5,3,7"),
    "B5": ("sample-means", "Trial,Total of 5 dice,Mean;1,17,3.4;2,21,4.2;3,14,2.8;4,19,3.6;5,15,3"),
    "C3": ("de-mere", "Game,Rolls,Result;1,1 4 2 2,L;2,3 6 1 1,L;3,5 5 6 1,W;4,2 3 4 5,L"),
    "F3": ("chuck-a-luck", "Game,Pick,Die 1,Die 2,Die 3,Matches;1,4,4,6,4,2;2,1,6,6,3,2;3,1,2,1,5,1"),
    "B3": ("product", "Go,Sum;1,3 x 4 = 12;2,2 x 5 = 12;3,6 x 6 = 36;4,2 x 2 = 4;5,1 x 3 = 3"),
}


@pytest.mark.parametrize("cell", CONTRADICTED)
def test_an_outcome_that_its_row_contradicts_is_a_bad_cell(cell):
    lab, text = CONTRADICTED[cell]
    with pytest.raises(DataError) as raised:
        read(lines(text), lab=lab)
    assert {problem.place.split()[1] for problem in raised.value.problems} == {cell}


ASKED = {
    "the horse that was backed": ("horse-race", "Race,My horse,Winner;1,5,7;2,9,6;3,4,7;4,8,8", {RACE: "7 6 7 8"}),
    "places": ("horse-race", "Race,1st,2nd;1,7,6;2,6,8;3,7,5;4,8,7;5,7,9", {RACE: "7 6 7 8 7"}),
    "counts so far": (
        "spinner",
        "Colour,3 spins,5 spins,7 spins;Red,1,2,3;Blue,1,2,3;Green,1,1,1",
        {SPINNER: "red red red blue blue blue green"},
    ),
    "the whole class's dice": (
        "decay",
        "Throw,Ours,Whole class;0,100,600;1,85,497;2,66,420;3,59,341",
        {DECAY: "85 66 59"},
    ),
}


@pytest.mark.parametrize("extra", ASKED)
def test_numbers_that_may_not_be_trials_bring_a_question(extra):
    lab, text, expected = ASKED[extra]
    assert outcomes(asked(lines(text), lab=lab)[1][0]) == list(expected.items())


@pytest.mark.parametrize(
    ("habit", "flags"),
    [("tails before heads", "--lab coins"), ("worked products", "--lab product"), ("Y and N", "--lab de-mere")],
)
def test_its_lab_is_offered(habit, flags):
    assert flags in [choice.flags for choice in asked(lines(READ[habit][1]))[0].choices]


@pytest.mark.parametrize(
    ("lab", "text", "why"),
    [
        ("until-six", "Game,Failures before the 6;1,3;2,1;3,9;4,2;5,4", "may leave out the roll"),
        ("until-six", "On roll;3;4;13;15;19;30;32;38", "only rise"),
        ("spinner", "Colour,Hits;Red,9;Blue,12;Red,8;Green,11;Red,13;Blue,7", "may be their counts"),
    ],
)
def test_outcomes_that_seem_to_mean_something_else_are_not_taken_unasked(lab, text, why):
    assert why in str(asked(lines(text), lab=lab)[0])


def test_one_coin_is_offered():
    assert outcomes(asked(lines("Outcome,Count;H,2;T,1"))[1][0]) == [("coin", "heads heads tails")]


@pytest.mark.parametrize("text", ["Outcome,Count;6,4", "Outcome,Count;1,0;2,0"])
def test_a_scrap_of_a_tally_is_not_taken_for_rolls(text):
    with pytest.raises(DataError, match="holds no rolls"):
        read(lines(text), dice="d6")


@pytest.mark.parametrize("heading", ["Red,Blue,Difference", "Die 1,Die 2,Difference"])
@pytest.mark.parametrize("sign", [1, -1])
def test_differences_beside_their_faces_may_keep_their_signs(heading, sign):
    faces = [(6, 1), (2, 4), (3, 6), (5, 5), (1, 4), (4, 2), (5, 6), (2, 6), (3, 2), (1, 6)]
    rows = ";".join(f"{one},{other},{sign * (one - other)}" for one, other in faces)
    assert outcomes(read(lines(f"{heading};{rows}"), lab="difference")) == [("diff:2d6", "5 2 3 0 3 2 1 4 1 5")]


@pytest.mark.parametrize("heading", ["n", "size", "count"])
def test_tallies_below_one_another_are_known_by_their_faces_whatever_heads_the_counts(heading):
    counts = {"Ann": [3, 1, 4, 2, 5, 2], "Bob": [2, 2, 1, 6, 3, 4]}
    rows = ";".join(f"{name},{face},{n}" for name, own in counts.items() for face, n in enumerate(own, 1))
    sessions = read(lines(f"student,face,{heading};{rows}")).sessions
    assert {each.student: [each.rolls.counts[face] for face in range(1, 7)] for each in sessions} == counts
