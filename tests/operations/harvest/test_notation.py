"""A value that reads two ways stays as printed, or goes to review."""

import csv
import datetime

import pytest

import docglean
from tests.builders.folders import form

BILL = ("Fuel Bill", ["Depot", "Haulier", "Route", "Entry", "Due", "Weight"])
FAR = f"14/03/{(datetime.date.today().year + 5) % 100}"


def add(folder, name, rows, kind=BILL):
    (folder / "in").mkdir(exist_ok=True)
    for number, row in enumerate(rows):
        answers = dict(zip(kind[1][3:], [row] if isinstance(row, str) else row, strict=False))
        (folder / f"in/{name}-{number}.docx").write_bytes(form(kind, number + 100 * len(name), **answers))
    return docglean.harvest(folder / "in", folder / "collection", workers=0)


def entries(collection, name, label="Entry"):
    records = [record for record in collection if f"/{name}-" in record.path]
    return [(value.value, r.status) for r in records for value in r.fields.values() if value.label == label]


@pytest.mark.parametrize(
    "texts",
    [
        ["01/10/21", "01/11/21", "01/12/21", "01/01/22", "01/02/22", "01/03/22"],
        ["€1.659", "€1.729", "€1.599", "€1.689"],
        ["2", "1.250", "3.500", "4.750"],
        [FAR, "25/07/52", "30/11/71", "17/01/25"],
        ["NO", "NO", "SE", "NO"],
        ["14/07/2567", "22/08/2567", "17/09/2567", "28/10/2567"],
    ],
)
def test_a_column_that_reads_two_ways_stays_as_printed(tmp_path, texts):
    assert [value for value, _ in entries(add(tmp_path, "a", texts), "a")] == texts


def test_a_learned_column_of_amounts_keeps_each_currency(tmp_path):
    add(tmp_path, "a", ["$5", "£7", "¥9"]).export("csv", tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [(row["entry"], row["entry_currency"]) for row in rows] == [("5", "$"), ("7", "GBP"), ("9", "¥")]


def test_a_later_year_without_its_century_goes_to_review(tmp_path):
    add(tmp_path, "a", ["14/03/68", "25/07/52", "30/11/71", "17/01/99"])
    assert entries(add(tmp_path, "later", [FAR]), "later") == [(FAR, "review")]


BRITISH = [("25/03/2021", "04/03/2021"), ("04/03/2021", "05/04/2021"), ("14/04/2021", "30/04/2021")] * 2
AMERICAN = [("03/25/2021", "03/04/2021"), ("03/04/2021", "04/05/2021"), ("04/14/2021", "04/30/2021")] * 2


def test_a_short_year_under_a_thai_label_is_no_date_of_the_last_century(tmp_path):
    texts = ["14/07/67", "22/08/67", "17/09/67", "28/10/67"]
    collection = add(tmp_path, "a", texts, ("Kite Order", ["Depot", "Haulier", "Route", "กำหนดส่ง"]))
    assert [value for value, _ in entries(collection, "a", "กำหนดส่ง")] == texts


def test_later_documents_in_another_order_withdraw_the_learned_one(tmp_path):
    assert entries(add(tmp_path, "uk", BRITISH), "uk")[1] == ("2021-03-04", "ok")
    collection = add(tmp_path, "usa", AMERICAN[:2])
    assert entries(collection, "usa") == [("2021-03-25", "ok"), ("03/04/2021", "review")]
    assert entries(collection, "usa", "Due")[0] == entries(collection, "uk", "Due")[0] == ("2021-03-04", "ok")
    assert "differ in the order of day and month" in collection.summary.notes[0]
    assert docglean.harvest(tmp_path / "in", collection, workers=0).summary.extracted == 0


def test_later_documents_with_another_decimal_sign_withdraw_the_learned_one(tmp_path):
    add(tmp_path, "de", ["12,5", "1.200,75", "3,25", "7,5"])
    collection = add(tmp_path, "usa", ["1,250.50", "2,400"])
    assert entries(collection, "usa") == [(1250.5, "ok"), ("2,400", "review")]


def test_another_order_of_dates_casts_doubt_on_the_decimal_sign_too(tmp_path):
    add(tmp_path, "eu", [(*dates, f"{number},5") for number, dates in enumerate(BRITISH)])
    collection = add(tmp_path, "usa", [(*dates, "2,400") for dates in AMERICAN[:2]])
    assert entries(collection, "usa", "Weight") == [("2,400", "review")] * 2
    assert entries(collection, "eu", "Weight")[0] == (0.5, "ok")


def test_an_order_that_the_user_gave_stays_but_not_for_a_document_that_contradicts_it(tmp_path):
    (tmp_path / "collection/templates").mkdir(parents=True)
    text = "fields: {entry: {label: Entry, type: date, order: dmy}, due: {label: Due, type: date}}"
    (tmp_path / "collection/templates/bill.yaml").write_text(text, "utf-8")
    collection = add(tmp_path, "a", [BRITISH[1], AMERICAN[0]])
    assert entries(collection, "a", "Due") == [("2021-04-05", "ok"), ("03/04/2021", "review")]
    assert (tmp_path / "collection/templates/bill.yaml").read_text("utf-8") == text


def test_merging_groups_gives_neither_the_order_of_the_other(tmp_path):
    add(tmp_path, "uk", BRITISH)
    collection = add(tmp_path, "usa", AMERICAN, ("Gas Receipt", ["Station", "Pump", "Grade", "Entry", "Due", "Tax"]))
    collection.merge_groups(collection.record("uk-0").group, [collection.record("usa-0").group])
    assert entries(collection, "usa")[:2] == [("2021-03-25", "ok"), ("03/04/2021", "review")]
    assert entries(collection, "usa", "Due")[0] == ("2021-03-04", "ok")
