import datetime
import json

import openpyxl
import pytest

from docglean.learn.types import column_type
from docglean.operations.evaluate.verdicts import verdict
from tests.builders.notes import TEMPLATE, gather, note, run
from tests.builders.records import value


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluate")
    for number in range(4):
        note(folder, number, f"Due: {number + 1} April 2021")
    return gather(folder, TEMPLATE + "  due: {label: Due, type: date, dc: date}\n")


def scores(collection, truth):
    result = json.loads(run("evaluate", collection, truth, "--format", "json").stdout)
    return {score["field"]: score for score in [*result["fields"], result["total"]]}


@pytest.mark.parametrize(
    ("truth", "text", "expected"),
    [
        ("Tides of the Sound", "TIDES OF THE\nSOUND.", "complete"),
        ("1.5", "15", "wrong"),
        ("-4", "4", "wrong"),
        ("Tides of the Inner Sound", "Tides of the lnner Sound", "partial"),
        ("Mr. Lee", "Mr. Lee, from the Harbour Board", "partial"),
        ("Rope\nin Salt Air and Fresh Water", "Rope", "partial"),
        ("Rope\nin Salt Air and Fresh Water", "Rope\nMay 2021", "wrong"),
        ("Lee", "Leeds", "wrong"),
        ("Lee", "", "missing"),
        ("", "Lee", "spurious"),
        ("", "", "blank"),
    ],
)
def test_verdicts(truth, text, expected):
    assert verdict(truth, value(text), ["May 2021"], column_type([])) == expected


def test_precision_and_recall_count_complete_and_partial_matches(collection, tmp_path):
    (truth := tmp_path / "truth.csv").write_bytes(
        "Checked in May\r\n\r\nFile;Driver\r\n0.rtf;Ann Lee (north)\r\n1.rtf;Bob Ray\r\n2.rtf;Zoë\r\n3.rtf;\r\n"
        "gone.rtf;Al\r\nlost.rtf;Jo\r\n".encode("cp1252")
    )
    score = scores(collection, truth)["Driver"]
    assert (score["possible"], score["produced"]) == (5, 4)
    assert score["complete"] == {"precision": 0.25, "recall": 0.2, "f1": 2 / 9}
    assert score["partial"] == {"precision": 0.5, "recall": 0.4, "f1": 4 / 9}
    result = run("evaluate", collection, truth, "--misses")
    assert 'wrong: 2.rtf: Driver: "Cy Dunn", not "Zoë"' in result.stdout
    assert "truth.csv:8: " in result.stderr


def test_a_workbooks_dates_and_json_lines_match_by_meaning(collection, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["path", "due"])
    workbook.active.append(["C:\\work\\in\\0.rtf", datetime.date(2021, 4, 1)])
    workbook.save(tmp_path / "truth.xlsx")
    (tmp_path / "truth.jsonl").write_text('{"file": "1.rtf", "dc": {"date": ["April 2, 2021"]}}\n', "utf-8")
    (tmp_path / "truth.csv").write_text("file,due\n2.rtf,44289\n", "utf-8")
    for name in ("truth.xlsx", "truth.jsonl", "truth.csv"):
        assert scores(collection, tmp_path / name)["all"]["complete"]["f1"] == 1


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
def test_an_export_is_a_truth_file(collection, tmp_path, format):
    run("export", collection, "--format", format, "--output", path := tmp_path / f"truth.{format}")
    total = scores(collection, path)["all"]
    assert total["possible"] >= 16
    assert total["complete"]["f1"] == 1


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "name,driver\n0.rtf,x\n", 'give a column "file"'),
        ("t.csv", "file,due\n0.rtf,01/04/2021\n", 't.csv:2: "01/04/2021" can be read in two ways'),
        ("t.csv", "file,driver\n0.rtf,x\n0.rtf,y\n", "t.csv:3: "),
        ("t.csv", 'file,driver\n0.rtf,"x\n1.rtf,y\n', "t.csv:2: a quote is never closed"),
        ("t.csv", "file,driver\n0.rtf,Lee, Ann\n1.rtf,y\n", "t.csv:2: the row has more cells"),
        ("t.csv", "file,driver\nother.rtf,x\n", "none of its files"),
        ("t.jsonl", '{"file": "0.rtf"}\n{file}\n', "t.jsonl:2: not valid JSON"),
    ],
)
def test_a_wrong_truth_file_is_refused(collection, tmp_path, name, text, message):
    (tmp_path / name).write_text(text, "utf-8")
    assert message in run("evaluate", collection, tmp_path / name, status=2).stderr
