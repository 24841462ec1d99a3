"""The likely names that a release still has, ranked for whoever checks it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from docglean.record import Record
from docglean.redact.report import FileReport, LikelyName
from docglean.redact.tokens import key_of
from docglean.redact.vocabulary import in_dictionary, is_common_name

_FEWEST_FILES = 3
_SHARE_OF_WORDING = 0.8
"""Of a group's files that hold a phrase, from which it is taken for their template's own."""


def rank_names_left(files: list[FileReport], records: Iterable[Record]) -> list[LikelyName]:
    """The likeliest first. Labels and fixed wording come last, and are taken off the files' own lists."""
    by_path = {file.path: file for file in files if not file.left_out}
    paths: defaultdict[str, list[str]] = defaultdict(list)
    sizes, counts = Counter[str | None](), Counter[tuple[str | None, str]]()
    wording: set[str] = set()
    for record in records:
        if file := by_path.get(record.path):
            sizes[record.group] += 1
            labels = "\n".join(value.label for value in record.fields.values())
            wording.update(text for text in file.names_left if text in labels)
            for text in file.names_left:
                paths[text].append(file.path)
                counts[record.group, text] += 1
    for (group, text), count in counts.items():
        if group and count >= max(_FEWEST_FILES, _SHARE_OF_WORDING * sizes[group]) and _listed_share(text) < 1:
            wording.add(text)
    for file in files:
        file.names_left = [text for text in file.names_left if text not in wording]
    names = [LikelyName(text, sorted(found), text in wording) for text, found in paths.items()]
    return sorted(names, key=_likeliest_first)


def _listed_share(text: str) -> float:
    keys = [key_of(word) for word in text.split()]
    return sum(is_common_name(key) and not in_dictionary(key) for key in keys) / len(keys)


def _likeliest_first(name: LikelyName) -> tuple[bool, bool, float, int, str]:
    share = _listed_share(name.text)
    return name.is_wording, not (share and " " in name.text), -share, len(name.paths), name.text
