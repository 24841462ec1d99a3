"""The command on a disk that is read-only or full, and after a kill."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import docglean
from tests.builders.notes import notes, run
from tests.builders.versions import VERSIONS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's permissions, limits and /dev/full")

_READING = """
import io, sys, docglean
from tests.builders.sites import visitor
collection, word = docglean.Collection(sys.argv[1]), sys.argv[2]
assert len(collection.search(word).hits) == 1
[group] = [hit.record.group for hit in collection.search(word).hits]
assert list(collection.query("SELECT count(*) AS size FROM records"))[0]["size"] > 0
collection.export(output=sys.argv[3])
client, record = visitor(collection.folder), next(each for each in collection if each.group == group)
for page in ("", f"search?q={word}", f"groups/{group}?sort={next(iter(record.fields))}", f"records/{record.id}",
             "review", "oai?verb=ListRecords&metadataPrefix=oai_dc"):
    assert client.get("/" + page).status_code == 200, page
try:
    collection.accept(record.id)
except docglean.DocgleanError as error:
    print(error)
"""


def python(*words, before=(), **options):
    options = {"stdout": subprocess.PIPE} | options
    call = [*before, sys.executable, *map(str, words)]
    return subprocess.run(call, stderr=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2], **options)


@pytest.mark.parametrize("kind", ["present", "release", "older"])
def test_a_read_only_collection_is_searched_queried_exported_and_served(tmp_path, kind):
    bound = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []  # modes do not stop root
    if bound and not (shutil.which("setpriv") and python("-c", "", before=bound).returncode == 0):
        pytest.skip("root cannot be made to heed permissions here")
    folder, word = tmp_path / kind, "gorge" if kind == "older" else "702"
    if kind == "older":
        with zipfile.ZipFile(VERSIONS / "0.2.0.zip") as archive:
            archive.extractall(folder)
    elif kind == "release":
        docglean.Collection(notes(tmp_path)).cleanse(folder, workers=0)
    else:
        folder = notes(tmp_path)
    paths = [folder, *folder.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        result = python("-c", _READING, folder, word, tmp_path / "out.xlsx", before=bound)
    finally:
        for path in paths:
            path.chmod(0o755)
    assert result.returncode == 0, result.stderr
    assert "permission to write" in result.stdout
    assert [folder, *folder.rglob("*")] == paths


@pytest.mark.parametrize("words", [["export", "--format", "jsonl"], ["search", "crates"], ["export", "--help"]])
def test_a_full_standard_output_is_one_line_of_error(tmp_path, words):
    with Path("/dev/full").open("w") as full:
        result = python("-m", "docglean", words[0], notes(tmp_path), *words[1:], stdout=full)
    assert (result.returncode, "Traceback" in result.stderr) == (2, False), result.stderr
    assert result.stderr.splitlines()[-1].endswith("No space left on device")


@pytest.mark.parametrize("output", ["out.xlsx", "out.docx", "out.parquet", "out.zip", None])
def test_a_full_disk_is_one_line_of_error(tmp_path, output):
    import resource

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

    collection = docglean.Collection(notes(tmp_path))
    words = ["export", collection.folder, "--output", tmp_path / str(output)] + ["--format=xml"] * (output == "out.zip")
    words = words if output else ["harvest", tmp_path / "in", "--into", tmp_path / "new", "--workers=0"]
    records = iter(collection)
    next(records)  # an open database has its index already, so that the output is what fails
    result = python("-B", "-m", "docglean", *words, preexec_fn=fill_disk)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1), result.stderr
    assert not (tmp_path / str(output)).exists()


def test_the_next_run_removes_what_a_killed_one_was_writing(tmp_path):
    collection = notes(tmp_path)
    killed = "import docglean, os, sys; os.rename = lambda *_: os._exit(9)\n"
    python(
        "-c",
        killed + "docglean.Collection(sys.argv[1]).export('xml', sys.argv[2], each=True)",
        collection,
        tmp_path / "out",
    )
    assert len(list(tmp_path.glob(".docglean-*"))) == 1
    with docglean.disk.staged(tmp_path / "other") as alive:
        alive.touch()
        run("export", collection, "--output", tmp_path / "out.csv")
        assert list(tmp_path.glob(".docglean-*")) == [alive]
