"""Which spellings of names stand for one person."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cache
from itertools import combinations

from rapidfuzz.distance import OSA

from docglean.redact.people.names import Name
from docglean.redact.tokens import key_of
from docglean.redact.vocabulary import is_anyones, is_forename, printed_cues

_SHORTEST_MISSPELT = 6


def people_of(names: Iterable[Name]) -> list[list[Name]]:
    """The names by person, the fullest first. A short form goes to a person only if it fits no other."""
    people: list[list[Name]] = []
    fitting: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    by_forename: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for name in sorted(set(names), key=_fullest_first):
        fits = [number for number in fitting[_handle(name)] if _agree(people[number][0], name)]
        fits = fits or list(fitting[_whole(name)] if len(name.given) > 1 else ())
        fits = fits or [number for number in by_forename[name.given[:1]] if _is_slip(people[number][0], name)]
        if len(fits) == 1:
            people[fits[0]].append(name)
        else:
            # An ambiguous form fits itself from now on, so that its other spellings join it.
            if fits:
                fitting[_handle(name)].clear()
            for handle in [_handle(name)] if fits else _handles(name):
                fitting[handle].add(len(people))
            by_forename[name.given[:1]].append(len(people))
            people.append([name])
    return people


def _fullest_first(name: Name) -> tuple[bool, bool, int, bool, bool, Name]:
    opens_with_initial = bool(name.given) and len(name.given[0]) == 1
    is_short = any(key_of("".join(name.given[:1])) in shorts for shorts in _short_forms().values())
    return not name.given, opens_with_initial, -len(str(name).split()), is_short, name.family.isupper(), name


@cache
def _short_forms() -> dict[str, list[str]]:
    return {forename: shorts for forename, *shorts in map(str.split, printed_cues("short_forms"))}


def _handle(name: Name) -> tuple[str, ...]:
    return tuple(sorted(key_of(word) for word in (*name.given[:1], name.family)))


def _whole(name: Name) -> tuple[str, ...]:
    """A handle that only the same words have."""
    return tuple(map(key_of, (*name.given, name.family)))


def _handles(name: Name) -> Iterator[tuple[str, ...]]:
    """Those of the name and of its shorter forms."""
    yield _handle(name)
    if name.given:
        for surname in name.surnames:
            yield from (_handle(Name(surname, given)) for given in (name.given[:1], (name.given[0][0],), ()))
        if len(name.given[-1]) > 1:  # some go by their second forename
            yield _handle(Name(name.family, name.given[-1:]))
        if len(name.given) > 2 and not name.has_initial:  # all but a family name that stands first
            yield _whole(Name(name.family, name.given[1:]))
        for short in _short_forms().get(key_of(name.given[0]), ()):
            yield _handle(Name(name.family, (short,)))
        if len(name.given[0]) > 1:
            yield _handle(Name(name.given[0]))
            yield _handle(Name(name.given[0], (name.family.split()[-1][0],)))
            yield _handle(Name(name.family, (name.given[0].partition("-")[0],)))
        if len(name.given) > 1:  # it is not always known which of the words are surnames
            yield from (_handle(Name(last, (first,))) for first, last in combinations(name.words, 2))


def _is_slip(one: Name, other: Name) -> bool:
    """Whether two surnames are a letter apart, and one of them is nobody's as far as the lists know."""
    keys = key_of(one.family), key_of(other.family)
    is_spelt_out = bool(one.given) and not one.has_initial and min(map(len, keys)) >= _SHORTEST_MISSPELT
    return is_spelt_out and OSA.distance(*keys, score_cutoff=1) == 1 and not all(map(is_anyones, keys))


def _agree(full: Name, other: Name) -> bool:
    pairs = zip(map(key_of, full.given[1:]), map(key_of, other.given[1:]), strict=False)
    return all(one.startswith(two) or two.startswith(one) for one, two in pairs)


def parted(names: set[Name], known: Set[str]) -> set[Name]:
    """The names, with each that is two run together cut in two. `known` are the keys of full names."""
    found = set()
    for name in names:
        spelt = str(name).split()
        cuts = (at for at in range(2, len(spelt) - 1) if is_forename(spelt[at]) and not is_forename(spelt[at - 1]))
        cut = next((at for at in cuts if known & {key_of("".join(spelt[:at])), key_of("".join(spelt[at:]))}), 0)
        found |= {Name.of(" ".join(part)) or name for part in (spelt[:cut], spelt[cut:])} if cut else {name}
    return found
