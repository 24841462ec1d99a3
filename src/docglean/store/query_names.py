"""Names for the columns of views, and of the exports that mirror them."""

from collections.abc import Iterable, Sequence

from docglean.templates.naming import distinct


def field_columns(fixed: Sequence[str], fields: Iterable[str]) -> list[str]:
    """The columns of fields that stand beside fixed ones: a field `status` becomes `field_status`."""
    return distinct([*fixed, *(f"field_{name}" if name.lower() in fixed else name for name in fields)])[len(fixed) :]


def column_keys(headers: list[str]) -> list[tuple[str, int]]:
    """Each of a table's headers with the number of equal ones before it, as they may be empty or repeated."""
    return [(header, headers[:index].count(header)) for index, header in enumerate(headers)]
