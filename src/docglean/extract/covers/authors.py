"""The authors among a cover's lines: each line that could name one, weighed beside the surest."""

from __future__ import annotations

import math
import re

from docglean.extract.covers.bylines import body_of, names_of, passed_over, runs_on
from docglean.extract.covers.guesses import SURE_ODDS, Guess, Judge, Scored, Signs, bounded
from docglean.extract.covers.lines import CoverLine, CoverPage, ranges_of
from docglean.extract.covers.vocabulary import is_everyday, words_of
from docglean.extract.types import name_likeness
from docglean.extract.types.names import LIKELY
from docglean.text import letters

LEAST_ODDS = -1.0
"""A page's likeliest byline counts from here; its other lines must be likelier than not."""
NAMELESS_ODDS = -1.25
"""The classifier's odds from which a line without the shape of a name may yet be one."""
ENOUGH_ODDS = 4.0
"""Of two pages that are this sure of their bylines, the earlier wins."""
OTHER_ROLE = 1.5
"""What a line loses that stands under a label such as "Supervisor"."""
CORPORATE_ODDS = 1.0
LATER_PAGE = -0.3
UNTITLED_PAGE = -1.0
NEAR_LINES = 2
SPARE_WORDS = 2
"""So many words of the bylines, such as "by" and "and", need be no part of a name."""
ALIGNED = 0.02
"""Of the page's width."""
_OTHERS = {"advisor", "official", "client"}
_PARTS = {*_OTHERS, "thesis", "section"}
_GLUED = re.compile(r"[a-z]{3}[A-Z]")
_ODD_CASE = re.compile(r"[A-Z]{2}[a-z]|[a-z]{3}[A-Z]|\b[a-z]\b")
_DEGREE = re.compile(r"[BM]\. ?(?:Arch|Sc|Eng|Tech|Phil|Ed)\b")


def best_authors(pages: list[Scored], judge: Judge) -> Guess | None:
    """The bylines of the page that is surest of them. A later page wins if it names the same people and more."""
    guesses = [found for scored in pages if (found := _page_authors(scored, judge))]
    if not guesses:
        return next(filter(None, map(_corporate_author, pages)), None)
    best = max(guesses, key=lambda pair: pair[0])[1]
    for _, other in guesses:
        ours, theirs = ({name.partition(",")[0] for name in guess.value} for guess in (best, other))
        is_fuller = theirs > ours or (theirs == ours and len("".join(other.value)) > len("".join(best.value)) + 2)
        if is_fuller and other.odds > 0 and other.signs["titled"] >= best.signs["titled"]:
            best = other
    agreeing = [other.value == best.value for _, other in guesses if other is not best]
    best.signs |= {"confirmed": any(agreeing), "contradicted": not all(agreeing)}
    best.odds = judge("authors", [best.signs])[0]
    return best


def _corporate_author(scored: Scored) -> Guess | None:
    """A body that a label such as "Prepared by" names, where no person is."""
    for line, heading in zip(scored.page.lines, scored.page.headings(), strict=True):
        if (
            heading == "by"
            and "link" not in line.cues.closing
            and scored.titled
            and line not in scored.title
            and (body := body_of(line))
        ):
            advice = "check that this body is the author, and that no person is named"
            return Guess(scored.page, [line], line.ranges, line.text, [body], CORPORATE_ODDS, {}, advice)
    return None


def unsigned_signs(pages: list[Scored]) -> Signs:
    """What speaks for a report naming no author at all, where none was found."""
    lines = [(odds, line) for scored in pages for odds, line in scored.ranked("author")]
    likeliest = max(odds for odds, _ in lines)
    return {
        "prior": bounded(-likeliest) / 2,
        "likeliest line": likeliest,
        "likeliest name": max([-SURE_ODDS, *(odds for odds, line in lines if line.opens_with_name)]),
        "names": sum(line.opens_with_name > LIKELY for _, line in lines),
        "labels": sum("by" in line.cues.opening for _, line in lines),
        "pages": len(pages),
        "lines": len(pages[0].page.lines),
        "scanned": pages[0].page.scanned,
    }


