"""This module holds the canvas that sprites are pasted on and saved from, and the table that is its background.

A blackjack or a big win gets a table with rays and sparks, and a streak gets stars.
"""

from cmath import rect
from functools import lru_cache
from io import BytesIO
from math import pi
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.model import PLAIN_LOOKS, Look, Looks
from bot.picture.card_backs import back_palette
from bot.picture.felts import CORNER_RADIUS, RAIL, felt_palette
from bot.picture.palette import (
    BACK_SLOTS,
    FELT,
    GLOW,
    GOLD,
    INDEX,
    OPACITY,
    PALETTE,
    RIM,
    SHADE,
    WOOD,
    Colour,
    quantise,
    tint,
)
from bot.picture.sprites import Sketch, Sprite, mask_of, rounded_rectangle

MARGIN = 18
"""Sprites keep this many pixels from the picture's edge."""

_TARGET_BYTES = 30_000
# Level 2 is as quick as level 1 and a tenth smaller. Only a crowded table needs the slower ones.
_COMPRESSION_LEVELS = (2, 5, 7)

_ALL_BUT_FELT = [0 if index == INDEX[FELT] else 255 for index in range(256)]
_RAYS = 14
_RAY_LENGTH = 400  # The rays end before the totals, which are lettered on plain felt.
# Each of these SVG paths is the right half of its shape.
_SPARK = "M 0,-50 C 4,-14 10,-5 40,0 C 10,5 4,14 0,50"
_STAR = "M 0,-48 L 14,-17 49,-13 23,11 30,46 0,28"
# Each spark has its distance across and down from the source of the rays, and its size.
_SPARKS = (
    (-48, -122, 44),
    (2, -104, 24),
    (44, -124, 36),
    (-56, 112, 30),
    (-6, 128, 36),
    (48, 114, 44),
    (-106, -100, 32),
    (-112, -30, 22),
    (-110, 44, 40),
    (-118, 118, 22),
)


class Area(NamedTuple):
    """An area is a rectangle on the canvas, in pixels."""

    left: int
    top: int
    width: int
    height: int

    def band(self, down: int, height: int) -> "Area":
        """Return a strip of the same width that starts `down` pixels below the top."""
        return Area(self.left, self.top + down, self.width, height)

    def inset(self, across: int, down: int = 0) -> "Area":
        """Return the area less a margin of `across` at each side and `down` at the top and the bottom."""
        return Area(self.left + across, self.top + down, self.width - 2 * across, self.height - 2 * down)


class Canvas:
    """A canvas is a picture being put together, on its own copy of a background."""

    def __init__(self, background: Image.Image, looks: Looks = PLAIN_LOOKS) -> None:
        self._pixels, self.looks = background.copy(), looks

    def put(self, sprite: Sprite, x: int, y: int) -> None:
        mask = sprite.mask
        if mask is None and self.looks.felt is not Look.GREEN:
            mask = mask_of(sprite.pixels)  # Bare felt has index 0, so the pattern shows around the sprite.
        self._pixels.paste(sprite.pixels, (x, y), mask)

    def centre(self, sprite: Sprite, area: Area) -> None:
        self.put(sprite, area.left + (area.width - sprite.width) // 2, area.top + (area.height - sprite.height) // 2)

    def png(self) -> bytes:
        """Return the picture as a PNG, at the quickest compression that keeps it small."""
        self._pixels.putpalette(_palette(self.looks))
        for level in _COMPRESSION_LEVELS:
            file = BytesIO()
            self._pixels.save(file, "PNG", compress_level=level, transparency=OPACITY)
            if file.tell() < _TARGET_BYTES:
                break
        return file.getvalue()


def _palette(looks: Looks) -> bytes:
    felt = PALETTE if looks.felt is Look.GREEN else felt_palette(looks.felt)
    return felt if looks.card_back is Look.BLUE else felt.ljust(3 * BACK_SLOTS, b"\0") + back_palette(looks.card_back)


@lru_cache(maxsize=16)
def table(width: int, height: int, rail: Colour = WOOD) -> Image.Image:
    """Return an empty table: felt inside a rail with round corners."""
    pixels = rounded_rectangle(width, height, CORNER_RADIUS).point(RIM)
    under = WOOD
    for inset, colour in ((2, rail), (7, GOLD), (9, SHADE), (RAIL, FELT)):
        shape = rounded_rectangle(width - 2 * inset, height - 2 * inset, CORNER_RADIUS - inset)
        pixels.paste(tint(shape, colour, under), (inset, inset), mask_of(shape))
        under = colour
    return pixels


@lru_cache(maxsize=4)
def table_with_rays(width: int, height: int, source: Area, has_sparks: bool) -> Image.Image:
    """Return an empty table with a gold rail, and rays from the middle of `source`."""
    felt = Image.new("L", (width, height), INDEX[FELT])
    x, y = source.left + source.width // 2, source.top + source.height // 2
    for ray in range(_RAYS):
        angle, spread = 2 * pi * ray / _RAYS, pi / _RAYS / 2
        corners = (
            0j,
            rect(_RAY_LENGTH / 2, angle - spread),
            rect(_RAY_LENGTH, angle),
            rect(_RAY_LENGTH / 2, angle + spread),
        )
        # Faint rays need no smooth edges, which would make the file larger.
        ImageDraw.Draw(felt).polygon([(x + corner.real, y + corner.imag) for corner in corners], INDEX[GLOW])
    for across, down, size in _SPARKS if has_sparks else ():
        spark = _gold_shape(_SPARK, size, FELT)
        mask = spark.point(_ALL_BUT_FELT)
        felt.paste(spark, (x + across - size // 2, y + down - size // 2), mask)
    plain = table(width, height, GOLD)
    return Image.composite(plain, felt, plain.point(_ALL_BUT_FELT))


@lru_cache(maxsize=4)
def star(size: int, background: Colour) -> Sprite:
    return Sprite(_gold_shape(_STAR, size, background))


def _gold_shape(path: str, size: int, background: Colour) -> Image.Image:
    sketch = Sketch((size, size), 100, background)
    sketch.shape(path, GOLD, (50, 50), mirror=True)
    return quantise(sketch.finish())
