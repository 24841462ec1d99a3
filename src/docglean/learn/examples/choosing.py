"""Narrowing the candidate rules until they give the examples, and choosing the one that suits the group best."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import get_args

import msgspec
import re2
from msgspec import Struct
from msgspec.structs import replace
from rapidfuzz import fuzz

from docglean.extract.covers import COVER_DC
from docglean.extract.types import looks_like_date, parse_date
from docglean.learn.examples import covers, labelled
from docglean.learn.examples.patterns import cutting_patterns, has_cue, has_wording, is_open, shape_of
from docglean.learn.examples.places import printed_at
from docglean.learn.examples.trials import Candidate, Example, Specimen, Trial
from docglean.learn.types import column_type
from docglean.record import Value
from docglean.templates.model import DateOrder, Field, Template
from docglean.text import letters

SAMPLE = 20
"""A rule is chosen on at most this many other documents of the group."""
MOST_FINALISTS = 30
MOST_PATTERNS = 8
"""For each way of reaching the example, so that one way's patterns do not crowd out the others."""
MOST_EMPTIED = 0.2
"""A rule may empty at most this share of the values that the group has now."""
CHANGE_COST = 0.03
"""Of two rules that suit the group equally, the one that changes fewer values wins."""
FOUND, BLANK, ABSENT = 0.6, 0.75, 0.35
"""What a document is worth to a rule: the least for a value, for a label with nothing behind it, and for no match."""
NARROWING_COST = 0.1
"""A new label whose value must be cut down is more often the wrong label than the right one."""
ALIKE = 0.6
"""The likeness from which two texts may be values of one field."""
ONE_EXAMPLE = 0.85
"""The confidence in a rule without a label of its own that one example has taught."""


class Lesson(Struct):
    """The template with the taught rule, or None; and in words, what came of the search."""

    template: Template | None
    note: str


def teach(
    template: Template, name: str, examples: list[Example], others: list[Specimen], outer: Value | None, dc: str = ""
) -> Lesson:
    """A rule that gives every example, the newest first, and the most fitting values in the other documents.

    `outer` is another field's value that holds the newest example, and `dc` is for a new rule.
    """
    newest = examples[0]
    old = template.fields.get(name)
    if old and (order := _order_shown(newest.text, newest.specimen.text)) and order != old.order:
        dated = Candidate(replace(old, type="date", order=order), 0.0)
        return Lesson(dated.within(template, name), "the value shows the order of day and month")
    if newest.is_met(newest.specimen.value) and (newest.text or name in template.fields):
        return Lesson(None, "the template already gives this value")
    dc = dc or (COVER_DC.get(name, "") if template.match.page == "cover" else "")
    if dc and name not in template.fields:
        template = replace(template, fields=template.fields | {name: Field(dc=dc)})
    search = _Search(template, name, examples, others)
    fitting = list(search.fitting(outer)) or list(search.constant())
    if not fitting:
        if not newest.text:
            return Lesson(None, "no rule would leave just this value empty")
        return Lesson(None, "no rule gives this text" if newest.places else "the text is not in the document")
    if old and old.columns and len(examples) == 1:
        fitting = [candidate for candidate in fitting if candidate.field.columns]
        if not fitting:
            return Lesson(None, "the field is a table; to make it something else, correct a second document")
    finalists = search.finalists(fitting)
    if not finalists:
        return Lesson(None, "no rule gives both this value and those that were corrected or accepted before")
    scored = [(score, candidate) for candidate in finalists if (score := search.score(candidate)) is not None]
    if not scored:
        return Lesson(None, "the rules that give this text do not suit the rest of the group")
    _, best = max(scored, key=lambda entry: entry[0])
    best.field = search.finished(best.field, [value.text for value in search.values(best) if value and value.text])
    given = f"all {len(examples)} known values" if len(examples) > 1 else "this value"
    return Lesson(best.within(template, name), f"the rule gives {given}")


