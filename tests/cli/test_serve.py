import re
import subprocess
import sys

import httpx
import pytest

from tests.builders.notes import run
from tests.builders.records import collection, record
from tests.builders.sites import set_up


def test_it_prints_an_address_on_loopback_that_answers(tmp_path):
    command = [sys.executable, "-m", "docglean", "serve", collection(tmp_path, [record(title="A")]), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            assert "1 document in 1 group" in httpx.get(address, timeout=60).text
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("options", "settings", "message"),
    [
        (["--token", "short"], {}, "a token needs at least 16"),
        (["--token", "long-enough-for-a-token", "--public"], {}, "leave out --token or --public"),
        (["--allow-host", "https://example.org"], {}, "is not a host name"),
        ([], {"admin_email": "library"}, '"library" cannot be the admin_email'),
        ([], {"repository_identifier": "localhost"}, "cannot be the repository_identifier"),
        ([], {"repository_url": "reports.example.org"}, "cannot be the repository_url"),
        ([], {"stylesheet": "lost.css"}, 'the stylesheet "lost.css" is no .css or .xsl file'),
    ],
)
def test_a_wrong_option_or_setting_stops_it_before_it_listens(tmp_path, options, settings, message):
    set_up(collection(tmp_path, []), **settings)
    assert message in run("serve", tmp_path, *options, status=2).stderr


def test_a_public_server_says_what_it_publishes(tmp_path):
    command = [sys.executable, "-m", "docglean", "serve", collection(tmp_path, [record(pay=9)]), "--port=0", "--public"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            lines = [server.stderr.readline() for _ in range(3)]
        finally:
            server.terminate()
    assert lines[1] == "Published: the catalogue fields of 0 reports.\n"
    assert lines[2].startswith("Not published: 1 other record. To add some, set publish in")


def test_a_folder_that_is_no_collection_is_refused(tmp_path):
    assert "is not a collection" in run("serve", tmp_path, status=2).stderr
