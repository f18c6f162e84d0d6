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


FIRST = _family(
    "first firstname forename given vorname prenom voornaam imię imiona etunimi förnamn fornavn jméno keresztnév "
    "prenume ad adı ime имя όνομα 名"
)
LAST = _family(
    "last lastname surname family nachname familienname apellido apellidos achternaam cognome sobrenome apelido "
    "nazwisko sukunimi efternamn efternavn etternavn příjmení vezetéknév soyad soyadı prezime фамилия прізвище "
    "επώνυμο 姓"
)
NAME = _family(
    "name names student students pupil pupils learner fullname nom noms nombre nombres nome naam schüler élève élèves "
    "alumno alumnos estudiante aluno alunno leerling elev uczeń nimi namn navn név nume nama isim öğrenci họ tên "
    "фио піб ученик ονοματεπώνυμο 姓名 名字 学生 氏名 名前 이름 성명 الاسم اسم שם नाम ชื่อ"
)
# People are called these too, so one alone makes no heading.
ALSO_NAMES = _family("first given last family ad adı ime név họ tên 名 姓")
ID = _family("id number no nr num upn uln adno admission sourced sourcedid identifier studentid matricule sis")
NOT_THE_STUDENT = _family(
    "teacher parent guardian contact school class course section tutor user username login email mail phone middle "
    "grade room access birth list roster"
)
_FILLER = _family("legal preferred full and s of the de del do famille # your y e i et und và completo")
HEADING = FIRST | LAST | NAME | ID | NOT_THE_STUDENT | _FILLER
ROLE = _family("role roles")
STUDENT = _family("student")
STAFF = _family("teacher instructor ta aide administrator guardian parent observer")
SUFFIX = re.compile(r"(?:jr|sr|ii|iii|iv)\.?", re.IGNORECASE)

_ONLY_IN_TITLES = _family("class roster register total students pupils")
_IN_TITLES = _ONLY_IN_TITLES | _family("list period page printed year grade room term form section block student")
_TEACHER = re.compile(r"(?:Mr|Mrs|Ms|Mx|Dr)\.? ")


def is_title(text: str) -> bool:
    """`Period 3`, `Class list` and `Teacher: Ms Day` are. `Ann Period` and `List` are not."""
    words = tokens(text)
    if re.search("^#|[:=]", text) or _TEACHER.match(text):
        return True
    if any(map(str.isdecimal, words)):
        return bool(words & _IN_TITLES - STUDENT)  # `Student 1` may stand for a name
    return words <= _IN_TITLES and bool(words & _ONLY_IN_TITLES)


def is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not re.search("[0-9@]", text) and not (len(text) == 1 and text.isascii())


def is_id(text: str) -> bool:
    return len(text) < 50 and bool(re.fullmatch(r"[\w-]*[0-9]{3}[\w-]*", text))
