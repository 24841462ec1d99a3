from pathlib import Path

import pytest

import docglean

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    return docglean.harvest(EXAMPLES, tmp_path_factory.mktemp("collection"), workers=0)


def test_the_word_families_become_two_groups_with_typed_values(collection):
    request, minutes = collection.record("request-2.docx"), collection.record("meeting-1.docx")
    sizes = {group.name: group.size for group in collection.groups()}
    assert (sizes[request.group], sizes[minutes.group], collection.summary.failed) == (8, 6, 0)
    values = {name: value.value for name, value in request.fields.items()}
    assert (values["request_number"], values["date"], values["estimated_cost"]) == ("0020", "2024-02-01", 860.5)
    assert values["reason"] == "Wheels drift when a door opens."
    assert values["steps"] == ["Buy nets", "Anchor the shelves", "Train staff"]
    assert minutes.fields["actions"].value.columns == ["Action", "Owner", "Due"]


def test_a_report_gets_its_catalogue_record(collection):
    dc = collection.record("report-1.pdf").dc
    assert dc["title"] == ["Load Tests on a Bridge Made of Rainbows"]
    assert (dc["creator"], dc["date"]) == (["Fictive, Ada", "Madeup, Bruno"], ["2021-03"])


def test_the_script_makes_the_documents_that_are_there(tmp_path):
    from examples.make import main

    main(tmp_path)
    made = {path.relative_to(tmp_path): docglean.read(path).text() for path in tmp_path.glob("*/*")}
    kept = [path for path in EXAMPLES.glob("*/*") if path.suffix in (".docx", ".pdf")]
    assert made == {path.relative_to(EXAMPLES): docglean.read(path).text() for path in kept}
