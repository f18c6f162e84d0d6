"""Labs on the teacher's pages. The expected chances are worked out by hand."""

import base64
import html
import re
import tomllib
from html.parser import HTMLParser

import pytest

from rollbook.dice import Dice
from rollbook.labs.catalog import builtin_labs
from rollbook.web import trial_kinds

LARGER = {
    "part_kind": "max:{dice}",
    "part_dice": "d8+d6",
    "event_label": ["Big win", "Lose"],
    "event_outcomes": ["5 or more", "the rest"],
    "event_payout": ["1", "-1"],
}


class Fields(HTMLParser):
    """What a browser would send from a lab's form."""

    def __init__(self, page):
        super().__init__()
        self.sent = {}
        self.feed(re.sub(r"(?s)<template>.*?</template>", "", page))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "option" and "selected" in given:
            self.sent[self.name][-1] = given["value"]
        elif tag in ("input", "select", "textarea") and "name" in given and given.get("type") != "file":
            self.name = given["name"]
            self.sent.setdefault(self.name, []).append(given.get("value", "").replace("\n", "\r\n"))

    def handle_data(self, data):
        if self.lasttag == "textarea" and data.strip():
            self.sent[self.name][-1] = data


def form_for(site, lab, **changes):
    return Fields(site.teacher.get(f"/teacher/classes/new?lab={lab}").text).sent | changes


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def chances(site, form):
    return text_of(site.teacher.do("/teacher/labs/chances", **form)["html"])


def test_the_gallery_leads_with_craps(sqlite_site):
    shown = text_of(sqlite_site.teacher.get("/teacher/classes/new").text)
    assert re.search(r"numbers\. Street craps Is a win.*? Ages 12 and up · Two dice", shown)


def test_every_lab_goes_from_its_form_to_its_pages(sqlite_site):
    teacher, book = sqlite_site.teacher, sqlite_site.book
    for name, lab in builtin_labs().items():
        page = teacher.do("/teacher/classes", **form_for(sqlite_site, name, name=name))["go"]
        made = book.roll_parts(classroom=name, student="Ann", seed=1)
        info = book.show_class(name)
        assert (info.lab, info.n, info.students[0].status) == (name, lab.trials, "done")
        for path in (page, f"{page}/students/{info.students[0].id}", f"/teacher/sessions/{made[-1].id}"):
            assert lab.dice.trials in teacher.get(path).text.lower(), path
        assert Fields(teacher.get(f"{page}/lab?lab=present").text).sent["base"] == [name]


@pytest.mark.parametrize("notation", ["4d6kh3+1", "until:3d6eq6=1", "decay:50coins", "1coin", "d6-d6", "max:d8+d6"])
def test_any_trial_comes_back_from_its_blanks(notation):
    dice = Dice.parse(notation)
    assert Dice.parse(trial_kinds.notation(trial_kinds.taken_apart(dice))) == dice


def test_the_chances_are_exact(sqlite_site):
    shown = chances(sqlite_site, form_for(sqlite_site, "own", **LARGER))
    assert "Big win 2/3 66.67% Lose 1/3 33.33% On average, a player gains 1/3" in shown  # 16 of 48 are both under 5
    assert "half-life is 3.80 throws" in chances(sqlite_site, form_for(sqlite_site, "decay"))
    assert "Win 671/1296 51.77%" in chances(sqlite_site, form_for(sqlite_site, "de-mere"))


@pytest.mark.parametrize(
    ("win", "lose"),
    [
        ("5-8", "1 to 4"),
        ("5+", "less than 5"),
        ("5 6 7 8", "Everything else"),
        ("At least 5", "<= 4"),
        ("more than 4", "1, 2 and 3 – 4"),
    ],
)
def test_outcomes_and_payouts_are_read_as_teachers_type_them(sqlite_site, win, lose):
    typed = LARGER | {"event_outcomes": [win, lose], "event_payout": ["£1", "-£1"]}
    shown = chances(sqlite_site, form_for(sqlite_site, "own", **typed))
    assert "Big win 2/3 66.67% Lose 1/3 33.33% On average, a player gains 1/3" in shown


def test_a_sectors_size_is_never_taken_for_part_of_its_name(sqlite_site):
    def spinner(sectors):
        return form_for(sqlite_site, "spinner", part_sectors=sectors)

    for sectors in ("red 3, blue 1", "3 red, 1 blue", "red: 3, blue: 1"):
        assert "write red=3." in sqlite_site.teacher.post("/teacher/labs/chances", **spinner(sectors)).json["error"]
    assert "Red 3/4 75.00% Blue 1/4" in chances(sqlite_site, spinner("red=75%, blue=25%"))
    page = sqlite_site.teacher.do("/teacher/classes", **spinner("team 3=1, team 1=1") | {"name": "8C"})["go"]
    again = Fields(sqlite_site.teacher.get(f"{page}/lab?lab=present").text).sent
    assert "Team 3 1/2 50.00% Team 1 1/2" in chances(sqlite_site, again)


def test_changed_numbers_drop_the_words_that_name_the_old_ones(sqlite_site):
    race = chances(sqlite_site, form_for(sqlite_site, "horse-race", part_track="5"))
    assert "The horse race" in race
    assert "to 10" not in race
    spinner = chances(sqlite_site, form_for(sqlite_site, "spinner", part_sectors="Pink = 1, gold=3"))
    assert "as their sizes say?" in spinner
    assert "Pink 1/4 25.00% Gold 3/4" in spinner
    assert "red" not in spinner


