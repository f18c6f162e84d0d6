"""Class lists as school systems export them, and as teachers type them."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook.errors import DataError
from rollbook.ingest.roster import read_roster, read_typed, words
from tests.ingest.spreadsheet.sheets import write

NAMES = ["Ann Lee", "José de la Cruz", "Ann Lee", "Max Page"]
IDS = ["00123", "00124", "00125", "00126"]
PARTS = [name.split(" ", 1) for name in NAMES]


def each(cells, *above):
    return [*above, *(cells(first, last, number) for (first, last), number in zip(PARTS, IDS, strict=True))]


WITH_IDS = {
    "first and last": each(lambda f, s, n: [n, s, f, "7"], ["Student ID", "Last Name", "First Name", "Grade"]),
    "titled": each(
        lambda f, s, n: [f"{s}, {f}", n, "Ms Day"],
        ["Class list"],
        ["Teacher:", "Ms Day"],
        [],
        ["Student Name", "Student Number", "Teacher Name"],
    ),
    "OneRoster": each(lambda f, s, n: [n, f"u{n}", f, s], ["sourcedId", "username", "givenName", "familyName"]),
    "Canvas": each(
        lambda f, s, n: [f"{s}, {f}", n, "7B"], ["Student", "ID", "Section"], ["  Points Possible", None, None]
    ),
    "German": each(lambda f, s, n: [s, f, n], ["Name", "Vorname", "Nr."]),
    "no headings": each(lambda f, s, n: [n, f, s], ["Period 3 roster"]),
    "once for each lesson": each(lambda f, s, n: [f"{f} {s}", n], ["Name", "ID"])
    + each(lambda f, s, n: [f"{f} {s}", n]),
}
WITHOUT_IDS = {
    "bare": "\n".join(NAMES),
    "titled": "Year 8 maths\n\n" + "\n".join(NAMES) + "\nTotal: 4\n",
    "unquoted surname first": "".join(f"{last}, {first}\n" for first, last in PARTS),
    "unquoted under a heading": "Name\n" + "".join(f"{last}, {first}\n" for first, last in PARTS),
    "numbered": [["#", "Name", "Email"], *([at, name, f"{at}@example.org"] for at, name in enumerate(NAMES, 1))],
    "typed list": "".join(f"{at}. {name}\n" for at, name in enumerate(NAMES, 1)),
    "Google Classroom": each(lambda f, s, _: [s, f], ["Last Name", "First Name"], ["Date"], ["Points"]),
    "with staff": each(lambda f, s, _: ["student", f, s], ["role", "givenName", "familyName"], ["teacher", "T", "Day"]),
    "row numbers": [["No.", "Name"], *enumerate(NAMES, 1)],
}


@pytest.mark.parametrize("name", ["roster.csv", "roster.xlsx"])
@pytest.mark.parametrize("rows", WITH_IDS.values(), ids=WITH_IDS)
def test_names_and_ids(rows, name):
    assert [(entry.name, entry.school_id) for entry in read_roster(write(rows, name))] == list(
        zip(NAMES, IDS, strict=True)
    )


@pytest.mark.parametrize("rows", WITHOUT_IDS.values(), ids=WITHOUT_IDS)
def test_names_alone(rows):
    assert [(entry.name, entry.school_id) for entry in read_roster(write(rows))] == [(name, None) for name in NAMES]


def test_a_suffix_stays_last():
    assert read_roster(write([["Name"], ["King, Jr., Sam"]]))[0].name == "Sam King Jr."


def test_an_id_saved_as_a_decimal_is_still_the_id():
    assert read_roster(write("Name,ID\nAnn Lee,4101.0\n"))[0].school_id == "4101"


def test_faults_are_named():
    with pytest.raises(DataError, match=r"cell B3.*same id"):
        read_roster(write([["Name", "ID"], ["Ann", 101], ["Bob", 101]]))
    with pytest.raises(DataError, match="no students' names"):
        read_roster(write([[1, 2], [3, 4]]))


def test_headings_alone_are_no_student():
    with pytest.raises(DataError, match="no students' names"):
        read_roster(write([["Name", "Student ID"]]))


def test_a_roster_in_another_code_page_gets_a_warning(tmp_path):
    (path := tmp_path / "roster.csv").write_bytes("Name\nИван Петров\nAnn Lee\n".encode("cp1251"))
    warnings = []
    assert read_roster(path, "cp1251", warnings.append)[0].name == "Иван Петров"
    assert warnings == []
    read_roster(path, None, warnings.append)
    assert ["--encoding cp1251" in warning for warning in warnings] == [True]


def told(rows, name="roster.csv"):
    warnings = []
    return [entry.name for entry in read_roster(write(rows, name), None, warnings.append)], " ".join(warnings)


def typed(text, **choices):
    return [" #".join(filter(None, [each.name, each.school_id])) for each in read_typed(text, **choices).students]


SURNAMES = ["List", "Grade", "Period", "Page", "Year", "Class", "Register", "Total", "Student", "Last", "Null", "NA"]


@pytest.mark.parametrize("surname", SURNAMES)
def test_no_surname_costs_a_student_their_place(surname):
    for people in ([("Ann", surname), ("Ben", "Cho"), ("Cy", "Day")], [("Ben", "Cho"), ("Ann", surname)]):
        wanted = [f"{first} {last}" for first, last in people]
        for text in (
            "\n".join(wanted),
            "Name\n" + "\n".join(wanted),
            ", ".join(wanted),
            "\n".join(f"{last}, {first}" for first, last in people),
            "\n".join(map("\t".join, people)),
            "Surname\tForename\n" + "\n".join(f"{last}\t{first}" for first, last in people),
        ):
            assert typed(text) == told(text)[0] == wanted, text


@pytest.mark.parametrize("first", ["Given", "Adi", "Nev", "Ho"])
def test_a_first_name_that_is_a_heading_word_is_no_heading(first):
    assert told([["Ann", "Lee"], [first, "Moyo"], ["Cy", "Day"]])[0] == ["Ann Lee", f"{first} Moyo", "Cy Day"]


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("Ann, Ben, Cy", ["Ann", "Ben", "Cy"]),
        ("Ann Lee, Ben Cho,\nCy Day, Di Fox and Ed Gray", ["Ann Lee", "Ben Cho", "Cy Day", "Di Fox", "Ed Gray"]),
        ("Ann Lee; Ben Cho", ["Ann Lee", "Ben Cho"]),
        ("Lee, Ann; Cho, Ben;", ["Ann Lee", "Ben Cho"]),
        ('"Lee, Ann" <ann@example.org>; Ben Cho <ben@example.org>', ["Ann Lee", "Ben Cho"]),
        ("García López, José Luis\nKing, Martin, Jr.", ["José Luis García López", "Martin King Jr."]),
        ("Martin King, Jr., Ann Lee, Ben Cho", ["Martin King Jr.", "Ann Lee", "Ben Cho"]),
        ("Lee, Ann, 4101, 7B, F\nCho, Ben, 4102, 7B, M", ["Ann Lee #4101", "Ben Cho #4102"]),
        ("4101, Ann Lee\n4102, Ben Cho", ["Ann Lee #4101", "Ben Cho #4102"]),
        ("Name\nAnn List 4101\nBen Cho (4102)", ["Ann List #4101", "Ben Cho #4102"]),
        ("Ann Lee\t\nBen Cho\t4102\nCy Day\t4103", ["Ann Lee", "Ben Cho #4102", "Cy Day #4103"]),
        ("0041\tAnn\tLee\tann@example.org\r\n0042\tBen\tCho\tben@example.org\r\n", ["Ann Lee #0041", "Ben Cho #0042"]),
        ("Last name,First name,ID\nLee,Ann,4101", ["Ann Lee #4101"]),
        ("Ann Lee\tBen Cho\tCy Day", ["Ann Lee", "Ben Cho", "Cy Day"]),
        ("7B\n• Ann Lee\n2) Ben Cho\n3.Cy Day\n\nTotal: 3", ["Ann Lee", "Ben Cho", "Cy Day"]),
        ("Class 2025\nAnn\nBen", ["Ann", "Ben"]),
        ("Student 1\nStudent 2", ["Student 1", "Student 2"]),
        ("Sam\nSam\nSam\nAl", ["Sam", "Sam", "Sam", "Al"]),
        ("A1\nB2\nC", ["A1", "B2", "C"]),
        ("李明、王芳、张伟", ["李明", "王芳", "张伟"]),
        ("Ann", ["Ann"]),
        ("", []),
    ],
)
def test_typed_and_pasted_lists(text, students):
    assert typed(text) == students


def test_what_only_the_teacher_knows_can_be_said():
    assert read_typed("Ann, Ben").commas_separate is False
    assert typed("Ann, Ben", commas_separate=True) == ["Ann", "Ben"]
    assert typed("García López, José Luis", commas_separate=False) == ["José Luis García López"]
    assert read_typed("Lee\tAnn\nCho\tBen").surname_first is False
    assert typed("Lee\tAnn\nCho\tBen", surname_first=True) == ["Ann Lee", "Ben Cho"]


@pytest.mark.parametrize("heading", [["Nazwisko", "Imię"], ["Soyadı", "Adı"], ["Фамилия", "Имя"]])
def test_headings_in_other_languages(heading):
    assert told([heading, *([last, first] for first, last in PARTS)]) == (NAMES, "")


@pytest.mark.parametrize(
    "rows",
    [
        [["Jina la mwanafunzi", "Nambari"], *zip(NAMES, IDS, strict=True)],
        [["Izena eta abizena", "Posta"], *([name, f"{at}@example.org"] for at, name in enumerate(NAMES))],
        [["Zk", "Ikaslearen izena"], *enumerate(NAMES, 1)],
        [["Mwanafunzi"], *([name] for name in NAMES)],
        [["ENW LLAWN"], *([name] for name in NAMES)],
    ],
)
def test_a_heading_in_an_unknown_language_is_left_out_and_named(rows):
    students, said = told(rows, "roster.xlsx")
    assert students == NAMES
    assert any(f'"{text}" (a heading)' in said for text in rows[0])


def test_a_first_row_that_could_be_either_is_named():
    students, said = told("Enw llawn\nAnn Lee\nBen Cho\n")
    assert students[0] == "Enw llawn" and '"Enw llawn" is the first student' in said
    students, said = told("Sukarno\nAnn Lee\nBen Cho\n")
    assert students[0] == "Ann Lee" and '"Sukarno" (a heading)' in said
    assert told("Name\nSukarno\nAnn Lee\nBen Cho\n") == (["Sukarno", "Ann Lee", "Ben Cho"], "")


WORD = st.sampled_from([*sorted(words.HEADING - {"#"}), *SURNAMES, "Lee", "Ms", "Points"]).map(str.title)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(WORD, min_size=1, max_size=2).map(" ".join), min_size=1, max_size=6, unique=True))
def test_every_line_but_one_heading_is_shown(lines):
    found = read_typed("\n".join(lines))
    assert len(set(lines) - {line.entry.name for line in found.lines}) <= found.has_heading


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["Ann", "Name", "Jr", "4101", "and", "&", "x@y", *' ,;\t\n"(:'])),
    st.sampled_from([None, True]),
)
def test_any_typing_gives_a_list_or_a_refusal(pieces, commas):
    with suppress(DataError):
        assert all(each.name.strip() for each in read_typed("".join(pieces), commas_separate=commas).students)
