"""The Windows code pages of RTF and of Word's binary formats."""

import codecs
from functools import lru_cache

_MAC = {10000: "mac_roman", 10006: "mac_greek", 10007: "mac_cyrillic", 10029: "mac_latin2", 65001: "utf-8"}
_OF_CHARSET = {
    77: 10000,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    0: 1252,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}


@lru_cache(maxsize=64)
def encoding_of(code_page: int) -> str:
    """Python's name for a code page; Western European for one that it lacks."""
    try:
        return codecs.lookup(_MAC.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return "cp1252"


def charset_encoding(charset: int) -> str | None:
    """The encoding that a font's character set implies, if it implies one."""
    return encoding_of(_OF_CHARSET[charset]) if charset in _OF_CHARSET else None


def join_surrogates(text: str) -> str:
    """Text that was put together from UTF-16 units."""
    return text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
