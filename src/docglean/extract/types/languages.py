"""Languages, by their codes and by their names in English and in themselves."""

import re

from docglean.text import fold

_LANGUAGES = """\
ar ara Arabic العربية, bg bul Bulgarian български, ca cat Catalan català, cs cze ces Czech čeština,
cy wel cym Welsh Cymraeg, da dan Danish dansk, de ger deu German Deutsch, el gre ell Greek ελληνικά, en eng English,
es spa Spanish español, et est Estonian eesti, fa per fas Persian فارسی, fi fin Finnish suomi,
fr fre fra French français, he heb Hebrew עברית, hi hin Hindi हिन्दी, hr hrv Croatian hrvatski, hu hun Hungarian magyar,
id ind Indonesian, it ita Italian italiano, ja jpn Japanese 日本語, ko kor Korean 한국어, la lat Latin,
lt lit Lithuanian lietuvių, lv lav Latvian latviešu, ms may msa Malay, nl dut nld Dutch Nederlands,
no nor Norwegian norsk, pl pol Polish polski, pt por Portuguese português, ro rum ron Romanian română,
ru rus Russian русский, sk slo slk Slovak slovenčina, sl slv Slovenian slovenščina, sr srp Serbian српски,
sv swe Swedish svenska, th tha Thai ไทย, tr tur Turkish Türkçe, uk ukr Ukrainian українська, vi vie Vietnamese,
zh chi zho Chinese 中文"""
"""Each has its ISO 639-1 code, its MARC code, and what else it goes by."""
_CODES = {fold(name): entry.split()[:2] for entry in _LANGUAGES.split(",") for name in entry.split()}
_NAMES = {entry.split()[0]: next(filter(str.istitle, entry.split())) for entry in _LANGUAGES.split(",")}
_TAG = re.compile(r"([a-z]{2})(?:[-_]\w+)*")


def language_code(text: str) -> str | None:
    """The ISO 639-1 code of a named language. A tag such as "en-GB" stays as it is."""
    key = fold(text).strip(" .")
    return _CODES[key][0] if key in _CODES else text if _TAG.fullmatch(key) else None


def language_name(code: str) -> str:
    """The English name of a language such as "en" or "en-GB", else the code itself."""
    return _NAMES.get(tag[1], code) if (tag := _TAG.fullmatch(code.lower())) else code


def marc_language(text: str) -> str | None:
    """The three letters that MARC has for a language."""
    key = tag[1] if (tag := _TAG.fullmatch(fold(text))) else fold(text)
    return _CODES[key][1] if key in _CODES else text if re.fullmatch("[a-z]{3}", text) else None
