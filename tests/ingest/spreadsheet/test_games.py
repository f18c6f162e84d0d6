"""Score sheets of craps and Chicago, in which rolls stand among points, targets and results."""

import pytest

from rollbook.errors import ChoiceNeededError, DataError
from tests.ingest.spreadsheet.sheets import asked, listed, only, read, throws, totals, turned

GAMES = [[4, 9, 6, 4], [7], [6, 5, 10, 7], [2], [8, 8], [11], [9, 6, 5, 10, 7], [5, 7], [10, 3, 12, 8, 6, 10], [3]]
RESULTS = ["Win", "Win", "Lose", "Lose", "Win", "Win", "Lose", "Lose", "Win", "Lose"]
ROLLS = [roll for game in GAMES for roll in game]


def joined(rolls, separator=", "):
    return separator.join(map(str, rolls))


def point(game):
    return game[0] if game[1:] else None


def as_pairs(game):
    return " ".join(f"({roll // 2},{roll - roll // 2})" for roll in game)


SHEETS = {
    "later rolls": (["First roll", "Later rolls", "Result"], lambda game, end: [game[0], joined(game[1:]), end]),
    "dashes": (["1st", "Others"], lambda game, _: [game[0], joined(game[1:], "-")]),
    "point between": (["Come out", "Point", "Then"], lambda game, _: [game[0], point(game), joined(game[1:], " ")]),
    "a cell each": (["Result", "Come out", "Point", "Then"], lambda game, end: [end, game[0], point(game), *game[1:]]),
    "one cell and its length": (["Rolls", "How long"], lambda game, _: [joined(game), len(game)]),
    "arrows": (["Sequence"], lambda game, end: [f"{joined(game, ' > ')} ({end})"]),
    "words between": (
        ["First", "Point?", "Then"],
        lambda game, _: [game[0], "yes" if game[1:] else "no", joined(game[1:], "/")],
    ),
    "pairs": (["Rolls"], lambda game, _: [as_pairs(game)]),
    "result after the last roll": (["Rolls"], lambda game, end: [*game, end[0]]),
}


def sheet(name):
    headings, cells = SHEETS[name]
    return [["Game", *headings], *([at + 1, *cells(game, RESULTS[at])] for at, game in enumerate(GAMES))]


@pytest.mark.parametrize("name", SHEETS)
def test_every_roll_of_a_row_for_each_game_is_read_in_order(name):
    reading = read([*sheet(name), [], ["Wins", 5], ["Losses", 5]])
    assert listed(reading) == [ROLLS]
    assert only(reading).rolls.ordered
    assert not reading.warnings


def test_games_may_run_down_columns():
    assert listed(read(turned([[f"Game {at + 1}", *game, RESULTS[at]] for at, game in enumerate(GAMES)]))) == [ROLLS]


def test_each_shooter_has_a_session():
    rows = [["Bob" if at % 2 else "Ann", game[0], joined(game[1:])] for at, game in enumerate(GAMES)]
    reading = read([["Player", "First", "Later"], *rows])
    assert [session.student for session in reading.sessions] == ["Ann", "Bob"]
    assert listed(reading) == [[roll for game in GAMES[start::2] for roll in game] for start in (0, 1)]


def test_a_row_that_is_no_game_is_read_with_a_warning():
    reading = read([*sheet("later rolls"), [11, 4, "5, 6"]])
    assert listed(reading) == [[*ROLLS, 4, 5, 6]]
    assert "from B12 were read, but do not make one game" in reading.warnings[0]


def test_an_impossible_later_roll_is_a_bad_cell():
    with pytest.raises(DataError, match="C12"):
        read([*sheet("later rolls"), [11, 4, "55, 7"]])


def test_last_rolls_alone_bring_a_warning():
    reading = read([["Game", "Last roll"], *([at + 1, game[-1]] for at, game in enumerate(GAMES))])
    assert "only some of the rolls" in reading.warnings[0]


def test_games_too_few_to_recognise_bring_a_question():
    question, _ = asked([["Game", "First roll", "Later rolls"], [1, 4, "5, 6, 7"], [2, 11]], dice="2d6")
    assert "could be counted" in question.question


def test_the_numbering_of_a_few_short_games_is_not_rolls():
    rows = [[roll_number, roll] for game in GAMES[1:6] for roll_number, roll in enumerate(game, 1)]
    assert listed(read([["Throw", "Rolled"], *rows])) == [ROLLS[4:13]]


def test_chicago_rounds_are_not_a_player():
    players = [totals(11, seed=seed) for seed in range(4)]
    rows = [
        ["Round", *range(2, 13)],
        *([name, *own] for name, own in zip(["Ann", "Bob", "Cy", "Di"], players, strict=True)),
    ]
    assert listed(read(rows)) == listed(read(turned(rows))) == players


def test_chicago_scores_are_not_rolls():
    rolls = [7, 3, 9, 6, 6, 8, 4, 11, 5, 7, 10]
    rows = [[target, roll, roll * (roll == target)] for target, roll in enumerate(rolls, 2)]
    assert listed(read([["Target", "Rolled", "Score"], *rows])) == [rolls]
    assert listed(read([["Need", "Got"], *(row[:2] for row in rows)])) == [rolls]


def test_chicago_under_unknown_headings_is_a_question():
    games = [totals(11, seed=seed) for seed in range(3)]
    rows = turned([["Ziel", *range(2, 13)], *([f"Spiel {at + 1}", *game] for at, game in enumerate(games))])
    with pytest.raises(ChoiceNeededError, match="--layout columns"):
        read(rows)
    assert listed(read(rows, layout="columns")) == games


def test_a_list_may_be_divided_into_games():
    rows = [row for at, game in enumerate(GAMES) for row in [[f"Game {at + 1}"], *([roll] for roll in game)]]
    assert listed(read([["Total"], *rows])) == [ROLLS]


def test_chicago_with_both_dice_in_a_cell():
    rows = [[target, joined(faces)] for target, faces in enumerate(throws(11), 2)]
    assert listed(read([["Looking for", "Dice"], *rows])) == [totals(11)]
