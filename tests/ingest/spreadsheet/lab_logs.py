"""Simulated logs of each lab, as students keep them. Each gives its cells, and its dice with their outcomes."""

from collections import Counter

from tests.ingest.spreadsheet.sheets import beside, turned

SPINNER, WAIT, RACE, DECAY = "spinner:red=3,blue=2,green=1", "until:1d6=6", "race:2d6to10", "decay:100d6"
ONE_SIX, DOUBLE_SIX = "until:1d6=6in4", "until:2d6=12in24"
SIDES = {"A": [2, 2, 4, 4, 9, 9], "B": [1, 1, 6, 6, 8, 8], "C": [3, 3, 5, 5, 7, 7]}
NAMES = ["Ann", "Bob", "Cy", "Dev"]


def faces(rng, n, count):
    return [[rng.randint(1, 6) for _ in range(count)] for _ in range(n)]


def numbered(first, *columns):
    return turned([[first, *range(1, len(columns[0]))], *columns])


def wait(rng):
    rolls = [rng.randint(1, 6)]
    while rolls[-1] != 6:
        rolls.append(rng.randint(1, 6))
    return rolls


def race(rng):
    moves, rolls = Counter(), []
    while max(moves.values(), default=0) < 10:
        rolls += faces(rng, 1, 2)
        moves[sum(rolls[-1])] += 1
    return rolls


def run(rng, start=100):
    left = [start]
    while left[-1] and len(left) <= 15:
        left.append(sum(rng.randint(1, 6) < 6 for _ in range(left[-1])))
    return left


def any_layout(dice, heading, draw, outcomes, shown=lambda value: value):
    """The layouts that suit any single trial."""

    def some(rng, n=40):
        return [draw(rng) for _ in range(n)]

    def a_list(rng):
        own = some(rng)
        return [["Probability lab"], ["Name:", "Ann Lee"], [], *numbered("Trial", [heading, *map(shown, own)])], [
            (dice, own)
        ]

    def a_column_each(rng):
        lists = [some(rng) for _ in NAMES]
        columns = [[name, *map(shown, own)] for name, own in zip(NAMES, lists, strict=True)]
        return [[f"{heading} in each trial"], *turned(columns)], [(dice, own) for own in lists]

    def a_column_of_names(rng):
        lists = [some(rng, 20) for _ in NAMES]
        rows = [[name, shown(value)] for name, own in zip(NAMES, lists, strict=True) for value in own]
        return [["Student", heading], *rows], [(dice, own) for own in lists]

    def a_grid(rng):
        own = some(rng, 60)
        return [[heading], *([*map(shown, own[at : at + 6])] for at in range(0, 60, 6))], [(dice, Counter(own))]

    def tally(counts):
        listed = outcomes or sorted(counts)
        return [[heading, "Tally", "Frequency"], *([shown(own), "|" * counts[own], counts[own]] for own in listed)]

    def a_tally(rng):
        counts = Counter(some(rng, 61))
        return [*tally(counts), ["Total", None, 61]], [(dice, counts)]

    def a_tally_for_each(rng):
        counts = [Counter(some(rng, 60)) for _ in NAMES]
        listed = outcomes or sorted(sum(counts, Counter()))
        rows = [[name, *(own[outcome] for outcome in listed)] for name, own in zip(NAMES, counts, strict=True)]
        return turned([[heading, *map(shown, listed)], *rows]), [(dice, own) for own in counts]

    def a_list_and_its_tally(rng):
        own = some(rng)
        return beside(numbered("Trial", [heading, *map(shown, own)]), tally(Counter(own))), [(dice, own)]

    return [a_list, a_column_each, a_column_of_names, a_grid, a_tally, a_tally_for_each, a_list_and_its_tally]


def with_faces(dice, count, heading, score):
    def faces_and_outcome(rng):
        rolls = faces(rng, 40, count)
        rows = [[at, *own, score(own)] for at, own in enumerate(rolls, 1)]
        return [["Roll", *(f"Die {die + 1}" for die in range(count)), heading], *rows], [(dice, [*map(score, rolls)])]

    def faces_alone(rng):
        rows, expected = faces_and_outcome(rng)
        return [row[:-1] for row in rows], expected

    return [faces_and_outcome, faces_alone]


