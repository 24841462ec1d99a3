"""The ruling lines, shaded rectangles and pictures that a page draws."""

import ctypes
import math
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2.raw as raw
from msgspec import Struct

from docglean.document import Box
from docglean.layout import Rule, Shade
from docglean.layout.boxes import area, sides
from docglean.readers.pdf import engine
from docglean.readers.pdf.dashes import LONGEST_DASH, dashed_rules
from docglean.readers.pdf.engine import Handle
from docglean.readers.pdf.frame import Frame

MAX_SEGMENTS = 60_000
"""Past this many segments a page is a map or a plot, and its further paths make no rules."""

_MAX_DEPTH = 12
_THICKEST_RULE = 4.5  # points; a filled rectangle that is thicker is a shade
_SHORTEST_RULE = 2.0
_THICKEST_DASH = 2.4
_LEVEL = 0.8  # points by which the ends of a rule may differ
_CORNER = 16.0  # the largest radius of a rounded box
_LARGEST_MARK, _MOST_MARK_POINTS = 24.0, 40
_LARGEST_PATCH = 0.2  # of the page; the text under a larger picture is an OCR layer
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
WHITE = 0xFFFFFF

Matrix = tuple[float, float, float, float, float, float]
Point = tuple[float, float]
_IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)


class TextObject(Struct, eq=False, gc=False):
    """A run of painted text."""

    address: int
    box: Box
    color: int
    order: int
    """How many were drawn before it."""


class Fill(Struct, gc=False):
    """The bounds of a shape or picture that may hide text."""

    box: Box
    color: int | None
    texts_before: int


class Graphics(Struct):
    texts: list[TextObject] = []
    fills: list[Fill] = []
    rules: list[Rule] = []
    shades: list[Shade] = []
    pictures: list[Box] = []
    marks: list[Box] = []
    """Small slanted or curved shapes, such as a tick."""
    curves: int = 0
    """How many filled shapes are curved, as the outlines of letters are."""
    covered_text: bool = False
    """A picture as large as the page is drawn over all the text."""


def read_graphics(page: Handle, frame: Frame) -> Graphics:
    reader = _GraphicsReader(frame)
    reader.read((engine.page_object(page, at) for at in range(engine.page_object_count(page))), _IDENTITY, 0)
    reader.found.rules += dashed_rules(reader.dashes)
    return reader.found


