"""What raised characters become in plain text: a footnote mark goes, and a power stays a superscript."""

import re

_SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_POWER = re.compile(r"[-−–+]?\d+|\d[-−+]")
_NOTE_MARKS = re.compile(r"[(\[]?(?:\d{1,3}|[*∗†‡§]+)(?:(?:[,–-] ?|(?=[*∗†‡§]))(?:\d{1,3}|[*∗†‡§]+))*[)\]]?,?")
_LETTER_MARKS = re.compile(r"\(?[a-h](?:, ?[a-h])*\)?")
_FIGURE = re.compile(r"\d[\d.,]*%?$")
_SYMBOL = re.compile(r"(?<![^\W\d])(?:[a-zµμΑ-ω]{1,2}|[A-Z]|[KCMD][Mm])$|\d ?\)$")
"""A unit or a variable, or the end of a bracket with a figure in it."""
_BASES = ("2", "10")
_ORDINAL_LETTERS = ("a", "e", "o", "d", "h")
_REACH = 24


def on_the_line(before: str, raised: str, after: str) -> str:
    """What stands for some raised text, given the text of its paragraph on either side."""
    mark, before = raised.strip(), before[-_REACH:]
    if not mark:
        return raised
    if before[-1:].strip() or (before.strip() and not after[:1].isalnum() and _FIGURE.search(before.rstrip())):
        return raised.replace(mark, _after(before.rstrip(), mark))
    # It opens a footnote or names an isotope, and must not become a digit of what follows.
    return raised.translate(_SUPERSCRIPTS) if after[:1].isdigit() and raised == mark else raised


def _after(before: str, mark: str) -> str:
    figure = _FIGURE.search(before)
    if _POWER.fullmatch(mark):
        # Two raised digits after a figure may be cents or minutes.
        is_power = not mark.isdigit() or _SYMBOL.search(before) or (figure and (figure[0] in _BASES or len(mark) > 1))
        return mark.translate(_SUPERSCRIPTS) if is_power else ""
    if _NOTE_MARKS.fullmatch(mark):
        return "," if mark.endswith(",") else ""
    is_ordinal = figure and mark in _ORDINAL_LETTERS and len(figure[0].rstrip(".")) <= 2
    return "" if figure and not is_ordinal and _LETTER_MARKS.fullmatch(mark) else mark
