"""Write the month names and forenames that the value types ship with.

Loading them from their libraries takes a second in every worker; the files take a millisecond.
Months and weekdays are the Unicode CLDR's, through Babel. Names are those of Faker's locales.
"""

import importlib
import pkgutil
from collections import defaultdict
from pathlib import Path

import faker.providers.person
from babel import Locale

from docglean.text import fold

FOLDER = Path(__file__).resolve().parents[1] / "src/docglean/extract/types"
LANGUAGES = (
    "en en_GB af ar az be bg bs ca cs cy da de de_AT el es et eu fi fr fr_CA ga gl he hi hr hu hy id is it ka kk lt lv "
    "mk ms mt nb nl pl pt ro ru sk sl sq sr sr_Latn sv sw tr uk"
)
WEEKDAY = 0


def calendar_words() -> dict[str, int]:
    """Each word with its month. A word for two months, such as "listopad", is left out unless English has it."""
    meanings: dict[str, set[int]] = defaultdict(set)
    english = {}
    for language in LANGUAGES.split():
        locale = Locale.parse(language)
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                names = [(name, WEEKDAY) for name in locale.days[context][width].values()]
                names += [(name, month) for month, name in locale.months[context][width].items()]
                for name, month in names:
                    word = fold(name).rstrip(".").removeprefix("de ").removeprefix("d’").removesuffix("-feira")
                    if word.isalpha() and len(word) > 2:
                        meanings[word].add(month)
                        if language == "en":
                            english[word] = month
    months = {word: found - {WEEKDAY} or found for word, found in meanings.items()}
    return {word: found.pop() for word, found in months.items() if len(found) == 1} | english


def forenames() -> set[str]:
    names = set()
    for module in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{module.name}").Provider
        if module.name != "en":  # it lists surnames and everyday words as forenames
            for attribute in ("first_names", "first_names_female", "first_names_male", "first_romanized_names"):
                listed = getattr(provider, attribute, ())
                names |= set() if isinstance(listed, property) else {fold(name) for name in listed}
    return {name for name in names if name.isascii() and name.isalpha() and len(name) > 2}


def write(name: str, heading: str, words: set[str]) -> None:
    (FOLDER / f"{name}.txt").write_text("\n".join([f"# {heading}", *sorted(words), ""]), encoding="utf-8")


if __name__ == "__main__":
    calendar = "".join(f"{word} {month}\n" for word, month in sorted(calendar_words().items()))
    (FOLDER / "months.txt").write_text(calendar, encoding="utf-8")
    write("forenames", "Forenames in the Latin alphabet, from Faker.", forenames())
