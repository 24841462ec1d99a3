"""The currency of an amount, as an ISO 4217 code where its sign stands for just one."""

from docglean.extract.types.numbers import currency_of

_CODES = {
    "€": "EUR",
    "euro": "EUR",
    "euros": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₽": "RUB",
    "руб": "RUB",
    "₩": "KRW",
    "원": "KRW",
    "₺": "TRY",
    "₪": "ILS",
    "₫": "VND",
    "฿": "THB",
    "円": "JPY",
    "zł": "PLN",
    "kč": "CZK",
    "ft": "HUF",
    "us$": "USD",
    "ca$": "CAD",
    "au$": "AUD",
    "a$": "AUD",
    "nz$": "NZD",
    "r$": "BRL",
    "hk$": "HKD",
    "s$": "SGD",
}


def currency_code(amount: str) -> str:
    """Empty for a bare number. A sign of several currencies, such as $, ¥ or kr, stays as printed."""
    sign = currency_of(amount)
    return _CODES.get(sign.lower().rstrip("."), sign)
