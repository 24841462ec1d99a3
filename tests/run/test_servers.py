"""Sources on FTP and web servers that the tests start."""

import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import pytest

from docglean.errors import DocgleanError
from docglean.operations.harvest import harvest
from docglean.store import Store
from tests.builders.folders import REQUEST, answer, archive, form, records

NAMES = ["a[1].docx", "b#2.docx", *([] if sys.platform == "win32" else ["why?.docx", "c::d.docx"])]


@pytest.fixture
def served(tmp_path):
    folder = tmp_path / "served" / "in [old]"
    folder.mkdir(parents=True)
    for number, name in enumerate(NAMES):
        (folder / name).write_bytes(form(REQUEST, number))
    (folder / "more.zip").write_bytes(archive({"z.docx": form(REQUEST, 9)}))
    return folder.parent


@pytest.fixture
def ftp(served, monkeypatch):
    pytest.importorskip("pyftpdlib")
    from pyftpdlib import authorizers, handlers, servers

    users = authorizers.DummyAuthorizer()
    users.add_user("ann", "sesame", str(served))
    server = servers.FTPServer(("127.0.0.1", 0), type("Handler", (handlers.FTPHandler,), {"authorizer": users}))
    stop = threading.Event()

    def serve():
        while not stop.is_set():
            server.serve_forever(timeout=0.01, blocking=False)
        server.close_all()

    thread = threading.Thread(target=serve)
    thread.start()
    monkeypatch.setitem(fsspec.config.conf, "ftp", {"password": "sesame"})  # as FSSPEC_FTP_PASSWORD does on import
    yield f"ftp://ann@127.0.0.1:{server.address[1]}"
    stop.set()
    thread.join()


@pytest.fixture
def web(served):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=partial(server.serve_forever, 0.01)).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def faults(collection):
    return {path.split("/", 1)[1]: record.fields["fault"].text for path, record in records(collection).items()}


def test_a_folder_on_an_ftp_server(ftp, tmp_path):
    into = tmp_path / "c"
    harvest(f"{ftp}/in [old]", into, workers=0)
    expected = {name: answer("Fault", number) for number, name in enumerate(NAMES)}
    assert faults(into) == expected | {"more.zip/z.docx": answer("Fault", 9)}
    assert harvest(f"{ftp}/in [old]/", into, workers=0).unchanged == len(NAMES) + 1
    fsspec.core.url_to_fs(f"{ftp}/")[0].ftp.close()  # as the server does after some minutes
    with Store.open(into) as store:
        assert store.source_bytes(store.find("b#2.docx").id) == form(REQUEST, 1)


@pytest.mark.parametrize(("given", "expected"), [*((name, name) for name in NAMES), ("b*.docx", "b#2.docx")])
def test_a_name_on_a_server_is_a_pattern_only_if_no_file_has_it(ftp, tmp_path, given, expected):
    harvest(f"{ftp}/in [old]/{given}", tmp_path / "c", workers=0)
    assert faults(tmp_path / "c") == {expected: answer("Fault", NAMES.index(expected))}


def test_a_password_in_a_url_is_refused_and_not_shown(tmp_path):
    with pytest.raises(DocgleanError, match="FSSPEC_FTP_PASSWORD") as caught:
        harvest("ftp://ann:sesame@127.0.0.1:1/in", tmp_path / "c", workers=0)
    assert "sesame" not in str(caught.value)


@pytest.mark.parametrize(("path", "number"), [("b%232.docx", 1), ("b%232.docx?version=2", 1), ("more.zip", 9)])
def test_a_file_on_a_web_server(web, tmp_path, path, number):
    harvest(f"{web}/in%20%5Bold%5D/{path}", tmp_path / "c", workers=0)
    assert list(faults(tmp_path / "c").values()) == [answer("Fault", number)]


def test_a_missing_package_is_named(web, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "aiohttp", None)
    monkeypatch.delitem(sys.modules, "fsspec.implementations.http", raising=False)
    monkeypatch.setattr(sys.modules["fsspec.registry"], "registry", {})
    with pytest.raises(DocgleanError, match="pip install aiohttp"):
        harvest(f"{web}/a.docx", tmp_path / "c", workers=0)
