"""Names, titles and words out of public catalogues and lists."""

import csv
import importlib
import io
import json
import pkgutil
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pymarc
from lxml import etree

COMMITS = {
    "kermitt2/grobid": "b8d6bec302189e29a6c358ea513f8be834004a86",
    "usgpo/cataloging-records": "2eccf9fc870385797670b44011c9071ce7f9743e",
    "NatLibFi/FinGreyLit": "af609a5270a0c0c004e165b5e12551ad6666f841",
}
BODY_LISTS = ("WikiOrganizations.lst", "corporations.txt", "funders.txt", "government.government_agency")


class Snapshots:
    """Git directories that lie in a folder as `OWNER+NAME/repo`."""

    def __init__(self, folder):
        self.folder = folder

    def files(self, repo, pattern):
        """The content of each file whose path matches. Files that a snapshot lacks are passed over."""
        git = ["git", "--git-dir", str(self.folder / repo.replace("/", "+") / "repo")]
        listing = subprocess.run([*git, "ls-tree", "-rz", COMMITS[repo]], capture_output=True, check=True).stdout
        wanted = [entry.split()[2] for entry in listing.split(b"\0") if entry and re.search(pattern, entry.decode())]
        batch = subprocess.run([*git, "cat-file", "--batch"], input=b"\n".join(wanted), capture_output=True, check=True)
        stream = io.BytesIO(batch.stdout)
        while header := stream.readline().split():
            if header[-1] != b"missing":
                yield stream.read(int(header[-1]) + 1)

    def lexicon(self, name):
        (content,) = self.files("kermitt2/grobid", f"grobid-home/lexicon/.*/{name}$")
        return [line.strip() for line in content.decode("utf-8", "replace").split("\n") if line.strip()]

    def tei(self, pattern):
        for content in self.files("kermitt2/grobid", rf"dataset/({pattern})/corpus/(tei/)?[^/]*\.xml$"):
            root = etree.fromstring(content, etree.XMLParser(recover=True, resolve_entities=False))
            if root is not None:
                yield root


@dataclass
class Catalogue:
    """People are pairs of a surname and forenames."""

    people: set = field(default_factory=set)
    bodies: set = field(default_factory=set)
    places: set = field(default_factory=set)
    titles: set = field(default_factory=set)

    def add_person(self, filed):
        surname, _, forenames = (part.strip() for part in re.sub(r"\(.*", "", filed).partition(","))
        forenames = re.sub(r"(?<=\w\w)\.$", "", forenames.partition(",")[0])
        if surname and forenames:
            self.people.add((surname, forenames))


def read_catalogues(snapshots):
    found = Catalogue()
    _read_gpo(snapshots, found)
    _read_grobid(snapshots, found)
    for content in snapshots.files("NatLibFi/FinGreyLit", r"\tmetadata/.*\.jsonl$"):
        for line in filter(None, content.split(b"\n")):
            record = json.loads(line)["ground_truth"]
            for name in record.get("creator", ()):
                found.add_person(name)
            found.bodies.update(record.get("publisher", ()))
            found.titles.update([record.get("title", ""), *record.get("alt_title", ())])
    return found


def _read_gpo(snapshots, found):
    for content in snapshots.files("usgpo/cataloging-records", r"(?i)utf8\.mrc$"):
        for record in filter(None, pymarc.MARCReader(content.rstrip(), force_utf8=True, utf8_handling="replace")):
            for entry in record.get_fields("100", "700"):
                found.add_person(entry.get("a", ""))
            for tags, codes, into in (("110 710", "ab", found.bodies), ("245 650 490", "abx", found.titles)):
                for entry in record.get_fields(*tags.split()):
                    into.update(re.sub(r"\(.*", "", text).strip(" ./:;,") for text in entry.get_subfields(*codes))
    found.bodies.discard("United States")
    for content in snapshots.files("usgpo/cataloging-records", r"(Congressional|Law_Library)[^/]*/[^/]*\.csv$"):
        for row in csv.reader(io.StringIO(content.decode("utf-8", "replace"), newline="")):
            if len(row) > 4 and re.fullmatch(r"[^,.]+, [^,\d]+", row[3]):
                found.add_person(row[3])
                found.titles.add(row[0].strip(" /"))


def text_in(element):
    return " ".join("".join(element.itertext()).split()).strip(" ,;")


def _read_grobid(snapshots, found):
    for root in snapshots.tei("name/header|affiliation-address|citation|header"):
        for person in root.iter("{*}persName"):
            surname = " ".join(map(text_in, person.iter("{*}surname")))
            forenames = " ".join(map(text_in, person.iter("{*}forename", "{*}middlename")))
            found.add_person(f"{surname}, {forenames}")
        found.bodies.update(map(text_in, root.iter("{*}orgName", "{*}publisher")))
        found.places.update(map(text_in, root.iter("{*}settlement", "{*}country", "{*}pubPlace", "{*}addrLine")))
        found.titles.update(map(text_in, root.iter("{*}title", "{*}titlePart", "{*}keyword")))


def listed_bodies(snapshots):
    names = (re.sub(r"\s*\(.*", "", name) for file in BODY_LISTS for name in snapshots.lexicon(file))
    return {name for name in names if name and not name.startswith("List of")}


def faker_providers(subject):
    """Each of Faker's locales for a subject such as "person", with its provider."""
    package = importlib.import_module(f"faker.providers.{subject}")
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    return {name: importlib.import_module(f"{package.__name__}.{name}").Provider for name in names}


def faker_list(provider, pattern):
    """The texts of a provider's own lists whose names match."""
    lists = (value for name, value in vars(provider).items() if re.fullmatch(pattern, name))
    return sorted(
        {text for one in lists if isinstance(one, tuple | list | dict) for text in one if isinstance(text, str)}
    )


def package_data(folder: Path, path):
    return json.loads((folder / path).read_bytes())