def spread(own):
    return max(own) - min(own)


def difference_and_winner(rng):
    rows, expected = with_faces("diff:2d6", 2, "Difference", spread)[0](rng)
    return [[*rows[0], "Winner"], *([*row, "AB"[row[-1] > 2]] for row in rows[1:])], expected


def tosses(rng, n=20):
    return [rng.choices("HT", k=10) for _ in range(n)]


def heads(tossed):
    return [("10coins", [own.count("H") for own in tossed])]


def a_coin_in_each_cell(rng):
    tossed = tosses(rng)
    rows = [[at, *own, own.count("H")] for at, own in enumerate(tossed, 1)]
    return [["Trial", *(f"Toss {n}" for n in range(1, 11)), "Heads"], *rows], heads(tossed)


def bare_rows_of_coins(rng):
    tossed = tosses(rng)
    return [[{"H": "heads", "T": "Tails"}[side] for side in own] for own in tossed], heads(tossed)


def ten_coins_in_a_cell(rng):
    tossed = tosses(rng)
    return numbered("Trial", ["Tosses", *map("".join, tossed)], ["Number of heads", *heads(tossed)[0][1]]), heads(
        tossed
    )


def one_coin_at_a_time(rng):
    tossed = tosses(rng, 5)
    return numbered("Toss", ["Result", *(side for own in tossed for side in own)]), heads(tossed)


def heads_and_tails(rng):
    expected = heads(tosses(rng, 30))
    counts = expected[0][1]
    return numbered("Trial", ["Tails", *(10 - own for own in counts)], ["Heads", *counts]), expected


def spin(rng):
    return rng.choice(["Red"] * 3 + ["Blue"] * 2 + ["Green"])


def initials_in_one_cell(rng):
    lists = [[spin(rng) for _ in range(30)] for _ in NAMES]
    rows = [[name, " ".join(colour[0] for colour in own)] for name, own in zip(NAMES, lists, strict=True)]
    return [["Name", "Spins"], *rows], [(SPINNER, own) for own in lists]


def colours_across_with_theory(rng):
    counts, colours = Counter(spin(rng) for _ in range(60)), ["Red", "Blue", "Green"]
    rows = [["Colour", *colours], ["Observed", *(counts[own] for own in colours)], ["Expected", 30, 20, 10]]
    return rows, [(SPINNER, counts)]


def spins_with_a_summary(rng):
    own = [spin(rng) for _ in range(30)]
    rows = numbered("Spin", ["Colour", *(rng.choice([str.upper, str.lower])(colour) for colour in own)])
    return [["Prediction:", "Red"], [], *rows, [], ["Most common", "Red"]], [(SPINNER, own)]


def rolls_beside_each_wait(rng):
    waits = [wait(rng) for _ in range(30)]
    rows = numbered(
        "Trial", ["Rolls", *(" ".join(map(str, own)) for own in waits)], ["Number of rolls", *map(len, waits)]
    )
    return rows, [(WAIT, [*map(len, waits)])]


def bets(rng):
    return [(dice, ["Win" if rng.random() < 0.5 else "Lose" for _ in range(20)]) for dice in (ONE_SIX, DOUBLE_SIX)]


def a_column_for_each_bet(rng):
    (_, first), (_, second) = played = bets(rng)
    short = [{"Win": "W", "Lose": "L"}[own] for own in second]
    return numbered("Game", ["A six in 4 rolls", *first], ["Double six in 24 rolls", *short]), played


def yes_and_no_on_a_sheet_each(rng):
    played = bets(rng)
    sheets = [numbered("Game", ["Won?", *({"Win": "yes", "Lose": "No"}[own] for own in games)]) for _, games in played]
    return dict(zip(["One die", "Two dice"], sheets, strict=True)), played


def a_tally_of_bets(rng):
    played = [(dice, Counter(games)) for dice, games in bets(rng)]
    rows = [[name, own["Win"], own["Lose"]] for name, (_, own) in zip(["4 rolls", "24 rolls"], played, strict=True)]
    return [["Bet", "Wins", "Losses"], *rows], played


def samples(rng):
    return {size: faces(rng, 30, size) for size in (1, 2, 5, 10)}


