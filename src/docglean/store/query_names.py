"""Distinct names for the columns of views, and of the exports that mirror them."""

from collections.abc import Container, Iterable, Sequence


def unique(name: str, taken: Container[str], pattern: str = "{}_{}") -> str:
    """The name, numbered if need be. `taken` holds names in lower case."""
    candidate, number = name, 1
    while candidate.lower() in taken:
        number += 1
        candidate = pattern.format(name, number)
    return candidate


def distinct(names: Iterable[str], pattern: str = "{}_{}") -> list[str]:
    """The names, with a number after each that repeats an earlier one in any case."""
    found: dict[str, str] = {}
    for name in names:
        free = unique(name, found, pattern)
        found[free.lower()] = free
    return list(found.values())


def field_columns(fixed: Sequence[str], fields: Iterable[str]) -> list[str]:
    """The columns of fields that stand beside fixed ones: a field `status` becomes `field_status`."""
    return distinct([*fixed, *(f"field_{name}" if name.lower() in fixed else name for name in fields)])[len(fixed) :]


def column_keys(headers: list[str]) -> list[tuple[str, int]]:
    """Each of a table's headers with the number of equal ones before it, as they may be empty or repeated."""
    return [(header, headers[:index].count(header)) for index, header in enumerate(headers)]
