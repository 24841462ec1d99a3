"""Close calls on a cover go to review, and a printed label is no part of the title."""

import pytest

from docglean.extract import Extractor
from docglean.extract.covers import Cover
from docglean.extract.covers.doubts import CLOSE_CALL, doubt_of
from docglean.extract.covers.guesses import Guess, Scored
from docglean.extract.covers.rules import weighed
from docglean.extract.covers.titles import title_text
from docglean.record import Evidence, Value
from tests.builders.covers import body, paged, report_cover, row, sheet

TITLE = row("Tides of the Marrow Estuary", 200, 22, bold=True)


def doubt(field, rows, taken, value="", odds=()):
    page = Cover(paged(sheet(*rows))).page(1)
    guess = Guess(page, [page.lines[at] for at in taken], [], "", value, [])
    return doubt_of(field, {field: guess}, Scored(page, {"title": list(odds)}))


@pytest.mark.parametrize(
    ("size", "taken", "odds", "expected"),
    [
        (10, [0], -6, ""),
        (10, [0], -1, 'check whether "Lessons of a wet decade" is part of the title'),
        (18, [0], -6, 'check whether "Lessons of a wet decade" is part of the title'),
        (18, [0, 1], 0.3, 'check that "Lessons of a wet decade" is part of the title'),
        (18, [0, 1], 4, ""),
    ],
)
def test_a_line_at_the_edge_of_the_title(size, taken, odds, expected):
    assert doubt("title", [TITLE, row("Lessons of a wet decade", 232, size)], taken, odds=[6, odds]) == expected


@pytest.mark.parametrize(
    ("second", "taken", "expected"),
    [
        ("Omar Haddad", [0], 'check whether "Omar Haddad" names an author'),
        ("Institute for Coastal Studies", [0], ""),
        ("Supervisor: Maria Lopez", [0], ""),
    ],
)
def test_a_line_next_to_the_authors(second, taken, expected):
    assert doubt("authors", [row("Ann Lee", 280), row(second, 300)], taken, ["Lee, Ann"]) == expected


def test_a_byline_with_more_than_its_names_is_doubted():
    found = doubt("authors", [row("Ann Lee and Omar Haddad", 280)], [0], ["Lee, Ann"])
    assert found == "check the authors, as their lines hold more than these names"


def test_a_plain_cover_is_ok_and_a_close_call_is_not():
    plain = Extractor([]).extract(paged(report_cover(), body()), "a.pdf")
    rows = TITLE, row("by Ann Lee (with the crew of the Heron)", 280), row("March 2019", 400)
    close = Extractor([]).extract(paged(sheet(*rows), body()), "b.pdf")
    assert (plain.status, close.status) == ("ok", "review")
    assert close.fields["authors"].doubt == "check the authors, as their lines hold more than these names"
    assert close.fields["authors"].confidence <= CLOSE_CALL


def test_a_learned_rule_does_not_settle_a_close_call():
    rule, model = (Value("", "Tides", "Tides", sure, Evidence("cover")) for sure in (0.9, CLOSE_CALL))
    model.doubt = "check it"
    assert (weighed(rule, model).confidence, weighed(rule, model).doubt) == (CLOSE_CALL, "check it")


@pytest.mark.parametrize(
    ("printed", "title"),
    [
        ("TITLE… Tides of the Estuary", "Tides of the Estuary"),
        ("Title ____ Tides of the Estuary", "Tides of the Estuary"),
        ("TITLE THE TIDES OF THE ESTUARY", "THE TIDES OF THE ESTUARY"),
        ("TITLE INSURANCE ON THE COAST", "TITLE INSURANCE ON THE COAST"),
        ("Title IX at Sea", "Title IX at Sea"),
        ("TITLE AND DEED", "TITLE AND DEED"),
    ],
)
def test_a_printed_label_is_no_part_of_the_title(printed, title):
    page = Cover(paged(sheet(row(printed, 200, 16)))).page(1)
    assert title_text(page, page.lines) == title
