"""Cover rules and cover classes in the template language."""

import pytest

from docglean.errors import TemplateError
from docglean.extract.covers import Cover, CoverReading, describe_layout
from docglean.templates.files import parse_template
from tests.builders.covers import body, paged, report_cover, row, sheet


def lab_cover():
    return sheet(
        row("HL-TR-7", 50, 10, left=60),
        row("May 2003", 50, 10, left=480),
        row("HARBOUR LABORATORY", 100, 14),
        row("Tides of the Marrow Estuary", 200, 20, bold=True),
        row("and Their Long Decline", 224, 20, bold=True),
        row("by", 300, italic=True),
        row("Ann Lee", 340),
        row("Omar Haddad", 355),
        row("Coastal Research Division", 420),
        row("Sponsor: Example Trust, grant 44-B of 1994, for the upkeep of gauges", 600, left=60),
        row("1994", 700),
    )


def reading(text):
    return CoverReading(parse_template(f"name: lab\n{text}", "lab.yaml"))


def values(fields):
    return reading(f"match: {{page: cover}}\nfields: {{{fields}}}").values(Cover(paged(lab_cover())), 1)


TITLE = "title: {start: {largest: top-half}, stop: style-change}"
SPONSOR = "Sponsor: Example Trust, grant 44-B of 1994, for the upkeep of gauges"


@pytest.mark.parametrize(
    ("start", "line"),
    [
        ("{line: 1}", "HL-TR-7"),
        ("{line: -1}", "1994"),
        ("{largest: page}", "Tides of the Marrow Estuary"),
        ("{largest: page, max_top: 0.2, like: words}", "HARBOUR LABORATORY"),
        ("{min_size: 13, max_size: 15}", "HARBOUR LABORATORY"),
        ("{change: [larger]}", "HARBOUR LABORATORY"),
        ("{change: [size], by: 5}", "Tides of the Marrow Estuary"),
        ("{change: [weight], bold: false}", "by"),
        ("{change: [case], after: title}", "by"),
        ("{italic: true}", "by"),
        ("{case: upper, min_words: 2}", "HARBOUR LABORATORY"),
        ("{case: sentence, min_length: 10}", SPONSOR),
        ("{align: right}", "May 2003"),
        ("{column: right}", "May 2003"),
        ("{width: long}", SPONSOR),
        ("{place: bottom-third}", SPONSOR),
        ("{gap: 10, min_top: 0.3}", SPONSOR),
        ("{like: month}", "May 2003"),
        ("{like: date, place: bottom-half}", "1994"),
        ("{like: name}", "Ann Lee"),
        ("{like: identifier}", "HL-TR-7"),
        ("{like: organisation, after: title}", "Coastal Research Division"),
        ("{text: research}", "Coastal Research Division"),
        ("{begins: [Nothing, H A R B O U R]}", "HARBOUR LABORATORY"),
        ("{equals: Ann Lea, typos: 1}", "Ann Lee"),
        ("{text: Reseorch, typos: 1}", "Coastal Research Division"),
        (r"{pattern: '^\d{4}$'}", "1994"),
        ("{previous: {equals: by}}", "Ann Lee"),
        ("{next: {equals: by}}", "and Their Long Decline"),
        ("{within: title, begins: and}", "and Their Long Decline"),
        ("{before: title, align: center}", "HARBOUR LABORATORY"),
        ("{right_of: {like: identifier}}", "May 2003"),
        ("{left_of: {like: date}}", "HL-TR-7"),
        ("{below: {like: name}, unlike: name}", "Coastal Research Division"),
        ("{above: {equals: by}, adjacent: true}", "Tides of the Marrow Estuary"),
        ("{any: [{equals: by}, {text: Lee}]}", "by"),
        ("{all: [{like: name}, {not: {text: Ann}}]}", "Omar Haddad"),
        ("{role: author}", "Ann Lee"),
    ],
)
def test_a_condition_finds_its_line(start, line):
    assert values(f"wanted: {{start: {start}}}, {TITLE}")["wanted"].text == line


@pytest.mark.parametrize("start", ["{equals: harbour laboratory, match_case: true}", "{equals: Ann Lea}", "{line: 40}"])
def test_a_condition_that_no_line_meets_gives_no_value(start):
    assert values(f"wanted: {{start: {start}}}") == {}


