"""The user's cleansing rules: a YAML file, or a plain list of terms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args

import phonenumbers
import re2
from msgspec import Struct

from docglean.errors import TemplateError
from docglean.extract.types.words import words
from docglean.redact.identifiers import REGIONS
from docglean.redact.people import parse_name
from docglean.redact.tokens import key_of
from docglean.templates.loading import Problem, load_yaml, pattern_problem
from docglean.templates.sheets import LARGEST_TABLE, Sheet, decode, read_sheets
from docglean.templates.syntax import read_bytes
from docglean.wording import suggestion

Builtin = Literal["people", "emails", "phones", "accounts", "identifiers"]
GROUP_REFERENCE = re.compile(r"\\(\d)")

_HEADER_WITHIN = 5
_TERM_HEADER = re.compile(
    "(?:full|short|other|client|sensitive)?(?:term|name|text|word|client|customer|company|organi[sz]ation|person|"
    r"spelling|aliase?|aka|variant|abbreviation|synonym|find|original)s?\d*"
)
_REPLACEMENT_HEADERS = ("replace", "replacement", "replacewith", "with", "token", "pseudonym")


class Term(Struct, kw_only=True):
    """Literal text to hide. A file may give just its spelling, or a list of them."""

    text: list[str]
    replace: str | None = None
    """By default, a token."""


class Pattern(Struct, kw_only=True):
    """A regular expression in RE2's syntax. A file may give just that."""

    pattern: str
    replace: str | None = None
    r"""By default, a token. `\1` stands for the first group."""
    name: str = ""
    """What the report calls it."""


class Fields(Struct, kw_only=True):
    drop: list[str] = []
    replace: dict[str, str] = {}
    """Each field's new text; if that is empty, a token."""


class Rules(Struct, kw_only=True):
    """The content of a rules file."""

    terms: list[Term] = []
    lists: list[str] = []
    """Files of more terms, relative to the rules file."""
    people: list[str] = []
    patterns: list[Pattern] = []
    fields: Fields | None = None
    keep: list[str] = []
    """Text that stays, whatever rule finds it."""
    skip: list[Builtin] = []
    """The built-in rules that are switched off."""
    regions: list[str] = []
    """More countries whose telephone numbers are known by their shape."""
    pictures: Literal["omit", "keep"] = "omit"

    @property
    def builtin(self) -> set[str]:
        return set(get_args(Builtin)) - set(self.skip)

    @property
    def all_regions(self) -> list[str]:
        return [*(region.upper() for region in self.regions), *REGIONS]


def load_rules(path: Path, field_names: set[str]) -> Rules:
    """Raises TemplateError for anything wrong, such as a field that is not among `field_names`."""
    if path.suffix.lower() not in (".yaml", ".yml", ".json"):
        return Rules(terms=_listed_terms(path))
    rules = load_yaml(path, Rules, lambda rules: _problems(rules, field_names))
    for name in rules.lists:
        rules.terms += _listed_terms(path.parent / name)
    return rules


def _problems(rules: Rules, field_names: set[str]) -> Iterator[Problem]:
    hidden = {key_of(text) for term in rules.terms for text in term.text} | set(map(key_of, rules.people))
    for at, term in enumerate(rules.terms):
        if not term.text or not all(map(key_of, term.text)):
            yield ("terms", at), "a term needs a letter or a digit; use a pattern for signs"
        if term.replace and key_of(term.replace) in hidden:
            yield ("terms", at), f'the replacement "{term.replace}" is itself to be hidden; choose another'
    for at, person in enumerate(rules.people):
        if parse_name(person) is None:
            yield ("people", at), f'"{person}" is no name; put it under "terms"'
    for at, rule in enumerate(rules.patterns):
        if problem := pattern_problem(rule.pattern) or _replacement_problem(rule):
            yield ("patterns", at), problem
    for at, region in enumerate(rules.regions):
        if region.upper() not in phonenumbers.SUPPORTED_REGIONS:
            yield ("regions", at), f'unknown region "{region}"; give a country\'s two letters, such as NL'
    if rules.fields:
        for key, names in (("drop", rules.fields.drop), ("replace", list(rules.fields.replace))):
            for at, name in enumerate(names):
                if name not in field_names:
                    place = ("fields", key, at if key == "drop" else name)
                    yield place, f'the collection has no field "{name}"; {suggestion(name, sorted(field_names))}'


def _replacement_problem(rule: Pattern) -> str | None:
    compiled = re2.compile(rule.pattern)
    if compiled.fullmatch(""):
        return "the pattern matches empty text; use + in place of *"
    for number in map(int, GROUP_REFERENCE.findall(rule.replace or "")):
        if not 0 < number <= compiled.groups:
            return f"the replacement uses group {number}, which the pattern lacks; put brackets around that part"
    return None


def _listed_terms(path: Path) -> list[Term]:
    if path.suffix.lower() == ".txt":
        lines = decode(read_bytes(path, LARGEST_TABLE), path).splitlines()
        terms = [Term(text=[line.strip()]) for line in lines if key_of(line)]
    else:
        terms = [term for sheet in read_sheets(path) for term in _terms_of(sheet)]
    if not terms:
        raise TemplateError(f"{path}: the list has no terms; give one to a row")
    return terms


def _terms_of(sheet: Sheet) -> Iterator[Term]:
    """A row is a term, and its cells are the spellings. Under a header, only the columns that say so are."""
    at = next((at for at, row in enumerate(sheet.rows[:_HEADER_WITHIN]) if _is_header(row.cells)), -1)
    keys = [key_of(cell) for cell in sheet.rows[at].cells] if at >= 0 else []
    # What stands above a header may be a title, or terms after all.
    for row in sheet.rows[: max(at, 0)]:
        yield from (Term(text=[cell]) for cell in row.cells if key_of(cell))
    columns = [
        column for column, key in enumerate(keys) if _TERM_HEADER.search(key) and key not in _REPLACEMENT_HEADERS
    ]
    for row in sheet.rows[at + 1 :]:
        cells = [row.cells[column] for column in columns or [0]] if keys else row.cells
        if sum(map(bool, keys)) == 1:  # an unquoted comma has cut the term in two
            cells.append(", ".join(filter(None, row.cells)))
        spellings = [text.strip() for cell in cells for text in re.split(r"[;|\n]", cell) if key_of(text)]
        spellings = spellings[:1] + [text for text in spellings[1:] if key_of(text) not in words("organisations")]
        if spellings:
            given = (cell for key, cell in zip(keys, row.cells, strict=False) if key in _REPLACEMENT_HEADERS and cell)
            yield Term(text=list(dict.fromkeys(spellings)), replace=next(given, None))


def _is_header(cells: list[str]) -> bool:
    keys = [key_of(cell) for cell in cells]
    return any(_TERM_HEADER.fullmatch(key) or key in _REPLACEMENT_HEADERS[:3] for key in keys)
