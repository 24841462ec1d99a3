"""JSON Lines, CSV and Parquet, read back by json, pandas and pyarrow."""

import io
import json
from datetime import date

import pandas as pd
import pyarrow.parquet as pq
import pytest

from docglean.record import Evidence, Failure, Record, Rows
from tests.builders.records import process, published, record, value


def csv_rows(*records):
    return pd.read_csv(io.BytesIO(published("csv", *records)), dtype=str, keep_default_na=False).to_dict("records")


def test_jsonl_keeps_its_contract():
    day = value("2021-05-03", "date", label="Date", text="3 May 2021")
    day.evidence = Evidence("label", page=1, boxes=[(72, 90, 160, 102)])
    made = record(date=day, steps=Rows(["A"], [["x"]], ["text"]), dc={"date": ["2021-05-03"]})
    failed = Record(path="in/b.pdf", status="failed", error=Failure("encrypted", "needs a password"))
    first, second = map(json.loads, published("jsonl", made, failed).splitlines())
    assert first["fields"]["date"] == {
        "label": "Date",
        "text": "3 May 2021",
        "value": "2021-05-03",
        "confidence": 0.98,
        "evidence": {"rule": "label", "page": 1, "boxes": [[72, 90, 160, 102]]},
        "type": "date",
        "doubt": "",
        "corrected": False,
    }
    assert first["fields"]["steps"]["value"] == {"columns": ["A"], "rows": [["x"]]}
    assert (first["dc"], first["warnings"], first["error"]) == ({"date": ["2021-05-03"]}, [], None)
    assert (second["group"], second["error"]) == (None, {"kind": "encrypted", "message": "needs a password"})


def test_a_record_is_one_line_for_any_splitter():
    (line,) = published("jsonl", record(note="a\u2028b\x85c\nd")).decode().splitlines()
    assert json.loads(line)["fields"]["note"]["text"] == "a\u2028b\x85c\nd"


def test_csv_opens_in_excel_and_pandas():
    assert published("csv", process()).startswith(b"\xef\xbb\xbfpath,")
    (row,) = csv_rows(process())
    assert (row["owner"], row["approved"], row["inputs"]) == ("Müller, Ann; Roy, Bo", "2021-05-03", "Letters\nParcels")


def test_csv_spans_all_groups_and_keeps_a_field_named_status():
    other = record("b", "other", dc={"title": ["T"]}, size=2)
    other.fields["status"] = value("Draft")
    assert csv_rows(record("a", name="x"), other) == [
        {"path": "a", "group": "process", "status": "ok", "size": "", "field_status": "", "name": "x", "dc_title": ""},
        {
            "path": "b",
            "group": "other",
            "status": "ok",
            "size": "2",
            "field_status": "Draft",
            "name": "",
            "dc_title": "T",
        },
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_csv_holds_no_formula(text):
    (row,) = csv_rows(record(text, note=text))
    assert row["note"] == row["path"] == "'" + text


def test_csv_leaves_negative_numbers_alone():
    (row,) = csv_rows(record(a=-5, b="-1,200.50", c="-"))
    assert (row["a"], row["b"], row["c"]) == ("-5", "-1,200.50", "-")


def test_a_field_that_the_first_record_lacks_keeps_its_place():
    assert list(csv_rows(record(a="1", c="3"), record(a="1", b="2", c="3"))[0])[3:] == ["a", "b", "c"]


def test_parquet_has_real_types():
    row, bare = pq.read_table(io.BytesIO(published("parquet", process(), record("b")))).to_pylist()
    assert (row["approved"], row["budget"], row["code"], row["urgent"]) == (date(2021, 5, 3), 1200.5, "007", True)
    assert row["inputs"] == ["Letters", "Parcels"]
    assert row["steps"][1] == {"column_1": 2, "Action": "File it", "Due": None}
    assert bare["steps"] is None


def test_parquet_casts_nothing_away():
    records = [
        record(day=value("2021-05-03", "date"), size=3, count=1, items=["a"]),
        record(day=value("2019-07", "date"), size="many", count=2.5, items="b"),
    ]
    table = pq.read_table(io.BytesIO(published("parquet", *records))).select(["day", "size", "count", "items"])
    assert list(table.to_pydict().values()) == [["2021-05-03", "2019-07"], ["3", "many"], [1.0, 2.5], [["a"], ["b"]]]