@pytest.mark.parametrize(
    ("rule", "value"),
    [
        ("start: {largest: top-half}, stop: style-change", "Tides of the Marrow Estuary and Their Long Decline"),
        ("start: {like: name}, stop: gap", "Ann Lee Omar Haddad"),
        ("start: {like: name}, stop: {unlike: name}, type: names", ["Lee, Ann", "Haddad, Omar"]),
        ("start: {equals: by}, stop: {previous: {text: Lee}}", "by Ann Lee"),
        ("start: {equals: by}, stop: end, lines: 3, exclude: Ann Lee", "by Omar Haddad Coastal Research Division"),
        ("start: {begins: Sponsor}, stop: end", f"{SPONSOR} 1994"),
        (r"start: {begins: Sponsor}, pattern: 'grant (\S+)'", "44-B"),
        ("start: {begins: Sponsor}, type: date", "1994"),
        ("start: {like: date}, type: date, take: last", "1994"),
        ("start: {like: date}, type: date, take: all", ["2003-05", "1994"]),
        ("start: {like: name}, take: all, most: 1", ["Ann Lee"]),
        ("start: {text: absent}, default: unknown", "unknown"),
        ("most: 0", None),
    ],
)
def test_a_rule_gives_its_value(rule, value):
    assert values(f"wanted: {{{rule}}}")["wanted"].value == value


def test_a_value_inside_a_line_has_only_its_own_characters_as_evidence():
    (span,) = values(r"grant: {start: {begins: Sponsor}, pattern: 'grant (\S+)'}")["grant"].evidence.spans
    assert SPONSOR[span.start : span.end] == "44-B"


def test_too_few_occurrences_are_doubtful():
    value = values("people: {start: {like: name}, take: all, least: 3}")["people"]
    assert value.doubt == "it occurs 2 times, and the template expects at least 3"


def test_a_value_keeps_to_its_column():
    rows = [
        row("To amend the law", 200, left=250),
        row("Dec. 2, 2004", 207, 8, left=60),
        row("on tides.", 214, left=250),
    ]
    rules = reading("match: {page: cover}\nfields: {title: {start: {begins: To amend}, stop: gap}}")
    assert rules.values(Cover(paged(sheet(*rows))), 1)["title"].text == "To amend the law on tides."


def test_rules_that_wait_for_each_other_are_refused():
    with pytest.raises(TemplateError, match="refer to each other"):
        values("one: {start: {after: two}}, two: {start: {after: one}}")


def test_a_template_matches_by_text_on_the_page_that_has_it():
    fit = reading("match: {page: cover, text: Harbour Laboratory}").fit(Cover(paged(report_cover(), lab_cover())))
    assert (fit.page, fit.missing) == (2, [])


def test_a_template_that_does_not_fit_says_what_is_missing():
    fit = reading("match: {page: cover, text: [Harbour Laboratory, Annex]}").fit(Cover(paged(lab_cover())))
    assert (fit.page, fit.missing) == (None, ['the text "Annex"'])


def test_a_template_matches_by_blocks_and_their_relations():
    rules = reading("match: {page: cover, lines: [{bold: true, above: {equals: by}, adjacent: true}]}")
    assert [rules.fit(Cover(paged(page))).page for page in (lab_cover(), report_cover())] == [1, None]


def test_a_template_matches_by_likeness_to_a_sample():
    rules = reading(f"match: {{page: cover, layout: {describe_layout(Cover(paged(report_cover())))}}}")
    other = report_cover("Silt in the Lower Reaches", "Maria Lopez", "June 2021", 3)
    assert [rules.fit(Cover(paged(page))).page for page in (other, lab_cover())] == [1, None]


def test_a_wrong_block_of_a_layout_is_refused():
    with pytest.raises(TemplateError, match='"center 3" is no block of a layout'):
        reading("match: {page: cover, layout: [center 3]}")


def test_a_template_names_its_own_page():
    letter = sheet(row("Subject: Gauges at the lock", 100, left=72))
    rules = reading("match: {page: cover, text: Subject}\npages: [-1]\nfields: {title: {pattern: 'Subject: (.*)'}}")
    cover = Cover(paged(*(body() for _ in range(6)), letter))
    assert rules.values(cover, rules.fit(cover).page)["title"].value == "Gauges at the lock"
