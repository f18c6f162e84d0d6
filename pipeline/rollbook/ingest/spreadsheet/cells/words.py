"""Heading words. They mislead and cover few languages, so one may suggest a role or raise a question, and no more."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache


def _plain(text: str) -> str:
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return "".join(letters).casefold()


class Words:
    """A family of words, matched whatever their case and accents."""

    def __init__(self, spaced: str) -> None:
        self.members = frozenset((spaced if spaced.isascii() else _plain(spaced)).split())

    def __call__(self, text: str) -> bool:
        return not self.members.isdisjoint(tokens(text))

    def __or__(self, other: "Words") -> "Words":
        joined = Words("")
        joined.members = self.members | other.members
        return joined


DIE = Words(
    "die dice dices d cube wurfel de des dado dados dadi dobbelsteen tarning terning kostka noppa zar кубик кость 骰子 "
    "サイコロ さいころ 주사위 dadu kocka"
)
COLOUR = Words(
    "red blue green white black yellow purple orange pink clear first second third fourth fifth sixth seventh "
    "eighth ninth tenth st nd rd th left right one two three four rot blau roter blauer rouge bleu rojo azul erster "
    "zweiter premier deuxieme primer segundo"
)
TOTAL = Words(
    "total totals sum sums summe augensumme gesamt somme suma soma somma totale som totaal summa сумма итого 合計 合计 "
    "总和 합계 toplam razem součet"
)
RESULT = TOTAL | Words(
    "result results outcome outcomes value values score face faces side pips rolled ergebnis augenzahl augen "
    "resultat resultado risultato valeur valor natural nat wynik uitkomst результат"
)
ROLL = Words(
    "roll rolls throw throws toss trial trials attempt try turn round wurf versuch lancer essai tirada "
    "lanzamiento lancamento intento lancio tiro worp kast rzut бросок"
)
INDEX = ROLL | Words("# no nr num number index id obs observation nummer numero row rownames game race step")
COUNT = Words(
    "count counts frequency frequencies freq f times tally tallies occurrences occurences many quantity qty anzahl "
    "haufigkeit strichliste frequence effectif effectifs frecuencia veces conteo frequencia frequenza aantal antal "
    "частота количество częstość četnost frekans frekuensi frekvens frequentie 度数 频数 빈도 도수"
)
OBSERVED = Words("observed actual experimental empirical rolled obs beobachtet observe observado observada")
THEORY = Words(
    "expected expect exp expectation theory theoretical theoretic predicted prediction probability prob chance odds "
    "ways combinations combos possible possibilities ideal erwartet theorie wahrscheinlichkeit theorique attendu "
    "probabilite esperado esperada teorica teorico probabilidad guess guessed erwartung erwartete "
    "predict hypothesis estimate estimated forecast should think "
    "attendus theoriques esperados atteso attesa verwacht verwachte forventet förväntat oczekiwana beklenen теория "
    "вероятность ожидаемая 理論値 期待値 確率 理论 概率 확률"
)
DERIVED = Words(
    "% percent percentage pct proportion relative cumulative cum cf running rolling average avg mean median mode "
    "difference diff deviation residual chi variance stdev sd prozent mittelwert durchschnitt moyenne promedio media "
    "relativa acumulada cumulata cumule cumulee cumules cumulees kumuliert kumulierte error "
    "product dropped range rank angle degrees winkel gemiddelde średnia среднее 平均"
)
SUMMARY = TOTAL | DERIVED | Words("subtotal count n std min max minimum maximum highest lowest most least")
STUDENT = Words(
    "student students name names pupil player person roller who initials surname firstname lastname username "
    "participant character shooter author user schuler schulerin spieler vorname nom prenom eleve joueur nombre "
    "alumno estudiante jugador nome aluno naam leerling namn имя"
)
GROUP = Words("group team brand set session type colour color condition treatment sample sides gruppe groupe grupo")
OTHER = Words(
    "age year month day date time timestamp hour temperature temp weather period class grade bet bankroll balance "
    "money payout profit modifier mod bonus level point game win wins won lose loss notes note comment comments "
    "email seed weight height duration seconds datum fecha losses target dc ac damage bounces homework"
)
SHEET = Words("sheet tabelle feuille feuil hoja planilha folha foglio blad ark arkusz лист table data log form raw")
OVERVIEW = COUNT | TOTAL | Words("summary results chart charts graph analysis histogram stats statistics figure pivot")
EXAMPLE = Words("example examples beispiel exemple ejemplo exemplo esempio voorbeeld")
EVERYONE = Words("class all everyone together combined pooled")
SIDES = Words("sides")
OUTCOME = Words("w l win wins won winner lose loses loss losses lost craps natural out point made none then")
_ASIDES = Words("most least favorite favourite lucky answer answers rating length position square space distance after")
NOT_ROLLS = THEORY | DERIVED | OTHER | EXAMPLE | SIDES | _ASIDES
DECAY = "the dice left after each throw"
WAITS = "waiting times"
# What a log holds if it is not a log of sums. No layout can tell, since these numbers could be rolls.
EXPERIMENTS = {
    "products": Words("product products multiplied produkt produit producto prodotto"),
    "differences": Words("difference differences diff differenz diferencia differenza verschil"),
    "the winners of races": Words("winner winners horse horses gewinner sieger gagnant ganador"),
    WAITS: Words("until needed wait waiting waits"),
    DECAY: Words("remaining remain remains decay decayed undecayed removed survivors"),
    "coin tosses": Words("coin coins heads tails flips flip munze kopf moneda"),
    "payouts": Words("payout payoff pays prize winnings"),
    "marks": Words("quiz exam midterm"),
}
TESTED = Words("casino loaded fair unfair weighted biased altered adjusted modified control normal regular")

_MONTH_NAMES = (
    "jan january janv ene gen", "feb february févr fév fev", "mar march mär mrz mars mrt", "apr april avr abr",
    "may mai mei mag maj", "jun june juin giu", "jul july juil lug", "aug august août ago", "sep sept september set",
    "oct october okt ott out", "nov november", "dec december dez déc dic",
)  # fmt: skip
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

NAMES_A_RESULT = RESULT | ROLL | DIE | OBSERVED
_TOKEN = re.compile(r"[^\W\d_]+|[0-9]{1,9}|[#%]")
_LONGEST_HEADING = 200


@lru_cache(maxsize=4096)
def tokens(text: str) -> tuple[str, ...]:
    """`DiceRoll_2` gives dice, roll and 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:_LONGEST_HEADING])
    return tuple(_TOKEN.findall(_plain(spaced)))


def stem(text: str) -> str:
    """A heading without what numbers it: `Die 1`, `Die B` and `Red die` all give `die`."""
    return " ".join(
        word
        for word in tokens(text)
        if not (word.isdigit() or word in COLOUR.members or word in ("a", "b", "c", "#") or word in RESULT.members)
    )


def are_alike(texts: Sequence[str]) -> bool:
    return len(set(map(stem, texts))) == 1
