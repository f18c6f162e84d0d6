"""A report on each built-in lab, and on teachers' own labs and bare notation."""

from rollbook.analysis.session import analyze_session
from rollbook.analysis.theory import theory_of
from rollbook.dice import Dice
from rollbook.ingest.virtual import roll_virtual
from rollbook.labs.catalog import builtin_labs
from rollbook.labs.file import parse_lab
from rollbook.report.lab import lab_report
from rollbook.report.options import ReportOptions
from rollbook.report.parts import parts_report
from rollbook.report.theory import theory_report
from rollbook.rolls import RollSession

OWN = {
    "larger": 'trial = "max:d8+d6"\nevents.win.outcomes = "5 or more"\nevents.lose.outcomes = "rest"',
    "prize-wheel": 'trial = "spinner:true=1,odd=2,may 1=5"\nevents.prize = {outcomes = ["true"], payout = 5}\n'
    'events.miss = {outcomes = "rest", payout = -1}',
    "two-waits": 'trial = ["until:d6=6", "until:coin=heads"]',
    "three-sums": 'question = "Which is the best weapon?"\ntrial = ["2d6", "d12", "3d4"]',
    "mixed": 'trial = ["coin", "2d6", "race:d4to3"]',
    "tied-duels": 'trial = ["duel:ana=1,2,3/ben=1,2,3", "duel:ana=1,2,3/cy=1,1,4"]',
}
NOTATION = [
    *("coin", "2coins", "mean:3d6", "mean:8d6", "diff:3d8", "product:3d6", "d8-d6", "spinner:cat=1,dog=1,hen=1"),
    *("until:2d6=12", "until:d100=1", "until:coin=heads", "until:d6=6in4", "race:d4to3", "race:coin to 3"),
    *("decay:20coins", "decay:200d100", "duel:a=1,2,3/b=2,2,3"),
]
LABS = builtin_labs() | {name: parse_lab(f'name = "{name.title()}"\n{text}') for name, text in OWN.items()}


def analyses_of(name, n=None, seed=3, claims=()):
    lab = LABS.get(name)
    sessions = [
        RollSession("lab", roll_virtual(dice, n or (lab.trials if lab else 30), seed + at), "manual", student="Ana")
        for at, dice in enumerate(lab.all_dice if lab else [Dice.parse(name)])
    ]
    return [analyze_session(session, lab, claims) for session in sessions]


def written_up(analyses, level="standard", **options):
    options = ReportOptions(level, **options)
    return parts_report(analyses, options) if len(analyses) > 1 else lab_report(analyses[0], options)


def theory_for(name, level="standard", **options):
    return theory_report(theory_of(LABS.get(name) or Dice.parse(name)), level, **options)
