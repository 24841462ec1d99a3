"""Corrections, acceptances and rejections stay with their document, whatever happens to its file."""

import random
import shutil
from dataclasses import dataclass, field

import pytest

import docglean
from tests.builders.folders import REQUEST, answer, archive, fill, form
from tests.builders.notes import run

TEMPLATE = """\
match: {caption: Repair Request}
fields: {ticket: Ticket, building: Building, fault: Fault, by: Reported by, remedy: Remedy, parts: Parts used,
  cost: {label: Cost, required: true}}
"""
"""No document has a cost, so a record is `ok` only if it has been accepted."""


@pytest.fixture
def folder(tmp_path):
    return fill(tmp_path / "in", REQUEST, range(5))


@pytest.fixture
def collection(folder):
    made = docglean.harvest(folder, folder.parent / "collection", workers=0)
    made.correct("repair-1.docx", "fault", "leak", teach=False)
    return made


def harvest(collection):
    return docglean.harvest(collection.folder.parent / "in", collection, workers=0).summary


def faults(collection):
    """By the number in each document's ticket."""
    return {int(r.fields["ticket"].text.split()[-1]): r.fields["fault"].text for r in collection}


def corrected(collection):
    return [record.path for record in collection if record.fields["fault"].corrected]


@pytest.mark.parametrize("padding", [b"", b"saved anew"])
def test_verdicts_follow_files_that_are_fetched_again_under_other_numbers(folder, collection, padding):
    run("correct", collection.folder, "--reject", "repair-0.docx")
    for number, document in enumerate([9, 0, 1, 2, 3, 4]):
        (folder / "part").write_bytes(form(REQUEST, document) + padding)
        (folder / "part").replace(folder / f"repair-{number}.docx")
    harvest(collection)
    assert faults(collection) == {n: answer("Fault", n) for n in (9, 2, 3, 4)} | {1: "leak"}


def test_another_document_under_an_old_name_inherits_nothing(folder, collection):
    run("correct", collection.folder, "--reject", "repair-0.docx")
    for number in (0, 1):
        (folder / f"repair-{number}.docx").write_bytes(form(REQUEST, 10 + number))
    assert harvest(collection).notes == ["in/repair-1.docx is now another document, so it has no corrections"]
    assert faults(collection) == {n: answer("Fault", n) for n in (10, 11, 2, 3, 4)}
    assert {record.status for record in collection} == {"ok"}
    (folder / "found.docx").write_bytes(form(REQUEST, 1))
    harvest(collection)
    assert corrected(collection) == ["in/found.docx"]


def test_values_that_the_whole_group_shares_make_no_revision(tmp_path):
    def write(name, number):
        usual = {"Building": "Mill", "Reported by": "Porter", "Remedy": "None", "Parts used": "None"}
        (tmp_path / "in" / name).write_bytes(form(REQUEST, number, **usual))

    (tmp_path / "in").mkdir()
    for number in range(5):
        write(f"{number}.docx", number)
    (tmp_path / "repair.yaml").write_text(TEMPLATE, "utf-8")
    collection = docglean.harvest(tmp_path / "in", tmp_path / "c", templates=tmp_path / "repair.yaml", workers=0)
    collection.correct("1.docx", "building", "Annex", teach=False)
    write("1.docx", 11)
    harvest(collection)
    building = collection.record("1.docx").fields["building"]
    assert (building.text, building.doubt) == ("Mill", 'the file has changed since this was corrected to "Annex"')


def test_a_revision_of_the_corrected_value_goes_to_review_until_it_is_checked(folder, collection):
    record_id = collection.record("repair-1.docx").id
    (folder / "repair-1.docx").write_bytes(form(REQUEST, 1, Fault="cracked pane"))
    harvest(collection)
    collection.rename_field("repair-request", "fault", "defect")
    record = collection.record("repair-1.docx")
    assert (record.id, record.status, record.fields["defect"].text) == (record_id, "review", "cracked pane")
    collection.correct("repair-1.docx", "defect", "cracked door", teach=False)
    assert collection.record("repair-1.docx").status == "ok"
    collection.undo()
    assert collection.record("repair-1.docx").status == "review"


