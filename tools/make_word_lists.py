"""Write the month names that the value types ship with.

Loading them from their library takes a second in every worker; the file takes a millisecond.
Months and weekdays are the Unicode CLDR's, through Babel.
"""

from collections import defaultdict
from pathlib import Path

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


if __name__ == "__main__":
    calendar = "".join(f"{word} {month}\n" for word, month in sorted(calendar_words().items()))
    (FOLDER / "months.txt").write_text(calendar, encoding="utf-8")
