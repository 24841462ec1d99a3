import pytest

from docglean.document import Document, Page, Paragraph, Style
from docglean.extract.catalogue.front import front_findings, language_of
from docglean.extract.merge import dublin_core
from docglean.layout import lay_out
from tests.builders.covers import body, paged, row, sheet
from tests.builders.documentation_pages import report, text_page, words_of

ABSTRACT = "Twelve kites were flown for a year in the wind, and the drag of each of them is given for that time."


def front(*lines, filled=()):
    findings = front_findings(Document.flowing([Paragraph(line) for line in lines]), 1, filled)
    return dublin_core(findings.fields, findings.elements)


def test_the_front_pages_give_the_lesser_elements():
    lines = ["Final Technical Report", "For the period May 2020 to May 2021", "Prepared for", "Gust Office"]
    lines += ["© 2021 Example Kite Laboratory", "Abstract", ABSTRACT, "Key words: kites; drag", "Introduction"]
    assert front(*lines) == {
        "type": ["Final Technical Report"],
        "coverage": ["May 2020 to May 2021"],
        "contributor": ["Gust Office"],
        "rights": ["© 2021 Example Kite Laboratory"],
        "description": [ABSTRACT],
        "subject": ["kites", "drag"],
        "language": ["en"],
    }


def test_a_contents_page_gives_no_abstract_and_filled_elements_are_left():
    assert front("Abstract", "Introduction", "Method") == {}
    assert front("Keywords: kites", filled={"subject"}) == {}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Le vent et la pluie dans les champs du nord est une gêne pour les cerfs-volants qui volent sur le lac", "fr"),
        ("Der Wind und das Wetter sind für die Drachen von Nachteil, die mit dem Seil auf der Wiese stehen", "de"),
        ("风筝在强风中的阻力研究", "zh"),
        ("List of Kites, of Tails, of Lines, of Reels, of Sails and the Rest for Sale", "en"),
        ("Kites 2021", None),
    ],
)
def test_language(text, code):
    assert language_of(text) == code


def test_a_ruled_margin_that_ocr_read_as_letters_is_no_language():
    assert language_of("I " * 40 + "Kites 2021") is None
    assert language_of("I " * 40 + ABSTRACT) == "en"


@pytest.mark.parametrize(
    ("lines", "sponsors"),
    [
        (["Prepared for:", "Ann Lee", "The Gust Foundation"], ["The Gust Foundation"]),
        (["Prepared for Ann Lee", "Gust Office"], ["Gust Office"]),
        (["Prepared for:", "Ann Lee", "Prepared by: Example Kite Laboratory"], None),
    ],
)
def test_a_contact_person_is_no_sponsor(lines, sponsors):
    assert front(*lines).get("contributor") == sponsors


def printed_abstract(*placed):
    words = [word for text, left, top in placed for word in words_of(text, left, top, Style(9))]
    findings = front_findings(report(lay_out(words, [], 612, 792)), 1, ())
    return dublin_core(findings.fields, findings.elements).get("description")


def test_an_abstract_takes_in_neither_another_column_nor_a_footnote():
    wrapped = ABSTRACT.replace("wind, ", "wind,\n")
    note = ("Ann Lee was a guest of the laboratory in that year.", 50, 600)
    assert printed_abstract(("ABSTRACT", 50, 100), (wrapped, 50, 125), note) == [ABSTRACT]
    assert printed_abstract(("ABSTRACT", 50, 100), (wrapped, 330, 200)) is None


def test_a_copyright_line_keeps_its_sign_and_its_holder():
    assert front("Copyright c 2001,", "Ann Lee. All rights reserved.")["rights"] == [
        "Copyright © 2001, Ann Lee. All rights reserved."
    ]


def test_the_body_decides_the_language_of_a_thesis_with_foreign_front_pages():
    german = "Der Wind und das Wetter sind für die Drachen von Nachteil, die mit dem Seil auf der Wiese stehen"
    document = report(*[text_page(german)] * 5, *[text_page(ABSTRACT)] * 9)
    assert front_findings(document, 1, ()).fields["language"].value == "en"


def test_a_summary_after_the_introduction_is_no_abstract():
    assert "description" not in front("1 Introduction", ABSTRACT, "Summary", ABSTRACT)
    assert front("Introduction", "Summary", ABSTRACT)["description"] == [ABSTRACT]


def test_spaced_leader_dots_are_no_abstract():
    assert front("Abstract", ". " * 120 + "10") == {}
    assert front("Abstract", ABSTRACT, "Method " + "." * 90)["description"] == [ABSTRACT]


@pytest.mark.parametrize(("text", "is_marked"), [(ABSTRACT, False), (ABSTRACT[:-6], True), (ABSTRACT[7:], True)])
def test_an_abstract_that_is_cut_is_marked(text, is_marked):
    document = Document.flowing([Paragraph(f"Abstract: {text}")])
    assert bool(front_findings(document, 1, ()).fields["abstract"].doubt) == is_marked


def test_an_abstract_keeps_a_first_line_that_the_layout_set_apart():
    first, rest = "Twelve kites were flown for a year in the wind over the dunes of the Marrow", f"Estuary. {ABSTRACT}"
    boxes = {"Abstract": (72, 100, 120, 110), first: (72, 115, 400, 125), rest: (72, 127, 420, 150)}
    page = Page([Paragraph(text, Style(10), box=box) for text, box in boxes.items()])
    assert front_findings(Document.of_pages([page]), 1, ()).fields["abstract"].value == f"{first} {rest}"


@pytest.mark.parametrize("line", ["Prepared for Ojai by", "Prepared for Ojai by Example Kite Laboratory"])
def test_the_sponsor_ends_before_the_maker(line):
    assert front(line) == {"contributor": ["Ojai"]}


def test_the_body_gives_the_language_where_the_front_pages_are_contents():
    contents = [sheet(row(f"{n} Kite table . . . . . {n}", 100)) for n in range(5)]
    document = paged(*contents, *(body() for _ in range(9)))
    assert front_findings(document, 1, ()).fields["language"].value == "en"


@pytest.mark.parametrize("line", ["Prepared for the Kite Conference organised by the Gust Office", "Prepared for Ann"])
def test_an_event_or_a_forename_is_no_sponsor(line):
    assert front(line) == {}
