"""Postal addresses and postcodes, by their shape in running text or by their label."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from docglean.extract.names.lexicon import grades_of
from docglean.redact.tokens import CAPITAL, LETTER, key_of
from docglean.redact.vocabulary import cues, printed_cues
from docglean.text import HAN, HANGUL, bare_label, fold

_LONGEST_ADDRESS = 160
_POSTCODE_REACH = 70
"""Characters after a street in which a bare number may be its postcode."""


def _any_of(name: str) -> str:
    return f"(?i:{'|'.join(map(re.escape, sorted(printed_cues(name), key=len, reverse=True)))})"


_NAME = rf"(?:{CAPITAL}[\w'’-]*\.?|\d{{1,3}}(?i:st|nd|rd|th))"
_LINKED = rf"(?:{_NAME}|(?:d[aeiou][ils]?|dell[aeo]|l[ae]s?|los|van|der|von|of)(?= )|[dl]['’]\w+)"
_NUMBER = r"\d{1,5}(?: ?[A-Za-z](?![\w.]))?(?: ?[-‑–/] ?\d{1,5}[A-Za-z]?)?(?!\w|[.,:]\d)"
_UNIT = rf"(?:{_any_of('units_of_address')}\b\.? ?#?|#) ?(?:\d[\w-]*|[A-Z]\d*\b)"
_OPENING = r"(?<![\w.,:/$€£-])|(?<=[^\d\s][:,])"
_STREETS = re.compile(
    rf"(?:{_OPENING})(?:{_UNIT},?[ \n])?(?:"
    rf"(?:{_NUMBER}|One|Two|Three|Four|Five|Six|Ten),? {_NAME} +(?:(?:{_NAME}|\d\d) +){{0,3}}"
    rf"(?={CAPITAL}){_any_of('street_last')}\b(?: [NS]?[EW]?\b(?<! ))?"
    rf"|\d{{2,5}} [NSEW]\.? {_NAME}(?=,| ?\n)"
    rf"|{_NUMBER}(?: bis| ter)?,? {_any_of('street_after_number')}\.?(?: {_LINKED}){{1,6}}(?<![ a-z]{{2}}\b\.)"
    rf"|(?!via ){_any_of('street_first')}(?:\. ?| )(?:(?:\d{{1,3}} |{_LINKED} ){{0,5}}{_LINKED}|\d{{1,3}}[A-Z]?),? "
    rf"(?:(?i:n[o°º]?|nr|д)\.? ?|# ?)?{_NUMBER}"
    rf"|(?:{CAPITAL}{LETTER}+(?:er|e|em|en) |(?:{CAPITAL}{LETTER}+-)+)?"
    rf"(?={CAPITAL})(?:{LETTER}{{3,}}{_any_of('street_endings')}|(?<=[ -]){_any_of('street_alone')})\.? ?{_NUMBER}"
    rf"|(?i:plot|house|flat|door) (?i:no)\.? ?{_NUMBER}(?:, ?{_NAME}(?: {_NAME})?)?"
    r"|(?i:p\.? ?o\.? ?box|post office box|postfach|postbus|apartado|caixa postal|boîte postale) ?#?\d{2,7}\b"
    rf")(?:\.?,?[ \n]{_UNIT})*"
    rf"|[{HAN}]{{2,24}}(?:路|街|大道|巷|弄|丁目)\d+(?:[号號番-]\d*)+(?:[\d{HAN}]{{0,8}}[室楼樓层])?"
    rf"|[{HAN}]{{1,3}}[都道府県][{HAN}]{{1,8}}[市区町村][{HAN}]{{1,8}}\d+(?:(?:丁目|番地?|[-−])\d+)+号?"
    rf"|[{HANGUL}]+[구군시] [{HANGUL}\d]+[로길](?: ?\d+번?길)? \d+(?:-\d+)?"
)
_CODE = (
    r"(?:\d{5}-\d{3,4}|\d{4}-\d{3}|\d\d-\d{3}|\d{3} \d\d|\d{3}-\d{4}|\d{4} ?[A-Z]{2}(?= [A-Z])|(?:[A-Z]{1,2}-)?\d{4,6})"
    r"(?![\w/-]|[.,:]\d)"
)
_CODE_BY_TOWN = re.compile(rf"(?<![\w.,/-])(?:{_CODE}(?=[ ,–-]+{CAPITAL})|(?<={LETTER}[ ,-]){_CODE})")
_CODE_AND_TOWN = re.compile(rf"(?<![\w.,/#-])({_CODE})(?: +|\n(?={LETTER}+$))({CAPITAL}{LETTER}+)", re.MULTILINE)
_TOWN_AND_CODE = re.compile(rf"({CAPITAL}{LETTER}+)(?: ?[-–] ?|,? )(\d{{6}})(?![\w/-]|[.,:]\d)")
"""As in India, China and Russia."""
_LABELLED_CODE = re.compile(rf"\b{_any_of('before_postcode')}(?: ?[:-] ?| )({_CODE})")
_SURE_CODES = re.compile(
    r"\b[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b"  # Royal Mail leaves out the other letters
    r"|\b[ABCEGHJ-NPRSTVXY]\d[A-Z] \d[A-Z]\d\b"
    r"|(?<=〒)\d{3}-\d{4}|(?<=〒 )\d{3}-\d{4}"
)
_STATE_AND_CODE = re.compile(
    rf"{LETTER}\.?(?:, ?| )\s*{_any_of('states').replace('?i', '?')}\.?,? +(\d{{5}}(?:-\d{{4}})?|\d{{9}})\b(?![.,]\d)"
)
_BEFORE_TOWN = re.compile(
    rf"(?:^|(?<=[\n\t:,])) ?(\d{{1,5}} (?:[\w.#]+ ){{0,4}}{_NAME})"
    rf"(?=,?[ \n]*[,\n] ?(?:{_NAME},? +){{1,4}}[A-Z]{{2}} +\d{{5}}\b)"
    rf"|(?<![\w-])((?:{_NAME} )?{CAPITAL}{LETTER}{{2,}}\.?(?: [a-zà-ž]+)? {_NUMBER})"
    rf"(?=(?:, ?|\n| [-–|•·] )(?:[A-Z]{{2}} )?{_CODE}\s+({CAPITAL}{LETTER}+))"
)
"""A street without a word that shows it to be one."""


def find_addresses(text: str) -> Iterator[str]:
    """Streets with their numbers, and postcodes. The town is left, as it is wherever else it stands."""
    for line in _lines_with_figures(text):
        streets = [found.span() for found in _STREETS.finditer(line)]
        for found in _BEFORE_TOWN.finditer(line):
            start, end = found.span(1 if found[1] else 2)
            if (found[1] or _is_town(found[3])) and all(last != end for _, last in streets):
                streets.append((start, end))
        for start, end in streets:
            yield line[start:end]
            code = _CODE_BY_TOWN.search(line, end, end + _POSTCODE_REACH)
            is_beside = code and not re.search(r"[\d:]|\n.*\n.*\n|\w{4}\. ", line[end : code.start()])
            if code and is_beside and not _is_year(code[0]) and code.start() not in dict(streets):
                yield code[0]
        yield from _SURE_CODES.findall(line)
        yield from _STATE_AND_CODE.findall(line)
        yield from _LABELLED_CODE.findall(line)
        yield from (code for town, code in _TOWN_AND_CODE.findall(line) if _is_town(town))
        yield from (code for code, town in _CODE_AND_TOWN.findall(line) if _is_town(town) and not _is_year(code))


def labelled_addresses(values: Iterable[tuple[str, str]]) -> Iterator[str]:
    """From labels and their values. A home's address goes whole; another keeps what follows its street."""
    for label, value in values:
        keys = re.findall(r"[^\W\d_]+", fold(bare_label(label)))
        kinds = {kind for kind in ("postcode", "home", "address") if key_of(label).endswith(tuple(cues(kind)))}
        if not kinds or not cues("not_postal").isdisjoint(keys) or len(value) > _LONGEST_ADDRESS:
            continue
        if "postcode" in kinds:
            yield from re.findall(r"^(?=.{0,7}\d)[\dA-Za-z -]{3,10}$", value)
        elif not re.search(r"@|://|www\.|[:：]$|^[\W\dA-Fa-fx]*$", value):
            street = _STREETS.search(value)
            if "home" in kinds or (not street and re.search(rf"\d|,|[{HAN}{HANGUL}]", value)):
                yield from (value, *(line for line in value.split("\n") if re.search(r"\d| ", line)))
            elif street:
                yield value[: street.end()]


def _lines_with_figures(text: str) -> Iterator[str]:
    """Runs of such lines, each with the line after it."""
    return (found[0] for found in re.finditer(r"^(?:[^\d\n]*+\d.*\n?(?:[^\d\n]{0,40}\n)?)+", text, re.MULTILINE))


def _is_town(word: str) -> bool:
    grades = grades_of(word)
    return grades.place > 1 and not grades.english


def _is_year(code: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", code))
