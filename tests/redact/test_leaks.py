"""Names that no list knows, and words that only look like names."""

import pytest

from docglean.redact.prose import Prose
from docglean.redact.roles import listed_people
from docglean.redact.signatures import signers
from docglean.redact.vocabulary import Usage
from tests.builders import docx as w
from tests.builders.releases import cleansed, everything_in, released

BODY = "Moon garden permit\nBed 4\nSeeds 12\nTotal 30\n"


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
        (f"{BODY}MOSSGATE, 02 Maret 2031\nTAVIK ORSUNBAY\nPO 12", ["TAVIK ORSUNBAY"]),
        (f"{BODY}Mossgate, den 2.3.2031\nTavik Ulo Orsunbay", ["Tavik Ulo Orsunbay"]),
        (f"{BODY}Mossgate, 2 March 2031\nBREEZY", ["BREEZY"]),
        (f"{BODY}Mossgate, 2 March 2031\nDirector\n(Tavik Orsunbay)", ["Tavik Orsunbay"]),
        ("Yours sincerely,\n\nTulipworks Ltd\nTAVIK ORSUNBAY, Gardener", ["TAVIK ORSUNBAY"]),
        (f"{BODY}Mossgate, 2 March 2031\nAPPROVED", []),
        (f"{BODY}Mossgate, 2 March 2031\nPayment Terms", []),
        (f"Mossgate, 2 March 2031\nREMINDER\n{BODY}", []),
    ],
)
def test_signers(text, expected):
    assert [str(name) for name in signers(text, Usage(text))] == expected


def test_more_of_a_name_goes_with_it_in_any_case():
    text = "Maria Lopez quarnby, Maria Lopez quarnby, Maria Lopez quarnby, Maria Lopez long ago"
    assert cleansed(text, "Maria Lopez", "ANN MARIA LOPEZ QUARNBY", "Amy Lopez Long") == "*, *, *, * long ago"


def test_logins_built_from_a_name():
    text = "7/xquarn00 xquarnby XQUARNBY3 xbassa01 orsunb12; bassoon2 quartz12 embassy"
    assert cleansed(text, "Ann Quarnby", "Al Bass", "Tavik Orsunbay") == "7/* * * * *; bassoon2 quartz12 embassy"
    assert cleansed("xbassa01 xquarn00", "Ann Quarnby", "Al Bass", local=False) == "xbassa01 *"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Paid on 02 Julio 2031 in full", set()),
        ("Tutor: Ann Quarnby, Ing.\nGarant oboru: nobody", {"Ann Quarnby"}),
        ("Seller: UD TULIPWORKS MARIA ORSUNBAY", set()),
        ("Site: OLD TULIP COURT MARIA ORSUNBAY, PLOT 5 ROW 12", set()),
        ("at Maria Orsunbay No. 48", set()),
        ("Site: MARIA ORSUNBAY, PLOT 5 ROW 12", {"MARIA ORSUNBAY"}),
        ("Site: OLD TULIP COURT MARIA LOPEZ, PLOT 5 ROW 12", {"MARIA LOPEZ"}),
        ("the Assistant Dean of gardens", set()),
        ("an IDA-approved course", set()),
        ("so Tavik Maria Orsunbay dug", {"Tavik Maria Orsunbay"}),
    ],
)
def test_months_labels_firms_streets_and_posts_are_no_people(text, expected):
    assert set(map(str, Prose(text, Usage(text)).names)) == expected


def test_a_release_hides_finders_and_signers_and_ranks_what_is_left(tmp_path):
    remarks = ["Ask Zorvath Quillane.", "The beds of Drumlo Varnix are dry; so says Hernandez.", "Fine.", "Good."]

    def permit(number):
        rows = {"Bed": f"{number}", "Checked By": "Tavik", "Blorvik Snarn": f"{number}0", "Remarks": remarks[number]}
        cells = [w.row(w.cell(w.paragraph(w.run(label, "<w:b/>"))), text) for label, text in rows.items()]
        ending = [w.paragraph(f"MOSSGATE, 0{number + 1} Maret 2031"), w.paragraph("ULO ORSUNBAY")]
        return w.docx(w.paragraph("Moon garden permit"), w.table(*cells), *ending)

    done = released(tmp_path, {f"{number}.docx": permit(number) for number in range(4)})
    everything = everything_in(tmp_path / "new")
    assert [word for word in ("tavik", "orsunbay", "maret", "blorvik") if word in everything] == ["maret", "blorvik"]
    left = [(name.text, name.is_wording) for name in done.report.names_left]
    assert left == [
        ("Hernandez", False),
        ("Drumlo Varnix", False),
        ("Zorvath Quillane", False),
        ("Blorvik Snarn", True),
    ]
    assert "Check the 3 likely names" in done.summary()
    page = done.report_path.read_text("utf-8")
    assert page.index("Hernandez") < page.index("By rule")
    assert "Hernandez" not in (tmp_path / "new/cleansing-report.html").read_text("utf-8")


def test_acronyms_and_places_are_no_likely_names():
    text = "The XQP RLMN link in Los Angeles, by the QRT-based Zorvath.\nULO ORSUNBAY\nsee Drumlo Varnix"
    assert Prose(text, Usage(text)).doubts == {"ULO ORSUNBAY", "Drumlo Varnix"}
