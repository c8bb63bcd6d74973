"""This module makes sprites: the small parts of a picture, such as labels and chips, as images of palette indices.

Cached sprites are shared, so none is ever drawn on. Pixels cannot be blended, so a sprite is made for the `background`
colour that it will lie on.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.picture.lettering import letters, line_height, measure
from bot.picture.palette import BLUE, INDEX, INK, PAPER, RED, WOOD, Colour, quantise, tint

_SMALLEST_TEXT = 10
_CHIP_COLOURS = ((10_000, WOOD), (1000, INK), (100, BLUE), (0, RED))


Point = tuple[float, float]
Box = tuple[float, float, float, float]

_OVERSAMPLE = 4
_CURVE_STEPS = [step / 12 for step in range(1, 13)]


class Sprite(NamedTuple):
    """A sprite is a small image to paste on the canvas."""

    pixels: Image.Image
    mask: Image.Image | None = None
    """Without a mask the sprite is a solid rectangle, which is quicker to paste."""

    @property
    def width(self) -> int:
        return self.pixels.width

    @property
    def height(self) -> int:
        return self.pixels.height


class Sketch:
    """A sketch draws smooth shapes, in units of its own: `units` of them span its width.

    Pillow draws with hard edges, so a sketch is drawn several times too large and then reduced.
    """

    def __init__(self, size: tuple[int, int], units: float, background: Colour) -> None:
        self._image = Image.new("RGB", (size[0] * _OVERSAMPLE, size[1] * _OVERSAMPLE), background)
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
        """Return the drawing at its true size."""
        return self._image.reduce(_OVERSAMPLE)

    def _pixels(self, box: Box) -> tuple[int, int, int, int]:
        left, top, right, bottom = (round(edge * self._scale) for edge in box)
        return left, top, right - 1, bottom - 1


def _trace(path: str) -> list[Point]:
    """Return the points along an SVG path."""
    points: list[complex] = []
    for command, text in re.findall(r"([MLC])([^MLC]+)", path):
        given = [complex(*map(float, pair.split(","))) for pair in text.split()]
        if command == "C":
            a, (b, c, d) = points[-1], given
            given = [(1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d for t in _CURVE_STEPS]
        points += given
    return [(point.real, point.imag) for point in points]


@lru_cache(maxsize=512)
def label(text: str, size: int, colour: Colour, background: Colour) -> Sprite:
    """Return a line of text."""
    return Sprite(tint(letters(text, size), colour, background))


@lru_cache(maxsize=512)
def pill(text: str, size: int, colour: Colour, fill: Colour, background: Colour) -> Sprite:
    """Return a line of text on a badge with round ends."""
    words = letters(text, size)
    height = line_height(size) + size // 6
    width = max(height, words.width + size * 2 // 3) if len(text) > 1 else height
    pixels = tint(rounded_rectangle(width, height, height // 2), fill, background)
    pixels.paste(tint(words, colour, fill), ((width - words.width) // 2, (height - words.height) // 2), mask_of(words))
    return Sprite(pixels)


@lru_cache(maxsize=64)
def plate(width: int, height: int, fill: Colour, edge: Colour, background: Colour) -> Sprite:
    """Return a panel with round corners and a border."""
    radius, border = 14, 3
    outline = rounded_rectangle(width, height, radius)
    inside = rounded_rectangle(width - 2 * border, height - 2 * border, radius - border)
    pixels = tint(outline, edge, background)
    pixels.paste(tint(inside, fill, edge), (border, border), mask_of(inside))
    return Sprite(pixels, mask_of(outline))


def chip(amount: int, size: int, background: Colour) -> Sprite:
    """Return a casino chip, in the colour for that amount."""
    return _chip(next(colour for least, colour in _CHIP_COLOURS if amount >= least), size, background)


@lru_cache(maxsize=128)
def _chip(colour: Colour, size: int, background: Colour) -> Sprite:
    sketch = Sketch((size, size), 100, background)
    sketch.disc(50, 50, 50, PAPER)
    for angle in range(15, 360, 60):
        sketch.wedge((4, 4, 96, 96), angle - 3, angle + 33, colour)
    sketch.disc(50, 50, 34, colour)
    sketch.disc(50, 50, 26, PAPER)
    sketch.disc(50, 50, 21, colour)
    return Sprite(quantise(sketch.finish()))


@lru_cache(maxsize=32)
def pointer(size: int, colour: Colour, background: Colour) -> Sprite:
    """Return a triangle that points to the right."""
    sketch = Sketch((size * 2 // 3, size), 10, background)
    sketch.shape("M 0,1.5 L 10,7.5 0,13.5", colour)
    return Sprite(quantise(sketch.finish()))


def divider(height: int, colour: Colour) -> Sprite:
    """Return a thin upright line."""
    return Sprite(Image.new("L", (2, height), INDEX[colour]))


def row(parts: list[Sprite], gap: int, background: Colour) -> Sprite:
    """Join sprites that have no mask, side by side."""
    if len(parts) == 1:
        return parts[0]
    width, height = sum(part.width + gap for part in parts) - gap, max(part.height for part in parts)
    pixels, x = Image.new("L", (width, height), INDEX[background]), 0
    for part in parts:
        pixels.paste(part.pixels, (x, (height - part.height) // 2))
        x += part.width + gap
    return Sprite(pixels)


def shrink_to_fit(make: Callable[[int], Sprite], size: int, width: int) -> Sprite:
    """Return what `make` gives for the largest text size, up to `size`, that fits the width."""
    while (sprite := make(size)).width > width and size > _SMALLEST_TEXT:
        size = _smaller(size, sprite.width, width)
    return sprite


@lru_cache(maxsize=512)
def fitted_label(text: str, size: int, width: int, colour: Colour, background: Colour) -> Sprite:
    """Return a label that is shrunk to the width. Measuring first saves setting it more than once."""
    while (actual_width := measure(text, size)) > width and size > _SMALLEST_TEXT:
        size = _smaller(size, actual_width, width)
    return label(text, size, colour, background)


def _smaller(size: int, actual_width: int, width: int) -> int:
    """Return the next text size to try, for text that came out wider than `width`."""
    return max(_SMALLEST_TEXT, min(size - 1, size * width // actual_width + 1))


def rounded_rectangle(width: int, height: int, radius: int) -> Image.Image:
    """Return a greyscale rectangle with round corners."""
    shape = Image.new("L", (width, height), 255)
    for index, corner in enumerate(_corners(radius)):
        shape.paste(corner, (index % 2 * (width - radius), index // 2 * (height - radius)))
    return shape


@lru_cache(maxsize=64)
def _corners(radius: int) -> tuple[Image.Image, ...]:
    disc = Image.new("L", (8 * radius, 8 * radius))
    ImageDraw.Draw(disc).ellipse((0, 0, disc.width - 1, disc.height - 1), 255)
    disc = disc.reduce(4)
    return tuple(disc.crop((x, y, x + radius, y + radius)) for y in (0, radius) for x in (0, radius))


def mask_of(coverage: Image.Image) -> Image.Image:
    """Return a mask of every pixel that a shape touches. Palette indices cannot be blended, so it has no greys."""
    return Image.frombytes("1", coverage.size, coverage.tobytes(), "raw", "1;8")