def _around(points: list[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _is_square(points: list[Point]) -> bool:
    """Whether every edge runs along the page's."""
    return all(abs(x1 - x0) <= _LEVEL or abs(y1 - y0) <= _LEVEL for (x0, y0), (x1, y1) in pairwise(points))


class _GraphicsReader:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.found = Graphics()
        self.segments_left = MAX_SEGMENTS
        self.has_text = False
        self.dashes: list[Box] = []
        self.numbers, self.numbers_at = engine.buffer(ctypes.c_float, 6)
        self.integers, self.integers_at = engine.buffer(ctypes.c_int, 4)

    def read(self, addresses: Iterator[int], outer: Matrix, depth: int) -> None:
        for address in addresses:
            shape = Handle(address)
            kind = engine.object_type(shape)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.has_text, self.found.covered_text = True, False
                self._read_text(address, outer)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._read_path(shape, outer)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self._read_picture(shape, outer)
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _MAX_DEPTH:
                inner = (engine.form_object(shape, ctypes.c_ulong(at)) for at in range(engine.form_object_count(shape)))
                self.read(inner, self._matrix(shape, outer), depth + 1)

    def _matrix(self, shape: Handle, outer: Matrix) -> Matrix:
        engine.object_matrix(shape, self.numbers_at[0])
        a, b, c, d, e, f = self.numbers
        if outer is _IDENTITY:
            return a, b, c, d, e, f
        g, h, i, j, k, m = outer
        return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m

    def _bounds(self, shape: Handle, outer: Matrix) -> Box:
        engine.object_bounds(shape, *self.numbers_at[:4])
        x0, y0, x1, y1 = self.numbers[:4]
        a, b, c, d, e, f = outer
        return self.frame.box(a * x0 + c * y0 + e, b * x0 + d * y0 + f, a * x1 + c * y1 + e, b * x1 + d * y1 + f)

    def _read_text(self, address: int, outer: Matrix) -> None:
        shape, texts = Handle(address), self.found.texts
        engine.object_fill(shape, *self.integers_at)
        red, green, blue, alpha = self.integers
        if alpha and engine.text_mode(shape) not in _UNPAINTED:
            texts.append(TextObject(address, self._bounds(shape, outer), red << 16 | green << 8 | blue, len(texts)))

    def _add_fill(self, box: Box, color: int | None) -> None:
        if sides(box)[0] > _THICKEST_RULE:
            self.found.fills.append(Fill(box, color, len(self.found.texts)))

    def _read_picture(self, shape: Handle, outer: Matrix) -> None:
        box = self._bounds(shape, outer)
        if sides(box)[0] < 1.5:  # dvips and some printer drivers draw rules as stretched pixels
            self._add_bar(box)
            return
        self.found.pictures.append(box)
        width, height = self.frame.size
        if self.has_text and area(box) > 0.8 * width * height:
            self.found.covered_text = True
        elif area(box) < _LARGEST_PATCH * width * height:
            self._add_fill(box, None)

    def _read_path(self, path: Handle, outer: Matrix) -> None:
        integers, integers_at = self.integers, self.integers_at
        engine.path_mode(path, integers_at[0], integers_at[1])
        filled, stroked = integers[0], integers[1]
        color = WHITE
        if stroked:
            engine.object_stroke(path, *integers_at)
            stroked = integers[3] and min(integers[:3]) < 255
        if filled:
            engine.object_fill(path, *integers_at)
            color = integers[0] << 16 | integers[1] << 8 | integers[2] if integers[3] else WHITE
        count, box = engine.path_segment_count(path), self._bounds(path, outer)
        if filled and integers[3] == 255:
            self._add_fill(box, color)
        elif stroked and count == 2:  # the stroke of a marker pen
            self._add_fill(box, None)
        if not stroked and color == WHITE:
            return
        self.segments_left -= count
        if count <= 5 and sides(box)[0] <= _THICKEST_RULE and self.segments_left > 0:
            self._add_bar(box)
        elif self.segments_left > 0:
            for points, curved in self._outlines(path, count, self._matrix(path, outer)):
                if len(points) < _MOST_MARK_POINTS and not _is_square(points):
                    self._add_mark(points)
                if stroked:
                    self._add_edges(points)
                if curved and color != WHITE:
                    self.found.curves += 1
                elif color != WHITE:
                    self._add_filled(points, color)

    def _outlines(self, path: Handle, count: int, matrix: Matrix) -> Iterator[tuple[list[Point], bool]]:
        """Each subpath's corners and whether it has curves. A small quarter circle becomes the corner it rounds."""
        a, b, c, d, e, f = matrix
        numbers, (x_at, y_at, *_), place = self.numbers, self.numbers_at, self.frame.point
        points: list[Point] = []
        controls: list[Point] = []
        curved = False
        for index in range(count):
            segment = Handle(engine.path_segment(path, index))
            kind = engine.segment_type(segment)
            engine.segment_point(segment, x_at, y_at)
            x, y = numbers[0], numbers[1]
            point = place(a * x + c * y + e, b * x + d * y + f)
            if kind == raw.FPDF_SEGMENT_MOVETO or not points:
                if len(points) > 1:
                    yield points, curved
                points, controls, curved = [point], [], False
            elif kind != raw.FPDF_SEGMENT_BEZIERTO:
                points.append(point)
            elif len(controls) < 2:
                controls.append(point)
            else:
                (x0, y0), (x1, y1) = points[-1], controls[0]
                if abs(point[0] - x0) < _CORNER and abs(point[1] - y0) < _CORNER:
                    points.append((point[0], y0) if abs(x1 - x0) > abs(y1 - y0) else (x0, point[1]))
                points.append(point)
                controls, curved = [], True
        if len(points) > 1:
            yield points, curved

    def _add_mark(self, points: list[Point]) -> None:
        box = _around(points)
        if sides(box)[1] < _LARGEST_MARK:
            self.found.marks.append(box)

    def _add_edges(self, points: list[Point]) -> None:
        for (x0, y0), (x1, y1) in pairwise(points):
            if abs(y1 - y0) <= _LEVEL or abs(x1 - x0) <= _LEVEL:
                self._add_bar((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))

    def _add_filled(self, points: list[Point], color: int) -> None:
        box = _around(points)
        if sides(box)[0] <= _THICKEST_RULE:
            self._add_bar(box)
        elif _is_square(points):
            if len(points) <= 5:
                self.found.shades.append(Shade(box, color))
            else:
                self._add_edges(points)

    def _add_bar(self, box: Box) -> None:
        rule = Rule.along(box)
        if rule.end - rule.start <= LONGEST_DASH and math.isfinite(rule.place) and sides(box)[0] <= _THICKEST_DASH:
            self.dashes.append(box)
        if rule.end - rule.start >= _SHORTEST_RULE:
            self.found.rules.append(rule)
