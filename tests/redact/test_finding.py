import random

import pytest

from docglean.document import Document, Page, Paragraph
from docglean.record import Record
from docglean.redact.editor import edited
from docglean.redact.finder import Hit, replaced, replaced_in_pieces
from docglean.redact.identifiers import find_numbers
from docglean.redact.people import parse_name, parted, people_of
from docglean.redact.prose import Prose
from docglean.redact.roles import account_people, announces_people, listed_people
from docglean.redact.rules import Pattern, Rules, Term
from docglean.redact.survey import survey
from docglean.redact.vocabulary import Usage
from tests.builders.releases import cleansed, cleanser, starred


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ask Maria Lopez today", "Ask * today"),
        ("MARIA LOPEZ, maria lopez", "*, *"),
        ("López, María", "*"),
        ("Mari\u0301a Lo\u0301pez", "*"),
        ("M. Lopez and Lopez, M. agree", "* and *. agree"),
        ("M.T. Lopez wrote", "* wrote"),
        ("Maria T. Lopez wrote", "* wrote"),
        ("Lopez's view, and Maria's", "*'s view, and *'s"),
        ("Maria\nLopez", "*\n*"),
        ("Lo-\npez, Lo\xadpez, L O P E Z", "*\n*, *, *"),
        ("MariaLopez_v2 mlopez, marialopez7", "*_v2 *, *7"),
        ("Lopez² and Lopez1", "*² and *1"),
        ("Mariana slopes", "Mariana slopes"),
    ],
)
def test_a_known_person_is_found_in_every_form(text, expected):
    assert cleansed(text, "Maria Lopez") == expected


def test_a_surname_that_is_a_word_is_hidden_only_as_a_name():
    text = "Amy Long said a long day went along. A. Long agreed, as Long does. The Long Term Plan"
    assert cleansed(text, "Amy Long") == "* said a long day went along. * agreed, as * does. The Long Term Plan"
    assert cleansed("Long days are long, says Long.", "Amy Long", local=False) == "Long days are long, says *."


def test_names_in_other_scripts_and_spellings():
    assert cleansed("王小雨说：小雨和王老师，王 小 雨", "王小雨") == "*说：*和*，*"
    assert cleansed("Tran Thi Sao, TRẦN THỊ SAO; ngôi sao", "Trần Thị Sao") == "*, *; ngôi sao"
    assert cleansed("Mueller, MÜLLER, Muller", "Jo Müller") == "*, *, *"


def test_a_misread_name_is_found_in_a_scan_only():
    assert cleansed("Hamrnond, Harnmond, Hammand", "Ida Hammond", scanned=True) == "*, *, *"
    assert cleansed("Hammand", "Ida Hammond") == "Hammand"


def test_one_person_has_one_token_and_namesakes_have_two():
    editor = cleanser("Maria Lopez", "Lopez, M.", "Juan Lopez")
    tokens = [edited(editor, text) for text in ("Maria Lopez", "LOPEZ, MARIA", "M. Lopez", "Maria", "Juan Lopez")]
    assert len(set(tokens[:4])) == 1
    assert tokens[4] != tokens[0]


