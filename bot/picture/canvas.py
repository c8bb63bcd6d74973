"""The felt that sprites are laid on, and the PNG that it becomes.

What marks a round to remember: rays and sparks on the felt, and a streak's stars.
"""

import struct
import zlib
from cmath import rect
from functools import lru_cache
from io import BytesIO
from math import pi
from typing import NamedTuple

from isal import isal_zlib
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import putchunk

from bot.picture.palette import FELT, GLOW, GOLD, INDEX, OPACITY, PALETTE, RIM, SHADE, WOOD, Colour, quantise, tint
from bot.picture.sprites import Sketch, Sprite, rounded, solid

RAIL = 13
MARGIN = 18
"""From the picture's edge to the felt that may be used."""

_MOST_PACKED_BYTES = 28_500  # With the palette, the file stays under 30 KB.
_PALETTED = 3
_CORNER = 34


_ALL_BUT_FELT = [0 if index == INDEX[FELT] else 255 for index in range(256)]
_RAYS = 14
_REACH = 400  # The rays end before the totals, which are lettered on plain felt.
_SPARK = "M 0,-50 C 4,-14 10,-5 40,0 C 10,5 4,14 0,50"
_STAR = "M 0,-48 L 14,-17 49,-13 23,11 30,46 0,28"
# Across and down from the source of the rays, and the size.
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
    left: int
    top: int
    width: int
    height: int

    def band(self, down: int, height: int) -> "Area":
        return Area(self.left, self.top + down, self.width, height)

    def inset(self, across: int, down: int = 0) -> "Area":
        return Area(self.left + across, self.top + down, self.width - 2 * across, self.height - 2 * down)


class Canvas:
    def __init__(self, ground: Image.Image) -> None:
        self._pixels = ground.copy()

    def put(self, sprite: Sprite, x: int, y: int) -> None:
        self._pixels.paste(sprite.pixels, (x, y), sprite.mask)

    def centre(self, sprite: Sprite, area: Area) -> None:
        self.put(sprite, area.left + (area.width - sprite.width) // 2, area.top + (area.height - sprite.height) // 2)

    def png(self) -> bytes:
        """`Image.save` would do, but ISA-L deflates ten times as fast, and that is most of a picture's cost."""
        width, height = self._pixels.size
        rows = self._pixels.crop((-1, 0, width, height)).tobytes()  # The zero before each row is PNG's "no filter".
        packed = isal_zlib.compress(rows, 1)
        for level in (5, 7):
            if len(packed) > _MOST_PACKED_BYTES:  # A crowded table is worth the time.
                packed = zlib.compress(rows, level)
        header = struct.pack(">IIBBBBB", width, height, 8, _PALETTED, 0, 0, 0)
        file = BytesIO()
        file.write(b"\x89PNG\r\n\x1a\n")
        for name, data in {b"IHDR": header, b"PLTE": PALETTE, b"tRNS": OPACITY, b"IDAT": packed, b"IEND": b""}.items():
            putchunk(file, name, data)
        return file.getvalue()


@lru_cache(maxsize=16)
def table(width: int, height: int, rail: Colour = WOOD) -> Image.Image:
    pixels = rounded(width, height, _CORNER).point(RIM)
    under = WOOD
    for inset, colour in ((2, rail), (7, GOLD), (9, SHADE), (RAIL, FELT)):
        shape = rounded(width - 2 * inset, height - 2 * inset, _CORNER - inset)
        pixels.paste(tint(shape, colour, under), (inset, inset), solid(shape))
        under = colour
    return pixels


@lru_cache(maxsize=4)
def lit_table(width: int, height: int, source: Area, has_sparks: bool) -> Image.Image:
    """A table with a gold rail, and rays from the middle of `source`."""
    felt = Image.new("L", (width, height), INDEX[FELT])
    x, y = source.left + source.width // 2, source.top + source.height // 2
    for ray in range(_RAYS):
        angle, spread = 2 * pi * ray / _RAYS, pi / _RAYS / 2
        corners = 0j, rect(_REACH / 2, angle - spread), rect(_REACH, angle), rect(_REACH / 2, angle + spread)
        # Faint rays need no smooth edges, which would make the file larger.
        ImageDraw.Draw(felt).polygon([(x + corner.real, y + corner.imag) for corner in corners], INDEX[GLOW])
    for across, down, size in _SPARKS if has_sparks else ():
        spark = _gold(_SPARK, size, FELT)
        mask = spark.point(_ALL_BUT_FELT)
        felt.paste(spark, (x + across - size // 2, y + down - size // 2), mask)
    plain = table(width, height, GOLD)
    return Image.composite(plain, felt, plain.point(_ALL_BUT_FELT))


@lru_cache(maxsize=4)
def star(size: int, ground: Colour) -> Sprite:
    return Sprite(_gold(_STAR, size, ground))


def _gold(path: str, size: int, ground: Colour) -> Image.Image:
    sketch = Sketch((size, size), 100, ground)
    sketch.shape(path, GOLD, (50, 50), mirror=True)
    return quantise(sketch.finish())
