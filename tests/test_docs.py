"""The manual is true: its examples run, its links lead somewhere, and it knows every command.

Each page runs from top to bottom in a fresh folder with `examples/` and their harvest, `collection`.

- A `sh` block's docglean commands must succeed. A `console` block's must also print what it shows.
- In any other block they name made-up files, so they only have to parse.
- A `python` block is run, and a `yaml` block is read as the kind of file that it is.
- A block is saved first if it opens with `# name.yaml`, or if the text before it ends in `name.csv`:.
"""

import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import click
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

import docglean
from docglean.cli import command
from docglean.errors import TemplateError
from docglean.publish.catalogues.crosswalk import Term
from docglean.redact.rules import Rules
from docglean.store.settings import Settings
from docglean.templates.domain import Domain
from docglean.templates.files import parse_template
from docglean.templates.loading import parse_yaml

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
RUN = ("sh", "bash", "console")
ENDLESS = {"serve", "--watch", "--cluster"}
_FILE_NAME = r"([\w/.-]+\.(?:ya?ml|csv|txt|xml|xsl))"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


class Block(NamedTuple):
    language: str
    text: str
    file: str | None


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks_of(page):
    before = ""
    for token in tokens_of(page):
        if token.type in ("fence", "code_block"):
            name = re.match(f"# {_FILE_NAME}\n", token.content) or re.search(f"`{_FILE_NAME}`:$", before)
            is_file = name and token.info not in (*RUN, "python", "text", "")
            yield Block(token.info, token.content, name[1] if is_file else None)
        if token.content:
            before = token.content


def calls_of(block):
    """Each docglean command's words, up to a pipe or redirection, with the output that is shown under it."""
    text = block.text.replace("\\\n", "").replace(" && ", "\n")
    for found in re.finditer(r"^(?:\$ )?docglean( .*)((?:\n(?!\$ |docglean ).*)*)", text, re.M):
        words = shlex.split(found[1], comments=True)
        end = next((at for at, word in enumerate(words) if word in ("|", ">", "&")), len(words))
        yield words[:end], found[2] if block.language == "console" else ""


def commands_under(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        each = group.get_command(context, name)
        yield (*path, name), each
        if isinstance(each, click.Group):
            yield from commands_under(each, (*path, name))


COMMANDS = dict(commands_under(command))


def check_parses(words):
    """Raises for an unknown command or option, and neither opens nor runs anything."""
    path = max((path for path in COMMANDS if tuple(words[: len(path)]) == path), key=len, default=())
    each = COMMANDS.get(path, command)
    context = click.Context(each, help_option_names=["--help"])
    _, rest, _ = each.make_parser(context).parse_args(words[len(path) :])
    assert not (rest and isinstance(each, click.Group)), f"no such command: {words}"


def check_yaml(text, where):
    faults = []
    try:
        parse_template(text, where)
    except TemplateError as error:
        faults.append(error)
    for kind in (Domain, Rules, Settings, dict[str, Term]):
        try:
            parse_yaml(text, where, kind)
        except TemplateError as error:
            faults.append(error)
    assert len(faults) < 5, "\n".join(map(str, faults))


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(PROJECT / "examples", folder / "examples", ignore=shutil.ignore_patterns("__pycache__"))
    docglean.harvest(folder / "examples", folder / "collection", workers=0)
    (folder / "collection").rename(pristine := tmp_path_factory.mktemp("pristine") / "collection")
    return folder, pristine


@pytest.fixture
def folder(harvested, monkeypatch):
    """One folder serves every page, as a collection knows its sources by their place."""
    folder, pristine = harvested
    for path in folder.iterdir():
        if path.name != "examples":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.copytree(pristine, folder / "collection")
    monkeypatch.chdir(folder)
    return folder


@each_page
def test_the_examples_run(page, folder):
    names = {}
    for block in blocks_of(page):
        if block.file:
            (folder / block.file).parent.mkdir(parents=True, exist_ok=True)
            (folder / block.file).write_text(block.text, encoding="utf-8")
        if block.language == "yaml":
            check_yaml(block.text, page.name)
        if block.language == "python":
            exec(compile(block.text, page.name, "exec"), names)
        for words, shown in calls_of(block):
            check_parses([word.strip("[]") for word in words])
            if block.language not in RUN or ENDLESS & {*words}:
                continue
            if words[0] == "harvest" and "new)" in shown:  # the page shows a first harvest
                shutil.rmtree(folder / "collection")
            result = CliRunner().invoke(command, words, catch_exceptions=False)
            assert result.exit_code == 0, f"{words}\n{result.output}"
            printed = {line.strip() for line in result.output.splitlines()}
            lines = [line.strip() for line in shown.splitlines() if line.strip() not in ("", "...")]
            assert [line for line in lines if line not in printed] == [], result.output


def anchors_of(page):
    tokens = tokens_of(page)
    headings = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    inlines = [child for token in tokens_of(page) for child in token.children or ()]
    addresses = [child.attrs.get("href") or child.attrs.get("src") for child in inlines]
    links = [urlsplit(address) for address in addresses if address]
    return [
        ((page.parent / link.path).resolve() if link.path else page, unquote(link.fragment))
        for link in links
        if not link.scheme
    ]


@each_page
def test_the_links_lead_somewhere(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = {path for path, _ in links_of(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page.resolve() not in linked] == []


def test_the_code_that_the_papers_page_names_exists():
    paths = re.findall(r"`(\w+/[\w/.]*)`", (PROJECT / "docs/papers.md").read_text(encoding="utf-8"))
    assert paths[0] == "src/docglean/"
    assert [path for path in paths[1:] if not (PROJECT / paths[0] / path).exists()] == []


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_a_command_has_help_with_examples_that_the_manual_runs(path):
    assert COMMANDS[path].help
    text = CliRunner().invoke(command, [*path, "--help"]).stdout
    lines = [line.strip() for line in text.partition("\n  Example")[2].splitlines()]
    examples = [words for words, _ in calls_of(Block("sh", "\n".join(lines), None))]
    run = [
        words for page in PAGES for block in blocks_of(page) if block.language in RUN for words, _ in calls_of(block)
    ]
    assert examples, "give the command an epilog=examples(...)"
    assert [words for words in examples if tuple(words[: len(path)]) != path or words not in run] == []


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_a_command_and_its_options_are_in_the_manual(path):
    manual = (PROJECT / "docs/commands.md").read_text(encoding="utf-8")
    section = manual.partition(f"\n## {path[0]}\n")[2].partition("\n## ")[0]
    options = [option for option in COMMANDS[path].params if isinstance(option, click.Option)]
    assert section
    assert [option.name for option in options if not option.help] == []
    assert [name for name in path[1:] if f"`{name}`" not in section] == []
    assert [option.name for option in options if not any(f"`{flag}`" in section for flag in option.opts)] == []
