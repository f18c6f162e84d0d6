"""Each lab as a student does it: the trials, and the worksheet's answers. Nothing here comes from the product."""

from collections import Counter
from fractions import Fraction
from itertools import count, product
from math import log, prod, sqrt

from scipy.stats import binomtest

from tests.marking.lab import chicago_answers, craps_answers

D6, D8 = range(1, 7), range(1, 9)
DUEL = {"A": (2, 2, 4, 4, 9, 9), "B": (1, 1, 6, 6, 8, 8), "C": (3, 3, 5, 5, 7, 7)}
SIXTH = Fraction(1, 6)


def roll(chance, dice):
    return [chance.randint(1, 6) for _ in range(dice)]


def beside_theory(key, chance, got, n):
    values = {"theory": chance, "share": Fraction(got, n), "expected": n * chance, "difference": got - n * chance}
    return {f"{column}_{key}": value for column, value in values.items()}


def against_rival(got, rival):
    if got == rival or binomtest(got, got + rival).pvalue > 0.05:
        return "cannot tell"
    return "support it" if got > rival else "point against it"


class Throw:
    """`names` are those of the outcomes 1, 2 and so on. An event is its outcomes, and perhaps its payout."""

    def __init__(self, dice, score=sum, *, names=(), events=(), payouts=(), claim=None, more=(), by_faces=True):
        self.dice, self.score, self.names, self.by_faces = dice, score, names, by_faces
        self.events, self.payouts, self.claim, self.more = dict(events), payouts, claim, dict(more)

    def label(self, outcome):
        return self.names[outcome - 1] if self.names else str(outcome)

    def trials(self, chance, n):
        """What the phone sends, and the outcomes."""
        thrown = [[chance.choice(die) for die in self.dice] for _ in range(n)]
        outcomes = list(map(self.score, thrown))
        if self.by_faces:
            return [{"faces": faces} for faces in thrown], outcomes
        return [{"outcome": self.label(each)} for each in outcomes], outcomes

    def pooled(self, runs):
        counts = Counter(outcome for run in runs for outcome in run)
        return [f"|{self.label(outcome)}|{times:,}|" for outcome, times in counts.items()]

    def theory(self):
        rolls = list(product(*self.dice))
        answers = {"rolls": len(rolls)}
        for outcome, ways in (all_ways := Counter(map(self.score, rolls))).items():
            answers |= {f"ways_{outcome}": ways, f"chance_{outcome}": Fraction(ways, len(rolls))}
            if len(self.dice) == 2:
                answers[f"pairs_{outcome}"] = " ".join(str(each) for each in rolls if self.score(each) == outcome)
        return answers | {"likeliest": self.label(all_ways.most_common(1)[0][0])}

    def answers(self, outcomes):
        answers, counts, n = self.more | self.theory(), Counter(outcomes), len(outcomes)
        chances = {int(name[7:]): value for name, value in answers.items() if name.startswith("chance_")}
        for outcome, chance in chances.items():
            answers |= beside_theory(outcome, chance, counts[outcome], n)
        answers |= {"most_rolled": self.label(counts.most_common(1)[0][0]), "theory_verdict": "theory cannot say"}
        answers.pop("data_verdict", None)
        events = {
            label: (sum(chances.get(each, 0) for each in its), sum(counts[each] for each in its))
            for label, its in self.events.items()
        }
        if events:
            answers |= self._of_events(events, n)
        if self.claim in events:  # the likeliest event
            rival = max(got for label, (_, got) in events.items() if label != self.claim)
            answers |= {"theory_verdict": "true", "data_verdict": against_rival(events[self.claim][1], rival)}
        elif self.claim == "evens":  # the first event has a chance of a half
            is_unusual = binomtest(next(iter(events.values()))[1], n).pvalue <= 0.05
            answers |= {"claim_in_theory": "false", "claim_in_trials": "unusual" if is_unusual else "not unusual"}
        elif self.claim:  # the likeliest outcome
            rival = max(counts[each] for each in chances if each != self.claim)
            answers["claim_in_theory"] = "true" if chances[self.claim] == max(chances.values()) else "false"
            answers["claim_in_trials"] = against_rival(counts[self.claim], rival)
        return answers

    def _of_events(self, events, n):
        keys = [its[0] if len(its) == 1 else f"group{at}" for at, its in enumerate(self.events.values(), 1)]
        furthest = max(events, key=lambda label: abs(events[label][1] - n * events[label][0]))
        answers = {"groups_added": 1, "furthest": furthest}
        for key, (chance, got) in zip(keys, events.values(), strict=True):
            answers |= beside_theory(key, chance, got, n) | {f"count_{key}": got, f"group_{key}": chance}
        totals = Counter()
        for key, (chance, got), payout in zip(keys, events.values(), self.payouts, strict=False):
            answers |= {f"worth_{key}": chance * payout, f"won_{key}": got * payout}
            totals.update(worth=chance * payout, won=got * payout, gains=chance * (payout > 0))
        return answers | dict(totals) | {"favours": "the player" if totals["worth"] > 0 else "the other side"}