def test_undoing_a_second_acceptance_reopens_a_revised_record(folder, collection):
    collection.accept("repair-1.docx")
    (folder / "repair-1.docx").write_bytes(form(REQUEST, 1, Fault="cracked pane"))
    harvest(collection)
    collection.accept("repair-1.docx")
    assert collection.record("repair-1.docx").status == "ok"
    collection.undo()
    assert collection.record("repair-1.docx").status == "review"


def test_a_revision_that_makes_the_correction_itself_needs_no_review(folder, collection):
    (folder / "repair-1.docx").write_bytes(form(REQUEST, 1, Fault="leak"))
    harvest(collection)
    assert (collection.record("repair-1.docx").status, faults(collection)[1]) == ("ok", "leak")


def test_an_added_field_goes_to_review_when_its_text_leaves_the_document(folder, collection):
    collection.correct("repair-2.docx", "word", answer("Remedy", 2), teach=False)
    (folder / "repair-2.docx").write_bytes(form(REQUEST, 2, Remedy="none"))
    harvest(collection)
    record = collection.record("repair-2.docx")
    assert (record.status, record.fields["word"].text) == ("review", "")


def test_a_correction_outlasts_a_damaged_version(folder, collection):
    record_id = collection.record("repair-1.docx").id
    (folder / "repair-1.docx").write_bytes(b"PK")
    assert harvest(collection).failed == 1
    (folder / "repair-1.docx").write_bytes(form(REQUEST, 1, Building="the annex"))
    assert harvest(collection).failed == 0
    assert (collection.record("repair-1.docx").id, faults(collection)[1], len(collection)) == (record_id, "leak", 5)


def test_a_correction_follows_a_move_that_takes_two_harvests(folder, collection):
    shutil.copy(folder / "repair-1.docx", folder / "copy.docx")
    harvest(collection)
    (folder / "repair-1.docx").unlink()
    harvest(collection)
    assert corrected(collection) == ["in/copy.docx"]


def test_a_field_that_is_renamed_while_a_file_is_away_keeps_its_correction(folder, collection):
    (folder / "repair-1.docx").unlink()
    harvest(collection)
    collection.rename_field("repair-request", "fault", "defect")
    fill(folder, REQUEST, range(5))
    harvest(collection)
    fields = collection.record("repair-1.docx").fields
    assert (fields["defect"].text, "fault" in fields) == ("leak", False)


def test_a_collection_copied_with_its_sources_keeps_its_records(tmp_path):
    fill(tmp_path / "a/in", REQUEST, range(5))
    (tmp_path / "a/more.zip").write_bytes(archive({"7.docx": form(REQUEST, 7)}))
    first = docglean.harvest([tmp_path / "a/in", tmp_path / "a/more.zip"], tmp_path / "a/collection", workers=0)
    first.correct("repair-1.docx", "fault", "leak", teach=False)
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    (tmp_path / "b/in/repair-4.docx").unlink()
    for source in ("in", "more.zip"):
        copy = docglean.harvest(tmp_path / "b" / source, tmp_path / "b/collection", workers=0)
    assert [(r.id, r.path) for r in copy] == [(r.id, r.path) for r in first if r.path != "in/repair-4.docx"]
    assert faults(copy)[1] == "leak"


def test_a_moved_collection_takes_no_other_folder_for_its_own(folder, collection, tmp_path):
    (tmp_path / "b/in").mkdir(parents=True)
    for number in range(5):
        (tmp_path / f"b/in/repair-{number}.docx").write_bytes(form(REQUEST, 10 + number))
    shutil.move(collection.folder, tmp_path / "b/collection")
    assert len(docglean.harvest(tmp_path / "b/in", tmp_path / "b/collection", workers=0)) == 10


