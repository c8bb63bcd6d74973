"""What marks a round to remember: rays and sparks on the felt, and a streak's stars."""

from cmath import rect
from functools import lru_cache
from math import pi

from PIL import Image, ImageDraw

from bot.picture.canvas import Area, table
from bot.picture.palette import FELT, GLOW, GOLD, INDEX, Colour, quantise
from bot.picture.sketch import Sketch
from bot.picture.sprites import Sprite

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