class _Search:
    def __init__(self, template: Template, name: str, examples: list[Example], others: list[Specimen]) -> None:
        self.template, self.name, self.examples, self.others = template, name, examples, others
        self.newest = examples[0]
        self.old = template.fields.get(name)
        self.given = [printed_at(e.places[0]) if e.places else e.text for e in examples if e.text]
        self._trials: dict[bytes, Trial] = {}

    def value(self, candidate: Candidate, specimen: Specimen) -> Value | None:
        key = _key(candidate)
        if key not in self._trials:
            self._trials[key] = Trial(self.template, self.name, candidate)
        return self._trials[key].value(specimen)

    def values(self, candidate: Candidate) -> list[Value | None]:
        return [self.value(candidate, other) for other in self.others]

    def fitting(self, outer: Value | None) -> Iterator[Candidate]:
        """The candidates that give the newest example."""
        example, narrowed = self.newest, set()
        for base in _distinct(self._bases(outer)):
            value = self.value(base, example.specimen)
            if example.text and example.is_met(value):
                yield base
            elif value and value.text and (found := _reach(base, value)) not in narrowed:
                narrowed.add(found)
                if base.field.label and (not self.old or base.field.label != self.old.label):
                    base = base.varied(NARROWING_COST)
                yield from self._meeting(self._reshaped(base, value))
                yield from self._widest(base, self._meeting(self._cut(base, value)))[:MOST_PATTERNS]

    def constant(self) -> Iterator[Candidate]:
        """For covers, a default: a text that the group has no rule for, and that every one of its reports prints."""
        old, text = self.old or Field(), self.newest.text
        is_open = self.template.match.page == "cover" and not old.start
        if is_open and self.newest.places and self.others and all(other.prints(text) for other in self.others):
            yield Candidate(replace(old, default=text), 0.0)

    def _meeting(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Those that give the newest example; first those that give the other examples too."""
        met = [c for c in _distinct(candidates) if self.newest.is_met(self.value(c, self.newest.specimen))]
        return sorted(met, key=lambda candidate: not self._gives_all(candidate))

    def _widest(self, base: Candidate, candidates: list[Candidate]) -> list[Candidate]:
        """First the patterns that find something in other documents too, so not those that lean on this one's words."""
        texts = [
            value.text for other in self.others[:MOST_PATTERNS] if candidates and (value := self.value(base, other))
        ]

        def missed(candidate: Candidate) -> tuple[bool, int]:
            pattern = re2.compile(candidate.field.pattern)
            return not self._gives_all(candidate), sum(not pattern.search(text) for text in texts)

        return sorted(candidates, key=missed)

    def _gives_all(self, candidate: Candidate) -> bool:
        return all(example.is_met(self.value(candidate, example.specimen)) for example in self.examples[1:])

    def finalists(self, fitting: list[Candidate]) -> list[Candidate]:
        """The cheapest that give all the examples, with some of each kind of rule."""
        kept = [candidate for candidate in _distinct(fitting) if self._gives_all(candidate)]
        unlabelled = [candidate for candidate in kept[MOST_FINALISTS:] if not candidate.field.label]
        return kept[:MOST_FINALISTS] + unlabelled[:MOST_FINALISTS]

    def _bases(self, outer: Value | None) -> Iterator[Candidate]:
        old, page = self.old, self.template.match.page
        if old and (old.label or old.start or old.pattern or old.control or old.columns or old.path):
            # On a cover, a rule without a confidence is one that the general model does not overrule.
            old = replace(old, confidence=None) if page == "cover" else old
            yield Candidate(old, 0.0)
            if old.label and (old.pattern or old.lines or old.exclude or old.until):
                yield Candidate(replace(old, pattern="", lines=None), 0.01)
                yield Candidate(replace(old, pattern="", lines=None, until=[]), 0.015)
                kept = [text for text in old.exclude if letters(text) not in letters(self.newest.text)]
                yield Candidate(replace(old, exclude=kept), 0.01)
        if self.newest.text and page == "cover":
            yield from covers.reaching(self.template, self.name, self.newest)
        elif self.newest.text and page is None:
            yield from labelled.reaching(self.template, self.name, self.newest, outer)

    def _reshaped(self, base: Candidate, value: Value) -> Iterator[Candidate]:
        """The rule without the lines that the example lacks, or ending where the example ends."""
        field, key = base.field, letters(self.newest.text)
        if key and key not in letters(value.text) and not key.startswith(letters(value.text)):
            return
        around = self._around(value.text) if key else (value.text, "", "")
        if around:
            extra = [line.strip() for line in f"{around[0]}\n{around[2]}".split("\n") if letters(line)]
            if extra and (self._recur(extra) or (not key and not self.others)):
                yield base.varied(0.005, exclude=[*field.exclude, *extra])
            if key and not around[0].strip() and around[2].lstrip(" ").startswith("\n"):
                yield base.varied(0.02, lines=around[1].count("\n") + 1)
        if field.label and self.template.match.page is None:
            for place in self.newest.places:
                yield from labelled.ending(base, self.newest.specimen.outline(self.template), place)

    def _cut(self, base: Candidate, value: Value) -> Iterator[Candidate]:
        field = base.field
        if self.newest.text and not field.pattern and not field.path and (around := self._around(value.text)):
            before, text, after = (part.replace("\n", " ") if field.start else part for part in around)
            patterns = cutting_patterns(before, text, after, trims=bool(self.newest.specimen.text))
            yield from (base.varied(0.02 + cost, pattern=pattern) for cost, pattern in patterns)

    def _around(self, text: str) -> tuple[str, str, str] | None:
        """A longer text as what stands before the example, the example as printed, and what stands after it."""
        for printed in [*map(printed_at, self.newest.places), self.newest.text]:
            words = r"\s+".join(map(re.escape, printed.split()))
            if found := re.search(rf"(?<!\w){words}(?!\w)", text) or re.search(words, text):
                return text[: found.start()], found[0], text[found.end() :]
        return None

    def _recur(self, lines: list[str]) -> bool:
        """Whether another document prints the lines too, as it would an instruction or a prompt."""
        others = self.others + [example.specimen for example in self.examples[1:]]
        return any(all(map(other.prints, lines)) for other in others)

    def score(self, candidate: Candidate) -> float | None:
        """How well a rule's values in the other documents suit the examples; None if it does harm."""
        if not (values := self.values(candidate)):
            return -candidate.cost
        texts = [value.text if value else "" for value in values]
        before = [other.text for other in self.others]
        changed = [(old, new) for old, new in zip(before, texts, strict=True) if old != new]
        if not self.newest.text:
            emptied = letters(self.newest.specimen.text)
            return -candidate.cost if all(emptied in letters(old) for old, _ in changed) else None
        if sum(not new for _, new in changed) > MOST_EMPTIED * sum(map(bool, before)):
            return None
        was_varied = len(set(filter(None, before))) > 1
        if was_varied and set(filter(None, texts)) == {self.newest.text} and len(self.examples) == 1:
            return None  # the text was found in the boilerplate
        if len(self.examples) == 1 and self._overrules(candidate.field, changed):
            return None
        if not any(texts) and not candidate.field.label:
            return None
        if len(self.examples) == 1 and self._is_loose(candidate, [new for _, new in changed if new]):
            return None
        fit = fmean(self._worth(value, candidate.field) for value in values)
        return fit - candidate.cost - CHANGE_COST * len(changed) / len(texts)

    def _overrules(self, field: Field, changed: list[tuple[str, str]]) -> bool:
        """Whether a text cut from a new place would displace values that were found in another way."""
        if not field.pattern or field.start or (self.old and (self.old.pattern or self.old.label)):
            return False
        keys = [(letters(old), letters(new)) for old, new in changed]
        return any(old not in new and new not in old for old, new in keys)

    def _is_loose(self, candidate: Candidate, texts: list[str]) -> bool:
        """Whether a pattern gives the example by luck: it finds other things too, or gives scraps elsewhere."""
        field = candidate.field
        if not field.pattern or field.pattern == (self.old and self.old.pattern):
            return False
        if any(map(self._is_scrap, texts)) and not field.label:
            return True
        if is_open(field.pattern) and has_wording(field.pattern) and not has_cue(field.pattern):
            # A small word counts only if what it gives elsewhere is shaped and capitalised like the example.
            return not all(
                _likeness(text, self.given[0]) > ALIKE and text.istitle() == self.given[0].istitle() for text in texts
            )
        if field.label or field.start or field.control or field.pattern[0] == "^" or not is_open(field.pattern):
            return False
        pattern = re2.compile(field.pattern)
        paragraphs = self.newest.specimen.outline(self.template).paragraphs
        return len({letters(found[1]) for p in paragraphs for found in pattern.finditer(p.text)}) > 1

    def _is_scrap(self, text: str) -> bool:
        """Whether a text is plainly not of the examples' kind."""
        if text[0] in ":;,.)" and not any(given[0] == text[0] for given in self.given):
            return True
        return all(not given.isdigit() and looks_like_date(given) for given in self.given) and not looks_like_date(text)

    def _worth(self, value: Value | None, field: Field) -> float:
        if value and value.text and field.pattern and self._is_scrap(value.text):
            return 0.0
        if value and value.text:
            return FOUND + (1 - FOUND) * max(_likeness(value.text, given) for given in self.given)
        # On a cover, the general model fills in what a rule leaves out.
        return BLANK if field.start or (value and not field.pattern) else ABSENT

    def finished(self, field: Field, texts: list[str]) -> Field:
        """The rule with the type of its new column, and without what learning had said of the old one."""
        if not (given := self.given):
            return field
        longest = field.longest if field.longest and max(map(len, given + texts)) <= field.longest else None
        field = replace(field, rare=False, longest=longest, confidence=None)
        # A cover rule with a confidence could be overruled by the general model, which the user has just corrected.
        is_guessed = self.template.match.page == "cover" and field.dc in COVER_DC.values()
        if (field.pattern or field.path or field.start) and len(given) == 1 and not is_guessed:
            field.confidence = ONE_EXAMPLE
        if self.newest.places and (order := _order_shown(self.newest.text, printed_at(self.newest.places[0]))):
            field.type, field.order = "date", order
        column = column_type(given + texts)
        # Names are a list in another spelling, which is more than trimming a column of text should bring about.
        untyped = ("text", "names") if self.newest.specimen.text else ("text",)
        if field.type is None and not field.columns and column.type not in untyped:
            field.type, field.order, field.decimal = column.type, column.order, column.decimal
        return field


def _order_shown(typed: str, printed: str) -> DateOrder | None:
    """The order in which a printed date that could be read in two ways gives the typed one."""
    meant = parse_date(typed)
    if meant is None or parse_date(printed):
        return None
    return next((order for order in get_args(DateOrder) if parse_date(printed, order) == meant), None)


def _key(candidate: Candidate) -> bytes:
    return msgspec.json.encode([candidate.field, candidate.ends, candidate.freed])


def _reach(candidate: Candidate, value: Value) -> bytes:
    """Rules that differ only in how they get to the same text need narrowing just once."""
    field = candidate.field
    return msgspec.json.encode([field.label, field.section, field.control, field.start, value.text])


def _distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Each rule once, the cheapest first."""
    found: dict[bytes, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: candidate.cost):
        found.setdefault(_key(candidate), candidate)
    return list(found.values())


def _likeness(text: str, example: str) -> float:
    """From 0 to 1, by shape and by length."""
    length = min(len(text), len(example)) / max(len(text), len(example))
    shapes = shape_of(text[:200]), shape_of(example[:200])
    return 0.5 * fuzz.ratio(*shapes) / 100 + 0.3 * (shapes[0] == shapes[1]) + 0.2 * length