@dataclass
class Paper:
    """A document as its owner thinks of it."""

    number: int
    changes: dict[str, str] = field(default_factory=dict)
    harvested: dict[str, str] | None = None
    """Its changes at the last harvest that saw it."""
    name: str = ""
    """Its file's name then; empty if the last harvest missed it."""
    correction: tuple[str, str] | None = None
    """The text, and the fault that the document gave when it was typed."""
    accepted: set[tuple[str, str]] = field(default_factory=set)
    """The faults and buildings with which it counts as accepted."""

    def printed(self, label):
        return self.harvested.get(label, answer(label, self.number))

    def shown(self):
        holds = self.correction and self.correction[1] == self.printed("Fault")
        return self.correction[0] if holds else self.printed("Fault"), self.printed("Building")


class Office:
    """A folder and its collection, beside a model of which verdict belongs to which document."""

    def __init__(self, folder, seed):
        self.chance, self.folder = random.Random(seed), folder / "in"
        self.papers, self.files, self.steps = [], {}, []
        self.folder.mkdir()
        for _ in range(4):
            self.add()
        (folder / "repair.yaml").write_text(TEMPLATE, "utf-8")
        self.collection = docglean.harvest(self.folder, folder / "c", templates=folder / "repair.yaml", workers=0)
        self.harvest()

    def put(self, paper):
        """Under any name, which may overwrite another document."""
        name = f"{self.chance.randrange(7)}.docx"
        self.write(name, paper)

    def write(self, name, paper):
        if self.chance.random() < 0.5:  # a new file, as after a download
            (self.folder / name).unlink(missing_ok=True)
        (self.folder / name).write_bytes(form(REQUEST, paper.number, **paper.changes))
        self.files[name] = paper

    def add(self):
        self.papers.append(Paper(len(self.papers)))
        self.put(self.papers[-1])

    def delete(self):
        name = self.chance.choice(sorted(self.files))
        (self.folder / name).unlink()
        paper = self.files.pop(name)
        if not self.files:
            self.add()
        return paper

    def rename(self):
        self.put(self.delete())

    def bring_back(self):
        if away := [paper for paper in self.papers if paper not in self.files.values()]:
            paper = self.chance.choice(away)
            paper.changes = dict(paper.harvested or {})
            self.put(paper)

    def revise(self):
        name, paper = self.chance.choice(sorted(self.files.items()))
        if paper.name == name and paper.changes == paper.harvested:
            paper.changes[self.chance.choice(["Fault", "Building"])] = f"version {self.chance.random()}"
            self.write(name, paper)
            self.harvest()

    def judged(self):
        return self.chance.choice([paper for paper in self.papers if paper.name])

    def correct(self):
        paper, text = self.judged(), f"mended {self.chance.random()}"
        self.collection.correct(f"in/{paper.name}", "fault", text, teach=False)
        self.steps.append((paper, "correction", paper.correction, paper.harvested))
        before, paper.correction = paper.shown(), (text, paper.printed("Fault"))
        if before in paper.accepted:
            paper.accepted.add(paper.shown())

    def accept(self):
        paper = self.judged()
        self.collection.accept(f"in/{paper.name}")
        self.steps.append((paper, "accepted", paper.accepted, None))
        paper.accepted = {paper.shown()}

    def undo(self):
        if self.steps:
            self.collection.undo()
            paper, verdict, before, version = self.steps.pop()
            if verdict == "correction" and before and version != paper.harvested:
                before = before[0], None  # it was made for an earlier version, so it only asks for a review
            setattr(paper, verdict, before)

    def harvest(self):
        harvest(self.collection)
        for paper in self.papers:
            paper.name = ""
        for name, paper in self.files.items():
            paper.name, paper.harvested = name, dict(paper.changes)

    def check(self):
        found = {r.path: (r.fields["fault"].text, r.fields["building"].text, r.status) for r in self.collection}
        assert found == {
            f"in/{paper.name}": (*paper.shown(), "ok" if paper.shown() in paper.accepted else "review")
            for paper in self.papers
            if paper.name
        }


@pytest.mark.parametrize("seed", range(8))
def test_any_sequence_of_changes_leaves_each_verdict_with_its_document(tmp_path, seed):
    office = Office(tmp_path, seed)
    often = [office.rename, office.correct, office.harvest]
    moves = [*often, *often, office.add, office.delete, office.bring_back, office.revise, office.accept, office.undo]
    for _ in range(60):
        office.chance.choice(moves)()
        office.check()