def means(rolled):
    return [(f"mean:{size}d6", [sum(row) / size for row in own]) for size, own in rolled.items()]


def a_column_for_each_size(rng):
    expected = means(samples(rng))
    rows = numbered("Sample", *([f"n = {size}", *own] for size, (_, own) in zip((1, 2, 5, 10), expected, strict=True)))
    return [*rows, ["Mean", *(round(sum(own) / 30, 2) for _, own in expected)]], expected


def decimal_commas(rng):
    expected = means(samples(rng))
    columns = [[f"{dice[5:-2]} Würfel", *(f"{mean:g}".replace(".", ",") for mean in own)] for dice, own in expected]
    return turned(columns), expected


def sums_for_each_size(rng):
    rolled = samples(rng)
    return numbered("Trial", *([f"Sum of {size} dice", *map(sum, own)] for size, own in rolled.items())), means(rolled)


def faces_on_a_sheet_for_each_size(rng):
    rolled, sheets = samples(rng), {}
    del rolled[1]
    for number, (size, own) in enumerate(rolled.items(), 1):
        rows = [[at, *row, sum(row), sum(row) / size] for at, row in enumerate(own, 1)]
        sheets[f"Sheet{number}"] = [["Trial", *(f"Die {die + 1}" for die in range(size)), "Total", "Mean"], *rows]
    return sheets, means(rolled)


def a_column_of_sizes(rng):
    expected = means(samples(rng))
    return [["Sample size", "Mean"], *([int(dice[5:-2]), mean] for dice, own in expected for mean in own)], expected


def left_from_throw_0(rng):
    left = run(rng)
    return [["Throw", "Dice remaining"], *map(list, enumerate(left))], [(DECAY, left[1:])]


def left_with_no_numbering(rng):
    left = run(rng)
    return [[own] for own in ["Dice left", *left[rng.randint(0, 1) :]]], [(DECAY, left[1:])]


def removed_alone(rng):
    left = run(rng)
    return numbered("Throw", ["Sixes removed", *map(int.__sub__, left, left[1:])]), [(DECAY, left[1:])]


def thrown_removed_left_and_theory(rng):
    left = run(rng)
    theory = [round(100 * (5 / 6) ** throw) for throw in range(1, len(left))]
    columns = [["Dice thrown", *left[:-1]], ["Removed", *map(int.__sub__, left, left[1:])], ["Left", *left[1:]]]
    return numbered("Throw", *columns, ["Expected", *theory]), [(DECAY, left[1:])]


def a_run_for_each_group(rng):
    runs = [run(rng) for _ in range(4)]
    padded = [own + [0] * (16 - len(own)) for own in runs]
    columns = [[f"Group {number}", *own] for number, own in enumerate(padded, 1)]
    rows = turned([["Throw", *range(16)], *columns, ["Total", *map(sum, zip(*padded, strict=True))]])
    return rng.choice([rows, turned(rows)]), [(DECAY, own[1:]) for own in runs]


def runs_one_below_another(rng):
    runs = [run(rng) for _ in range(3)]
    rows = [[number, throw, left] for number, own in enumerate(runs, 1) for throw, left in enumerate(own)]
    return [["Group", "Throw", "Dice left"], *rows], [(DECAY, own[1:]) for own in runs]


def fifty_dice(rng):
    left = run(rng, 50)
    return [["Throw", "Dice left"], *map(list, enumerate(left))], [("decay:50d6", left[1:])]


def winner(rng):
    return sum(race(rng)[-1])


def three_winners(rng):
    own = [winner(rng) for _ in range(3)]
    return numbered("Race", ["Winner", *(f"Horse {horse}" for horse in own)]), [(RACE, own)]


def the_rolls_of_a_race(rng):
    rolls = race(rng)
    rows = [[at, *own, sum(own)] for at, own in enumerate(rolls, 1)]
    return [["Roll", "Die 1", "Die 2", "Horse"], *rows], [("2d6", [*map(sum, rolls)])]


def the_sums_of_a_race(rng):
    sums = [*map(sum, race(rng))]
    return numbered("Roll", ["Sum", *sums]), [("2d6", sums)]


