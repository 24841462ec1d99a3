"""The candidates from which the judging trees learn, each with whether it is right."""

from collections.abc import Iterator

from rapidfuzz import fuzz

from docglean.extract.covers import COVER_DC, Cover
from docglean.extract.covers.authors import possible_bylines, unsigned_signs
from docglean.extract.covers.dates import possible_dates
from docglean.extract.covers.guesses import Signs
from docglean.extract.covers.numbers import possible_numbers
from docglean.extract.covers.publishers import possible_publishers
from docglean.extract.covers.title_text import title_text
from docglean.extract.covers.titles import title_runs
from docglean.extract.covers.vocabulary import words_of
from docglean.text import letters
from training.covers.examples import names_someone

SAME_TITLE = 92
"""Percent. A run this like the label is the title, though misread."""

Cases = Iterator[tuple[str, Signs, bool | None]]
"""The question, the signs, and the answer if the labels have it."""


def is_right(name: str, value: str | list[str], fields: dict) -> bool | None:
    """Whether a value equals its label; None without a label."""
    if name == "date" and "year" in fields:
        return value[:4] == fields["year"]
    if (wanted := fields.get(COVER_DC[name])) is None:
        return None
    if name == "authors":
        return {tuple(sorted(words_of(n))) for n in wanted} == {tuple(sorted(words_of(n))) for n in value}
    if name == "report_number":
        return not set(map(letters, wanted)).isdisjoint(map(letters, value))
    ours, theirs = letters(str(value)), letters(wanted)
    if name == "publisher":  # how much of a body's hierarchy belongs to its name is a judgement
        return bool(theirs) and (ours in theirs or theirs in ours) and fuzz.ratio(ours, theirs) > 50
    return ours == theirs


def choices(cover: Cover, fields: dict) -> Cases:
    """The candidates among which the model chooses."""
    if "title" in fields and (runs := title_runs(cover.fronts)):
        likeness = [fuzz.ratio(letters(title_text(run.page, run.lines)), letters(fields["title"])) for run in runs]
        best = max(SAME_TITLE, *likeness)
        yield from (("title run", run.signs, own == best) for run, own in zip(runs, likeness, strict=True))
    for scored in cover.around_title if "creator" in fields else ():
        for line, signs in possible_bylines(scored).items():
            yield "byline", signs, any(names_someone(line, person) for person in fields["creator"])
    for name, find in (
        ("date", possible_dates),
        ("report_number", possible_numbers),
        ("publisher", possible_publishers),
    ):
        yield from ((name, guess.signs, is_right(name, guess.value, fields)) for guess in find(cover.around_title))


def verdicts(cover: Cover, fields: dict) -> Cases:
    """What the model chose, for the trees that say how far to trust it."""
    for name in ("title", "authors"):
        if (guess := cover.guesses.get(name)) and guess.signs:
            yield name, guess.signs, is_right(name, guess.value, fields)
    if cover.guesses and "authors" not in cover.guesses:
        yield "unsigned", unsigned_signs(cover.around_title), is_right("authors", [], fields)
