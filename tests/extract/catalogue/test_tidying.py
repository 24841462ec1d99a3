import pytest

from docglean.extract.catalogue.tidying import tidy
from docglean.record import Evidence, Value


def tidied(text, element, label=""):
    value = Value(label, text, text, 0.97, Evidence("box"))
    tidy(value, element)
    return value


@pytest.mark.parametrize(
    ("element", "text", "expected"),
    [
        ("title", "(U) Drag of Kites in a Cross-\nwind", "Drag of Kites in a Crosswind"),
        ("creator", "Ann Lee, Tom\nRoy (Example\nCorp.)\nIda Okafor", ["Lee, Ann", "Roy, Tom", "Okafor, Ida"]),
        ("creator", "Example Kite\nLaboratory", ["Example Kite Laboratory"]),
        ("creator", "Not applicable", None),
        ("date", "3 May 2021 (revised)", "2021-05-03"),
        ("date", "lO/3O/96", "1996-10-30"),
        ("identifier", "EKL–TR– 21\nKite Note\n5597; KN-XXX", ["EKL-TR-21", "Kite Note 5597"]),
        ("subject", "kites, strong cross\nwinds, drag.", ["kites", "strong cross winds", "drag"]),
        ("subject", "Kites\tDrag\nGusts", ["Kites", "Drag", "Gusts"]),
        ("publisher", "Sample, Inc.,Kite Division,Testville,OH,44000", "Sample, Inc., Kite Division"),
        ("publisher", "Kite Center\nTestville, OH 44000\nand\nGust Office\nP.O. Box 1", "Kite Center and Gust Office"),
        ("publisher", "Kite Center 120 Sample Road\nTestville, OH 44000", "Kite Center"),
        ("contributor", "Kite University\nTestville, Ohio", "Kite University"),
        ("type", "Final", "Final Report"),
        ("type", "FINAL TECHNICAL, 6/2020-6/2021", "FINAL TECHNICAL REPORT"),
        ("type", "Thesis", "Thesis"),
        ("type", "Final Report (6/2020-6/2021)", "Final Report"),
        ("coverage", "Final Report (6/2020-6/2021)", "6/2020-6/2021"),
        ("coverage", "Technical Memorandum", None),
    ],
)
def test_a_box_becomes_what_a_catalogue_wants(element, text, expected):
    assert tidied(text, element).value == expected


def test_a_date_in_numbers_needs_the_order_that_its_label_gives():
    assert tidied("03/05/2021", "date", "Date (MM/DD/YYYY)").value == "2021-03-05"
    unsettled = tidied("03/05/2021", "date", "Date")
    assert (unsettled.value, unsettled.doubt) == ("03/05/2021", "it does not read as one date")


def test_a_surname_before_initials_is_an_author_among_others():
    text = "Lee A.B. and Zolnak S.T."
    value = Value("", text, text, 0.9, Evidence("test"))
    tidy(value, "creator")
    assert value.value == ["Lee, A.B.", "Zolnak, S.T."]
