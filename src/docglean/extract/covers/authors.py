"""The authors among a cover's lines, or in a block at the document's end."""

from __future__ import annotations

import re

from docglean.extract.covers.guesses import SURE_ODDS, Guess, Scored, signs_of
from docglean.extract.covers.lines import CoverLine, CoverPage, ranges_of
from docglean.extract.covers.vocabulary import common_words, cues_of, words_of
from docglean.extract.types import looks_like_organisation, name_likeness, split_names
from docglean.extract.types.names import LIKELY
from docglean.extract.types.words import words
from docglean.text import fold

LEAST_ODDS = -2.5
"""A page's likeliest byline counts from here; its other lines must be likelier than not."""
LIKE_ITS_NEIGHBOUR = -3.5
"""A name that is set just like an author beside it counts from here."""
NAMED_AS_OTHER = -2.0
"""What a name loses beside or under a word such as "supervisor" or "director"."""
UNLIKE = 1.5
"""A name in another size than the surest one counts from here."""
BLOCK_LINES = 12
"""A closing block of authors is no longer than this."""
_LISTED = re.compile(r",| and | & |;")
_PLAIN_NAME = re.compile(r"(?:[^\W\d_][\w'’.-]* ){1,3}[^\W\d_][\w'’-]+")
_ASIDE = re.compile(r" ?(?:[“\"(<].*?[”\")>]|\S+@\S+)")
_NO_NAME = {"by", "advisor", "client", "thesis", "degree", "kind", "rights", "section", "event", "version"}
_OTHERS = {"advisor", "official", "client"}
_PARTS = {*_OTHERS, "thesis", "section"}
_GLUED = re.compile(r"[a-z]{3}[A-Z]")
_DEGREE = re.compile(r"[BM]\. ?(?:Arch|Sc|Eng|Tech|Phil|Ed)\b")
_LATE_BY = re.compile(r"(?:\S+ ){1,7}by:? (?=[A-Z])")
_MOST_CUE_WORDS = 4


def best_authors(pages: list[Scored]) -> Guess | None:
    """The bylines of the page that is surest of them. A later page wins if it names the same people and more."""
    guesses = [(weight, guess) for scored in pages for weight, guess in _page_authors(scored)]
    if not guesses:
        return None
    best = max(guesses, key=lambda pair: pair[0])[1]
    for _, other in guesses:
        ours, theirs = ({name.partition(",")[0] for name in guess.value} for guess in (best, other))
        is_fuller = theirs > ours or (theirs == ours and len("".join(other.value)) > len("".join(best.value)) + 2)
        if is_fuller and other.signs[0] > 0:
            best = other
    for _, other in guesses:
        if other is not best:
            best.signs[1] = 1.0 if other.value == best.value else -1.0
    return best


def has_closing_heading(text: str) -> bool:
    """Whether a page's text has a line such as "About the authors"."""
    return any(len(row) < 30 and "closing" in cues_of(words_of(row)).whole for row in text.splitlines())


def closing_authors(page: CoverPage) -> list[CoverLine]:
    """The lines that name people under such a heading: each opens an entry, so it stands where the first one does."""
    heading = next((line for line in page.lines if "closing" in line.cues.whole), None)
    found: list[CoverLine] = []
    for line in page.lines[heading.at + 1 :][:BLOCK_LINES] if heading else ():
        if line.cues.whole & {"section", "rights"} or (
            heading and found and line.style == heading.style != found[0].style
        ):
            break
        opens_entry = not found or line.above is heading or line.beside in found or line.gap > 0.5
        if opens_entry and _first_name(line) and not (line.above in found and line.name_likeness < 0.85):
            found.append(line)
        elif not found:
            break
    return found


def closing_names(lines: list[CoverLine]) -> list[str]:
    return list(dict.fromkeys(name for line in lines for name in _first_name(line)))


def _first_name(line: CoverLine) -> list[str]:
    """The people that open a line, before a post or a sentence about them."""
    return split_names(re.split(r" (?:is|was|has|works|holds) ", line.text)[0])


def names_of(lines: list[CoverLine]) -> list[str]:
    """The people in bylines. Lines that are known to be bylines count even if their words are everyday ones."""
    rows: list[str] = []
    for before, line in zip([None, *lines], lines, strict=False):
        text = _without_cue(max(line.byline, line.text, key=lambda text: len(split_names(text))))
        if before and line.above is before and line.gap < 1 and _breaks_a_name(rows[-1], text):
            rows[-1] += ("" if rows[-1].endswith("-") else " ") + text
        else:
            rows.append(text)
    names = [(name, row) for row in rows for part in row.split(";") for name in _row_names(part)]
    return list(dict.fromkeys(name for name, row in names if not _is_a_firm(name, row)))


def _is_a_firm(name: str, row: str) -> bool:
    """Whether a name without initials or a known forename is mostly everyday words, or is followed by "Inc."."""
    surname, _, forenames = name.partition(",")
    given = words_of(forenames)
    if not given or any(
        len(word) == 1 or (word in words("forenames") and word not in common_words()) for word in given
    ):
        return False
    spelt = [*given, *words_of(surname)]
    everyday = sum(len(word) > 3 and word in common_words() for word in spelt)
    return everyday > 1 or (everyday == 1 and (len(surname) > 6 or looks_like_organisation(row)))


