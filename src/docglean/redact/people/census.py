"""The people of a whole collection, from what the survey of each document has found."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct, field

from docglean.redact.key import Key
from docglean.redact.people.identity import parted
from docglean.redact.people.monograms import Bearers, Monograms
from docglean.redact.people.names import Name
from docglean.redact.people.roster import Roster, Scope
from docglean.redact.tokens import key_of
from docglean.redact.usage import Usage
from docglean.redact.vocabulary import in_dictionary, is_common_name, is_forename, is_only_a_forename


class Named(Struct):
    """Whom one document names."""

    sure: set[Name] = set()
    likely: set[Name] = set()
    """Those whose lone words are hidden only in the documents that name them."""
    doubts: set[str] = set()
    """Likely names that are not taken for people."""
    announced: set[Name] = set()
    """Those whom a label announces, whatever the tagger makes of them."""
    never_names: set[str] = set()
    seldom_names: set[str] = set()
    """The keys of the capitalised words that are nowhere in it a name, and of those that mostly are none."""
    monograms: Monograms = field(default_factory=Monograms)
    scanned: bool = False
    group: str | None = None


def take_census(
    documents: dict[str, Named], given: Iterable[str], kept: Iterable[str], usage: Usage, key: Key
) -> tuple[Roster, dict[str, Scope]]:
    """Everybody, and who each document names. The user has `given` more people, and said which text is `kept`."""
    listed, exceptions = set(filter(None, map(Name.of, given))), set(map(key_of, kept))

    known = {key_of(str(name)) for named in documents.values() for name in named.sure if name.given}
    for named in documents.values():
        named.sure, named.likely = parted(named.sure, known), parted(named.likely, known)
        for names in (named.sure, named.likely):
            names -= {name for name in names if key_of(str(name)) in exceptions}
        named.doubts = {doubt for doubt in named.doubts if key_of(doubt) not in exceptions}
    _settle_doubts(documents)
    for named in documents.values():
        _doubt_other_words(named, usage)
        named.sure |= {name for name in named.announced if key_of(str(name)) not in exceptions}
        named.seldom_names = set(filter(usage.is_seldom_a_name, named.seldom_names))
    _complete_lone_names(documents)
    sure = listed.union(*(named.sure for named in documents.values()))
    roster = Roster(sure, set[Name]().union(*(named.likely for named in documents.values())), usage, key)
    own = {id: named.monograms.bearers(named.sure | named.likely) for id, named in documents.items()}
    bearers: Bearers = {}
    for letters, names in (item for each in own.values() for item in each.items()):
        bearers.setdefault(letters, set()).update(names)
    return roster, {id: _scope(named, listed, own[id], bearers, roster) for id, named in documents.items()}


def _doubt_other_words(named: Named, usage: Usage) -> None:
    """Words that the collection mostly uses for something else make a name only where that is whole and sure."""
    for names in (named.sure, named.likely):
        for name in [name for name in names if names is named.likely or not name.given]:
            if all(usage.is_seldom_a_name(key) and not is_only_a_forename(key) for key in map(key_of, name.words)):
                names.remove(name)
                named.doubts.add(str(name))


def _settle_doubts(documents: dict[str, Named]) -> None:
    """A possible forename is a likely one if another document of its group shows that it is a name."""
    borne = {
        (named.group, word) for named in documents.values() for name in named.sure | named.likely for word in name.words
    }
    for named in documents.values():
        settled = {
            doubt for doubt in named.doubts if named.group and (named.group, doubt) in borne and is_forename(doubt)
        }
        named.likely |= set(map(Name, settled))
        named.doubts -= settled


def _complete_lone_names(documents: dict[str, Named]) -> None:
    """A lone word stands for those who bear it in its own document, or else in its group's."""
    bearers: defaultdict[tuple[str | None, str], set[Name]] = defaultdict(set)
    for id, named in documents.items():
        for name in named.sure | named.likely:
            for key in map(key_of, name.words if name.given else ()):
                if is_common_name(key) or not in_dictionary(key):
                    bearers[id, key].add(name)
                    bearers[named.group, key].add(name)
    for id, named in documents.items():
        for names in (named.sure, named.likely):
            for lone in [name for name in names if not name.given]:
                key = key_of(lone.family)
                if whole := bearers.get((id, key)) or (named.group and bearers.get((named.group, key))):
                    names.remove(lone)
                    named.likely |= whole


def _scope(named: Named, listed: set[Name], own: Bearers, all_bearers: Bearers, roster: Roster) -> Scope:
    """Another document's monogram counts in one that names its person, uses it as a name, or goes by monograms."""
    people, monograms = roster.numbers_of(named.sure | named.likely | listed), {}
    for letters in named.monograms.printed & all_bearers.keys():
        owners = roster.numbers_of(own.get(letters) or all_bearers[letters])
        if owners & people or letters in named.monograms.acting or len(own) > 1:
            monograms[letters] = owners
    others = (named.never_names - _keys(named.likely)) | named.seldom_names
    others -= _keys(named.sure | listed)
    return Scope(people, named.scanned, monograms, frozenset(filter(roster.is_borne, others)))


def _keys(names: set[Name]) -> set[str]:
    return {key_of(word) for name in names for word in name.words}
