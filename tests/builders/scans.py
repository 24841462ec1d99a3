"""Pictures of small pages, as a scanner would give them."""

import io
from pathlib import Path

import reportlab
from PIL import Image, ImageDraw, ImageFont

DPI = 200
FONTS = Path(reportlab.__file__).parent / "fonts"


class Paper:
    """A page to draw on. Lengths are in points, and text is placed by its baseline."""

    def __init__(self, width: float = 360, height: float = 288, shade: int = 255) -> None:
        self.image = Image.new("L", _pixels(width, height), shade)
        self._draw = ImageDraw.Draw(self.image)

    def text(self, x: float, y: float, text: str, size: float = 11, *, bold: bool = False, shade: int = 0) -> "Paper":
        font = ImageFont.truetype(FONTS / ("VeraBd.ttf" if bold else "Vera.ttf"), size * DPI / 72)
        self._draw.text(_pixels(x, y), text, shade, font, anchor="ls")
        return self

    def line(self, *ends: float) -> "Paper":
        self._draw.line(_pixels(*ends), 0, 2)
        return self

    def box(self, *edges: float, fill: int | None = None) -> "Paper":
        self._draw.rectangle(_pixels(*edges), fill, 0, 2)
        return self

    def turned(self, degrees: float) -> Image.Image:
        return self.image.rotate(degrees, Image.Resampling.BILINEAR, expand=degrees % 90 == 0, fillcolor=255)


def saved(image: Image.Image, format: str = "PNG", **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, format, **{"dpi": (DPI, DPI), **options})
    return file.getvalue()


def _pixels(*points: float) -> tuple[int, ...]:
    return tuple(round(point * DPI / 72) for point in points)
