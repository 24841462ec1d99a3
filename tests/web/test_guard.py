"""Who is answered, and what a public server keeps to itself."""

import httpx
import pytest
from msgspec.structs import replace

from docglean.errors import DocgleanError
from docglean.operations.site_settings import describe_published
from docglean.store import Store
from docglean.web.server import Server
from tests.builders import notes
from tests.builders.records import collection, record, value
from tests.builders.series import series
from tests.builders.sites import id_of, serving, set_up, texts, visitor

TOKEN = "a-token-for-these-tests"
ELSEWHERE = "192.0.2.7"  # reserved for documentation, and only ever named in a request's scope or headers


@pytest.fixture
def folder(tmp_path):
    doubted = record("secret-folder/b.docx", "drafts", status="review", title=value("Heron plans", doubt="odd"))
    collection(tmp_path, [(record("secret-folder/a.docx", title="Heron census"), "Heron census; otter"), doubted])
    set_up(tmp_path, publish="{process: all, drafts: all}")
    return tmp_path


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:8000"}, 200),
        ({"host": "[::1]:8000"}, 200),
        ({"origin": "http://127.0.0.1:8000"}, 200),
        ({"host": "other.example"}, 403),
        ({"host": "127.0.0.1.other.example"}, 403),
        ({"host": "other.example@127.0.0.1"}, 403),
        ({"host": "127.0.0.1/x"}, 403),
        ({"host": "127.0.0.1:port"}, 403),
        ({"host": ELSEWHERE}, 403),
        ({"host": ""}, 403),
        ({"origin": "https://other.example"}, 403),
        ({"origin": "http://127.0.0.1:8001"}, 403),
        ({"origin": "null"}, 403),
        ({"x-forwarded-for": ELSEWHERE}, 401),
    ],
)
def test_foreign_hosts_and_origins_are_refused(folder, headers, status):
    response = visitor(folder).get("/", headers=headers)
    assert response.status_code == status
    assert response.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")


def test_an_edit_cannot_come_from_another_site(folder):
    client, body = visitor(folder), "{}"
    assert client.get("/api/undo").status_code == 405
    for kind in ("text/plain", "application/x-www-form-urlencoded", "multipart/form-data"):
        assert client.post("/api/undo", content=body, headers={"content-type": kind}).status_code == 415
    for headers in ({"origin": "https://other.example"}, {"sec-fetch-site": "same-site"}):
        assert client.post("/api/undo", json={}, headers=headers).status_code == 403
    assert client.post("/api/undo", json={}).json()["error"].endswith("there is nothing to undo")


def test_another_machine_needs_the_token(folder):
    assert visitor(folder, address=ELSEWHERE).get("/?token=").status_code == 401
    assert visitor(folder, token=TOKEN).get("/").status_code == 200
    assert visitor(folder, token=TOKEN, token_for_all=True).get("/").status_code == 401
    client = visitor(folder, address=ELSEWHERE, token=TOKEN)
    assert [client.get(path).status_code for path in ("/", "/oai", "/?token=é", "/static/../search")] == [401] * 4
    assert client.post("/api/undo", json={}).status_code == 401
    for scheme in ("Bearer", "bearer", "BEARER"):
        assert client.get("/search", headers={"authorization": f"{scheme} {TOKEN}"}).status_code == 200

    traded = client.get(f"/search?q=heron&token={TOKEN}", follow_redirects=False)
    assert (traded.headers["location"], "HttpOnly" in traded.headers["set-cookie"]) == ("/search?q=heron", True)
    assert client.post("/api/undo", json={}).status_code == 409
    away = client.get(f"http://127.0.0.1:8000//other.example?token={TOKEN}", follow_redirects=False)
    assert away.headers["location"] == "/other.example"


def test_a_server_listens_on_loopback_and_asks_a_proxy_for_the_token(folder):
    with serving(folder, hosts=["Review.example.org"]) as server:
        assert server.url == f"http://127.0.0.1:{server.port}"
        proxied = {"host": "review.example.org"}
        assert httpx.get(server.url).status_code == 200
        assert httpx.get(server.url, headers=proxied).status_code == 401
        assert httpx.get(server.entrance, headers=proxied).status_code == 303
        with pytest.raises(DocgleanError, match=f"port {server.port} is in use"):
            Server(folder, port=server.port)


def test_a_public_server_shows_only_ok_records_and_no_paths(folder):
    client, shown, hidden = visitor(folder, address=ELSEWHERE, public=True), *(id_of(folder, f"{n}.docx") for n in "ab")
    for path in ("/", "/search?q=heron", "/search?q=heron&status=review", f"/records/{shown}"):
        page = client.get(path)
        assert texts(page, "//li[@class='hit']/h2 | //article//h1") == ["Heron census"]
        assert not [word for word in ("secret", "drafts", "plans", folder.name) if word in page.text.lower()]
    for format in ("bibtex", "ris", "marcxml"):
        citation = client.get(f"/records/{shown}/cite/{format}").text
        assert ("Heron census" in citation, "secret" in citation) == (True, False)
    for path in ("/search?q=otter", "/search?q=secret"):
        assert texts(client.get(path), "//p[@role='status']/text()")[0] == "0 records for"
    private = ["/review", f"/review/{shown}", f"/review/{shown}/images/1", "/groups/process", "/templates/process"]
    private += ["/download", "/search?group=drafts", f"/records/{hidden}", f"/records/{hidden}/cite/ris"]
    assert {client.get(path).status_code for path in private} == {404}
    assert client.post("/api/undo", json={}).status_code == 404
    assert client.get("/", headers={"host": "other.example"}).status_code == 403


