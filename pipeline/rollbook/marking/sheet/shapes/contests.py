"""A lab's parts side by side: the better bet, or the die that beats the others."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from rollbook.dice.repeats import WIN
from rollbook.document import Blank
from rollbook.marking import rounding
from rollbook.marking.questions import Values
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.paper import Paper, largest, question_table
from rollbook.marking.sheet.section import Section
from rollbook.words import capital

NO_BEST = "none of them"
Questions = Iterator[tuple[str, Blank]]


def section(paper: Paper, parts: Mapping[str, Experiment]) -> Section:
    """`parts` are by the prefix of their questions' names."""
    bets = {prefix: part for prefix, part in parts.items() if part.dice.shape == "bet"}
    duels = {prefix: part for prefix, part in parts.items() if _players(part)}
    questions = [*(_bets(paper, bets) if len(bets) > 1 else ()), *(_duels(paper, duels) if len(duels) > 1 else ())]
    tables = {"compared": question_table(*questions)} if questions else {}
    facts = {"has_bets": len(bets) > 1, "has_duels": len(duels) > 1, "is_alone": len(parts) == 1}
    return Section("marking/parts.txt", next(iter(parts.values())), tables, facts=facts)


def _players(part: Experiment) -> tuple[str, ...]:
    """If there are two, the first's win is the outcome 1 and the second's is 2."""
    return tuple(map(capital, getattr(part.dice.pools[0], "players", ()))) if part.dice.pools else ()


def _bets(paper: Paper, bets: Mapping[str, Experiment]) -> Questions:
    titles = {prefix: part.dice.title for prefix, part in bets.items()}

    def chances(values: Values) -> dict[str, Fraction]:
        return {title: values[f"{prefix}chance_{WIN}"] for prefix, title in titles.items()}

    better = paper.select(
        "better_bet",
        "The better bet",
        list(titles.values()),
        lambda values: largest(chances(values)),
        how="Compare the chances of winning. Your own games are partly luck.",
    )
    yield "In theory, which is the better bet?" if len(bets) == 2 else "In theory, which is the best bet?", better
    shares = {titles[prefix]: Fraction(part.counts.get(WIN, 0), part.n) for prefix, part in bets.items()}
    luckier = paper.select(
        "luckier_bet",
        "The bet that you won most",
        list(titles.values()),
        lambda _: largest(shares),
        how="For each bet, divide your wins by your games.",
    )
    yield "Which did you win in the largest share of your games? If there is a tie, pick one.", luckier
    gap = paper.calculate(
        "gap",
        "The gap between the bets in 100 games",
        rounding.UNITS,
        lambda values: 100 * (max(chances(values).values()) - min(chances(values).values())),
        how="Take the lowest chance of winning away from the highest, and multiply by 100.",
    )
    which = "better bet" if len(bets) == 2 else "best bet than from the worst"
    yield f"In 100 games of each, about how many more wins would you expect from the {which}?", gap
    proof = paper.select(
        "more_wins",
        "Whether the better bet must win more",
        ["yes", "no"],
        "no",
        how="Luck moves the number of wins up or down. The smaller the gap, the more games it takes to see it.",
    )
    yield "Must a better bet give you more wins, in the same number of games?", proof


def _duels(paper: Paper, duels: Mapping[str, Experiment]) -> Questions:
    players = list(dict.fromkeys(player for part in duels.values() for player in _players(part)))

    def beaten(values: Values) -> set[tuple[str, str]]:
        """Each winner, with its loser."""
        found = set()
        for prefix, part in duels.items():
            lead = values.get(f"{prefix}chance_1", Fraction(0)) - values.get(f"{prefix}chance_2", Fraction(0))
            first, second = _players(part)
            found |= {(first, second)} if lead > 0 else {(second, first)} if lead < 0 else set()
        return found

    def best(values: Values) -> list[str]:
        wins = beaten(values)
        return [one for one in players if all((one, other) in wins for other in players if other != one)] or [NO_BEST]

    if len({frozenset(_players(part)) for part in duels.values()}) < len(players) * (len(players) - 1) // 2:
        return  # some two never met
    how = "Go by the probabilities for each pair. That one die beats a second, and that a third, settles nothing."
    blank = paper.select("best_die", "The die that beats all the others", [*players, NO_BEST], best, how=how)
    yield "One die beats another if it is the more likely to win. Which die beats all the others?", blank
    for number, player in enumerate(players, 1):

        def answers(values: Values, player: str = player) -> list[str]:
            return sorted(winner for winner, loser in beaten(values) if loser == player) or [NO_BEST]

        others = [each for each in players if each != player]
        how = f"Find the pairs that {player} is in, and see which die is the more likely to win."
        blank = paper.select(f"beats_{number}", f"The die that beats {player}", [*others, NO_BEST], answers, how=how)
        yield f"A friend picks {player}. Which die beats it?", blank
