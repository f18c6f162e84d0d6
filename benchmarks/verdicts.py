"""How often each verdict raises a false alarm, how often it catches loaded dice, and how long analysis takes."""

import argparse
import subprocess
import sys
import time
from collections import Counter
from fractions import Fraction
from statistics import median

import numpy as np

from benchmarks.lab_trials import STUDENTS, throw, trials
from benchmarks.measure import print_table
from rollbook.analysis.evidence import evidence
from rollbook.analysis.methods.chance import chances_of, chi_square
from rollbook.analysis.session import analyze_session
from rollbook.analysis.study import analyze_sessions
from rollbook.analysis.theory import theory_of
from rollbook.dice import Dice
from rollbook.labs.catalog import builtin_labs, load_lab
from rollbook.rolls import Rolls, RollSession

SEED = 2026
DICE = ("d6", "2d6", "d20", "10d6")
SIZES = (20, 100, 1000)
COLD_THEORY = """
import sys, time
from rollbook.analysis.theory import theory_of
from rollbook.labs.catalog import load_lab
start = time.process_time()
theory_of(load_lab(sys.argv[1])).to_dict()
print(start, time.process_time() - start)
"""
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


def data_verdicts(rolls, *claims, **options):
    analysis = analyze_session(RollSession("simulated", rolls, "virtual"), None, claims, **options)
    return [verdict.data for verdict in analysis.hypotheses]


def alarms(generator, dice, n, load):
    """Which verdicts one simulated experiment raises. With a load of 1, each is a false alarm."""
    distribution, rolls = dice.distribution, throw(generator, dice, n, load)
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


def print_rates(title, generator, experiments, load):
    def row(notation, n):
        raised = Counter()
        for _ in range(experiments):
            raised.update(name for name, alarm in alarms(generator, Dice.parse(notation), n, load).items() if alarm)
        return [notation, f"{n:,}", *(f"{raised[name] / experiments:.1%}" for name in VERDICTS)]

    rows = (row(notation, n) for notation in DICE for n in SIZES)
    print_table(f"{title}, {experiments:,} experiments a row", ["Dice", "Rolls", *VERDICTS.values()], rows)


def print_distinct(generator, experiments):
    def rate(n, load):
        made = (throw(generator, Dice.parse("2d6"), n, load) for _ in range(experiments))
        return f"{np.mean([data_verdicts(rolls, distinct_dice=True) == ['unusual'] for rolls in made]):.1%}"

    title = f"`fair` for 2d6 that can be told apart, {experiments:,} experiments a cell"
    print_table(title, ["Rolls", "False alarms", "Power"], ([f"{n:,}", rate(n, 1), rate(n, LOAD)] for n in SIZES))


def print_loaded_face(generator, experiments):
    d20, even = Dice.parse("d20"), np.full(20, 1 / 20)
    cases = [
        (200, "None", even),
        (200, "The 20 twice as often", loaded(even, -1, 2)),
        (400, "The 20 twice as often", loaded(even, -1, 2)),
        (200, "Half the faces up by 30%, half down", even * np.repeat([1.3, 0.7], 10)),
    ]

    def row(n, bias, chances):
        tallies = (
            Rolls.from_tally(d20, dict(enumerate(each, 1))) for each in generator.multinomial(n, chances, experiments)
        )
        analyses = (analyze_session(RollSession("simulated", rolls, "virtual")) for rolls in tallies)
        caught = np.mean([(each.fit.unusual, each.fairness.unusual) for each in analyses], axis=0)
        return [n, bias, *(f"{share:.1%}" for share in caught)]

    title = f"A d20 called unusual, {experiments:,} experiments a row"
    print_table(title, ["Rolls", "Bias", "χ² alone", "With the test of one face"], (row(*case) for case in cases))


def true_claim(dice):
    """A claim about a value that theory says is true. For a wait, it is about one inside the open bin."""
    if dice.shape == "decay":
        return f"half-life={dice.half_life:.2f}"
    if dice.shape == "wait":
        return f"12={(1 - dice.chance) ** 11 * dice.chance}"
    total = max(dice.distribution.totals, key=dice.distribution.ways.get)
    return f"{dice.key(total)}={float(dice.distribution.probability(total)):.9f}"


def print_labs(generator, experiments):
    def analysis(lab, students, load):
        def rolls(dice):
            if dice.shape == "decay":
                return Rolls.pooled([trials(generator, dice, lab.trials, load) for _ in range(students)])
            return trials(generator, dice, lab.trials * students, load)

        sessions = [RollSession("simulated", rolls(dice), "virtual") for dice in lab.all_dice]
        return analyze_sessions(sessions, lab)

    def alarms(lab, students, load):
        found = analysis(lab, students, load)
        first = found.sessions[0]
        (value,) = data_verdicts(first.session.rolls, true_claim(first.session.dice))
        return (found.across or first).unusual, value == "unusual"

    def row(lab):
        false = [np.mean([alarms(lab, size, 1) for _ in range(experiments)], axis=0) for size in (1, STUDENTS)]
        power = [np.mean([alarms(lab, size, LOAD)[0] for _ in range(experiments // 10)]) for size in (1, STUDENTS)]
        return [lab.name, lab.trials, *(f"{rate:.1%}" for rate in (*false[0], *false[1], *power))]

    columns = ["`fair`, one student", "`X=p`", "`fair`, a class's pool", "`X=p`", "Power, one student", "Power, a pool"]
    title = f"False alarms in each lab, {experiments:,} experiments a cell; power from a tenth as many"
    print_table(title, ["Lab", "Trials each", *columns], map(row, builtin_labs().values()))


def print_lab_times():
    def row(name):
        printed = subprocess.run([sys.executable, "-c", COLD_THEORY, name], capture_output=True, check=True).stdout
        baseline, taken = map(float, printed.split())
        return [name, f"{1000 * taken:.0f}", f"{1000 * baseline:.0f}"]

    columns = ["Lab", "Theory, CPU ms", "Baseline: starting and importing, CPU ms"]
    print_table("Each lab's theory, in a new process", columns, map(row, builtin_labs()))


def milliseconds(work):
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def print_times(generator):
    """This runs first, while nothing is cached."""
    craps, chances = load_lab("craps"), chances_of(Dice.parse("2d6").distribution.weights)

    def analyse():
        analysis = analyze_session(RollSession("simulated", throw(generator, craps.dice, 100, 1), "virtual"), craps)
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


def print_dice(generator, experiments):
    print_times(generator)
    print_rates("False alarms with fair dice", generator, experiments, 1)
    print_rates(f"Power at {LOAD} times the fair chance", generator, experiments // 5, LOAD)
    print(
        "\nFor `fair` and watching, every die's highest face is loaded. For the other claims, the likeliest total is."
    )
    print_distinct(generator, experiments // 10)
    print_loaded_face(generator, experiments * 3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a twentieth of the experiments")
    parser.add_argument("--labs", action="store_true", help="only the tables with a row for each lab")
    options = parser.parse_args()
    experiments, generator = 80 if options.quick else 1600, np.random.default_rng(SEED)
    if not options.labs:
        print_dice(generator, experiments)
    print_lab_times()
    print_labs(np.random.default_rng(SEED), experiments)
    highest = 0.05 + 3 * (0.05 * 0.95 / experiments) ** 0.5
    print(f"\nA true rate of 5% shows as up to {highest:.1%} (three standard errors).")


if __name__ == "__main__":
    main()
