"""The words of a class list's headings and titles. Many are surnames too, so none decides anything by itself."""

import re
import unicodedata

_LONGEST_HEADING = 200


def tokens(text: str) -> frozenset[str]:
    """`givenName_2` gives given, name and 2, without case or accents."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:_LONGEST_HEADING])
    return frozenset(re.findall(r"[^\W\d_]+|[0-9]+|#", _plain(spaced)))


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.category(letter).startswith("M"))


def _family(spaced: str) -> frozenset[str]:
    return frozenset(_plain(spaced).split())


FIRST = _family("first firstname forename given vorname prenom voornaam")
LAST = _family("last lastname surname family nachname familienname apellido apellidos achternaam cognome sobrenome")
NAME = _family("name names student students pupil pupils learner fullname nom nombre nome naam schuler eleve alumno")
ID = _family("id number no nr num upn uln adno admission sourced sourcedid identifier studentid matricule sis")
NOT_THE_STUDENT = _family(
    "teacher parent guardian contact school class course section tutor user username login email mail phone middle "
    "grade room access birth list roster"
)
HEADING = FIRST | LAST | NAME | ID | NOT_THE_STUDENT | _family("legal preferred full and s of the de famille # your")
ROLE = _family("role roles")
STAFF = _family("teacher instructor ta aide administrator guardian parent observer")