class Duel(Throw):
    def __init__(self, first, second):
        names = f"{first} wins", f"{second} wins"
        super().__init__([DUEL[first], DUEL[second]], lambda faces: 1 + (faces[0] < faces[1]), names=names, claim=1)

    def pooled(self, runs):
        return [f"{self.names[0]}|{sum(map(len, runs)):,}|{sum(run.count(1) for run in runs):,}|"]


class Mean(Throw):
    def __init__(self, size):
        super().__init__([D6] * size, lambda faces: Fraction(sum(faces), size))

    def pooled(self, runs):
        means = [each for run in runs for each in run]
        return [f"|{len(means):,}|{float(sum(means) / len(means)) + 1e-9:.2f}|3.50|"]

    def answers(self, means):
        size, reach = len(self.dice), max(means) - min(means)
        values = {"centre": 3.5, "deviation": sqrt(35 / 12 / size), "own_mean": sum(means) / len(means), "range": reach}
        return {f"{name}_{size}": value for name, value in values.items()}


class Named:
    """Trials that a phone sends by their outcomes."""

    def trials(self, chance, n):
        outcomes = [self.play(chance) for _ in range(n)]
        return [{"outcome": str(each)} for each in outcomes], outcomes

    def pooled(self, runs):
        return [f"|{outcome}|{times:,}|" for outcome, times in Counter(each for run in runs for each in run).items()]


class Wait(Named):
    def play(self, chance):
        return next(rolls for rolls in count(1) if roll(chance, 1) == [6])

    def answers(self, waits):
        answers = {"hit": SIXTH, "miss": 1 - SIXTH, "likeliest_wait": 1, "mean_wait": 6, "after_misses": SIXTH}
        for wait in range(1, 8):  # the last is "7 or more"
            answers[f"chance_{wait}"] = chance = (1 - SIXTH) ** (wait - 1) * (SIXTH if wait < 7 else 1)
            answers |= beside_theory(wait, chance, sum(min(each, 7) == wait for each in waits), len(waits))
        return answers | {"median_wait": 4, "own_mean": Fraction(sum(waits), len(waits))}


class Bet(Named):
    def __init__(self, dice, rolls):
        self.dice, self.rolls = dice, rolls

    def play(self, chance):
        return "win" if any(set(roll(chance, self.dice)) == {6} for _ in range(self.rolls)) else "lose"

    def pooled(self, runs):
        return [f"Win|{sum(map(len, runs)):,}|{sum(run.count('win') for run in runs):,}|"]

    def answers(self, games):
        hit = SIXTH**self.dice
        loses = (1 - hit) ** self.rolls
        return (
            {"hit": hit, "miss": 1 - hit, "chance_1": 1 - loses, "chance_2": loses}
            | beside_theory(1, 1 - loses, games.count("win"), len(games))
            | beside_theory(2, loses, games.count("lose"), len(games))
        )


class Race(Named):
    def play(self, chance):
        moves = Counter()
        while 10 not in moves.values():
            moves[sum(roll(chance, 2))] += 1
        return moves.most_common(1)[0][0]

    def answers(self, winners):
        answers = {f"move_{name}": value for name, value in Throw([D6, D6]).theory().items()}
        answers |= {"likeliest": 7, "win_against_move": "higher", "many_races": 414.677, "loses": 0.585323}
        return answers | {"own_share": Fraction(winners.count(7), len(winners)), "one_loss": "no"}