def duels(rng):
    played = []
    for first, second in ("AB", "BC", "AC"):
        rolls = [(rng.choice(SIDES[first]), rng.choice(SIDES[second])) for _ in range(30)]
        dice = "duel:" + "/".join(f"{own.lower()}={','.join(map(str, SIDES[own]))}" for own in (first, second))
        played.append((dice, first, second, rolls, [first if a > b else second for a, b in rolls]))
    return played, [(dice, [f"{own} wins" for own in won]) for dice, *_, won in played]


def a_column_for_each_duel(rng):
    played, expected = duels(rng)
    return numbered("Round", *([f"{first} vs {second}", *won] for _, first, second, _, won in played)), expected


def duels_with_faces(rng):
    played, expected = duels(rng)
    sheets = {
        f"Sheet{number}": [
            ["Round", second, first, "Winner"],
            *([at + 1, *rolls[at][::-1], won[at]] for at in range(30)),
        ]
        for number, (_, first, second, rolls, won) in enumerate(played, 1)
    }
    return sheets, expected


def a_tally_of_duels(rng):
    played, expected = duels(rng)
    rows = [[f"{first} v {second}", *(won.count(own) or None for own in "ABC")] for _, first, second, _, won in played]
    return [["Duel", "A wins", "B wins", "C wins"], *rows], [(dice, Counter(own)) for dice, own in expected]


def a_column_of_duels(rng):
    played, expected = duels(rng)
    rows = [[f"{first} v {second}", f"Die {own}"] for _, first, second, _, won in played for own in won]
    return [["Match", "Winner"], *rows], expected


def _product(own):
    return own[0] * own[1]


LOGS = {
    "difference": [
        *any_layout("diff:2d6", "Difference", lambda rng: spread(faces(rng, 1, 2)[0]), range(6)),
        *with_faces("diff:2d6", 2, "Difference", spread),
        difference_and_winner,
    ],
    "product": [
        *any_layout("product:2d6", "Product", lambda rng: _product(faces(rng, 1, 2)[0]), None),
        *with_faces("product:2d6", 2, "Product", _product),
    ],
    "chuck-a-luck": [
        *any_layout("3d6eq6", "Number of sixes", lambda rng: faces(rng, 1, 3)[0].count(6), range(4)),
        *with_faces("3d6eq6", 3, "Sixes", lambda own: own.count(6)),
    ],
    "coins": [
        *any_layout("10coins", "Number of heads", lambda rng: tosses(rng, 1)[0].count("H"), range(11)),
        *[a_coin_in_each_cell, bare_rows_of_coins, ten_coins_in_a_cell, one_coin_at_a_time, heads_and_tails],
    ],
    "spinner": [
        *any_layout(SPINNER, "Colour", spin, ["Red", "Blue", "Green"]),
        *[initials_in_one_cell, colours_across_with_theory, spins_with_a_summary],
    ],
    "until-six": [*any_layout(WAIT, "Rolls needed", lambda rng: len(wait(rng)), None), rolls_beside_each_wait],
    "de-mere": [a_column_for_each_bet, yes_and_no_on_a_sheet_each, a_tally_of_bets],
    "sample-means": [
        *[
            a_column_for_each_size,
            decimal_commas,
            sums_for_each_size,
            faces_on_a_sheet_for_each_size,
            a_column_of_sizes,
        ],
    ],
    "decay": [
        *[left_from_throw_0, left_with_no_numbering, removed_alone, thrown_removed_left_and_theory],
        *[a_run_for_each_group, runs_one_below_another, fifty_dice],
    ],
    "horse-race": [
        *any_layout(RACE, "Winner", winner, range(2, 13)),
        *[three_winners, the_rolls_of_a_race, the_sums_of_a_race],
    ],
    "dice-duel": [a_column_for_each_duel, duels_with_faces, a_tally_of_duels, a_column_of_duels],
}


def shown(reading, expected):
    """The reading's sessions in the form of `expected`."""
    found = []
    for session, (_, wanted) in zip(reading.sessions, [*expected, *[(None, [])] * 50], strict=False):
        rolls, value = session.rolls, session.dice.value
        counted = isinstance(wanted, Counter) or rolls.totals is None
        own = (
            Counter({value(total): n for total, n in rolls.counts.items()})
            if counted
            else [*map(value, rolls.totals.tolist())]
        )
        found.append((str(session.dice), own))
    return found
