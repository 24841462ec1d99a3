"""E-mail addresses, telephone numbers, bank and card numbers, and national identifiers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib import import_module
from itertools import pairwise
from typing import Literal

import phonenumbers
import re2
from stdnum import iban, luhn

from docglean.redact.tokens import key_of

Kind = Literal["phones", "accounts", "identifiers"]

REGIONS = ("US", "GB", "FR", "DE", "BR", "CN", "VN", "AU", "IN")
"""Whose way of printing a telephone number is known without a country code or a label."""

_LOCAL, _HOST = r"[\p{Latin}\d_][\p{Latin}\d._%+'’-]*", r"[\p{Latin}\d-]+"
_AT = r"(?:[@＠]|%40|@\n| ?[\[(]at[\])] ?)"
_DOT = r"(?:\.| ?[\[(]dot[\])] ?)"
EMAIL = re2.compile(rf"(?:\{{[^{{}}\n]{{1,200}}\}}|{_LOCAL}){_AT}{_HOST}(?:{_DOT}{_HOST})*{_DOT}[A-Za-z]{{2,}}")

_NUMBER = re.compile(r"(?<![0-9A-Za-z])(?:\(?\+ ?)?\(?\d{1,19}(?:(?:\)? ?[-.‐‑–/]? ?\(?|\xa0)\d{1,19}){0,9}(?!\d)")
_DIGITS = re.compile(r"\d+")
_ENOUGH_DIGITS = re.compile(r"\d(?:\D{0,3}\d){3}")
_FEWEST_DIGITS, _MOST_PHONE_DIGITS = 7, 15
_CUE_REACH = 48
_BETWEEN = r"[^\d\n]{0,30}\n?[^\w\n]{0,3}$"
_PHONE_CUE = re.compile(
    r"(?:\b(?:t[eé]l|t[eé]l[eé]?(?:phone|fone|fono|fon|fax)s?|phones?|fone|fax|mobile?|cell|celular|portable|call|"
    rf"whatsapp|điện thoại|sđt|đt)\b|电话|電話|手机|传真|联系方式){_BETWEEN}",
    re.IGNORECASE,
)
_LABELS: dict[Kind, str] = {
    "accounts": r"iban|(?:bank )?(?:account|acct|a/c|card) ?(?:no|number|#)|bank account|routing(?: number)?|sort code|"
    r"kontonummer|num[ée]ro de compte|conta corrente|số tài khoản|银行账号|卡号|账号",
    "identifiers": r"ssn|social (?:security|insurance)|national (?:id|insurance|identity)|passport|passeport|"
    r"passaporte|nhs|bsn|pesel|cpf|nif|dni|aadhaar|personnummer|steuer-?id|tax ?(?:payer )?id|driver'?s licen[cs]e|"
    r"id card|s[ée]curit[ée] sociale|cccd|cmnd|身份证号?码?|护照号?码?",
}
_LABELLED = {
    kind: re.compile(
        rf"(?i:(?<![a-z])(?:{labels})(?![a-z])(?: ?(?:number|no|nr|n°|is))*)[\s.:：#]{{0,6}}"
        r"([A-Z]{0,3}\d{1,20}(?:[ .-]\d{2,20}){0,6}[A-Z]?)(?![0-9A-Za-z])"
    )
    for kind, labels in _LABELS.items()
}
_FEWEST_LABELLED_DIGITS = 6
_CARD = re.compile(r"(?<![\w.,/-])[2-6]\d{3}(?:\d{11,12}|([ -])\d{4}\1\d{4}\1\d{4}|([ -])\d{6}\2\d{4,5})(?![\w-]|\.\d)")
_IBAN = re.compile(r"(?<![0-9A-Za-z])[A-Za-z]{2}\d\d(?:[ \xa0\n-]?[0-9A-Za-z]{1,4}){3,8}")
_SHORTEST_IBAN = 15
_NATIONAL = {
    # The module of python-stdnum that checks it, and the shape that tells it without a label.
    "us.ssn": r"\d{3}-\d\d-\d{4}",
    "us.itin": r"9\d\d-\d\d-\d{4}",
    "ca.sin": r"\d{3}-\d{3}-\d{3}",
    "br.cpf": r"\d{3}\.\d{3}\.\d{3}-\d\d",
    "cn.ric": r"\d{17}[\dXx]",
    "fr.nir": r"[12] ?\d\d ?\d\d ?\d[\dAB] ?\d{3} ?\d{3} ?\d\d",
    "es.dni": r"\d{8}-?[A-Z]",
    "es.nie": r"[XYZ]-?\d{7}-?[A-Z]",
    "it.codicefiscale": r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]",
    "se.personnummer": r"(?:\d\d)?\d{6}[-+]\d{4}",
    "fi.hetu": r"\d{6}[-+A]\d{3}[\dA-Y]",
    "be.nn": r"\d\d\.\d\d\.\d\d-\d{3}\.\d\d",
    "ch.ssn": r"756\.\d{4}\.\d{4}\.\d\d",
    "cl.rut": r"\d\d?\.\d{3}\.\d{3}-[\dKk]",
    "kr.rrn": r"\d{6}-\d{7}",
    "mx.curp": r"[A-Z]{4}\d{6}[HM][A-Z]{5}[\dA-Z]\d",
    "in_.aadhaar": r"[2-9]\d{3} \d{4} \d{4}(?! \d)",
    "gb.nhs": r"[4-7]\d\d \d{3} \d{4}",
    "": r"[A-CEGHJ-PR-TW-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]",  # a British national insurance number has no checksum
}
_SHAPES = {module: re.compile(shape) for module, shape in _NATIONAL.items()}
_ANY_SHAPE = re.compile(
    rf"(?<![0-9A-Za-z.-])(?=[\dA-Z]{{1,6}}[ .-]?\d)(?:{'|'.join(_NATIONAL.values())})(?![0-9A-Za-z]|-\d)"
)
_NORTH_AMERICAN = re.compile(r"(?:1[-. ])?(?:\([2-9]\d\d\) ?-?|[2-9]\d\d[-.‐‑–/])\d{3}[-.‐‑–]\d{4}")
_CHINESE_MOBILE = re.compile(r"1[3-9]\d{9}")
_DATE = re.compile(r"\d{4}[-./]\d\d?[-./]\d\d?\b|\d\d?[-./]\d\d?[-./]\d{4}\b|(?:19|20)\d\d ?[-–] ?(?:19|20)\d\d$")

Identifier = tuple[Kind, str, str]
"""Its kind, the number as printed, and what its spellings share."""


def find_numbers(text: str, regions: Sequence[str] = REGIONS) -> Iterator[Identifier]:
    """The sensitive numbers, told by checksum and shape or by the label before them."""
    # Only the lines with enough digits are read, each with the end of the line before it, which may be its label.
    lines = text.split("\n")
    text = "".join(
        f"{line}\n" if _ENOUGH_DIGITS.search(before) else f"{before[-_CUE_REACH:]}\n{line}\n"
        for before, line in pairwise(["", *lines])
        if _ENOUGH_DIGITS.search(line)
    )
    yield from _phones(text, tuple(regions))
    for match in _CARD.finditer(text):
        groups = _DIGITS.findall(match[0])
        are_years = all(len(group) == 4 and group.startswith("20") for group in groups)
        if luhn.is_valid("".join(groups)) and not are_years:
            yield "accounts", match[0], key_of(match[0])
    for match in _IBAN.finditer(text):
        key = key_of(match[0])  # the pattern may have taken the next word along
        for end in range(len(key), _SHORTEST_IBAN - 1, -1):
            if _passes_mod_97(key[:end]) and iban.is_valid(key[:end], check_country=False):
                yield "accounts", key[:end].upper(), key[:end]
    for printed in set(_ANY_SHAPE.findall(text)):
        if any(shape.fullmatch(printed) and _is_valid(module, printed) for module, shape in _SHAPES.items()):
            yield "identifiers", printed, key_of(printed)
    for kind, pattern in _LABELLED.items():
        for printed in pattern.findall(text):
            if sum(map(str.isdigit, printed)) >= _FEWEST_LABELLED_DIGITS and not _DATE.fullmatch(printed):
                yield kind, printed, key_of(printed)


def _passes_mod_97(key: str) -> bool:
    """The library's check, at a hundredth of its cost."""
    return int("".join(str(int(character, 36)) for character in key[4:] + key[:4])) % 97 == 1


