"""Layouts that count rolls, and sheets that hold only theory."""

from collections import Counter
from itertools import permutations

import pytest

from rollbook.errors import ChoiceNeededError, DataError
from tests.ingest.spreadsheet.sheets import beside, listed, only, read, throws, totals, turned

COUNTS = dict(zip(range(2, 13), [1, 8, 13, 10, 14, 9, 13, 17, 8, 2, 5], strict=True))
WAYS = {total: 6 - abs(7 - total) for total in COUNTS}
FACES = {1: 9, 2: 12, 3: 7, 4: 10, 5: 14, 6: 8}


def each(heading, cells, order=COUNTS):
    return [*([heading] if heading else []), *(cells(total, COUNTS[total]) for total in order)]


PLAIN = each(["Sum", "Count"], lambda t, c: [t, c])
TALLIES = {
    "plain": PLAIN,
    "bare": PLAIN[1:],
    "across": turned(PLAIN),
    "bare across": turned(PLAIN[1:]),
    "count first": [row[::-1] for row in PLAIN],
    "indexed": each([None, "Sum", "n"], lambda t, c: [t - 1, t, c]),
    "any order": each(None, lambda t, c: [t, c], [7, 11, 2, 3, 12, 4, 5, 6, 8, 9, 10]),
    "marks": each(["Sum", "Tally"], lambda t, c: [t, "||||/ " * (c // 5) + "|" * (c % 5)]),
    "marks and counts": each(["Sum", "Tally", "Total"], lambda t, c: [t, "卌" * (c // 5) + "I" * (c % 5), c]),
    "fractions": each(["Sum", "Theory", "Probability"], lambda t, c: [t, f"{WAYS[t]}/36", f"{c}/100"]),
    "shares of a stated n": [["Rolls:", 100], *each(["Sum", "Relative frequency"], lambda t, c: [t, c / 100])],
    "unnamed theory": each(None, lambda t, c: [t, WAYS[t], round(WAYS[t] * 100 / 36), c]),
    "worked out": each(["x", "f", "xf", "cf"], lambda t, c: [t, c, t * c, sum(COUNTS[k] for k in range(2, t + 1))]),
    "percentages": each(["Sum", "Times", "Share"], lambda t, c: [t, c, f"{c}%"]),
    "worded": each(None, lambda t, c: [f"Sum of {t}", c]),
    "Excel histogram": [["Bin", "Frequency"], [1, 0], *PLAIN[1:], ["More", 0]],
    "subtotals": [
        PLAIN[0],
        [7, 9],
        [11, 2],
        ["Wins", 11],
        *(row for row in PLAIN[1:] if row[0] not in (7, 11)),
        ["Total", 100],
    ],
    "in two halves": beside(PLAIN[:7], [PLAIN[0], *PLAIN[7:]]),
    "twice": beside(PLAIN, PLAIN),
    "beside theory": beside(each(["Sum", "Ways"], lambda t, c: [t, WAYS[t]]), PLAIN),
    "decimal commas": "Summe;Anzahl;Erwartet\n"
    + "".join(f"{t};{c};{WAYS[t] / 0.36:.1f}\n".replace(".", ",") for t, c in COUNTS.items()),
    "with colons": "".join(f"{t}: {c}\n" for t, c in COUNTS.items()),
}


@pytest.mark.parametrize("rows", TALLIES.values(), ids=TALLIES)
def test_a_tally_has_counts_and_no_order(rows):
    reading = read(rows)
    rolls = only(reading).rolls
    assert (str(rolls.dice), rolls.counts, rolls.totals, reading.warnings) == ("2d6", COUNTS, None, ())


@pytest.mark.parametrize("heading", [["Face", "Rolled"], ["Roll", "Frequency"], ["Number", "Times"], None])
def test_a_tally_of_one_die(heading):
    assert only(read([*([heading] if heading else []), *FACES.items()])).rolls.counts == FACES


def test_a_tally_for_each_student():
    other = Counter(totals(100))
    down = each(["Sum", "Ann", "Bob", "Class"], lambda t, c: [t, c, other[t], c + other[t]])
    form = [
        ["Name", *(f"How many {t}s?" for t in COUNTS)],
        ["Ann", *COUNTS.values()],
        ["Bob", *(other[t] for t in COUNTS)],
    ]
    long = [
        ["Student", "Sum", "Count"],
        *(["Ann", t, c] for t, c in COUNTS.items()),
        *(["Bob", t, other[t]] for t in COUNTS),
    ]
    for rows in (down, turned(down), form, long):
        assert [(s.student, s.rolls.counts) for s in read(rows).sessions] == [("Ann", COUNTS), ("Bob", other)]


def test_twenty_numbered_values_may_be_a_tally_or_a_list():
    values = totals(20, 1, 20, seed=3)
    rows = list(enumerate(values, 1))
    with pytest.raises(ChoiceNeededError) as raised:
        read(rows)
    as_tally, as_list = (only(read(rows, **choice.options)) for choice in raised.value.choices)
    assert (as_tally.rolls.counts, as_list.rolls.totals.tolist()) == (dict(rows), values)


@pytest.mark.parametrize("label", ["10 or more", "10+", ">=10", "10-12"])
def test_an_open_bin_is_never_a_total(label):
    with pytest.raises(DataError, match=r"cell A10.*more than one total"):
        read([*PLAIN[:9], [label, 15]], skip_bad=True)


@pytest.mark.parametrize("count", [2.5, -3, "lots"])
def test_a_bad_count_is_named(count):
    with pytest.raises(DataError, match=r"cell B4.*not a count"):
        read([*PLAIN[:3], [4, count], *PLAIN[4:]])


def test_a_total_tallied_twice_is_refused():
    with pytest.raises(DataError, match="7 is in this tally twice"):
        read([*PLAIN, [7, 3]])


def test_a_wrong_grand_total_is_warned_of():
    assert "add up to 100, but B13 says 99" in read([*PLAIN, ["Total", 99]]).warnings[0]


@pytest.mark.parametrize("margins", [False, True])
def test_a_table_of_pairs_has_faces_and_no_order(margins):
    pairs = Counter(map(tuple, throws(100)))
    table = [[pairs[a, b] for b in range(1, 7)] for a in range(1, 7)]
    if margins:
        table = [[*row, sum(row)] for row in [*table, list(map(sum, turned(table)))]]
    sides = [*range(1, 7), "Total"][: len(table)]
    rows = [
        [None, None, "Die 2"],
        [None, None, *sides],
        *(["Die 1" if a == 1 else None, a, *row] for a, row in zip(sides, table, strict=True)),
    ]
    rolls = only(read(rows)).rolls
    assert (Counter(map(tuple, rolls.faces.tolist())), rolls.ordered) == (pairs, False)


def test_a_list_of_counted_pairs():
    pairs = Counter(map(tuple, throws(200)))
    rows = [["Die 1", "Die 2", "Count"], *([a, b, pairs[a, b]] for a in range(1, 7) for b in range(1, 7))]
    assert Counter(map(tuple, only(read(rows)).rolls.faces.tolist())) == pairs


ROLLS = totals(60)
LIST = [["Roll", "Total"], *enumerate(ROLLS, 1)]
OWN = [["Total", "Count"], *([total, ROLLS.count(total)] for total in COUNTS)]


@pytest.mark.parametrize(
    "rows",
    [beside(LIST, OWN), beside(LIST, OWN, gap=0), beside(OWN, LIST, gap=0), LIST + OWN, [*turned(OWN), [], *LIST]],
)
def test_rolls_with_their_tally_are_read_once(rows):
    reading = read(rows)
    assert (listed(reading), reading.warnings) == ([ROLLS], ())
    assert "a tally of the same rolls" in str(reading.descriptions[0])
    assert only(read(rows, layout="tally")).rolls.totals is None


def test_a_tally_that_disagrees_is_warned_of():
    reading = read(beside(LIST, [*OWN[:6], [7, 40], *OWN[7:]]))
    assert listed(reading) == [ROLLS]
    assert f"7 is tallied 40 and listed {ROLLS.count(7)} times" in reading.warnings[0]


def test_a_tally_on_another_sheet():
    assert listed(read({"Rolls": LIST, "Sheet2": OWN}, "log.xlsx")) == [ROLLS]
    assert [session.n for session in read({"Ann": LIST, "Bob": PLAIN}, "log.xlsx").sessions] == [60, 100]
    assert [session.n for session in read({"Ann": PLAIN, "Bob": PLAIN}, "log.xlsx").sessions] == [100, 100]


SIX = range(1, 7)
NO_ROLLS = {
    "ways": each(["Sum", "Frequency", "Probability"], lambda t, c: [t, WAYS[t], f"{WAYS[t]}/36"]),
    "expected": each(["Sum", "Expected", "Observed"], lambda t, c: [t, WAYS[t] * 10]),
    "one die": [["Face", "Probability"], *([face, 1 / 6] for face in SIX)],
    "table of sums": [["+", *SIX], *([a, *(a + b for b in SIX)] for a in SIX)],
    "bare table of sums": [[a + b for b in SIX] for a in SIX],
    "table of pairs": [[f"({a}, {b})" for b in SIX] for a in SIX],
    "every pair": [["Die 1", "Die 2", "Sum"], *([a, b, a + b] for a in SIX for b in SIX)],
    "blank list": [["Roll", "Die 1", "Die 2", "Total"], *([i] for i in range(1, 51))],
    "blank tally": each(["Sum", "Count"], lambda t, c: [t, 0]),
    "blank grid": [[None, *range(1, 11)], *([i] for i in range(1, 11))],
    "facts": [["Number of dice", 2], ["Sides", 6], ["Players", 4]],
    "words": "Dear teacher,\nI lost my dice.\n",
}


@pytest.mark.parametrize("rows", NO_ROLLS.values(), ids=NO_ROLLS)
def test_theory_and_templates_hold_no_rolls(rows):
    with pytest.raises(DataError, match="holds no rolls"):
        read(rows)


@pytest.mark.parametrize("heading", ["count", "n", "size", "frequency", "times"])
@pytest.mark.parametrize("order", [lambda row: -row[2], lambda row: row[1], lambda row: row[2] * 7 % 11])
def test_students_tallies_with_their_rows_mixed(heading, order):
    counts = {"Amy": Counter(totals(90, 1)), "Raj": Counter(totals(90, 1, seed=2))}
    rows = sorted(([name, *pair] for name, own in counts.items() for pair in own.items()), key=order)
    for columns in permutations(range(3)):
        reading = read([[row[at] for at in columns] for row in [["student", "face", heading], *rows]], dice="d6")
        assert {each.student: each.rolls.counts for each in reading.sessions} == counts


def test_an_n_that_numbers_each_students_rolls_is_no_count():
    rolls = {"Amy": [3, 1, 6, 4], "Raj": [5, 2, 6, 1]}
    rows = [[name, n, face] for name, own in rolls.items() for n, face in enumerate(own, 1)]
    assert listed(read([["student", "n", "face"], *rows], dice="d6")) == list(rolls.values())
