"""The felt that sprites are laid on, and the PNG that it becomes."""

import struct
import zlib
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from isal import isal_zlib
from PIL import Image
from PIL.PngImagePlugin import putchunk

from bot.picture.palette import FELT, GOLD, OPACITY, PALETTE, RIM, SHADE, WOOD, Colour, tint
from bot.picture.sprites import Sprite, rounded, solid

RAIL = 13
MARGIN = 18
"""From the picture's edge to the felt that may be used."""

_MOST_PACKED_BYTES = 28_500  # With the palette, the file stays under 30 KB.
_PALETTED = 3
_CORNER = 34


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
