"""How often each verdict raises a false alarm, how often it catches loaded dice, and how long analysis takes."""

import argparse
import time
from collections import Counter
from fractions import Fraction
from statistics import median

import numpy as np

from benchmarks.measure import print_table
from rollbook.analysis.evidence import evidence
from rollbook.analysis.methods.chance import chances_of, chi_square
from rollbook.analysis.session import analyze_session
from rollbook.analysis.theory import theory_of
from rollbook.dice import Dice
from rollbook.labs.catalog import load_lab
from rollbook.rolls import Rolls, RollSession

SEED = 2026
DICE = ("d6", "2d6", "d20", "10d6")
SIZES = (20, 100, 1000)
LOAD = 1.5  # times the fair chance
VERDICTS = {
    "totals": "`fair`, from totals",
    "faces": "`fair`, with faces",
    "value": "`X=p` unusual",
    "support": "`most-likely` support",
    "against": "`most-likely` against",
    "watching": "Watching every roll",
}


def loaded(chances, index, load):
    changed = chances * (1 - load * chances[index]) / (1 - chances[index])
    changed[index] = load * chances[index]
    return changed


def roll_faces(generator, dice, n, load):
    """Every die's highest face has `load` times its fair chance."""
    sides = dice.faces[0]
    chances = loaded(np.full(len(sides), 1 / len(sides)), -1, load)
    return Rolls.from_faces(dice, generator.choice(sides, (n, dice.count), p=chances))


def data_verdicts(rolls, *claims, **options):
    analysis = analyze_session(RollSession("simulated", rolls, "virtual"), None, claims, **options)
    return [verdict.data for verdict in analysis.hypotheses]


def alarms(generator, dice, n, load):
    """Which verdicts one simulated experiment raises. With a load of 1, each is a false alarm."""
    distribution, rolls = dice.distribution, roll_faces(generator, dice, n, load)
    tally = Rolls.from_tally(dice, rolls.counts)
    *_, second, first = sorted(distribution.totals, key=distribution.ways.get)
    value = f"{first}={distribution.probability(first)}"
    if load == 1:  # the hardest cases: `second` is only just not the likeliest, and `first` only just is, or ties
        claims = (value, f"most-likely:{second}", f"most-likely:{first}")
        fair, unusual, support, against = data_verdicts(tally, "fair", *claims)
    else:  # a loaded face hardly moves a middle total, so for claims about one total, load that total
        chances = loaded(chances_of(distribution.weights), distribution.totals.index(first), load)
        counts = dict(zip(distribution.totals, generator.multinomial(n, chances), strict=True))
        claims = (value, f"most-likely:{first}", f"most-likely:{second}")
        (fair,) = data_verdicts(tally, "fair")
        unusual, support, against = data_verdicts(Rolls.from_tally(dice, counts), *claims)
    return {
        "totals": fair == "unusual",
        "faces": (data_verdicts(rolls, "fair")[0] if dice.count > 1 else fair) == "unusual",
        "value": unusual == "unusual",
        "support": support == "support",
        "against": against == "against",
        "watching": evidence(rolls).signal,
    }


def print_rates(title, generator, trials, load):
    def row(notation, n):
        raised = Counter()
        for _ in range(trials):
            raised.update(name for name, alarm in alarms(generator, Dice.parse(notation), n, load).items() if alarm)
        return [notation, f"{n:,}", *(f"{raised[name] / trials:.1%}" for name in VERDICTS)]

    rows = (row(notation, n) for notation in DICE for n in SIZES)
    print_table(f"{title}, {trials:,} experiments a row", ["Dice", "Rolls", *VERDICTS.values()], rows)


def print_distinct(generator, trials):
    def rate(n, load):
        experiments = (roll_faces(generator, Dice.parse("2d6"), n, load) for _ in range(trials))
        return f"{np.mean([data_verdicts(rolls, distinct_dice=True) == ['unusual'] for rolls in experiments]):.1%}"

    title = f"`fair` for 2d6 that can be told apart, {trials:,} experiments a cell"
    print_table(title, ["Rolls", "False alarms", "Power"], ([f"{n:,}", rate(n, 1), rate(n, LOAD)] for n in SIZES))


def print_loaded_face(generator, trials):
    d20, even = Dice.parse("d20"), np.full(20, 1 / 20)
    cases = [
        (200, "None", even),
        (200, "The 20 twice as often", loaded(even, -1, 2)),
        (400, "The 20 twice as often", loaded(even, -1, 2)),
        (200, "Half the faces up by 30%, half down", even * np.repeat([1.3, 0.7], 10)),
    ]

    def row(n, bias, chances):
        tallies = (
            Rolls.from_tally(d20, dict(enumerate(each, 1))) for each in generator.multinomial(n, chances, trials)
        )
        analyses = (analyze_session(RollSession("simulated", rolls, "virtual")) for rolls in tallies)
        caught = np.mean([(each.fit.unusual, each.fairness.unusual) for each in analyses], axis=0)
        return [n, bias, *(f"{share:.1%}" for share in caught)]

    title = f"A d20 called unusual, {trials:,} experiments a row"
    print_table(title, ["Rolls", "Bias", "χ² alone", "With the test of one face"], (row(*case) for case in cases))


def milliseconds(work):
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def print_times(generator):
    """This runs first, while nothing is cached."""
    craps, chances = load_lab("craps"), chances_of(Dice.parse("2d6").distribution.weights)

    def analyse():
        analysis = analyze_session(
            RollSession("simulated", roll_faces(generator, craps.dice, 100, 1), "virtual"), craps
        )
        return analysis.to_dict(), analysis.luck, analysis.running, analysis.pairs

    def simulate():
        return (chi_square(generator.multinomial(100, chances, 99_999), 100 * chances) >= 15.71).mean()

    def theory(subject):
        return milliseconds(lambda: theory_of(subject()).to_dict())

    baseline = median(milliseconds(simulate) for _ in range(5))
    times = {
        "Theory of 100d6": theory(lambda: Dice.parse("100d6")),
        "Theory of 20d20kh3": theory(lambda: Dice.parse("20d20kh3")),
        "Theory of craps": theory(lambda: craps),
        "Theory of Chicago": theory(lambda: load_lab("chicago", penalty=Fraction(3))),
        "Whole craps analysis of 100 rolls, the first time": milliseconds(analyse),
        "The same, once the distribution is cached": milliseconds(lambda: [analyse() for _ in range(100)]) / 100,
        "Baseline: one simulated p-value for 100 rolls": baseline,
    }
    rows = ([job, f"{taken:.1f}", f"{taken / baseline:.2f}"] for job, taken in times.items())
    print_table("Analysis time", ["Job", "CPU ms", "Times the baseline"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a twentieth of the experiments")
    trials = 80 if parser.parse_args().quick else 1600
    generator = np.random.default_rng(SEED)
    print_times(generator)
    print_rates("False alarms with fair dice", generator, trials, 1)
    print(f"\nA true rate of 5% shows as up to {0.05 + 3 * (0.05 * 0.95 / trials) ** 0.5:.1%} (three standard errors).")
    print_rates(f"Power at {LOAD} times the fair chance", generator, trials // 5, LOAD)
    print(
        "\nFor `fair` and watching, every die's highest face is loaded. For the other claims, the likeliest total is."
    )
    print_distinct(generator, trials // 10)
    print_loaded_face(generator, trials * 3)


if __name__ == "__main__":
    main()
