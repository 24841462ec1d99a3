"""How fast each page answers on 100,000 records, and whether a real client harvests each of them just once."""

import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import httpx
from lxml import etree
from sickle import Sickle

from benchmarks.measure import SHARED, report
from docglean.operations.harvest import harvest
from docglean.operations.query import update_index
from docglean.store import Filter, Store, sort_index
from tests.builders.records import WORDS, collection, many_records, value
from tests.builders.sites import serving

EXAMPLES = Path(__file__).parents[1] / "examples"
REQUESTS = 40
CORRECT_EVERY = 100
FIELDS = ["title", "authors", "date", "budget", "site", "summary"]


def build(folder: Path, count: int) -> Path:
    """The examples, for pages with a document, and `count` records that are `ok`, with 6% more to review.

    Three quarters are in one group, as a table costs what its group does.
    """
    harvest([path for path in EXAMPLES.iterdir() if path.is_dir()], folder, workers=0)

    def records():
        for record, text in many_records(count * 17 // 16):
            record.group = record.template = "lab-report" if record.group == "lab-report" else "process"
            yield record, text

    collection(folder, records())
    start = time.process_time()
    update_index(folder)
    with Store.open(folder) as store:
        sort_index.update(store)
    report("indexing at the first start", time.process_time() - start, "CPU s")
    return folder


def _pages(store: Store) -> dict[str, Callable[[], str]]:
    """Each kind of page, with a maker of addresses that differ from request to request."""
    chance = random.Random(1)
    pick, size = chance.choice, store.count(Filter(groups=["process"]))

    def ids(condition: str) -> list[str]:
        return [each for (each,) in store.db.execute(f"SELECT id FROM records WHERE {condition} ORDER BY number")]

    def word() -> str:
        return WORDS[int(1000 ** chance.random()) - 1]  # as often among the ten commonest as among the next ninety

    def page(rows: int) -> int:
        return chance.randint(1, size // rows)

    doubted, every = ids("status = 'review'"), ids("1")
    word_files, pdfs = ids("path LIKE '%.docx' AND id IN (SELECT id FROM files)"), ids("path LIKE '%.pdf'")
    learned = list(store.templates.files())
    return {
        "overview": lambda: "/",
        "overview's sample": lambda: f"/samples/{pick(learned)}",
        "table, any page": lambda: f"/groups/process?page={page(50)}",
        "table, sorted": lambda: f"/groups/process?sort={pick(FIELDS)}&order={pick(['up', 'down'])}",
        "table, sorted, any page": lambda: f"/groups/process?sort={pick(FIELDS)}&page={page(50)}",
        "table, by words": lambda: f"/groups/process?q={word()}",
        "table, by words, sorted": lambda: f"/groups/process?q={word()}&sort={pick(FIELDS)}",
        "table, by a field's state": lambda: f"/groups/process?field=summary&state={pick(sort_index.STATES)}",
        "fields": lambda: "/fields/process",
        "template": lambda: f"/templates/{pick(learned)}",
        "queue's start": lambda: "/review",
        "queue of a group": lambda: f"/review/{pick(doubted)}?group=process",
        "walk through a group": lambda: f"/review/{pick(every)}?group=process&walk=all",
        "Word file beside its values": lambda: f"/review/{pick(word_files)}",
        "PDF beside its values": lambda: f"/review/{pick(pdfs)}",
        "page image": lambda: f"/review/{pick(pdfs)}/images/1",
        "search": lambda: f"/search?q={word()}",
        "search, two words and facets": lambda: f"/search?q={word()}+{word()}&group=process&status=ok",
        "search in a field": lambda: f"/search?q={word()}&field={pick(FIELDS)}",
        "search for a word in every record": lambda: f"/search?q=report&page={page(20)}",
        "search without words, any page": lambda: f"/search?page={page(20)}",
        "search by year": lambda: f"/search?year={chance.randint(2000, 2024)}&group=process",
        "record": lambda: f"/records/{pick(every)}",
        "OAI Identify, ListSets": lambda: f"/oai?verb={pick(['Identify', 'ListSets'])}",
        "OAI ListIdentifiers": lambda: "/oai?verb=ListIdentifiers&metadataPrefix=oai_dc",
        "OAI ListRecords, oai_dc": lambda: "/oai?verb=ListRecords&metadataPrefix=oai_dc&set=process&from=2020-01-01",
        "OAI ListRecords, MARCXML": lambda: "/oai?verb=ListRecords&metadataPrefix=marcxml&set=lab-report",
    }


def time_pages(folder: Path) -> None:
    """Client and server share this process, so its CPU time is that of both; it does not grow on a busy machine."""
    with Store.open(folder) as store:
        pages = _pages(store)
    with serving(folder) as server, httpx.Client(base_url=server.url, follow_redirects=True, timeout=60) as client:
        for name, address in pages.items():
            waited, used = [], []
            for _ in range(REQUESTS):
                path, clock, cpu = address(), time.perf_counter(), time.process_time()
                client.get(path).raise_for_status()
                waited.append(1000 * (time.perf_counter() - clock))
                used.append(1000 * (time.process_time() - cpu))
            waited_95, used_95 = (statistics.quantiles(each, n=20, method="inclusive")[-1] for each in (waited, used))
            report(f"{name}: 95th percentile", waited_95, f"ms ({used_95:.0f} CPU ms)")


def harvest_by_oai(folder: Path, prefix: str) -> None:
    """Sickle lists the records. After each hundred, another is corrected, whether it has been given or not."""
    schemas = SHARED / "schemas/all.xsd"
    schema = etree.XMLSchema(etree.parse(schemas)) if schemas.exists() else None
    chance, seen, answers, latest = random.Random(1), Counter(), 0, None
    start = time.process_time()
    with Store.open(folder) as store, serving(folder) as server:
        wanted = [each for (each,) in store.db.execute("SELECT id FROM records WHERE status = 'ok'")]
        items = Sickle(f"{server.url}/oai").ListRecords(metadataPrefix=prefix)
        for count, item in enumerate(items):
            seen[item.header.identifier.rpartition(":")[2]] += 1
            if count % CORRECT_EVERY == 0:
                store.corrections.set(chance.choice(wanted), "title", value(f"Corrected title {count}"))
            if schema is not None and items.oai_response is not latest:
                latest, answers = items.oai_response, answers + 1
                schema.assertValid(etree.fromstring(latest.http_response.content))
    if seen != Counter(wanted):
        raise AssertionError(f"{len(wanted)} records were wanted; {seen.total()} came, {len(seen)} of them different")
    report(f"{prefix}: records harvested, each once", len(seen))
    report(f"{prefix}: answers that the official schemas found valid", answers)
    report(f"{prefix}: client, validation and server together", time.process_time() - start, "CPU s")


def run(quick: bool) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = build(Path(temporary), 2_000 if quick else 100_000)
        time_pages(folder)
        for prefix in ("oai_dc", "marcxml"):
            harvest_by_oai(folder, prefix)
