"""Which characters of a page a person does not read: those that are covered up, and those that are struck out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import pypdfium2.raw as raw

from docglean.document import Box
from docglean.layout import Rule
from docglean.layout.boxes import centre, distance, holds, sides
from docglean.readers.pdf import engine
from docglean.readers.pdf.annotations import annotations, marked_boxes
from docglean.readers.pdf.fonts import Looks
from docglean.readers.pdf.frame import Frame
from docglean.readers.pdf.graphics import WHITE, Fill, Graphics, TextObject

if TYPE_CHECKING:
    from PIL.Image import Image

_DPI = 100
_CONTRAST = 16  # levels of 255; a smaller difference cannot be seen
_DARK = 64
_UNKNOWN = bytes((0, 255))
_CORE = 0.7  # of a box's height; a colon has its dots within this
_LEAST_PIXELS = 4  # a hyphen or a stop may be drawn a pixel from its place
_BAND = 24.0  # points; texts are looked up by the bands of the page that they reach into
_TOUCHING = 1.0  # points
_DOUBLE_PRINT = 3.0  # points between the two prints of a text with a shadow
_STRIKE_HEIGHTS = (0.15, 0.5)  # ems above the baseline
_STRIKE_OVERHANG = 0.6  # ems; a space at the end is struck too
_PAINTING_NOTES = frozenset(
    getattr(raw, f"FPDF_ANNOT_{name}")
    for name in ("SQUARE", "CIRCLE", "POLYGON", "LINE", "INK", "HIGHLIGHT", "STAMP", "FREETEXT", "REDACT")
)


class Visibility:
    """The characters of one page, by the indexes that PDFium gives them."""

    def __init__(self, page: Any, text_page: Any, characters: str, frame: Frame, graphics: Graphics) -> None:
        self._page, self._text_page, self._characters = page, text_page, characters
        self._frame, self._graphics = frame, graphics
        self._bands: dict[int, list[TextObject]] = defaultdict(list)
        self._indexes: dict[int, list[int]] = defaultdict(list)
        for text in graphics.texts:
            for band in self._bands_of(text.box):
                self._bands[band].append(text)

    def box(self, index: int) -> Box:
        """The box of a character's ink."""
        return self._frame.box(*self._text_page.get_charbox(index))

    def covered(self, render: Callable[[float], "Image"]) -> set[int]:
        """The characters under an opaque shape, picture or annotation, or in the colour of their ground.

        Places and colours only raise the suspicion. The page is then drawn with and without the suspects, which
        settles clipping, blending and transparency as a viewer does.
        """
        suspects = self._suspects()
        if not suspects:
            return set()
        from PIL import ImageChops

        shown, switched = render(_DPI), self._with_twins(suspects)
        _switch(switched, on=False)
        try:
            ink = ImageChops.difference(shown, render(_DPI)).convert("L")
        finally:
            _switch(switched, on=True)
        scale = ink.width / self._frame.size[0]
        shows = {
            index: max(_levels(ink, box, scale)) >= _CONTRAST
            for text, covers in suspects.items()
            for index in self._indexes_of(text)
            for box in [self.box(index)]
            if any(holds(cover, box) for cover in covers)
        }
        # A stand-in for a font that is not embedded may lack a letter, while its neighbours show.
        return {
            index
            for index, is_shown in shows.items()
            if not is_shown
            and (self._characters[index].isascii() or not any(map(shows.get, range(index - 2, index + 3))))
        }

    def struck(self) -> tuple[set[int], list[Rule]]:
        """The characters with a line through them, and those of the page's rules that are such lines."""
        rules = self._graphics.rules
        found, strikes = set(), []
        for rule in rules:
            if rule.horizontal and (indexes := self._struck_by(rule)) and not _meets_upright(rule, rules):
                found.update(indexes)
                strikes.append(rule)
        for note in annotations(self._page.raw, {raw.FPDF_ANNOT_STRIKEOUT}):
            for area in marked_boxes(note, self._frame):
                found.update(
                    at for text in self._near(area) for at in self._indexes_of(text) if holds(area, self.box(at))
                )
        return found, strikes

    def _suspects(self) -> dict[TextObject, list[Box]]:
        """The texts that may be hidden, each with the places where."""
        texts, (width, height) = self._graphics.texts, self._frame.size
        notes = [
            Fill(box, None, len(texts))
            for note in annotations(self._page.raw, _PAINTING_NOTES)
            for box in marked_boxes(note, self._frame)
        ]
        suspects: dict[TextObject, list[Box]] = defaultdict(list)
        grounded = set()
        for fill in (*self._graphics.fills, *notes):
            for text in self._near(fill.box):
                if text.order < fill.texts_before or _is_alike(text.color, fill.color):
                    suspects[text].append(fill.box)
                else:
                    grounded.add(text)
        for text in texts:
            if text not in grounded and _is_alike(text.color, WHITE):
                suspects[text].append((0, 0, width, height))
        return suspects

    def _with_twins(self, texts: Iterable[TextObject]) -> set[TextObject]:
        """Of a text that is printed twice PDFium tells only the first print, though the second may be what shows."""
        return {
            other
            for text in texts
            for other in (text, *self._near(text.box))
            if abs(other.box[0] - text.box[0]) < _DOUBLE_PRINT
            and all(abs(a - b) < 0.02 for a, b in zip(sides(text.box), sides(other.box), strict=True))
        }

    def _struck_by(self, rule: Rule) -> list[int]:
        """The characters that a rule runs through, provided that it starts and ends with them."""
        crossed = list(self._near(rule.box))
        if not crossed:
            return []
        looks = Looks(engine.handle(self._text_page.raw), len(self._characters), self._frame)
        (low, high), boxes, size = _STRIKE_HEIGHTS, {}, 0.0
        for index in (index for text in crossed for index in self._indexes_of(text)):
            look, box = looks.at(index), self.box(index)
            height = (looks.baseline(index) - rule.place) / look.style.size
            if look.turns == self._frame.turns and low < height < high and rule.start < centre(box)[0] < rule.end:
                boxes[index], size = box, look.style.size
        if not boxes:
            return []
        before = min(box[0] for box in boxes.values()) - rule.start
        after = rule.end - max(box[2] for box in boxes.values())
        return list(boxes) if max(before, after) < _STRIKE_OVERHANG * size else []

    def _bands_of(self, box: Box) -> range:
        height = self._frame.size[1]
        if not (box[1] < height and box[3] > 0):  # also where a broken matrix gives no number at all
            return range(0)
        return range(int(max(box[1], 0) / _BAND), int(min(box[3], height) / _BAND) + 1)

    def _near(self, box: Box) -> Iterator[TextObject]:
        """The texts that reach into a box. One may come more than once."""
        left, top, right, bottom = box[0] + _TOUCHING, box[1] + _TOUCHING, box[2] - _TOUCHING, box[3] - _TOUCHING
        for band in self._bands_of(box):
            for text in self._bands.get(band, ()):
                own = text.box
                if own[0] < right and own[2] > left and own[1] < bottom and own[3] > top:
                    yield text

    def _indexes_of(self, text: TextObject) -> list[int]:
        if not self._indexes:
            page = engine.handle(self._text_page.raw)
            for index, character in enumerate(self._characters):
                if not character.isspace():
                    self._indexes[engine.char_object(page, index)].append(index)
        return self._indexes[text.address]


