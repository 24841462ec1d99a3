import pytest

from docglean.redact.people.accounts import account_people, mailbox_people
from docglean.redact.people.labels import announces_people, labelled_texts
from docglean.redact.people.listings import credited_person, listed_people
from docglean.redact.usage import Usage


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tavik, Orsun", {"Tavik", "Orsun"}),
        ("Quarnby, A.; Lindo, Carla", {"A Quarnby", "Carla Lindo"}),
        ("Thomas, Maria, Gabriel", {"Thomas", "Maria", "Gabriel"}),
        ("Dr Ann Lee (chair), Moon Garden Institute", {"Ann Lee"}),
        ("王小雨、平小安 李  星", {"王小雨", "平小安", "李星"}),
        ("Quarnby, A; Lindo-Orsun, CB", {"A Quarnby", "C B Lindo-Orsun"}),
        ("佐藤 花子、ธนา มีสุข", {"花子 佐藤", "มีสุข ธนา"}),
        ("tavik orsunbay", {"tavik orsunbay"}),
        ("Precious Goodnight 2021-03-04", {"Precious Goodnight"}),
        ("None", set()),
        ("无", set()),
        ("All members of the board", set()),
    ],
)
def test_people_under_a_label(text, expected):
    assert set(map(str, listed_people(text, Usage(), sure=True))) == expected


def test_labels_and_accounts():
    labels = ["Prepared by", "2. Author(s)", "主持人", "Responsável", "Họ và tên", "Executive summary", "Title"]
    assert list(map(announces_people, labels)) == [True] * 5 + [False] * 2
    accounts = ["Microsoft Office User", "admin", "CORP\\ann.quarnby", "Lindo, Tavik (Sales)"]
    assert set(map(str, account_people(accounts, Usage()))) == {"Ann Quarnby", "Tavik Lindo"}


@pytest.mark.parametrize("value", ["Tavik", "TAVIK", "tavik", "Tavik (night shift)"])
def test_a_lone_unlisted_word_is_a_person_where_one_is_due(value):
    usage = Usage("mail tavik today")
    assert [str(name).lower() for name in listed_people(value, usage, sure=True)] == ["tavik"]
    assert listed_people(value, usage, sure=False) == set()


@pytest.mark.parametrize("value", ["Marketing", "TBD", "XKCDQ", "none", "Admin"])
def test_a_lone_word_or_acronym_is_nobody(value):
    assert listed_people(value, Usage(), sure=True) == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tavik Orsunbay      Garden plot: north", {"Tavik Orsunbay"}),
        ("王小雨  班级：15园艺4班", {"王小雨"}),
        ("An W", {"W An"}),
        ("Ann Lee, HM Nurseries", {"Ann Lee"}),
        ("Full-Time", set()),
        ("C/O Quarnby & Orsun Pty", set()),
    ],
)
def test_other_labels_and_firms_in_a_value_are_no_people(text, expected):
    assert set(map(str, listed_people(text, Usage(), sure=True))) == expected


def test_the_lines_under_a_heading_such_as_attendees_are_people():
    text = "2. Attendees\nTavik Orsunbay (chair)\nUlo Quarnby, Zorvath Drumlo\nAgenda\nBlorvik Snarn"
    assert list(labelled_texts(text)) == [("Tavik Orsunbay", True), ("Ulo Quarnby, Zorvath Drumlo", True)]


@pytest.mark.parametrize(
    ("text", "expected"), [("Lopez, Councillor Maria", "Maria Lopez"), ("Quarnby, Justice Ann", "Justice Ann Quarnby")]
)
def test_a_title_is_no_forename_unless_people_have_it(text, expected):
    assert str(credited_person(text)) == expected


def test_a_header_is_no_value_of_the_header_before_it():
    assert list(labelled_texts("Data\tAutore\tVerificatore\nAutore\tTavik")) == [
        ("Verificatore", False),
        ("Tavik", True),
    ]


def test_a_name_beside_its_own_address():
    text = "Zorvath Long <zlong@example.org>\nSales Team\tsales.team@example.org"
    assert set(map(str, mailbox_people(text))) == {"Zorvath Long"}
