"""Any game file that is accepted, with any hypothesis that is accepted, gives reports that make sense."""

import json
import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from rollbook.analysis.theory import theory_of
from rollbook.dice import Dice
from rollbook.labs.file import parse_lab
from rollbook.report.lab import lab_report
from rollbook.report.options import ReportOptions
from rollbook.report.theory import theory_report
from tests.report.cases import analysed, prose_of, thrown

NAMES = st.sampled_from(["win", "a b", "É", "ß", "fair", "İx", "most-likely", "日本", "e1", "a" * 80])
PAYOUTS = st.sampled_from(["0", "1", "-1", "0.001", '"7/2"', "1e9", "-1e-20", f'"1/{"9" * 99}"'])
CLAIMS = st.sampled_from(["most-likely:{}", "{}=1/2", "{}=0,5", "{}=0.00000000000000000001", "{}=99.9999999999999999%"])
NONSENSE = r"\b(nan|inf|None)\b|\de[-+]\d|(gain|loss) of 0\.0+\b|by about 0 "


@settings(max_examples=25)
@given(st.sampled_from(["2d6", "d2", "d6-9", "d:0,0,5", "30d6"]), NAMES, PAYOUTS, PAYOUTS, CLAIMS)
@example("30d6", "win", "-1", "0.5", "{}=1/2")  # one group is 10²³ times as likely as the other
@example("2d6", "win", "1", "1", "{}=1/2")  # luck makes no difference
@example("2d6", "win", "0", "0.001", "{}=1/2")  # winnings that would round to nothing
def test_any_game_and_claim(dice, name, payout, other_payout, claim):
    game = parse_lab(f"""
        name = "A game"
        dice = "{dice}"
        groups."{name}" = {{totals = [{Dice.parse(dice).distribution.totals[-1]}], payout = {payout}}}
        groups.others = {{totals = "rest", payout = {other_payout}}}
    """)
    analysis = analysed(thrown(dice, 2), game, [claim.format(name)])
    json.dumps(analysis.to_dict(), allow_nan=False)
    assert analysis.hypotheses[0].row is analysis.groups[0]
    for document in (lab_report(analysis, ReportOptions("advanced")), theory_report(theory_of(game))):
        assert not re.search(NONSENSE, prose_of(document))
