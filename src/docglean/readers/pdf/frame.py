"""From a PDF page's own coordinates to those of the upright page."""

from msgspec import Struct

from docglean.document import Box


class Frame(Struct, frozen=True):
    """A page's visible area, in coordinates that grow right and up, and its clockwise quarter turns."""

    left: float
    bottom: float
    right: float
    top: float
    turns: int

    @property
    def size(self) -> tuple[float, float]:
        width, height = self.right - self.left, self.top - self.bottom
        return (height, width) if self.turns % 2 else (width, height)

    def point(self, x: float, y: float) -> tuple[float, float]:
        turns = self.turns
        if turns == 0:
            return x - self.left, self.top - y
        if turns == 1:
            return y - self.bottom, x - self.left
        if turns == 2:
            return self.right - x, y - self.bottom
        return self.top - y, self.right - x

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x0, y0), (x1, y1) = self.point(left, top), self.point(right, bottom)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)

    def area(self, box: Box) -> Box:
        """Left, top, right and bottom, in the page's own coordinates, of a box on the upright page."""
        x0, y0, x1, y1 = box
        return (
            (self.left + x0, self.top - y0, self.left + x1, self.top - y1),
            (self.left + y0, self.bottom + x1, self.left + y1, self.bottom + x0),
            (self.right - x1, self.bottom + y1, self.right - x0, self.bottom + y0),
            (self.right - y1, self.top - x0, self.right - y0, self.top - x1),
        )[self.turns]