def possible_bylines(scored: Scored) -> dict[CoverLine, Signs]:
    """The lines that could name an author, each with what speaks for it."""
    page, headings = scored.page, scored.page.headings()
    named = {
        line: odds
        for odds, line in scored.ranked("author")
        if odds > -SURE_ODDS and (scored.titled or headings[line.at] == "by") and _may_name(odds, line)
    }
    others = {line for line in named if headings[line.at] in _OTHERS or line.cues.inside & _OTHERS}
    others |= {line for line in named if line.is_labelled("addressee")}
    ranked = sorted(named, key=lambda line: (line in others and len(others) < len(named), -named[line]))
    return {
        line: {
            "prior": bounded(odds) / 2 - OTHER_ROLE * (line in others),
            "odds as advisor": scored.odds["advisor"][line.at],
            "odds as publisher": scored.odds["publisher"][line.at],
            "in author property": _is_in_property(names_of([line]), scored),
            "on other pages": line.key in scored.setting.other_pages,
            "from title": line.at - scored.title[-1].at if scored.title and scored.title[-1] in page.lines else 100,
            "under by": headings[line.at] == "by",
            "named as other": line in others,
            "later page": scored.setting.rank > 0,
            "untitled page": not scored.titled,
            **_wording(line),
            **_company(line, ranked[0], named, page),
        }
        for line, odds in named.items()
    }


def _wording(line: CoverLine) -> Signs:
    names = names_of([line])
    spelt = [word for word in words_of(" ".join(names)) if len(word) > 2]
    label = line.beside
    return {
        "name": line.name_likeness,
        "opens with name": line.opens_with_name,
        "no name read": not names,
        "names": len(names),
        "surest name": max(map(name_likeness, names), default=0.0),
        "everyday words": sum(map(is_everyday, spelt)) / (len(spelt) or 1),
        "address": "address" in line.cues.closing and not line.is_organisation,
        "other label": label is not None and not (label.name_likeness or label.heading == "by"),
    }


def _company(line: CoverLine, surest: CoverLine, named: dict[CoverLine, float], page: CoverPage) -> Signs:
    """How a line stands to the surest byline, and to the other likely ones."""
    is_other = line is not surest
    first, last = sorted((line.at, surest.at))
    between = [other for other in page.lines[first + 1 : last] if other.overlaps(line) and other not in named]
    alike = [
        other
        for other in named
        if other is not line and page.same_look(line, other) and other.style.italic == line.style.italic
    ]
    likely = [other for other in alike if named[other] > 0]
    is_aligned = min(abs(line.left - surest.left), abs(line.middle - surest.middle)) < ALIGNED
    has_twin = (
        line.below is not None and surest.below is not None and line.below.style == surest.below.style != line.style
    )
    return {
        "surest": not is_other,
        "odds of the surest": is_other * bounded(named[surest]) / 3,
        "like the surest": surest in alike,
        "like it in print": surest in alike and not page.scanned,
        "like it and a name": (surest in alike) * line.name_likeness,
        "second on a thesis": is_other and any("degree" in other.cues.inside for other in page.lines),
        "other size": not page.same_size(line, surest),
        "aligned with it": is_other and (is_aligned or line.shares_row(surest)),
        "same lines under it": is_other and surest in alike and has_twin,
        "distance": math.log1p(len(between)),
        "parted": any(_parts_bylines(other, page) for other in between),
        "likely ones like it": len(likely),
        "between likely ones": any(other.at < line.at for other in likely)
        and any(other.at > line.at for other in likely),
        "next to a likely one": any(_are_adjacent(line, other) for other in likely),
        "list goes on": any(
            runs_on(upper, lower)
            for other in likely
            for upper, lower in ((line, other), (other, line))
            if upper.below is lower
        ),
    }


def _page_authors(scored: Scored, judge: Judge) -> tuple[float, Guess] | None:
    """The page's authors, and its rank among the pages."""
    page = scored.page
    possible = possible_bylines(scored)
    named = dict(zip(possible, judge("byline", list(possible.values())), strict=True))
    if not named or (best := max(named.values())) < LEAST_ODDS:
        return None
    lines = _completed([line for line, odds in named.items() if odds > 0 or odds == best], page)
    if not (names := names_of(lines)):
        return None
    wrong = sum(math.exp(-odds if line in lines else odds) for line, odds in named.items())
    left_out = max((line for line in named if line not in lines), key=named.__getitem__, default=None)
    weakest = min((line for line in lines if line in named), key=named.__getitem__)
    signs = {"prior": bounded(-math.log(wrong)), "left out": named[left_out] if left_out else -SURE_ODDS}
    signs |= _signs(lines, names, scored) | {"titled": scored.titled, "later page": scored.setting.rank > 0}
    if signs["spare words"] or signs["unread line"]:
        advice = "check the authors, as their lines hold more than these names"
    elif left_out and -named[left_out] < named[weakest]:
        advice = f'check whether "{left_out.text}" names an author'
    else:
        advice = f'check that "{weakest.text}" names an author' if len(lines) > 1 else ""
    text = "\n".join(line.text for line in lines)
    rank = min(best, ENOUGH_ODDS) + LATER_PAGE * page.number + UNTITLED_PAGE * (not scored.titled)
    is_glued = any(_GLUED.search(name) for name in names)  # OCR has lost the spaces, as in "AnnB.Lee"
    guess = Guess(page, lines, ranges_of(lines), text, names, -math.log(wrong), signs, advice, _fault(lines, names))
    guess.signs |= guess.legibility | {"fault": bool(guess.fault)}
    return rank - SURE_ODDS * is_glued, guess


