"""Against moto's server, on loopback and with dummy keys."""

import logging

import pytest

from docglean.errors import DocgleanError
from docglean.operations.harvest import harvest
from docglean.store import Store
from tests.builders.folders import REQUEST, VISIT, answer, archive, form, records, sizes

s3fs = pytest.importorskip("s3fs")
moto_server = pytest.importorskip("moto.server")


@pytest.fixture
def bucket(monkeypatch, tmp_path):
    from moto.core import DEFAULT_ACCOUNT_ID
    from moto.s3.models import s3_backends

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = moto_server.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(tmp_path / "none"),
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "none"),
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }.items():
        monkeypatch.setenv(name, value)
    s3fs.S3FileSystem.clear_instance_cache()
    # Filled directly, since a thousand uploads would take most of the test's time.
    backend = s3_backends[DEFAULT_ACCOUNT_ID]["aws"]
    backend.create_bucket("papers", "us-east-1")
    yield backend
    server.stop()
    backend.reset()
    s3fs.S3FileSystem.clear_instance_cache()


def test_a_bucket_of_more_than_a_thousand_objects_is_harvested_and_kept_up_to_date(bucket, tmp_path):
    for number in range(1001):  # a listing comes in pages of a thousand, and the documents are on the second
        bucket.put_object("papers", f"in/log-{number}.txt", b"x")
    for number in range(5):
        bucket.put_object("papers", f"in/repairs/{number} [draft].docx", form(REQUEST, number))
    bucket.put_object("papers", "in/visits.zip", archive({f"{n}.docx": form(VISIT, n) for n in range(3)}))
    bucket.put_object("papers", "inside-no-source.docx", form(REQUEST, 9))
    into = tmp_path / "c"
    summary = harvest("s3://papers/in", into, workers=1)
    assert (sizes(into), summary.passed_over) == ({"repair-request": 5, "visit-note": 3}, {".txt": 1001})
    assert records(into)["in/visits.zip/2.docx"].fields["host"].text == answer("Host", 2)

    bucket.put_object("papers", "in/repairs/1 [draft].docx", form(REQUEST, 11))
    bucket.delete_object("papers", "in/repairs/2 [draft].docx")
    summary = harvest("s3://papers/in/repairs/*.docx", into, workers=0)
    assert (summary.changed, summary.deleted, summary.unchanged) == (1, 1, 3)
    with Store.open(into) as store:
        assert store.source_bytes(store.find("1 [draft].docx").id) == form(REQUEST, 11)

    bucket.reset()
    with pytest.raises(DocgleanError, match="s3://papers/in: there is no such folder"):
        harvest("s3://papers/in", into, workers=0)
    assert len(records(into)) == 7
