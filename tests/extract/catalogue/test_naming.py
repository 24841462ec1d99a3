import pytest

from docglean.operations.corrections import correct
from docglean.operations.regroup import drop_field
from docglean.store import Store
from tests.builders.series import series


@pytest.fixture
def store(tmp_path):
    with Store.open(series(tmp_path)) as opened:
        yield opened


def test_the_catalogues_fields_come_first_and_keep_their_names(store):
    record = store.find("0.pdf")
    names = ["title", "authors", "date", "type", "client", "body_date", "body_type", "status"]
    assert list(record.fields) == names
    assert [column.name for column in store.groups()[0].columns][:4] == names[:4]
    assert (record.fields["date"].value, record.fields["body_date"].value) == ("2021-05", "2020-03-03")


def test_corrections_of_date_and_type_reach_the_catalogue_and_leave_the_body_alone(store):
    correct(store, "0.pdf", "Date", "14 June 2021")
    correct(store, "1.pdf", "date", "15 June 2021")
    correct(store, "0.pdf", "type", "Technical Report")
    record = store.find("0.pdf")
    assert (record.dc["date"], record.dc["type"]) == (["2021-06-14"], ["Technical Report"])
    assert (record.fields["body_date"].value, record.fields["body_type"].value) == ("2020-03-03", "Nylon")
    other = store.find("2.pdf")
    assert (other.dc["date"], other.fields["body_date"].value) == (["2021-06-16"], "2020-03-05")


def test_a_body_field_can_be_dropped_by_its_name_in_the_records(store):
    drop_field(store, "note", "body_date")
    record = store.find("0.pdf")
    assert ("body_date" in record.fields, record.fields["date"].value) == (False, "2021-05")
