"""The felt that sprites are laid on, and the PNG that it becomes."""

from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from bot.chat.picture.palette import FELT, GOLD, OPACITY, PALETTE, RIM, SHADE, WOOD, tint
from bot.chat.picture.sprites import Sprite, rounded, solid

RAIL = 13
MARGIN = 18
"""From the picture's edge to the felt that may be used."""

_BYTES_WANTED = 30_000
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
    def __init__(self, width: int, height: int) -> None:
        self._pixels = _table(width, height).copy()

    def put(self, sprite: Sprite, x: int, y: int) -> None:
        self._pixels.paste(sprite.pixels, (x, y), sprite.mask)

    def centre(self, sprite: Sprite, area: Area) -> None:
        self.put(sprite, area.left + (area.width - sprite.width) // 2, area.top + (area.height - sprite.height) // 2)

    def png(self) -> bytes:
        """Encode, trading time for size only when the table is crowded."""
        self._pixels.putpalette(PALETTE)
        for level in (2, 6, 9):
            file = BytesIO()
            self._pixels.save(file, "PNG", compress_level=level, transparency=OPACITY)
            if file.tell() < _BYTES_WANTED:
                break
        return file.getvalue()


@lru_cache(maxsize=8)
def _table(width: int, height: int) -> Image.Image:
    table = rounded(width, height, _CORNER).point(RIM)
    under = WOOD
    for inset, colour in ((2, WOOD), (7, GOLD), (9, SHADE), (RAIL, FELT)):
        shape = rounded(width - 2 * inset, height - 2 * inset, _CORNER - inset)
        table.paste(tint(shape, colour, under), (inset, inset), solid(shape))
        under = colour
    return table