def _fault(lines: list[CoverLine], names: list[str]) -> str:
    if missed := passed_over(lines, names):
        return f'check whether "{missed[0]}" is an author'
    unfiled = [name for name in names if " " in name and "," not in name]
    return f'check which part of "{unfiled[0]}" is the surname' if unfiled else ""


def _completed(lines: list[CoverLine], page: CoverPage) -> list[CoverLine]:
    """The bylines, with the lines next to them into which their list runs on."""
    for upper in page.lines:
        lower = upper.below
        if (
            lower
            and (upper in lines) != (lower in lines)
            and upper.style == lower.style
            and _are_adjacent(upper, lower)
        ):
            longer = sorted({*lines, upper, lower}, key=lambda line: line.at)
            is_list = (
                not page.scanned and runs_on(upper, lower) and not (upper.cues.inside | lower.cues.inside) & _PARTS
            )
            is_broken = upper in lines and upper.goes_on_in(lower)
            if is_broken or (is_list and len(names_of(longer)) > len(names_of(lines))):
                lines = longer
    return lines


def _signs(lines: list[CoverLine], names: list[str], scored: Scored) -> Signs:
    page = scored.page
    spare = sum(len(words_of(line.byline)) for line in lines) - len(words_of(" ".join(names)))
    near = [
        other
        for other in page.lines
        if other not in scored.title and any(abs(other.at - line.at) <= NEAR_LINES for line in lines)
    ]
    return {
        "names": math.log(len(names)),
        "least like a name": min(map(name_likeness, names)),
        "spare words": math.log1p(max(spare - SPARE_WORDS, 0)),
        "unread line": any(len(line.words) > 1 and not line.heading and not names_of([line]) for line in lines),
        "like line left out": any(
            line.style == lines[0].style
            and not (line.cues.inside or line.dates or line.is_organisation)
            and len(line.words) > 1
            for line in near
            if line not in lines and not page.scanned
        ),
        "name left out": any(
            line.opens_with_name and line.style == lines[0].style for line in near if line not in lines
        ),
        "in author property": _is_in_property(names, scored),
        "on other pages": sum(letters(name.partition(",")[0]) in scored.setting.other_pages for name in names)
        / len(names),
        "odd letters": any(_ODD_CASE.search(name) for name in names),
        "under by": "by" in {page.headings()[lines[0].at], lines[0].heading},
    }


def _is_in_property(names: list[str], scored: Scored) -> bool:
    surnames = (letters(name.partition(",")[0]) for name in names)
    return any(len(surname) > 2 and surname in scored.setting.author_property for surname in surnames)


def _are_adjacent(one: CoverLine, other: CoverLine) -> bool:
    first, second = sorted((one, other), key=lambda line: line.at)
    return second.beside is first or (second.above is first and second.gap < 1.2)


def _parts_bylines(line: CoverLine, page: CoverPage) -> bool:
    """Another heading does; and so does "Submitted by" after "Prepared by"."""
    is_second = line.heading == "by" and any(other.heading == "by" for other in page.lines[: line.at])
    return is_second or line.heading in _PARTS


def _may_name(odds: float, line: CoverLine) -> bool:
    if (
        line.cues.whole & {"by", "link"}
        or "kind" in line.cues.closing
        or _DEGREE.match(line.text)
        or ("earlier-degree" in line.cues.opening and (line.dates or line.is_organisation or len(line.words) < 3))
    ):
        return False
    return bool(
        line.name_likeness or line.sure_names or (odds > NAMELESS_ODDS and (names_of([line]) or len(line.words) == 1))
    )