def test_a_short_form_joins_a_person_only_if_it_fits_no_other():
    names = ["Ann B. Lee", "Ann Lee", "A. Roy", "Ann Roy", "Al Roy", "Ann C. Fox", "Ann D. Fox"]
    assert sorted(len(person) for person in people_of(map(parse_name, names))) == [1, 1, 1, 1, 1, 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We met Zofia Kowalczyk and Dr. Okonjo there.", {"Zofia Kowalczyk", "Okonjo"}),
        ("Work by J. R. Quillfeather shows it.", {"J R Quillfeather"}),
        ("See Brandvold et al. and Tarnow, K. L. for more.", {"Brandvold", "K L Tarnow"}),
        ("1. Quarnby AB, Lindo C, et al. Cells.", {"A B Quarnby", "C Lindo"}),
        ("Senators Quarnby, Cotton, and Lindo voted.", {"Quarnby", "Cotton", "Lindo"}),
        ("Then Gabriel said no.", {"Gabriel"}),
        ("Falou com João da Silva ontem.", {"João da Silva"}),
        ("Liên hệ bà Nguyễn Thị Sao để biết.", {"Nguyễn Thị Sao"}),
        ("本周由张小雨负责测试。", {"张小雨"}),
        ("The Grant Application for San Juan River, Sri Lanka and George Mason University.", set()),
        ("Appendix A. Power Supply, U.S. Army, J. Physiol. 12", set()),
    ],
)
def test_people_in_running_text(text, expected):
    assert set(map(str, Prose(text, Usage(text)).names)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tavik, Orsun", {"Tavik", "Orsun"}),
        ("Quarnby, A.; Lindo, Carla", {"A Quarnby", "Carla Lindo"}),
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


@pytest.mark.parametrize(
    "text",
    [
        "ann.lee+x@mail.example.org",
        "ann [at] example [dot] org",
        "+44 20 7946 0958",
        "(202) 555-0143",
        "01 99 00 12 34",
        "4111 1111 1111 1111",
        "GB82 WEST 1234 5698 7654 32",
        "536-90-4399",
        "390.533.447-05",
        "11010519491231002X",
        "AB 12 34 56 C",
    ],
)
def test_identifiers_are_hidden_whole(text):
    assert cleansed(f"Use {text} from now.") == "Use * from now."


def test_a_number_that_a_label_tells_is_hidden_without_it_too():
    assert cleansed("Tel: 555 0143\nPassport no. X1234567\nAgain 555-0143") == "Tel: *\nPassport no. *\nAgain *"


def test_figures_dates_and_wrong_checksums_stay():
    text = "2021-05-03, 1999-2004, 4111 1111 1111 1112, GB82 WEST 1234 5698 7654 33, order 26903389, 0.1234567890"
    assert list(find_numbers(text)) == []


def test_terms_patterns_and_exceptions():
    rules = Rules(
        terms=[Term(text=["Moon Garden", "MG Ltd"], replace="[Client]"), Term(text=["Tulip"])],
        patterns=[Pattern(pattern=r"(PRJ)-\d+", replace=r"\1-X")],
        keep=["Lopez Island"],
    )
    text = "MOON-GARDEN, mg ltd., tulip, tulips, PRJ-12 on Lopez Island, by Lopez"
    assert cleansed(text, "Maria Lopez", rules=rules) == "[Client], [Client]., *, tulips, PRJ-X on Lopez Island, by *"


def test_a_pattern_that_would_backtrack_for_ever_ends():
    assert cleansed("a" * 5000 + "!", rules=Rules(patterns=[Pattern(pattern="(a+)+b")])) == "a" * 5000 + "!"


def test_pieces_are_replaced_as_their_whole_is():
    chance = random.Random(7)
    for _ in range(500):
        pieces = ["x" * chance.randrange(4) for _ in range(8)]
        length = len("".join(pieces))
        edges = sorted(chance.sample(range(length + 1), min(4, (length + 1) // 2 * 2)))
        hits = [Hit(start, end, "", "<>") for start, end in zip(edges[::2], edges[1::2], strict=True)]
        expected = "".join(pieces)
        for hit in reversed(hits):
            expected = f"{expected[: hit.start]}<>{expected[hit.end :]}"
        assert "".join(replaced_in_pieces(pieces, hits)) == replaced("".join(pieces), hits) == expected


def test_cleansed_text_holds_no_leak_however_its_words_are_mixed():
    chance, words = (
        random.Random(3),
        ["Maria", "Lopez", "LOPEZ", "M.", "Amy", "Long", "long", "王小雨", "a", "Lo", "pez"],
    )
    editor = cleanser("Maria Lopez", "Amy Long", "王小雨", text="a long day")
    for _ in range(1500):
        text = "".join(chance.choice(words) + chance.choice([" ", ", ", "\n", "-", ". "]) for _ in range(6))
        done = edited(editor, text)
        assert editor.leaks(done) == [], text
        assert "lopez" not in starred(done).lower()


def test_names_as_ocr_reads_them_on_a_dotted_line():
    lines = [Paragraph("PRESENTED BY.Mario Roberto. Quarnby"), Paragraph("MichaelOrsunbay")]
    document = Document.of_pages([Page(lines, scanned=True)])
    found = survey(b"", document, Record(path="a.tif"), Rules())
    assert set(map(str, found.in_prose)) == {"Mario Roberto Quarnby", "Michael Orsunbay"}


def test_two_names_that_stood_a_line_each_are_two_people():
    names = parted({parse_name("Ann Quarnby Tavik Orsun")}, {parse_name("Ann Quarnby")})
    assert set(map(str, names)) == {"Ann Quarnby", "Tavik Orsun"}


def test_half_a_character_stops_no_rule():
    assert cleansed("\ud835 a@example.org X1", rules=Rules(patterns=[Pattern(pattern=r"X\d")])) == "\ud835 * *"