def _is_valid(module: str, printed: str) -> bool:
    # An SSN has no checksum, and the library refuses those that have been published, which people do use.
    return module in ("", "us.ssn") or bool(import_module(f"stdnum.{module}").is_valid(printed))


def _phones(text: str, regions: tuple[str, ...]) -> Iterator[Identifier]:
    for match in _NORTH_AMERICAN.finditer(text):
        around = text[max(match.start() - 1, 0) : match.start()] + text[match.end() : match.end() + 1]
        if not any(map(str.isdigit, around)):
            yield "phones", match[0], key_of(match[0])[-10:]
    for match in _NUMBER.finditer(text):
        if len(match[0]) < _FEWEST_DIGITS:
            continue
        start = match.start()
        is_labelled = bool(_PHONE_CUE.search(text, max(start - _CUE_REACH, 0), start))
        is_chinese = bool(_CHINESE_MOBILE.fullmatch(match[0])) and not text[max(start - 9, 0) : start].isascii()
        if found := _phone(match[0], is_labelled or is_chinese, regions):
            yield "phones", *found


@lru_cache(maxsize=4096)
def _phone(printed: str, is_labelled: bool, regions: tuple[str, ...]) -> tuple[str, str] | None:
    """The telephone number with which a run of numbers begins, and its digits without country or trunk code."""
    is_international = printed.startswith(("+", "(+"))
    groups = list(_DIGITS.finditer(printed))
    if _DATE.match(printed) or not (is_labelled or is_international or 1 < len(groups) <= 5):
        return None
    heads = [printed[: group.end()] for group in reversed(groups)] if is_labelled or is_international else [printed]
    heads = [head for head in heads if _FEWEST_DIGITS <= len(key_of(head)) <= _MOST_PHONE_DIGITS]
    for head in heads:
        for region in [None] if is_international else regions:
            try:
                number = phonenumbers.parse(head, region)
            except phonenumbers.NumberParseException:
                continue
            if phonenumbers.is_valid_number(number) and (is_labelled or is_international or _is_printed(number, head)):
                return head, str(number.national_number)
    is_decimal = len(groups) == 2 and "." in printed
    if heads and not is_decimal and (is_labelled or (is_international and len(key_of(heads[0])) > 9)):
        return heads[0], key_of(heads[0])
    return None


def _is_printed(number: phonenumbers.PhoneNumber, printed: str) -> bool:
    """Whether the digits are grouped as their country does it, and not as in a table of figures."""
    groups = _DIGITS.findall(printed)
    usual = _DIGITS.findall(phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL))
    is_marked = printed.startswith(("0", "(")) or len(groups) > 2
    return groups == usual and is_marked and len("".join(groups)) > 9 and (len(groups) > 2 or "." not in printed)
