"""A value that reads two ways stays as printed, or goes to review."""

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


def test_a_later_year_without_its_century_goes_to_review(tmp_path):
    add(tmp_path, "a", ["14/03/68", "25/07/52", "30/11/71", "17/01/99"])
    assert entries(add(tmp_path, "later", [FAR]), "later") == [(FAR, "review")]