def test_originals_are_public_only_by_a_setting(tmp_path):
    set_up(folder := notes.notes(tmp_path, 1), publish="{note: all}")
    client, page = visitor(folder, public=True), f"/records/{id_of(folder, '0.rtf')}"
    assert (client.get(f"{page}/original").status_code, "/original" in client.get(page).text) == (404, False)
    set_up(folder, publish_originals="yes", publish="{note: goods}")
    assert client.get(f"{page}/original").status_code == 404
    set_up(folder, publish_originals="yes", publish="{note: all}")
    assert client.get(f"{page}/original").content == (tmp_path / "in/0.rtf").read_bytes()
    assert texts(client.get("/search?q=700"), "//mark") == ["700"]
    assert "in/" not in "".join(texts(client.get("/search?q=rtf"), "//main"))
    assert texts(client.get("/search?q=in"), "//li[@class='hit']") == []
    (tmp_path / "in/0.rtf").unlink()
    assert texts(client.get(page), "//p[contains(@class, 'notice')]") == ["The original is not available."]
    set_up(folder, unknown="setting")
    for path in (page, "/oai"):
        assert (client.get(path).status_code, str(tmp_path) in client.get(path).text) == (503, False)


def test_a_form_is_public_only_as_far_as_its_owner_names_it(tmp_path):
    form = record(
        "permit.docx",
        "permit",
        site="Sea of Whey",
        pay=value("Nine herons", label="Pay"),
        dc={"description": ["Nine herons"]},
    )
    form.dc_fields = {"pay": "description"}
    form.fields["aside"] = replace(value("gout"), hidden=True)
    report = record("r.pdf", None, title="Tides", authors="Lee", date="2021", dc={"title": ["Tides"]})
    report.dc_fields = {"title": "title", "authors": "creator", "date": "date"}
    doubted = record("b.docx", "permit", status="review", site=value("Moor", label="SITE of the dispute"), otters="2")
    folder = collection(tmp_path, [form, report, doubted, record("letter.docx", None, diagnosis="gout")])
    client, page = visitor(folder, public=True), f"/records/{id_of(folder, 'permit.docx')}"

    def leaks():
        paths = ["/", "/search?q=whey", "/search?q=nine", "/search?q=nine&field=pay", "/search?group=none", page]
        paths += [
            f"{page}?hidden=show",
            f"{page}/cite/ris",
            "/oai?verb=ListRecords&metadataPrefix=oai_dc",
            "/oai?verb=ListSets",
        ]
        shown = "".join(client.get(path).text for path in paths).lower()
        assert "tides" in shown
        return [
            word for word in ("permit", "sea of", "herons", "dispute", "otters", "diagnosis", "gout") if word in shown
        ]

    def told():
        with Store.open(folder) as store:
            return [line.partition(" To add")[0] for line in describe_published(store)]

    assert (leaks(), client.get(page).status_code) == ([], 404)
    assert told()[:2] == ["Published: the catalogue fields of 1 report.", "Not published: 2 other records."]
    set_up(folder, publish="{permit: Site}")
    assert leaks() == ["permit", "sea of"]
    assert told()[1] == 'Published: the file names and Site of 1 record of "permit".'
    set_up(folder, publish="{permit: all}")
    assert leaks() == ["permit", "sea of", "herons"]
    for publish, meant in (("{permits: all}", "permit"), ("{permit: sites}", "site")):
        set_up(folder, publish=publish)
        with pytest.raises(DocgleanError, match=f'did you mean "{meant}"'):
            told()


@pytest.mark.parametrize("domain", ["", "fields: {name: [title]}"])
def test_a_reports_body_is_public_only_with_its_original(tmp_path, domain):
    folder = series(tmp_path)
    if domain:
        (folder / "domain.yaml").write_text(domain, encoding="utf-8")
        notes.gather(tmp_path)
    with Store.open(folder) as store:
        store.corrections.accept(number := store.find("0.pdf").id)
    client = visitor(folder, public=True)

    def shown():
        pages = [client.get(path).text for path in (f"/records/{number}", "/search", "/search?q=kites OR amber")]
        hits = ['class="hit"' in client.get(f"/search?q={query}").text for query in ("amber", "amber&field=client")]
        return ["Amber" in pages[0], "Client" in pages[1], "Amber" in pages[2], *hits]

    assert shown() == [False] * 5
    assert texts(client.get(f"/records/{number}"), "//dt")[:2] == ["Authors", "Date"]
    assert texts(client.get("/search?q=okafor&field=authors"), "//mark") == ["Okafor"] * 3
    set_up(folder, publish_originals="yes")
    assert shown() == [True] * 5


def test_no_other_file_can_be_fetched_and_no_original_is_a_page(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a é;.xml").write_text("<html><script>alert(1)</script></html>", encoding="utf-8")
    folder = notes.gather(tmp_path)
    client = visitor(folder)
    for path in (
        "/static/%2e%2e/app.py",
        "/records/..%2Fsettings.yaml/original",
        "/templates/..%2Fsettings",
        "/site.css",
    ):
        assert client.get(path).status_code == 404
    with Store.open(folder) as store:
        headers = client.get(f"/records/{next(store.records()).id}/original").headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["content-disposition"] == "attachment; filename*=UTF-8''a%20%C3%A9%3B.xml"