def _row_names(row: str) -> list[str]:
    """In a list of people, an item that only its everyday words keep from being a name is one too."""
    person, bar, rest = row.partition(" | ")
    if bar and name_likeness(rest) < name_likeness(person):
        row = person  # the rest is a post or a firm
    names = split_names(row)
    items = [item.strip() for item in _LISTED.split(row) if item.strip()]
    if not names:
        return _plain_name(items[0]) if items else []
    if len(items) > len(names) and all(_PLAIN_NAME.fullmatch(item) for item in items):
        return [name for item in items for name in split_names(item) or _plain_name(item, known_forename=True)]
    return names


def _without_cue(text: str) -> str:
    tokens = text.split()
    if by := _LATE_BY.match(text):
        return text[by.end() :]
    for count in range(min(_MOST_CUE_WORDS, len(tokens) - 1), 0, -1):
        if cues_of(words_of(" ".join(tokens[:count]))).whole & {"by", "advisor"} or tokens[count - 1].endswith(":"):
            return " ".join(tokens[count:])
    return text


def _breaks_a_name(row: str, following: str) -> bool:
    """Whether a row ends in the middle of a name: in a lone forename or an initial, or before a lone surname."""
    *earlier, tail = [item.split() for item in _LISTED.split(row)]
    head = _LISTED.split(following)[0].split()
    if not tail or not head or any(len(item) == 1 for item in earlier) or looks_like_organisation(row):
        return False
    if not earlier:
        return len(tail) == 1 == len(head) or (len(head) == 1 and _LISTED.search(following) is not None)
    if fold(tail[-1]).strip(".") in {"jr", "sr", "iii", *words("degrees")}:
        return False
    return len(tail) == 1 or len(head) == 1 or (len(tail[-1]) == 2 and tail[-1][1] == ".")


def _plain_name(text: str, *, known_forename: bool = False) -> list[str]:
    text = _ASIDE.sub("", text).strip(" *")
    spelt = words_of(text)
    if not _PLAIN_NAME.fullmatch(text) or cues_of(spelt).inside & _NO_NAME or looks_like_organisation(text):
        return []
    is_everyday = common_words().issuperset(word for word in spelt if len(word) > 2)
    if spelt[0] not in words("forenames") and (known_forename or is_everyday):
        return []
    forenames, _, surname = (text.title() if text.isupper() else text).rpartition(" ")
    return [f"{surname}, {forenames}"]


def _page_authors(scored: Scored) -> list[tuple[float, Guess]]:
    page = scored.page
    headings = page.headings()
    bys = [line.at for line in page.lines if "by" in line.cues.whole]
    named = {}
    for odds, line in scored.ranked("author"):
        heading = headings[line.at]
        if odds > -SURE_ODDS and (scored.titled or heading == "by") and _may_name(odds, line):
            is_other = heading in _OTHERS or bool(line.cues.inside & _OTHERS) or sum(at < line.at for at in bys) > 1
            named[line] = odds + NAMED_AS_OTHER * is_other
    if not named or (best := max(named.values())) < LEAST_ODDS:
        return []
    lines = _bylines(page, named)
    if not (names := names_of(lines)):
        return []
    margin = min(odds if line in lines else -odds for line, odds in named.items())
    text = "\n".join(line.text for line in lines)
    guess = Guess(page, lines, ranges_of(lines), text, names, signs_of(margin, 0.0, page, lines))
    return [(min(best, 4.0) - 0.3 * page.number - SURE_ODDS * _is_run_together(names), guess)]


def _bylines(page: CoverPage, named: dict[CoverLine, float]) -> list[CoverLine]:
    """The surest line, with the likely ones that no other part of the page parts from it."""
    surest = max(named, key=named.__getitem__)
    lines = [surest]
    for line, odds in named.items():
        first, last = sorted((line.at, surest.at))
        between = [other for other in page.lines[first + 1 : last] if other.overlaps(line) and other not in named]
        is_parted = any(_parts_bylines(other, page) for other in between)
        least = min(named[surest] - 0.2, 0.0 if page.same_size(line, surest) else UNLIKE)
        if line is not surest and odds > least and not is_parted:
            lines.append(line)
    for line, odds in named.items():
        is_plain = line.name_likeness > LIKELY or (line.name_likeness and not page.scanned)
        is_other = line.cues.inside & _OTHERS or "earlier-degree" in line.cues.opening
        is_alike = any(other.style == line.style and _are_adjacent(line, other) for other in lines)
        if odds > LIKE_ITS_NEIGHBOUR and line not in lines and is_plain and is_alike and not is_other:
            lines.append(line)
    return sorted(lines, key=lambda line: line.at)


def _are_adjacent(one: CoverLine, other: CoverLine) -> bool:
    first, second = sorted((one, other), key=lambda line: line.at)
    return second.beside is first or (second.above is first and second.gap < 1.2)


def _parts_bylines(line: CoverLine, page: CoverPage) -> bool:
    """Another heading does; and so does "Submitted by" after "Prepared by"."""
    is_second = line.heading == "by" and any(other.heading == "by" for other in page.lines[: line.at])
    return is_second or line.heading in _PARTS


def _is_run_together(names: list[str]) -> bool:
    """Whether OCR has lost the spaces, as in "AnnB.Lee"."""
    return any(_GLUED.search(name) for name in names)


def _may_name(odds: float, line: CoverLine) -> bool:
    if (
        line.cues.whole & {"by", "link"}
        or "kind" in line.cues.closing
        or _DEGREE.match(line.text)
        or ("earlier-degree" in line.cues.opening and (line.dates or line.is_organisation or len(line.words) < 3))
    ):
        return False
    return bool(line.name_likeness or (odds > LEAST_ODDS / 2 and (names_of([line]) or len(line.words) == 1)))