def is_blacked_out(picture: "Image", box: Box, scale: float) -> bool:
    """Whether a grey picture of a page is dark all over a word, as where a scan was redacted but not its OCR layer."""
    return max(_levels(picture, box, scale, least_width=(box[3] - box[1]) * scale)) < _DARK


def is_blank(picture: "Image", box: Box, scale: float) -> bool:
    """Whether a grey picture of a page has no print in a box."""
    levels = _levels(picture, box, scale, least_width=(box[3] - box[1]) * scale)
    return max(levels) - min(levels) < _DARK


def _levels(picture: "Image", box: Box, scale: float, least_width: float = _LEAST_PIXELS) -> bytes:
    """The greys in a box; black and white if it is off the page.

    Its top and foot are left out, as a tight cover does not reach them.
    """
    x, y = (scale * place for place in centre(box))
    width, height = max((box[2] - box[0]) * scale, least_width), max(_CORE * (box[3] - box[1]) * scale, _LEAST_PIXELS)
    left, top, right, bottom = x - width / 2, y - height / 2, x + width / 2, y + height / 2
    if not (0 <= left < right < picture.width and 0 <= top < bottom < picture.height):
        return _UNKNOWN
    return picture.crop((round(left), round(top), round(right), round(bottom))).tobytes() or _UNKNOWN


def _switch(texts: Iterable[TextObject], *, on: bool) -> None:
    for text in texts:
        engine.set_active(engine.Handle(text.address), on)


def _is_alike(color: int, other: int | None) -> bool:
    return other is not None and all(abs((color >> at & 255) - (other >> at & 255)) < _CONTRAST for at in (0, 8, 16))


def _meets_upright(rule: Rule, rules: list[Rule]) -> bool:
    """Whether a rule is the side of a box."""
    return any(
        distance(rule.box, other.box) < _TOUCHING
        and min(abs(other.start - rule.place), abs(other.end - rule.place)) < _TOUCHING
        for other in rules
        if not other.horizontal
    )
