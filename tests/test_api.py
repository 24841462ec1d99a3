import re
import shutil
from pathlib import Path

import pytest

import docglean
from tests.builders.folders import REQUEST, VISIT, fill, form

PROJECT = Path(__file__).parents[1]
MANUAL = (PROJECT / "docs/api.md").read_text(encoding="utf-8")


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.S)), {})
    printed = capsys.readouterr().out
    assert "\nexamples/minutes/meeting-1.docx\n" in printed
    assert "no-such-file.pdf: cannot be opened" in printed
    assert (tmp_path / "out.xlsx").is_file()


@pytest.mark.parametrize("name", [*docglean.__all__, *(n for n in vars(docglean.Collection) if n[0] != "_")])
def test_every_public_name_is_in_the_manual(name):
    assert hasattr(docglean, name) or hasattr(docglean.Collection, name)
    assert name in MANUAL


def test_records_are_chosen_by_group_and_a_wrong_name_is_an_error(tmp_path):
    fill(fill(tmp_path / "in", REQUEST, range(3)), VISIT, range(4))
    collection = docglean.harvest(tmp_path / "in", tmp_path / "c", workers=0)
    assert (len(collection), len(list(collection.records(groups="visit-note")))) == (7, 4)
    with pytest.raises(docglean.DocgleanError, match="visit-note"):
        next(collection.records(groups="visit"))


def test_read_takes_bytes():
    assert docglean.read(form(VISIT, 1)).text().startswith("Visit Note\nVisitor\t")
