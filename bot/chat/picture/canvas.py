"""The felt that sprites are laid on, and the PNG that it becomes."""

from functools import lru_cache
from io import BytesIO
from math import cos, degrees, sin
from typing import NamedTuple

from PIL import Image, ImageChops

from bot.chat.picture.lettering import letters, measure
from bot.chat.picture.palette import FELT, GOLD, INK, OPACITY, PALETTE, RIM, SHADE, WOOD, tint
from bot.chat.picture.sprites import Sprite, rounded, solid

MARGIN = 18
"""From the picture's edge to the felt that may be used."""
RIBBON_HEIGHT = 72

_BYTES_WANTED = 30_000
_CORNER = 34
_RIBBON_RADIUS = 1900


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
        for level in (1, 6):
            file = BytesIO()
            self._pixels.save(file, "PNG", compress_level=level, transparency=OPACITY)
            if file.tell() < _BYTES_WANTED:
                break
        return file.getvalue()


@lru_cache(maxsize=16)
def ribbon(text: str, width: int) -> Sprite:
    """The curved band that is printed across a blackjack table."""
    size, thickness = 24, 46
    middle = RIBBON_HEIGHT - thickness // 2 - 2 - _RIBBON_RADIUS  # The centre of the circle that it follows.
    band = Image.new("L", (width, RIBBON_HEIGHT))
    column = Image.new("L", (1, thickness + 4))
    for top in (2, thickness):
        column.paste(150, (0, top, 1, top + 2))
    for x in range(width):
        top = middle + (_RIBBON_RADIUS**2 - (x - width / 2) ** 2) ** 0.5 - column.height / 2
        band.paste(column.rotate(0, Image.Resampling.BILINEAR, translate=(0, top % 1)), (x, int(top // 1)))
    spacing = 3
    along = -(measure(text, size) + spacing * len(text)) / 2
    for character in text:
        advance = measure(character, size) + spacing
        angle = (along + advance / 2) / _RIBBON_RADIUS
        x, y = width / 2 + _RIBBON_RADIUS * sin(angle), middle + _RIBBON_RADIUS * cos(angle)
        glyph = ImageChops.offset(letters(character, 4 * size).crop((-40, -20, 136, 140)), 0, 0)
        centre = (40 + measure(character, 4 * size) / 2, 20 + 57.5)
        shift = (88 - centre[0] + 4 * (x % 1), 80 - centre[1] + 4 * (y % 1))
        turned = glyph.rotate(degrees(angle), Image.Resampling.BILINEAR, center=centre, translate=shift).reduce(4)
        band.paste(255, (int(x) - 22, int(y) - 20), turned)
        along += advance
    return Sprite(tint(band, GOLD, FELT))


@lru_cache(maxsize=8)
def _table(width: int, height: int) -> Image.Image:
    table = rounded(width, height, _CORNER).point(RIM)
    under = WOOD
    for inset, colour in ((2, WOOD), (8, GOLD), (9, INK), (10, SHADE), (13, FELT)):
        shape = rounded(width - 2 * inset, height - 2 * inset, _CORNER - inset)
        table.paste(tint(shape, colour, under), (inset, inset), solid(shape))
        under = colour
    return table
