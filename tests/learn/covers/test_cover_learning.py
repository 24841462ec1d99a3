"""Grouping covers, and the templates that their votes make."""

import msgspec
import pytest

from docglean.extract.covers import Cover, CoverReading
from docglean.extract.covers.reading import weighed
from docglean.learn.covers import CoverSketch, group_covers, learn_cover, sketch_cover
from docglean.learn.covers.grouping import MOST_TRIED, cover_classes, similarity
from docglean.record import Evidence, Value
from docglean.templates.files import dump_template, parse_template
from tests.builders.covers import body, paged, report_cover, row, sheet

TOPICS = ["Tides of the Estuary", "Silt in the Lower Reaches", "The Cost of Dredging", "A Census of Wading Birds"]
PEOPLE = ["Ann Lee", "Omar Haddad", "Maria Lopez and John Smith", "Peter Novak"]


def reports():
    return [paged(report_cover(TOPICS[n], PEOPLE[n], f"May {2010 + n}", n + 11)) for n in range(4)]


def note(title, author, year):
    rows = [
        row("Harbour Bank Staff Notes", 60, 10, left=60),
        row(title, 380, 18, left=60),
        row(author, 430, 11, left=60),
        row(f"April {year}", 470, 11, left=60),
        row("Views are those of the staff alone", 740, 8, left=60),
    ]
    return paged(sheet(*rows))


def notes():
    return [note(TOPICS[n], PEOPLE[n], 2001 + n) for n in range(4)]


def test_covers_are_grouped_by_series_in_any_order():
    stray = paged(sheet(row("Locks and Weirs of the North", 100, 30, bold=True), row("by Ann Lee", 700)))
    sketches = {key: sketch_cover(d) for key, d in zip("acegbdfhi", [*reports(), *notes(), stray], strict=True)}
    assert group_covers(sketches) == group_covers(dict(reversed(sketches.items()))) == [[*"aceg"], [*"bdfh"]]


def test_a_sketch_survives_the_cache_and_a_body_page_has_none():
    sketch = sketch_cover(reports()[0])
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(sketch), type=CoverSketch) == sketch
    assert sketch_cover(paged(body())) is None


def test_grouping_compares_each_cover_with_a_few_samples():
    layout, compared = sketch_cover(reports()[0]).layout[:1], []

    def counted(one, other):
        compared.append(one)
        return similarity(one, other) - 0.2

    classes = cover_classes({f"{n:03}": CoverSketch(layout, [f"series {n}"]) for n in range(150)}, counted)
    assert len(classes) == 150
    assert len(compared) <= 150 * MOST_TRIED


def test_a_learned_template_reads_another_cover_of_its_series_only():
    template = learn_cover(map(Cover, reports()), taken=["technical-report-ics-tr-cover"])
    assert template.name == "technical-report-ics-tr-cover-2"
    reading = CoverReading(parse_template(dump_template(template), "learned.yaml"))
    cover = Cover(paged(report_cover("Salt and Its Uses", "Wei Zhang", "June 2020", 99)))
    found = {name: value.value for name, value in reading.values(cover, reading.fit(cover).page).items()}
    assert [found[name] for name in ("title", "authors", "date")] == ["Salt and Its Uses", ["Zhang, Wei"], "2020-06"]
    assert reading.fit(Cover(notes()[0])).page is None


def test_too_few_covers_teach_nothing():
    assert learn_cover(map(Cover, [*reports()[:2], paged(body())]), []) is None


def value(text, confidence):
    return Value("", text, text, confidence, Evidence(""))


def test_a_learned_rule_mends_an_unsure_model_and_yields_to_a_sure_one():
    rule = value("Tides", 0.85)
    mended, kept = (weighed(rule, model, "title") for model in (value("Staff Notes", 0.4), value("Tides, Silt", 0.95)))
    assert (mended.value, kept.value) == ("Tides", "Tides, Silt")
    assert kept.confidence < 0.95


@pytest.mark.parametrize(
    ("element", "confidence", "expected"),
    [("title", 0.75, (0.92, "")), ("title", 0.6, (0.6, "check it")), ("creator", 0.75, (0.75, "check it"))],
)
def test_agreement_settles_only_a_title_that_was_a_close_call(element, confidence, expected):
    model = value("TIDES", confidence)
    model.doubt = "check it"
    agreed = weighed(value("Tides", 0.85), model, element)
    assert (agreed.confidence, agreed.doubt) == expected


def test_bare_covers_whose_titles_open_alike_are_one_series():
    def bare(part, last):
        rows = [row("Marrow Estuary Tide Model", 200, 26), row(part, 236, 26), row("May 2020", 420)]
        return sketch_cover(paged(sheet(*rows, row(last, 440))))

    parts = {"Evaluation Report": "Final", "User Guide": "Draft Copy", "Architecture": "Submitted Version"}
    assert group_covers({part: bare(part, last) for part, last in parts.items()}) == [sorted(parts)]


@pytest.mark.parametrize(
    ("opening", "foot", "name"),
    [
        ("Dredging Audit: ", "", "dredging-audit-cover"),
        ("", "Supervised by Maria Lopez", "report-cover"),
        ("", "Harbour Bank Staff Notes", "harbour-bank-staff-notes-cover"),
        ("", "This work was done with the help of the lock keepers", "report-cover"),
    ],
)
def test_a_series_is_named_by_its_wording_and_never_by_a_person(opening, foot, name):
    heads = [
        [row(opening + TOPICS[n], 200, 18, bold=True), row(PEOPLE[n], 300), row("May 2011", 380)] for n in range(4)
    ]
    assert learn_cover([Cover(paged(sheet(*head, row(foot, 700)))) for head in heads], ()).name == name