class Decay:
    def trials(self, chance, n):
        left = [100]
        while left[-1] and len(left) <= n:
            left.append(left[-1] - roll(chance, left[-1]).count(6))
        return [{"total": each} for each in left[1:]], left[1:]

    def pooled(self, runs):
        thrown, removed = sum(100 + sum(run[:-1]) for run in runs), sum(100 - run[-1] for run in runs)
        return [f"|All|{thrown:,}|{removed:,}|", f"These throws give {log(0.5) / log(1 - removed / thrown):.2f}"]

    def answers(self, left):
        before = [100, *left[:-1]]
        thrown, removed = sum(before), 100 - left[-1]
        answers = {"hit": SIXTH, "miss": 1 - SIXTH, "halved": 4, "half_life": 3.80178}
        for throw, (had, has) in enumerate(zip(before, left, strict=True), 1):
            answers |= {f"removed_{throw}": had - has, f"expected_{throw}": 100 * (5 / 6) ** throw}
        answers |= {"thrown": thrown, "removed": removed, "own_chance": Fraction(removed, thrown)}
        return answers | {"own_half_life": log(0.5) / log(1 - removed / thrown)}


def _side_by_side(lab, done):
    if lab == "sample-means":
        narrowest = min(done, key=lambda at: max(done[at]) - min(done[at]))
        answers = {"mean": 3.5, "centre_trend": "stays the same", "spread_trend": "gets smaller", "halving": 4}
        return answers | {"narrowest": ["1 die", "2 dice", "5 dice", "10 dice"][narrowest], "one_list": "no"}
    if lab == "de-mere":
        bets, luckier = ["a 6 in 4 rolls", "a double 6 in 24 rolls"], max(done, key=lambda at: done[at].count("win"))
        return {"better_bet": bets[0], "luckier_bet": bets[luckier], "gap": 51.775 - 49.140, "more_wins": "no"}
    return {"best_die": "none of them", "beats_1": "C", "beats_2": "A", "beats_3": "B"}


def answers_for(lab, done):
    """`done` has the outcomes of each part that a student did, by its place. Some answers may not be asked for."""
    parts = LABS[lab]
    if len(parts) == 1:
        return parts[0].answers(done[0])
    answers = _side_by_side(lab, done)
    for at, outcomes in done.items():
        prefix = "" if lab == "sample-means" else f"part{at + 1}_"
        answers |= {prefix + name: value for name, value in parts[at].answers(outcomes).items()}
    return answers


_FIRST_ROLL = {"Win": (7, 11), "Craps": (2, 3, 12), "Point": (4, 5, 6, 8, 9, 10)}
_MATCHES = {"No match": (0,), "One match": (1,), "Two matches": (2,), "Three matches": (3,)}
LABS = {
    "craps": [Throw([D6, D6], events=_FIRST_ROLL, claim="Point", more=craps_answers())],
    "sum": [Throw([D6, D6], claim=7)],
    "fair-die": [Throw([D6])],
    "chicago": [Throw([D6, D6], more=chicago_answers())],
    "difference": [
        Throw([D6, D6], lambda faces: max(faces) - min(faces), events={"A": (0, 1, 2), "B": (3, 4, 5)}, claim="evens")
    ],
    "product": [Throw([D6, D6], prod, events={"Odd": range(1, 37, 2), "Even": range(2, 37, 2)}, claim="evens")],
    "coins": [Throw([(0, 1)] * 10, claim=5, by_faces=False)],
    "spinner": [Throw([(1, 1, 1, 2, 2, 3)], names=("Red", "Blue", "Green"), by_faces=False)],
    "until-six": [Wait()],
    "de-mere": [Bet(1, 4), Bet(2, 24)],
    "sample-means": [Mean(1), Mean(2), Mean(5), Mean(10)],
    "decay": [Decay()],
    "horse-race": [Race()],
    "chuck-a-luck": [Throw([D6] * 3, lambda faces: faces.count(6), events=_MATCHES, payouts=(-1, 1, 2, 3))],
    "dice-duel": [Duel("A", "B"), Duel("B", "C"), Duel("A", "C")],
    "larger-die": [
        Throw([D8, D6], max, events={"Win": (5, 6, 7, 8), "Lose": (1, 2, 3, 4)}, payouts=(1, -1), claim="Win")
    ],
}
