"""Smooth shapes. Pillow draws with hard edges, so a sketch is drawn several times too large and then reduced."""

import re

from PIL import Image, ImageDraw

from bot.picture.palette import Colour

Point = tuple[float, float]
Box = tuple[float, float, float, float]

_OVERSAMPLE = 4
_CURVE = [step / 12 for step in range(1, 13)]


class Sketch:
    """A drawing in units of its own, `units` of which span its width."""

    def __init__(self, size: tuple[int, int], units: float, ground: Colour) -> None:
        self._image = Image.new("RGB", (size[0] * _OVERSAMPLE, size[1] * _OVERSAMPLE), ground)
        self._draw = ImageDraw.Draw(self._image)
        self._scale = self._image.width / units

    def box(self, box: Box, colour: Colour, radius: float = 0) -> None:
        self._draw.rounded_rectangle(self._pixels(box), round(radius * self._scale), colour)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self._draw.ellipse(self._pixels((x - radius, y - radius, x + radius, y + radius)), colour)

    def wedge(self, box: Box, start: float, end: float, colour: Colour) -> None:
        self._draw.pieslice(self._pixels(box), start, end, colour)

    def shape(self, path: str, colour: Colour, at: Point = (0, 0), zoom: float = 1, *, mirror: bool = False) -> None:
        """Fill an SVG path of `M`, `L` and `C` steps. With `mirror`, the path is half of a shape about x = 0."""
        points = _trace(path)
        if mirror:
            points += [(-x, y) for x, y in reversed(points)]
        scale = self._scale
        self._draw.polygon([((at[0] + x * zoom) * scale, (at[1] + y * zoom) * scale) for x, y in points], colour)

    def stamp(self, coverage: Image.Image, box: Box, colour: Colour) -> None:
        """Stretch a greyscale shape over a box."""
        left, top, right, bottom = self._pixels(box)
        self._image.paste(colour, (left, top), coverage.resize((right - left + 1, bottom - top + 1)))

    def finish(self) -> Image.Image:
        return self._image.reduce(_OVERSAMPLE)

    def _pixels(self, box: Box) -> tuple[int, int, int, int]:
        left, top, right, bottom = (round(edge * self._scale) for edge in box)
        return left, top, right - 1, bottom - 1


def _trace(path: str) -> list[Point]:
    points: list[complex] = []
    for command, text in re.findall(r"([MLC])([^MLC]+)", path):
        given = [complex(*map(float, pair.split(","))) for pair in text.split()]
        if command == "C":
            a, (b, c, d) = points[-1], given
            given = [(1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d for t in _CURVE]
        points += given
    return [(point.real, point.imag) for point in points]
