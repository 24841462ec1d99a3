import pytest

from docglean.document import Document, Paragraph
from docglean.extract.catalogue.front import front_findings, language_of
from docglean.extract.merge import dublin_core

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
        ("Kites 2021", None),
    ],
)
def test_language(text, code):
    assert language_of(text) == code