def test_a_lab_is_downloaded_opened_again_and_stays_text(sqlite_site):
    teacher, words = sqlite_site.teacher, '<b>"{{ 7 }}" \\ 🎲\' ] trial = "d4"'
    form = form_for(sqlite_site, "own", lab_name=words, lab_instructions="Roll.\r\n\r\nCount.", **LARGER)
    saved = teacher.do("/teacher/labs/file", **form)["file"]
    table = tomllib.loads(text := base64.b64decode(saved["base64"]).decode())
    assert (table["name"], table["instructions"]) == (words, ["Roll.", "Count."])
    opened = teacher.do("/teacher/labs/open", lab_file=(saved["name"], f"# mine\n{text}"))["html"]
    again = Fields(opened).sent
    assert teacher.download("/teacher/labs/file", **again)[1].decode() == f"# mine\n{text}"
    page = teacher.get(teacher.do("/teacher/classes", name="8C", **again)["go"]).text
    assert html.escape(words[:3]) in page
    assert "<b>&#34;" not in opened + page


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"part_dice": ""}, "Fill in “Dice”, such as 2d6."),
        ({"part_dice": "two dice"}, "Two six-sided dice are 2d6"),
        (
            {"event_outcomes": ["5 or more", "1, 2 or 3"]},
            'Events: No event has 4. Put every outcome in an event; "rest"',
        ),
        ({"event_outcomes": ["9", "rest"]}, "Big win: 9 is not a possible"),
        ({"event_label": ["Win", "win!"]}, 'Two events are called "win!"'),
        ({"event_payout": ["1", ""]}, "Lose: The payout is missing"),
    ],
)
def test_a_mistake_is_named_as_the_form_names_it(sqlite_site, changes, said):
    refusal = sqlite_site.teacher.post(
        "/teacher/classes", **form_for(sqlite_site, "own", name="8C", **LARGER | changes)
    )
    assert said in refusal.json["error"]
    assert len(sqlite_site.book.list_classes()) == 1


def test_outcomes_are_shown_and_corrected_by_name(sqlite_site):
    teacher = sqlite_site.teacher
    teacher.do(f"{sqlite_site.class_page}/settings", **form_for(sqlite_site, "spinner", name="7B"))
    logs = {"list.csv": "Colour\nRed\nBlue\nRed\n", "tally.csv": "Colour,Count\nRed,5\nBlue,2\nGreen,1\n"}
    listed, tally = (
        teacher.do("/teacher/import", file=file, class_=sqlite_site.code)["sessions"][0]["id"] for file in logs.items()
    )
    teacher.do(f"/teacher/sessions/{listed}/roll", roll="2", to="green")
    assert "1. Red 2. Green 3. Red" in text_of(teacher.get(f"/teacher/sessions/{listed}").text)
    teacher.do(f"/teacher/sessions/{tally}/count", total="blue", count="4")
    assert '<option value="blue">Blue (now 4)' in teacher.get(f"/teacher/sessions/{tally}").text


def test_the_readers_question_offers_a_lab_and_takes_it(sqlite_site):
    log = ("spins.csv", "Colour\n" + "Red\nBlue\nRed\nGreen\nRed\nBlue\n" * 5)
    asked = sqlite_site.teacher.do("/teacher/import", file=log)
    offer = next(choice["options"] for choice in asked["choices"] if choice["options"].get("lab") == "spinner")
    (stored,) = sqlite_site.teacher.do("/teacher/import", file=log, **offer)["sessions"]
    assert sqlite_site.book.show(stored["id"]).counts == {"red": 15, "blue": 10, "green": 5}
    assert sqlite_site.teacher.post("/teacher/import", file=log, lab="data/games/field-bet.toml").status_code == 400


@pytest.mark.parametrize(("lab", "changes", "shown"), [("decay", {}, "3.80"), ("own", LARGER, "Big win")])
def test_a_class_has_its_own_labs_theory_and_blank_logs(sqlite_site, lab, changes, shown):
    teacher, code = sqlite_site.teacher, sqlite_site.code
    teacher.do(f"{sqlite_site.class_page}/settings", **form_for(sqlite_site, lab, name="7B", **changes))
    ((_, theory),) = teacher.do("/teacher/theory", class_=code, to_read="true")["pages"]
    assert shown in theory
    assert teacher.download("/teacher/blank-logs", class_=code)[0] == "blank logs.zip"


def test_the_next_lab_has_the_same_students_and_none_of_their_rolls(sqlite_site):
    book, teacher = sqlite_site.book, sqlite_site.teacher
    students = [("Émile O'Neil", None), ("Sam Lee", "17"), ("Sam Lee", "18")]
    for name, school_id in students:
        book.add_student("7B", name, school_id=school_id)
    book.roll(classroom="7B", student="17")
    gallery = teacher.get(f"/teacher/classes/new?like={sqlite_site.code}").text
    link = html.unescape(re.search(r'href="([^"]*lab=sum)"', gallery)[1])
    teacher.do("/teacher/classes", **Fields(teacher.get(f"/teacher/classes/new{link}").text).sent | {"name": "7B sums"})
    made = book.show_class("7B sums").students
    assert [(each.name, each.school_id, each.n) for each in made] == [(*each, 0) for each in students]
