import os
import subprocess
import sys

from tests.builders.folders import VISIT, fill


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, check=False, **options)


def test_help_loads_no_part_of_the_engine():
    imported = python("-X", "importtime", "-m", "docglean", "--help", encoding="utf-8").stderr
    names = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert {name for name in names if name.startswith("docglean.")} == {"docglean.cli", "docglean.errors"}


def test_output_is_utf8_whatever_the_locale(tmp_path):
    fill(tmp_path / "in", ("Besuch in Łódź", VISIT[1]), range(3))
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = python("-m", "docglean", "harvest", "in", "--into", "c", "--workers", "0", cwd=tmp_path, env=environment)
    assert "besuch-in-łódź" in done.stderr.decode()


def test_redact_is_another_name_for_cleanse():
    redact, cleanse = (python("-m", "docglean", name, "--help", encoding="utf-8") for name in ("redact", "cleanse"))
    assert (redact.returncode, redact.stdout.replace(" redact ", " cleanse ")) == (0, cleanse.stdout)
